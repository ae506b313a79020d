"""From the inputs to named groups of coded speech."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from praatprosody.corpus.columns import find_column
from praatprosody.corpus.outputs import Outputs
from praatprosody.errors import ProsodyError
from praatprosody.melody.coded_speech import CodedSpeech
from praatprosody.melody.inputs import Heard, MelodyInputs
from praatprosody.speech.units import Floats, Seconds

LEAST_SPEECH: Seconds = 4.0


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


def read_groups(
    run: Outputs, given: MelodyInputs, coders: Sequence[str], by: str | None, skip: Seconds
) -> list[CodedSpeech]:
    """Return the speech in each coder's symbols. A group with too little fails, and is left out."""
    for columns in given.columns(run) if by else []:
        find_column(str(by), columns, ["speaker"], "`by=`")
    voices: list[Heard] = []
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
    voices = [voice for voice in voices if voice.talk.group not in lost]
    return [
        CodedSpeech.of(coder, groups, [(v.talk, v.codes[n]) for v in voices if v.codes[n].text])
        for n, coder in enumerate(coders)
        if groups
    ]


def _check_two(groups: Sequence[str], by: str | None = None) -> None:
    if len(groups) < 2:
        found = f'only one group, "{groups[0]}"' if groups else "no group"
        remedy = (
            f"The column {by} needs two values with speech."
            if by
            else "Give a folder for each, or name a column of `fields=` or `metadata=` with `by=`."
        )
        raise ProsodyError(f"There is {found}, and a comparison needs two. {remedy}")
