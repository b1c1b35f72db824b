"""Hashes values to one word. Those that a player could not tell apart get the same word, whatever their types."""

from functools import reduce

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD
from deckodds.backends.llvm.memory import Memory
from deckodds.backends.llvm.values import Native, Order, Pile, Shape
from deckodds.backends.llvm.vectors import Vectors
from deckodds.ir.types import Type

_ODD = 0x2545F4914F6CDD1D
_NONE, _TEXT, _CARD, _PILE, _ITEMS, _PART = (n * 0x1234567 << 32 for n in range(1, 7))


def mixed(so_far: Int, word: Int | int) -> Int:
    product = so_far.raw("xor", word).raw("add", 1).raw("mul", _ODD)
    return product ^ product >> 29


def digest(memory: Memory, value: Native, type: Type) -> Int:
    code = memory.code
    if type.role == "maybe":
        is_present: Int = value[0]
        return is_present.choose(digest(memory, value[1], type.items[1]), _NONE)
    match type.sort:
        case "pile":
            return _of_pile(memory, value)
        case "ratio":
            return value.bottom.equals(1).choose(value.top, mixed(mixed(code.int(_PART), value.top), value.bottom))  # type: ignore[no-any-return]
        case "tuple":
            parts = (digest(memory, part, its) for part, its in zip(value, type.items, strict=True))
            return reduce(mixed, parts, code.int(_ITEMS))
        case "list":
            so_far = Cell(code, _ITEMS)
            value.visit(lambda item, _: so_far.set(mixed(so_far.get(), digest(memory, item, type.item))), Order.KEPT)
            return so_far.get()
    number: Int = value
    return number.raw("add", _TEXT if type.sort == "text" else _CARD) if type.sort in ("text", "card") else number


def card_in(word: Int) -> Int:
    """Undoes the digest of a card."""
    return word.raw("sub", _CARD)


def _of_pile(memory: Memory, pile: Pile) -> Int:
    code, piles = memory.code, memory.piles
    assert isinstance(piles, Vectors)
    words = f"<{piles.bytes_for(Shape('pile')) // WORD} x i64>"
    vector = code.emit(f"bitcast {piles.lanes.type} {piles.held(pile)} to {words}")
    used = range(-(-piles.kinds * piles.lanes.bits // 64))
    return reduce(
        mixed, (Int(code, code.emit(f"extractelement {words} {vector}, i64 {n}")) for n in used), code.int(_PILE)
    )
