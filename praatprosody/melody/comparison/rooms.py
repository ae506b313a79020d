"""What recording conditions do to melody, so that a comparison can take it out.

`rooms.npz` holds the pitch of the same speech as it was recorded and in simulated rooms, noise and
telephones (see training/room_effects.py). Any coder can code it. A condition then moves the
description of every group in nearly the same few directions. These are projected out, as speaker
recognition does with "nuisance attributes" (Solomonoff, Campbell and Boardman 2005).
"""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from praatprosody import contracts, registry, speech
from praatprosody.corpus.cache import Cache
from praatprosody.corpus.columns import Identity
from praatprosody.io.atomic import file_digest
from praatprosody.melody.coded_speech import CodedSpeech, Packed, Talk
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.speaker import Speaker
from praatprosody.speech.tiers import Interval, Tier
from praatprosody.speech.units import TIME_STEP, Floats, hertz

FILE = Path(__file__).with_name("rooms.npz")
STEPS = 10  # of the stored pitch, to a semitone

DIRECTIONS = 3
# Real rooms do not lie exactly along the directions. So of each squared distance that is taken out,
# this share is taken from the rest as well.
LEAK = 0.6
REACH = 2.0  # no recording moves a group further than this many times the worst simulated one

_WORD_FRAMES = 30
_ARRAYS = ("symbols", "times", "unit_times", "lengths", "unit_talks")


class Rooms(NamedTuple):
    """The directions in which conditions move a description, as rows, and how far at most."""

    axes: Floats
    reach: float

    @classmethod
    def of(cls, shifts: Floats) -> Self:
        """`shifts` has a row for each condition. With none, nothing is taken out."""
        if not shifts.any():
            return cls(shifts[:0], 0.0)
        _, sizes, axes = np.linalg.svd(shifts, full_matrices=False)
        # A coder with few symbols must keep most of its directions.
        count = min(DIRECTIONS, shifts.shape[1] // 4, int(np.sum(sizes > 1e-6 * sizes[0])))
        return cls(axes[:count], REACH * float(np.linalg.norm(shifts, axis=1).max()))

    def split(self, points: Floats) -> tuple[Floats, Floats]:
        """Return the points without the directions, and their places along them."""
        along = points @ self.axes.T
        return points - along @ self.axes, along

    def left(self, kept: Floats, along: Floats) -> Floats:
        """Return what conditions cannot explain, from the two parts of a squared distance."""
        beyond = np.maximum(np.sqrt(np.maximum(along, 0)) - self.reach, 0)
        return np.asarray(kept - LEAK * np.minimum(along, self.reach**2) + beyond**2)


@dataclass(frozen=True, eq=False)
class Simulation:
    """The contents of `rooms.npz`. The first condition is the speech as it was recorded.

    `pitch` holds steps from frame to frame, which compress well. `edges` part it into pieces whose
    speakers have a like range. `changes` has how far each later condition moves each measure.
    """

    conditions: list[str]
    pitch: Any
    voiced: Any
    intensity: Any
    edges: list[int]
    changes: dict[str, Floats]

    def shifts(self, names: list[str]) -> Floats:
        """Return how much each condition, a row, changes each of these measures."""
        return np.transpose([self.changes[name] for name in names])


@cache
def simulation() -> Simulation:
    with np.load(FILE) as stored:
        changes = dict(zip(stored["measures"].tolist(), stored["shifts"].T, strict=True))
        pitch, voiced, intensity = (stored[name] for name in ("pitch", "voiced", "intensity"))
        conditions, edges = stored["conditions"].tolist(), stored["edges"].tolist()
        return Simulation(conditions, pitch, voiced, intensity, edges, changes)


def simulated_speech(coder: str, cache: Cache | None) -> CodedSpeech:
    """Code the simulated speech. Each condition is a group with one talk."""
    conditions = simulation().conditions
    talks = [Talk(name, name, Identity(name, name, name)) for name in conditions]
    helpers = registry.digest_of_code(Path(speech.__file__).parent.glob("*.py"))
    key = "rooms", coder, registry.fingerprint("coder", coder), helpers, file_digest(FILE)
    if cache and (kept := cache.get(*key)):
        arrays = (kept[name] for name in _ARRAYS)
        return CodedSpeech(coder, conditions, talks, kept["tokens"].tolist(), *arrays)
    codes = [_coded(coder, number) for number in range(len(conditions))]
    coded = CodedSpeech.of(coder, conditions, list(zip(talks, codes, strict=True)))
    if cache:
        cache.put({name: np.asarray(getattr(coded, name)) for name in ("tokens", *_ARRAYS)}, *key)
    return coded


def _coded(coder: str, condition: int) -> Packed:
    stored, plugin = simulation(), registry.coder(coder)
    pitch = np.cumsum(stored.pitch[condition], dtype=np.float32) / STEPS
    f0 = np.where(stored.voiced[condition], hertz(pitch), np.nan).astype(np.float32)
    intensity = np.cumsum(stored.intensity[condition], dtype=np.float32)
    codes = []
    for first, stop in pairwise(stored.edges):
        track = PitchTrack(0.0, f0[first:stop], intensity=intensity[first:stop])
        speaker = Speaker.from_frames(track.f0, intensity[first:stop][track.voiced])
        wanted = contracts.wanted_tiers(plugin)
        tiers = dict.fromkeys(wanted, _words(stored.voiced[0, first:stop])) if wanted else {}
        codes.append(Packed.of(contracts.code(plugin, track, speaker, tiers)))
    texts, *arrays = zip(*codes, strict=True)
    return Packed(" ".join(texts), *map(np.concatenate, arrays))


def _words(voiced: Any) -> Tier:
    """Stand in for the user's tier, with stretches of a word's length wherever there is speech."""
    words = [
        Interval(first * TIME_STEP, (first + _WORD_FRAMES) * TIME_STEP, "word")
        for first in range(0, len(voiced) - _WORD_FRAMES, _WORD_FRAMES)
        if voiced[first : first + _WORD_FRAMES].mean() > 0.3
    ]
    return Tier.filled("words", 0.0, len(voiced) * TIME_STEP, words)
