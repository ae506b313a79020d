import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import EXAMPLES, voice, write_grid, write_sound

import praatprosody
from praatprosody import ProsodyError, Spans, contours
from praatprosody.measures.contour import Contour
from praatprosody.melody.contours.clustering import group
from praatprosody.melody.contours.means import Contours, mean_contour
from praatprosody.melody.model import MelodyModel


def vectors_in(rows):
    names = [name for name in rows[0] if name[0] == "v" and name[1:].isdecimal()]
    return np.array([[float(row[name] or "nan") for name in names] for row in rows])


def test_points_and_measures_of_a_known_rise(tunes, options):
    result = contours.extract(tunes, points=10, format=None, **options)
    own = {"file": "mid/quick.wav", "label": "rise"}.items()
    points = [row for row in result.table("contours.csv") if own <= row.items()]
    expected = np.linspace(-2.7, 2.7, 10)
    assert [float(row["semitones"]) for row in points] == pytest.approx(expected, abs=0.25)
    assert [float(row["f0"]) for row in points] == pytest.approx(170 * 2 ** (expected / 12), 0.015)
    assert [float(row["time"]) for row in points] == pytest.approx(np.linspace(0.425, 0.875, 10))
    (row,) = [row for row in result.table("intervals.csv") if own <= row.items()]
    assert float(row["f0_slope"]) == pytest.approx(12, abs=0.5)
    assert float(row["f0_range"]) == pytest.approx(6, abs=0.5)
    assert float(row["f0_min_time"]) == pytest.approx(0.4, abs=0.03)
    assert float(row["f0_max_time"]) == pytest.approx(0.9, abs=0.03)
    assert (row["duration"], row["item"], row["speaker"]) == ("0.5", "quick", "mid")


def test_silence_is_missing_and_counted_and_pauses_are_left_out(tunes, options):
    result = contours.extract(tunes, format=None, **options)
    assert "Intervals: 24. With too little voicing for a contour: 6." in result.summary
    rows = result.table("intervals.csv")
    assert {row["label"] for row in rows} == {"rise", "fall", "=peak", "mute"}
    assert {row["f0_mean"] + row["f0_slope"] for row in rows if row["label"] == "mute"} == {""}
    assert {row["f0"] for row in result.table("contours.csv") if row["label"] == "mute"} == {""}
    assert "mute" not in {row["label"] for row in result.table("mean-contours.csv")}
    assert len(contours.vectors(tunes, only="sil", **options).table()) == 18


def test_stars_are_labels_and_a_wholly_silent_corpus_is_no_error(tmp_path):
    write_sound(tmp_path / "a.wav", np.zeros(16_000))
    write_grid(tmp_path / "a.TextGrid", 1, {"marks": [(0.1, 0.5, "*"), (0.5, 0.9, "sp")]})
    result = contours.extract(tmp_path, tier="marks", quiet=True)
    assert [(row["label"], row["f0_max"]) for row in result.table("intervals.csv")] == [("*", "")]


def test_a_high_peak_after_a_consonant_is_kept(tmp_path):
    sound = np.concatenate([voice(300, 0.2), np.zeros(1600), voice(150, 0.6)])
    write_sound(tmp_path / "a.wav", sound)
    write_grid(tmp_path / "a.TextGrid", 0.9, {"tune": [(0, 0.9, "x")]})
    result = contours.extract(tmp_path, tier="tune", format=None, quiet=True)
    assert float(result.table("intervals.csv")[0]["f0_max"]) == pytest.approx(300, rel=0.03)


def test_means_by_two_columns(tunes, options, tmp_path):
    result = contours.extract(tunes, tmp_path, by=["label", "item"], format="svg", **options)
    own = {"label": "fall", "item": "slow"}.items()
    rows = [row for row in result.table("mean-contours.csv") if own <= row.items()]
    means = [float(row["mean"]) for row in rows]
    assert means == pytest.approx(np.linspace(2.85, -2.85, 20), abs=0.3)
    assert {(row["intervals"], row["speakers"]) for row in rows} == {("3", "3")}
    assert "slow" in (tmp_path / "mean-contours.svg").read_text()


def test_a_talkative_speaker_counts_once_in_a_mean():
    values = np.array([[0.0]] * 8 + [[3.0], [6.0]])
    (row,) = mean_contour(Contours(values, np.array([*"aaaaaaaabc"])), "speakers")
    assert (row["mean"], row["high"]) == pytest.approx((3, 3 + 4.303 * 3 / 3**0.5), abs=0.01)


