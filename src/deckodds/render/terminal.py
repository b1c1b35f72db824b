"""Writes a document as plain text that fits a terminal."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from deckodds.errors import cells_wide
from deckodds.render.document import Bar, Block, Cell, Column, Heading, Table, Text
from deckodds.render.values import visible

GAP = "  "
BAR_WIDTHS = 10, 24
NARROWEST_TEXT = 16

_BOLD, _DIM, _BLUE = "1", "2", "36"
_STAND_INS = {"…": "...", "±": "+/-", "×": "x", "−": "-", "–": "-", "’": "'", "≥": ">=", "≤": "<=", "→": "->"}
_UP_TO_POINT = re.compile(r"\D*[\d,]*")


class Screen(NamedTuple):
    width: int = 100
    colour: bool = False
    encoding: str = "utf-8"
    folds: bool = False
    """Whether a line that is too long is broken, as on a terminal, and so must be avoided."""

    def can_show(self, text: str) -> bool:
        try:
            text.encode(self.encoding)
        except (UnicodeError, LookupError):
            return False
        return True

    def safe(self, text: str, keep: str = "") -> str:
        """The text with nothing that could steer the terminal, or that it cannot encode."""
        text = visible(text, keep)
        if text.isascii() or self.can_show(text):
            return text
        return "".join(char if self.can_show(char) else _STAND_INS.get(char, ascii(char)[1:-1]) for char in text)

    def styled(self, text: str, style: str | None) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour and style and text.strip() else text


def as_text(blocks: Sequence[Block], screen: Screen) -> str:
    lines: list[str] = []
    for index, block in enumerate(blocks):
        if index and _stands_apart(blocks[index - 1], block):
            lines.append("")
        if isinstance(block, Table):
            lines += _table(block, screen)
        else:
            style = _BOLD if isinstance(block, Heading) else _DIM if block.quiet else None
            lines += [screen.styled(line, style) for line in _wrapped(screen.safe(block.text), screen.width)]
    return "".join(f"{line}\n" for line in lines)


def _stands_apart(earlier: Block, block: Block) -> bool:
    """Whether a blank line goes between. A heading keeps to what follows it, and a text to the next."""
    if isinstance(earlier, Heading):
        return isinstance(block, Heading)
    return not (isinstance(earlier, Text) and isinstance(block, Text))


def _wrapped(text: str, width: int) -> list[str]:
    """Broken at spaces only, so that a number stays whole."""
    if cells_wide(text) <= width:
        return [text]
    first, *words = text.split(" ")
    lines = [first]
    for word in words:
        if lines[-1].strip() and cells_wide(lines[-1]) + 1 + cells_wide(word) > width:
            lines.append(word)
        else:
            lines[-1] += " " + word
    return lines


class _Strip:
    """One column, measured."""

    def __init__(self, column: Column, cells: Sequence[Cell], screen: Screen) -> None:
        self.column = column
        self.title = screen.safe(column.title)
        self.bars = [cell if isinstance(cell, Bar) else None for cell in cells]
        self.has_bars = any(self.bars)
        self.texts = [screen.safe(cell) if isinstance(cell, str) else "" for cell in cells]
        if column.align == "point":
            self.texts = _on_points(self.texts)
        self.content = max([BAR_WIDTHS[0] * self.has_bars, *map(cells_wide, self.texts)])
        self.width = max(self.content, cells_wide(self.title))

    def narrow(self, width: int, wrap_cells: bool) -> None:
        """Come as near to this width as wrapping the title, and perhaps the cells, allows."""
        texts = [self.title, *self.texts] if wrap_cells else [self.title]
        longest = max(cells_wide(line) for text in texts for line in _wrapped(text, width))
        self.width = min(self.width, max(longest, 0 if wrap_cells else self.content))

    def lines(self, text: str, style: str | None, screen: Screen) -> list[str]:
        padded = []
        for line in _wrapped(text, self.width):
            room = " " * (self.width - cells_wide(line))
            body = line.rstrip()
            styled = screen.styled(body, style) + line[len(body) :]
            padded.append(styled + room if self.column.align == "left" else room + styled)
        return padded

    def row(self, index: int, screen: Screen) -> list[str]:
        if bar := self.bars[index]:
            return self.lines(_bar(bar.share, self.width, screen), _BLUE, screen)
        return self.lines(self.texts[index], _BOLD if self.column.strong else None, screen)


def _on_points(texts: list[str]) -> list[str]:
    """Padded so that the units of each text's first number stand under each other."""
    heads = [cells_wide(match[0]) if (match := _UP_TO_POINT.match(text)) else 0 for text in texts]
    furthest = max(heads, default=0)
    moved = [" " * (furthest - head) + text for head, text in zip(heads, texts, strict=True)]
    width = max(map(cells_wide, moved), default=0)
    return [text + " " * (width - cells_wide(text)) for text in moved]


def _bar(share: float, width: int, screen: Screen) -> str:
    eighths = round(min(1, max(0, share)) * width * 8)
    if not screen.can_show("▏█"):
        return "#" * round(eighths / 8)
    return "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()


def _table(table: Table, screen: Screen) -> Iterator[str]:
    strips = [_Strip(column, [row[i] for row in table.rows], screen) for i, column in enumerate(table.columns)]
    _fit(strips, screen.width)
    for number, band in enumerate(_bands(strips, table.keys, screen.width) if screen.folds else [strips]):
        if number:
            yield ""
        if any(strip.title for strip in band):
            yield from _joined(band, [strip.lines(strip.title, _DIM, screen) for strip in band], from_bottom=True)
        for index in range(len(table.rows)):
            yield from _joined(band, [strip.row(index, screen) for strip in band])


def _width(strips: Sequence[_Strip]) -> int:
    return sum(strip.width + len(GAP) for strip in strips) - len(GAP)


def _bands(strips: list[_Strip], keys: int, width: int) -> Iterator[list[_Strip]]:
    """As many columns at a time as fit beside the keys."""
    band = strips[:keys]
    for strip in strips[keys:]:
        if 0 < keys < len(band) and _width([*band, strip]) > width:
            yield band
            band = strips[:keys]
        band.append(strip)
    yield band


def _fit(strips: list[_Strip], width: int) -> None:
    """Makes room by wrapping titles, leaving out spare columns and wrapping texts. What is left goes to the bars."""

    def excess() -> int:
        return _width(strips) - width

    for strip in sorted(strips, key=lambda strip: strip.content - strip.width):
        if excess() > 0:
            strip.narrow(max(strip.content, NARROWEST_TEXT), wrap_cells=False)
    for strip in sorted(strips, key=lambda strip: -strip.column.spare):
        if strip.column.spare and excess() > 0:
            strips.remove(strip)
    for strip in sorted(strips, key=lambda strip: -strip.width):
        if excess() > 0 and strip.column.align == "left":
            strip.narrow(max(strip.width - excess(), NARROWEST_TEXT + 6), wrap_cells=True)
    for strip in strips:
        if excess() > 0:
            strip.narrow(strip.content, wrap_cells=False)
        elif strip.has_bars:
            strip.width = min(BAR_WIDTHS[1], strip.width - excess())


def _joined(strips: Sequence[_Strip], cells: Sequence[list[str]], from_bottom: bool = False) -> Iterator[str]:
    """The lines of one row, whose cells may each take several."""
    height = max(map(len, cells), default=0)
    filled = []
    for strip, lines in zip(strips, cells, strict=True):
        blanks = [" " * strip.width] * (height - len(lines))
        filled.append(blanks + lines if from_bottom else lines + blanks)
    for parts in zip(*filled, strict=True):
        yield GAP.join(parts).rstrip()
