"""What holds for any track: order, and invariance under transposition and time shift."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import SENTENCE

from praatprosody import (
    Interval,
    PitchTrack,
    Speaker,
    Tier,
    clean_contour,
    contracts,
    hertz,
    interpausal_units,
    read_recording,
    registry,
    semitones,
)

ON_F0 = ["slopes", "slopes-timed", "intsint", "slam", "tilt"]
ALL = [*ON_F0, "slam:tier=marks,valleys=yes", "tilt:tier=marks", "tier:tier=marks"]
seeds = st.integers(0, 2**32 - 1)


def speech(seed, start=0.0):
    """A wandering contour with consonants, pauses and octave errors."""
    random = np.random.default_rng(seed)
    pitch = np.convolve(random.normal(0, 11, 330), np.hanning(31) / 15, "valid")
    pitch += random.normal(0, 0.1, len(pitch))
    for place, length in random.integers(1, [300, 12], (2, 2)):
        pitch[place : place + length] += 12
    for place, length in random.integers(0, [300, 40], (5, 2)):
        pitch[place : place + length] = np.nan
    return PitchTrack(start, hertz(pitch, 150))


def code(spec, track, speaker=None):
    """Code through the host, which checks the tokens and their order."""
    words = [Interval(track.start + n * 0.3, track.start + (n + 1) * 0.3, "w") for n in range(10)]
    tier = Tier.filled("marks", track.start, track.start + 3, words)
    tiers = {"tier": tier} if "tier=" in spec else {}
    return contracts.code(
        registry.coder(spec), track, speaker or Speaker.from_frames(track.f0), tiers
    )


def assert_alike(first, second, shift=0.0):
    assert [unit.tokens for unit in first.units] == [unit.tokens for unit in second.units]
    times = [np.array([symbol[:2] for symbol in coding.symbols]) for coding in (first, second)]
    np.testing.assert_allclose(times[0] + shift, times[1], atol=1e-6)


@pytest.mark.parametrize("spec", ALL)
@given(seeds, st.floats(-100, 10_000))
def test_a_later_start_moves_the_symbols_and_changes_none(spec, seed, start):
    assert_alike(code(spec, speech(seed)), code(spec, speech(seed, start)), start)


@pytest.mark.parametrize("spec", [spec for spec in ALL if spec != "intsint"])
@given(seeds, st.floats(0.5, 2))
def test_transposition_changes_no_symbol(spec, seed, factor):
    track = speech(seed)
    speaker = Speaker.from_frames(track.f0)
    higher = replace(
        speaker, f0_mean=speaker.f0_mean * factor, f0_median=speaker.f0_median * factor
    )
    transposed = PitchTrack(0.0, track.f0 * factor)
    assert_alike(code(spec, track, speaker), code(spec, transposed, higher))


@given(seeds, st.floats(0.5, 2))
def test_transposition_moves_momels_targets_in_pitch_alone(seed, factor):
    track = speech(seed)
    before = code("intsint", track).symbols
    limits = f"intsint:floor={50 * factor},ceiling={600 * factor}"
    after = code(limits, PitchTrack(0.0, track.f0 * factor)).symbols
    np.testing.assert_allclose(
        [(target.start, target.values["f0"] * factor) for target in before],
        [(target.start, target.values["f0"]) for target in after],
        atol=1e-3,
    )


@pytest.mark.parametrize("spec", ALL)
@given(seeds)
def test_units_hold_their_symbols_and_follow_one_another(spec, seed):
    units = code(spec, speech(seed)).units
    assert all(earlier.end <= later.start for earlier, later in pairwise(units))
    for unit in units:
        assert 0 <= unit.start <= unit.symbols[0].start <= unit.symbols[-1].end <= unit.end <= 3


@pytest.mark.parametrize("spec", [*ON_F0, "scales", "intsint:clean=yes", "tilt:clean=no"])
@given(seeds)
def test_all_voicing_of_50_ms_lies_in_a_coded_unit(spec, seed):
    track = speech(seed)
    units = code(spec, track).units
    spoken = interpausal_units(track, silence=registry.coder(spec).silence)
    for first, stop in zip(spoken.first, spoken.stop, strict=True):
        if track.voiced[first:stop].sum() >= 5:
            start, end = track.times[[first, stop - 1]]
            assert any(unit.start <= start + 1e-9 and end - 1e-9 <= unit.end for unit in units)


@pytest.mark.parametrize("spec", [*ON_F0, "scales"])
def test_a_short_level_word_has_a_symbol_that_decodes(spec):
    track, speaker = PitchTrack(0.0, np.full(5, 120.0)), Speaker.from_frames([110, 120, 130])
    coding = code(spec, track, speaker)
    assert len(coding.symbols) == 1
    f0 = registry.coder(spec).decode(coding, speaker).f0
    assert len(f0) and np.abs(semitones(f0, 120)).max() < 1


@given(seeds)
def test_slopes_leave_no_gap_and_add_up_to_the_contours_movement(seed):
    pitch = np.convolve(np.random.default_rng(seed).normal(0, 3, 200), np.hanning(9) / 4, "valid")
    track = PitchTrack(0.0, hertz(pitch))
    symbols, contour = code("slopes", track).symbols, semitones(clean_contour(track).f0)
    assert all(earlier.end == later.start for earlier, later in pairwise(symbols))
    first, *_, last = contour[~np.isnan(contour)]
    assert sum(symbol.values["range"] for symbol in symbols) == pytest.approx(last - first)


@pytest.mark.parametrize("spec", ALL[:-1])
@pytest.mark.parametrize("f0", [[], [np.nan] * 50, [120.0], [np.nan, 120, 121, np.nan]])
def test_next_to_no_voicing(spec, f0):
    track = PitchTrack(1.0, np.array(f0, np.float32))
    coding = code(spec, track)
    assert not coding.symbols
    assert not len(registry.coder(spec).decode(coding, Speaker.from_frames(f0)).f0)


@pytest.mark.parametrize("spec", ON_F0)
def test_the_decoded_contour_follows_real_speech(spec):
    track = registry.tracker("praat").track(read_recording(SENTENCE))
    coding = code(spec, track)
    decoded = registry.coder(spec).decode(coding, Speaker.from_frames(track.f0))
    stylised = semitones(decoded.on_frames(track.start, len(track.f0)).f0)
    errors = np.abs(stylised - semitones(track.f0))
    assert np.isfinite(errors).sum() > 0.8 * track.voiced.sum()
    both = np.isfinite(errors)
    assert np.corrcoef(stylised[both], semitones(track.f0)[both])[0, 1] > 0.5
    assert np.nanmedian(errors) < 2.5
