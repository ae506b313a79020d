"""Curves across intervals, their differences and bands, and the table without gaps."""

import numpy as np
import pytest
from making import RATE, voice, write_grid, write_sound

from praatprosody import contours

VOICES = {"ann": 200, "bo": 120, "cy": 160}
FIELDS = "{speaker}/{condition}_{item}"


def sentence(median, lift, lengths):
    """Three level stretches. The second is `lift` semitones higher, and the third as much lower."""
    parts = [
        voice(median * 2 ** (step / 12), seconds)
        for step, seconds in zip((0, lift, -lift), lengths, strict=True)
    ]
    return np.concatenate([np.zeros(RATE // 5), *parts, np.zeros(RATE // 5)])


@pytest.fixture(scope="module")
def focus(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("focus"), np.random.default_rng(0)
    for number, (speaker, median) in enumerate(VOICES.items()):
        for condition, lift in (("broad", 0), ("narrow", 2.8 + 0.2 * number)):
            for item in "12":
                lengths = random.uniform(0.25, 0.6, 3).round(2)
                edges = (0.2 + np.r_[0, lengths.cumsum()]).tolist()
                zones = list(zip(edges, edges[1:], ("pre", "on", "post"), strict=False))
                path = write_sound(
                    folder / speaker / f"{condition}_{item}.wav", sentence(median, lift, lengths)
                )
                tiers = {
                    "words": [(*zone[:2], f"w{item}{zone[2]}") for zone in zones],
                    "zones": zones[1:] if (speaker, item) == ("bo", "2") else zones,
                    "target": [(*zones[1][:2], "T")],
                    "blank": [(*zone[:2], "") for zone in zones],
                }
                write_grid(path.with_suffix(".TextGrid"), edges[-1] + 0.2, tiers)
    return folder


@pytest.mark.parametrize(
    ("tier", "across", "names"),
    [
        ("zones", "intervals", ["pre", "on", "post"]),
        ("words", "intervals", ["1", "2", "3"]),
        ("target", "context", ["before", "target", "after"]),
    ],
)
def test_the_difference_of_two_conditions_in_each_part(focus, tier, across, names):
    result = contours.extract(
        focus, tier=tier, across=across, fields=FIELDS, by="condition", points=5
    )
    middles = result.to_pandas("differences.csv").query("point == 3")
    assert list(middles.part_name) == names and set(middles.reference) == {"broad"}
    assert list(middles.difference) == pytest.approx([0, 3, -3], abs=0.05)
    # The speakers' lifts are 2.8, 3 and 3.2, so Student's interval reaches 4.303 * 0.2 / sqrt(3).
    assert (middles.high - middles.difference).iloc[1] == pytest.approx(0.497, abs=0.05)
    assert middles.paired.all()
    points = result.to_pandas("contours.csv")
    assert points.curve.nunique() == 12 and points.curve_position.between(0, 3).all()
    assert len(result.to_pandas("curves.csv")) == (10 if tier == "zones" else 12)
    assert "over speakers" in result.figure().get_supxlabel()


def test_a_figure_has_one_kind_of_band_and_no_blank_key(focus):
    inputs = [*(focus / "ann").glob("*.wav"), *(focus / "bo").glob("broad*.wav")]
    fields = "(?P<condition>narrow|)(?:broad)?_.*"
    means = contours.extract(focus / "ann", tier="target", fields="{speaker}_{item}", by="speaker")
    assert set(means.to_pandas("mean-contours.csv").band_over) == {"intervals"}
    assert "over intervals" in means.figure().get_supxlabel()
    result = contours.extract(
        inputs[:1] + inputs[-2:], tier="target", fields=fields, by="condition"
    )
    assert "over files" in result.figure().get_supxlabel()
    keys = [text.get_text() for text in result.figure().legends[0].texts]
    assert any(key.startswith("(empty)") for key in keys)


def test_a_group_of_one_speaker_gets_no_band_among_groups_of_several(focus, tmp_path):
    table = tmp_path / "sexes.csv"
    files = [path.relative_to(focus).as_posix() for path in focus.rglob("*.wav")]
    table.write_text(
        "file,duration\n" + "".join(f"{f},{'x' if 'bo/' in f else 'y'}\n" for f in files)
    )
    result = contours.extract(focus, tier="target", fields=FIELDS, metadata=table, by="duration")
    means = result.to_pandas("mean-contours.csv")
    assert means.groupby("duration").low.count().to_dict() == {"x": 0, "y": 20}


def test_a_part_that_most_curves_lack_has_no_mean(focus):
    sounds = [focus / "bo" / f"{name}.wav" for name in ("broad_1", "broad_2", "narrow_2")]
    result = contours.extract(sounds, tier="zones", across="intervals", format=None)
    assert set(result.to_pandas("mean-contours.csv").part_name) == {"on", "post"}
    assert "pre" in set(result.to_pandas("contours.csv").part_name)


def test_intervals_without_labels_are_measured_and_know_their_word(focus):
    rows = contours.extract(focus / "ann" / "narrow_1.wav", tier="blank").to_pandas("intervals.csv")
    assert list(rows.word) == ["w1pre", "w1on", "w1post"] and list(rows.word_index) == [1, 2, 3]
    assert list(rows.f0_mean) == pytest.approx([200, 235, 170], rel=0.02)
    assert rows.phrase_index[0] == 1


def test_the_table_for_fpca_has_no_gaps_and_says_what_was_filled(tmp_path):
    silence = np.zeros(RATE // 2)
    write_sound(
        tmp_path / "a.wav", np.concatenate([silence, voice(100, 0.5), silence, voice(141, 0.5)])
    )
    write_grid(tmp_path / "a.TextGrid", 2, {"tune": [(0, 2, "x")]})
    result = contours.extract(tmp_path, tier="tune", points=4, format=None)
    assert list(result.to_pandas("contours.csv").f0.isna()) == [True, False, True, False]
    (curve,) = result.to_pandas("curves.csv").itertuples()
    assert curve.filled == "1 3"
    assert np.diff([curve.p1, curve.p2, curve.p3, curve.p4]) == pytest.approx([0, 3, 3], abs=0.3)
