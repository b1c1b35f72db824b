"""Writes a tree as Graphviz DOT or as Mermaid, in both of which users' text stays text."""

import textwrap
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from deckodds.errors import InputError
from deckodds.explain.working.tree import Tree
from deckodds.render.values import visible

_WIDTH = 44
_LONGEST_LINE = 130
_BEST = "#0072b2"
_LOOKS = {  # DOT's shape, Mermaid's brackets, the fill, and whether the outline is dashed
    "chance": ("ellipse", ("([", "])"), "#fdf0d5", False),
    "face down": ("ellipse", ("([", "])"), "#d9d9d9", True),
    "choice": ("box", ("[", "]"), "#d6e9f8", False),
    "end": ("note", ("(", ")"), "#ffffff", False),
    "passed over": ("box", ("(", ")"), "#ffffff", True),
    "cut": ("box", ("(", ")"), "#f3f3f3", True),
}


def writer_for(path: Path) -> Callable[[Tree], str]:
    writers = {".dot": as_dot, ".gv": as_dot, ".mmd": as_mermaid, ".md": _as_fenced_mermaid}
    if path.suffix.lower() not in writers:
        hint = "end its name with .dot or .gv for Graphviz, or with .mmd or .md for Mermaid"
        raise InputError(f"cannot tell how to write a tree to {path}", hint=hint)
    return writers[path.suffix.lower()]


def _lines(texts: Iterable[str], width: int = _WIDTH) -> Iterator[str]:
    for text in map(visible, texts):
        yield from textwrap.wrap(text if len(text) <= _LONGEST_LINE else text[: _LONGEST_LINE - 1] + "…", width)


def _dot(texts: Iterable[str], width: int = _WIDTH) -> str:
    r"""Graphviz acts on backslashes and on entities.

    >>> print(_dot(['say "a\\N" &lt;', "b"]))
    "say \"a\\N\" &amp;lt;\nb"
    """
    safe = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in _lines(texts, width))
    return '"' + "\\n".join(safe) + '"'


def as_dot(tree: Tree) -> str:
    font = 'fontname="Helvetica", fontsize=11'
    lines = [
        f"graph [rankdir=LR, nodesep=0.4, {font}, label={_dot(tree.notes, _LONGEST_LINE)}]",
        f"node [{font}]",
        f"edge [{font}]",
    ]
    for number, node in enumerate(tree.nodes):
        shape, _, fill, dashed = _LOOKS[node.kind]
        style = f'style="filled{",dashed" * dashed}", fillcolor="{fill}"'
        lines.append(f"n{number} [label={_dot(node.lines)}, shape={shape}, {style}]")
        if node.parent is not None:
            look = f', penwidth=2.5, color="{_BEST}"' if node.best else ", style=dashed" * (not node.chance)
            lines.append(f"n{node.parent} -> n{number} [label={_dot(node.edge)}{look}]")
    for a, b in (pair for numbers in tree.same_sight for pair in pairwise(numbers)):
        lines.append(f"n{a} -> n{b} [style=dotted, dir=none, constraint=false]")
    return "digraph plays {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _mermaid(texts: Iterable[str], width: int = _WIDTH) -> str:
    """Mermaid reads labels as Markdown and HTML, so all but the plainest characters go by number.

    >>> print(_mermaid(['<b>"a"', "1/3"]))
    "#60;b#62;#34;a#34;<br/>1/3"
    """
    safe = ("".join(c if c.isalnum() or c in " ,/" else f"#{ord(c)};" for c in line) for line in _lines(texts, width))
    return '"' + ("<br/>".join(safe) or " ") + '"'


def as_mermaid(tree: Tree) -> str:
    lines = []
    for number, node in enumerate(tree.nodes):
        _, (left, right), _, _ = _LOOKS[node.kind]
        lines.append(f"n{number}{left}{_mermaid(node.lines)}{right}:::{_class(node.kind)}")
        if node.parent is not None:
            arrow = "==>" if node.best else "-->" if node.chance else "-.->"
            lines.append(f"n{node.parent} {arrow}|{_mermaid(node.edge)}| n{number}")
    lines.append(f"notes[{_mermaid(tree.notes, _LONGEST_LINE)}]:::{_class('end')}")
    for kind, (_, _, fill, dashed) in _LOOKS.items():
        lines.append(f"classDef {_class(kind)} fill:{fill},color:#000,stroke:#333{',stroke-dasharray:4' * dashed}")
    return "flowchart LR\n" + "".join(f"  {line}\n" for line in lines)


def _class(kind: str) -> str:
    """`end` is a keyword."""
    return "is" + kind.title().replace(" ", "")


def _as_fenced_mermaid(tree: Tree) -> str:
    return f"```mermaid\n{as_mermaid(tree)}```\n"
