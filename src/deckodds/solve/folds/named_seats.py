"""The scan over seats that are each told apart.

A state is a memory and the cards that each seat still wants. Those counts, with that of the cards that no fold reads,
are fields of one integer, each under a guard bit that a subtraction clears if the seat is given too many.
"""

from collections.abc import Collection, Mapping, Sequence
from operator import lshift, mul
from typing import NamedTuple, TypeAlias

from deckodds.ir.build import bundle
from deckodds.ir.expr import Expr
from deckodds.ir.types import INT, Value
from deckodds.meter import BEAT, Meter
from deckodds.solve.folds import one_hand
from deckodds.solve.folds.binomials import binomials, choose, multinomial
from deckodds.solve.folds.cells import Cell
from deckodds.solve.folds.fold import Fold
from deckodds.solve.folds.formula import ranges, slot
from deckodds.solve.folds.poker import poker_runner
from deckodds.solve.folds.polynomials import Packing
from deckodds.solve.folds.runners import IMPOSSIBLE, runner
from deckodds.solve.folds.tracker import Memory, Tracker

_Rows: TypeAlias = dict[int, int]
"""The polynomial of each count of wanted cards."""

_SMALL_POLYNOMIAL = 2048
"""Multiplying by a polynomial of this many bits costs no more than a few shifts."""


class _Move(NamedTuple):
    takes: tuple[int, ...]
    need: int
    """The takes, as fields."""
    factor: int
    shift: int


def count_named(
    formula: Expr, folds: Mapping[Fold, Expr], cells: Sequence[Cell], sizes: Sequence[int], meter: Meter
) -> dict[Value, int]:
    """The deals that give each value of the formula. `sizes` is by seat, and ends with the cards that are not read."""
    scan = _NamedScan(formula, folds, cells, sizes, meter)
    if IMPOSSIBLE in scan.tracker.start:
        return {}
    if not scan.packing.dimensions and one_hand.suits(sizes, multinomial(sizes)):
        return scan.results(one_hand.scan_one_hand(scan.tracker, [cell.copies for cell in cells], sizes[0], meter))
    states = {scan.tracker.start: {scan.fields(sizes) | scan.guard: 1}}
    for at in range(len(scan.steps) - 1):
        states = scan.undecided(scan.step(states, at), at)
        if not states:
            break
    else:
        scan.last_step(states)
    return scan.results(scan.ends)


