import numpy as np
import pytest
from making import make_grid
from praatprosody_coders.intsint import intsint_tones
from praatprosody_coders.slam import _lowess

from praatprosody import PitchTrack, ProsodyError, Speaker, hertz, registry, semitones

SPEAKER = Speaker.from_frames([100.0])


def curve(times, f0):
    """A track through points, joined by parabolas that are flat at each point."""
    frames = np.arange(round(times[-1] * 100) + 1) / 100
    place = np.interp(frames, times, range(len(times)))
    share = place % 1
    place += np.where(share < 0.5, 2 * share**2, 1 - 2 * (1 - share) ** 2) - share
    return PitchTrack(0.0, np.interp(place, range(len(times)), f0))


def lines(*heights):
    """One second of straight lines through evenly spaced heights in semitones."""
    return hertz(np.interp(np.linspace(0, len(heights) - 1, 100), range(len(heights)), heights))


def tier_of(*items):
    return make_grid(10, {"marks": list(items)}).tiers[0]


def code(spec, track, tier=None, speaker=SPEAKER, **tiers):
    return registry.coder(spec).code(track, speaker, tier, **tiers)


def tokens(coding):
    return [symbol.token for symbol in coding.symbols]


TARGETS = [0, 0.4, 0.8, 1.2, 1.6, 2.0], [100, 150, 100, 140, 90, 120]


@pytest.mark.parametrize("consonants", [False, True])
def test_momel_finds_the_points_of_a_quadratic_spline(consonants):
    track = curve(*TARGETS)
    if consonants:
        track.f0[37:44] = np.nan
        track.f0[118:122] *= 0.85
    coding = code("intsint", track)
    assert coding.points
    assert [symbol.start for symbol in coding.symbols] == pytest.approx(TARGETS[0], abs=0.025)
    assert [symbol.values["f0"] for symbol in coding.symbols] == pytest.approx(TARGETS[1], rel=0.02)


def test_intsint_recovers_tones_key_and_range():
    heights = np.array([0, 1, 0, 0.25, 0.25, -1, 0, -0.25, 0])
    times = [0, 0.2, 0.4, 0.6, 0.8, 1.0, 1.2, 1.4, 2.0]
    assert intsint_tones(times, 150 * 2 ** (heights * 0.6)) == (list("MTLUSBHDM"), 150, 1.2)


def test_a_stray_stretch_does_not_move_the_key():
    speech = curve(*TARGETS).f0
    stray = curve([0, 0.3, 0.6], [500, 560, 500]).f0
    alone = code("intsint", PitchTrack(0.0, np.r_[speech, np.full(100, np.nan)])).symbols
    joined = code("intsint", PitchTrack(0.0, np.r_[speech, np.full(100, np.nan), stray])).symbols
    assert joined[: len(alone)] == alone
    assert joined[len(alone)].token == "T"


@pytest.mark.parametrize(
    ("spec", "heights", "label"),
    [
        ("slam", (0, 0), "mm"),
        ("slam", (7, -7), "HL"),
        ("slam", (0, 5, -4), "mlh2"),
        ("slam", (0, 9, 3, 0, 0, 0), "mmH1"),
        ("slam", (3, 4.5, 3), "hh"),
        ("slam:salience=key", (3, 4.5, 3), "hhh2"),
        ("slam", (0, 5, 0, -5, 0), "mmh1"),
        ("slam:valleys=yes", (0, 5, 0, -5, 0), "mmh1l3"),
    ],
)
def test_slam_labels(spec, heights, label):
    assert tokens(code(spec, PitchTrack(0.0, lines(*heights)))) == [label]


def test_slam_codes_voiced_intervals_against_the_key_of_another_tier():
    track = PitchTrack(0.0, np.r_[lines(5, 5), lines(11, 11)])
    syllables = tier_of((0, 1, "a"), (1, 2, "b"), (2, 3, "unvoiced"))
    assert tokens(code("slam:clean=no", track, syllables)) == ["hh", "HH"]
    phrases = tier_of((0, 2, "phrase"))
    assert tokens(code("slam:clean=no", track, syllables, key_tier=phrases)) == ["ll", "hh"]
    with pytest.raises(ProsodyError, match="interval tier"):
        code("slam", track, tier_of((0.5, "H*")))


def test_lowess_is_a_weighted_line_through_the_nearest_points():
    random = np.random.default_rng(0)
    times, heights = np.sort(random.choice(90, 50, replace=False)) * 1.0, random.normal(size=50)
    for time, smooth in zip(times, _lowess(times, heights, 0.2), strict=True):
        distances = np.abs(times - time)
        weights = (1 - (distances / np.sort(distances)[9]).clip(0, 1) ** 3) ** 3
        assert smooth == pytest.approx(np.polyfit(times - time, heights, 1, w=weights**0.5)[1])


