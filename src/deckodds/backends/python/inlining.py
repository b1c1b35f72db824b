"""Folds each generated name that is read once into the line that reads it.

That saves a store and a load, and lets `and`, `or` and the arms of a condition skip what they do not need.
"""

from __future__ import annotations

import re
from collections import Counter

NAME = re.compile(r"\bv\d+\b")
_ASSIGNMENT = re.compile(r" *(v\d+) = (.*)")
_LONGEST = 160
"""Characters in a folded expression, which also limits how deeply brackets nest."""


def inlined(text: str) -> str:
    """Each `v` name must be set once, by a pure expression. Nothing is moved into a loop or function.

    >>> print(inlined("v1 = a + b\\nv2 = v1 * 2\\nv3 = v2 < c\\nreturn v3, v2"))
    v2 = (a + b) * 2
    return (v2 < c), v2
    """
    lines = text.split("\n")
    mentions = Counter(NAME.findall(text))
    waiting: dict[str, tuple[int, int]] = {}  # each name's line, and the line of the loop around it
    loops = [(-1, -1)]  # indent and line
    for number, line in enumerate(lines):
        indent = len(line) - len(line.lstrip())
        while loops[-1][0] >= indent:
            loops.pop()
        for name in NAME.findall(line):
            source, loop = waiting.pop(name, (0, None))
            if loop == loops[-1][1]:
                at = next(found for found in NAME.finditer(line) if found[0] == name)
                line = f"{line[: at.start()]}({lines[source].partition(' = ')[2]}){line[at.end() :]}"
                lines[source] = ""
        lines[number] = line
        if line.startswith(("for ", "def "), indent):
            loops.append((indent, number))
        elif (found := _ASSIGNMENT.match(line)) and mentions[found[1]] == 2 and len(found[2]) < _LONGEST:
            waiting[found[1]] = number, loops[-1][1]
    return "\n".join(filter(None, lines))
