"""What a model written as ordinary Python can use: sets in sorted order, `random`, and Python's own modules."""

import builtins
import dataclasses
from collections import Counter
from enum import Enum
from fractions import Fraction
from types import SimpleNamespace

from tests.oracle.cards import Card
from tests.oracle.library import chance, roll
from tests.oracle.piles import Pile
from tests.oracle.play import Play


def _place(item):
    if isinstance(item, Enum):
        return list(type(item)).index(item)
    if dataclasses.is_dataclass(item):
        item = tuple(vars(item).values())
    return tuple(map(_place, item)) if isinstance(item, tuple) else item


def _in_order(kind):
    def keeping(name):
        return lambda self, *others: ordered(getattr(kind, name)(self, *others))

    operators = [f"__{name}__" for name in ("and", "or", "sub", "xor")]
    names = [*operators, "union", "intersection", "difference", "symmetric_difference", "copy"]
    methods = {name: keeping(name) for name in names}
    ordered = type("Set", (kind,), methods | {"__iter__": lambda self: iter(sorted(kind.__iter__(self), key=_place))})
    return ordered


class Set(_in_order(set)):
    def pop(self):
        first = next(iter(self))
        self.remove(first)
        return first


def _position(items):
    """Of one of the items, evenly. Those that cannot be told apart are one outcome."""
    keys = [item if isinstance(item, int | str | tuple | Card) else id(item) for item in items]
    firsts = Counter(map(keys.index, keys))
    if not firsts:
        raise IndexError("there is nothing to pick")
    at = Play.current.happen(lambda: list(firsts.items()), shown=True)
    Play.current.show("pick", at, faint=len(firsts) == 1)
    return at


def _sample(population, k):
    left = list(population._cards if isinstance(population, Pile) else population)
    if k < 0:
        raise ValueError("a negative size")
    return [left.pop(_position(left)) for _ in range(k)]


def _shuffle(items):
    if isinstance(items, Pile):
        items.shuffle()
    else:
        items[:] = _sample(items, len(items))


def _choices(population, weights=None, k=1):
    shares = [(at, Fraction(share)) for at, share in enumerate(weights or [1] * len(population)) if share]
    return [population[Play.current.happen(lambda: shares, shown=True)] for _ in range(k)]


def _randrange(*ends):
    return range(*ends)[roll(len(range(*ends))) - 1]


class Uniform:
    """A number from 0 to 1, known only to lie between two bounds."""

    def __init__(self):
        self.low, self.high = Fraction(0), Fraction(1)

    def __lt__(self, bound):
        bound = min(max(bound, self.low), self.high)
        below = chance((bound - self.low) / (self.high - self.low))
        self.low, self.high = (self.low, bound) if below else (bound, self.high)
        return below

    def __gt__(self, bound):
        return not self < bound

    __le__, __ge__ = __lt__, __gt__


_RANDOM = SimpleNamespace(
    shuffle=_shuffle,
    sample=_sample,
    choice=lambda items: _sample(items, 1)[0],
    choices=_choices,
    randrange=_randrange,
    randint=lambda low, high: _randrange(low, high + 1),
    random=Uniform,
)
_UNCHANGED = """
    tuple dict map filter iter next str ord chr round divmod property isinstance super hash classmethod staticmethod
    Exception IndexError KeyError LookupError StopIteration ValueError ZeroDivisionError __build_class__
"""
NAMES = {name: getattr(builtins, name) for name in _UNCHANGED.split()} | {
    "__import__": lambda name, *rest: _RANDOM if name == "random" else __import__(name, *rest),
    "__name__": "__main__",
    "set": Set,
    "frozenset": _in_order(frozenset),
    "float": lambda value: float(value) if value == "inf" else Fraction(value),
    "print": lambda *values, **options: None,
}
