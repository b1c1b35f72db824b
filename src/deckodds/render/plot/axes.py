"""Draws each kind of panel. Lines differ in shape as well as in colour, and every text goes through `label`."""

import math
import textwrap
from collections.abc import Sequence
from itertools import chain, cycle, repeat
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, MaxNLocator

from deckodds.render.numbers import decimal, percent
from deckodds.render.plot.panels import Bars, Converging, Curves, HeatMap, Histogram, Mark, Panel
from deckodds.render.values import visible

BLUE, VERMILION, INK = "#0072b2", "#d55e00", "#222222"
COLOURS = (BLUE, VERMILION, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK, "#888888")
"""After Okabe and Ito's palette for colour-blind readers."""

MARKERS = "os^DvPX*<>dh"
NAME_WIDTH = 30
LONGEST_TEXT = 400


def label(text: str, width: int = 62) -> str:
    """Users' text, wrapped so that it is not clipped, and never read as a formula."""
    text = visible(text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 1] + "…")
    return textwrap.fill(text, width).replace("$", r"\$")


def _lines(text: str, width: int = 62) -> int:
    return label(text, width).count("\n") + 1


def height_of(panel: Panel) -> float:
    """In inches."""
    title = 0.22 * _lines(panel.title)
    if isinstance(panel, Bars):
        tallest = max(_lines(name, NAME_WIDTH) for name, _ in panel.bars)
        return title + 0.9 + len(panel.bars) * (0.14 + 0.17 * tallest)
    if isinstance(panel, Curves):
        return title + max(3.9, 0.22 * sum(_lines(line.name, NAME_WIDTH - 6) for line in panel.lines))
    return title + (4.8 if isinstance(panel, HeatMap) else 3.7)


def draw(axes: Axes, panel: Panel) -> None:
    if panel.title:  # From the edge of the page, since long names may push the axes far to the right.
        axes.figure.suptitle(label(panel.title), x=0.01, ha="left", fontweight="bold")
    match panel:
        case Curves():
            _curves(axes, panel)
        case Converging():
            _converging(axes, panel)
        case Bars():
            _bars(axes, panel)
        case Histogram():
            _histogram(axes, panel)
        case HeatMap():
            _heat_map(axes, panel)


def _measure(axis: Axis, is_chance: bool, grid: bool = True) -> None:
    """Makes this the axis of chances or of means."""
    axis.set_label_text("chance" if is_chance else "mean")
    axis.grid(grid)
    if is_chance:
        axis.set_major_formatter(FuncFormatter(lambda share, _: f"{decimal(round(float(share) * 100, 300), 8)}%"))


def _counts(axis: Axis, name: str, positions: Sequence[float]) -> None:
    axis.set_label_text(label(name))
    whole = all(position % 1 == 0 for position in positions)
    axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=whole))


def _ends(marks: Sequence[Mark]) -> tuple[list[float], list[float]]:
    ends = [mark.interval or (mark.value, mark.value) for mark in marks]
    return [low for low, _ in ends], [high for _, high in ends]


def _errors(marks: Sequence[Mark]) -> list[list[float]] | None:
    if not any(mark.interval for mark in marks):
        return None
    return [[abs(end - mark.value) for end, mark in zip(ends, marks, strict=True)] for ends in _ends(marks)]


def _line(axes: Axes, points: Sequence[tuple[float, Mark]], colour: str, marker: str, dashes: str = "-") -> Any:
    """With its band of 95% intervals, where it has any."""
    places, marks = [place for place, _ in points], [mark for _, mark in points]
    if any(mark.interval for mark in marks):
        axes.fill_between(places, *_ends(marks), color=colour, alpha=0.2, linewidth=0)
    values = [mark.value for mark in marks]
    every = len(places) // 30 + 1
    return axes.plot(places, values, color=colour, linestyle=dashes, marker=marker, markersize=5, markevery=every)[0]


def _legend(axes: Axes, entries: Sequence[tuple[Any, str]], **where: Any) -> None:
    """The texts are set afterwards, because matplotlib drops a name that starts with an underscore."""
    legend = axes.legend([handle for handle, _ in entries], ["-"] * len(entries), **where)
    for text, (_, name) in zip(legend.get_texts(), entries, strict=True):
        text.set_text(label(name, NAME_WIDTH - 6))


def _curves(axes: Axes, panel: Curves) -> None:
    styled = zip(panel.lines, cycle(COLOURS), cycle(MARKERS), chain("-" * len(COLOURS), repeat("--")))
    entries = [(_line(axes, line.points, colour, marker, dashes), line.name) for line, colour, marker, dashes in styled]
    _counts(axes.xaxis, panel.across, [place for line in panel.lines for place, _ in line.points])
    _measure(axes.yaxis, panel.is_chance)
    if panel.is_chance:
        _within_chances(axes)
    if [line.name for line in panel.lines] != [panel.title]:
        _legend(axes, entries, loc="upper left", bbox_to_anchor=(1.01, 1))


