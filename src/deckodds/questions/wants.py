"""Reads a want, such as `Land=3..4` or `(Lamp and Genie) or not type:trap`, against the cards of a deck."""

import re
from dataclasses import replace
from typing import Literal

from deckodds.cards import Deck
from deckodds.decks.text import tidy, visible
from deckodds.errors import InputError
from deckodds.questions.conditions import Alike, Condition, Joined, Simple, Want
from deckodds.questions.patterns import read_pattern
from deckodds.questions.terms import Groups, Terms

MAX_LENGTH = 5_000
MAX_JOINTS = 100
_MOST_IN_NAMES = 12
"""Of those, in the names of one part."""

_AMOUNT = re.compile(r"(.*?) ?(>=|<=|==|=|>|<|≥|≤) ?(\d{1,9})(?: ?\.\. ?(\d{1,9}))?")
_JOINT = re.compile(r"([()]|(?<![^ ()])(?:and|or|not)(?![^ ()]))", re.IGNORECASE)


def parse_want(text: str, deck: Deck, groups: Groups | None = None) -> Condition:
    """`groups` gives names to lists of terms, and comes before the deck's own names and tags.

    The deck settles whether a `|`, `:`, `=`, bracket or "and" is part of a name: the longest name that it has wins.

    >>> from deckodds.cards import Card
    >>> deck = Deck({Card("Land"): 24, Card("Salt and Pepper"): 4})
    >>> parse_want("not land = 3..4 or Salt and Pepper and Land", deck).label
    '(not land=3..4) or (Salt and Pepper>=1 and Land>=1)'
    """
    return read_want(text, Terms(deck, groups or {}))


def read_want(text: str, terms: Terms) -> Condition:
    if len(text) > MAX_LENGTH:
        raise InputError(f"a want may have at most {MAX_LENGTH:,} characters")
    text = tidy(visible(text))
    return _counted(text, terms, loosely=False) or _Parser(text, terms).whole()


def read_term(text: str, terms: Terms) -> Simple:
    """Cards or a pattern, for a form that has the count in a field of its own."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"a want may have at most {MAX_LENGTH:,} characters")
    text = tidy(visible(text))
    amount = _AMOUNT.fullmatch(text)
    if not isinstance(tests := terms.split(text), str) or not isinstance(tests := terms.split(text, True), str):
        return Want(text, tests, cards=text)
    if not (found := _simple(text, terms)):
        raise terms.unknown(tests, text)
    if amount and not (isinstance(found, Want) and (found.least, found.most) == (1, None)):
        raise InputError(f"{text!r} holds a count", hint="name only the cards there, and put the count beside them")
    return found


def _counted(text: str, terms: Terms, loosely: bool) -> Want | None:
    if not isinstance(whole := terms.split(text, loosely), str):
        return Want(f"({text})>=1" if loosely and _AMOUNT.fullmatch(text) else f"{text}>=1", whole, cards=text)
    if not (amount := _AMOUNT.fullmatch(text)):
        return None
    cards = amount[1][1:-1].strip() if loosely and re.fullmatch(r"\(.*\)", amount[1]) else amount[1]
    if isinstance(tests := terms.split(cards, loosely), str):
        return None
    return Want(_label(amount), tests, *_bounds(amount), cards=cards)


def _simple(text: str, terms: Terms) -> Simple | None:
    """What the deck itself calls a card comes before every other reading."""
    if counted := _counted(text, terms, loosely=False) or _counted(text, terms, loosely=True):
        return counted
    amount = _AMOUNT.fullmatch(text)
    pattern = read_pattern(amount[1] if amount else text, terms.deck)
    if not isinstance(pattern, Alike):
        if pattern and amount:
            raise InputError(f"the want {text!r} takes no count", hint='write poker:flush, or "poker:flush or better"')
        return pattern
    if not amount:
        return replace(pattern, label=f"{text}>=2")
    least, most = _bounds(amount)
    return replace(pattern, label=_label(amount), least=least, most=most)


def _label(amount: re.Match[str]) -> str:
    return amount[1] + amount[0][len(amount[1]) :].replace(" ", "")


def _bounds(amount: re.Match[str]) -> tuple[int, int | None]:
    text, sign, first, last = amount[0], amount[2], int(amount[3]), amount[4]
    if last is not None:
        if sign not in ("=", "==") or int(last) < first:
            raise InputError(f"the want {text!r} has no such range", hint="write =LO..HI, with the lower end first")
        return first, int(last)
    if sign == "<" and first == 0:
        raise InputError(f"the want {text!r} can never hold", hint="for none, write =0")
    signs = {">=": (first, None), "≥": (first, None), ">": (first + 1, None), "<=": (0, first), "≤": (0, first)}
    return (0, first - 1) if sign == "<" else signs.get(sign, (first, first))


class _Parser:
    """`not` binds closest, and then `and`. A label has every bracket and count, so it shows how the want was read."""

    def __init__(self, text: str, terms: Terms) -> None:
        self.text, self.terms, self.at = text, terms, 0
        self.pieces = list(re.finditer(r"[()]|[^ ()]+", text))
        if len(_JOINT.findall(text)) > MAX_JOINTS:
            raise InputError(f"a want may have at most {MAX_JOINTS} brackets and words such as `and`")

    def whole(self) -> Condition:
        found = self._joined("or")
        if self.at < len(self.pieces):
            rest = self.text[self.pieces[self.at].start() :]
            raise InputError(f"the want {self.text!r} cannot go on with {rest!r}", hint="check its `and`s and brackets")
        return found

    def _word(self, at: int) -> str:
        return self.pieces[at][0].lower() if at < len(self.pieces) else ""

    def _takes(self, word: str) -> bool:
        self.at += (found := self._word(self.at) == word)
        return found

    def _joined(self, how: Literal["and", "or"]) -> Condition:
        parts: list[Condition] = []
        while not parts or self._takes(how):
            parts.append(self._joined("and") if how == "or" else self._single())
        return Joined(f" {how} ".join(map(_bracketed, parts)), how, tuple(parts)) if parts[1:] else parts[0]

    def _single(self) -> Condition:
        ends = [at for at in range(self.at + 1, len(self.pieces) + 1) if self._word(at) in ("and", "or", ")", "")]
        del ends[_MOST_IN_NAMES + 1 :]
        texts = {end: self.text[self.pieces[self.at].start() : self.pieces[end - 1].end()] for end in ends}
        for end in reversed(ends):
            try:
                found = _simple(texts[end], self.terms)
            except InputError:
                if end == ends[0]:
                    raise
                continue
            if found:
                self.at = end
                return found
        if self._takes("not"):
            part = self._single()
            return Joined(f"not {_bracketed(part)}", "not", (part,))
        if self._takes("("):
            inner = self._joined("or")
            if not self._takes(")"):
                raise InputError(f"the want {self.text!r} opens a bracket that it does not close")
            return inner
        raise self._unknown("" if not ends or self._word(self.at) in ("and", "or", ")") else texts[ends[0]])

    def _unknown(self, text: str) -> InputError:
        amount = _AMOUNT.fullmatch(text)
        return self.terms.unknown(str(self.terms.split(amount[1] if amount else text, loosely=True)), self.text)


def _bracketed(part: Condition) -> str:
    return f"({part.label})" if isinstance(part, Joined) else part.label
