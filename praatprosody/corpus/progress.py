"""A progress bar with the time left, where somebody is watching."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager


@contextmanager
def progress(
    stage: str, sizes: Sequence[int], *, quiet: bool, listener: Callable[[str, float], None] | None
) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with the index of each finished item."""
    total, done = sum(sizes) or 1, 0
    with ExitStack() as stack:
        bar = None
        if not quiet and len(sizes) > 1 and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
            task = bar.add_task(stage, total=total)

        def finished(index: int) -> None:
            nonlocal done
            done += sizes[index]
            if bar:
                bar.update(task, completed=done)
            if listener:
                listener(stage, done / total)

        yield finished
