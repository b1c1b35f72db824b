"""Puts panels on one page, and saves it. Nothing here touches pyplot, so it needs no display."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from deckodds.render.plot.axes import draw, height_of, label
from deckodds.render.plot.panels import Panel

MOST_PANELS = 12
PANEL_WIDTH = 7.2

_FONT = "DejaVu Sans"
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
def _styled(fonts: Sequence[str] = ()) -> Iterator[None]:
    with matplotlib.rc_context({**_STYLE, "font.family": [_FONT, *fonts, "sans-serif"]}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")  # See the caption.
        yield


def _fonts_for(text: str) -> tuple[list[str], set[str]]:
    """Installed fonts for the letters that the usual one lacks, and the letters that none has."""

    def lacked(path: str, letters: set[str]) -> set[str]:
        font = FT2Font(path)
        return {letter for letter in letters if not font.get_char_index(ord(letter))}

    fonts, missing = [], lacked(font_manager.findfont(_FONT), set(filter(str.isprintable, text)))
    for path in sorted(font_manager.findSystemFonts() if missing else (), key=_plainest_first):
        with suppress(OSError, RuntimeError):  # a font that cannot be read, or drawn at any size
            if missing and (still := lacked(path, missing)) != missing:
                font_manager.fontManager.addfont(path)
                fonts.append(FT2Font(path).family_name)
                missing = still
    return fonts, missing


def _plainest_first(path: str) -> tuple[bool, bool, int]:
    name = path.lower()
    return any(style in name for style in ("bold", "italic", "oblique")), "sans" not in name, len(name)


def figure_of(panels: Sequence[Panel], caption: str, draws_letters: bool) -> Figure:
    """An SVG file does not draw its letters, but leaves that to the viewer."""
    if len(panels) > MOST_PANELS:
        caption += f" These are the first {MOST_PANELS} of {len(panels):,} pictures."
        panels = panels[:MOST_PANELS]
    figure = _laid_out(panels, caption, ())
    fonts, missing = _fonts_for("".join(text.get_text() for text in figure.findobj(Text)))
    if missing and draws_letters:
        caption += " Boxes stand for letters that no installed font has: install one, or save the plot as SVG."
    return _laid_out(panels, caption, fonts) if fonts or missing else figure


def _laid_out(panels: Sequence[Panel], caption: str, fonts: Sequence[str]) -> Figure:
    across = 1 if len(panels) <= 2 else 2
    heights = [max(map(height_of, panels[start : start + across])) for start in range(0, len(panels), across)]
    with _styled(fonts):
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
