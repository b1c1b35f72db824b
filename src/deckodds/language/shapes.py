"""Turns a model's values into single expressions and back.

A shape is a `Type` whose roles remember what the expression stands for: "list", "tuple" or "column" for a sequence,
"maybe", "poker", "category", "player", and "nothing" for the items of an empty list. The role of a maybe's flag is
`Maybe.why`. An instance of a model's own class is a tuple with a `Role`.
"""

from abc import ABC, abstractmethod
from functools import reduce
from typing import cast

from deckodds.control import keep_time
from deckodds.ir.build import FALSE, TRUE, make
from deckodds.ir.expr import Expr, const, node, var
from deckodds.ir.types import INT, PILE, RATIO, Type, list_of, maybe, tuple_of, zero
from deckodds.language.values import (
    Cell,
    Compound,
    Flavor,
    Maybe,
    Player,
    Poker,
    Ref,
    Role,
    Seq,
    Stack,
    Value,
    describe,
)

NOTHING = Type("int", role="nothing")
CATEGORY = Type("text", role="category")
_POKER = Type("int", role="poker")
_PLAYER = Type("int", role="player")
_NUMBERS = ("bool", "int", "ratio")


class Mismatch(Exception):
    """Values cannot be held as one. With a hint, `why` is a whole message; without, it names two types that differ."""

    def __init__(self, why: str, hint: str = "") -> None:
        super().__init__(why)
        self.why, self.hint = why, hint


def ir(shape: Type, roles: tuple[str, ...] = ("maybe", "category")) -> Type:
    """The shape with only these roles."""
    return Type(shape.sort, tuple([ir(item, roles) for item in shape.items]), shape.role if shape.role in roles else "")


def can_change(shape: Type) -> bool:
    """Whether a value of this shape is or holds a pile or a list."""
    return shape.sort == "pile" or shape.role in ("list", "set") or any(map(can_change, shape.items))


def has_role(shape: Type, *roles: str) -> bool:
    return shape.role in roles or any(has_role(item, *roles) for item in shape.items)


def has_instances(shape: Type) -> bool:
    return isinstance(shape.role, Role) or any(map(has_instances, shape.items))


def nought(type: Type) -> Expr:
    return const(zero(type), type)


def widen(value: Expr, type: Type) -> Expr:
    """A boolean as an int, or either as a ratio; or a text as one that may be a poker category."""
    if type == CATEGORY != value.type:
        return const(value.data, type) if value.known else node("select", type, (TRUE, value, value))
    if value.type.sort == "bool" and type.sort != "bool":
        value = make("int", value)
    return make("ratio", value) if value.type.sort == "int" and type.sort == "ratio" else value


def join(a: Type, b: Type) -> Type:
    """The shape that holds the values of both."""
    if a == b or b == NOTHING:
        return a
    if a == NOTHING:
        return b
    if "maybe" in (a.role, b.role):
        why = max(shape.items[0].role if shape.role == "maybe" else "" for shape in (a, b))
        return _maybe(join(*[shape.items[1] if shape.role == "maybe" else shape for shape in (a, b)]), why)
    if a.sort == b.sort == "text":
        return CATEGORY
    if a.role == b.role:
        if a.sort in _NUMBERS and b.sort in _NUMBERS:
            return RATIO if "ratio" in (a.sort, b.sort) else INT
        if a.sort == b.sort == "tuple" and len(a.items) == len(b.items):
            return tuple_of(*map(join, a.items, b.items), role=a.role)
        if a.role:
            return list_of(reduce(join, a.items + b.items, NOTHING), a.role)
    raise Mismatch(f"{_describe(a)} and {_describe(b)}")


def _maybe(present: Type, why: str) -> Type:
    return tuple_of(Type("bool", role=why), present, role="maybe")


def _describe(shape: Type) -> str:
    return (
        f"a {shape.role}" + " hand" * (shape == _POKER) if shape.role and shape != CATEGORY else describe(nought(shape))
    )


def flat(pile: Value) -> Expr:
    """All the cards of a pile, stacked or not."""
    if isinstance(pile, Stack):
        layers = pile.layers.items
        return make("gather", layers) if isinstance(layers, Expr) else make("union", *map(flat, layers))
    assert isinstance(pile, Expr)
    return pile


