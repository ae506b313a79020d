import sys
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from praatprosody_embeddings import expectation

from praatprosody import ProsodyError, melody, random_segmentations, registry

UNITS = st.lists(st.lists(st.sampled_from(["a", "b2", "="]), max_size=6), min_size=1, max_size=3)
LENGTHS = st.sampled_from([(1, 4), (1, 1), (2, 3), (1, 2)])


@given(UNITS, LENGTHS)
def test_pieces_join_up_to_their_unit(units, lengths):
    shortest, longest = lengths
    cut = list(random_segmentations(iter(units), shortest=shortest, longest=longest, times=2))
    assert [list(sum(pieces, ())) for pieces in cut] == [unit for unit in units if unit] * 2
    assert all(shortest <= len(piece) for pieces in cut for piece in pieces[:-1])
    assert all(len(piece) <= longest for pieces in cut for piece in pieces)


def test_lengths_are_equally_likely_and_follow_the_seed():
    first, again, other = (list(random_segmentations(["a" * 2000], seed=s)) for s in (1, 1, 2))
    lengths = Counter(len(piece) for pieces in first for piece in pieces)
    assert len(first) == 20
    assert first == again != other
    assert [lengths[n] / lengths.total() for n in (1, 2, 3, 4)] == pytest.approx(
        [0.25] * 4, abs=0.02
    )


def every_segmentation(unit, shortest, longest):
    """Yield the pieces of each sequence of draws, with its chance."""
    if not unit:
        yield [], 1.0
        return
    for length in range(shortest, longest + 1):
        for rest, chance in every_segmentation(unit[length:], shortest, longest):
            yield [tuple(unit[:length]), *rest], chance / (longest - shortest + 1)


@given(UNITS.filter(any), LENGTHS, st.integers(1, 3), st.sampled_from([2, 1000]))
def test_expected_counts_equal_a_sum_over_every_segmentation(units, lengths, window, block):
    counts, pairs = Counter(), Counter()
    for unit in units:
        for pieces, chance in every_segmentation(unit, *lengths):
            for piece in pieces:
                counts[piece] += chance
            for (here, first), (there, second) in combinations(enumerate(pieces), 2):
                pairs[first, second] += chance * max(window + 1 - (there - here), 0) / window
    found = expectation.find_pieces(units, shortest=lengths[0], longest=lengths[1], least=1e-6)
    assert dict(zip(found.ngrams, found.counts, strict=True)) == pytest.approx(counts)
    contexts = found.ngrams[:5]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(expectation, "_BLOCK", block)
        table = expectation.cooccurrences(found, window=window, contexts=len(contexts))
    expected = [
        [pairs[ngram, other] for other in contexts] + [pairs[other, ngram] for other in contexts]
        for ngram in found.ngrams
    ]
    np.testing.assert_allclose(table.toarray(), expected, atol=1e-5)


@pytest.mark.parametrize("backend", ["word2vec:segmentations=5", "counts"])
def test_contours_of_the_same_surroundings_are_neighbours(backend):
    twins = [("b", "c"), ("d", "e"), ("f", "g")]
    around = [("B", "C"), ("D", "E"), ("F", "G")]
    corpus = [
        (before, middle, after)
        for (before, after), middles in zip(around, twins, strict=True)
        for middle in middles
    ] * 150
    embedding = registry.backend(backend).embed(corpus, 0)
    model = melody.MelodyModel.from_embedding(embedding, coder="slopes", backend="", tracker="")
    for one, other in twins:
        assert model.nearest((one,), 1)[0][0] == (other,)


def test_the_backends_agree_on_frequencies_and_counts_needs_no_seed():
    corpus = list(product("ab=", repeat=4)) * 3
    drawn = registry.backend("word2vec:epochs=1,dimensions=8").embed(corpus, 0)
    exact, again = (registry.backend("counts:dimensions=8").embed(corpus, seed) for seed in (0, 1))
    expected = dict(zip(exact.ngrams, exact.counts, strict=True))
    assert drawn.counts[:12] == pytest.approx([expected[n] for n in drawn.ngrams[:12]], rel=0.2)
    assert np.array_equal(exact.vectors, again.vectors)
    assert exact.vectors.shape[1] == drawn.vectors.shape[1] == 8


def test_missing_gensim_is_named_before_any_work(monkeypatch, tmp_path, coded):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(ProsodyError, match=r"needs gensim.*`backend='counts'`"):
        melody.train(coded, tmp_path / "out")
    assert not (tmp_path / "out").exists()
    assert "model.json" in melody.train(coded, backend="counts").outputs


def test_lengths_in_the_wrong_order_are_refused():
    with pytest.raises(ProsodyError, match="shortest must not be more"):
        registry.backend("counts:shortest=3,longest=2")
