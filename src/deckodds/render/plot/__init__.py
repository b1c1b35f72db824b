"""Draws results with matplotlib, which is imported only here."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from deckodds.answers.run import AnyRuns
from deckodds.errors import InputError
from deckodds.extras import require
from deckodds.files import write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from deckodds.render.plot.panels import Panel

SUFFIXES = (".png", ".svg", ".pdf")


def check_plot(file: Path | None) -> None:
    """Raise now what would stop a plot from being made."""
    if file and file.suffix.lower() not in SUFFIXES:
        raise InputError(f"cannot draw {file}: the name of a plot must end in .png, .svg or .pdf")
    require("matplotlib", "plot", "a plot")


def plot(results: AnyRuns, file: str | os.PathLike[str] | None = None, chosen: Sequence[Panel] | None = None) -> Figure:
    path = None if file is None else Path(file)
    check_plot(path)
    from deckodds.render.plot.choose import panels
    from deckodds.render.plot.figure import as_bytes, figure_of
    from deckodds.render.report import method_and_settings, notes_on_play

    chosen = panels(results) if chosen is None else chosen
    if not chosen:
        raise InputError("there is nothing to plot: no question was reached")
    caption = " ".join([method_and_settings(results), *notes_on_play(results)])
    figure = figure_of(chosen, caption, not path or path.suffix.lower() != ".svg")
    if path:
        write_whole(path, as_bytes(figure, path.suffix.lower()[1:]))
    return figure
