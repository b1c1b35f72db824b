"""Solves a sparse square system exactly."""

import heapq
from collections.abc import Mapping
from typing import Any

import flint

_DENSE = 8
"""Once every row has more entries than this, FLINT solves what is left."""


def solve_sparse(matrix: Mapping[int, Mapping[int, int]], constants: Mapping[int, int]) -> dict[int, Any]:
    """The unknowns, by column, as FLINT's fractions. Raises ZeroDivisionError if there is no one solution."""
    rows = {number: {column: flint.fmpq(entry) for column, entry in row.items()} for number, row in matrix.items()}
    right = {number: flint.fmpq(constants.get(number, 0)) for number in rows}
    readers: dict[int, set[int]] = {}
    for number, row in rows.items():
        for column in row:
            readers.setdefault(column, set()).add(number)
    heap = sorted((len(row), number) for number, row in rows.items())
    lonely = [column for column, its in readers.items() if len(its) == 1]
    pivots = []
    while rows:
        if lonely:
            if len(readers.get(column := lonely.pop(), ())) != 1:
                continue
            (number,) = readers[column]
        else:
            length, number = heapq.heappop(heap)
            if number not in rows or length != len(rows[number]):
                continue
            if not length:
                raise ZeroDivisionError
            if length > _DENSE:
                break
            column = min(rows[number], key=lambda its: len(readers[its]))
        row = rows.pop(number)
        pivot = row.pop(column)
        pivots.append((column, pivot, row, right[number]))
        for other in readers.pop(column) - {number}:
            into = rows[other]
            factor = into.pop(column) / pivot
            right[other] -= factor * right[number]
            for its, entry in row.items():
                if entry := into.pop(its, 0) - factor * entry:
                    into[its] = entry
                    readers[its].add(other)
                else:
                    readers[its].discard(other)
            heapq.heappush(heap, (len(into), other))
        for its in row:
            readers[its].discard(number)
            if len(readers[its]) == 1:
                lonely.append(its)
    found = _solve_dense(rows, right, list(readers))
    for column, pivot, row, constant in reversed(pivots):
        found[column] = (constant - sum(entry * found[its] for its, entry in row.items() if found[its])) / pivot
    return found


def _solve_dense(rows: Mapping[int, Mapping[int, Any]], right: Mapping[int, Any], columns: list[int]) -> dict[int, Any]:
    if len(rows) != len(columns):
        raise ZeroDivisionError
    if not any(right[number] for number in rows):
        return dict.fromkeys(columns, flint.fmpq(0))
    matrix, places = flint.fmpq_mat(len(rows), len(rows)), {column: n for n, column in enumerate(columns)}
    for n, row in enumerate(rows.values()):
        for column, entry in row.items():
            matrix[n, places[column]] = entry
    solved = matrix.solve(flint.fmpq_mat([[right[number]] for number in rows]))
    return dict(zip(columns, solved.entries(), strict=True))
