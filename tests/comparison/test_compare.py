import shutil
from itertools import product

import numpy as np
import pytest
from declaring import Apart
from making import EXAMPLES, voice, write_grid, write_sound

from praatprosody import ProsodyError, melody, profile, read_table

FIELDS = "{speaker}/{item}"
QUICK = {"resamples": 199, "examples": 1}


@pytest.fixture(scope="module")
def two(languages):
    return [languages / "rising", languages / "falling"]


@pytest.fixture(scope="module")
def compared(two):
    return melody.compare(two, fields=FIELDS, **QUICK)


def said(result):
    return " ".join(part for part in result.summary if isinstance(part, str))


def test_the_command(cli, languages, tmp_path):
    fields = "{language}/{speaker}/{item}"
    done = cli(
        "melody", "compare", languages, "--out", tmp_path, "--fields", fields, "--by", "language"
    )
    rows = list(read_table(tmp_path / "distances.csv"))
    assert list(rows[0]) == ["method", "a", "b", "distance", "low", "high", "p", "p_holm"]
    methods = ["profile-scales", "profile-slopes", "paper"]
    assert [row["method"] for row in rows] == np.repeat(methods, 3).tolist()
    assert all(float(row["low"]) <= float(row["distance"]) <= float(row["high"]) for row in rows)
    # Of the 126 ways to part ten speakers into two fives, the true one is the most extreme.
    assert [float(row["p"]) for row in rows[:3]] == pytest.approx([1 / 126] * 3, abs=0.006)
    assert "arched, falling and rising all differ from each other" in done.stdout
    assert [row["speakers"] for row in read_table(tmp_path / "groups.csv")] == ["5"] * 3
    assert {row["group"] for row in read_table(tmp_path / "core.csv")} == {
        "arched",
        "falling",
        "rising",
    }


def test_typical_contours_go_the_groups_way_and_point_into_the_codes(compared, two):
    rows = compared.table("typical.csv")
    for folder, sign in zip(two, (1, -1), strict=True):
        own = [row for row in rows if row["group"] == folder.name]
        assert sign * sum(int(size) for row in own for size in row["numbers"].split()) > 0
        codes = melody.code(folder).table("codes.csv")
        for row in own:
            inside = [
                code["symbol"]
                for code in codes
                if row["file"].endswith(code["file"])
                and float(row["start"]) - 0.001 < float(code["start"]) < float(row["end"]) - 0.001
            ]
            assert "".join(inside) == row["contour"]


def test_counts_by_speaker_add_up(compared):
    symbols = {(r["group"], r["speaker"]): r["symbols"] for r in compared.table("speakers.csv")}
    totals = dict.fromkeys(symbols, 0)
    for row in compared.table("counts.csv"):
        if row["feature"].endswith("in medium movements") and "," not in row["feature"]:
            totals[row["group"], row["speaker"]] += int(row["count"])
    assert {key: str(total) for key, total in totals.items()} == symbols


def test_the_same_seed_gives_the_same_files(compared, two):
    assert melody.compare(two, fields=FIELDS, cache=False, **QUICK).contents == compared.contents


def test_codes_give_what_their_sound_gives(compared, two, tmp_path):
    melody.code(two, tmp_path, fields=FIELDS)
    result = melody.compare(tmp_path, **QUICK)
    assert result.table("distances.csv") == compared.table("distances.csv")[1:]
    assert b"<audio" in result.read("report.html")


def test_models_give_what_a_backend_gives(two, tmp_path):
    models = [tmp_path / "rising", tmp_path / "falling.json"]
    for folder, model in zip(two, models, strict=True):
        melody.train(folder, model, backend="counts")
    result = melody.compare(models)
    trained = melody.compare(two, backend="counts", **QUICK)
    assert result.table("distances.csv") == trained.table("distances.csv")[-1:]
    assert result.table("distances.csv")[0]["p"] == ""
    assert "does not keep its speakers" in said(result)
    assert "The speakers are unknown" in said(trained)
    mixed = melody.compare([models[0], two[1]])
    assert mixed.table("distances.csv") == result.table("distances.csv")

    melody.train(two[0], tmp_path / "other", backend="counts", coder="scales")
    with pytest.raises(ProsodyError, match=r'different coders: "rising" from slopes.* from scales'):
        melody.compare([models[0], tmp_path / "other"])
    with pytest.raises(ProsodyError, match="not by intsint"):
        melody.compare(models, coder="intsint")


@pytest.mark.parametrize("coder", ["slopes-timed", "scales", "intsint", "slam", "tilt"])
def test_any_coder(two, coder):
    leading = melody.compare(two, coder=coder, **QUICK).table("distances.csv")[0]
    assert leading["method"] == f"profile-{coder}"
    assert float(leading["p"]) < 0.05


def test_too_few_speakers_are_named(languages, tmp_path):
    for language, speakers in {"rising": 1, "falling": 3}.items():
        for number in range(speakers):
            shutil.copytree(languages / language / f"s{number}", tmp_path / language / f"s{number}")
    result = melody.compare(sorted(tmp_path.iterdir()), fields=FIELDS, **QUICK)
    assert {row["p"] for row in result.table("distances.csv")} == {""}
    assert 'only one speaker in "rising"' in said(result)
    assert 'fewer than 5 speakers in "falling"' in said(result)


def test_real_speech():
    result = melody.compare([EXAMPLES / "english", EXAMPLES / "russian"], **QUICK)
    assert float(result.table("distances.csv")[0]["distance"]) > 0
    assert "too little speech" in said(result)


