"""Reads the notation in which poker players write a set of starting hands."""

import itertools
import re
from typing import NamedTuple

from deckodds.cards import STANDARD, Card
from deckodds.errors import InputError, brief

_RANKS, _SUITS = "23456789TJQKA", "CDHS"
_ACE = len(_RANKS) - 1
_ONE_HAND = re.compile(f"([{_RANKS}])([{_SUITS}])([{_RANKS}])([{_SUITS}])")
_SORT_OF_HAND = re.compile(f"([{_RANKS}])([{_RANKS}])([SO]?)")
_FORMS = 'write parts such as "TT+, AQs+, KQ, T9o, 77-99, A5s-A2s, AhKh", with T for a ten'


class _Sort(NamedTuple):
    """Hands such as AKs. Ranks count from 0, and `suits` is S for suited, O for offsuit or empty for either."""

    high: int
    low: int
    suits: str


def hands_in(text: str) -> list[tuple[Card, Card]]:
    """The hands of a range, each once, in the order of the deck. An error has no place: the caller knows that.

    >>> [len(hands_in(text)) for text in ("QQ+", "AK", "AQs+", "A5s-A2s, As5s")]
    [18, 16, 8, 16]
    """
    parts = re.sub(r"\s*-\s*", "-", text).replace(",", " ").split()
    if not parts:
        raise InputError("this poker range holds no hands", None, _FORMS, code="mistake")
    return [(STANDARD[a], STANDARD[b]) for a, b in sorted({hand for part in parts for hand in _hands(part)})]


def _wrong(part: str, why: str, hint: str | None = None) -> InputError:
    return InputError(f'"{brief(part)}" in this poker range {why}', None, hint, code="mistake")


def _position(rank: int, suit: int) -> int:
    return rank * len(_SUITS) + suit


def _hands(part: str) -> set[tuple[int, int]]:
    if named := _ONE_HAND.fullmatch(part.upper()):
        a, b = sorted(_position(_RANKS.index(named[n]), _SUITS.index(named[n + 1])) for n in (1, 3))
        if a == b:
            raise _wrong(part, "names one card twice")
        return {(a, b)}
    return {
        (_position(sort.low, first), _position(sort.high, second))
        for sort in _sorts(part)
        for first, second in itertools.product(range(len(_SUITS)), repeat=2)
        if (sort.low < sort.high or first < second) and sort.suits != ("O" if first == second else "S")
    }


def _sorts(part: str) -> list[_Sort]:
    if part.endswith("+"):
        first = _sort(part[:-1], part)
        if first.high == first.low:
            return _between(first, _Sort(_ACE, _ACE, ""), part)
        if first.low + 1 == first.high < _ACE:
            hint = f'write "{part[:-1]}" for that hand alone, or "{part[:-1]}-AK{first.suits.lower()}" for all above it'
            raise _wrong(part, "means different hands to different players", hint)
        return _between(first, first._replace(low=first.high - 1), part)
    start, dash, end = part.partition("-")
    return _between(_sort(start, part), _sort(end if dash else start, part), part)


def _sort(written: str, part: str) -> _Sort:
    found = _SORT_OF_HAND.fullmatch(written.upper())
    if not found:
        raise _wrong(part, "is not a hand or a run of hands", _FORMS)
    low, high = sorted(map(_RANKS.index, (found[1], found[2])))
    if low == high and found[3]:
        raise _wrong(part, "marks a pair as suited or offsuit", "leave out the `s` or `o`")
    return _Sort(high, low, found[3])


def _between(first: _Sort, last: _Sort, part: str) -> list[_Sort]:
    """Either the low card rises by itself, or both rise together."""
    first, last = sorted((first, last))
    steps = range(last.low - first.low + 1)
    if first.suits == last.suits and last.high - last.low == first.high - first.low:
        return [_Sort(first.high + step, first.low + step, first.suits) for step in steps]
    if first.suits == last.suits and first.high == last.high != last.low:
        return [first._replace(low=first.low + step) for step in steps]
    hint = 'join two pairs ("77-99"), two hands with one high card ("A5s-A2s") or two with one gap ("T9s-65s")'
    raise _wrong(part, "has ends that do not belong together", hint)
