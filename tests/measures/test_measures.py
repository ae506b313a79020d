"""The measures of an interval, on signals whose answer is known."""

import numpy as np
import parselmouth
import pytest
from making import EXAMPLES, RATE, make_grid, voice

import praatprosody as pp


def measured(samples, intervals, **options):
    grid = make_grid(len(samples) / RATE, {"parts": intervals})
    bundle = pp.Bundle(parselmouth.Sound(samples, RATE), grid, **options)
    return pp.contours.extract(bundle, tier="parts", format=None).to_pandas("intervals.csv")


def test_a_word_has_the_same_measures_in_both_tables():
    words = pp.annotate(EXAMPLES).to_pandas()
    intervals = pp.contours.extract(EXAMPLES, format=None).to_pandas("intervals.csv")
    shared = [name for name in words if name in intervals and name != "word"]
    assert {"f0_min", "f0_range", "intensity_max", "spectral_balance", "phrase_index"} <= set(
        shared
    )
    assert words[shared].equals(intervals[shared]) and words.word.equals(intervals.word)


def test_the_steepest_rise_and_fall():
    steps = np.interp(np.arange(81), [0, 20, 30, 40, 60, 80], [0, 0, 5, 5, -1, -1])
    (row,) = measured(voice(150 * 2 ** (steps / 12), 0.8), [(0.05, 0.75, "x")]).itertuples()
    assert (row.f0_steepest_rise, row.f0_steepest_fall) == pytest.approx((50, -30), rel=0.08)


def test_an_octave_error_is_in_no_measure(tmp_path):
    f0 = np.r_[np.full(30, 200.0), np.full(8, 100.0), np.full(30, 204.0)]
    points = "".join(f"{0.01 * n + 0.01:.2f} {hz}\n" for n, hz in enumerate(f0))
    tier = tmp_path / "a.PitchTier"
    tier.write_text(
        f'File type = "ooTextFile"\nObject class = "PitchTier"\n0 0.7 {len(f0)}\n{points}'
    )
    (row,) = measured(voice(200, 0.7), [(0, 0.7, "x")], pitch=tier).itertuples()
    assert (row.f0_min, row.f0_range) == (200, 0.34)
    assert row.f0_steepest_rise != row.f0_steepest_rise


def test_spectral_balance_and_cells_that_are_empty_and_not_zero():
    time = np.arange(RATE) / RATE
    partials = {250: 0.1, 450: 0.1, 650: 0.1, 2000: 0.01 * 3**0.5}
    tones = sum(size * np.sin(2 * np.pi * hertz * time) for hertz, size in partials.items())
    noise = np.random.default_rng(0).normal(0, 0.02, RATE)
    sound = np.concatenate([tones, noise, np.zeros(RATE)])
    rows = measured(sound, [(0.1, 0.9, "tones"), (1.1, 1.9, "noise"), (2.1, 2.9, "nothing")])
    assert rows.spectral_balance[0] == pytest.approx(-20, abs=0.3)
    assert rows.spectral_balance[1] == pytest.approx(10 * np.log10(2600 / 650), abs=0.5)
    assert rows.filter(like="f0_")[1:].isna().all(axis=None) and np.isnan(rows.spectral_balance[2])
