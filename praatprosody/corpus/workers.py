"""Running one task on many items: in this process, or on all of this computer's cores."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

from threadpoolctl import ThreadpoolController

from praatprosody.errors import explain

Item = TypeVar("Item")
T = TypeVar("T")

# Each worker has one core. The last keeps the working directory off its import path.
WORKER_ENVIRONMENT = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "PYTHONSAFEPATH"), "1"
)
_LARGEST_BATCH = 32
_MOST_AHEAD = 1000  # finished results that may wait for a slow earlier one
_CRASHED = (
    "The analysis crashed on this file, or ran out of memory. Check the file and the plugins."
)


class Failure(NamedTuple):
    message: str


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def attempt(task: Callable[[Item], T], item: Item) -> T | Failure:
    try:
        # With more threads, matrix products round otherwise, and results would depend on `jobs=`.
        with _thread_pools().limit(limits=1):
            return task(item)
    except Exception as error:
        return Failure(explain(error))


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """This process itself. The subclasses hand the work to others."""

    def map(
        self, task: Callable[[Item], T], items: Sequence[Item], finished: Callable[[int], None]
    ) -> Iterator[T | Failure]:
        """Yield results in the order of `items`, and tell `finished` each index as it ends."""
        for index, item in enumerate(items):
            result = attempt(task, item)
            finished(index)
            yield result

    def close(self, *, abruptly: bool = False) -> None:
        pass


class Remote(Workers):
    width: int

    def submit(self, task: Callable[[Item], T], item: Item) -> "Future[T | Failure]":
        raise NotImplementedError

    def recover(self, task: Callable[[Item], T], item: Item, error: BaseException) -> T | Failure:
        raise NotImplementedError

    def map(
        self, task: Callable[[Item], T], items: Sequence[Item], finished: Callable[[int], None]
    ) -> Iterator[T | Failure]:
        # Sending a short file costs nearly as much as analysing it, so many go in batches.
        size = min(max(len(items) // (4 * self.width), 1), _LARGEST_BATCH)
        numbers = range(len(items))
        waiting = deque(numbers[first : first + size] for first in numbers[::size])
        running: dict[Future[Any], range] = {}
        results: dict[int, T | Failure] = {}
        for wanted in numbers:
            while wanted not in results:
                while waiting and len(running) < self.width and len(results) < _MOST_AHEAD:
                    batch = waiting.popleft()
                    own = items[batch.start : batch.stop]
                    running[self.submit(partial(_attempt_all, task), own)] = batch
                ended = wait(running, return_when=FIRST_COMPLETED).done
                if any(future.exception() for future in ended):
                    ended = wait(running).done
                for future in ended:
                    error = future.exception()
                    for place, index in enumerate(running.pop(future)):
                        results[index] = (
                            self.recover(task, items[index], error)
                            if error
                            else future.result()[place]
                        )
                        finished(index)
            yield results.pop(wanted)


def _attempt_all(task: Callable[[Item], T], items: Sequence[Item]) -> list[T | Failure]:
    return [attempt(task, item) for item in items]


class Cores(Remote):
    def __init__(self, jobs: int) -> None:
        self.jobs, self.width = jobs, 3 * jobs
        self._pool: Any = None

    def submit(self, task: Callable[[Item], T], item: Item) -> "Future[T | Failure]":
        # Unlike multiprocessing, loky does not run the user's script again in each worker.
        import loky
        from loky.backend.context import LokyContext  # by name, we might get scikit-learn's copy

        if self._pool is None:
            # With a timeout, workers end by themselves if this process is killed.
            self._pool = loky.ProcessPoolExecutor(
                self.jobs,
                context=LokyContext(),
                timeout=10,
                env=WORKER_ENVIRONMENT,
                initializer=_ignore_interrupts,
            )
        try:
            future: Future[T | Failure] = self._pool.submit(attempt, task, item)
        except BrokenExecutor as error:
            future = Future()
            future.set_exception(error)
        return future

    def recover(self, task: Callable[[Item], T], item: Item, error: BaseException) -> T | Failure:
        """A crash takes all unfinished items with it. Try each alone, to find the one to blame."""
        if not isinstance(error, BrokenExecutor):
            raise error
        if self._pool is not None and self.submit(bool, None).exception():
            self.close()
        alone = self.submit(task, item)
        if alone.exception():
            self.close()
            return Failure(_CRASHED)
        return alone.result()

    def close(self, *, abruptly: bool = False) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=abruptly)
            self._pool = None


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
