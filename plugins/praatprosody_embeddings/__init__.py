"""The built-in embedding backends."""

from praatprosody import EmbeddingBackend, hookimpl


@hookimpl
def praatprosody_embedding_backends() -> list[type[EmbeddingBackend]]:
    return []
