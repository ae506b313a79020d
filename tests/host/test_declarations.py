"""Each command is declared once, and the three doors are made from that."""

import ast
import doctest
import inspect
import re
import shlex
import shutil
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
import pytest
import typer
from making import EXAMPLES, ROOT, write_grid

import praatprosody as pp
from praatprosody.cli.app import make_app
from praatprosody.cli.declared import expanded
from praatprosody.cli.wording import in_shell_terms
from praatprosody.commands import COMMANDS
from praatprosody.declaration import declaration_of
from praatprosody.praat.answers import answers_of
from praatprosody.praat.job import Job
from praatprosody.praat.wording import in_form_terms

each_command = pytest.mark.parametrize("command", COMMANDS, ids=attrgetter("name"))
SENTENCE = EXAMPLES / "english" / "austen_0880.wav"


@each_command
def test_every_keyword_stands_in_the_signature_and_the_docstring(command):
    function = attrgetter(command.python_name)(pp)
    assert function is command.load()
    for name, parameter in inspect.signature(function).parameters.items():
        assert parameter.kind is not parameter.VAR_KEYWORD
        assert f"\n{name}\n    " in function.__doc__
    assert ">>> " in function.__doc__


@each_command
def test_the_help_is_whole_and_its_example_parses(command, capsys):
    words = shlex.split(declaration_of(command.load()).example)
    names = command.name.split()
    assert words[: len(names)] == names
    found = typer.main.get_command(make_app(words))
    for name in names:
        found = found.commands[name]
    text = found.get_help(found.make_context(command.name, words[len(names) :]))
    assert f"Example:\n  praatprosody {command.name} " in text
    assert "Running:" in text and not re.search(r"`\w+=|\(\)`", text)


def test_the_list_of_commands_is_not_cut(cli):
    for group in ([], ["melody"], ["prominence"]):
        assert "..." not in cli(*group, "--help").stdout.partition("Commands:")[2]


def test_nothing_below_the_doors_names_a_flag():
    files = [*(ROOT / "praatprosody").rglob("*.py"), *(ROOT / "plugins").glob("praat*/*.py")]
    for file in files:
        if "cli" in file.parts[-2:] or file.name == "diagnosis.py":
            continue
        tree = ast.parse(file.read_text("utf-8"))
        examples = [
            id(call.args[0])
            for call in ast.walk(tree)
            if isinstance(call, ast.Call)
            and getattr(call.func, "id", "") == "command"
            and call.args
        ]
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and id(node) not in examples:
                assert not re.search(r"(^|\s)--[a-z]", str(node.value)), (file, node.value)


def test_each_door_words_an_option_in_its_own_terms():
    message = "Give `with_tier=`, `tier='none'` or `cache=False`, then `prominence.adapt()`."
    assert in_shell_terms(message) == (
        "Give --with-tier, --tier none or --no-cache, then `praatprosody prominence adapt`."
    )
    assert in_form_terms(message, "annotate") == (
        'Give "Tiers as columns", "Word tier" set to none or "cache=no" (under "More options"), '
        'then "New > Prosody > Adapt prominence model".'
    )
    assert in_form_terms("Check `tier=`.", "melody contours") == 'Check "Interval tier".'


def test_limits_and_choices_hold_in_python_and_the_shell(cli, tmp_path):
    with pytest.raises(pp.ProsodyError, match="`points=` must be at least 2"):
        pp.contours.extract(SENTENCE, points=1)
    with pytest.raises(pp.ProsodyError, match="`format=` must be one of pitch, pitchtier, csv"):
        pp.track_pitch(SENTENCE, format="mp3")
    with pytest.raises(TypeError, match="feilds"):
        pp.annotate(SENTENCE, feilds="{speaker}")
    done = cli("melody", "contours", SENTENCE, "--points", 1, "--out", tmp_path, status=2)
    assert "--points must be at least 2" in done.stderr


def test_a_forms_answers_become_keywords(tmp_path):
    options = declaration_of(pp.contours.cluster).options
    typed = {"with_tier": "focus; item", "clusters": "0", "metadata": f'"{tmp_path}"'}
    typed["more"] = "seed=3; tracker=praat:floor=60,ceiling=300; cache=no; channel=0"
    assert answers_of(Job(typed), options) == {
        "with_tier": ["focus", "item"],
        "metadata": tmp_path,
        "seed": 3,
        "tracker": "praat:floor=60,ceiling=300",
        "cache": False,
        "channel": 0,
    }
    with pytest.raises(pp.ProsodyError, match="with a name from: clusters"):
        answers_of(Job({"more": "sede=3"}), options)


def test_a_name_with_brackets_is_no_wildcard(tmp_path):
    for name in ("take1", "take2", "take[1]"):
        (tmp_path / name).mkdir()
    for typed, found in {
        "take[1]": ["take[1]"],
        "take[2]": ["take[2]"],
        "take?": ["take1", "take2"],
    }.items():
        assert expanded([str(tmp_path / typed)]) == [str(tmp_path / name) for name in found]


