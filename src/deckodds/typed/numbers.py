"""Arithmetic. A whole number stays under 2**62 in size, and a fraction is two of them in lowest terms."""

import ast
import operator
from fractions import Fraction
from typing import Any

from deckodds.typed.flow import UNKNOWN, Value
from deckodds.typed.kinds import BOOL, INT, LARGEST, RATIO, Declined
from deckodds.typed.memory import Memory

OPERATORS: dict[type, tuple[str, Any]] = {
    ast.Add: ("add", operator.add),
    ast.Sub: ("sub", operator.sub),
    ast.Mult: ("mul", operator.mul),
    ast.Div: ("div", Fraction),
    ast.FloorDiv: ("floordiv", operator.floordiv),
    ast.Mod: ("mod", operator.mod),
    ast.BitAnd: ("and", operator.and_),
    ast.BitOr: ("or", operator.or_),
    ast.BitXor: ("xor", operator.xor),
    ast.LShift: ("lshift", None),
    ast.RShift: ("rshift", None),
}
_FOLDS = dict(OPERATORS.values())


def calculate(c: Memory, name: str, a: Value, b: Value) -> Value:
    is_ratio = "ratio" in (a.kind.sort, b.kind.sort)
    if (
        a.known is not UNKNOWN
        and b.known is not UNKNOWN
        and b.known
        and _FOLDS[name]
        and not (is_ratio and name in ("and", "or", "xor"))
    ):
        return c.constant(_FOLDS[name](a.known, b.known))
    if is_ratio or name == "div":
        return _of_ratios(c, name, c.fitted(c.finite(a), RATIO), c.fitted(c.finite(b), RATIO))
    word = whole(c, name, a.word, b.word)
    return Value(BOOL if name in ("and", "or", "xor") and a.kind == b.kind == BOOL else INT, (word,))


def whole(c: Memory, name: str, a: str, b: str) -> str:
    if name in ("and", "or", "xor"):
        return c.op(f"{name} i64 {a}, {b}")
    if name in ("lshift", "rshift"):
        c.require(c.compare("ult", b, 62))
        return c.op(f"ashr i64 {a}, {b}") if name == "rshift" else whole(c, "mul", a, c.op(f"shl i64 1, {b}"))
    if name == "mod" and b.isdecimal() and 0 < int(b) < 1_000:
        return c.op(f"call i64 @remainder(i64 {a}, i64 {b})")
    if name in ("floordiv", "mod"):
        c.require(c.compare("ne", b, 0), "ZeroDivisionError")
        rest = c.op(f"srem i64 {a}, {b}")
        wraps = c.op(f"and i1 {c.compare('ne', rest, 0)}, {c.compare('slt', c.op(f'xor i64 {rest}, {b}'), 0)}")
        if name == "mod":
            return c.op(f"add i64 {rest}, {c.select(wraps, b, 0)}")
        return c.op(f"sub i64 {c.op(f'sdiv i64 {a}, {b}')}, {c.select(wraps, 1, 0)}")
    if name == "mul":
        both = c.op(f"call {{i64, i1}} @llvm.smul.with.overflow.i64(i64 {a}, i64 {b})")
        c.require(c.op(f"xor i1 {c.op(f'extractvalue {{i64, i1}} {both}, 1')}, true"))
    result = c.op(f"{name} i64 {a}, {b}")
    c.require(c.compare("sge", c.op(f"add i64 {result}, {LARGEST}"), 0))
    return result


def _of_ratios(c: Memory, name: str, a: tuple[str, ...], b: tuple[str, ...]) -> Value:
    if name == "mul":
        return _reduced(c, whole(c, "mul", a[0], b[0]), whole(c, "mul", a[1], b[1]))
    if name not in ("add", "sub", "div", "floordiv", "mod"):
        raise Declined("this operator on a fraction")
    left, right = whole(c, "mul", a[0], b[1]), whole(c, "mul", b[0], a[1])
    if name == "floordiv":
        return Value(INT, (whole(c, name, left, right),))
    if name == "div":
        c.require(c.compare("ne", right, 0), "ZeroDivisionError")
        return _reduced(c, left, right)
    return _reduced(c, whole(c, name, left, right), whole(c, "mul", a[1], b[1]))


def _reduced(c: Memory, above: str, below: str) -> Value:
    factor = c.op(f"call i64 @gcd(i64 {above}, i64 {below})")
    factor = c.select(c.compare("slt", below, 0), c.op(f"sub i64 0, {factor}"), factor)
    return Value(RATIO, (c.op(f"sdiv i64 {above}, {factor}"), c.op(f"sdiv i64 {below}, {factor}")))
