"""What the commands that answer models share: their options, and the way from work to output."""

import functools
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, fields
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from deckodds.api import checked_control
from deckodds.cli.output import complain, print_text, screen_of
from deckodds.cli.progress import progress_bar
from deckodds.control import Control
from deckodds.files import check_writable, write_whole
from deckodds.render import render
from deckodds.render.document import Block, Text
from deckodds.results import Interrupted, Sweep

_MOMENT = 1.0
FORMATS = {"table": ".txt", "json": ".json", "csv": ".csv", "markdown": ".md"}


@dataclass(frozen=True)
class Session:
    method: str
    trials: int | None
    precision: float | None
    seed: int | None
    jobs: int | None
    time_limit: float | None
    memory_limit: float | None
    convergence: bool
    engine: str
    verify: bool
    cluster: str | None
    format: str
    output: Path | None
    plot: Path | None

    @contextmanager
    def working(self) -> Iterator[dict[str, Any]]:
        """Gives the keywords for `Model.run` or `Model.sweep`. After Ctrl-C it shows what had been answered."""
        self._check_files()
        names = "method", "trials", "precision", "seed", "jobs", "time_limit", "convergence", "engine", "verify"
        options = {name: getattr(self, name) for name in (*names, "memory_limit")}
        try:
            with ExitStack() as stack:
                if self.cluster is not None:
                    from deckodds.runs.cluster import cluster_executor

                    options["executor"] = stack.enter_context(cluster_executor(self.cluster))
                self.clock.progress = stack.enter_context(progress_bar())
                yield options | {"progress": self.clock.progress}
        except Interrupted as interrupt:
            if interrupt.results:  # On the screen only: a part must not replace a whole file.
                self._warn(interrupt.results)
                print_text(
                    render(interrupt.results, self.format, screen=screen_of(sys.stdout), warnings=False), self.format
                )
            raise

    def show(
        self,
        results: Sweep,
        *,
        body: Sequence[Block] | None = None,
        after: Sequence[Block] = (),
        fields: Mapping[str, object] | None = None,
        csv: str | None = None,
    ) -> None:
        """Print or write the results, and plot them. `csv` replaces their own, and the rest is as for `render`."""
        self._warn(results)
        if (self.trials or self.precision) and self.method == "auto" and all(r.method == "exact" for r in results):
            after = [Text("No trials were needed. To simulate anyway, use --method simulate.", quiet=True), *after]
        screen = None if self.output else screen_of(sys.stdout)
        with self._printing(results).running():
            text = render(results, self.format, body=body, after=after, fields=fields, screen=screen, warnings=False)
        text = csv if csv and self.format == "csv" else text
        if self.output:
            write_whole(self.output, text.encode("utf-8"))
        else:
            print_text(text, self.format)
        if self.plot:
            results.plot(self.plot)

    def _printing(self, results: Sweep) -> Control:
        """Printing gets the time that is left, or a moment. Trials that used up the time are never lost to it."""
        control = Control(self.time_limit)
        control.deadline = max(self.clock.deadline, time.monotonic() + _MOMENT)
        return Control() if any(result.cut_short for result in results) else control

    @functools.cached_property
    def clock(self) -> Control:
        return checked_control(self.time_limit, None, self.memory_limit)

    def _warn(self, results: Sweep) -> None:
        if self.format != "json":
            for warning in results.warnings:
                complain(f"warning: {warning}")

    def _check_files(self) -> None:
        """Refuse before the work what would fail after it."""
        for path in filter(None, (self.output, self.plot)):
            check_writable(path)
        if self.plot:
            from deckodds.render.plot import check_plot

            check_plot(self.plot)


def _count(text: str) -> int:
    """A whole number, also as 1e6 or 1,000,000."""
    with suppress(ArithmeticError, ValueError):
        number = Decimal(text.replace(",", ""))
        if number.adjusted() < 100 and number == int(number):
            return int(number)
    raise click.BadParameter(f"{text!r} is not a whole number.")


FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
engine_option = click.option(
    "--engine",
    type=click.Choice(["auto", "compiled", "plain"]),
    default="auto",
    help="auto, the default, compiles what it can, and runs any other model as plain Python.",
)
_OPTIONS = (
    click.option(
        "--method",
        type=click.Choice(["auto", "exact", "numeric", "simulate"]),
        default="auto",
        help="exact gives fractions, numeric certain bounds, and simulate a sample. auto, the default, takes for each "
        "question the first that a few seconds' work can do.",
    ),
    click.option("--trials", type=_count, metavar="N", help="How many plays a simulation makes, such as 1e7."),
    click.option(
        "--precision", type=float, metavar="E", help="Keep each 95% interval, or numeric bound, within E each way."
    ),
    click.option("--seed", type=int, metavar="S", help="The same seed gives the same counts, on any number of cores."),
    click.option("--jobs", type=int, metavar="N", help="How many cores to use. The default is all."),
    click.option("--time-limit", type=float, metavar="SECONDS", help="Stop then. A simulation gives what it has."),
    click.option(
        "--memory-limit",
        type=float,
        metavar="MB",
        help="The most that a count may take. The default is half of the machine's.",
    ),
    click.option("--convergence", is_flag=True, help="Simulate, and show the estimate at 10, 100, 1,000... trials."),
    engine_option,
    click.option(
        "--verify", is_flag=True, help="Also run a compiled model as plain Python, and fail if they disagree."
    ),
    click.option("--cluster", metavar="ADDRESS", help="Share the work out through this Dask scheduler."),
    click.option("--format", type=click.Choice(list(FORMATS)), help="The default is table, or fits --output's name."),
    click.option("--output", "-o", type=FILE, help="Write the answers to this file."),
    click.option("--plot", type=FILE, help="Also draw the answers, in a .png, .svg or .pdf file."),
)


def session_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the shared options to a command, which gets them as its `session`."""

    @functools.wraps(command)
    def with_session(**arguments: Any) -> None:
        shared = {field.name: arguments.pop(field.name) for field in fields(Session)}
        suffix = shared["output"].suffix.lower() if shared["output"] else None
        shared["format"] = shared["format"] or next((name for name in FORMATS if FORMATS[name] == suffix), "table")
        command(session=Session(**shared), **arguments)

    return functools.reduce(lambda wrapped, option: option(wrapped), reversed(_OPTIONS), with_session)