def test_a_plugin_object_is_taken_like_its_spec():
    by_object = pp.annotate(SENTENCE, coder=pp.coder("intsint"), tracker=pp.tracker("praat"))
    by_spec = pp.annotate(SENTENCE, coder="intsint", tracker="praat")
    assert by_object.read(".TextGrid") == by_spec.read(".TextGrid")


def test_a_class_from_a_notebook_is_a_plugin_and_may_be_edited(monkeypatch):
    plugins = pp.plugins()
    before = list(plugins.entries)
    try:
        for hertz in (100, 200):

            @dataclass(frozen=True)
            class Level:
                name = "level-voice"

                def track(self, recording, hertz=hertz):
                    return pp.PitchTrack(recording.start, np.full(recording.frame_count, hertz))

            words = pp.annotate(EXAMPLES / "english", tracker=Level(), jobs=2).to_pandas()
            assert set(words.f0_mean) == {hertz}
    finally:
        plugins.entries[:] = before
    with pytest.raises(pp.ProsodyError, match="is no contour coder"):
        pp.annotate(SENTENCE, coder=pp.tracker())


def test_tables_are_typed_and_text_stays_text(tmp_path):
    shutil.copy(SENTENCE, tmp_path / "01.wav")
    grid = SENTENCE.with_suffix(".TextGrid").read_text()
    (tmp_path / "01.TextGrid").write_text(grid.replace('"he"', '"NA"').replace('"was"', '"=1"'))
    words = pp.annotate(tmp_path, fields="{speaker}").to_pandas()
    assert list(words.word[:2]) == ["NA", "=1"] and set(words.speaker) == {"01"}
    assert words.prominent.dtype.kind == "i" and words.overlap.dtype.kind == "f"
    assert np.isnan(words.pause_before[0])


def test_a_result_does_not_change_with_its_folder(tmp_path, monkeypatch):
    first = pp.contours.extract(SENTENCE, tmp_path, points=5)
    monkeypatch.setattr("praatprosody.corpus.result._MOST_KEPT", 100)
    large = pp.contours.extract(SENTENCE, tmp_path, points=6)
    assert len(large.to_pandas("contours.csv")) == 48
    pp.contours.extract(SENTENCE, tmp_path, points=7)
    assert len(first.to_pandas("contours.csv")) == 40
    with pytest.raises(pp.ProsodyError, match="has changed since"):
        large.read("contours.csv")
    assert repr(first).startswith(f"<Result of melody contours, in {tmp_path}: ")
    assert first.figure()._repr_png_().startswith(b"\x89PNG")


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """The folders that the docstrings name. The labels are the default model's, as stand-ins."""
    folder = tmp_path_factory.mktemp("desk")
    shutil.copytree(EXAMPLES, folder / "examples")
    for name, speed in (("labelled", 1.0), ("more-labelled", 1.1)):
        (folder / name).mkdir()
        for copy, factor in enumerate((speed, speed * 0.93)):
            for sound in sorted(EXAMPLES.rglob("*.wav")):
                write_labelled(sound, folder / name / f"{sound.stem}_{copy}.wav", factor)
    return folder


def write_labelled(sound, path, factor):
    import parselmouth
    from parselmouth.praat import call

    samples = parselmouth.Sound(str(sound))
    samples.override_sampling_frequency(round(samples.sampling_frequency * factor))
    samples.save(str(path), "WAV")
    grid = parselmouth.read(str(sound.with_suffix(".TextGrid")))
    call(grid, "Scale times to", 0, samples.xmax)
    words = pp.annotate([samples, grid], coder=None).to_pandas("words.csv")
    tiers = {"words": words.word, "prominence": words.prominent.astype(str)}
    timed = {n: list(zip(words.start, words.end, texts, strict=True)) for n, texts in tiers.items()}
    write_grid(path.with_suffix(".TextGrid"), samples.xmax, timed)


def documented():
    names = [
        (module, name)
        for module in (pp, pp.melody, pp.contours, pp.prominence)
        for name in module.__all__
    ]
    found = {f"{m.__name__}.{name}": getattr(m, name) for m, name in names}
    return [
        pytest.param(own, id=name)
        for name, own in found.items()
        if ">>> " in (own.__doc__ or "") and own is not pp.Floats
    ]


@pytest.mark.portable
@pytest.mark.parametrize("thing", documented())
def test_the_docstrings_example_runs(thing, desk, monkeypatch):
    monkeypatch.chdir(desk)
    monkeypatch.setenv("PRAATPROSODY_CACHE", str(desk / "cache"))
    test = doctest.DocTestParser().get_doctest(
        thing.__doc__, {"pp": pp, thing.__name__: thing}, thing.__name__, None, 0
    )
    assert doctest.DocTestRunner().run(test).failed == 0
