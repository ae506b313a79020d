"""The built-in embedding backends."""

from praatprosody import EmbeddingBackend, hookimpl
from praatprosody_embeddings.counts import Counts
from praatprosody_embeddings.word2vec import Word2Vec


@hookimpl
def praatprosody_embedding_backends() -> list[type[EmbeddingBackend]]:
    return [Word2Vec, Counts]
