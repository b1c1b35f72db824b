"""Puts advice that names a command-line flag in the words of the page."""

from __future__ import annotations

import re

_REWRITES = (
    (r'--[a-z-]+(?: "[^"]*")? \(in load: (.*?["}e])\)', r"the reading option \1"),
    (r"--format csv lists", "The CSV download lists"),
    (r"raise --trials or ", ""),
    (r"--method exact", "the method Exact"),
    (r"--method simulate", "the method Simulate"),
    (r"--strategy\b", "the Strategy view"),
    (r"The CSV and JSON formats hold", "The CSV download holds"),
    (r"`deckodds run` shows", "the Answer view shows"),
    (r"raise --time-limit", "start deckodds serve with a higher --time-limit"),
    (r"ask for some with --want", "add a want"),
)


def for_page(text: str) -> str:
    """
    >>> for_page("to keep it in the deck, give --no-sideboard (in load: sideboard=False)")
    'to keep it in the deck, give the reading option sideboard=False'
    """
    for pattern, words in _REWRITES:
        text = re.sub(pattern, words, text)
    return text
