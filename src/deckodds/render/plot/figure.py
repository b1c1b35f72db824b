"""Puts panels on one page, and saves it. Nothing here touches pyplot, so it needs no display."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure

from deckodds.render.plot.axes import draw, height_of, label
from deckodds.render.plot.panels import Panel

MOST_PANELS = 12
PANEL_WIDTH = 7.2

_WIDE_FONTS = ("Noto Sans CJK JP", "Hiragino Sans", "PingFang SC", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic")
_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": "#777777",
    "axes.formatter.useoffset": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "text.parse_math": True,  # `label` escapes every dollar sign, and this turns them back.
    "text.usetex": False,
}


class Picture(Figure):
    """A figure that shows itself in a notebook."""

    def _repr_png_(self) -> bytes:
        return as_bytes(self, "png", dpi=100)


@contextmanager
def _styled() -> Iterator[None]:
    installed = set(font_manager.get_font_names())
    fonts = ["DejaVu Sans", *(name for name in _WIDE_FONTS if name in installed), "sans-serif"]
    with matplotlib.rc_context({**_STYLE, "font.family": fonts}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def figure_of(panels: Sequence[Panel], caption: str) -> Figure:
    if len(panels) > MOST_PANELS:
        caption += f" These are the first {MOST_PANELS} of {len(panels):,} pictures."
        panels = panels[:MOST_PANELS]
    across = 1 if len(panels) <= 2 else 2
    heights = [max(map(height_of, panels[start : start + across])) for start in range(0, len(panels), across)]
    with _styled():
        figure = Picture(figsize=(PANEL_WIDTH * across, sum(heights) + 0.3), layout="constrained")
        parts = figure.subfigures(len(heights), across, squeeze=False, height_ratios=heights)
        for index, (part, panel) in enumerate(zip(parts.flat, panels, strict=False)):
            height = height_of(panel)
            if spare := heights[index // across] - height:
                part = part.subfigures(2, 1, height_ratios=[height, spare])[0]
            draw(part.subplots(), panel)
        figure.supxlabel(label(caption, 100 * across), x=0.01, ha="left", fontsize="small", color="#555555")
    return figure


def as_bytes(figure: Figure, format: str, dpi: int = 150) -> bytes:
    data = io.BytesIO()
    with _styled():
        figure.savefig(data, format=format, dpi=dpi, bbox_inches="tight", pad_inches=0.15)
    return data.getvalue()
