"""Writes a document as Markdown or HTML, in which users' text stays text."""

import re
from collections.abc import Sequence
from html import escape

from deckodds.render.document import Bar, Block, Cell, Column, Heading, Table
from deckodds.render.formula import Formula
from deckodds.render.values import visible

_INLINE_MARKS = re.compile(r"[\\`*_\[\]|~$#]|:(?=//)|(?<=www)\.")
_LIST_MARK = re.compile(r"^(\d*)([-+=.)])(?=\s|$|[-=])")
_BAR_CELLS = 16


def as_markdown(blocks: Sequence[Block]) -> str:
    return "\n".join(f"{_markdown(block)}\n" for block in blocks)


def markdown_text(text: str) -> str:
    r"""The text with nothing that Markdown would act on.

    >>> print(markdown_text("<b>a|b</b> *c*"))
    &lt;b&gt;a\|b&lt;/b&gt; \*c\*
    """
    return escape(_INLINE_MARKS.sub(r"\\\g<0>", visible(text).strip()), quote=False)


def _markdown(block: Block) -> str:
    if isinstance(block, Table):
        rows = [
            [markdown_text(column.title) for column in block.columns],
            [":--" if column.align == "left" else "--:" for column in block.columns],
            *([_markdown_cell(cell) for cell in row] for row in block.rows),
        ]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)
    if isinstance(block.text, Formula):
        return f"$$\n{block.text.tex}\n$$"
    text = markdown_text(block.text)
    return f"### {text}" if isinstance(block, Heading) else _LIST_MARK.sub(r"\1\\\2", text)


def _markdown_cell(cell: Cell) -> str:
    if isinstance(cell, Formula) and cell:
        return f"${cell.tex}$"
    return "█" * round(cell.share * _BAR_CELLS) if isinstance(cell, Bar) else markdown_text(cell)


def as_html(blocks: Sequence[Block]) -> str:
    """The classes keep a notebook from reading text between dollar signs as a formula."""
    return '<div class="deckodds tex2jax_ignore mathjax_ignore">\n' + "\n".join(map(_html, blocks)) + "\n</div>\n"


def _html_text(text: str) -> str:
    return escape(visible(text))


def _html(block: Block) -> str:
    if isinstance(block, Table):
        head = "".join(f'<th style="{_style(column)}">{_html_text(column.title)}</th>' for column in block.columns)
        rows = "\n".join(f"<tr>{''.join(map(_html_cell, block.columns, row))}</tr>" for row in block.rows)
        return f"<table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{rows}\n</tbody>\n</table>"
    if isinstance(block, Heading):
        return f"<h4>{_html_text(block.text)}</h4>"
    return ('<p style="opacity:0.7">' if block.quiet else "<p>") + f"{_html_text(block.text)}</p>"


def _style(column: Column) -> str:
    return f"text-align:{'left' if column.align == 'left' else 'right'}" + ";font-weight:bold" * column.strong


def _html_cell(column: Column, cell: Cell) -> str:
    if isinstance(cell, Bar):
        return f'<td><div style="width:{cell.share * 10:.2f}em;height:0.9em;background:#0072b2"></div></td>'
    return f'<td style="{_style(column)}">{_html_text(cell)}</td>'
