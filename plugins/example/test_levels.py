from praatprosody_levels import Levels

from praatprosody import Speaker, testing


def test_conforms():
    testing.check_coder(Levels())


def test_a_rise_and_fall_passes_through_every_level():
    track = testing.sample_track()
    coding = Levels().code(track, Speaker.from_frames(track.f0), None)
    assert coding.units[1].tokens == ("M", "H", "M", "L")
