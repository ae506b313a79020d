"""The distances and tests, on symbols drawn from known chances."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from praatprosody import Coding, Symbol, Unit, random_segmentations, registry
from praatprosody.corpus.columns import Identity
from praatprosody.melody.coded_speech import CodedSpeech, Packed, Talk
from praatprosody.melody.comparison.contrasts import contrast
from praatprosody.melody.comparison.core import Contexts, choose_core, mutual_distances
from praatprosody.melody.comparison.features import count_ngrams
from praatprosody.melody.comparison.profiles import Profiles
from praatprosody.melody.comparison.speakers import Side, Speakers, effective_number
from praatprosody.melody.comparison.tree import grow, newick
from praatprosody.melody.comparison.uncertainty import assess, holm

EVEN, RISING = np.full(4, 0.25), np.array([0.45, 0.25, 0.15, 0.15])


def speech_of(talks):
    """Each talk is a group, a speaker, and the letters of each unit."""
    coded = []
    for group, name, units in talks:
        coding = Coding(
            tuple(
                Unit(2 * n, 2 * n + 1, tuple(Symbol(2 * n, 2 * n + 1, token) for token in unit))
                for n, unit in enumerate(units)
            )
        )
        coded.append(
            (Talk(group, name, Identity(name, f"{group}/{name}", name)), Packed.of(coding))
        )
    groups = list(dict.fromkeys(group for group, _, _ in talks))
    return CodedSpeech.of(registry.full_spec("coder", "slopes"), groups, coded)


def people(random, group, count, chances, units=5):
    """Speakers who each have habits of their own."""
    return [
        (group, str(n), random.choice(list("cC=a"), (units, 8), p=random.dirichlet(60 * chances)))
        for n in range(count)
    ]


def finding(talks, *, paired=False):
    speech = speech_of(talks)
    speakers = Speakers.of(speech, paired=paired)
    return assess("", "", Profiles.of(speech, speakers).between, speakers, resamples=200, seed=0)


def test_ngrams_stop_at_pauses():
    speech = speech_of([("a", "1", ["c=", "C"])])
    names, table = count_ngrams(speech, np.array([0, 0]), 2, edges=True)
    assert sorted(names) == [("", "C"), ("", "c"), ("=", ""), ("C", ""), ("c", "=")]
    assert table.sum() == 5
    assert count_ngrams(speech, np.array([0, 0]), 2).names == [("c", "=")]
    assert count_ngrams(speech, np.array([0, 0]), 3).names == []


def test_one_language_is_no_finding_whatever_the_sizes():
    random = np.random.default_rng(0)
    found = [
        finding(
            people(random, "few", 6, EVEN, units=15) + people(random, "many", 30, EVEN, units=2)
        )
        for _ in range(100)
    ]
    p = np.array([own.p[0] for own in found])
    assert np.mean(p < 0.05) <= 0.1
    assert 0.4 < p.mean() < 0.6
    squares = [own.distances[0] * abs(own.distances[0]) for own in found]
    assert abs(np.mean(squares)) < 0.3 * np.std(squares)


def test_a_difference_is_found_and_exceeds_a_groups_own():
    random = np.random.default_rng(0)
    found = finding(people(random, "a", 15, EVEN) + people(random, "b", 15, RISING))
    assert found.p[0] < 0.01
    assert found.own[:, 0].max() < found.distances[0] / 2
    assert 0 < found.low[0] < found.distances[0] < found.high[0]


def test_a_talkative_speaker_does_not_make_a_language():
    random = np.random.default_rng(0)
    _, _, units = people(random, "", 1, RISING, units=600)[0]
    talks = [*people(random, "a", 20, EVEN, 10), ("a", "talker", units)]
    talks += people(random, "b", 20, EVEN, 10) + people(random, "c", 20, RISING, 10)
    to_like, to_unlike, _ = finding(talks).distances
    assert to_like < to_unlike / 3


def test_pairing_finds_a_shift_that_speakers_habits_hide():
    random = np.random.default_rng(0)
    habits = random.dirichlet([2] * 4, 10)
    talks = [
        (group, str(n), random.choice(list("cC=a"), (80, 8), p=0.9 * own + 0.1 * np.eye(4)[shift]))
        for shift, group in enumerate("ab")
        for n, own in enumerate(habits)
    ]
    assert finding(talks, paired=True).p[0] < 0.02
    assert finding(talks).p[0] > 0.1


def test_the_distance_is_the_mean_product_of_different_speakers():
    random = np.random.default_rng(0)
    speech = speech_of(people(random, "a", 4, EVEN) + people(random, "b", 4, RISING))
    speakers = Speakers.of(speech, paired=True)
    profiles = Profiles.of(speech, speakers)
    shifts = profiles.points[:4] - profiles.points[4:]
    products = (shifts @ shifts.T)[np.triu_indices(4, 1)]
    assert profiles.between(*map(Side.whole, speakers.members))[0] == pytest.approx(products.mean())


def test_two_speakers_each_cannot_be_significant():
    random = np.random.default_rng(0)
    assert finding(people(random, "a", 2, EVEN, 50) + people(random, "b", 2, RISING, 50)).p > 0.25


def test_holm_counts_only_the_pairs_tested():
    p = np.array([0.04, np.nan, 0.01, 0.03])
    corrected = holm(p)
    assert corrected == pytest.approx([0.06, np.nan, 0.03, 0.06], nan_ok=True)


def test_effective_number():
    assert effective_number(np.array([2.0, 1, 1])) == pytest.approx(16 / 6)


def test_core_contours_are_shared_and_of_best_mean_rank():
    first = {(token,): rank for rank, token in enumerate("xabcd", 1)}
    second = {(token,): rank for rank, token in enumerate("bdac", 1)}
    assert choose_core([first, second], 3) == {("b",): [3, 1], ("a",): [2, 3], ("d",): [5, 2]}
    assert mutual_distances(np.array([[1.0, 0], [0, 2], [-3, 0]])) == pytest.approx([1, 2, 1])


def test_tree_support_and_newick():
    resampled = np.array([[1.0, 4, 4]] * 3 + [[4.0, 1, 4]])
    branches = grow(np.array([1.0, 3, 5]), resampled, "average")
    assert newick(branches, ["a,b (c)", "it's", "x_y"]) == (
        "('x_y':2.000000,('a,b (c)':0.500000,'it''s':0.500000)75:1.500000);\n"
    )


def test_groups_that_do_not_differ_get_no_sure_branch():
    below_zero = -np.random.default_rng(0).random((300, 3))
    assert grow(below_zero[0], below_zero, "average")[0].support < 0.5


def test_an_interval_leaves_out_zero_exactly_when_the_test_is_significant():
    random = np.random.default_rng(0)
    slightly = 0.7 * EVEN + 0.3 * RISING
    found = [
        finding(people(random, "a", 9, EVEN) + people(random, "b", 9, slightly)) for _ in range(60)
    ]
    significant = [bool(own.p[0] < 0.05) for own in found]
    assert [bool(own.low[0] > 0) for own in found] == significant
    assert 5 < sum(significant) < 55
    assert all(own.low[0] <= max(own.distances[0], 0) <= own.high[0] for own in found)


def test_contexts_are_those_of_the_papers_random_cuts():
    random = np.random.default_rng(0)
    talks = people(random, "a", 1, RISING, 500) + people(random, "b", 1, EVEN, 500)
    speech = speech_of(talks)
    speakers = Speakers.of(speech, paired=False)
    contexts = Contexts.of(speech, speakers, 3, 0)
    cuts = list(random_segmentations(talks[0][2].tolist()))
    commonest = ("c",)
    near = sum(
        (4 - abs(there - here)) / 3
        for cut in cuts
        for here, there in product(range(len(cut)), repeat=2)
        if cut[here] == cut[there] == commonest and 0 < abs(there - here) <= 3
    )
    counted = contexts.counts[speakers.members[0]].sum(axis=0)
    assert counted[-1, 0] == pytest.approx(sum(cut.count(commonest) for cut in cuts), rel=0.05)
    assert counted[list(contexts.core).index(commonest), 0] == pytest.approx(near, rel=0.1)


@pytest.mark.parametrize("paired", [False, True])
def test_contrasts_are_students_tests_when_speakers_weigh_alike(paired):
    random = np.random.default_rng(0)
    speech = speech_of(people(random, "a", 8, EVEN) + people(random, "b", 8, EVEN))
    speakers = Speakers.of(speech, paired=paired)
    a = random.normal(0, 1, 8)
    b = a + random.normal(1, 1, 8)
    values = np.r_[a, b][:, None]
    table = contrast(values, ["x"], ["a", "b"], speakers)
    expected = stats.ttest_rel(a, b) if paired else stats.ttest_ind(a, b, equal_var=False)
    assert table.p_holm.tolist() == pytest.approx([expected.pvalue] * 2)
    interval = stats.ttest_1samp(a, 0).confidence_interval()
    assert [table.mean_low[0], table.mean_high[0]] == pytest.approx(list(interval))
    assert contrast(values, ["x"], ["a", "b"], speakers, b.mean() - a.mean()).p[0] >= 0.5
