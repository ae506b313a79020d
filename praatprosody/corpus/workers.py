"""Running one task on many items: in this process, or on all of this computer's cores."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from typing import Any, NamedTuple, TypeVar

from praatprosody.errors import explain
from praatprosody.threads import ONE_THREAD

Item = TypeVar("Item")
T = TypeVar("T")
Task = Callable[[Sequence[Item]], Iterable[T]]  # gives a result for each item of a batch

# The safe path keeps the working directory off a worker's import path.
WORKER_ENVIRONMENT = ONE_THREAD | {"PYTHONSAFEPATH": "1"}
_LARGEST_BATCH = 32
_BATCH_BYTES = 12e6  # of WAV; a batch's sounds are in memory together
_MOST_AHEAD = 1000  # finished results that may wait for a slow earlier one
_CRASHED = (
    "The analysis crashed on this file, or ran out of memory. Check the file and the plugins."
)


class Failure(NamedTuple):
    message: str


def attempt(task: Callable[[Item], T], item: Item) -> T | Failure:
    try:
        return task(item)
    except Exception as error:
        return Failure(explain(error))


def do_batch(task: Task[Item, T], items: Sequence[Item]) -> list[T]:
    return list(task(items))


def batches(sizes: Sequence[int], most: int) -> Iterator[range]:
    """Group neighbouring items, since a short file costs less to send and to track among others."""
    first, total = 0, 0
    for index, size in enumerate(sizes):
        if index > first and (index - first >= most or total + size > _BATCH_BYTES):
            yield range(first, index)
            first, total = index, 0
        total += size
    if sizes:
        yield range(first, len(sizes))


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """This process itself. The subclasses hand the work to others."""

    def map(
        self,
        task: Task[Item, T],
        items: Sequence[Item],
        sizes: Sequence[int],
        finished: Callable[[int], None],
    ) -> Iterator[T | Failure]:
        """Yield results in the order of `items`, and tell `finished` each index as it ends."""
        for batch in batches(sizes, _LARGEST_BATCH):
            for index, result in zip(batch, task(items[batch.start : batch.stop]), strict=True):
                finished(index)
                yield result

    def close(self, *, abruptly: bool = False) -> None:
        pass


class Remote(Workers):
    width: int

    def submit(self, task: Task[Item, T], items: Sequence[Item]) -> "Future[list[T]]":
        raise NotImplementedError

    def recover(self, task: Task[Item, T], item: Item, error: BaseException) -> T | Failure:
        raise NotImplementedError

    def map(
        self,
        task: Task[Item, T],
        items: Sequence[Item],
        sizes: Sequence[int],
        finished: Callable[[int], None],
    ) -> Iterator[T | Failure]:
        # Batches are small enough that every worker gets several.
        waiting = deque(batches(sizes, min(len(items) // (4 * self.width), _LARGEST_BATCH)))
        running: dict[Future[list[T]], range] = {}
        results: dict[int, T | Failure] = {}
        for wanted in range(len(items)):
            while wanted not in results:
                while waiting and len(running) < self.width and len(results) < _MOST_AHEAD:
                    batch = waiting.popleft()
                    running[self.submit(task, items[batch.start : batch.stop])] = batch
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


class Cores(Remote):
    def __init__(self, jobs: int) -> None:
        self.jobs, self.width = jobs, 3 * jobs
        self._pool: Any = None

    def submit(self, task: Task[Item, T], items: Sequence[Item]) -> "Future[list[T]]":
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
            future: Future[list[T]] = self._pool.submit(do_batch, task, items)
        except BrokenExecutor as error:
            future = Future()
            future.set_exception(error)
        return future

    def recover(self, task: Task[Item, T], item: Item, error: BaseException) -> T | Failure:
        """A crash takes all unfinished items with it. Try each alone, to find the one to blame."""
        if not isinstance(error, BrokenExecutor):
            raise error
        if self._pool is not None and self.submit(iter, []).exception():
            self.close()
        alone = self.submit(task, [item])
        if alone.exception():
            self.close()
            return Failure(_CRASHED)
        return alone.result()[0]

    def close(self, *, abruptly: bool = False) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=abruptly)
            self._pool = None


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