class Packer(ABC):
    """Packs and unpacks values, given a place to keep their cells."""

    @abstractmethod
    def read(self, value: Value) -> Value:
        """What a `Ref` points to. Any other value stands for itself."""

    @abstractmethod
    def new(self, cell: Cell) -> Ref: ...

    @abstractmethod
    def freeze(self, ref: Ref) -> None: ...

    def shape(self, value: Value) -> Type:
        match content := self.read(value):
            case Expr():
                return content.type
            case None:
                return maybe(NOTHING)
            case Maybe():
                return _maybe(self.shape(content.value), content.why)
            case Seq(items=tuple(items)):
                keep_time()
                return tuple_of(*map(self.shape, items), role=content.flavor)
            case Seq():
                return list_of(content.shape, content.flavor)
            case Stack():
                return PILE
            case Poker():
                return _POKER
            case Player():
                return _PLAYER
            case Compound(detail=Role() as role):
                return tuple_of(*map(self.shape, content.parts), role=role)
        raise Mismatch(f"{describe(content)} and other values")

    def item_shape(self, seq: Seq) -> Type:
        return seq.shape if isinstance(seq.items, Expr) else reduce(join, map(self.shape, seq.items), NOTHING)

    def pack(self, value: Value, shape: Type, lasting: bool = False) -> Expr:
        """`shape` must hold the value. A `lasting` copy stays in use, so the cells that it copies are frozen."""
        content = self.read(value)
        if lasting and isinstance(value, Ref):
            self.freeze(value)
        type = ir(shape)
        if shape.role == "maybe":
            present, inner = (content.present, content.value) if isinstance(content, Maybe) else (TRUE, value)
            if content is None or present is FALSE:
                return nought(type)
            packed = self.pack(inner, shape.items[1], lasting)
            return make("tuple", present, make("select", present, packed, nought(packed.type)), type=type)
        match content:
            case Seq(items=tuple(items)) | Compound(parts=items) if shape.sort == "tuple":
                fields = [self.pack(item, field, lasting) for item, field in zip(items, shape.items, strict=True)]
                return make("tuple", *fields, type=type)
            case Seq():
                return self.pack_items(content, shape.item, lasting)
            case Poker(expr) | Player(expr):
                return expr
            case Stack() if lasting:
                raise Mismatch(
                    "a list whose length depends on chance cannot hold a stacked pile", "give the list a fixed length"
                )
        return widen(flat(content), type)

    def pack_items(self, seq: Seq, shape: Type, lasting: bool = False) -> Expr:
        """The items as a list expression, each in the given shape."""
        if not isinstance(seq.items, Expr):
            return make("list", *[self.pack(item, shape, lasting) for item in seq.items], type=list_of(ir(shape)))
        if seq.shape == shape:
            return seq.items
        if seq.shape == NOTHING:
            return nought(list_of(ir(shape)))
        item = var(ir(seq.shape))
        return make("each", seq.items, item, self.pack(self.unpack(item, seq.shape), shape), TRUE)

    def unpack(self, packed: Expr, shape: Type) -> Value:
        if shape.role == "maybe":
            if shape.items[1] == NOTHING:
                return None
            present, inner = (make("field", packed, data=n) for n in (0, 1))
            return or_none(present, self.unpack(inner, shape.items[1]), shape.items[0].role)
        if shape.sort in ("list", "tuple"):
            flavor = cast(Flavor, shape.role or "list")
            if shape.sort == "list":
                seq = Seq(flavor, packed, shape.item)
            else:
                fields = [self.unpack(make("field", packed, data=n), field) for n, field in enumerate(shape.items)]
                if isinstance(shape.role, Role):
                    return shape.role.make(tuple(fields), shape.role)
                seq = Seq(flavor, tuple(fields))
            return self.new(Cell(seq, frozen=True)) if flavor in ("list", "set") else seq
        if shape.sort == "pile":
            return self.new(Cell(packed, frozen=True))
        return Poker(packed) if shape == _POKER else Player(packed) if shape == _PLAYER else packed


def or_none(present: Expr, value: Value, why: str = "") -> Value:
    return value if present is TRUE else Maybe(present, value, why)
