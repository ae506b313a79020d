"""The user's own pitch: one file for a sound, or one for each of its channels."""

import re
from pathlib import Path
from typing import Any

from praatprosody.errors import ProsodyError
from praatprosody.io.audio import MOST_CHANNELS, Audio
from praatprosody.io.pitch import pitch_from_praat, read_pitch
from praatprosody.speech.pitch import PitchTrack

# Praat names a channel so when it extracts one.
CHANNEL_ENDING = re.compile(r"_ch(\d+)$")

_SLACK = 0.1  # seconds


def channel_stem(stem: str, channel: int) -> str:
    return f"{stem}_ch{channel}" if channel else stem


def repaired_pitch(folder: Path, stem: str) -> Path | None:
    """Find the Pitch that the user has saved beside a result, or that of one of its channels."""
    paths = (folder / f"{channel_stem(stem, n)}.Pitch" for n in range(MOST_CHANNELS + 1))
    return next((path for path in paths if path.is_file()), None)


def pitch_by_channel(sound: Any, pitch: Any) -> dict[int, Any]:
    """Find the files of the other channels beside `pitch`. Under 0 is one for the whole sound."""
    ending = CHANNEL_ENDING.search(pitch.stem) if isinstance(pitch, Path) else None
    # The sound itself may be a channel that was extracted.
    if not ending or (
        isinstance(sound, Path) and sound.stem.count("_ch") >= pitch.stem.count("_ch")
    ):
        return {} if pitch is None else {0: pitch}
    stem = pitch.stem.removesuffix(ending[0])
    paths = {n: pitch.with_stem(channel_stem(stem, n)) for n in range(MOST_CHANNELS + 1)}
    return {channel: path for channel, path in paths.items() if path.is_file()}


def choose_pitch(pitches: dict[int, Any], channel: int, in_use: set[int]) -> Any:
    """Return the pitch that is meant for one of the channels in use, or None if there is none."""
    if channel in pitches or 0 not in pitches:
        return pitches.get(channel)
    if len(in_use) == 1:
        return pitches[0]
    if len(pitches) > 1:
        return None
    raise ProsodyError(
        "The speakers have channels of their own, but there is one pitch for them all. Make one "
        "for each channel with `track_pitch()`, give `channel=0` if it is of the mix, or give "
        "`tracker=` to pass it over."
    )


def read_own_pitch(pitch: Any, audio: Audio) -> tuple[PitchTrack, str]:
    """Read a pitch file or object that is meant for `audio`. Return its name too."""
    is_file = isinstance(pitch, Path)
    track, start, end = read_pitch(pitch) if is_file else pitch_from_praat(pitch)
    name = pitch.name if is_file else "a Praat object"
    if max(abs(start - audio.start), abs(end - audio.end)) > _SLACK:
        raise ProsodyError(
            f"The pitch in {name} runs from {start:.2f} to {end:.2f} s, but the sound from "
            f"{audio.start:.2f} to {audio.end:.2f} s. Make it again from this sound, "
            "or give `tracker=` to pass it over."
        )
    return track, name
