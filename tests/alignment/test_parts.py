"""The aligner's parts, on inputs whose answers are known."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from praatprosody.alignment.pronunciation import UNKNOWN, Lexicon
from praatprosody.alignment.sounds import expected_sounds
from praatprosody.alignment.syllables import syllable_starts
from praatprosody.alignment.viterbi import Trellis, best_routes
from praatprosody.speech.spelling import REMARK, check_spaces, split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("«Well», he said—no... “Yes!”", "Well he said no Yes"),
        ("l'ami o' màna- -mu 'tis ʼa k̭a=ɟa", "l'ami o' màna- -mu 'tis ʼa k̭a=ɟa"),
        ("so [coughs loudly] uh, ((door)) <unk> *sighs* &=laughs", "so _ uh _ _ _ _"),
        ("goin(g) [b]ecause fine[laughs]", "goin(g) [b]ecause fine _"),
        ("3.5 % of 1,200 - one,two", "3.5 % of 1,200 one two"),
        ("'quoted' ‘too’ dogs’", "quoted too dogs’"),
    ],
)
def test_words_keep_their_spelling(text, words):
    assert split_words(text) == [REMARK if word == "_" else word for word in words.split()]


def test_a_script_without_spaces_is_fine_once_it_has_them():
    check_spaces(split_words("他 不是 一个 性情 不好 的 年轻人。"))
    assert Lexicon().pronounce("かさ").phones == tuple("kasa")


@given(st.text(max_size=30))
def test_any_text_has_phones_that_can_be_aligned(text):
    for word in filter(None, split_words(text)):
        phones = Lexicon().pronounce(word).phones
        assert phones
        for phone in set(phones) - {UNKNOWN}:
            assert expected_sounds(phone).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    "divided", ["fi.nès.tra", "pod.dhà", "ma.jo", "prst", "вол.на", "tʰaː.ŋa", "aus.tral"]
)
def test_syllables_of_letters(divided):
    word = Lexicon().pronounce(divided.replace(".", "").replace("j", "y"))
    starts = syllable_starts(word)
    assert "".join("." * (i in starts[1:]) + p for i, p in enumerate(word.labels)) == divided


def test_the_search_finds_what_trying_every_path_finds():
    rng = np.random.default_rng(0)
    trellises = [
        Trellis(
            rng.normal(size=(frames, 4)).astype(np.float32),
            rng.integers(4, size=states),
            rng.normal(size=states).astype(np.float32),
        )
        for frames, states in product((1, 3, 6), (3, 5, 9))
    ]
    for (scores, columns, jumps, _), route in zip(trellises, best_routes(trellises), strict=True):
        best, best_states = -np.inf, None
        for steps in product((0, 1), *[(0, 1, 2)] * (len(scores) - 1)):
            states = np.cumsum(steps)
            if len(columns) - 2 <= states[-1] < len(columns):
                jumped = states[np.equal(steps, 2)] - 1
                total = scores[range(len(states)), columns[states]].sum() + jumps[jumped].sum()
                if total > best:
                    best, best_states = total, states
        assert route.score == pytest.approx(best, abs=1e-4)
        if best_states is not None:
            assert list(columns[route.states]) == list(columns[best_states])
