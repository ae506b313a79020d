"""Measurements kept between runs, under a key of everything that they depend on."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from praatprosody.errors import ProsodyError
from praatprosody.folders import cache_folder
from praatprosody.io.atomic import PARTIAL_SUFFIX, digest, partial_file
from praatprosody.registry import digest_of_code

DEFAULT_LIMIT_MB = 4000

Arrays = Mapping[str, NDArray[Any]]


class CacheInfo(NamedTuple):
    folder: Path
    entries: int
    megabytes: float
    limit_megabytes: float


@dataclass(frozen=True)
class Cache:
    """Entries appear whole by renaming, so any number of runs can share the folder."""

    folder: Path

    def get(self, *key: object) -> Arrays | None:
        path = self._path(key)
        try:
            with path.open("rb") as file, np.load(file) as entry:
                arrays = dict(entry)
        except Exception:  # absent or damaged in any way: measure again
            return None
        with suppress(OSError):
            os.utime(path)
        return arrays

    def put(self, arrays: Arrays, *key: object) -> None:
        # A full or read-only cache costs time, and nothing else.
        with suppress(OSError), partial_file(self.folder) as partial:
            with partial.open("wb") as file:
                np.savez(file, **arrays)  # type: ignore[arg-type]
            partial.replace(self._path(key))

    def trim(self, megabytes: float) -> None:
        """Remove the entries that were used longest ago, until the rest fit."""
        room = megabytes * 1e6
        for _, size, path in sorted(self.entries(), reverse=True):
            room -= size
            if room < 0:
                with suppress(OSError):
                    Path(path).unlink()

    def entries(self) -> list[tuple[int, int, str]]:
        found = []
        with suppress(OSError), os.scandir(self.folder) as files:
            for file in files:
                if file.name.endswith((".npz", PARTIAL_SUFFIX)):
                    with suppress(OSError):
                        found.append((file.stat().st_mtime_ns, file.stat().st_size, file.path))
        return found

    def _path(self, key: tuple[object, ...]) -> Path:
        return self.folder / f"{digest(repr((_host_code(), key)).encode())}.npz"


def user_cache() -> Cache:
    return Cache(cache_folder() / "measurements")


def limit_megabytes() -> float:
    text = os.environ.get("PRAATPROSODY_CACHE_MB") or str(DEFAULT_LIMIT_MB)
    if not text.replace(".", "", 1).isdecimal():
        raise ProsodyError(f'PRAATPROSODY_CACHE_MB is "{text}". Set it to a number, such as 4000.')
    return float(text)


def cache_info() -> CacheInfo:
    """Say where pitch tracks are cached, and how much room they take.

    Examples
    --------
    >>> megabytes = pp.cache_info().megabytes
    """
    sizes = [size for _, size, _ in user_cache().entries()]
    return CacheInfo(user_cache().folder, len(sizes), sum(sizes) / 1e6, limit_megabytes())


def clear_cache() -> CacheInfo:
    """Empty the cache. Return what it held.

    Examples
    --------
    >>> freed = pp.clear_cache().megabytes
    """
    held = cache_info()
    user_cache().trim(-1)
    return held


@cache
def _host_code() -> str:
    """A track also depends on how the host decodes, cuts and joins."""
    host = Path(__file__).parents[1]
    names = "io/audio io/ffmpeg io/libsndfile io/sound_headers corpus/channels"
    names += " speech/recording speech/pitch speech/intensity speech/bleeps corpus/tracks"
    return digest_of_code(host / f"{name}.py" for name in names.split())
