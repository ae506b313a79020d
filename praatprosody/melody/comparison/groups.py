"""From the inputs to named groups of coded speech."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from praatprosody.corpus.columns import find_column
from praatprosody.corpus.outputs import Outputs
from praatprosody.corpus.run import Run
from praatprosody.errors import ProsodyError
from praatprosody.melody.coded_speech import CodedSpeech
from praatprosody.melody.inputs import NO_MELODY, CodedVoice, MelodyInputs
from praatprosody.speech.units import Floats, Seconds

LEAST_SPEECH: Seconds = 4.0

_TOO_LITTLE = "Its group has too little speech."


def check_groups(given: MelodyInputs, by: str | None, skip: Seconds) -> None:
    """Refuse what can be refused before any sound is read."""
    if given.models and by:
        raise ProsodyError("A model has no columns for `by=`. Give sound or codes instead.")
    if skip and not (given.sounds or given.codes):
        raise ProsodyError("The models are trained already, so `skip=` cannot apply to them.")
    if not by:
        _check_two(given_groups(given))


def given_groups(given: MelodyInputs) -> list[str]:
    return list(dict.fromkeys(name for own in given.groups().values() for name in own))


class GroupedSpeech(NamedTuple):
    """The speech in each coder's symbols, and the `group`, `file` and `cause` of the rest."""

    speech: list[CodedSpeech]
    left_out: list[dict[str, str]]


def read_groups(
    run: Outputs, given: MelodyInputs, coders: Sequence[str], by: str | None, skip: Seconds
) -> GroupedSpeech:
    """Code the speech. A group with too little fails, and is left out."""
    for columns in given.columns(run) if by else []:
        find_column(str(by), columns, ["speaker"], "`by=`")
    voices: list[CodedVoice] = []
    groups_of_files = {
        source.file: source.columns.get(by, "") if by else given.sounds[source.input][0]
        for source in (run.found if isinstance(run, Run) else [])
    }
    seconds: dict[str, Floats] = defaultdict(lambda: np.zeros(len(coders)))
    for voice in given.hear(run, coders, skip):
        talk = voice.talk
        group = ({"speaker": talk.identity.name} | dict(talk.columns))[by] if by else talk.group
        if not group:
            run.fail(talk.file, f"The column {by} is empty, so it has no group. Fill it in.")
            continue
        voices.append(voice._replace(talk=talk._replace(group=group)))
        seconds[group] += [code.seconds for code in voice.codes]
    named = sorted(seconds) if by else [n for n in given_groups(given) if n not in given.models]
    lost = [name for name in named if name not in seconds or seconds[name].min() < LEAST_SPEECH]
    # A group without any voice has had each of its files named as a failure already.
    for group in (name for name in lost if name in seconds or not run.result.failures):
        run.fail(
            group,
            f"This group has too little speech: {seconds[group].min():.1f} s of melody, and the "
            f"least is {LEAST_SPEECH:g} s. Add recordings{', or lower `skip=`' if skip else ''}.",
        )
    groups = [name for name in named if name not in lost]
    if lost and len(groups) + len(given.models) < 2:
        raise ProsodyError(
            f'The group "{lost[0]}" has no speech or too little, which leaves fewer than two.'
        )
    _check_two([*groups, *given.models], by)
    left_out = [
        {"group": groups_of_files.get(file, ""), "file": file, "cause": fate["message"]}
        for file, fate in run.files.items()
        if fate["status"] == "failed" and file not in lost
    ]
    used = {
        (v.talk.group, v.talk.file) for v in voices if v.codes[0].text and v.talk.group in groups
    }
    left_out += [
        {"group": group, "file": file, "cause": _TOO_LITTLE if group in lost else NO_MELODY}
        for group, file in dict.fromkeys((voice.talk.group, voice.talk.file) for voice in voices)
        if (group, file) not in used
    ]
    voices = [voice for voice in voices if voice.talk.group not in lost]
    speech = [
        CodedSpeech.of(coder, groups, [(v.talk, v.codes[n]) for v in voices if v.codes[n].text])
        for n, coder in enumerate(coders)
        if groups
    ]
    return GroupedSpeech(speech, left_out)


def _check_two(groups: Sequence[str], by: str | None = None) -> None:
    if len(groups) < 2:
        found = f'only one group, "{groups[0]}"' if groups else "no group"
        remedy = (
            f"The column {by} needs two values with speech."
            if by
            else "Give a folder for each, or name a column of `fields=` or `metadata=` with `by=`."
        )
        raise ProsodyError(f"There is {found}, and a comparison needs two. {remedy}")
