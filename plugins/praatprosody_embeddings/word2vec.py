"""The embedding of Kocharov and Menshikova, "Language-Dependent Melody Embeddings", 2.3 and 2.4."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import ClassVar

import numpy as np

from praatprosody import Embedding, ProsodyError, option, random_segmentations
from praatprosody_embeddings.settings import Settings


@dataclass(frozen=True)
class Word2Vec(Settings):
    """Skip-gram vectors of randomly cut contours, as in the paper."""

    name: ClassVar[str] = "word2vec"

    epochs: int = option(5, "passes over all the segmentations", least=1, most=1000)
    negative: int = option(5, "noise contours drawn for each true neighbour", least=1, most=100)
    sample: float = option(0.0, "thin out contours more frequent than this share", least=0, most=1)

    def check(self) -> None:
        if find_spec("gensim") is None:
            raise ProsodyError(
                "The backend word2vec needs gensim, which is not installed. Install it "
                "(pip install gensim; it needs Python 3.13 or older), or give --backend counts."
            )

    def embed(self, corpus: Iterable[Sequence[str]], seed: int) -> Embedding:
        self.check()
        import gensim.models

        cut = partial(random_segmentations, corpus, shortest=self.shortest, longest=self.longest)
        text = _Text(partial(cut, seed=seed, times=self.segmentations))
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
        ngrams = tuple(model.wv.index_to_key)
        if ngrams:
            model.train(text, total_words=model.corpus_total_words, epochs=self.epochs)
        counts = np.array([model.wv.get_vecattr(ngram, "count") for ngram in ngrams])
        return Embedding(ngrams, model.wv.vectors, counts / self.segmentations)


@dataclass(frozen=True)
class _Text:
    """The same segmentations for every epoch, cut anew so that they take no memory."""

    cut: Callable[[], Iterator[list[tuple[str, ...]]]]

    def __iter__(self) -> Iterator[list[tuple[str, ...]]]:
        return self.cut()
