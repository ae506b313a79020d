"""Aligned speech of any length and shape, joined from a corpus of sounds with word tiers."""

from itertools import cycle
from pathlib import Path

import av
import numpy as np
import soundfile
import soxr

import praatprosody as pp
from praatprosody.io.textgrid import format_textgrid, read_textgrid
from praatprosody.speech.tiers import Grid
from praatprosody.speech.word_tiers import find_word_tiers

RATE = 16_000


def sentences(corpus):
    """Yield the corpus's samples and words, over and over."""
    sounds = sorted(path for path in Path(corpus).rglob("*") if path.suffix in (".wav", ".flac"))
    for sound in cycle(sounds):
        tiers = find_word_tiers(read_textgrid(sound.with_suffix(".TextGrid")))
        yield pp.read_recording(sound).read(RATE), tiers[0].words if tiers else []


def write_speech(source, folder, *, files=1, seconds, suffix=".wav", rate=RATE, channels=1):
    """Write `files` sounds of `seconds` each, with their TextGrids. Return the folder."""
    folder.mkdir(parents=True)
    for number in range(files):
        path, words = folder / f"{number}{suffix}", []
        blocks = (
            np.outer(soxr.resample(block, RATE, rate), [1, 0.8][:channels]).astype(np.float32)
            for block in _blocks(source, seconds, words)
        )
        (_write_mp3 if suffix == ".mp3" else _write_pcm)(path, blocks, rate, channels)
        grid = Grid(0, seconds).with_tier("words", words)
        path.with_suffix(".TextGrid").write_bytes(format_textgrid(grid))
    return folder


def _blocks(source, seconds, words):
    written, wanted = 0, round(seconds * RATE)
    while written < wanted:
        samples, own = next(source)
        samples, start = samples[: wanted - written], written / RATE
        inside = (word for word in own if word.end <= len(samples) / RATE)
        words += [pp.Word(start + word.start, start + word.end, word.text) for word in inside]
        written += len(samples)
        yield samples


def _write_pcm(path, blocks, rate, channels):
    with soundfile.SoundFile(path, "w", rate, channels, "PCM_16") as file:
        for block in blocks:
            file.write(block.clip(-1, 1))


def _write_mp3(path, blocks, rate, channels):
    layout = ("mono", "stereo")[channels - 1]
    with av.open(path, "w") as file:
        stream = file.add_stream("mp3", rate, {"compression_level": "9"}, layout=layout)
        for block in blocks:
            frame = av.AudioFrame.from_ndarray(block.reshape(1, -1), format="flt", layout=layout)
            frame.sample_rate = rate
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