def _within_chances(axes: Axes) -> None:
    """Starts at 0 where that is near, and shows no tick below 0% or above 100%."""
    low, high = axes.get_ylim()
    low = 0 if low < high / 3 else low
    axes.set_yticks([tick for tick in MaxNLocator(8, steps=[1, 2, 5, 10]).tick_values(low, high) if 0 <= tick <= 1])
    axes.set_ylim(low - high / 50 * (low == 0), high)


def _converging(axes: Axes, panel: Converging) -> None:
    entries = [(_line(axes, panel.points, BLUE, "o"), "estimate")]
    entries += [(band, "95% interval") for band in axes.collections]
    if panel.exact:
        entries.append((axes.axhline(panel.exact.value, color=VERMILION, linestyle="--"), f"exact: {panel.exact.text}"))
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda trials, _: _short(float(trials))))
    axes.minorticks_off()
    axes.set_xlabel("trials")
    _measure(axes.yaxis, panel.is_chance)
    _legend(axes, entries, loc="best")


def _short(count: float) -> str:
    for size, word in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if count >= size:
            return f"{decimal(count / size)}\n{word}"
    return decimal(count)


def _bars(axes: Axes, panel: Bars) -> None:
    marks, rows = [mark for _, mark in panel.bars], range(len(panel.bars))
    lengths = [0 if math.isnan(mark.value) else mark.value for mark in marks]
    bars = axes.barh(rows, lengths, height=0.7, xerr=_errors(marks), color=BLUE, ecolor=INK)
    axes.bar_label(bars, [label(mark.text) for mark in marks], padding=4, fontsize="small")
    axes.set_yticks(rows, [label(name, NAME_WIDTH) for name, _ in panel.bars])
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(len(marks) - 0.4, -0.6)
    axes.margins(x=0.25)
    _measure(axes.xaxis, panel.is_chance)
    if panel.of_changes:
        axes.set_xlabel(label(panel.of_changes))
        axes.axvline(0, color=INK, linewidth=1)
        axes.use_sticky_edges = False
        axes.margins(x=0.35)
    if panel.is_chance:
        alone = len(lengths) == 1 and 0.01 < lengths[0] < 0.8  # Then it is best seen against the whole.
        axes.set_xlim(0, 1 if alone or not any(lengths) else None)
        axes.set_xticks([tick for tick in axes.get_xticks() if tick <= min(1, axes.get_xlim()[1])])


def _histogram(axes: Axes, panel: Histogram) -> None:
    places, marks = [place for place, _ in panel.bars], [mark for _, mark in panel.bars]
    width = panel.width * (0.85 if len(places) <= 60 else 1)
    bars = axes.bar(places, [mark.value for mark in marks], width, yerr=_errors(marks), color=BLUE, ecolor=INK)
    _counts(axes.xaxis, panel.across, places if panel.width <= 1 else [0])
    mean = axes.axvline(panel.mean.value, color=VERMILION, linestyle="--")
    if panel.names:
        axes.set_xticks(places, [label(name, 12) for name in panel.names])
    if 0 < len(panel.names) <= 8:
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        axes.bar_label(bars, [mark.text for mark in marks], padding=3, fontsize="small", bbox=backing)
    axes.margins(y=0.15)
    _measure(axes.yaxis, True)
    _within_chances(axes)
    axes.set_ylim(bottom=0)
    _legend(axes, [(mean, f"mean {panel.mean.text}")], loc="best")


def _heat_map(axes: Axes, panel: HeatMap) -> None:
    image = axes.imshow(panel.values, cmap="viridis", origin="lower", aspect="auto", interpolation="nearest")
    _measure(axes.figure.colorbar(image, ax=axes).ax.yaxis, panel.is_chance, grid=False)
    for axis, name, ticks in ((axes.xaxis, panel.across, panel.columns), (axes.yaxis, panel.up, panel.rows)):
        step = math.ceil(len(ticks) / 16)
        axis.set_ticks(range(0, len(ticks), step), [label(tick, 20) for tick in ticks[::step]])
        axis.set_label_text(label(name))
    if sum(len(tick.get_text()) + 1 for tick in axes.get_xticklabels()) > 60:
        axes.tick_params(axis="x", labelrotation=90)
    if len(panel.columns) <= 10 and len(panel.rows) <= 20:
        lowest, highest = image.get_clim()
        for row, values in enumerate(panel.values):
            for column, value in enumerate(values):
                if not math.isnan(value):
                    text = percent(value, 1, figures=2) if panel.is_chance else decimal(value, 3)
                    colour = "white" if value < 0.45 * lowest + 0.55 * highest else "black"
                    axes.text(column, row, text, ha="center", va="center", fontsize="x-small", color=colour)
