"""The modules that a model may import, each holding only the names that it may use."""

import collections
import dataclasses
import enum
import fractions
import functools
import itertools
import math
import operator
import typing
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from types import ModuleType
from typing import Any, NoReturn

from deckodds.plain.cards import any_order, describe
from deckodds.plain.library import exact
from deckodds.plain.now import MODULE, limit, mistake, now
from deckodds.plain.piles import Pile, whole
from deckodds.plain.reach import read

MOST_TURNS = 5_000_000
"""Of all the `while` loops of one play together, and of each endless iterator."""
_ANNOTATIONS = """
    Any Callable ClassVar Collection Counter DefaultDict Deque Dict Final FrozenSet Generator Hashable Iterable Iterator
    List Literal Mapping MutableMapping MutableSequence NoReturn Optional Self Sequence Set Tuple Type TypeAlias Union
"""


ONLY_FOR_TYPES = ("Generic", "Protocol", "TypedDict")
"""As the bases of a class. `rewrite` takes them out."""


def bounded(items: Iterator[Any]) -> Iterator[Any]:
    return itertools.chain(itertools.islice(items, MOST_TURNS), iter(_endless, None))


def _endless() -> NoReturn:
    hint = "give the loop a bound, or a way out in every play"
    raise limit(f"a play is still going after {MOST_TURNS:,} turns of this loop", hint)


class _Annotation:
    """Annotations are never looked at, so any will do."""

    def _same(self, *_: object, **__: object) -> "_Annotation":
        return self

    __getitem__ = __or__ = __ror__ = __call__ = _same
    __iter__ = None


class Uniform:
    """What `random()` gives: a number that is narrowed down only as far as comparisons need."""

    def __init__(self) -> None:
        self._low, self._high = Fraction(0), Fraction(1)

    def __lt__(self, other: Any) -> bool:
        bound = Fraction(exact(other, "what `random()` is compared with"))
        if self._low < bound < self._high:
            if now.dice.flip((bound - self._low) / (self._high - self._low)):
                self._high = bound
            else:
                self._low = bound
        return bound >= self._high

    def __gt__(self, other: Any) -> bool:
        return not self < other

    def _refused(self, *_: object) -> NoReturn:
        raise mistake("`random()` can only be compared with a number", "for a whole number, use `randrange` or `roll`")

    __le__, __ge__ = __lt__, __gt__
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __bool__ = __eq__ = _refused


def _told(verb: str, result: Any) -> Any:
    if now.tell:
        now.tell(f"{verb} {result}", False)
    return result


def _shuffle(items: Any, /) -> None:
    if type(items) is Pile:
        items.shuffle()
    elif type(items).__module__ == MODULE and not isinstance(items, list) and hasattr(items, "__setitem__"):
        for at, item in enumerate(list(now.dice.in_turn([items[n] for n in range(len(items))]))):
            items[at] = item
    elif not isinstance(items, list | collections.deque):
        raise mistake(f"what is shuffled must be a list or a pile, not {describe(items)}")
    else:
        shuffled = list(now.dice.in_turn(list(items)))
        items.clear()
        items.extend(shuffled)


def _population(items: Any) -> Sequence[Any]:
    if isinstance(items, set | frozenset | dict):
        raise TypeError(f"the population must be a sequence, not {describe(items)}: write `list(...)` around it")
    return items if isinstance(items, Sequence) else list(any_order(items))


def _choice(seq: Any) -> Any:
    if not (items := _population(seq)):
        raise IndexError("cannot choose from an empty sequence")
    return _told("picks", items[now.dice.position(items)])


def _choices(population: Any, weights: Any = None, *, cum_weights: Any = None, k: Any = 1) -> list[Any]:
    if weights is None and cum_weights is None:
        return [_choice(population) for _ in range(k)]
    items = list(population)
    shares = [exact(weight, "a weight") for weight in (cum_weights if weights is None else weights)]
    shares = [high - low for low, high in itertools.pairwise([0, *shares])] if weights is None else shares
    if len(shares) != len(items) or not any(shares) or min(shares) < 0:
        raise ValueError("there must be one weight for each item, none below 0 and not all 0")
    scale = math.lcm(*[share.denominator for share in shares])
    return [_told("picks", items[now.dice.weighted([int(share * scale) for share in shares])]) for _ in range(k)]


