"""Files that appear whole or not at all."""

import hashlib
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL_SUFFIX = ".praatprosody-partial"


@contextmanager
def partial_file(folder: Path) -> Iterator[Path]:
    """Yield a hidden path in `folder`, and remove whatever is still there afterwards."""
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}"
    try:
        yield partial
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    with partial_file(path.parent) as partial:
        partial.write_bytes(content)
        partial.replace(path)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]
