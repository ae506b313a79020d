"""A long compressed sound, decoded once however often it is read."""

import shutil
import tempfile
import weakref
from collections.abc import Iterator

import numpy as np

from praatprosody.speech.recording import Samples

_LARGEST_BYTES = 2e9


class Spool:
    """Keeps decoded blocks in a nameless temporary file, which goes with the process."""

    def __init__(self, blocks: Iterator[Samples]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._shapes = []
        for block in filter(len, blocks):
            self._shapes.append(block.shape[::-1])
            self._file.write(np.ascontiguousarray(block.T).data)

    @staticmethod
    def has_room(samples: int) -> bool:
        """Leave most of the disk to the other workers and to the results."""
        return 4 * samples < min(_LARGEST_BYTES, shutil.disk_usage(tempfile.gettempdir()).free / 20)

    def __iter__(self) -> Iterator[Samples]:
        place = 0
        for shape in self._shapes:
            block = np.empty(shape, np.float32)
            self._file.seek(place)
            place += self._file.readinto(block.data)
            yield block.T
