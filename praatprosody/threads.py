"""One thread for matrix products. With more they round otherwise, and results would vary."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, lru_cache
from typing import Any

# Each library reads its variable when it is loaded, so they serve only for a new process.
ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)

_ACCELERATE = "/System/Library/Frameworks/Accelerate.framework/Accelerate"
_SINGLE_THREADED = 1

_started_with_one = False


@contextmanager
def one_thread() -> Iterator[None]:
    with ExitStack() as stack:
        if not _started_with_one:
            stack.enter_context(_pools(len(sys.modules)).limit(limits=1))
            if accelerate := _accelerate():
                stack.callback(accelerate.BLASSetThreading, accelerate.BLASGetThreading())
                accelerate.BLASSetThreading(_SINGLE_THREADED)
        yield


def can_limit() -> bool:
    """Say whether `one_thread` has any effect here. If not, the work needs a new process."""
    if _started_with_one or _accelerate():
        return True
    with one_thread():
        libraries = _pools(len(sys.modules)).select(user_api="blas").info()
    return bool(libraries) and all(library["num_threads"] == 1 for library in libraries)


def start_with_one() -> None:
    """Set the limit for good. That works, and saves time, if NumPy is not yet imported."""
    global _started_with_one
    os.environ.update(ONE_THREAD)
    _started_with_one = "numpy" not in sys.modules


@lru_cache(maxsize=1)
def _pools(modules: int) -> Any:
    """Look again after an import, which may have loaded another library."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@cache
def _accelerate() -> Any:
    """Return Apple's library, which threadpoolctl does not know. From macOS 15 it has a switch."""
    library = ctypes.CDLL(_ACCELERATE) if sys.platform == "darwin" else None
    return library if hasattr(library, "BLASSetThreading") else None
