from dataclasses import replace

import pytest
from making import make_grid

from praatprosody import ProsodyError
from praatprosody.labelling.labels import LONGEST_GAP, UNDECIDED, UNKNOWN, UNLABELLED, Scheme
from praatprosody.labelling.task import ACCENT_TYPE, BOUNDARY, BOUNDARY_TONE, PROMINENCE
from praatprosody.speech.tiers import Interval

WORDS = [Interval(second, second + 1, f"w{second}") for second in range(4)]
SIGNS = {UNLABELLED: ".", UNKNOWN: "u", UNDECIDED: "?"}
STARS = [(0, 1, "*"), (2, 3, "*")]
SCORES = [(0, 1, "0.90"), (1, 2, "0.10"), (2, 3, "0.80"), (3, 4, "0.20")]


def read(tiers, *names, owner="", words=WORDS, task=PROMINENCE, **patterns):
    grid = make_grid(words[-1].end + 1, tiers)
    labels = Scheme(task, names, **patterns).read(grid, owner, words).of_words
    return ("" if task.yes_or_no else " ").join(SIGNS.get(label, label) for label in labels)


@pytest.mark.parametrize(
    ("labels", "sign"),
    [
        ("H* L+H* !H* H+!H* L*+H ^H* L+¡H* L+>H* H*L !H*L L*HL H*+L X*? * ** H*L-L%", "1"),
        ("*? ?* L?* H*? ?", "?"),
        ("L- L-L% H-^H% %H %L % HiF0 ] ]] [ %r < -? X%? ..L LHa", "0"),
        ("accent 2 x", "u"),
    ],
)
def test_tones(labels, sign):
    for label in labels.split():
        assert read({"tones": [(0.5, "H*"), (1.5, label)]}, "tones") == f"1{sign}00", label


def test_an_accent_outweighs_the_other_labels_of_its_word():
    assert read({"t": [(0.2, "*?"), (0.4, "H*"), (0.6, "oops"), (0.9, "L-")]}, "t") == "1000"


def test_c_prom_syllables_and_breaths():
    delivery = [(0, 0.4, "z"), (0.6, 1, "P"), (1, 2, "*"), (2, 2.3, "pz"), (3, 4, "@")]
    assert read({"delivery": delivery}, "delivery") == "1010"


def test_a_rhapsodie_syllable_belongs_to_one_word_but_an_emphasis_to_all_that_it_covers():
    assert (
        read({"prom": [(0, 1, "W"), (1, 1.3, "0"), (1.3, 3, "S"), (3, 4, "0")]}, "prom") == "1010"
    )
    assert read({"prom": [(0, 2, "1"), (2, 4, "0")]}, "prom") == "1100"


def test_among_zeros_a_word_with_no_label_is_not_labelled():
    assert read({"prominence": [(0, 1, "1"), (1, 2, "0"), (2, 3, "?")]}) == "10?."
    assert read({"prominence": [(0, 1, "1")]}) == "1000"


def test_an_empty_or_missing_tier_labels_nothing():
    assert read({"tones": []}, "tones") == read({"other": [(0.5, "H*")]}, "tones") == "...."


def test_the_rest_of_a_half_labelled_file_is_not_unaccented():
    words = [Interval(second, second + 1, "w") for second in range(LONGEST_GAP + 5)]
    signs = read({"tones": [(0.5, "H*"), (3.5, "H*")]}, "tones", words=words)
    assert signs == "1001" + "." * (LONGEST_GAP + 1)


def test_an_accent_in_a_pause_is_counted():
    grid = make_grid(5, {"tones": [(0.5, "H*"), (4.2, "L%"), (4.5, "H*")]})
    assert Scheme(PROMINENCE, ("tones",)).read(grid, "", WORDS).astray == 1


def test_patterns():
    tiers = {"mine": [(0, 1, "strong"), (1, 2, "weak"), (2, 3, "hm"), (3, 4, "strongish")]}
    assert read(tiers, "mine", prominent="strong", undecided="h.") == "10?0"
    with pytest.raises(ProsodyError, match="no regular expression"):
        Scheme(PROMINENCE, ("mine",), prominent="*")


def test_each_speaker_has_their_own_tier():
    tiers = {"A - words": WORDS, "A - tones": [(0.5, "H*")], "B - tones": [(1.5, "H*")]}
    assert [read(tiers, "tones", owner=owner) for owner in "ABC"] == ["1000", "0100", "...."]
    assert read(tiers, "A - tones", owner="B") == "...."


