"""What can come of a chance statement or a choice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeAlias

from deckodds.ir.expr import Expr, walk
from deckodds.ir.operations import OPERATIONS
from deckodds.ir.program import Choose, Draw, Flip, Roll, Scan
from deckodds.ir.types import Value
from deckodds.machine.hands import apart, foresee, hands
from deckodds.machine.packing import Overflow, Packing, is_packed
from deckodds.machine.states import Option
from deckodds.meter import BEAT, ENTRY_BYTES, Memo, Meter, footprint

Features: TypeAlias = Callable[..., tuple[Value, ...]]
"""From the results of a statement to all that is read of them."""
Rows: TypeAlias = dict[tuple[Value, ...], int]
"""The weight of each tuple of features."""
Results: TypeAlias = Iterable[Iterable[tuple[tuple[Value, ...], int]]]
"""The results of a statement with their weights, a few at a time."""


class Outcomes:
    """Lists outcomes for one stop. `read` are the expressions that its features hold, at `work` an outcome."""

    def __init__(self, packing: Packing, meter: Meter, read: Sequence[Expr] = (), work: int = 1) -> None:
        self.packing = packing
        self.meter = meter
        self.read = read
        self.work = work

    def by_kind(self, draw: Draw, features: Features) -> list[tuple[Value, ...]]:
        """For a draw of one card, the features of each kind."""
        self.meter.charge(self.packing.kinds * self.work // 2)
        taken = range(self.packing.kinds) if draw.taken.type.sort == "card" else self.packing.units
        return [features(card, 0) for card in taken]

    def refinements(self, refine: Callable[[Value], list[tuple[Value, ...]]], work: int) -> Memo:
        """The rows that `tabling` makes of those by kind, at this much work each."""

        def refined(key: Value) -> list[tuple[Value, ...]]:
            self.meter.charge(self.packing.kinds * work)
            return refine(key)

        return self.meter.memo(refine, refined, lambda rows: 300 + len(rows) * footprint(rows[0]))

    def by_operands(self, statement: Draw | Roll | Flip | Scan, features: Features) -> Memo:
        """From the statement's operands to the total weight and the rows."""
        results: Callable[..., Results]
        match statement:
            case Draw():
                results = partial(self._draw, statement, self._alike(statement))
            case Roll():
                results = partial(self._roll, statement)
            case Flip():
                results = _flip
            case Scan():
                results = partial(self._scan, statement)
        return self.meter.memo(features, lambda operands: self._rows(results(*operands), features), _listed_bytes)

    def _rows(self, results: Results, features: Features) -> tuple[int, list[tuple[tuple[Value, ...], int]]]:
        rows: Rows = {}
        get = rows.get
        for some in results:
            listed = weight = 0
            for values, weight in some:
                row = features(*values)
                rows[row] = get(row, 0) + weight
                listed += 1
            self.meter.charge(8 + listed * (self.work + weight.bit_length() // 500))
        return sum(rows.values()), list(rows.items())

    def _alike(self, draw: Draw) -> list[int] | None:
        """For each kind, the first that this draw's readers cannot tell from it. None if they may tell any apart."""
        results = {draw.taken, draw.rest}
        readers = [e for e in walk(self.read) if not results.isdisjoint(e.args)]
        if not results.isdisjoint(self.read) or not all(map(_reads_only_a_table, readers)):
            return None
        tables = [e.data for e in readers if OPERATIONS[e.op].has_table]
        first: dict[tuple[Value, ...], int] = {}
        return [first.setdefault(tuple([t[kind] for t in tables]), kind) for kind in range(self.packing.kinds)]

    def _draw(self, draw: Draw, alike: list[int] | None, source: int, count: int) -> Results:
        packing = self.packing
        counts = packing.counts(source)
        self.meter.charge(2 + packing.kinds // 8)
        if alike:
            each, counts = counts, [0] * packing.kinds
            for kind, n in zip(alike, each, strict=True):
                counts[kind] += n
            if min(max(counts), count) > packing.most:
                raise Overflow
            source = packing.from_counts(counts) if draw.rest in walk(self.read) else 0
        if draw.taken.type.sort == "card":
            return [[((kind, source - packing.units[kind]), n) for kind, n in enumerate(counts) if n]]
        stock = apart(packing.units, counts)
        all_differ = draw.taken in self.read or draw.rest in self.read
        foresee(stock, count, self.meter, self.work, self._row_bytes() if all_differ else 0)
        return ([((hand, source - hand), ways) for hand, ways in some] for some in hands(stock, count, self.meter))

    def _row_bytes(self) -> int:
        return 2 * ENTRY_BYTES + 80 + self.packing.length

    def _roll(self, roll: Roll, sides: int) -> Iterator[list[tuple[tuple[Value, ...], int]]]:
        self.meter.expect(sides * self.work, sides * self._row_bytes() if roll.result in self.read else 0)
        for low in range(1, sides + 1, BEAT):
            yield [((face,), 1) for face in range(low, min(low + BEAT, sides + 1))]

    def _scan(self, scan: Scan, *inputs: Value) -> Results:
        pack, unpack = self.packing.pack, self.packing.unpack

        def ways(inputs: tuple[Value, ...]) -> list[tuple[tuple[Value, ...], int]]:
            found = scan.ways(self.meter, tuple(map(unpack, inputs, [e.type for e in scan.inputs])))
            types = [e.type for e in scan.results]
            if not any(map(is_packed, types)):
                return [way for way in found.items() if way[1]]
            return [(tuple(map(pack, results, types)), weight) for results, weight in found.items() if weight]

        return [self.meter.memo(scan, ways, footprint)[inputs]]

    def options(self, choice: Choose) -> Memo:
        """From the values of `needs.offer` to the options, lowest rank first."""
        lists: dict[str, Callable[..., list[Option]]] = {
            "index": self._positions,
            "card": self._cards,
            "subset": self._subsets,
        }
        listed = lists[choice.how]
        return self.meter.memo(choice.how, lambda offer: listed(*offer), footprint)

    def _positions(self, length: int) -> list[Option]:
        return [Option(position, position, 1) for position in range(length)]

    def _cards(self, pile: int) -> list[Option]:
        return [Option(kind, 0, n) for kind, n in enumerate(self.packing.counts(pile)) if n]

    def _subsets(self, pile: int, sizes: Sequence[int]) -> list[Option]:
        stock = apart(self.packing.units, self.packing.counts(pile))
        possible = sorted({size for size in sizes if 0 <= size <= self.packing.size(pile)})
        for size in possible:
            foresee(stock, size, self.meter, 2, 2 * self._row_bytes())
        options: list[Option] = []
        for size in possible:
            for some in hands(stock, size, self.meter):
                options += [Option(hand, size, ways) for hand, ways in some]
                self.meter.charge(4 + len(some))
        return options


def _reads_only_a_table(e: Expr) -> bool:
    operation = OPERATIONS[e.op]
    return (operation.has_table or operation.reads == "sum") and not e.type.holds_cards


def _flip(chance: Value) -> Results:
    ways = ((True,), chance.numerator), ((False,), chance.denominator - chance.numerator)
    return [[way for way in ways if way[1]]]


def _listed_bytes(entry: tuple[int, list[Any]]) -> int:
    return 300 + len(entry[1]) * footprint(entry[1][-1]) if entry[1] else 300
