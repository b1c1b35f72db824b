"""Which attributes a model may read and set. Every way out of a Python sandbox leads through one.

An attribute is read freely if it is on the list here, or if no class in the process has one of that name. Any other
is read through `readable`, which lets it by only on cards, piles, the modules on offer and the model's own things.
"""

import enum
from collections import Counter, OrderedDict, deque
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

from deckodds.plain.cards import Card, describe
from deckodds.plain.now import FILE, MODULE, mistake, now
from deckodds.plain.piles import PILE_METHODS, Pile

WAYS_OUT = ("gi_", "f_", "tb_", "cr_", "ag_", "co_")
"""How the attributes of frames, tracebacks and code begin."""
FORMATTING = ("format", "format_map")
"""These follow the attributes that a text names."""
_OTHERS = """
    as_integer_ratio bit_count bit_length denominator is_integer limit_denominator numerator start stop step name value
    args category choose maximize minimize default_factory setter from_iterable cache_clear
    _asdict _fields _make _replace
"""
LISTED = frozenset(
    {
        name
        for kind in (list, dict, set, tuple, str, Counter, OrderedDict, deque)
        for name in dir(kind)
        if name[0] != "_"
    }
    - {*FORMATTING, "encode"}
).union(PILE_METHODS, _OTHERS.split())
BASES = (
    object,
    str,
    int,
    list,
    dict,
    tuple,
    Counter,
    deque,
    enum.Enum,
    enum.IntEnum,
    enum.StrEnum,
    enum.Flag,
    enum.IntFlag,
)


@cache
def _taken() -> frozenset[str]:
    names: set[str] = set()
    seen, stack = {object}, [object]
    while stack:
        kind = stack.pop()
        names.update(() if _is_own(kind) or issubclass(kind, Card) else vars(kind))
        stack += set(type.__subclasses__(kind)) - seen
        seen.update(stack)
    return frozenset(names)


def is_free(name: str) -> bool:
    return name in LISTED or (name[0] != "_" and name not in _taken())


def _is_own(kind: type) -> bool:
    return vars(kind).get("__module__") == MODULE


def readable(owner: Any, name: str) -> Any:
    """The owner, if this attribute of it may be read."""
    if (type(owner), name) in now.readable:
        return owner
    kind = owner.__self_class__ if type(owner) in (super,) else owner if isinstance(owner, type) else type(owner)
    if name == "__name__":
        allowed = type(owner) is FunctionType or isinstance(owner, type)
    elif isinstance(owner, Card | Pile | ModuleType):
        allowed = name[0] != "_"
    elif type(owner) is FunctionType:
        allowed = owner.__code__.co_filename == FILE and not hasattr(FunctionType, name)
    elif _is_own(kind):
        others = [*kind.__mro__, *(type(kind).__mro__ if owner is kind else ())]
        inherited = any(name in vars(base) for base in others if not _is_own(base))
        defined = type(owner) is not super and (name in vars(kind) or name in getattr(owner, "__dict__", ()))
        allowed = (defined or not inherited) and not (name[0] == "_" == name[-1])
        if allowed and type(owner) is kind and (not inherited or name in vars(kind)):
            now.readable.add((kind, name))
    else:
        allowed = not hasattr(owner, name)  # Python then says that there is none.
    if not allowed:
        raise mistake(f"a model cannot use the `{name}` of {describe(owner)}", refusal_hint(name), "mistake")
    return owner


def refusal_hint(name: str) -> str | None:
    return "use an f-string" if name in FORMATTING else None


def read(owner: Any, name: str) -> Any:
    return getattr(owner if is_free(name) else readable(owner, name), name)


def writable(owner: Any, name: str) -> Any:
    """The owner, if this attribute of it may be set. `+=` reads it too."""
    kind = type(owner)
    if (kind, name) in now.settable:
        return owner
    if name not in LISTED and hasattr(owner, name):
        readable(owner, name)
    if _is_own(kind) and not isinstance(owner, enum.Enum):
        now.settable.add((kind, name))
    elif _is_own(kind) and owner._name_ not in kind._member_map_:  # Its class is still being made.
        pass
    elif _is_own(owner if isinstance(owner, type) else kind) or (
        kind is FunctionType and owner.__code__.co_filename == FILE
    ):
        now.classes_changed = True
    else:
        hint = "keep the new value in a variable, or in a class of your own"
        raise mistake(f"an attribute of {describe(owner)} cannot be changed", hint, "mistake")
    return owner


def base(kind: Any) -> Any:
    """What a model's class may derive from."""
    is_class = isinstance(kind, type) and (_is_own(kind) or issubclass(kind, Exception) or kind in BASES)
    if not is_class and getattr(kind, "__name__", "") != "NamedTuple":
        raise mistake("a class cannot derive from this", "keep it in an attribute of the class instead", "mistake")
    return kind


def pattern_class(kind: Any, *keywords: str) -> Any:
    """A class pattern reads the attributes that it or its class names, and no guard can stand in between."""
    for name in (*keywords, *getattr(kind, "__match_args__", ())):
        if not is_free(name):
            if not isinstance(kind, type) or not (_is_own(kind) or kind is Card):
                raise mistake(f"a pattern cannot read the `{name}` of this", code="mistake")
            if any(name in vars(base) for base in kind.__mro__ if not _is_own(base)) or name.endswith("_"):
                raise mistake(f"a pattern cannot read `{name}`", code="mistake")
    return kind