@pytest.mark.parametrize("names", [(), ("prominence",), ("Prominence",), ("1",)])
@pytest.mark.parametrize("scores", [{"prominence-score": SCORES}, {}])
def test_our_stars_count_only_where_checked(names, scores):
    ours = {"prominence": STARS, **scores}
    assert read(ours | {"checked": [(0, 2, "ok")]}, *names) == "10.."
    assert read(ours | {"checked": []}, *names) == "...."
    assert read(ours, *names) == "...."
    assert read(ours, *names, prominent=r"\*") == "...."


def test_our_stars_are_known_under_another_name():
    tiers = {"mine": STARS, "prominence-score": SCORES, "checked": [(2, 4, "ok")]}
    assert read(tiers, "mine") == "..10"
    del tiers["prominence-score"]
    assert read(tiers, "mine") == "..10"


def test_checked_stars_come_before_the_corpus_s_own_tier_unless_that_is_named():
    theirs = [(second, second + 1, label) for second, label in enumerate("0001")]
    tiers = {"prominence": theirs, "prominence-2": STARS, "prominence-score": SCORES}
    assert read(tiers | {"checked": []}) == "0001"
    assert read(tiers | {"checked": [(0, 2, "ok")]}) == "10.."
    assert read(tiers | {"checked": [(0, 2, "ok")]}, "prominence") == "0001"


def test_two_tiers_of_one_name_are_refused():
    grid = make_grid(4, {"tones": [(0.5, "H*")]})
    with pytest.raises(ProsodyError, match="Several tiers"):
        Scheme(PROMINENCE, ("tones",)).read(replace(grid, tiers=grid.tiers * 2), "", WORDS)


def test_a_boundary_tone_belongs_to_the_word_that_ends_there():
    words = [Interval(0.2, 1, "a"), Interval(1, 2, "b"), Interval(2.5, 3, "c"), Interval(3, 4, "d")]
    tones = [
        (0.2, "%"),
        (0.5, "H*"),
        (1, "L-"),
        (2.03, "L%"),
        (2.5, "%"),
        (3.2, "L*H"),
        (3.97, "%"),
    ]
    options = {"words": words}
    assert read({"t": tones}, "t", task=BOUNDARY, **options) == "0101"
    assert read({"t": tones}, "t", task=BOUNDARY_TONE, **options) == ". L% . %"
    assert read({"t": tones}, "t", task=ACCENT_TYPE, **options) == "H* . . L*H"


def test_phrase_ends_as_break_indices_as_numbers_and_as_whole_phrases():
    assert read({"t": [(1, "1"), (2, "4"), (3, "3"), (4, "4")]}, "t", task=BOUNDARY) == "0101"
    assert read({"boundary": [(0, 2, "0"), (2, 3, "1")]}, task=BOUNDARY) == "001."
    assert read({"t": [(0, 3, "IP"), (3, 4, "IP")]}, "t", task=BOUNDARY, prominent="IP") == "0011"


def test_a_word_with_two_types_of_accent_is_undecided():
    tones = [(0.2, "H*"), (0.8, "L*"), (1.2, "H*"), (1.8, "H*")]
    assert read({"t": tones}, "t", task=ACCENT_TYPE) == "? H* . ."


def on_words(*labels):
    return [(second, second + 1, label) for second, label in enumerate(labels)]


@pytest.mark.parametrize("scores", [{"prominence-score": SCORES}, {}])
@pytest.mark.parametrize("named", [True, False])
def test_our_other_tiers_count_only_where_they_were_checked(scores, named):
    def ours(task, checked):
        tiers = {"prominence": STARS, **scores, "checked": checked}
        tiers |= {
            "accent-type": on_words("H*", "L*", "L*+H", ""),
            "boundary": on_words("", "H%", "", "L%"),
        }
        return read(tiers, *[task.tier] * named, task=task)

    assert ours(BOUNDARY, [(0, 3, "ok")]) == "010."
    assert ours(BOUNDARY_TONE, [(0, 3, "ok")]) == ". H% . ."
    assert ours(ACCENT_TYPE, [(0, 3, "ok")]) == "H* . L*+H ."
    assert ours(BOUNDARY, []) == ours(BOUNDARY, [(0, 4, "ok (except boundary)")]) == "...."
