import shutil
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import ROOT, SENTENCE

import praatprosody as pp
from praatprosody import contracts, registry, testing
from praatprosody.io.textgrid import read_textgrid
from praatprosody.options import configure, spec_of, split_specs

EXAMPLE = ROOT / "plugins" / "example" / "praatprosody_levels.py"
CHECKS = {
    "tracker": testing.check_tracker,
    "coder": testing.check_coder,
    "backend": testing.check_backend,
    "features": testing.check_feature_set,
}
BUILT_IN = [(entry.kind, entry.name) for entry in registry.plugins().entries if entry.built_in]


@pytest.mark.parametrize(("kind", "name"), BUILT_IN)
def test_built_ins_conform(kind, name):
    CHECKS[kind](registry.build(kind, "tier:tier=words" if name == "tier" else name))


def test_a_single_file_plugin_works_beside_broken_ones(cli, tmp_path):
    (folder := tmp_path / "plugins").mkdir()
    shutil.copy(EXAMPLE, folder)
    (folder / "broken.py").write_text("import no_such_module")
    (folder / "misspelt.py").write_text(EXAMPLE.read_text().replace("contour_coders", "coders"))
    home = {"PRAATPROSODY_HOME": tmp_path}
    listed = cli("plugins", env=home)
    assert f"levels  [{folder / EXAMPLE.name}]" in listed.stdout and "band=2 " in listed.stdout
    assert "slopes  [praatprosody " in listed.stdout
    assert "no_such_module" in listed.stderr and "praatprosody_coders" in listed.stderr
    done = cli(
        "annotate", SENTENCE, "--out", tmp_path / "out", "--coder", "levels:band=1", env=home
    )
    assert "broken.py was not loaded" in done.stdout
    melody = read_textgrid(tmp_path / "out" / "austen_0880.TextGrid").tiers[1]
    assert {symbol.text for symbol in melody.labelled} == {"H", "M", "L"}


def test_two_plugins_of_one_name_are_an_error_only_when_it_is_used(cli, tmp_path):
    (tmp_path / "plugins").mkdir()
    (tmp_path / "plugins" / "mine.py").write_text(EXAMPLE.read_text().replace('"levels"', '"tilt"'))
    command = ("annotate", SENTENCE, "--out", tmp_path / "out")
    cli(*command, env={"PRAATPROSODY_HOME": tmp_path})
    message = cli(*command, "--coder", "tilt", status=2, env={"PRAATPROSODY_HOME": tmp_path}).stderr
    assert "mine.py and praatprosody " in message


def test_plugins_are_never_loaded_from_the_working_directory(cli, tmp_path):
    shutil.copy(EXAMPLE, tmp_path)
    (info := tmp_path / "levels-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: levels\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[praatprosody]\nlevels = praatprosody_levels\n")
    assert "[levels 1]" not in cli("plugins", cwd=tmp_path).stdout
    assert "[levels 1]" in cli("plugins", env={"PYTHONPATH": tmp_path}).stdout


def returning(method, function):
    return dataclass(frozen=True)(
        type("Bad", (), {"name": "bad", method: staticmethod(function)})
    )()


def one_unit(*symbols):
    return pp.Coding((pp.Unit(0, 1, tuple(pp.Symbol(*symbol) for symbol in symbols)),))


@pytest.mark.parametrize(
    ("kind", "function", "cause"),
    [
        ("tracker", lambda sound: pp.PitchTrack(0, np.zeros(300)), "NaN where unvoiced"),
        ("tracker", lambda sound: pp.PitchTrack(0, np.ones(600)), "10 ms apart"),
        ("tracker", lambda sound: pp.PitchTrack(0, np.ones(300)), "follow a clear voice"),
        ("coder", lambda *_: 1 / 0, "ZeroDivisionError"),
        ("coder", lambda *_: ["a"], "must return a Coding"),
        ("coder", lambda *_: one_unit((0, 1, "a b")), "without spaces"),
        ("coder", lambda *_: one_unit((0, 0.6, "a"), (0.5, 1, "b")), "not overlap"),
        ("coder", lambda *_: one_unit((0, 1, "a", {"size": "big"})), "must be numbers"),
        ("coder", lambda *_: one_unit((0, 1, "a")), "within the track's times"),
        ("coder", lambda track, *_: track.f0.fill(1) or one_unit(), "inputs unchanged"),
        ("backend", lambda *_: pp.Embedding((("a",),), np.ones((2, 3)), np.ones(1)), "one row"),
        ("features", lambda *_: {"x": np.ones(99)}, "one value for each word"),
    ],
)
def test_a_wrong_result_names_the_plugin_and_the_rule(kind, function, cause):
    with pytest.raises(pp.ProsodyError, match=f'"bad" .*{cause}'):
        CHECKS[kind](returning(registry.HOOKS[kind].method, function))


def test_the_host_cuts_and_joins_for_a_simple_tracker():
    lengths = []

    def clock(piece):
        lengths.append(piece.duration)
        return pp.PitchTrack(piece.start + 0.004, 100 + piece.frame_times + 0.004)

    recording = pp.Recording.from_samples(np.zeros(8000 * 150), 8000, start=3.0)
    track = contracts.track(returning("track", clock), recording)
    assert len(lengths) == 3 and max(lengths) <= 64
    assert len(track.f0) == 15_000
    assert track.f0 == pytest.approx(100 + track.times, abs=1e-4)


@dataclass(frozen=True)
class Knobs:
    name = "knobs"
    size: int = pp.option(1, "", least=-1000)
    floor: float | None = None
    way: Literal["ac", "cc"] = "ac"
    on: bool = False
    tier: str = ""


@given(
    st.builds(
        Knobs,
        st.integers(-1000, 1000),
        st.none() | st.floats(-1e9, 1e9),
        st.sampled_from(["ac", "cc"]),
        st.booleans(),
        st.text("aʃ -:,'$", max_size=8).map(str.strip),
    )
)
def test_options_survive_being_written_as_text(knobs):
    assert configure(Knobs, spec_of(knobs).partition(":")[2]) == knobs


@given(
    st.lists(st.sampled_from(["size", "floor", "on", "way", "=", ",", "1", "nan", "-", "e9", " "]))
)
def test_any_text_gives_a_plugin_or_a_message(parts):
    try:
        knobs = configure(Knobs, "".join(parts))
    except pp.ProsodyError as error:
        assert "knobs" in str(error)
    else:
        assert knobs.floor is None or np.isfinite(knobs.floor)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("floor=60,5", "a number"), ("size=-2000", "at least -1000"), ("way=x", "one of ac, cc")],
)
def test_a_wrong_value_says_what_is_wanted(text, cause):
    with pytest.raises(pp.ProsodyError, match=cause):
        configure(Knobs, text)


def test_a_list_of_plugins_with_options():
    assert split_specs("pitch, a:x=1,y=2,b") == ["pitch", "a:x=1,y=2", "b"]
