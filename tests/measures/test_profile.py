"""Speakers' profiles, on signals whose answer is known and on resynthesised speech."""

import numpy as np
import parselmouth
import pytest
from making import EXAMPLES, RATE, make_grid, voice, write_sound
from parselmouth.praat import call, run

import praatprosody as pp


def profile_of(sounds):
    bundles = [pp.Bundle(sound, name=f"one/{number}") for number, sound in enumerate(sounds)]
    (row,) = pp.profile(bundles, fields="{speaker}/{item}").to_pandas().itertuples()
    return row


def resynthesised(path, tempo, widening):
    """Change the tempo, and the distance of F0 from 90 Hz in semitones, by overlap-add."""
    manipulation = call(parselmouth.Sound(str(path)), "To Manipulation", 0.01, 50, 500)
    pitch, duration = (call(manipulation, f"Extract {name} tier") for name in ("pitch", "duration"))
    call(pitch, "Formula", f"90 * (self / 90) ^ {widening}")
    call(duration, "Add point", 0, 1 / tempo)
    call([manipulation, pitch], "Replace pitch tier")
    call([manipulation, duration], "Replace duration tier")
    return call(manipulation, "Get resynthesis (overlap-add)")


def test_tempo_and_range_change_their_own_figures():
    run("random_initializeWithSeedUnsafelyButPredictably (1)")
    paths = sorted((EXAMPLES / "english").glob("*.wav"))
    plain, quick, wide = (
        profile_of([resynthesised(path, *change) for path in paths])
        for change in ((1, 1), (1.25, 1), (1, 1.5))
    )
    run("random_initializeSafelyAndUnpredictably ()")
    assert quick.articulation_rate / plain.articulation_rate == pytest.approx(1.25, rel=0.05)
    assert wide.f0_span / plain.f0_span == pytest.approx(1.5, rel=0.05)
    assert quick.f0_span == pytest.approx(plain.f0_span, rel=0.05)
    assert wide.articulation_rate == pytest.approx(plain.articulation_rate, rel=0.05)
    assert np.isnan(plain.percent_v) and plain.syllables_from == "sound"


def test_rates_pauses_and_rhythm_from_tiers():
    phones = [(0, 0.1, "m"), (0.1, 0.2, "a"), (0.2, 0.3, "m"), (0.3, 0.6, "a")]
    tiers = {
        "words": [(0, 0.6, "mama"), (1.0, 1.6, "mama")],
        "phones": phones + [(start + 1, end + 1, phone) for start, end, phone in phones],
    }
    samples = np.concatenate(
        [voice([100, 141], 0.6), np.zeros(round(0.4 * RATE)), voice([141, 100], 0.6)]
    )
    result = pp.profile(pp.Bundle(parselmouth.Sound(samples, RATE), make_grid(1.6, tiers)))
    (row,) = result.to_pandas().itertuples()
    assert (row.speech_rate, row.articulation_rate, row.pause_share, row.pause_median) == (
        2.5,
        3.333,
        0.25,
        0.4,
    )
    assert (row.percent_v, row.varco_v, row.varco_c, row.syllable_npvi) == (66.667, 50, 0, 66.667)
    assert row.f0_movement == pytest.approx(10, rel=0.05) and row.syllables_from == "phone tier"


def test_groups_have_intervals_over_speakers(cli, tmp_path):
    beat = np.tile(np.hanning(RATE // 5), 10)
    for group, medians in {"low": (100, 110, 120), "high": (220,)}.items():
        for median in medians:
            for item in "ab":
                write_sound(
                    tmp_path / "in" / group / str(median) / f"{item}.wav", voice(median, 2) * beat
                )
    write_sound(tmp_path / "in" / "low" / "mute" / "a.wav", np.zeros(RATE))
    fields = "{group}/{speaker}/{item}"
    said = cli(
        "profile", tmp_path / "in", "--fields", fields, "--by", "group", "--out", tmp_path / "out"
    ).stdout
    assert "syllables counted from the sound" in said and "No syllable was heard" in said
    speakers = list(pp.read_table(tmp_path / "out" / "profile.csv"))
    assert [row["files"] for row in speakers] == ["2"] * 4 and "item" not in speakers[0]
    assert [int(row["syllables"]) for row in speakers] == pytest.approx([20] * 4, rel=0.1)
    rows = pp.read_table(tmp_path / "out" / "profile-groups.csv")
    high, low = (row for row in rows if row["measure"] == "f0_median")
    assert (high["speakers"], high["mean_low"]) == ("1", "")
    assert float(low["mean_high"]) == pytest.approx(110 + 4.303 * 10 / 3**0.5, abs=0.5)
    assert (tmp_path / "out" / "profile-groups.png").exists()
    with pytest.raises(pp.ProsodyError, match='no column "sex"'):
        pp.profile(tmp_path / "in", by="sex")
