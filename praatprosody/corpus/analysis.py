"""One recording, opened and measured: its voices, each with words, pitch and intensity."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from praatprosody import registry
from praatprosody.corpus.channels import MIX, choose_channel
from praatprosody.corpus.columns import columns_of, identify
from praatprosody.corpus.own_pitch import choose_pitch, read_own_pitch
from praatprosody.corpus.reading import Reading
from praatprosody.corpus.sources import Source, class_of
from praatprosody.corpus.tracks import Channel, Tracks
from praatprosody.corpus.turns import Need, Turns, find_turns
from praatprosody.corpus.voice import Voice
from praatprosody.errors import ProsodyError
from praatprosody.io.atomic import digest, file_digest
from praatprosody.io.audio import Audio
from praatprosody.speech.pauses import Heard, by_sound, by_spelling
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.spans import Spans
from praatprosody.speech.speaker import Speaker
from praatprosody.speech.tiers import Grid, Tier, Word
from praatprosody.speech.word_tiers import (
    WordTier,
    find_tier,
    has_word_tier,
    not_words,
    only_others_have,
    words_of,
)

NOT_ALIGNED = "It has a transcript, but no words. Run `align()` first, to have them used."


@dataclass(eq=False)
class Analysis:
    """Everything is read or measured when it is first asked for."""

    source: Source
    reading: Reading
    pooled: Mapping[str, Speaker] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    pitch_source: str = ""
    history: Any = None  # what `annotate` has read of the earlier results

    def __post_init__(self) -> None:
        self._channels: dict[int, Channel] = {}

    @cached_property
    def audio(self) -> Audio:
        return self.source.open_audio()

    @cached_property
    def grid(self) -> Grid | None:
        if self.reading.need == "sound":
            return None
        return self.reading.read_grid(self) if self.reading.read_grid else self.source.read_grid()

    @property
    def grid_or_empty(self) -> Grid:
        return self.grid or Grid(self.audio.start, self.audio.end)

    @cached_property
    def digest(self) -> str:
        """Identifies the sound by its contents."""
        sound = self.source.sound
        if isinstance(sound, Path):
            return file_digest(sound)
        parts = [sound.values] if class_of(sound) == "Sound" else self.audio.blocks()
        return digest(b"".join(part.tobytes() for part in parts))

    @cached_property
    def tracks(self) -> Tracks:
        self.notes += self.audio.remarks
        cache = self.reading.cache if isinstance(self.source.sound, Path) else None
        how = self.reading.tracker, self.reading.candidates
        return Tracks(self.audio, *how, cache, self.digest if cache else "")

    @property
    def tracked(self) -> bool:
        return "tracks" in vars(self) and self.tracks.tracked

    @cached_property
    def voices(self) -> list[Voice]:
        """One for each word tier or, where there is none, one for the whole sound."""
        turns = self.turns_in(self.grid, self.reading.need)
        has_words = any(own.speech is not None for own in turns)
        if self.reading.need != "sound" and not has_words and self._has_transcript():
            self.notes.append(NOT_ALIGNED)
        return self.voices_of(turns)

    def _has_transcript(self) -> bool:
        grid = self.grid_or_empty
        in_grid = (not_words(words_of(tier)) == "utterances" for tier in grid.tiers)
        return not has_word_tier(grid) and (self.source.transcript is not None or any(in_grid))

    def voices_of(self, turns: Sequence[Turns]) -> list[Voice]:
        columns = [columns_of(self.source, own.tier, own.owner) for own in turns]
        speakers = [own.pop("speaker", "") for own in columns]
        identities = identify(self.source, [own.owner for own in turns], speakers)
        return [Voice(self, *parts) for parts in zip(turns, identities, columns, strict=True)]

    def turns_in(self, grid: Grid | None, need: Need) -> list[Turns]:
        wanted = self.reading.tier or self.source.tier
        return find_turns(
            grid, self.audio, wanted, need, self.notes, pauses=self.pauses, listen=self._listen
        )

    @cached_property
    def word_turns(self) -> list[Turns]:
        """The speakers' words, where `tier=` names other intervals. Unclear words are left out."""
        find = partial(find_turns, pauses=self.pauses, listen=self._listen)
        with suppress(ProsodyError):
            return find(self.grid, self.audio, self.source.tier, "words", [])
        return []

    @property
    def pauses(self) -> tuple[str, ...]:
        return self.reading.pauses or self.source.pauses

    @property
    def chosen_channel(self) -> int | None:
        return self.source.channel if self.reading.channel is None else self.reading.channel

    def frames_in(self, stretches: Sequence[Word] | None) -> NDArray[np.bool_] | None:
        if stretches is None:
            return None
        count = self.audio.frame_count
        return Spans.of(stretches, self.audio.start, count).mask(count)

    def channel_number(self, stretches: Sequence[Word] | None) -> int:
        """Choose the channel of whoever speaks in these stretches."""
        number = self.chosen_channel if self.audio.channels > 1 else MIX
        if number is None:
            return choose_channel(self.tracks.powers, self.frames_in(stretches))
        return number

    @cached_property
    def channels_in_use(self) -> set[int]:
        """The channels of all who speak. A command that needs no TextGrid looks for one too."""
        turns = [voice.turns for voice in self.voices]
        if self.reading.need == "sound" and self.audio.channels > 1:
            try:
                turns = self.turns_in(self.source.read_grid(), "any")
            except ProsodyError as error:
                self.notes.append(f"Its channels were chosen without the TextGrid. {error}")
        return {self.channel_number(own.stretches) for own in turns if own.stretches != []}

    def channel(self, number: int) -> "Channel":
        if number not in self._channels:
            recording, contour, bleeps = self.tracks.levels(number)
            if bleeps:
                self.notes.append("A steady tone was taken for a bleep, and measured as silence.")
            if own := self.own_pitch(number):
                track, name = own
                if bleeps:
                    track = track.on_frames(recording.start, len(contour)).only(contour > 0)
            else:
                track = self.tracks.pitch(number)
                name = registry.find("tracker", self.reading.tracker).name
            self._channels[number] = Channel(number, recording, track, contour, name)
            names = (channel.pitch_source for channel in self._channels.values())
            self.pitch_source = ", ".join(dict.fromkeys(names))
        return self._channels[number]

    @property
    def uses_own_pitch(self) -> bool:
        return self.source.pitch is not None and (self.reading.own_pitch or self.source.repaired)

    def own_pitch(self, channel: int) -> tuple[PitchTrack, str] | None:
        """Return the user's pitch for a channel and its name, unless a tracker was asked for."""
        if not self.uses_own_pitch:
            return None
        pitch = choose_pitch(self.source.pitches, channel, self.channels_in_use)
        return None if pitch is None else read_own_pitch(pitch, self.audio)

    def tier_of(self, name: str, owner: str) -> Tier:
        """Find a speaker's tier for `with_tier`. It is empty if only other speakers have one."""
        owners = [voice.turns.owner for voice in self.voices]
        if not only_others_have(self.grid_or_empty, name, owner, owners):
            return find_tier(self.grid, name, owner)
        self.notes.append(f'{owner} has no tier "{name}", so their cells of that column are empty.')
        return Tier(name, self.audio.start, self.audio.end, ())

    def _listen(self, tiers: list[WordTier]) -> list[Heard]:
        heard = []
        for tier in tiers:
            if not (self.reading.listens and tier.labelled):
                heard.append(by_spelling(tier.labelled, self.pauses))
                continue
            contour = self.tracks.levels(self.channel_number(tier.words)).with_bleeps
            theirs = [word for other in tiers if other is not tier for word in other.words]
            others = self.frames_in(theirs or None)
            heard.append(by_sound(tier.labelled, contour, self.audio.start, self.pauses, others))
        return heard
