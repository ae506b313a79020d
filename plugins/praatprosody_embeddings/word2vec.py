"""The embedding of Kocharov and Menshikova, "Language-Dependent Melody Embeddings", 2.3 and 2.4."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import count, pairwise
from typing import ClassVar

import numpy as np

from praatprosody import Embedding, ProsodyError, option, random_segmentations
from praatprosody_embeddings.settings import Settings


@dataclass(frozen=True)
class Word2Vec(Settings):
    """Skip-gram vectors of randomly cut contours, as in the paper."""

    name: ClassVar[str] = "word2vec"
    label: ClassVar[str] = "the published method"

    epochs: int = option(5, "passes over all the segmentations", least=1, most=1000)
    negative: int = option(5, "noise contours drawn for each true neighbour", least=1, most=100)
    sample: float = option(0.0, "thin out contours more frequent than this share", least=0, most=1)

    def check(self) -> None:
        if find_spec("gensim") is None:
            raise ProsodyError(
                "The backend word2vec needs gensim, which is not installed. Install it "
                "(pip install gensim; it needs Python 3.13 or older), or give `backend='counts'`."
            )

    def embed(self, corpus: Iterable[Sequence[str]], seed: int) -> Embedding:
        self.check()
        import gensim.models

        text = _Text(
            random_segmentations(
                corpus,
                seed=seed,
                shortest=self.shortest,
                longest=self.longest,
                times=self.segmentations,
            )
        )
        model = gensim.models.Word2Vec(
            sg=1,
            vector_size=self.dimensions,
            window=self.window,
            min_count=self.min_count,
            negative=self.negative,
            sample=self.sample,
            seed=seed,
            workers=1,  # threads would race, and the same seed give another model
        )
        model.build_vocab(text)
        words = model.wv.index_to_key
        if words:
            model.train(text, total_words=model.corpus_total_words, epochs=self.epochs)
        ngrams = tuple(tuple(word.split()) for word in words)
        counts = np.array([model.wv.get_vecattr(word, "count") for word in words])
        return Embedding(ngrams, model.wv.vectors, counts / self.segmentations)


class _Text:
    """The segmented corpus at four bytes a word, to be read once for each epoch."""

    def __init__(self, sentences: Iterable[list[tuple[str, ...]]]) -> None:
        numbers: dict[tuple[str, ...], int] = defaultdict(count().__next__)
        self.text, self.edges = array("I"), array("Q", [0])
        for sentence in sentences:
            self.text.extend(map(numbers.__getitem__, sentence))
            self.edges.append(len(self.text))
        self.words = list(map(" ".join, numbers))

    def __iter__(self) -> Iterator[list[str]]:
        word, text = self.words.__getitem__, self.text
        return (list(map(word, text[first:stop])) for first, stop in pairwise(self.edges))
