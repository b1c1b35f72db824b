"""Solves the linear system of a set of states that lead back to each other, exactly."""

import heapq
from fractions import Fraction
from functools import partial
from typing import Any

from deckodds.errors import LimitError
from deckodds.meter import Meter

_SMALL = 24
"""Up to this many unknowns are solved without loading FLINT."""
_SPARSE = 36
"""An unknown is substituted away while that touches at most this many entries."""
_LARGEST = 3_000
"""The most unknowns in one dense system."""
_LONG = 1_000_000
"""A system that takes more work than this is solved in another process, because FLINT cannot be interrupted."""


def solve_linear(
    rows: list[dict[int, Fraction]], constants: list[list[Fraction]], meter: Meter
) -> list[list[Fraction]]:
    """The x with x[i] = constants[i] + the sum of rows[i][j] * x[j], for each column of the constants.

    The rows are the chances of a chain that is sure to be left, or their transpose, so no pivot is ever zero. Both
    arguments are used up.

    >>> from deckodds.control import Control
    >>> half = Fraction(1, 2)
    >>> solve_linear([{1: half}, {0: half}], [[half], [Fraction(0)]], Meter(Control()))  # first to flip a head
    [[Fraction(2, 3)], [Fraction(1, 3)]]
    """
    order = _substitute(rows, constants, meter)
    left = sorted(set(range(len(rows))).difference(order))
    if left:
        _solve_dense(rows, constants, left, meter)
    for i in reversed(order):
        for j, factor in rows[i].items():
            _add_to(constants[i], factor, constants[j], meter)
    return constants


def _substitute(rows: list[dict[int, Fraction]], constants: list[list[Fraction]], meter: Meter) -> list[int]:
    """Take unknowns out of the other rows, cheapest first, while that pays. Gives them in that order."""
    readers: list[set[int]] = [set() for _ in rows]
    for i, row in enumerate(rows):
        for j in row:
            readers[j].add(i)
    heap = [(len(row) * len(readers[i]), i) for i, row in enumerate(rows)]
    heapq.heapify(heap)
    gone: dict[int, None] = {}
    while heap:
        cost, i = heapq.heappop(heap)
        row = rows[i]
        if i in gone or cost != len(row) * len(readers[i]):
            continue
        left = len(rows) - len(gone)
        if left > _SMALL and cost > max(_SPARSE, left):
            break
        gone[i] = None
        if i in row:
            scale = 1 / (1 - row.pop(i))
            meter.charge((len(row) + len(constants[i])) * _work(scale))
            row = rows[i] = {j: factor * scale for j, factor in row.items()}
            constants[i] = [constant * scale for constant in constants[i]]
        for j in row:
            readers[j].discard(i)
        readers[i].discard(i)
        for reader in readers[i]:
            into = rows[reader]
            factor = into.pop(i)
            for j, entry in row.items():
                into[j] = into[j] + factor * entry if j in into else factor * entry
                readers[j].add(reader)
                meter.charge(_work(into[j]))
            _add_to(constants[reader], factor, constants[i], meter)
        for j in readers[i].union(row):
            heapq.heappush(heap, (len(rows[j]) * len(readers[j]), j))
    return list(gone)


def _add_to(into: list[Fraction], factor: Fraction, more: list[Fraction], meter: Meter) -> None:
    for column, amount in enumerate(more):
        if amount:
            into[column] += factor * amount
            meter.charge(_work(into[column]))


def _work(number: Fraction) -> int:
    words = number.denominator.bit_length() // 200
    return 4 + words + words * words // 4


def _solve_dense(
    rows: list[dict[int, Fraction]], constants: list[list[Fraction]], left: list[int], meter: Meter
) -> None:
    size = len(left)
    bits = max(factor.denominator.bit_length() for i in left for factor in rows[i].values())
    work = size**3 * (8 + bits) // 1_000
    meter.expect(work, size * size * (32 + bits // 4))
    if size > _LARGEST:
        raise LimitError(
            f"a loop ties {size:,} states to each other, and at most {_LARGEST:,} can be solved together",
            hint="put a bound on the loop, or make the model smaller",
        )
    position = {i: n for n, i in enumerate(left)}
    dense = [{position[j]: factor for j, factor in rows[i].items()} for i in left]
    task = partial(_by_flint, dense, [constants[i] for i in left])
    if work > _LONG:
        from deckodds.workers import killably

        task = partial(killably, task)
    for i, solved in zip(left, task(), strict=True):
        constants[i] = solved
        meter.charge(_work(solved[0]))
    meter.charge(work)


def _by_flint(rows: list[dict[int, Fraction]], constants: list[list[Fraction]]) -> list[list[Fraction]]:
    import flint

    def exact(number: Fraction) -> Any:
        return flint.fmpq(number.numerator, number.denominator)

    matrix = flint.fmpq_mat(len(rows), len(rows))
    for i, row in enumerate(rows):
        matrix[i, i] = 1
        for j, factor in row.items():
            matrix[i, j] = exact((i == j) - factor)
    solved = matrix.solve(flint.fmpq_mat([[exact(constant) for constant in row] for row in constants]))
    return [[Fraction(int(entry.p), int(entry.q)) for entry in row] for row in solved.tolist()]