@pytest.mark.parametrize(
    ("rise", "fall", "token"),
    [(30, 30, "RF4h"), (36, 12, "Rf3h"), (12, 36, "rF4m"), (30, 0, "R3h"), (0, 20, "F2m")],
)
@pytest.mark.parametrize("tier", [None, tier_of((0, 0.3, "c"), (0.3, 1.3, "a"))])
def test_tilt_measures_an_event(rise, fall, token, tier):
    peak = 0.3 + rise / (rise + fall)
    f0 = [100, 100, 100 + rise, 100 + rise - fall, 100 + rise - fall]
    (event,) = code("tilt", curve([0, 0.3, peak, 1.3, 1.6], f0), tier).symbols
    assert event.token == token
    assert event.values["tilt"] == pytest.approx((rise - fall) / (rise + fall), abs=0.06)
    assert event.values["amplitude"] == pytest.approx(rise + fall, abs=2)
    assert event.values["f0"] == pytest.approx(100 + rise, abs=1)
    assert event[:2] == pytest.approx((0.3, 1.3), abs=0.06)


def test_tilt_fits_only_the_marked_accent():
    track = curve([0, 0.25, 0.5, 0.75, 1], [100, 130, 100, 130, 100])
    assert len(code("tilt", track).symbols) == 2
    (event,) = code("tilt", track, tier_of((0.72, "H*"), (5, "H*"))).symbols
    assert event.values["peak"] == pytest.approx(0.75, abs=0.03)


def test_a_flat_hat_is_a_rise_and_a_fall():
    rise, fall = code("tilt", curve([0, 1, 1.2, 2, 2.2, 3], [100, 100, 130, 130, 100, 100])).symbols
    assert (rise.token, fall.token) == ("R3h", "F3h")
    assert [*rise[:2], *fall[:2]] == pytest.approx([1, 1.2, 2, 2.2], abs=0.04)


def test_tilt_finds_a_short_final_rise():
    assert tokens(code("tilt", PitchTrack(0.0, lines(*[0] * 10, 6)))) == ["R3h"]


def test_an_octave_error_is_no_tilt_event():
    track = curve([0, 0.3, 0.6, 2], [100, 130, 100, 100])
    track.f0[120:135] *= 2
    assert tokens(code("tilt", track)) == ["RF4h"]


@pytest.mark.parametrize(
    ("spec", "limit"), [("intsint", 0.8), ("tilt", 1.5), ("tilt:exact=yes", 0.8), ("slam", 1.5)]
)
def test_decoding_comes_close(spec, limit):
    track = PitchTrack(0.0, lines(0, 5, -4)) if spec == "slam" else curve(*TARGETS)
    speaker = Speaker.from_frames(track.f0)
    decoded = registry.coder(spec).decode(code(spec, track, None, speaker), speaker)
    errors = semitones(decoded.on_frames(0, len(track.f0)).f0) - semitones(track.f0)
    assert np.sqrt(np.mean(errors**2)) < limit


@pytest.mark.parametrize(
    ("name", "ngram", "points"),
    [
        ("intsint", ["T", "L"], [(0, 0), (1, 6), (2, 0)]),
        ("slam", ["mlh2", "HH"], [(0, 0), (0.5, 4), (1, -4), (1, 8), (2, 8)]),
        ("tilt", ["RF3h"], [(0, 1), (0.5, 4), (1, 1)]),
    ],
)
def test_sketches(name, ngram, points):
    assert registry.coder(name).sketch(ngram) == points
    with pytest.raises(ProsodyError, match="is not a"):
        registry.coder(name).sketch(["?"])


def test_a_transcription_is_grouped_by_pauses():
    track = PitchTrack(0.0, np.r_[lines(0, 0), np.full(100, np.nan), lines(0, 0)])
    tones = tier_of((0.3, " H* "), (0.5, ""), (1.05, "L- L%"), (1.95, "%H"), (2.5, "L*"))
    coding = code("tier:tier=marks", track, tones)
    assert coding.points
    assert [unit.tokens for unit in coding.units] == [("H*", "L-_L%"), ("%H", "L*")]


@pytest.mark.parametrize("spec", ["tier", "tier:tier="])
def test_the_tier_coder_asks_for_its_tier(spec):
    with pytest.raises(ProsodyError, match="tier:tier="):
        code(spec, PitchTrack(0.0, lines(0, 0)))
