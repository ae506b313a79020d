"""One recording, opened and measured: its voices, each with words, pitch and intensity."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from praatprosody import contracts, registry
from praatprosody.corpus.cache import Cache
from praatprosody.corpus.channels import MIX, channel_powers, choose_channel
from praatprosody.corpus.columns import Identity, columns_of, identify
from praatprosody.corpus.sources import Source
from praatprosody.corpus.turns import Need, Turns, find_turns
from praatprosody.errors import ProsodyError
from praatprosody.io.atomic import digest, file_digest
from praatprosody.io.audio import Audio
from praatprosody.io.tables import Rows
from praatprosody.speech.coding import Coding
from praatprosody.speech.intensity import intensity
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.recording import Recording
from praatprosody.speech.spans import Spans
from praatprosody.speech.speaker import Speaker, Tally
from praatprosody.speech.tiers import Grid, Tier, Word
from praatprosody.speech.units import Floats, semitones
from praatprosody.speech.word_tiers import find_tier

_PITCH_SLACK = 0.1
_LEAST_VOICED = 0.1


@dataclass(frozen=True)
class Reading:
    """How a run reads every one of its recordings."""

    need: Need = "words"
    tier: tuple[str, ...] = ()
    channel: int | None = None
    with_tier: tuple[str, ...] = ()
    tracker: str = registry.DEFAULT_TRACKER
    own_pitch: bool = True
    candidates: bool = False
    skip: float = 0.0
    cache: Cache | None = None
    read_grid: Callable[[Source], Grid | None] = Source.read_grid


@dataclass(eq=False)
class Analysis:
    """Everything is read or measured when it is first asked for."""

    source: Source
    reading: Reading
    pooled: Mapping[str, Speaker] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    pitch_source: str = ""
    tracked: bool = False

    def __post_init__(self) -> None:
        self._channels: dict[int, Channel] = {}

    @cached_property
    def audio(self) -> Audio:
        return self.source.open_audio()

    @cached_property
    def grid(self) -> Grid | None:
        return None if self.reading.need == "sound" else self.reading.read_grid(self.source)

    @property
    def grid_or_empty(self) -> Grid:
        return self.grid or Grid(self.audio.start, self.audio.end)

    @cached_property
    def digest(self) -> str:
        """Identifies the sound by its contents."""
        sound = self.source.sound
        return file_digest(sound) if isinstance(sound, Path) else digest(sound.values.tobytes())

    @cached_property
    def voices(self) -> list["Voice"]:
        """One for each word tier or, where there is none, one for the whole sound."""
        wanted = self.reading.tier or self.source.tier
        turns = find_turns(self.grid, self.audio, wanted, self.reading.need, self.notes)
        columns = [columns_of(self.source, own.tier, own.owner) for own in turns]
        speakers = [own.pop("speaker", "") for own in columns]
        identities = identify(self.source, [own.owner for own in turns], speakers)
        return [Voice(self, *parts) for parts in zip(turns, identities, columns, strict=True)]

    @property
    def chosen_channel(self) -> int | None:
        return self.source.channel if self.reading.channel is None else self.reading.channel

    def channel_for(self, speaking: NDArray[np.bool_] | None) -> "Channel":
        number = self.chosen_channel if self.audio.channels > 1 else MIX
        if number is None:
            number = choose_channel(self._powers, speaking)
        if number not in self._channels:
            self._channels[number] = self._measure(number)
        return self._channels[number]

    @property
    def uses_own_pitch(self) -> bool:
        return self.source.pitch is not None and self.reading.own_pitch

    def corrected_pitch(self) -> PitchTrack | None:
        """Return the user's own pitch, if there is one and no tracker was asked for."""
        if not self.uses_own_pitch:
            return None
        track, start, end = self.source.read_pitch()
        name = self.source.pitch.name if isinstance(self.source.pitch, Path) else "a Praat object"
        if max(abs(start - self.audio.start), abs(end - self.audio.end)) > _PITCH_SLACK:
            raise ProsodyError(
                f"The pitch in {name} runs from {start:.2f} to {end:.2f} s, but the sound from "
                f"{self.audio.start:.2f} to {self.audio.end:.2f} s. Make it again from this sound, "
                "or give `tracker=` to pass it over."
            )
        self.pitch_source = name
        return track

    @property
    def _cache(self) -> Cache | None:
        return self.reading.cache if isinstance(self.source.sound, Path) else None

    @cached_property
    def _powers(self) -> Floats:
        if self._cache and (kept := self._cache.get(self.digest, "powers")):
            return kept["powers"]
        powers = channel_powers(self.audio)
        if self._cache:
            self._cache.put({"powers": powers}, self.digest, "powers")
        return powers

    def _measure(self, number: int) -> "Channel":
        recording = self.audio.recording(number)
        if corrected := self.corrected_pitch():
            return Channel(number, recording, corrected, intensity(recording))
        spec = self.reading.tracker
        self.pitch_source = registry.find("tracker", spec).name
        key = (
            (self.digest, number, spec, registry.fingerprint("tracker", spec))
            if self._cache
            else ()
        )
        kept = self._cache.get(*key) if self._cache else None
        # Candidates would make the cache five times as large, so they are kept only when asked for.
        if kept and (kept["whole"] or not self.reading.candidates):
            others = kept.get("candidates"), kept.get("strengths")
            track = PitchTrack(float(kept["start"]), kept["f0"], *others)
            return Channel(number, recording, track, kept["intensity"])
        track = contracts.track(registry.tracker(spec), recording)
        whole = self.reading.candidates or track.candidates is None
        track = track if whole else PitchTrack(track.start, track.f0)
        self.tracked = True
        if self._cache:
            parts: dict[str, Any] = vars(track) | {
                "whole": whole,
                "intensity": intensity(recording),
            }
            self._cache.put({name: part for name, part in parts.items() if part is not None}, *key)
        return Channel(number, recording, track, intensity(recording))


