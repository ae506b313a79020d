"""The `profile` command: a row of plain figures for each speaker, and their means by group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Unpack

import numpy as np

from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.columns import find_column, table_names
from praatprosody.corpus.options import CorpusOptions, Format, Recordings, TableOut
from praatprosody.corpus.outputs import split_out
from praatprosody.corpus.result import Result
from praatprosody.corpus.run import Run
from praatprosody.declaration import Form, command
from praatprosody.errors import ProsodyError
from praatprosody.labelling.marking import Models, mark_voice
from praatprosody.measures.speakers import MEASURES, Totals, figures_of, totals_of
from praatprosody.options import Option
from praatprosody.report import profile as report
from praatprosody.stats.estimate import mean_of


@command(
    'profile recordings --fields "{language}/{speaker}/{item}" --by language --out profile',
    Form("Profile speakers", "profile", ("tier", "fields", "metadata", "pitch", "by", "format")),
    without=["with_tier"],
)
def profile(
    inputs: Recordings,
    out: TableOut = None,
    *,
    by: Annotated[
        str | None,
        Option(
            "Also give the means over the speakers with each value of this column.",
            metavar="COLUMN",
            label="Group by column",
            note="optional",
        ),
    ] = None,
    format: Format = "png",
    **options: Unpack[CorpusOptions],
) -> Result:
    """Write `profile.csv`: each speaker's tempo, pauses, pitch, rhythm, phrases and accents.

    It needs sound alone, and uses the tiers of words, syllables, phones and marks that there are.
    With `by`, `profile-groups.csv` and a figure have each group's means with 95% intervals.

    Examples
    --------
    >>> speakers = pp.profile("examples", fields="{language}/{speaker}_{item}").to_pandas()
    >>> list(speakers.speaker)
    ['austen', 'aelita']
    """
    folder, name = split_out(out, "profile.csv")
    models = Models.load()
    with Run(
        "profile",
        inputs,
        folder,
        need="any",
        settings={"by": by},
        plugins={"features": models.features},
        **options,
    ) as run:
        if by:
            find_column(by, [own for own in run.columns if own != "speaker"], (), "`by=`")
        speakers: dict[tuple[str, str], _Speaker] = {}
        for _, voices in run.analyse(partial(_measure, models.bare()), pool=False):
            for voice in voices:
                # A speaker who is in several groups, as in two styles, has a row in each.
                key = voice.speaker_id, voice.columns.get(by or "", "")
                speakers[key] = speakers[key] + voice if key in speakers else voice
        if not speakers:
            raise ProsodyError("No speech was found. Check the sounds and `tier=`.")
        figures = [figures_of(speaker.totals) for speaker in speakers.values()]
        rows = _rows(list(speakers.values()), figures)
        run.write_table(name, rows)
        run.say(*report.sources(rows), report.shown(rows))
        if by:
            groups = _groups([group for _, group in speakers], figures)
            stem = f"{name.rpartition('.')[0]}-groups"
            (column,) = table_names([by], ("measure", "speakers", "mean", "mean_low", "mean_high"))
            run.write_table(f"{stem}.csv", [{column: own.name, **own.cells} for own in groups])
            run.say(*report.group_means(groups))
            if format:
                run.figure(f"{stem}.{format}", partial(report.draw_groups, groups, MEASURES))
    return run.result


@dataclass(frozen=True)
class _Speaker:
    name: str
    speaker_id: str
    columns: Mapping[str, str]
    totals: Totals
    files: int = 1

    def __add__(self, other: "_Speaker") -> "_Speaker":
        """Only the columns that are the same in all of a speaker's files describe the speaker."""
        same = {
            name: text for name, text in self.columns.items() if other.columns.get(name) == text
        }
        return _Speaker(
            self.name, self.speaker_id, same, self.totals + other.totals, self.files + other.files
        )


def _measure(models: Models, analysis: Analysis) -> list[_Speaker]:
    voices = [
        _Speaker(
            voice.identity.name,
            voice.identity.id,
            voice.columns,
            totals_of(voice, mark_voice(voice, models)),
        )
        for voice in analysis.voices
    ]
    if not any(voice.totals.sums["syllables"] for voice in voices):
        analysis.notes.append("No syllable was heard in it, so it is left out.")
    return [voice for voice in voices if voice.totals.sums["syllables"]]


def _rows(
    speakers: Sequence[_Speaker], figures: Sequence[Mapping[str, float]]
) -> list[dict[str, Any]]:
    shared = [name for name in speakers[0].columns if all(name in own.columns for own in speakers)]
    rows = []
    for speaker, own in zip(speakers, figures, strict=True):
        sums, totals = speaker.totals.sums, speaker.totals
        row = {
            "speaker": speaker.name,
            "speaker_id": speaker.speaker_id,
            "files": speaker.files,
            "speech_seconds": round(sums["seconds"], 2),
            "syllables": round(sums["syllables"]),
            **{name: round(value, 3) for name, value in own.items()},
            "syllables_from": ", ".join(sorted(totals.names("syllables from"))),
            "marks_from": ", ".join(sorted(totals.names("marks from"))),
        }
        cells = (speaker.columns[name] for name in shared)
        rows.append(row | dict(zip(table_names(shared, row), cells, strict=True)))
    return rows


def _groups(names: Sequence[str], figures: Sequence[Mapping[str, float]]) -> list[report.GroupMean]:
    groups = []
    for measure in dict.fromkeys(measure for own in figures for measure in own):
        values = np.array([own.get(measure, np.nan) for own in figures])
        for name in sorted(set(names)) if not np.isnan(values).all() else ():
            own = values[(np.array(names) == name) & ~np.isnan(values)]
            mean = mean_of(own)
            # Student's interval of two or three speakers can reach below 0, where no figure can.
            groups.append(
                report.GroupMean(name, measure, own, mean._replace(low=max(mean.low, 0.0)))
            )
    return groups
