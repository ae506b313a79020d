"""The tones that hide names in a recording. They are no voice, so they are measured as silence."""

from collections.abc import Iterator, Sequence

import numpy as np

from praatprosody.speech.recording import Recording, Samples
from praatprosody.speech.spans import runs
from praatprosody.speech.units import FRAMES_PER_SECOND, Floats

Frames = tuple[int, int]

_STEADY_DB = 0.1  # from one frame to the next
_SHORTEST = 10  # frames
_EDGE = 3  # frames in which the intensity contour climbs to the tone's level
_LOWEST_HZ = 300  # a lower tone may be a test signal or a hum that stands for the voice
_WIDTH_HZ = 20


def find_bleeps(recording: Recording, intensity: Floats) -> list[Frames]:
    """Return the first frame of each bleep, and the frame after its last."""
    loud = intensity > max(intensity.max(initial=0) - 40, 0)
    steady = (np.abs(np.diff(intensity)) < _STEADY_DB) & loud[1:]
    level = [(first, stop + 1) for first, stop in runs(steady) if stop - first >= _SHORTEST]
    # Where the tone is all that there is to hear, it hides nothing.
    if not level or sum(stop - first + 2 * _EDGE for first, stop in level) > 0.8 * loud.sum():
        return []
    return [
        (max(first - _EDGE, 0), min(stop + _EDGE, len(intensity)))
        for (first, stop), samples in zip(level, _excerpts(recording, level), strict=True)
        if _is_tone(samples, recording.rate)
    ]


def muted(recording: Recording, stretches: Sequence[Frames]) -> Recording:
    """Return the recording with digital silence in these stretches of frames."""
    edges = np.array(stretches) * recording.rate // FRAMES_PER_SECOND

    def source() -> Iterator[Samples]:
        position = 0
        for block in map(np.copy, recording.blocks()):
            for first, stop in (edges - position).clip(0, len(block)).tolist():
                block[first:stop] = 0
            position += len(block)
            yield block

    return Recording(source, recording.rate, recording.length, recording.start)


def _excerpts(recording: Recording, stretches: Sequence[Frames]) -> Iterator[Samples]:
    """Yield up to half a second from the start of each stretch, in one pass over the sound."""
    blocks, held, position = recording.blocks(), np.empty(0, np.float32), 0
    for frames in stretches:
        first, stop = (frame * recording.rate // FRAMES_PER_SECOND for frame in frames)
        stop = min(stop, first + recording.rate // 2, recording.length)
        while position + len(held) < stop:
            passed = min(first - position, len(held))
            rest, block = held[passed:], next(blocks)
            held, position = (
                np.concatenate([rest, block]) if len(rest) else block,
                position + passed,
            )
        yield held[first - position : stop - position]


def _is_tone(samples: Samples, rate: int) -> bool:
    """A sine has all its power at one frequency, and a square wave four fifths of it."""
    power = np.abs(np.fft.rfft((samples - samples.mean()) * np.hanning(len(samples)))) ** 2
    hertz = np.fft.rfftfreq(len(samples), 1 / rate)
    peak = hertz[power.argmax()]
    share = power[np.abs(hertz - peak) <= _WIDTH_HZ].sum() / max(power.sum(), 1e-30)
    # A high voice can be nearly a sine too, but never without its second harmonic.
    octave = power[np.abs(hertz - 2 * peak) <= 2 * _WIDTH_HZ].sum() / max(power.sum(), 1e-30)
    return bool(peak >= _LOWEST_HZ and share > 0.75 and octave < 1e-3)
