"""One speaker in one recording, with their words, pitch and intensity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from praatprosody import contracts, registry
from praatprosody.corpus.columns import Identity, table_names
from praatprosody.corpus.tracks import Channel
from praatprosody.corpus.turns import Turns
from praatprosody.errors import ProsodyError
from praatprosody.io.tables import Rows
from praatprosody.speech.coding import Coding
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.recording import Recording
from praatprosody.speech.spans import Spans
from praatprosody.speech.speaker import Speaker, Tally
from praatprosody.speech.tiers import Word
from praatprosody.speech.units import Floats, semitones
from praatprosody.speech.word_tiers import (
    find_tier,
)

if TYPE_CHECKING:
    from praatprosody.corpus.analysis import Analysis

_LEAST_VOICED = 0.1
_NOBODY = Speaker("", *[np.nan] * 7)


@dataclass(eq=False)
class Voice:
    """One speaker in one file. `track` and `intensity` lie on the recording's frames."""

    analysis: "Analysis"
    turns: Turns
    identity: Identity
    columns: dict[str, str]

    @property
    def words(self) -> list[Word]:
        return self.turns.words

    @cached_property
    def speaking(self) -> NDArray[np.bool_] | None:
        """The frames that are this speaker's own, or None if all are."""
        return self.analysis.frames_in(self.turns.stretches)

    @cached_property
    def channel(self) -> Channel:
        return self.analysis.channel(self.analysis.channel_number(self.turns.stretches))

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
                f"The pitch in {self.channel.pitch_source} has next to nothing for "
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

    def by_words(self) -> "Voice":
        """Return the same speaker with their words, where this voice has another tier."""
        if self.analysis.reading.need != "intervals":
            return self
        own = (turns for turns in self.analysis.word_turns if turns.owner == self.turns.owner)
        return replace(self, turns=next(own, Turns("", self.turns.owner, [], None)))

    def spoken(self, words: Sequence[Word]) -> list[Word]:
        """Return the words as they are measured: without any silence at their edges."""
        return [self.turns.trimmed.get(word, word) for word in words]

    def spans(self, intervals: Sequence[Word]) -> Spans:
        return self._word_spans if intervals is self.words else self._spans(intervals)

    @cached_property
    def _word_spans(self) -> Spans:
        return self._spans(self.words)

    def _spans(self, intervals: Sequence[Word]) -> Spans:
        return Spans.of(self.spoken(intervals), self.recording.start, self.recording.frame_count)

    def erased(self, words: Sequence[Word]) -> NDArray[np.bool_]:
        """Say which words are mostly digital silence or a bleep, as names are for privacy."""
        return self.spans(words).mean((self.intensity <= 0).astype(float)) > 0.5

    def code(self, coder: str) -> Coding:
        plugin, grid = registry.coder(coder), self.analysis.grid
        wanted = contracts.wanted_tiers(plugin).items()
        tiers = {key: find_tier(grid, name, self.turns.owner) for key, name in wanted}
        return contracts.code(plugin, self.track_with_intensity, self._speaker_for([plugin]), tiers)

    def features(self, specs: Sequence[str], words: Sequence[Word]) -> dict[str, Floats]:
        feature_sets = registry.feature_sets(specs)
        speaker = self._speaker_for(feature_sets)
        return contracts.measure(
            feature_sets, self.recording, self.track, speaker, self.spoken(words)
        )

    def _speaker_for(self, plugins: Sequence[object]) -> Speaker:
        return self.speaker if contracts.uses_speaker(plugins) else _NOBODY

    def table(self, own: Mapping[str, Any], times: Sequence[float]) -> dict[str, Any]:
        """Put the columns that every table carries around `own`. `times` are the rows' midpoints.

        A column is a list, an array or one value for all rows.
        """
        source, owner = self.analysis.source, self.turns.owner
        table = {"file": source.file, "tier": self.turns.tier, "speaker": self.identity.name, **own}
        starts, ends = own.get("start", times), own.get("end", times)
        labels = [
            (name, self.analysis.tier_of(name, owner).labels_in(starts, ends, times))
            for name in self.analysis.reading.with_tier
        ]
        users = [*self.columns.items(), *labels]
        names = table_names([name for name, _ in users], table)
        table.update(zip(names, (values for _, values in users), strict=True))
        return table

    def rows(self, own: Mapping[str, Any], times: Sequence[float]) -> Rows:
        """Return `table` as CSV text, ready for `Run.append`."""
        table = self.table(own, times)
        return Rows.of(table, len(times))