def _sample(population: Any, k: Any, *, counts: Any = None) -> list[Any]:
    items = list(_population(population) if counts is None else population)
    if counts is not None:
        items = [item for item, copies in zip(items, counts, strict=True) for _ in range(copies)]
    if not 0 <= k <= len(items):
        raise ValueError(f"cannot sample {k} from {len(items)} items")
    return _told("picks", list(now.dice.in_turn(now.dice.take_some(items, operator.index(k)))))  # type: ignore[no-any-return]


def _randrange(*ends: Any) -> int:
    numbers = range(*(whole(end, "an end of a range", -math.inf) for end in ends))  # type: ignore[arg-type]
    if not numbers:
        raise ValueError("the range is empty")
    return _told("rolls", numbers[now.dice.below((numbers[-1] - numbers[0]) // numbers.step + 1)])  # type: ignore[no-any-return]


def _attrgetter(*paths: str) -> Callable[[Any], Any]:
    getters = [functools.partial(functools.reduce, read, path.split(".")) for path in paths]
    return getters[0] if len(paths) == 1 else lambda owner: tuple([get(owner) for get in getters])


def _module(name: str, source: object, names: str, **changed: object) -> tuple[str, ModuleType]:
    module = ModuleType(name)
    vars(module).update({each: getattr(source, each) for each in names.split() if hasattr(source, each)}, **changed)
    return name, module


_MATH = """
    acos asin atan atan2 ceil comb copysign cos degrees dist e exp factorial floor gcd hypot inf isclose isfinite isinf
    isnan isqrt lcm log log10 log2 perm pi prod radians sin sqrt tan tanh tau trunc
"""
_ITERTOOLS = """
    accumulate batched chain combinations combinations_with_replacement compress dropwhile filterfalse groupby islice
    pairwise permutations product starmap takewhile tee zip_longest
"""
_OPERATOR = """
    abs add and_ concat contains countOf eq floordiv ge getitem gt index indexOf invert is_ is_not itemgetter le lshift
    lt mod mul ne neg not_ or_ pos rshift sub truth xor
"""
MODULES = dict(
    [
        _module("__future__", None, "", annotations=None),
        _module("collections", collections, "Counter OrderedDict defaultdict deque namedtuple"),
        _module("dataclasses", dataclasses, "InitVar asdict astuple dataclass field replace"),
        _module("enum", enum, "Enum Flag IntEnum IntFlag StrEnum auto unique"),
        _module("fractions", fractions, "Fraction"),
        _module(
            "functools",
            functools,
            "cache cached_property cmp_to_key lru_cache partial reduce total_ordering",
            wraps=lambda _: lambda wrapper: wrapper,
        ),
        _module(
            "itertools",
            itertools,
            _ITERTOOLS,
            count=lambda start=0, step=1: bounded(itertools.count(start, step)),
            cycle=lambda items: bounded(itertools.cycle(items)),
            repeat=lambda item, times=None: bounded(itertools.repeat(item)) if times is None else iter([item] * times),
        ),
        _module(
            "math", math, _MATH, fabs=abs, fsum=sum, pow=lambda base, power: Fraction(exact(base, "a base")) ** power
        ),
        _module("operator", operator, _OPERATOR, attrgetter=_attrgetter, truediv=lambda a, b: a / divisor(b)),
        _module(
            "typing",
            typing,
            "NamedTuple TYPE_CHECKING cast",
            **dict.fromkeys([*_ANNOTATIONS.split(), "TypeVar", *ONLY_FOR_TYPES], _Annotation()),
        ),
        _module(
            "random",
            None,
            "",
            shuffle=_shuffle,
            choice=_choice,
            choices=_choices,
            sample=_sample,
            randrange=_randrange,
            randint=lambda a, b: _randrange(a, b + 1),
            random=Uniform,
        ),
    ]
)


def offered(module: str) -> list[str]:
    return [name for name in vars(MODULES[module]) if name[0] != "_"]


def divisor(number: Any) -> Any:
    """Dividing by this is exact."""
    return Fraction(number) if isinstance(number, int) else number
