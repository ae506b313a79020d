"""Compare the intsint, slam and tilt coders with their reference programs' outputs, and time them.

Usage: python benchmarks/coder_references.py DATA
"""

import re
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from praatprosody_coders.intsint import intsint_tones

from praatprosody import (
    Interval,
    PitchTrack,
    Speaker,
    Tier,
    read_recording,
    registry,
)
from praatprosody.io.pitch import read_pitch
from praatprosody.io.textgrid import read_textgrid

SLAM_OPTIONS = "tier=pivotStyleGlo,key_tier=periode,clean=no,span=0,salience=key,valleys=yes"


def code(spec, track, *tier, **tiers):
    speaker = Speaker.from_frames(track.f0)
    return registry.coder(spec).code(track, speaker, *tier or [None], **tiers).symbols


def track_of(f0, start):
    return PitchTrack(start, np.where(f0 > 0, f0, np.nan))


def momel_inputs(targets_file):
    """Return the F0 at its true times, and on the reference program's clock.

    That program read a PitchTier's point at time t as frame round(100 t) - 1.
    """
    if (listed := targets_file.with_suffix(".hz")).exists():
        track = track_of(np.loadtxt(listed), 0.0)
        return track, track
    track, _, end = read_pitch(targets_file.with_suffix(".PitchTier"))
    origin = track.start % 0.01
    early = replace(track, start=round(track.start, 2) - 0.01)
    return track.on_frames(origin, int(end * 100)), early.on_frames(
        0, round(early.times[-1] * 100) + 1
    )


def momel(folder):
    files = sorted(folder.glob("*.momel"))
    references = [np.loadtxt(file) / [1000, 1] for file in files]
    total = sum(map(len, references))
    clocks = zip(*map(momel_inputs, files), strict=True)
    for clock, tracks in zip(["true times", "the reference's clock"], clocks, strict=True):
        hits = count = 0
        for track, reference in zip(tracks, references, strict=True):
            found = np.array(
                [(point.start, point.values["f0"]) for point in code("intsint", track)]
            )
            in_time = np.abs(found[:, :1] - reference[:, 0]) <= 0.02
            in_pitch = np.abs(found[:, 1:] / reference[:, 1] - 1) <= 0.02
            hits += (in_time & in_pitch).any(axis=0).sum()
            count += len(found)
        print(f"Momel, {clock}: {hits} of {total} targets within 20 ms and 2% ({count} found)")


def intsint(folder):
    stored = perl = total = 0
    for file in sorted(folder.glob("*.momel")):
        times, f0 = (np.loadtxt(file) / [1000, 1]).T
        tokens = np.array(intsint_tones(times, f0).tokens)
        tones = read_textgrid(file.with_name(f"{file.stem}-momel.TextGrid")).tiers[1]
        stored += (tokens == [point.text for point in tones.labelled]).sum()
        lines = file.with_suffix(".intsint").read_text().splitlines()[2:]
        perl += (tokens == [line.split()[1] for line in lines]).sum()
        total += len(tokens)
    print(f"INTSINT on the reference targets, of {total} labels: SPPAS {stored}, intsint.pl {perl}")


def slam(folder):
    track, _, _ = read_pitch(folder / "input/Rhap-M2001.PitchTier")
    grid = read_textgrid(folder / "expected/Rhap-M2001.TextGrid")
    tiers = {tier.name: tier for tier in grid.tiers}
    expected = tiers["pivotStyleGlo"]
    # The PitchTier came from a Pitch whose first frame lay 27 frames before its first point.
    analysed = track.on_frames(track.start - 27 * 0.01, len(track.f0) + 27)
    for source, frames, rounding in [
        ("on the frames of Praat's analysis", analysed, "yes"),
        ("on frames from the first point", track, "yes"),
        ("on the frames of Praat's analysis", analysed, "no"),
    ]:
        spec = f"slam:{SLAM_OPTIONS},rounding={rounding}"
        symbols = code(spec, frames, expected, key_tier=tiers["periode"])
        same = {symbol[:3] for symbol in symbols} & set(expected.labelled)
        print(
            f"SLAM, rounding={rounding}, {source}: {len(same)} of {len(expected.labelled)} labels"
        )


def tilt(folder):
    ends, labels = np.loadtxt(folder / "kdt_001.il", str, skiprows=3, usecols=(0, 2)).T
    edges = [0.0, *map(float, ends)]
    events = Tier.filled("events", 0, edges[-1], map(Interval, edges, edges[1:], labels))
    text = (folder / "kdt_001.regenerated.f0").read_text().partition("EST_Header_End")[2]
    given = track_of(np.loadtxt(text.splitlines())[:, 2], 0.01)
    own = registry.tracker("fast").track(read_recording(folder / "kdt_001.wav"))
    for source, track, file in [
        ("the reference's F0", given, "kdt_001.regenerated.tilt"),
        ("the reference's F0", given, "kdt_001.tilt"),
        ("the fast tracker's F0", own, "kdt_001.tilt"),
    ]:
        pattern = r"ev.f0 (\S+) .* tilt.amp (\S+) .* tilt.tilt (\S+)"
        expected = np.array(re.findall(pattern, (folder / file).read_text()), float)
        symbols = code("tilt:tier=events", track, events)
        found = [[event.values[name] for name in ("f0", "amplitude", "tilt")] for event in symbols]
        if len(found) != len(expected):
            print(f"Tilt on {source}: {len(found)} events, and {file} has {len(expected)}")
            continue
        misses = np.abs(found - expected)
        print(
            f"Tilt on {source} against {file}: {(misses <= [5, 5, 0.05]).all(axis=1).sum()} of "
            f"{len(expected)} events within 5 Hz and 0.05; worst peak {misses[:, 0].max():.1f} Hz, "
            f"amplitude {misses[:, 1].max():.1f} Hz, tilt {misses[:, 2].max():.3f}"
        )


def speed(folder):
    speech, _, _ = read_pitch(folder / "input/Rhap-M2001.PitchTier")
    hour = PitchTrack(0.0, np.resize(speech.f0, 360_000))
    speaker = Speaker.from_frames(hour.f0)
    for name in ("slopes", "intsint"):
        coder = registry.coder(name)
        began = time.process_time()
        coder.code(hour, speaker, None)
        spent = time.process_time() - began
        print(f"{name}: an hour of F0 in {spent:.3f} s of CPU, {3600 / spent:,.0f} x real time")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    data = Path(sys.argv[1]) / "coders"
    momel(data / "momel-intsint")
    intsint(data / "momel-intsint")
    slam(data / "slam")
    tilt(data / "tilt")
    speed(data / "slam")
