"""A progress bar on standard error, for long work on a terminal."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from deckodds.cli.output import is_terminal, screen_of
from deckodds.control import Progress

DELAY = 0.7
REFRESH = 0.1


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """What the engines report to. The bar is drawn by a thread, so it moves however seldom they do."""
    if not is_terminal(sys.stderr):
        yield None
        return
    bar = _Bar()
    bar.start()
    try:
        yield bar.report
    finally:
        bar.finished.set()
        bar.join()


class _Bar(threading.Thread):
    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.finished = threading.Event()
        self.state: tuple[str, float | None] = "working", None

    def report(self, doing: str, share: float | None) -> None:
        self.state = doing, share

    def run(self) -> None:
        if self.finished.wait(DELAY):
            return
        from rich import progress
        from rich.console import Console

        columns = (
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
        )
        console = Console(stderr=True)
        with progress.Progress(*columns, console=console, transient=True, auto_refresh=False) as display:
            display.add_task("", total=None)
            (task,) = display.tasks
            while not self.finished.is_set():
                doing, share = self.state
                task.description = screen_of(sys.stderr).safe(doing)
                task.total, task.completed = (None, 0) if share is None else (1, min(share, 0.99))
                display.refresh()
                self.finished.wait(REFRESH)
