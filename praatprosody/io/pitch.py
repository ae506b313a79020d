"""Pitch and PitchTier files, and F0 as a table."""

import re
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from praatprosody.errors import ProsodyError
from praatprosody.io.digits import decimal, lines, only, text
from praatprosody.io.praat_objects import read_object, read_source, short_text
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.units import FRAMES_PER_SECOND, TIME_STEP, Floats, Seconds

# A PitchTier has no voicing. Where its points lie 10 ms apart, a gap between them is unvoiced;
# where they are sparse, it is a stylisation, and Praat joins them with straight lines.
_DENSE: Seconds = 0.021
_LONGEST_SECONDS = 24 * 3600
_CEILING = 600.0
_EXACT = 6  # decimals that give back any F0 above 16 Hz to the last of its 32 bits
_AT_ONCE = 5000  # frames


def read_pitch(path: Path) -> tuple[PitchTrack, Seconds, Seconds]:
    """Read a Pitch or a PitchTier. Return the track, and the object's start and end."""
    kind, content = read_source(path, "Pitch", "PitchTier")
    if kind == "Pitch" and _claims_too_much(content):
        raise ProsodyError(f"{path.name} claims more frames than it holds. Save it again.")
    return pitch_from_praat(read_object(path))


def pitch_from_praat(pitch: Any) -> tuple[PitchTrack, Seconds, Seconds]:
    """Copy a parselmouth Pitch or PitchTier onto frames 10 ms apart."""
    if pitch.class_name == "PitchTier":
        start, end, _, *points = map(float, short_text(pitch).split("\n", 2)[2].split())
        times, f0 = np.reshape(points, (-1, 2)).T
        steps = np.diff(times)
        dense = len(steps) > 0 and np.median(steps) < _DENSE
        return _resampled(times, f0, 1.5 * np.median(steps) if dense else np.inf), start, end
    f0 = pitch.selected_array["frequency"]
    voiced = (f0 > 0) & (f0 < pitch.ceiling)
    if abs(pitch.dx - TIME_STEP) < 1e-9:
        track = PitchTrack(pitch.x1, np.where(voiced, f0, np.nan).astype(np.float32))
    else:
        track = _resampled(pitch.xs()[voiced], f0[voiced], 1.5 * pitch.dx)
    return track, pitch.xmin, pitch.xmax


def format_pitch(track: PitchTrack, start: Seconds, end: Seconds, intensity: Floats) -> bytes:
    """Write a Pitch: in each frame the chosen candidate first, and always an unvoiced one."""
    count = len(track.f0)
    others = np.empty((count, 0)) if track.candidates is None else track.candidates
    strengths = np.empty((count, 0)) if track.strengths is None else track.strengths
    highest = max(np.nanmax(track.f0, initial=0), np.nanmax(others, initial=0))
    loudness = 10 ** ((intensity - intensity.max(initial=0)) / 20)
    header = (
        f'File type = "ooTextFile"\nObject class = "Pitch 1"\n\n{start!r}\n{end!r}\n{count}\n'
        f"{TIME_STEP}\n{float(track.start)!r}\n{max(_CEILING, np.ceil(highest) + 1):g}\n"
        f"{others.shape[1] + 2}\n"
    )
    return _in_parts(header.encode(), _frames, loudness, track.f0, others, strengths)


def format_pitch_tier(track: PitchTrack, start: Seconds, end: Seconds) -> bytes:
    def points(times: Floats, f0: Floats) -> bytes:
        return lines([decimal(times, 6), text("\n"), decimal(f0, _EXACT), text("\n")])

    times, f0 = track.times[track.voiced], track.f0[track.voiced]
    header = f'File type = "ooTextFile"\nObject class = "PitchTier"\n\n{start!r}\n{end!r}\n'
    return _in_parts(f"{header}{len(times)}\n".encode(), points, times, f0)


def format_pitch_csv(track: PitchTrack) -> bytes:
    def rows(times: Floats, f0: Floats) -> bytes:
        hertz = only(f0 > 0, decimal(np.fmax(f0, 0), 2))
        return lines([decimal(times, 4), text(","), hertz, text("\r\n")])

    return _in_parts("time,f0\r\n".encode("utf-8-sig"), rows, track.times, track.f0)


def _in_parts(header: bytes, write: Callable[..., bytes], *columns: Floats) -> bytes:
    parts = (slice(first, first + _AT_ONCE) for first in range(0, len(columns[0]), _AT_ONCE))
    return b"".join([header, *(write(*(each[part] for each in columns)) for part in parts)])


def _frames(loudness: Floats, f0: Floats, others: Floats, strengths: Floats) -> bytes:
    voiced, f0, space = f0 > 0, np.fmax(f0, 0), text(" ")
    chosen_strength, counts, rest = np.full(len(f0), 0.9), 1 + voiced, []
    for hertz, strength in zip(np.fmax(others.T, 0), np.nan_to_num(strengths.T), strict=True):
        chosen = abs(hertz - f0) < 0.01 * f0
        chosen_strength = np.where(chosen, strength, chosen_strength)
        shown = (hertz > 0) & ~chosen
        counts += shown
        rest += only(shown, space, decimal(hertz, 2), space, decimal(strength, 3))
    first = only(voiced, space, decimal(f0, _EXACT), space, decimal(chosen_strength, 3))
    return lines(
        [decimal(loudness, 4), space, decimal(counts, 0), first, text(" 0 0"), rest, text("\n")]
    )


def _resampled(times: Floats, f0: Floats, longest_gap: Seconds) -> PitchTrack:
    if not len(times):
        return PitchTrack(0.0, np.empty(0, np.float32))
    if times[-1] - times[0] > _LONGEST_SECONDS or f0.min() <= 0:
        raise ProsodyError("The pitch file has impossible times or values. Save it again, in Hz.")
    count = round((times[-1] - times[0]) * FRAMES_PER_SECOND) + 1
    frames = times[0] + np.arange(count) * TIME_STEP
    after = np.searchsorted(times, frames).clip(0, len(times) - 1)
    before = np.maximum(after - 1, 0)
    near = np.minimum(abs(times[after] - frames), abs(frames - times[before])) <= TIME_STEP / 2
    voiced = near | (times[after] - times[before] <= longest_gap)
    values = np.where(voiced, np.interp(frames, times, f0), np.nan)
    return PitchTrack(float(times[0]), values.astype(np.float32))


def _claims_too_much(content: bytes) -> bool:
    """Praat reserves room for all the frames that a header names before it reads one."""
    if content.startswith(b"ooBinaryFile"):
        place = 13 + content[12] + 16
        return bool(struct.unpack(">i", content[place : place + 4].ljust(4))[0] > len(content))
    numbers = re.findall(rb"(?<=\s)[-+]?\d[\d.e+-]*(?=\s)", content[:600].replace(b"\0", b""))
    return len(numbers) > 2 and numbers[2].isdigit() and int(numbers[2]) > len(content)
