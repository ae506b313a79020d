"""The same work on a Dask cluster whose workers see the same files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial

from threadpoolctl import threadpool_limits

from praatprosody import registry
from praatprosody.corpus.workers import Failure, Item, Remote, T, Task, do_batch
from praatprosody.errors import ProsodyError, one_line


class Cluster(Remote):
    """`plugins` has the fingerprint that each worker's copy of each plugin must have."""

    def __init__(self, address: str, plugins: dict[tuple[registry.Kind, str], str]) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise ProsodyError(
                '`scheduler=` needs Dask. Install praatprosody with the extra "cluster".'
            ) from None
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
            self._client.wait_for_workers(1, timeout=60)
        except (OSError, ValueError, RuntimeError) as error:
            raise ProsodyError(
                f"No Dask scheduler with a worker answers at {address} ({one_line(error)}). "
                "Start them, or check `scheduler=`."
            ) from None
        self._executor = self._client.get_executor(pure=False)
        self._plugins = plugins

    def map(
        self,
        task: Task[Item, T],
        items: Sequence[Item],
        sizes: Sequence[int],
        finished: Callable[[int], None],
    ) -> Iterator[T | Failure]:
        self.width = max(3 * sum(self._client.nthreads().values()), 8)
        return super().map(partial(_with_same_plugins, self._plugins, task), items, sizes, finished)

    def submit(self, task: Task[Item, T], items: Sequence[Item]) -> "Future[list[T]]":
        # Wrapped, so that Dask does not take the items apart in search of tasks.
        future: Future[list[T]] = self._executor.submit(_call, partial(do_batch, task, items))
        return future

    def recover(self, task: Task[Item, T], item: Item, error: BaseException) -> T | Failure:
        """Dask has tried the batch on other workers already. Try each of its items alone."""
        alone = self.submit(task, [item])
        if again := alone.exception():
            return Failure(
                f"The cluster could not analyse this file ({one_line(again)}). Check it."
            )
        return alone.result()[0]

    def close(self, *, abruptly: bool = False) -> None:
        self._client.close()


def _call(task: Callable[[], T]) -> T:
    threadpool_limits(1)  # for good, as a worker's threads would undo each other's limits
    return task()


def _with_same_plugins(
    plugins: dict[tuple[registry.Kind, str], str], task: Task[Item, T], items: Sequence[Item]
) -> Iterable[T | Failure]:
    for (kind, spec), wanted in plugins.items():
        name = spec.partition(":")[0]
        present = name in registry.names(kind)
        if not present or registry.fingerprint(kind, spec) != wanted:
            refusal = Failure(
                f'A worker refused this file: its plugin "{name}" is '
                f"{'different' if present else 'missing'}. Install the same plugins on all workers."
            )
            return [refusal] * len(items)
    return task(items)
