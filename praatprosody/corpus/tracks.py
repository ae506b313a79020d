"""The intensity and pitch of a recording's channels, each measured once and then cached."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from praatprosody import contracts, registry
from praatprosody.corpus.cache import Arrays, Cache
from praatprosody.corpus.channels import channel_powers
from praatprosody.io.audio import Audio
from praatprosody.speech.bleeps import Frames, find_bleeps, muted
from praatprosody.speech.intensity import intensity
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.recording import Recording
from praatprosody.speech.units import Floats


class Levels(NamedTuple):
    """A channel and its intensity, both silent where the file has `bleeps`."""

    recording: Recording
    intensity: Floats
    bleeps: list[Frames]

    @property
    def with_bleeps(self) -> Floats:
        """The intensity with the bleeps loud again, since a word lies under each."""
        contour = self.intensity.copy()
        level = np.quantile(contour, 0.95) if self.bleeps else 0
        for first, stop in self.bleeps:
            contour[first:stop] = level
        return contour


@dataclass(frozen=True, eq=False)
class Channel:
    """One channel (0 for the mix), with its pitch at the tracker's own times."""

    number: int
    recording: Recording
    track: PitchTrack
    intensity: Floats
    pitch_source: str = ""


@dataclass(eq=False)
class Tracks:
    """`digest` identifies the sound in the `cache`. `tracked` says whether the tracker has run."""

    audio: Audio
    tracker: str
    candidates: bool
    cache: Cache | None
    digest: str
    tracked: bool = False
    found: dict[int, PitchTrack] = field(default_factory=dict)  # with other recordings at once
    _levels: dict[int, Levels] = field(default_factory=dict)
    _kept: dict[int, Arrays | None] = field(default_factory=dict)

    @cached_property
    def powers(self) -> Floats:
        if self.cache and (kept := self.cache.get(self.digest, "powers")):
            return kept["powers"]
        powers = channel_powers(self.audio)
        if self.cache:
            self.cache.put({"powers": powers}, self.digest, "powers")
        return powers

    def levels(self, channel: int) -> Levels:
        if channel not in self._levels:
            recording, kept = self.audio.recording(channel), self._cached(channel)
            bleeps = (
                list(map(tuple, kept["bleeps"].tolist()))
                if kept
                else find_bleeps(recording, intensity(recording))
            )
            recording = muted(recording, bleeps) if bleeps else recording
            contour = kept["intensity"] if kept else intensity(recording)
            self._levels[channel] = Levels(recording, contour, bleeps)
        return self._levels[channel]

    def needs_tracking(self, channel: int) -> bool:
        # Candidates would make the cache five times as large, so they are kept only when asked for.
        kept = self._cached(channel)
        return not (kept and (kept["whole"] or not self.candidates))

    def pitch(self, channel: int) -> PitchTrack:
        if not self.needs_tracking(channel) and (kept := self._cached(channel)):
            others = kept.get("candidates"), kept.get("strengths")
            return PitchTrack(float(kept["start"]), kept["f0"], *others, creak=kept.get("creak"))
        recording, contour, bleeps = self.levels(channel)
        track = self.found.pop(channel, None) or contracts.track(
            registry.tracker(self.tracker), recording
        )
        whole = self.candidates or track.candidates is None
        track = track if whole else PitchTrack(track.start, track.f0, creak=track.creak)
        self.tracked = True
        if self.cache:
            parts: dict[str, Any] = vars(track) | {"whole": whole, "intensity": contour}
            parts["bleeps"] = np.array(bleeps, np.int64)
            known = {name: part for name, part in parts.items() if part is not None}
            self.cache.put(known, *self._key(channel))
        return track

    def _cached(self, channel: int) -> Arrays | None:
        if channel not in self._kept:
            self._kept[channel] = self.cache.get(*self._key(channel)) if self.cache else None
        return self._kept[channel]

    def _key(self, channel: int) -> tuple[object, ...]:
        return self.digest, channel, self.tracker, registry.fingerprint("tracker", self.tracker)