def test_a_group_without_speech_is_left_out_and_named(two, tmp_path):
    write_sound(tmp_path / "silent" / "a.wav", np.zeros(16_000))
    (tmp_path / "empty").mkdir()
    result = melody.compare([*two, tmp_path / "silent", tmp_path / "empty"], **QUICK)
    assert "holds no sound" in result.failures[0]
    assert result.failures[1].startswith("silent: This group has too little speech")
    assert len(result.table("groups.csv")) == 2
    assert [row["group"] for row in result.table("left_out.csv")] == ["empty", "silent"]
    for folder, cause in {"silent": "too little speech", "empty": "holds no sound"}.items():
        with pytest.raises(ProsodyError, match=cause):
            melody.compare([two[0], tmp_path / folder])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "style", "fields": FIELDS}, 'no column "style".*speaker, item'),
        ({"skip": 60}, "lower `skip=`"),
        ({"paired": True}, "needs a column `speaker`"),
        ({"core": 1}, "`core=` must be at least 3"),
        ({"linkage": "ward"}, "`linkage=` must be one of"),
    ],
)
def test_mistakes(two, options, message):
    with pytest.raises(ProsodyError, match=message):
        melody.compare(two, **options)


def test_one_group_only(languages):
    with pytest.raises(ProsodyError, match=r"only one group.*`by="):
        melody.compare(languages)


def test_labels_of_a_tier_and_one_person_in_two_styles(tmp_path):
    for speaker in range(7):
        for style, last in {"read": "L%", "told": "=H%"}.items():
            sound = write_sound(tmp_path / f"s{speaker}_{style}.wav", voice(120, 2.0, 8000), 8000)
            tones = [(0.1, "H*"), (1.0, "L+H*" if speaker % 2 else "H*"), (1.9, last)]
            write_grid(sound.with_suffix(".TextGrid"), 2.0, {"tones": tones})
    result = melody.compare(
        tmp_path, by="style", fields="{speaker}_{style}", coder="tier:tier=tones", **QUICK
    )
    # Of the 64 ways to swap seven people's styles, the true one is the most extreme.
    assert float(result.table("distances.csv")[0]["p"]) == pytest.approx(1 / 64, abs=0.02)
    assert "--paired" not in said(result)
    assert all("=H%" in r["contour"] for r in result.table("typical.csv") if r["group"] == "told")


def test_a_coder_with_one_symbol_a_unit_keeps_its_speakers_apart(tmp_path):
    """Each speaker has one label throughout, so no contour may have two."""
    for number, (group, label) in enumerate(product(["a", "b"], "pqrs")):
        sound = write_sound(tmp_path / group / f"{number}.wav", voice(120, 12, 8000), 8000)
        tones = [(start, start + 0.9, label) for start in range(12)]
        write_grid(sound.with_suffix(".TextGrid"), 12, {"tones": tones})
    result = melody.compare(
        [tmp_path / "a", tmp_path / "b"], coder=Apart("tones"), backend="counts", core=50, **QUICK
    )
    core = result.to_pandas("core.csv")
    assert set(core.method) == {"paper", "paper-counts"}
    assert {len(set(contour.split())) for contour in core.contour} == {1}
    assert max(len(contour.split()) for contour in core.contour) == 4


def test_the_papers_method_has_a_distance_for_slam_or_says_why_not(two):
    distances = melody.compare(two, coder="slam", **QUICK).to_pandas("distances.csv")
    assert distances.set_index("method").distance.get("paper", 1) > 0


def test_by_means_the_users_column_and_a_group_may_have_any_name(two, tmp_path):
    for folder, name in zip(two, ["group", "method"], strict=True):
        shutil.copytree(folder, tmp_path / "in" / name)
    melody.code(tmp_path / "in", tmp_path / "codes", fields="{start}/{speaker}/{file}")
    matrix = melody.compare(tmp_path / "codes", by="start", **QUICK).to_pandas("matrix.csv")
    assert list(matrix) == ["method", "group", "group_2", "method_2"]
    assert set(matrix.group) == {"group", "method"}


def test_models_and_groups_may_be_objects_with_names(two):
    models = {own.name: melody.train(own, backend="counts").model for own in two}
    (pair,) = melody.compare(models).table("distances.csv")
    assert (pair["a"], pair["b"]) == ("rising", "falling")


def test_files_left_out_are_counted_and_named_with_their_group(two, tmp_path):
    rising = shutil.copytree(two[0], tmp_path / "rising")
    write_sound(rising / "s0" / "silent.wav", np.zeros(16_000))
    (rising / "s0" / "broken.wav").write_bytes(b"RIFF")
    result = melody.compare([rising, two[1]], **QUICK)
    assert result.to_pandas("groups.csv")[["files", "files_left_out"]].values.tolist() == [
        [10, 2],
        [10, 0],
    ]
    fates = {
        own["file"]: own["status"] for own in result.record["files"] if own["status"] != "done"
    }
    assert fates == {"rising/s0/silent.wav": "unused", "rising/s0/broken.wav": "failed"}
    assert "Files left out: 2 of rising" in result.text
    assert b'rising</th><td class="name">rising/s0/silent.wav' in result.read("report.html")


def test_plain_measures_are_the_speakers_own(compared, two):
    spans = compared.to_pandas("measures.csv").set_index(["measure", "group"]).loc["f0_span"]
    for folder in two:
        own = profile(folder, fields=FIELDS).to_pandas("profile.csv").f0_span
        assert spans["mean"][folder.name] == pytest.approx(own.mean(), abs=0.05)
    assert "measures.csv" not in melody.compare(two, measured=0, **QUICK).outputs
