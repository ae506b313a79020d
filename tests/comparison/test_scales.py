import numpy as np
import pytest
from praatprosody_coders.scales import Scales

from praatprosody import PitchTrack, ProsodyError, Speaker, hertz

TIME = np.arange(400) / 100


def tokens(pitch, coder=Scales(), register=120.0):  # noqa: B008
    f0 = hertz(pitch, register)
    return [s.token for s in coder.code(PitchTrack(0.0, f0), Speaker.from_frames(f0)).symbols]


def test_each_scale_follows_its_own_movement():
    found = tokens(-2 * TIME + np.sin(2 * np.pi * 4 * TIME))[20:60]
    assert {token[2].lower() for token in found} == {"f"}
    rising = np.cos(2 * np.pi * 4 * (np.arange(20, 60) + 0.5) * 0.05) > 0
    assert [token[0] in "rR" for token in found] == rising.tolist()


def test_register_never_matters_and_range_only_unless_normalised():
    pitch = 3 * np.sin(2 * TIME) + np.sin(17 * TIME)
    assert tokens(pitch) == tokens(pitch, register=233.0)
    assert tokens(pitch, Scales(normalise=0)) != tokens(2 * pitch, Scales(normalise=0))
    same = np.equal(tokens(pitch, Scales(normalise=1)), tokens(2 * pitch, Scales(normalise=1)))
    assert same.mean() > 0.97


def test_decoding_follows_the_contour():
    pitch = 3 * np.sin(3 * TIME) + np.sin(17 * TIME)
    speaker = Speaker.from_frames(hertz(pitch))
    decoded = Scales().decode(Scales().code(PitchTrack(0.0, hertz(pitch)), speaker), speaker)
    assert np.corrcoef(np.log(decoded.f0), pitch[: len(decoded.f0)])[0, 1] > 0.8


def test_a_foreign_token_is_refused():
    with pytest.raises(ProsodyError, match="not a symbol of scales"):
        Scales().sketch(["c"])
