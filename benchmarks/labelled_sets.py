"""The labelled corpora that the shipped models are scored on, and the parts of each."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from praatprosody import Floats, Interval, syllables
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.run import Run
from praatprosody.labelling.model import Model
from praatprosody.speech.word_tiers import find_tier

sys.path.insert(0, str(Path(__file__).parents[1]))
from training.speech import in_frames, owners_of, without_words

# The tiers of words and of accents, where they have other names.
STARRED = {"emu-en": ("Text", "Tone"), "polar-en": ("Words", "PrStr")}
# Every third of these groups was left unseen while the models were designed.
GROUPS: dict[str, Callable[[Path], str]] = {
    "lowstar-en": lambda sound: sound.stem.split("-")[0],  # sentences
    "urmi-aii": lambda sound: sound.stem.split("_")[0],  # tales
    **dict.fromkeys(["factives-en", "derry-en", "bestiary-en"], lambda sound: sound.parent.name),
}


class Scored(NamedTuple):
    """One recording. `labels` has the words' labels by tier."""

    sound: Path
    words: list[Interval]
    labels: dict[str, np.ndarray]
    word_features: dict[str, Floats]
    syllable_features: dict[str, Floats]
    syllables: list[Interval]

    def logits(self, model: Model) -> Floats:
        return model.logits(self.word_features)

    def by_syllables(self, model: Model) -> Floats:
        """Give each word the logit of its strongest syllable, or a very low one if it has none."""
        owners = owners_of(in_frames(self.syllables).mean(axis=1), in_frames(self.words))
        highest, inside = np.full(len(self.words), -20.0), owners >= 0
        np.maximum.at(highest, owners[inside], model.logits(self.syllable_features)[inside])
        return highest


def parts(data: Path, corpus: str) -> dict[str, list[Path]]:
    """Return the sounds that were used in development, and those that were not."""
    sounds = sorted((data / "prominence" / corpus).rglob("*.flac"))
    if corpus == "lwazi-af":
        return {"development": sounds[:200], "unseen": sounds[200:]}
    if corpus in ("todi-nl", "sp2-de", "sp2-en", "sp2-fr"):
        return {"development": sounds}
    if corpus not in GROUPS:
        return {"unseen": sounds}
    unseen = sorted(set(map(GROUPS[corpus], sounds)))[2::3]
    return {
        "development": [sound for sound in sounds if GROUPS[corpus](sound) not in unseen],
        "unseen": [sound for sound in sounds if GROUPS[corpus](sound) in unseen],
    }


def read(
    sounds: Sequence[Path], features: Sequence[str], corpus: str = "", **options: str
) -> list[Scored]:
    word_tier, tone_tier = STARRED.get(corpus, ("words", "tones"))

    def measure(analysis: Analysis) -> Scored:
        voice, grid = analysis.voices[0], analysis.grid
        edges, unaided = in_frames(voice.words), without_words(voice)
        units = syllables(unaided.recording, unaided.track)
        middles = [(word.start + word.end) / 2 for word in voice.words]
        labels = {
            name: np.array(find_tier(grid, name, "").labels_at(middles))
            for name in {"prominence", "boundary", "contour"} & set(grid.names)
        }
        if tone_tier in grid.names:
            tones = [tone for tone in find_tier(grid, tone_tier, "").labelled if "*" in tone.text]
            starred = dict(zip(owners_of(in_frames(tones).mean(axis=1), edges), tones, strict=True))
            accents = [starred[n].text if n in starred else "" for n in range(len(edges))]
            marks = ["?" if "?" in accent else str(int(bool(accent))) for accent in accents]
            labels = {"accent": np.array(accents), "prominence": np.array(marks)} | labels
        return Scored(
            analysis.source.sound,
            voice.words,
            labels,
            voice.features(features, voice.words),
            unaided.features(features, units),
            units,
        )

    with Run("benchmark", list(sounds), None, tier=word_tier, quiet=True, jobs=1, **options) as run:
        scored = [value for _, value in run.analyse(measure)]
    if len(scored) < len(sounds):
        raise SystemExit(f"Only {len(scored)} of {len(sounds)} files could be read.")
    return scored


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
