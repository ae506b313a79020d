"""Reading a recording for `align`: its tiers, its speakers, and what each of them says."""

from dataclasses import replace
from typing import NamedTuple

from praatprosody.alignment.earlier import Edits, find_edits
from praatprosody.alignment.passages import Passage, passages_of, what_is_said
from praatprosody.alignment.pronunciation import Lexicon
from praatprosody.alignment.speakers import Speech, find_speech, passed_over
from praatprosody.alignment.spectra import mel_spectra
from praatprosody.corpus.analysis import Analysis
from praatprosody.errors import ProsodyError
from praatprosody.speech.tiers import Grid, Tier
from praatprosody.speech.transcript import Transcript
from praatprosody.speech.word_tiers import USUAL_NAMES, list_tiers, not_words


class Read(NamedTuple):
    """`given` has the input's tiers. There are no `speakers` if it has words and no transcript."""

    given: Grid
    edits: Edits
    speakers: list[tuple[Speech, list[Passage]]]
    rough_times: bool = False


def read_for_aligning(analysis: Analysis, lexicon: Lexicon) -> Read:
    source, audio = analysis.source, analysis.audio
    textgrid, transcript = source.read_textgrid(), source.read_transcript(audio)
    transcript = transcript and _without_words(transcript)
    given = transcript.after(textgrid) if transcript else textgrid
    if given is None:
        raise ProsodyError(
            "There is no transcript. Put a .txt, .lab, .eaf, .srt, .vtt, .json or TextGrid of the "
            "same name beside the sound."
        )
    edits = find_edits(analysis, given)
    # Unless a tier is named, a transcript counts for more than the TextGrid beside it.
    first = len(textgrid.tiers) if textgrid and transcript and not source.tier else 0
    among = replace(edits.grid, tiers=edits.grid.tiers[first:])
    speech = find_speech(among, transcript.roles if transcript else {}, source.tier)
    if not (source.tier or transcript) and speech and all(_has_words(s.tier) for s in speech):
        return Read(given, edits, [])
    said = [what_is_said(own.tier, audio) for own in speech]
    if not any(said):
        choose = f"No tier holds a transcript. {list_tiers(among)} Choose with `tier=`."
        raise ProsodyError("The transcript has no words." if len(among.tiers) == 1 else choose)
    for name in [] if source.tier else passed_over(among, speech):
        analysis.notes.append(f'"{name}" was not taken for speech. If it is, choose with `tier=`.')
    spectra, speakers = {}, []
    for one, intervals in zip(speech, said, strict=True):
        channel = analysis.channel_number([own.interval for own in intervals])
        if channel not in spectra:
            spectra[channel] = mel_spectra(audio.recording(channel))
        speakers.append((one, passages_of(intervals, spectra[channel], audio.start, lexicon)))
    return Read(given, edits, speakers, bool(transcript and transcript.rough_times))


def _without_words(transcript: Transcript) -> Transcript:
    """Put the names of the transcript's own word tiers in brackets, to make way for ours."""
    tiers = tuple(
        replace(tier, name=f"({tier.name})") if tier.name in transcript.word_tiers else tier
        for tier in transcript.grid.tiers
    )
    roles = {f"({name})": role for name, role in transcript.roles.items()} | {**transcript.roles}
    return replace(transcript, grid=replace(transcript.grid, tiers=tiers), roles=roles)


def _has_words(tier: Tier) -> bool:
    named = any(name.casefold() in tier.name.casefold() for name in USUAL_NAMES)
    return named and not not_words(tier.labelled) and not any(" " in w.text for w in tier.labelled)
