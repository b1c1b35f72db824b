"""Decides how one chain of draws is scanned, and runs the scan once its inputs are known."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from deckodds.ir.expr import Expr
from deckodds.ir.types import Value
from deckodds.meter import Meter
from deckodds.solve.folds import poker
from deckodds.solve.folds.binomials import multinomial
from deckodds.solve.folds.cells import Cell, layout
from deckodds.solve.folds.fold import Fold
from deckodds.solve.folds.formula import filled, ranges
from deckodds.solve.folds.named_seats import count_each_size, count_named
from deckodds.solve.folds.reading import Reading
from deckodds.solve.folds.seat_rules import count_peers, count_twins
from deckodds.solve.folds.seats import Table, find_peers, seat_of_each_hand, seated

_MOST_BITS = 500_000
"""In the number of deals. More take too long even to write down."""


class Plan:
    """`counts` are those of the draws. `reading` is seated, and `table` is given if seats are to be anonymous."""

    def __init__(
        self,
        source: Expr,
        counts: Sequence[Expr],
        seats: Mapping[int, int],
        reading: Reading,
        table: Table | None,
        kinds: int,
    ) -> None:
        self.source = source
        self.counts = counts
        self.seats = seats
        self.seat_count = len(set(seats.values()))
        self.reading = reading
        self.table = table
        self.kinds = kinds
        self.twins = any(fold.op == "twins" for fold in reading.folds)
        known = [pile for fold in reading.folds for pile, _ in fold.known]
        tables = [fold.table for fold in reading.folds if fold.table]
        read = dict.fromkeys([source, *counts, *known, *tables, *reading.inputs])
        self.constants = {e: e.data for e in read if e.known}
        self.inputs = tuple([e for e in read if not e.known])
        self._by_size: dict[int, dict[Value, int]] = {}

    def ways(self, meter: Meter, inputs: tuple[Value, ...]) -> dict[tuple[Value, ...], int]:
        """How many deals give each tuple of results, with every card told apart."""
        values = {**self.constants, **dict(zip(self.inputs, inputs, strict=True))}
        sizes = self.seat_sizes(sum([copies for _, copies in values[self.source]]), [values[e] for e in self.counts])
        meter.charge(20)
        counts = self._by_size.get(sizes[0]) or self._count(values, sizes, meter)
        meter.share = None
        assert sum(counts.values()) == multinomial(sizes), "the scan lost or invented deals"
        return counts

    def seat_sizes(self, cards: int, counts: Sequence[int]) -> list[int]:
        """The cards of each seat, then those that are not read.

        A later draw may ask for what is not there: its Check has yet to come, and its hand is never read.
        """
        sizes = [0] * (self.seat_count + 1)
        for hand, count in enumerate([*counts, cards]):
            taken = max(0, min(count, cards))
            sizes[self.seats.get(hand, -1)] += taken
            cards -= taken
        return sizes

    def _count(self, values: Mapping[Expr, Value], sizes: Sequence[int], meter: Meter) -> dict[Value, int]:
        cards = sum(sizes)
        if sum([n * (math.log2(cards) - math.log2(n) + 2) for n in sorted(sizes)[:-1] if n]) > _MOST_BITS:
            meter.make_room(math.inf)
        meter.charge(100 + len(values[self.source]) * (1 + len(self.reading.folds)))
        slots = tuple(self.reading.inputs.values())
        given = tuple([values[e] for e in self.reading.inputs])
        formula = filled(self.reading.formula, slots, given) if slots else self.reading.formula
        if formula.known:
            return {formula.data: multinomial(sizes)}
        if self.twins:
            return count_twins(formula, self.reading.folds, values[self.source], sizes[:-1], meter)
        if self.table:
            peers = [
                peers._replace(
                    summary=filled(peers.summary, slots, given),
                    folds=tuple([fold.given(values) for fold in peers.folds]),
                )
                for peers in self.table.peers
            ]
            cells = self._cells(tuple([fold for each in peers for fold in each.folds]), 1, values)
            table = Table(filled(self.table.formula, slots, given), peers)
            return count_peers(table, ranges(formula), cells, sizes, meter)
        folds = {fold.given(values): slot for fold, slot in self.reading.folds.items()}
        for fold in folds:
            if fold.op == "poker":
                return self._count_poker(formula, folds, fold, values, sizes, meter)
        cells = self._cells(tuple(folds), self.seat_count, values)
        if several := self._possible_sizes(values, sum(sizes)):
            self._by_size = count_each_size(formula, folds, cells, {sizes[0], *several}, meter)
            return self._by_size[sizes[0]]
        return count_named(formula, folds, cells, sizes, meter)

    def _possible_sizes(self, values: Mapping[Expr, Value], cards: int) -> set[int]:
        """Those of the one seat, where the only input is a count from a written list, and they lie close together."""
        if self.seat_count != 1 or len(self.inputs) != 1 or self.reading.inputs:
            return set()
        (count,) = self.inputs
        if count not in self.counts or count.op != "index" or not count.args[0].known:
            return set()
        options = [[n if e is count else values[e] for e in self.counts] for n in count.args[0].data]
        sizes = {self.seat_sizes(cards, counts)[0] for counts in options}
        return sizes if len(sizes) > 2 and max(sizes) - min(sizes) < 4 * len(sizes) else set()

    def _count_poker(
        self,
        formula: Expr,
        slots: Mapping[Fold, Expr],
        hand: Fold,
        values: Mapping[Expr, Value],
        sizes: Sequence[int],
        meter: Meter,
    ) -> dict[Value, int]:
        known = [values[pile] for pile, _ in hand.known]
        cards = sum(sizes[seat] for seat, _ in hand.hands) + sum(copies for pile in known for _, copies in pile)
        standard = 5 <= cards <= 7 and poker.is_standard(hand, [values[self.source], *known])
        counted: dict[tuple[str, tuple[Cell, ...]], dict[Value, int]] = {}
        total: Counter[Value] = Counter()
        for sign, term in poker.terms(hand, standard):
            folds = {term if fold is hand else fold: slot for fold, slot in slots.items()}
            cells = tuple(self._cells(tuple(folds), self.seat_count, values))
            if (term.detail, cells) not in counted:  # suits that hold the same cards are counted once
                counted[term.detail, cells] = count_named(formula, folds, cells, sizes, meter)
            total.update({value: sign * ways for value, ways in counted[term.detail, cells].items()})
        return {value: ways for value, ways in total.items() if ways}

    def _cells(self, folds: tuple[Fold, ...], seats: int, values: Mapping[Expr, Value]) -> list[Cell]:
        cells = layout(folds, seats, self.kinds).cells(values[self.source], values)
        return cells or [Cell(0, (None,) * len(folds), (0,) * len(folds))]

    def fewest_states(self, sizes: Sequence[int]) -> int:
        """How many states the counts of wanted cards make by themselves."""
        if self.twins:
            return self.seat_count * (max(sizes[:-1]) + 1)
        classes = [peers.seats for peers in self.table.peers] if self.table else [[s] for s in range(self.seat_count)]
        counts = [math.comb(max(sizes[seat] for seat in seats) + len(seats), len(seats)) for seats in classes]
        return math.prod(counts) // (1 if sizes[-1] else max(sizes) + 1)


def arrange(
    read: Callable[[Mapping[int, int] | None], Reading], source: Expr, anonymous: bool
) -> tuple[dict[int, int], Reading, Table | None] | None:
    """The seat of each hand, the seated reading and its classes of peers, or None if the folds do not go together."""
    reading = read(None)
    seats = seat_of_each_hand(reading)
    twins = {(fold.hands, fold.keys) for fold in reading.folds if fold.op == "twins"}
    if twins:
        alone = len(twins) == 1 and all(fold.op == "twins" for fold in reading.folds)
        return (seats, reading, None) if alone and anonymous else None
    hands = [fold for fold in reading.folds if fold.op == "poker"]
    if len(hands) > 1 or (hands and source.known and not poker.is_standard(hands[0], [source.data])):
        return None
    if len(set(seats.values())) < 2:
        return seats, seated(reading, seats), None
    apart = read(seats) if any(fold.op == "sum" and len(fold.hands) > 1 for fold in reading.folds) else reading
    its_seats = seat_of_each_hand(apart)
    if anonymous and len(set(its_seats.values())) > 2:
        table = find_peers(seated(apart, its_seats))
        if table and sum(len(peers.seats) - 1 for peers in table.peers) >= 2:
            return its_seats, seated(apart, its_seats), table
    if len(apart.folds) < len(reading.folds):
        return its_seats, seated(apart, its_seats), None
    return seats, seated(reading, seats), None
