"""The `melody code` command."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, Unpack

from praatprosody import contracts, registry
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.columns import table_names
from praatprosody.corpus.options import CorpusOptions, Out, Recordings, coder_option
from praatprosody.corpus.renewing import last_run
from praatprosody.corpus.result import Result
from praatprosody.corpus.run import Run
from praatprosody.corpus.voice import Voice
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.io.pitch import format_pitch_tier
from praatprosody.io.tables import Rows
from praatprosody.io.textgrid import format_textgrid
from praatprosody.melody.codes import INDEX, TABLE, CodesFolder, ListedVoice, code_voice
from praatprosody.melody.commands.options import SKIP
from praatprosody.melody.notation import as_numbers, as_text
from praatprosody.melody.stylisation import resynthesis, stylise_voice
from praatprosody.options import Option, Spec
from praatprosody.report.melody import describe_codes
from praatprosody.speech.coding import Coding
from praatprosody.speech.marks import MELODY, tier_name
from praatprosody.speech.tiers import Interval
from praatprosody.speech.units import TIME_STEP, Seconds

UNITS = "units"

_FIRST_COLUMNS = ("file", "tier", "speaker")


@command(
    "melody code recordings --coder intsint --stylise --out codes",
    Form(
        "Code melody of folder",
        "codes",
        ("tier", "fields", "metadata", "pitch", "coder", "stylise", "resynthesise"),
    ),
)
def code(
    inputs: Recordings,
    out: Out = None,
    *,
    coder: Annotated[
        Spec | None,
        coder_option(
            f"How melody is coded. Default: as the results folder was, or {registry.DEFAULT_CODER}."
        ),
    ] = None,
    skip: Annotated[Seconds | None, SKIP] = None,
    stylise: Annotated[
        bool,
        Option("Write the contour of the code as a PitchTier.", label="Also the stylised contours"),
    ] = False,
    resynthesise: Annotated[
        bool,
        Option(
            "Write the sound with that contour, as WAV.", label="Also sounds with those contours"
        ),
    ] = False,
    **options: Unpack[CorpusOptions],
) -> Result:
    """Code the melody of each sound: a TextGrid for each, `codes.csv` and `units.csv`.

    `skip` leaves out each sound's first seconds. `stylise` adds the contour that the code stands
    for, as `NAME_stylised.PitchTier`, and `resynthesise` adds it as `NAME_stylised.wav`.

    Examples
    --------
    >>> symbols = pp.melody.code("examples", coder=pp.coder("intsint")).to_pandas("codes.csv")
    """
    recorded = last_run("melody code", inputs, out)[1]
    kept = {
        name: recorded[name]
        for name, given in (("coder", coder), ("skip", skip))
        if given is None and recorded.get(name, 0) not in (0, registry.DEFAULT_CODER)
    }
    coder = coder or kept.get("coder", registry.DEFAULT_CODER)
    skip = skip or kept.get("skip", 0.0)
    if stylise or resynthesise:
        _check_decodes(coder)
    settings = {"coder": coder, "skip": skip, "stylise": stylise, "resynthesise": resynthesise}
    plugins: dict[registry.Kind, list[str]] = {"coder": [coder]}
    with Run(
        "melody code",
        inputs,
        out,
        need="any",
        settings=settings,
        plugins=plugins,
        renews=True,
        **options,
    ) as run:
        run.remembered |= kept
        run.include(run.others)
        run.reading = replace(run.reading, skip=skip)
        total = _Coded()
        task = partial(_code, coder, stylise, resynthesise)
        for source, done in run.analyse(task, stage="Coding melody"):
            for ending, content in done.files.items():
                run.write(source.stem + ending, content, file=source.file)
            for name, rows in done.rows:
                run.append(name, rows)
            if done.problem:
                run.fail(source.file, done.problem)
            total.voices += done.voices
            total.tokens.update(done.tokens)
            total.units += done.units
        if total.voices:
            spec, tracker = registry.full_spec("coder", coder), run.reading.tracker
            facts = spec, tracker, skip, run.input_names, run.columns, total.voices
            run.write(INDEX, CodesFolder(Path(TABLE), *facts).index_bytes())
        files = len({voice.file for voice in total.voices})
        run.say(describe_codes(files, total.units, total.tokens))
    return run.result


@dataclass
class _Coded:
    """`files` are named by what follows the sound's name."""

    files: dict[str, bytes] = field(default_factory=dict)
    rows: list[tuple[str, Rows]] = field(default_factory=list)
    voices: list[ListedVoice] = field(default_factory=list)
    tokens: Counter[str] = field(default_factory=Counter)
    units: int = 0
    problem: str = ""


