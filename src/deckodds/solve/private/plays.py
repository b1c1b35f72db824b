"""The chance and the payoff of each path, and the answers once it is known how often each path is taken."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from deckodds.backends.llvm.expansion import Kind
from deckodds.errors import LimitError, brief
from deckodds.ir.analysis.graph import reached
from deckodds.ir.program import Goal, Program
from deckodds.ir.types import Value
from deckodds.machine.machine import Lazy
from deckodds.machine.states import END
from deckodds.machine.stops import never_holds
from deckodds.solve.private.histories import ANSWERED, ENDED, Histories

Given: TypeAlias = tuple[tuple[int, Value], ...]
"""Questions, with their answers."""
Sums: TypeAlias = dict[tuple[int, int], Fraction]
"""For each question that has a mean: with 0 the expected sum of its values, and with 1 their expected number."""
_NONE = Fraction(0)


class Ending(NamedTuple):
    """A path after which nobody chooses."""

    chance: Fraction
    given: Given
    position: int
    chose: tuple[bool, bool]


class Plays:
    def __init__(self, histories: Histories, source: Program) -> None:
        self.board = board = histories.board
        self.meter, self._source = board.machine.meter, source
        self._given: Lazy[int, Given] = Lazy(lambda at: tuple(board.answer(to) for to, _ in [*board.edges(at)][:-1]))
        self.endings = dict(self._endings(histories))
        """By the number of the path."""
        self._after: dict[int, list[tuple[int, Fraction]]] = {}
        self._kept: dict[int, Fraction] = {}
        self._sums: dict[int, Sums] = {}
        for position in sorted(reached([end.position for end in self.endings.values()], self._look_on)):
            self._sum_up(position)
        self.sums = {path: self._with(end.given, end.position) for path, end in self.endings.items()}
        """Over the plays that go on from each path, and are kept."""
        self.payoffs = self._payoffs()
        """What the first seat expects from each path, and the second to lose. It is 0 where nobody chose."""

    def _endings(self, histories: Histories) -> Iterator[tuple[int, Ending]]:
        paths: list[tuple[Fraction, Given]] = [(Fraction(1), ())]
        for before, amount, total in histories.links():
            self.meter.charge(6)
            chance, given = paths[before]
            if total <= ENDED:
                yield len(paths), Ending(chance, given, amount, (bool(ENDED - total & 1), bool(ENDED - total & 2)))
            elif total == ANSWERED:
                given += self._given[amount]
            else:
                chance *= Fraction(amount, total)
            paths.append((chance, given))

    def _look_on(self, position: int) -> list[int]:
        edges = list(self.board.edges(position))[-1 if self.board.kind(position) == Kind.SUM else 0 :]
        total = sum(weight for _, weight in edges)
        self._after[position] = [(to, Fraction(weight, total)) for to, weight in edges]
        self.meter.charge(10 + 15 * len(edges))
        return [to for to, _ in edges]

    def _asked(self, position: int) -> Given:
        return self._given[position] if self.board.kind(position) == Kind.SUM else ()

    def _sum_up(self, position: int) -> None:
        after, sums = self._after[position], Sums()
        for to, chance in after:
            for key, amount in self._sums[to].items():
                sums[key] = sums.get(key, _NONE) + chance * amount
        is_end = not after and self.board.stop(position) == END[0]
        self._kept[position] = sum((chance * self._kept[to] for to, chance in after), Fraction(is_end))
        self._sums[position] = sums
        self._sums[position] = self._with(self._asked(position), position)

    def _with(self, given: Given, position: int) -> Sums:
        sums, kept = dict(self._sums[position]), self._kept[position]
        self.meter.charge(5 + 8 * len(given))
        for number, value in given:
            question = self.board.program.questions[number]
            if question.average or question.type.sort in ("bool", "int", "ratio"):
                for half, amount in enumerate(value if question.average else (value, 1)):
                    sums[number, half] = sums.get((number, half), _NONE) + kept * amount
        return sums

    def _payoffs(self) -> dict[int, Fraction]:
        def goal(path: int, seat: int) -> Fraction:
            return self.sums[path].get((self.board.goal(seat), 0), _NONE)

        totals = sorted({goal(path, 0) + goal(path, 1) for path, end in self.endings.items() if all(end.chose)})
        if len(totals) > 1:
            place = next(s.place for s in self._source.every(Goal) if s.player == self.board.players[1])
            raise LimitError(
                "with private hands the two goals must add up to a constant, counting one to minimize as negative, "
                f"but they add up to {brief(totals[0])} in some plays and {brief(totals[-1])} in others",
                place,
                "have one player minimize what the other maximizes, or write one player's play as a rule",
            )
        return {
            path: goal(path, 0) if end.chose[0] else sum(totals, _NONE) - goal(path, 1) if end.chose[1] else _NONE
            for path, end in self.endings.items()
        }

    def slope(self, question: int) -> Fraction | None:
        """How a question's mean changes with the payoff, if that is all that it depends on."""
        points: dict[Fraction, set[Fraction]] = {}
        for path, end in self.endings.items():
            if self.sums[path].get((question, 1), _NONE) != self._kept[end.position]:
                return None
            if any(end.chose):
                points.setdefault(self.payoffs[path], set()).add(self.sums[path][question, 0])
        line = [(payoff, mean) for payoff, means in points.items() for mean in means]
        if len(line) < 2:
            return _NONE
        (start, height), (last, last_height) = min(line), max(line)
        slope = (last_height - height) / (last - start or 1)
        return slope if all(mean == height + slope * (payoff - start) for payoff, mean in line) else None

    def kept(self, taken: Mapping[int, Fraction]) -> Fraction:
        """`taken` says how many histories of each path there are, each times the chance that the players allow it."""
        kept = sum((self.endings[p].chance * n * self._kept[self.endings[p].position] for p, n in taken.items()), _NONE)
        if not kept:
            last = max(self.board.stop(position) for position, after in self._after.items() if not after)
            raise never_holds(self.board.machine.statement(last).place)
        return kept

    def chances(self, taken: Mapping[int, Fraction]) -> tuple[dict[Value, Fraction], ...]:
        """As `Counted.chances`."""
        kept, arriving = self.kept(taken), dict.fromkeys(self._after, _NONE)
        found = [dict[Value, Fraction]() for _ in self.board.program.questions]

        def answer(given: Given, chance: Fraction, position: int) -> None:
            self.meter.charge(10 + 8 * len(given))
            for number, value in given if chance else ():
                found[number][value] = found[number].get(value, _NONE) + chance * self._kept[position]

        for path, histories in taken.items():
            end = self.endings[path]
            arriving[end.position] += (chance := end.chance * histories / kept)
            answer(end.given, chance, end.position)
        for position in sorted(arriving, reverse=True):
            answer(self._asked(position), arriving[position], position)
            for to, chance in self._after[position]:
                arriving[to] += arriving[position] * chance
        return tuple({v: p for v, p in its.items() if p} for its in found[: len(self.board.questions)])
