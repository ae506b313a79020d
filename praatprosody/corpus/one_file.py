"""What a worker does with one recording, and what it sends back."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.outline import check_result_fits
from praatprosody.corpus.reading import Reading
from praatprosody.corpus.remarks import pause_facts
from praatprosody.corpus.sources import Source
from praatprosody.speech.speaker import Speaker


class Done(NamedTuple):
    value: Any
    facts: dict[str, Any]
    people: list[str]
    tracked: bool
    digest: str


def analyse_one(
    task: Callable[[Analysis], Any],
    reading: Reading,
    noted: bool,
    item: tuple[Source, Mapping[str, Speaker]],
) -> Done:
    analysis = Analysis(item[0], reading, item[1])
    check_result_fits(analysis)
    value = task(analysis)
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
    return Done(value, facts, people, analysis.tracked, analysis.digest if noted else "")
