"""A melody model: a vector and a frequency for each short contour."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from praatprosody.io.models import format_model, pack_array, read_model, unpack_array
from praatprosody.melody.notation import parse_contour
from praatprosody.speech.coding import Embedding, Ngram
from praatprosody.speech.units import Floats

KIND, VERSION = "melody", 1


@dataclass(frozen=True, eq=False)
class MelodyModel:
    """`ngrams` run from the most frequent down, each with a row of `vectors` and one of `counts`.

    A count is how often one segmentation of the corpus cuts the n-gram out. `coder`, `backend`
    and `tracker` are specs with every option written out. `about` describes the training speech.
    """

    coder: str
    backend: str
    tracker: str
    ngrams: tuple[Ngram, ...]
    vectors: Floats
    counts: Floats
    about: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def from_embedding(
        cls,
        embedding: Embedding,
        *,
        coder: str,
        backend: str,
        tracker: str,
        about: Mapping[str, Any] = {},
    ) -> Self:
        """Put a backend's n-grams in order of frequency, and ties in that of the alphabet."""
        counts = np.asarray(embedding.counts, np.float32)
        keys = list(zip((-counts).tolist(), embedding.ngrams, strict=True))
        order = sorted(range(len(keys)), key=keys.__getitem__)
        ngrams = tuple(embedding.ngrams[row] for row in order)
        vectors = np.asarray(embedding.vectors[order], np.float32)
        return cls(coder, backend, tracker, ngrams, vectors, counts[order], about)

    @classmethod
    def load(cls, model: "str | Path | MelodyModel") -> "MelodyModel":
        """Open a model by its file, by the folder that training wrote, or by its saved name."""
        return model if isinstance(model, MelodyModel) else read_model(model, KIND, VERSION, _built)

    def to_bytes(self) -> bytes:
        fields = {
            "coder": self.coder,
            "backend": self.backend,
            "tracker": self.tracker,
            "about": dict(self.about),
            "contours": [" ".join(ngram) for ngram in self.ngrams],
            "counts": pack_array(self.counts),
            "vectors": pack_array(self.vectors),
        }
        return format_model(KIND, VERSION, fields)

    def word2vec_text(self) -> Iterator[bytes]:
        """Yield the lines of word2vec's text format, whose words cannot hold spaces."""
        # Tokens of several characters need a mark between them that none of them has.
        used = set("".join(self.tokens))
        marks = ["_", "|", "~", "\N{OPEN BOX}"]
        mark = next((mark for mark in marks if mark not in used), "\N{SYMBOL FOR UNIT SEPARATOR}")
        joint = "" if all(len(token) == 1 for token in self.tokens) else mark
        yield f"{len(self.ngrams)} {self.vectors.shape[1]}\n".encode()
        line = "%s" + " %.9g" * self.vectors.shape[1] + "\n"
        for ngram, vector in zip(self.ngrams, self.vectors, strict=True):
            yield (line % (joint.join(ngram), *vector.tolist())).encode()

    @cached_property
    def ranks(self) -> dict[Ngram, int]:
        """Each n-gram's frequency rank. The most frequent has rank 1, and row 0."""
        return {ngram: rank for rank, ngram in enumerate(self.ngrams, 1)}

    @cached_property
    def tokens(self) -> frozenset[str]:
        return frozenset(token for ngram in self.ngrams for token in ngram)

    @cached_property
    def directions(self) -> Floats:
        """The vectors at length 1, so that the product of two is their cosine."""
        return _unit_length(self.vectors)

    def parse(self, contour: str | Sequence[str]) -> Ngram:
        """Read `3,0`, `c=` or tokens with spaces between. The result need not be in the model."""
        if isinstance(contour, str):
            return parse_contour(contour, self.coder, self.tokens)
        return tuple(contour)

    def nearest(self, ngram: Ngram, count: int = 4) -> list[tuple[Ngram, float]]:
        """Return the n-grams nearest to one of the model's own, each with its cosine."""
        own = self.ranks[ngram] - 1
        cosines = (self.directions @ self.directions[own]).clip(-1, 1)
        rows = [row for row in np.argsort(-cosines, kind="stable")[: count + 1] if row != own]
        return [(self.ngrams[row], float(cosines[row])) for row in rows[:count]]

    def vector(self, tokens: Sequence[str]) -> Floats | None:
        """Return a vector of length 1 for any contour, or None if no part of it is in the model.

        An n-gram of the model has its own. Any other contour has the mean of the n-grams that it
        contains, each weighted by its length.
        """
        contour = tuple(tokens)
        if contour in self.ranks:
            return np.array(self.directions[self.ranks[contour] - 1])
        found = [
            (rank - 1, length)
            for length in range(1, self._longest + 1)
            for start in range(len(contour) - length + 1)
            if (rank := self.ranks.get(contour[start : start + length]))
        ]
        if not found:
            return None
        rows, lengths = np.transpose(found)
        return _unit_length(lengths.astype(np.float32) @ self.directions[rows])

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self.ngrams), default=0)


def _unit_length(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def _built(content: dict[str, Any]) -> MelodyModel:
    specs = [content[name] for name in ("coder", "backend", "tracker")]
    ngrams = tuple(tuple(contour.split()) for contour in content["contours"])
    vectors, counts = unpack_array(content["vectors"]), unpack_array(content["counts"])
    whole = (
        all(isinstance(spec, str) for spec in specs)
        and all(ngrams)
        and 0 < len(ngrams) == len(set(ngrams))
        and vectors.ndim == 2
        and vectors.size > 0
        and counts.shape == (len(ngrams),) == vectors.shape[:1]
        and np.isfinite(vectors).all()
        and np.isfinite(counts).all()
    )
    if not whole:
        raise ValueError("the parts of the model do not agree")
    return MelodyModel(specs[0], specs[1], specs[2], ngrams, vectors, counts, {**content["about"]})
