"""A long compressed sound, decoded once however often it is read."""

import shutil
import tempfile
import weakref
from collections.abc import Iterator

import numpy as np

from praatprosody.speech.recording import Samples

_SPARE_BYTES = 1e9


class Spool:
    """Keeps decoded blocks in a nameless temporary file, which goes with the process."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._shapes: list[tuple[int, ...]] = []

    def add(self, block: Samples) -> bool:
        """Keep one more block, unless other workers and the results would be short of room."""
        if shutil.disk_usage(tempfile.gettempdir()).free < max(_SPARE_BYTES, self._file.tell()):
            return False
        self._shapes.append(block.shape[::-1])
        self._file.write(np.ascontiguousarray(block.T).data)
        return True

    def __iter__(self) -> Iterator[Samples]:
        place = 0
        for shape in self._shapes:
            block = np.empty(shape, np.float32)
            self._file.seek(place)
            place += self._file.readinto(block.data)
            yield block.T
