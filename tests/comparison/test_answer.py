"""The sentences that lead the report."""

from itertools import combinations

import pandas as pd
import pytest

from praatprosody.report.comparison_text import Facts, answer, how_groups_differ


def facts(groups, alike, **tables):
    pairs = [
        ("m", a, b, *[0.5 if a + b in alike else 0.001] * 2) for a, b in combinations(groups, 2)
    ]
    tables["distances"] = pd.DataFrame(pairs, columns=["method", "a", "b", "p", "p_holm"])
    return Facts(groups, tables, 0.05, {}, {"m": "slopes"}, [], True, [], 0, [])


@pytest.mark.parametrize(
    ("groups", "alike", "said"),
    [
        ("AB", "", "A and B differ in melody."),
        ("AB", "AB", "A and B were not told apart by melody."),
        ("ABC", "", "A, B and C all differ from each other in melody."),
        ("ABC", "AB AC BC", "None of A, B and C was told apart from another by melody."),
        ("ABC", "BC", "A differs from the other two in melody. B and C were not told apart."),
        ("ABCD", "AB AC AD BC BD", "C differs from D. No other pair was told apart."),
        (
            "CEFGR",
            "CE EG",
            "F and R each differ from the other four in melody. E was not told apart from C or G. "
            "Every other pair differs.",
        ),
    ],
)
def test_the_answer_names_the_groups(groups, alike, said):
    assert answer(facts(list(groups), alike.split())) == said


def test_only_separated_groups_get_a_sentence_and_only_on_what_was_shown():
    rows = [
        ("A", "f0_span", 5.04, 8.0, 0.001, 0.01),
        ("A", "f0_movement", 9.0, 20.0, 0.04, 0.3),
        ("C", "f0_span", 9.0, 6.0, 0.001, 0.01),
    ]
    measures = pd.DataFrame(rows, columns=["group", "measure", "mean", "others", "p", "p_holm"])
    of_a, of_b = how_groups_differ(facts(list("ABC"), ["AC", "BC"], measures=measures))
    assert of_a.endswith("A stands out with a narrower pitch span (5.0 against 8.0 semitones).")
    assert of_b.startswith("For B, no single measure")
