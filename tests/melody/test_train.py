import shutil

import numpy as np
import pytest
from declaring import Apart
from gensim.models import KeyedVectors
from making import EXAMPLES, SENTENCE, voice, write_grid, write_sound

from praatprosody import ProsodyError, melody, registry
from praatprosody.melody import MelodyModel


def test_a_seed_gives_one_model_from_sound_or_codes_at_any_jobs(cli, coded, tmp_path):
    arguments = "--out", tmp_path / "sound.json", "--seed", 3, "--jobs", 2
    cli("melody", "train", EXAMPLES, *arguments, env={"PYTHONHASHSEED": 1234})
    same, other = (melody.train(coded, seed=seed).read("model.json") for seed in (3, 4))
    assert (tmp_path / "sound.json").read_bytes() == same
    (tmp_path / "other.json").write_bytes(other)
    one, two = (MelodyModel.load(tmp_path / name) for name in ("sound.json", "other.json"))
    assert not np.array_equal(one.vectors[0], two.vectors[0])


@pytest.mark.parametrize("backend", ["word2vec:min_count=1", "counts:min_count=1"])
@pytest.mark.parametrize("coder", registry.names("coder"))
def test_every_coder_trains_and_gensim_reads_the_export(tmp_path, coder, backend):
    coder += ":tier=words" if coder in ("tier", "slam") else ""
    melody.train(EXAMPLES, tmp_path, coder=coder, backend=backend, quiet=True)
    model = MelodyModel.load(tmp_path)
    exported = KeyedVectors.load_word2vec_format(tmp_path / "model.txt")
    assert len(exported.key_to_index) == len(model.ngrams)
    assert np.array_equal(exported.vectors, model.vectors)
    longest = max(model.ngrams, key=len)
    assert len(longest) > 1
    for typed in melody.train(EXAMPLES, coder=coder, backend="counts", quiet=True).table()[:20]:
        assert model.parse(typed["contour"]) in model.ranks
    asked, *near = melody.neighbours(model, " ".join(longest), figure=None).table("neighbours.csv")
    assert (asked["rank"], len(near)) == (str(model.ranks[longest]), 4)


def test_units_of_one_symbol_have_their_own_files_other_units_as_context(tmp_path):
    for name, labels in {"a": "pqr" * 6, "b": "xyz" * 6}.items():
        write_sound(tmp_path / f"{name}.wav", voice(120, 18, 8000), 8000)
        tones = [(start, start + 0.2, label) for start, label in enumerate(labels)]
        write_grid(tmp_path / f"{name}.TextGrid", 18, {"tones": tones})
    model = melody.train(tmp_path, coder=Apart("tones"), backend="counts").model
    assert ("r", "p") in model.ranks
    assert ("r", "x") not in model.ranks


def test_a_file_without_melody_is_named_and_not_counted_as_done(corpus, tmp_path):
    write_sound(corpus / "silent.wav", np.zeros(16_000))
    melody.code(corpus, tmp_path / "codes")
    for inputs in corpus, tmp_path / "codes":
        result = melody.train(inputs, backend="counts")
        assert "silent.wav: No melody was found in it" in result.text
        assert {
            own["file"]: own["status"] for own in result.record["files"] if own["status"] != "done"
        } == {"silent.wav": "unused"}


def test_a_named_model_is_found_by_its_name(coded, trained):
    result = melody.train(coded, backend="counts", name="read speech")
    assert MelodyModel.load("read speech").to_bytes() == (trained / "model.json").read_bytes()
    assert "partly chance" in str(result.summary)
    with pytest.raises(ProsodyError, match="cannot be called"):
        melody.train(coded, name="../elsewhere")


def test_too_little_speech_is_named_and_leaves_no_model(tmp_path, coded):
    hum = write_sound(tmp_path / "hum.wav", voice(120))
    for inputs, options in [(hum, {}), (coded, {"skip": 60})]:
        with pytest.raises(ProsodyError, match="too little speech"):
            melody.train(inputs, tmp_path / "out", **options)
    for backend in ("word2vec", "counts"):
        with pytest.raises(ProsodyError, match="too little melody"):
            melody.train(coded, tmp_path / "out", backend=f"{backend}:min_count=9999")
    assert not list((tmp_path / "out").glob("model*"))


def test_codes_are_not_mixed_with_what_was_made_otherwise(coded, tmp_path):
    melody.code(SENTENCE, tmp_path, coder="slopes:level=1")
    for inputs, options, cause in [
        ([coded, tmp_path], {}, "Make them all in the same way"),
        ([coded, SENTENCE], {}, "another input does not"),
        (coded, {"coder": "intsint"}, "not by intsint"),
        (coded, {"tracker": "praat"}, "`tracker=` cannot apply"),
        (coded, {"fields": "{item}"}, "`fields=` cannot apply"),
        (coded, {"metadata": "absent.csv"}, "`metadata=` cannot apply"),
        (coded, {"jobs": 0}, "`jobs=` must be at least 1"),
    ]:
        with pytest.raises(ProsodyError, match=cause):
            melody.train(inputs, backend="counts", **options)


def test_edits_to_coded_textgrids_are_not_passed_over_in_silence(coded, tmp_path):
    folder = shutil.copytree(coded, tmp_path / "codes")
    assert "edited" not in str(melody.train(folder, backend="counts").summary)
    for grid in folder.rglob("*.TextGrid"):
        grid.write_bytes(grid.read_bytes().replace(b'"="', b'"level"'))
    assert "tier:tier=melody" in str(melody.train(folder, backend="counts").summary)
    result = melody.train(EXAMPLES, textgrids=folder, coder="tier:tier=melody", backend="counts")
    assert "level" in [row["contour"] for row in result.table()]