def test_the_nearest_vectors_have_the_same_tune_in_any_voice(tunes, cli, tmp_path):
    out = tmp_path / "mine.csv"
    cli("melody", "vectors", tunes, "--tier", "tune", "--fields", "{speaker}/{item}", "--out", out)
    rows = list(praatprosody.read_table(out))
    labels, found = np.array([row["label"] for row in rows]), vectors_in(rows)
    assert np.isnan(found[labels == "mute"]).all()
    labels, found = labels[labels != "mute"], found[labels != "mute"]
    distances = np.linalg.norm(found[:, None] - found, axis=2)
    same = labels[:, None] == labels
    assert distances[same].max() < distances[~same].min() / 4


@given(
    st.lists(st.none() | st.floats(-12, 12), min_size=1, max_size=60),
    st.floats(-20, 20),
    st.floats(-6, 6),
)
def test_a_shape_depends_neither_on_its_neighbours_nor_on_its_height(frames, neighbour, lift):
    pitch = np.array(frames, dtype=float)
    alone = Contour(pitch).vectors(Spans(np.array([0]), np.array([len(pitch)])), height=False)
    among = Contour(np.r_[neighbour, pitch + lift, neighbour])
    moved = among.vectors(Spans(np.array([1]), np.array([len(pitch) + 1])), height=False)
    np.testing.assert_allclose(alone, moved, atol=1e-4)


def test_a_model_embeds_each_intervals_code(tunes, options, tmp_path):
    ngrams = (("e",), ("f",), ("E",), ("F",))
    directions = np.array([[1.0, 0], [1, 0], [0, 1], [0, 1]])
    model = MelodyModel("slopes", "counts", "fast", ngrams, directions, np.ones(4))
    (tmp_path / "model.json").write_bytes(model.to_bytes())
    rows = contours.vectors(tunes / "mid", model=tmp_path, tier="tune", quiet=True).table()[:4]
    assert [row["code"].replace("e", "f").replace("E", "F") for row in rows] == ["f", "F", "fF", ""]
    expected = [[1, 0], [0, 1], [0.7071, 0.7071], [np.nan, np.nan]]
    np.testing.assert_allclose(vectors_in(rows), expected)


def test_clusters_are_the_tunes(tunes, options, tmp_path):
    result = contours.cluster(tunes, tmp_path, **options)
    pairs = {(row["label"], row["cluster"]) for row in result.table("clusters.csv")}
    assert sorted(number for _, number in pairs) == ["", "1", "2", "3"]
    numbers, prototypes = dict(pairs), result.table("prototypes.csv")
    assert [numbers[row["label"]] for row in prototypes] == ["1", "2", "3"]
    assert all(row["sound"] == str(tunes / row["file"]) for row in prototypes)
    tier = result.textgrid("low/slow").to_tgt().get_tier_by_name("cluster")
    assert [item.text for item in tier] == [numbers[name] for name in ("rise", "fall", "=peak")]
    assert len(result.table("cluster-contours.csv")) == 60
    assert result.read("clusters.png").startswith(b"\x89PNG")


def test_members_beyond_the_fitted_sample_are_grouped_too():
    truth = np.arange(12_000) % 3 > 0
    found = np.random.default_rng(0).normal(size=(12_000, 2)) + 20 * truth[:, None]
    assert (group(found, 2, 0).groups == ~truth).all()


@pytest.mark.parametrize(
    ("command", "wrong", "message"),
    [
        (contours.extract, {"by": "tone"}, 'no column "tone"'),
        (contours.extract, {"points": 1}, "`points=`"),
        (contours.extract, {"format": "gif"}, "must be one of"),
        (contours.vectors, {"only": "absent"}, "No labelled interval"),
        (contours.vectors, {"tier": "absent"}, 'no interval tier "absent"'),
        (contours.vectors, {"tier": None}, "Choose the intervals with `tier=`"),
        (contours.cluster, {"clusters": 20}, "20 are needed"),
        (contours.cluster, {"only": "mute"}, "0 different contours"),
    ],
)
def test_mistakes_name_their_remedy(tunes, options, command, wrong, message):
    with pytest.raises(ProsodyError, match=message):
        command(tunes, **options | wrong)


def test_real_words_give_the_same_tables_in_parallel():
    one, two = (
        contours.extract(EXAMPLES / "english", format=None, jobs=jobs, quiet=True)
        for jobs in (1, 2)
    )
    assert one.contents == two.contents
    assert "disposed" in {row["label"] for row in one.table("intervals.csv")}
