"""The alignment of tones, on contours whose turning points are known."""

import numpy as np
import parselmouth
import pytest
from making import RATE, make_grid, voice

import praatprosody as pp

WORDS = [(0.1, 0.5, "la"), (0.5, 1.1, "manana"), (1.1, 1.5, "la")]
SYLLABLES = [
    (0.1, 0.5, "la"),
    (0.5, 0.68, "ma"),
    (0.68, 0.9, "ˈna"),
    (0.9, 1.1, "na"),
    (1.1, 1.5, "la"),
]
PHONES = [
    (0.5, 0.58, "m"),
    (0.58, 0.68, "AH0"),
    (0.68, 0.76, "n"),
    (0.76, 0.9, "AA1"),
    (0.9, 0.98, "n"),
    (0.98, 1.1, "AH0"),
]


def spoken(times, heights, median, *, eased):
    """A voice that passes through these targets, by straight lines or by half cosines."""
    now = np.linspace(0, 1.6, 1601)
    steps = np.interp(now, times, range(len(times)))
    if eased:
        steps = np.floor(steps) + (1 - np.cos(np.pi * (steps % 1))) / 2
    return voice(median * 2 ** (np.interp(steps, range(len(times)), heights) / 12), 1.6)


def accents(samples, **tiers):
    grid = make_grid(1.6, {"words": WORDS, "target": [(0.5, 1.1, "T")], **tiers})
    bundle = pp.Bundle(parselmouth.Sound(samples, RATE), grid)
    (row,) = (
        pp.contours.extract(bundle, tier="target", format=None)
        .to_pandas("accents.csv")
        .itertuples()
    )
    return row


@pytest.mark.parametrize("seed", range(12))
def test_turning_points_lie_within_15_ms(seed):
    random = np.random.default_rng(seed)
    peak = random.uniform(0.76, 0.92)
    low, end = peak - random.uniform(0.1, 0.22), peak + random.uniform(0.1, 0.22)
    size, around = random.uniform(3, 8), (0, 0.4, 2)[seed % 3]  # level, declining, or a valley
    times, heights = [0, low, peak, end, 1.6], [around, 0, size, -1, -1 + (0, -0.4, 2)[seed % 3]]
    samples = spoken(times, heights, random.uniform(90, 240), eased=seed >= 6)
    row = accents(samples, syllables=SYLLABLES, phones=PHONES)
    assert (row.low_before_time, row.peak_time, row.low_after_time) == pytest.approx(
        (low, peak, end), abs=0.015
    )
    assert row.peak_semitones - row.low_before_semitones == pytest.approx(size, abs=0.4)
    assert (row.peak_from_syllable, row.peak_from_vowel) == pytest.approx(
        (peak - 0.68, peak - 0.76), abs=0.015
    )
    assert (row.word, row.at_gap) == ("manana", "")


def test_phones_alone_give_the_syllable():
    row = accents(spoken([0, 0.7, 0.85, 1, 1.6], [0, 0, 5, 0, 0], 150, eased=False), phones=PHONES)
    assert (row.syllable_onset, row.vowel_onset, row.syllables_from) == (0.68, 0.76, "phone tier")


def test_without_tiers_the_vowel_is_found_in_the_sound():
    samples = spoken([0, 0.7, 0.85, 1, 1.6], [0, 0, 5, 0, 0], 220, eased=False)
    vowels = [
        (0.2, 0.45, 0.5),
        (0.58, 0.68, 0.5),
        (0.76, 0.9, 1),
        (0.98, 1.1, 0.5),
        (1.2, 1.5, 0.5),
    ]
    gain = np.full(len(samples), 0.08)
    for start, end, level in vowels:
        gain[round(start * RATE) : round(end * RATE)] = level
    row = accents(samples * gain)
    assert row.vowel_onset == pytest.approx(0.76, abs=0.015) and row.vowels_from == "sound"
    assert 0.68 <= row.syllable_onset < 0.76


def test_a_level_contour_has_no_peak():
    row = accents(voice(150, 1.6), syllables=SYLLABLES)
    assert np.isnan([row.peak_time, row.low_before_f0, row.peak_from_syllable]).all()