class _NamedScan:
    def __init__(
        self, formula: Expr, folds: Mapping[Fold, Expr], cells: Sequence[Cell], sizes: Sequence[int], meter: Meter
    ) -> None:
        self.sizes = sizes
        self.meter = meter
        self.slots = list(folds.values())
        self.field = max(sizes).bit_length() + 1
        self.places = range(0, self.field * len(sizes), self.field)
        self.guard = self.fields([1 << self.field - 1] * len(sizes))
        self.splits: dict[int, list[tuple[tuple[int, ...], int, int]]] = {}
        self.completions: dict[int, int] = {}
        self.ends: dict[Memory, int] = {}
        """The polynomial of each memory that can no longer change."""
        wanted = ranges(formula)
        numbered = [(n, fold, slot) for n, (fold, slot) in enumerate(folds.items())]
        sums = {n: wanted[slot] for n, fold, slot in numbered if fold.op == "sum" and slot in wanted}
        self.packing = Packing(sums, cells, sizes[:-1], multinomial(sizes))
        self.bits = self.packing.terms * self.packing.width * 8
        self.unit = 0.2 + self.bits / 20_000 + (self.packing.width / 300) ** 2
        """The work of one transition."""
        carried = [
            (n, fold, slot)
            for n, fold, slot in numbered
            if n not in self.packing.dimensions and (slot in wanted or fold.op == "poker")
        ]
        self.carried = [n for n, _, _ in carried]
        self.steps = self._steps(cells)
        runners = {}
        for n, fold, held in carried:
            effects = [step[0].effects[n] for step in self.steps]
            if fold.op == "poker":
                known = sum(cell.extras[n] for cell in cells) if fold.known else 0
                runners[held] = poker_runner(fold, effects, known + sum(sizes[seat] for seat, _ in fold.hands))
            else:
                runners[held] = runner(fold, effects, wanted[held])
        extras = [[sum([cell.extras[n] for cell in step]) for n in self.carried] for step in self.steps]
        self.tracker = Tracker(formula, runners, extras, meter)

    def fields(self, counts: Sequence[int]) -> int:
        return int(sum(map(lshift, counts, self.places)))

    def _steps(self, cells: Sequence[Cell]) -> list[list[Cell]]:
        """Neighbours that differ only in their packed sums are one step, while its polynomials stay small."""
        if not (self.packing.dimensions and self.carried and len(self.sizes) == 2):
            return [[cell] for cell in cells]
        steps: list[list[Cell]] = []
        bits = 0
        for cell in cells:
            more = self.packing.shifts(cell, 1)[0] * min(cell.copies, self.sizes[0])
            alike = steps and all(cell.effects[n] == steps[-1][0].effects[n] for n in self.carried)
            if alike and bits + more <= _SMALL_POLYNOMIAL:
                steps[-1].append(cell)
                bits += more
            else:
                steps.append([cell])
                bits = more
        return steps

    def _split(self, copies: int) -> list[tuple[tuple[int, ...], int, int]]:
        """Each way to share out a cell: (cards for each seat, the same as fields, how many deals do so)."""
        if copies not in self.splits:
            partial: list[tuple[tuple[int, ...], int, int]] = [((), copies, 1)]
            room = sum(self.sizes)
            for size in self.sizes[:-1]:
                room -= size
                count = sum([min(left, size) + 1 - max(0, left - room) for _, left, _ in partial])
                self.meter.make_room(count * (400 + self.packing.width))
                self.meter.charge(count * (1 + self.packing.width / 50))
                partial = [
                    ((*takes, taken), left - taken, ways * picks)
                    for takes, left, ways in partial
                    for taken, picks in binomials(left, max(0, left - room), min(left, size))
                ]
            self.splits[copies] = [(takes, self.fields((*takes, left)), ways) for takes, left, ways in partial]
        return self.splits[copies]

    def _moves(self, cells: Sequence[Cell]) -> list[_Move]:
        shifts = self.packing.shifts(cells[0], len(self.sizes) - 1)
        moves = [
            _Move(takes, need, ways, sum(map(mul, takes, shifts))) for takes, need, ways in self._split(cells[0].copies)
        ]
        if len(cells) == 1:
            return moves
        factors = {move.takes[0]: move.factor << move.shift for move in moves}
        for cell in cells[1:]:
            before, factors = factors, {}
            for (taken,), _, ways, shift in self._moves([cell]):
                for held, factor in before.items():
                    if held + taken <= self.sizes[0]:
                        factors[held + taken] = factors.get(held + taken, 0) + (factor * ways << shift)
        copies = sum(cell.copies for cell in cells)
        return [
            _Move((taken,), self.fields((taken, copies - taken)), factor, 0)
            for taken, factor in factors.items()
            if copies - taken <= self.sizes[1]
        ]

    def step(self, states: dict[Memory, _Rows], at: int) -> dict[Memory, _Rows]:
        moves = self._moves(self.steps[at])
        tracker, guard, unit, meter = self.tracker, self.guard, self.unit, self.meter
        memories, each = list(states), (1 + len(self.carried)) / 3
        held = sum(map(len, states.values()))
        meter.begin_step(at, len(self.steps), len(moves) * (held * unit + len(states) * each) / 2)
        after: dict[Memory, _Rows] = {}
        targets: dict[Memory, _Rows] = {}
        work = 0.0
        for takes, need, factor, shift in moves:
            work += 2
            for moved, rows in zip(tracker.move(at, takes)(memories), states.values(), strict=True):
                target = None
                for left, weight in rows.items():
                    left -= need
                    if left & guard == guard:
                        if target is None and (target := targets.get(moved)) is None:
                            target = {} if IMPOSSIBLE in moved else after.setdefault(tracker.close(moved, at), {})
                            targets[moved] = target
                        if factor != 1:
                            weight *= factor
                        if shift:
                            weight <<= shift
                        if left in target:
                            target[left] += weight
                        else:
                            target[left] = weight
                work += each + len(rows) * unit
                if work > BEAT:
                    meter.charge(work)
                    work = 0.0
        meter.charge(work + 10 + len(targets))
        return after

    def undecided(self, states: dict[Memory, _Rows], at: int) -> dict[Memory, _Rows]:
        """Takes out the states for which it no longer matters who gets the rest of the deck."""
        if self.packing.dimensions:
            return states
        for memory in self.tracker.decided(states, at):
            rows = states.pop(memory)
            self.meter.charge(2 + len(rows) * self.unit)
            for left in rows.keys() - self.completions.keys():
                self.completions[left] = self._forced(left, ()).factor
            deals = sum([weight * self.completions[left] for left, weight in rows.items()])
            self.ends[memory] = self.ends.get(memory, 0) + deals
        return states

    def last_step(self, states: dict[Memory, _Rows]) -> None:
        """Every seat takes all that it still wants."""
        at = len(self.steps) - 1
        cells = self.steps[at]
        waiting: dict[int, dict[Memory, int]] = {}
        for memory, rows in states.items():
            for left, weight in rows.items():
                waiting.setdefault(left, {})[memory] = weight
        moves = {move.need | self.guard: move for move in self._moves(cells)} if len(cells) > 1 else {}
        shifts = self.packing.shifts(cells[0], len(self.sizes) - 1)
        for left, weights in waiting.items():
            self.meter.charge(3 + len(weights) * (1 + self.unit))
            takes, _, factor, shift = moves.get(left) or self._forced(left, shifts)
            for end, weight in zip(self.tracker.move(at, takes)(list(weights)), weights.values(), strict=True):
                self.ends[end] = self.ends.get(end, 0) + (weight * factor << shift)

    def _forced(self, left: int, shifts: Sequence[int]) -> _Move:
        self.meter.charge(2 + (self.packing.width / 100) ** 2)
        takes = tuple([left >> place & (1 << self.field - 1) - 1 for place in self.places])
        return _Move(takes, left, multinomial(takes), sum(map(mul, takes, shifts)))

    def results(self, ends: Mapping[Memory, int]) -> dict[Value, int]:
        rows: dict[Expr, tuple[list[Memory], list[int], list[int]]] = {}
        count = 0
        for memory, polynomial in ends.items():
            if IMPOSSIBLE in memory:
                continue
            self.meter.charge(self.packing.terms / 3)
            coefficients = self.packing.coefficients(polynomial)
            count += len(coefficients)
            self.meter.make_room(count * (500 + self.packing.width))
            memories, positions, weights = rows.setdefault(memory[-1], ([], [], []))
            memories += [memory] * len(coefficients)
            positions += coefficients
            weights += coefficients.values()
        counts: dict[Value, int] = {}
        for formula, (memories, positions, weights) in rows.items():
            sums = {self.slots[n]: column for n, column in self.packing.sums(positions).items()}
            for value, weight in zip(self.tracker.results(formula, memories, sums), weights, strict=True):
                counts[value] = counts.get(value, 0) + weight
        return counts


def count_each_size(
    formula: Expr, folds: Mapping[Fold, Expr], cells: Sequence[Cell], sizes: Collection[int], meter: Meter
) -> dict[int, dict[Value, int]]:
    """For each size of the one seat, the deals that give each value of the formula.

    The deck is padded with blanks and the largest hand is dealt. Those with k blanks are the hands of k cards fewer.
    """
    largest, blanks = max(sizes), max(sizes) - min(sizes)
    held = slot("blanks", INT)
    padded = [Cell(copies, (*effects, None), (*extras, 0)) for copies, effects, extras in cells]
    padded.append(Cell(blanks, (*[None] * len(folds), (0, (1,))), (0,) * (len(folds) + 1)))
    others = sum([cell.copies for cell in padded]) - largest
    deals = count_named(
        bundle(*[formula, held]), {**folds, Fold("sum", INT, ()): held}, padded, [largest, others], meter
    )
    counts: dict[int, dict[Value, int]] = {}
    for (value, missing), ways in deals.items():
        counts.setdefault(largest - missing, {})[value] = ways // choose(blanks, missing)
    return counts
