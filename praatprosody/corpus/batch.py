"""What a worker does with a batch of recordings, and what it sends back."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from praatprosody import contracts, registry
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.channels import MIX
from praatprosody.corpus.outline import check_result_fits
from praatprosody.corpus.reading import Reading
from praatprosody.corpus.remarks import pause_facts
from praatprosody.corpus.sources import Source
from praatprosody.corpus.workers import Failure, attempt
from praatprosody.speech.speaker import Speaker

T = TypeVar("T")
Steps = Generator[None, None, T]

_FILE_OVERHEAD = 200_000  # what any file costs, in bytes of WAV
_COMPRESSION = {".wav": 1, ".aif": 1, ".aiff": 1, ".flac": 3}


class Done(NamedTuple):
    value: Any
    facts: dict[str, Any]
    people: list[str]
    tracked: bool
    digest: str


def size_of(source: Source) -> int:
    """Estimate the work that a recording takes, in bytes of WAV."""
    known = isinstance(source.sound, Path) and source.sound.exists()
    weight = _COMPRESSION.get(source.sound.suffix.lower(), 10) if known else 0
    return _FILE_OVERHEAD + (weight * source.sound.stat().st_size if known else 0)


def in_steps(task: Callable[[Analysis], Steps[T]]) -> Callable[[Analysis], T]:
    """Declare a task that yields between its steps, and returns its value.

    Each step is done for a whole batch before the next, which keeps its code in the processor's
    cache. That saves about a seventh of the time of a short file.
    """
    return cast(Callable[[Analysis], T], task)


def analyse_batch(
    task: Callable[[Analysis], Any],
    reading: Reading,
    with_digest: bool,
    items: Sequence[tuple[Source, Mapping[str, Speaker]]],
) -> list[Done | Failure]:
    analyses = [Analysis(source, reading, speakers) for source, speakers in items]
    if len(analyses) > 1 and reading.tracks_all:
        _track_together(analyses, reading.tracker)
    running = dict(enumerate(_analyse(task, with_digest, analysis) for analysis in analyses))
    results: dict[int, Done | Failure] = {}
    while running:
        for index, steps in list(running.items()):
            if result := attempt(next, steps):
                results[index] = result
                del running[index]
    return [results[index] for index in range(len(items))]


def _track_together(analyses: Sequence[Analysis], spec: str) -> None:
    """Track the batch in one call, if the tracker offers that. The tracks are the same.

    Whatever fails here fails again when its file's turn comes, and is reported then.
    """
    if not hasattr(registry.tracker(spec), "track_many"):
        return
    wanted = []
    for analysis in analyses:
        with suppress(Exception):
            channels = [MIX] if analysis.audio.channels == 1 else sorted(analysis.channels_in_use)
            for channel in channels if not analysis.uses_own_pitch else ():
                if analysis.tracks.needs_tracking(channel):
                    wanted.append((analysis.tracks, channel, analysis.tracks.levels(channel)))
    with suppress(Exception):
        recordings = [levels.recording for *_, levels in wanted]
        found = contracts.track_many(registry.tracker(spec), recordings) if wanted else []
        for (tracks, channel, _), track in zip(wanted, found, strict=True):
            tracks.found[channel] = track


def _analyse(
    task: Callable[[Analysis], Any], with_digest: bool, analysis: Analysis
) -> Iterator[Done | None]:
    check_result_fits(analysis)
    value = task(analysis)
    if isinstance(value, Generator):
        value = yield from value
    voices = vars(analysis).get("voices", [])
    heard = [voice for voice in voices if voice.words or voice.turns.speech is None]
    facts: dict[str, Any] = {"pitch": analysis.pitch_source} if analysis.pitch_source else {}
    if analysis.pitch_source and analysis.uses_own_pitch:
        analysis.notes.append("Your own pitch was used, not a tracker's.")
    if voices and analysis.audio.channels > 1:
        measured = [voice for voice in voices if "channel" in vars(voice)]
        facts["channels"] = {v.turns.tier or "sound": v.channel.number or "mix" for v in measured}
    facts |= pause_facts([voice.turns for voice in voices])
    if analysis.notes:
        facts["notes"] = list(dict.fromkeys(analysis.notes))
    people = [voice.identity.person for voice in heard]
    yield Done(value, facts, people, analysis.tracked, analysis.digest if with_digest else "")