@dataclass(frozen=True, eq=False)
class Channel:
    """One channel (0 for the mix), with its pitch at the tracker's own times."""

    number: int
    recording: Recording
    track: PitchTrack
    intensity: Floats


@dataclass(eq=False)
class Voice:
    """One speaker in one file. `track` and `intensity` lie on the recording's frames."""

    analysis: Analysis
    turns: Turns
    identity: Identity
    columns: dict[str, str]

    @property
    def words(self) -> list[Word]:
        return self.turns.words

    @cached_property
    def speaking(self) -> NDArray[np.bool_] | None:
        """The frames that are this speaker's own, or None if all are."""
        if self.turns.speech is None:
            return None
        frames = self.analysis.audio.recording().frame_count
        return Spans.of(self.turns.speech, self.analysis.audio.start, frames).mask(frames)

    @cached_property
    def channel(self) -> Channel:
        return self.analysis.channel_for(self.speaking)

    @property
    def recording(self) -> Recording:
        return self.channel.recording

    @property
    def intensity(self) -> Floats:
        return self.channel.intensity

    @cached_property
    def track(self) -> PitchTrack:
        track = self.channel.track.on_frames(self.recording.start, self.recording.frame_count)
        if skip := self.analysis.reading.skip:
            track = track.only(track.times >= track.start + skip - 1e-6)
        if (
            self.analysis.uses_own_pitch
            and len(self.analysis.voices) > 1
            and self.words
            and track.voiced[self.speaking].mean() < _LEAST_VOICED
        ):
            raise ProsodyError(
                f"The pitch in {self.analysis.pitch_source} has next to nothing for "
                f'"{self.turns.tier}". '
                "Make it from a mix in which every speaker is heard, or give `tracker=`."
            )
        # Microphones bleed, so pitch outside a speaker's words is somebody else's.
        return track if self.speaking is None else track.only(self.speaking)

    @cached_property
    def track_with_intensity(self) -> PitchTrack:
        """The track as coders get it. Whatever lies outside the speaker's words is silence."""
        own = self.intensity if self.speaking is None else self.intensity * self.speaking
        return replace(self.track, intensity=own)

    @property
    def tallies(self) -> tuple[Tally, Tally]:
        speech = self.track.voiced if self.speaking is None else self.speaking
        return Tally.of(semitones(self.track.f0)), Tally.of(self.intensity[speech])

    @cached_property
    def speaker(self) -> Speaker:
        pooled = self.analysis.pooled.get(self.identity.person)
        return pooled or Speaker.from_tallies(self.identity.name, *self.tallies)

    def spans(self, intervals: Sequence[Word]) -> Spans:
        return Spans.of(intervals, self.recording.start, self.recording.frame_count)

    def code(self, coder: str) -> Coding:
        plugin, grid = registry.coder(coder), self.analysis.grid
        wanted = contracts.wanted_tiers(plugin).items()
        tiers = {key: find_tier(grid, name, self.turns.owner) for key, name in wanted}
        return contracts.code(plugin, self.track_with_intensity, self.speaker, tiers)

    def features(self, specs: Sequence[str], words: Sequence[Word]) -> dict[str, Floats]:
        feature_sets = registry.feature_sets(specs)
        return contracts.measure(feature_sets, self.recording, self.track, self.speaker, words)

    def table(self, own: Mapping[str, Any], times: Sequence[float]) -> dict[str, Any]:
        """Put the columns that every table carries around `own`. `times` are the rows' midpoints.

        A column is a list, an array or one value for all rows.
        """
        source, owner = self.analysis.source, self.turns.owner
        table = {"file": source.file, "tier": self.turns.tier, "speaker": self.identity.name, **own}
        labels = [
            (name, _labels(find_tier(self.analysis.grid, name, owner), own, times))
            for name in self.analysis.reading.with_tier
        ]
        for name, values in [*self.columns.items(), *labels]:
            while name in table:
                name += "_2"
            table[name] = values
        return table

    def rows(self, own: Mapping[str, Any], times: Sequence[float]) -> Rows:
        """Return `table` as CSV text, ready for `Run.append`."""
        table = self.table(own, times)
        return Rows.of(table, len(times))


def _labels(tier: Tier, own: Mapping[str, Any], times: Sequence[float]) -> list[str]:
    """No point lies exactly at a midpoint, so a point tier gives all its labels inside the row."""
    if not tier.points:
        return tier.labels_at(times)
    points = tier.labelled
    first, stop = (
        np.searchsorted([point.start for point in points], own.get(edge, times), side="right")
        for edge in ("start", "end")
    )
    return [" ".join(point.text for point in points[a:b]) for a, b in zip(first, stop, strict=True)]
