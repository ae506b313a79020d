import numpy as np
import pytest
from making import RATE, voice

from praatprosody import PitchTrack, ProsodyError, Recording, Speaker, hertz, registry, semitones

SPEAKER = Speaker.from_frames([100.0])


def contour(*slopes):
    """A track from (semitones, seconds) pairs."""
    heights, times = np.cumsum([(0, 0), *slopes], axis=0).T
    return PitchTrack(0.0, hertz(np.interp(np.arange(0, times[-1] + 0.005, 0.01), times, heights)))


def coded(track, spec="slopes"):
    units = registry.coder(spec).code(track, SPEAKER, None).units
    return " | ".join(" ".join(unit.tokens) for unit in units)


@pytest.mark.parametrize("seconds", [0.1, 0.13, 0.15, 0.17, 0.2, 0.24, 0.3, 0.5])
def test_the_papers_example_at_any_tempo(seconds):
    assert coded(contour((2, seconds), (0, max(seconds, 0.15)), (-3, seconds))) == "b = C"


@pytest.mark.parametrize("tracker", ["fast", "praat"])
@pytest.mark.parametrize(("seconds", "base"), [(0.15, 110), (0.2, 220), (0.3, 150)])
@pytest.mark.parametrize("silence", [0, 0.313])
def test_the_papers_example_through_sound(tracker, seconds, base, silence):
    glide = voice(
        hertz(np.interp(np.linspace(0, 3, 91), range(4), [0, 2, 2, -1]), base), 3 * seconds
    )
    sound = Recording.from_samples(np.pad(glide, round(silence * RATE)), RATE)
    assert coded(registry.tracker(tracker).track(sound)) == "b = C"


def test_symbols_have_their_times_and_unrounded_ranges():
    track = contour((2.3, 0.1), (0, 0.2), (-3.4, 0.15))
    symbols = registry.coder("slopes").code(track, SPEAKER, None).symbols
    np.testing.assert_allclose(
        [symbol[:2] for symbol in symbols], [(0, 0.1), (0.1, 0.3), (0.3, 0.45)]
    )
    ranges = [symbol.values["range"] for symbol in symbols]
    assert ranges == pytest.approx([2.3, 0, -3.4], abs=0.1)


def test_a_level_of_one_frame_has_no_symbol():
    track = contour((2, 0.1), (0, 0.05), (3, 0.1))
    assert coded(track) == coded(track, "slopes:shortest=2") == "b c"
    assert coded(track, "slopes:shortest=2,merge=yes") == "e"
    assert coded(track, "slopes:merge=yes") == "e"
    assert coded(track, "slopes:shortest=1") == "b = c"


@pytest.mark.parametrize(
    ("slopes", "heard", "as_in_the_paper"),
    [
        ([(6, 0.2), (-5, 0.05)], "f E", "f"),
        ([(0, 0.2), (2, 0.05), (0, 0.2)], "= b =", "= ="),
        ([(0, 0.2), (-2, 0.05), (2, 0.05), (0, 0.2)], "=", "= ="),
        ([(-6, 0.2), (1, 0.05)], "E", "F"),
    ],
    ids=["a fast fall", "a step", "the dip in a consonant", "a flick at the end"],
)
def test_a_short_movement_stays_if_it_can_be_heard(slopes, heard, as_in_the_paper):
    assert coded(contour(*slopes)) == heard
    assert coded(contour(*slopes), "slopes:shortest=2") == as_in_the_paper


def test_a_peak_inside_a_frame_keeps_its_time_and_height():
    rise, fall = registry.coder("slopes").code(contour((8, 0.17), (-8, 0.18)), SPEAKER).symbols
    assert (rise.token, fall.token) == ("h", "H")
    assert rise.end == fall.start == pytest.approx(0.17)


@pytest.mark.parametrize(
    ("size", "fading", "code"), [(-2, 20, "l ="), (-2, 0, "l B"), (-5, 20, "l E")]
)
def test_a_small_turn_back_is_level_only_in_a_fading_voice(size, fading, code):
    f0 = contour((12, 0.3), (size, 0.1)).f0
    intensity = np.interp(np.arange(len(f0)), [30, 40], [70, 70 - fading])
    assert coded(PitchTrack(0.0, f0, intensity=intensity)) == code


@pytest.mark.parametrize(("first", "last"), [(-9, "="), (-4, "c")])
def test_a_fading_rise_is_level_after_a_fall_in_steps_of_four_times_its_size(first, last):
    f0 = contour((first, 0.2), (0, 0.2), (-5, 0.2), (3, 0.1)).f0
    intensity = np.interp(np.arange(len(f0)), [55, 65], [70, 60])
    assert coded(PitchTrack(0.0, f0, intensity=intensity)).split()[-2:] == ["E", last]


def test_the_papers_example_with_durations():
    assert coded(contour((2, 0.1), (0, 0.15), (-3, 0.25)), "slopes-timed") == "b2 =3 C5"
    assert coded(contour((2, 0.1), (0, 0.05), (-3, 0.25)), "slopes-timed:shortest=1") == "b2 =1 C5"


def test_a_slow_glide_is_a_slope_but_declination_is_level():
    assert coded(contour((6, 1.0))) == "f"
    assert coded(contour((6, 1.0)), "slopes:glides=no") == "="
    assert coded(contour((-2, 2.0))) == "="


def test_the_largest_letter_stands_for_anything_larger():
    assert coded(contour((30, 0.5), (-27, 0.5))) == "z Z"


def test_no_slope_crosses_a_pause():
    rise = contour((4, 0.2)).f0
    assert coded(PitchTrack(0.0, np.r_[rise, np.full(30, np.nan), rise])) == "d | d"


@pytest.mark.parametrize("name", ["slopes", "slopes-timed"])
def test_decoding_restores_the_shape_around_the_median(name):
    track, coder = contour((2, 0.1), (0, 0.2), (-3, 0.15)), registry.coder(name)
    decoded = coder.decode(coder.code(track, SPEAKER, None), SPEAKER)
    pitch = semitones(track.f0)
    np.testing.assert_allclose(semitones(decoded.f0), pitch - pitch.mean(), atol=1e-6)


def test_tokens_as_numbers_and_sketches():
    plain, timed = registry.coder("slopes"), registry.coder("slopes-timed")
    assert [plain.number(token) for token in "b=C"] == ["2", "0", "-3"]
    assert timed.number("C5") == "-3/5"
    assert plain.sketch("b=C") == [(0, 0), (1, 2), (2, 2), (3, -1)]
    assert timed.sketch(["b2", "=1", "C5"]) == [(0, 0), (2, 2), (3, 2), (8, -1)]
    with pytest.raises(ProsodyError, match="not a slope"):
        plain.number("?")
