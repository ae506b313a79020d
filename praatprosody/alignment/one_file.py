"""What a worker does with one recording: choose speech to learn from, or align all of it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from praatprosody.alignment.corrections import corrected_for, keeping, noted
from praatprosody.alignment.earlier import Made, notes_on
from praatprosody.alignment.model import Model
from praatprosody.alignment.passages import Passage
from praatprosody.alignment.pronunciation import Lexicon
from praatprosody.alignment.reading import Read, read_for_aligning
from praatprosody.alignment.rough_times import with_times_mended
from praatprosody.alignment.tiers import TIERS, Aligned, align_passages, joined, pieces_of
from praatprosody.alignment.utterance import Utterance
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.turns import Turns
from praatprosody.corpus.voice import Voice
from praatprosody.io.textgrid import format_textgrid
from praatprosody.report.alignment import CORRECTED, DOUBTFUL, FITS, NOT_ALIGNED
from praatprosody.speech.marks import tier_name
from praatprosody.speech.units import FRAMES_PER_SECOND
from praatprosody.speech.word_tiers import has_word_tier

LEARNING_MINUTES = 20  # more changes the phones too little to be worth the time and memory


class Done(NamedTuple):
    """`unlisted` counts the words that the dictionary lacks."""

    textgrid: bytes
    rows: list[dict[str, Any]]
    notes: dict[str, Any]
    unlisted: Counter[str]


def to_learn_from(lexicon: Lexicon, analysis: Analysis) -> list[Utterance]:
    read, model = read_for_aligning(analysis, lexicon), Model.unlearnt()
    pieces = [
        piece.utterance
        for _, passages in read.speakers
        for passage in _timed(model, read, passages)
        for piece in pieces_of(model, passage)
    ]
    return [own.alone() for own in sample_of(pieces)]


def sample_of(utterances: Iterable[Utterance]) -> list[Utterance]:
    """Choose `LEARNING_MINUTES` as if at random, but whatever the files' names and order."""
    ordered = sorted(utterances, key=_lot)
    totals = np.cumsum([len(own.frames) for own in ordered])
    return ordered[: totals.searchsorted(LEARNING_MINUTES * 60 * FRAMES_PER_SECOND) + 1]


def align_file(model: Model, lexicon: Lexicon, analysis: Analysis) -> Done:
    read = read_for_aligning(analysis, lexicon)
    grid, made, rows = read.edits.grid, [], []
    voices = analysis.voices_of([Turns(s.tier.name, s.speaker, [], None) for s, _ in read.speakers])
    for voice, (speech, passages) in zip(voices, read.speakers, strict=True):
        parts, written = [], []
        # Where the transcript has moved to another tier or file, the speaker is still the same.
        known = speech.tier.name, tier_name(speech.speaker, TIERS[0])
        earlier = next(filter(None, map(read.edits.corrected.get, known)), [])
        corrections = corrected_for(passages, earlier)
        aligned = align_passages(model, _timed(model, read, passages))
        for passage, pieces, corrected in zip(passages, aligned, corrections, strict=True):
            if corrected:
                parts.append(keeping(model, lexicon, passage, corrected))
            else:
                parts.append(joined([piece.layers for piece in pieces]))
            written.append(noted(passage.interval, parts[-1], corrected))
            rows += [_row(model, voice, piece, bool(corrected)) for piece in pieces]
        for name, layer in zip(TIERS, joined(parts), strict=True):
            grid = grid.with_tier(tier_name(speech.speaker, name), layer)
        made.append(Made(speech.tier.name, grid.names[-len(TIERS) :], written))
    # Later commands have to be told our word tiers only where the user has one too.
    ours = [own.names[0] for own in made] if has_word_tier(read.edits.grid) else []
    if ours:
        analysis.notes.append(f'It has a word tier already. Later commands read "{ours[0]}".')
    if not made:
        analysis.notes.append("It has words and no transcript, so its TextGrid is only copied.")
    grid = replace(grid, tiers=(*grid.tiers, *read.edits.added))
    notes = notes_on(read.given, made, analysis.audio.end) | {
        "tier": ours,
        "spoken": analysis.source.tier,
    }
    words = (word for _, passages in read.speakers for own in passages for word in own.words)
    unlisted = (word for word in words if word and not lexicon.look_up(word))
    return Done(format_textgrid(grid), rows, notes, Counter(unlisted if lexicon.dictionary else ()))


def _lot(utterance: Utterance) -> tuple[int, int]:
    text = repr((utterance.words, len(utterance.frames))).encode()
    return crc32(text), crc32(utterance.spectra[utterance.frames.start].tobytes())


def _timed(model: Model, read: Read, passages: list[Passage]) -> list[Passage]:
    return with_times_mended(model, passages) if read.rough_times else passages


def _row(model: Model, voice: Voice, piece: Aligned, corrected: bool) -> dict[str, Any]:
    start, end, text = piece.passage.interval
    status = FITS if piece.fit >= model.lowest_fit else DOUBTFUL
    status = CORRECTED if corrected else status if piece.layers.words else NOT_ALIGNED
    own = {"start": start, "end": end, "fit": round(piece.fit, 3), "status": status, "text": text}
    return voice.table(own, [start])
