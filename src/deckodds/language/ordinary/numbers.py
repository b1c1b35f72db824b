"""`math`, `Fraction`, the built-in functions of numbers, and `& | ^ << >>`."""

import ast
import math
import operator
from collections.abc import Callable
from typing import Any

from deckodds.ir.build import ONE, ZERO, at_most, integer, make, subtract
from deckodds.ir.expr import Expr
from deckodds.language import expect, library
from deckodds.language.arithmetic import operate
from deckodds.language.context import Compiler
from deckodds.language.iteration import for_each
from deckodds.language.library.registry import builtin
from deckodds.language.ordinary.classes import as_number
from deckodds.language.ordinary.registry import FUNCTIONS, MODULES
from deckodds.language.ordinary.tables import tabled
from deckodds.language.values import Builtin, Seq, Value, is_a

_MATH = MODULES["math"]
_LARGEST_OPERAND = 10_000
"""Of a function whose result grows fast."""
_MOST_FACTORS = 8
BITWISE: dict[type, Callable[[Any, Any], object]] = {
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
}


def bitwise(c: Compiler, sign: ast.operator, left: Value, right: Value) -> Value:
    a, b = expect.present(c, left), expect.present(c, right)
    if not (isinstance(a, Expr) and isinstance(b, Expr) and is_a(a, "bool", "int") and is_a(b, "bool", "int")):
        raise c.declined("the compiler takes this only between whole numbers, booleans or sets")
    if isinstance(sign, ast.LShift | ast.RShift):
        power = operate(c, ast.Pow(), integer(2), b)
        return operate(c, ast.Mult() if isinstance(sign, ast.LShift) else ast.FloorDiv(), a, power)
    if not (is_a(a, "bool") and is_a(b, "bool")):
        return tabled(c, "an operation on bits", BITWISE[type(sign)], a, b)
    if isinstance(sign, ast.BitXor):
        return make("not", make("eq", a, b))
    return make("and" if isinstance(sign, ast.BitAnd) else "or", a, b)


def _small(function: Callable[..., object]) -> Callable[..., object]:
    return lambda *numbers: function(*numbers) if max(map(abs, numbers), default=0) <= _LARGEST_OPERAND else None


def _by_table(name: str, function: Callable[..., object]) -> Builtin:
    return Builtin(f"{name}(...)", lambda c, /, *args: tabled(c, f"`{name}`", function, *args, guess=True))


_MATH.update({name: _by_table(name, getattr(math, name)) for name in ("gcd", "lcm", "isqrt")})
_MATH["factorial"] = _by_table("factorial", _small(math.factorial))


def _selections(c: Compiler, n: Value, k: Value, ways: Callable[[int, int], int]) -> Value:
    """For a small constant `k` this is a polynomial, which needs no bound on `n`."""
    name = f"`{ways.__name__}`"
    total, count = expect.whole(c, n, f"what {name} takes"), expect.whole(c, k, f"what {name} takes")
    if total.known or not count.known or not 0 <= count.data <= _MOST_FACTORS:
        return tabled(c, name, _small(ways), total, count, guess=True)
    c.check(at_most(ZERO, total), f"{name} cannot take ", total)
    product = ONE
    for step in range(count.data):
        product = make("mul", product, subtract(total, integer(step)))
    return make("floordiv", product, integer(math.factorial(count.data))) if ways is math.comb else product


@builtin("comb(n, k)", _MATH)
def _comb(c: Compiler, n: Value, k: Value, /) -> Value:
    return _selections(c, n, k, math.comb)


@builtin("perm(n, k)", _MATH)
def _perm(c: Compiler, n: Value, k: Value = None, /) -> Value:
    return _selections(c, n, n if k is None else k, math.perm)


@builtin("floor(number)", _MATH)
def _floor(c: Compiler, number: Value, /) -> Value:
    return operate(c, ast.FloorDiv(), expect.number(c, number, "what is rounded"), ONE)


@builtin("ceil(number)", _MATH)
def _ceil(c: Compiler, number: Value, /) -> Value:
    return operate(c, ast.Sub(), ZERO, _floor(c, operate(c, ast.Sub(), ZERO, number)))


@builtin("trunc(number)", _MATH)
def _trunc(c: Compiler, number: Value, /) -> Value:
    return c.call(library.FUNCTIONS["int"], number)


@builtin("prod(numbers)", _MATH)
def _prod(c: Compiler, numbers: Value, /, *, start: Value = ONE) -> Value:
    def multiply(factor: Value) -> None:
        c.names[frame, 0] = operate(c, ast.Mult(), c.names[frame, 0], expect.number(c, factor, "each factor"))

    with c.frame() as frame:
        c.names[frame, 0] = expect.number(c, start, "the start of a product")
        found = c.read(numbers)
        is_column = isinstance(found, Seq) and found.flavor == "column"
        for_each(c, c.call(library.FUNCTIONS["sorted"], numbers) if is_column else numbers, multiply)
        return c.result((frame, 0))


@builtin("Fraction(numerator, denominator)", MODULES["fractions"])
def _fraction(c: Compiler, numerator: Value = ZERO, denominator: Value = ONE, /) -> Value:
    return operate(c, ast.Div(), numerator, denominator)


@builtin("int(value)", FUNCTIONS)
def _int(c: Compiler, value: Value = ZERO, /) -> Value:
    return tabled(c, "`int`", int, value) if is_a(value, "text") else _trunc(c, as_number(c, value))


@builtin("float(number)", FUNCTIONS)
def _float(c: Compiler, number: Value = ZERO, /) -> Value:
    return expect.number(c, number, "what `float` takes")


@builtin("divmod(a, b)", FUNCTIONS)
def _divmod(c: Compiler, a: Value, b: Value, /) -> Value:
    return Seq("tuple", (operate(c, ast.FloorDiv(), a, b), operate(c, ast.Mod(), a, b)))


@builtin("round(number, digits)", FUNCTIONS)
def _round(c: Compiler, number: Value, digits: Value = None, /) -> Value:
    """A half goes to the even side."""
    if digits is not None:
        scale = operate(c, ast.Pow(), integer(10), digits)
        return operate(c, ast.Div(), _round(c, operate(c, ast.Mult(), number, scale)), scale)
    doubled = operate(
        c, ast.Add(), operate(c, ast.Mult(), expect.number(c, number, "what is rounded"), integer(2)), ONE
    )
    up = operate(c, ast.FloorDiv(), doubled, integer(2))
    is_odd_half = c.language.compare(c, ast.Eq(), operate(c, ast.Mod(), doubled, integer(4)), integer(2))
    return operate(c, ast.Sub(), up, is_odd_half)
