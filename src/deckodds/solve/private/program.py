"""The linear program of a game in sequence form. HiGHS finds its best basis, which is then solved in fractions.

The first seat has a column for each sequence, and a row for each decision, whose options must add up to the sequence
before it. The second has a column for each decision, which is what the first can be sure of there, and a row for each
sequence, whose dual value is its plan. Each seat's empty sequence counts as the one option of a decision.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import highspy

from deckodds.solve.private.elimination import solve_sparse
from deckodds.solve.private.histories import Decision
from deckodds.solve.private.plans import evenly

_TREMBLE = 1e-3
"""It is first solved as if each player sometimes picked at random, which leads to a sensible equilibrium."""
_TIGHT = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10, "small_matrix_value": 1e-12}
SETTINGS: Sequence[Mapping[str, object]] = ({}, _TIGHT, {**_TIGHT, "solver": "ipm"})
"""To try in turn, until a basis is exactly the best."""


def solve_program(
    decisions: Sequence[Decision],
    sequences: int,
    payoffs: Mapping[tuple[int, int], int],
    settings: Mapping[str, object],
) -> list[Fraction] | None:
    """Both plans, which are still to be proved. Columns and rows are named by sequences, a decision's by its first."""
    rows: dict[int, dict[int, int]] = {0: {0: 1}, 1: {1: 1}}
    for decision in decisions:
        if decision.seat:
            rows[decision.parent][decision.first] = -1
            rows.update({sequence: {decision.first: 1} for sequence in decision.sequences})
        else:
            rows[decision.first] = {**dict.fromkeys(decision.sequences, 1), decision.parent: -1}
    seconds = {1, *(sequence for decision in decisions if decision.seat for sequence in decision.sequences)}
    largest, random = max(map(abs, payoffs.values()), default=1), evenly(decisions, sequences)
    floats = {number: dict[int, float](row) for number, row in rows.items()}
    against_random = [0.0] * sequences
    for (first, second), payoff in payoffs.items():
        rows[second][first], floats[second][first] = -payoff, -(share := payoff / largest)
        against_random[first] += share * random[second]
        against_random[second] += share * random[first]
    if not (basis := _best_basis(floats, seconds, against_random, settings)):
        return None
    tight, basic = basis
    square = {number: {column: entry for column, entry in rows[number].items() if column in basic} for number in tight}
    turned: dict[int, dict[int, int]] = {column: {} for column in basic}
    for number, row in square.items():
        for column, entry in row.items():
            turned[column][number] = entry
    try:
        solutions = solve_sparse(square, {0: 1}), solve_sparse(turned, {1: 1})
    except ZeroDivisionError:
        return None
    plan = [Fraction(0)] * sequences
    for seat, solution in enumerate(solutions):
        for sequence, chance in solution.items():
            if chance and (sequence in seconds) == seat:
                plan[sequence] = Fraction(int(chance.p), int(chance.q))
    return plan


def _best_basis(
    rows: Mapping[int, Mapping[int, float]],
    seconds: set[int],
    against_random: list[float],
    settings: Mapping[str, object],
) -> tuple[list[int], set[int]] | None:
    """The rows that hold with equality, and the columns that may be other than 0."""
    columns = sorted({column for row in rows.values() for column in row})
    places, far = {column: n for n, column in enumerate(columns)}, highspy.kHighsInf

    def costs(tremble: float) -> list[float]:
        return [float(column == 1) if column in seconds else tremble * against_random[column] for column in columns]

    def uppers(tremble: float) -> list[float]:
        return [tremble * against_random[number] if number in seconds else float(number == 0) for number in rows]

    program: Any = highspy.HighsLp()
    program.num_col_, program.num_row_, program.sense_ = len(columns), len(rows), highspy.ObjSense.kMaximize
    program.col_lower_ = [-far if column in seconds else 0.0 for column in columns]
    program.col_upper_ = [far] * len(columns)
    program.row_lower_ = [-far if number in seconds else float(number == 0) for number in rows]
    matrix, starts = program.a_matrix_, [0]
    for row in rows.values():
        starts.append(starts[-1] + len(row))
    matrix.format_, matrix.start_ = highspy.MatrixFormat.kRowwise, starts
    matrix.index_ = [places[column] for row in rows.values() for column in row]
    matrix.value_ = [entry for row in rows.values() for entry in row.values()]
    solver: Any = highspy.Highs()  # type: ignore[no-untyped-call,unused-ignore]
    for name, value in {"output_flag": False, **settings}.items():
        solver.setOptionValue(name, value)
    basis = None
    for tremble in (_TREMBLE, 0.0):
        program.col_cost_, program.row_upper_ = costs(tremble), uppers(tremble)
        solver.passModel(program)
        if basis:
            solver.setOptionValue("solver", "simplex")
            solver.setBasis(basis)
        solver.run()
        if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal or not (basis := solver.getBasis()).valid:
            return None
    assert basis
    is_basic = highspy.HighsBasisStatus.kBasic
    tight = [number for number, status in zip(rows, basis.row_status, strict=True) if status != is_basic]
    return tight, {column for column, status in zip(columns, basis.col_status, strict=True) if status == is_basic}