def _check_decodes(coder: str) -> None:
    if not contracts.traits(plugin := registry.coder(coder)).decodes:
        raise ProsodyError(
            f"The coder {plugin.name} cannot turn its symbols back into F0. "
            "Leave out `stylise=` and `resynthesise=`, or choose another coder."
        )


def _code(coder: str, stylise: bool, resynthesise: bool, analysis: Analysis) -> _Coded:
    done, grid, audio = _Coded(), analysis.grid_or_empty, analysis.audio
    for number, voice in enumerate(analysis.voices, 1):
        coding, owner = code_voice(voice, coder), voice.turns.owner
        grid = grid.with_tier(tier_name(owner, MELODY), coding.intervals, points=coding.points)
        grid = grid.with_tier(tier_name(owner, UNITS), _unit_intervals(coding, coder))
        done.rows.append((TABLE, _symbol_rows(voice, coding, coder)))
        done.rows.append((f"{UNITS}.csv", _unit_rows(voice, coding, coder)))
        done.voices.append(ListedVoice.of(voice))
        done.tokens.update(symbol.token for symbol in coding.symbols)
        done.units += len(coding.units)
        if not (stylise or resynthesise):
            continue
        stylised = stylise_voice(voice, coder, coding)
        # A tier's name is the user's text, and may hold anything that a file's name cannot.
        whose = f"_{number}_" + re.sub(r"\W+", "_", owner)[:40] if len(analysis.voices) > 1 else ""
        if stylise:
            tier = format_pitch_tier(stylised, audio.start, audio.end)
            done.files[f"{whose}_stylised.PitchTier"] = tier
        if resynthesise:
            try:
                sound = resynthesis(voice.recording, voice.track, stylised)
                done.files[f"{whose}_stylised.wav"] = sound
            except ProsodyError as error:
                done.problem = str(error)
    if not done.tokens:
        analysis.notes.append("No melody was found to code.")
    done.files[".TextGrid"] = format_textgrid(grid)
    return done


def _unit_intervals(coding: Coding, coder: str) -> list[Interval]:
    # A unit that is a single point needs some length to stand on an interval tier.
    return [
        Interval(unit.start, max(unit.end, unit.start + TIME_STEP), as_text(unit.tokens, coder))
        for unit in coding.units
    ]


def _symbol_rows(voice: Voice, coding: Coding, coder: str) -> Rows:
    symbols = coding.symbols
    owners = [(number, unit) for number, unit in enumerate(coding.units, 1) for _ in unit.symbols]
    number_of = cache(lambda token: as_numbers([token], coder))
    columns: dict[str, Any] = {
        "unit": [number for number, _ in owners],
        "unit_start": [unit.start for _, unit in owners],
        "unit_end": [unit.end for _, unit in owners],
        "start": [symbol.start for symbol in symbols],
        "end": [symbol.end for symbol in symbols],
        "symbol": [symbol.token for symbol in symbols],
        "number": [_number_cell(number_of(symbol.token)) for symbol in symbols],
    }
    values = list(dict.fromkeys(name for symbol in symbols for name in symbol.values))
    for name, column in zip(values, table_names(values, [*_FIRST_COLUMNS, *columns]), strict=True):
        columns[column] = [symbol.values.get(name) for symbol in symbols]
    return voice.rows(columns, [(symbol.start + symbol.end) / 2 for symbol in symbols])


def _number_cell(number: str) -> int | str:
    """Keep a whole number a number, since a text that starts with a minus sign gets a space."""
    return int(number) if re.fullmatch(r"-?\d+", number) else number


def _unit_rows(voice: Voice, coding: Coding, coder: str) -> Rows:
    units = coding.units
    columns = {
        "unit": range(1, len(units) + 1),
        "start": [unit.start for unit in units],
        "end": [unit.end for unit in units],
        "symbols": [len(unit.symbols) for unit in units],
        "contour": [as_text(unit.tokens, coder) for unit in units],
        "numbers": [as_numbers(unit.tokens, coder) for unit in units],
    }
    return voice.rows(columns, [(unit.start + unit.end) / 2 for unit in units])
