"""The two kinds of census: seats that each have their own folds, and whole hands that are compared with each other."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from deckodds.ir.bounds import ANY, hull
from deckodds.ir.expr import Expr
from deckodds.ir.types import Value
from deckodds.meter import Meter
from deckodds.solve.folds.anonymous_seats import Member, count_anonymous
from deckodds.solve.folds.binomials import choose, multinomial
from deckodds.solve.folds.cells import Cell
from deckodds.solve.folds.fold import Fold
from deckodds.solve.folds.formula import Range, evaluate_rows, filled, nodes_of, ranges
from deckodds.solve.folds.runners import GROUPINGS, runner
from deckodds.solve.folds.seats import Table, own
from deckodds.solve.folds.tracker import Memory, Tracker


def count_peers(
    table: Table, wanted: Mapping[Expr, Range], cells: Sequence[Cell], sizes: Sequence[int], meter: Meter
) -> dict[Value, int]:
    """The deals that give each result. The cells' effects are those on the folds of each class of peers in turn."""
    rules = _Peers(table, wanted, cells, meter)
    members = [
        rules.member(number, sizes[seat], rules.trackers[number].start, 0)
        for number, peers in enumerate(table.peers)
        for seat in peers.seats
    ]
    return count_anonymous(rules, (table.formula, (0,) * len(table.peers)), members, [c.copies for c in cells], meter)


class _Peers:
    """A situation is (class, memory), or (class, summary) at the end. The table remembers what is left of its formula,
    and how many seats of each class have retired into it: whichever finishes next is taken to be the next in line.
    """

    timeless = False

    def __init__(self, table: Table, wanted: Mapping[Expr, Range], cells: Sequence[Cell], meter: Meter) -> None:
        self.peers = table.peers
        self.meter = meter
        self.trackers: list[Tracker] = []
        self.summaries: dict[tuple[int, Memory, int | None], Value] = {}
        """By class, memory, and the step from which the seat gets nothing. None is the end of the deck."""
        first = 0
        for peers in table.peers:
            runners = {}
            for n, (fold, slot) in enumerate(zip(peers.folds, own(peers.folds), strict=True)):
                read = hull([wanted.get(slots[n], ANY) for slots in peers.fold_slots])
                runners[slot] = runner(fold, [cell.effects[first + n] for cell in cells], read)
            extras = [cell.extras[first : first + len(runners)] for cell in cells]
            self.trackers.append(Tracker(peers.summary, runners, extras, meter))
            first += len(runners)

    def member(self, number: int, wants: int, memory: Memory, at: int) -> Member:
        """A seat as it is before this step."""
        settled = not wants or bool(self.trackers[number].decided([memory], at - 1))
        return Member(wants, 1, (number, self._summary(number, memory, at) if settled else memory), settled)

    def _after(self, number: int, memory: Memory, at: int, taken: int) -> Memory:
        tracker = self.trackers[number]
        self.meter.charge(8)
        (moved,) = tracker.move(at, (taken,))([memory])
        return tracker.close(moved, at)

    def _summary(self, number: int, memory: Memory, at: int) -> Value:
        """The summary of a seat that gets no cards from this step on."""
        passed = []
        tracker = self.trackers[number]
        while (number, memory, at) not in self.summaries and not tracker.decided([memory], at - 1):
            passed.append((number, memory, at))
            memory, at = self._after(number, memory, at, 0), at + 1
        if (number, memory, at) not in self.summaries:
            if (number, memory, None) not in self.summaries:
                self.summaries[number, memory, None] = tracker.results(memory[-1], [memory], {})[0]
            self.summaries[number, memory, at] = self.summaries[number, memory, None]
        summary = self.summaries[number, memory, at]
        self.summaries.update(dict.fromkeys(passed, summary))
        return summary

    def deal(self, member: Member, at: int, copies: int) -> Iterator[tuple[int, int, Sequence[Member]]]:
        number, memory = member.situation
        for taken in range(min(copies, member.wants) + 1):
            moved = self._after(number, memory, at, taken)
            yield taken, 1, [self.member(number, member.wants - taken, moved, at + 1)]

    def retire(self, memory: tuple[Expr, tuple[int, ...]], members: Sequence[Member]) -> tuple[Expr, tuple[int, ...]]:
        formula, retired = memory[0], list(memory[1])
        slots: list[Expr] = []
        values: list[Value] = []
        for member in members:
            number, summary = member.situation
            slots += self.peers[number].summary_slots[retired[number]]
            values += summary
            retired[number] += 1
        self.meter.charge(10 + 3 * len(nodes_of(formula)))
        return filled(formula, tuple(slots), tuple(values)), tuple(retired)

    def result(self, memory: tuple[Expr, tuple[int, ...]], over: bool) -> Value | None:
        return memory[0].data if memory[0].known else None


def count_twins(
    formula: Expr, folds: Mapping[Fold, Expr], source: Value, sizes: Sequence[int], meter: Meter
) -> dict[Value, int]:
    """The deals that give each value of a formula over the groups of equal hands, which have these sizes."""
    rules = _Twins(formula, folds)
    members = [Member(size, seats, None) for size, seats in Counter(sizes).items()]
    start = tuple([its_runner.start for its_runner in rules.runners.values()])
    keys = next(iter(folds)).keys
    steps: Counter[Value] = Counter()
    for kind, copies in source:
        steps[kind if keys is None else keys[kind]] += copies
    return count_anonymous(rules, start, members, sorted(steps.values(), reverse=True), meter)


class _Twins:
    """A member is the players whose cards are the same so far. The table remembers the folds' running values."""

    timeless = True

    def __init__(self, formula: Expr, folds: Mapping[Fold, Expr]) -> None:
        self.formula = formula
        wanted = ranges(formula)
        self.runners = {
            slot: GROUPINGS[fold.detail](fold, (), wanted[slot]) for fold, slot in folds.items() if slot in wanted
        }
        self.capped = tuple([its_runner.high for its_runner in self.runners.values()])
        self.results: dict[tuple[Value, ...], Value] = {}

    def deal(self, member: Member, at: int, copies: int) -> Iterator[tuple[int, int, Sequence[Member]]]:
        stack: list[tuple[int, int, int, int, tuple[Member, ...]]] = [(1, member.seats, 0, 1, ())]
        while stack:
            least, seats, cards, ways, parts = stack.pop()
            yield cards, ways, (*parts, Member(member.wants, seats, None)) if seats else parts
            for each in range(least, min(member.wants, copies - cards) + 1):
                for takers in range(1, min(seats, (copies - cards) // each) + 1):
                    more = choose(seats, takers) * multinomial([cards, *[each] * takers])
                    part = Member(member.wants - each, takers, None)
                    stack.append((each + 1, seats - takers, cards + each * takers, ways * more, (*parts, part)))

    def retire(self, memory: tuple[Value, ...], members: Sequence[Member]) -> tuple[Value, ...]:
        for member in members:
            running = zip(self.runners.values(), memory, strict=True)
            memory = tuple([its_runner.step(value, 0, member.seats) for its_runner, value in running])
        return memory

    def result(self, memory: tuple[Value, ...], over: bool) -> Value | None:
        if not over and memory != self.capped:
            return None
        if memory not in self.results:
            running = zip(self.runners.items(), memory, strict=True)
            columns = {slot: [its_runner.final(value)] for (slot, its_runner), value in running}
            self.results[memory] = evaluate_rows(self.formula, columns, 1)[0]
        return self.results[memory]
