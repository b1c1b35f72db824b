"""Adds up some amount of each path over the histories of a game, in floating point."""

import array
from collections.abc import Mapping, Sequence
from fractions import Fraction

from deckodds.answers.bounds import as_float
from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.routine import Halves, Plain, Reals, Region, Routine
from deckodds.solve.private.histories import ENTRY, Histories

_ENTRIES_PER_WORK = 800


def doubles(numbers: Sequence[float]) -> Region:
    return Region.of(array.array("d", numbers).tobytes())


def floats(region: Region) -> list[float]:
    return array.array("d", region.bytes[: region.size]).tolist()


class Sums:
    """The histories are filed by the sequence of each seat, so that those which a plan never allows cost nothing."""

    def __init__(self, histories: Histories) -> None:
        self.sequences, self.control = histories.sequences, histories.board.control
        self._files = []
        """For each seat: where each sequence of the other ends, and pairs of its own sequence and a path."""
        for seat in (0, 1):
            self.control.make_room(8 * histories.count)
            self._files.append((Region(4 * (self.sequences + 1)), Region(8 * histories.count)))
            _file(histories.entries, histories.count, seat, self.sequences, *self._files[-1])
            self.control.spend(histories.count // 50)

    @staticmethod
    def amounts(by_path: Mapping[int, Fraction]) -> Region:
        return doubles([as_float(by_path.get(path, 0)) for path in range(max(by_path) + 1)])

    def add(self, amounts: Region, seat: int, plan: Region, gains: Region) -> None:
        """Gives each sequence of one seat what it gains at once against the other's plan."""
        (added,) = _add(*self._files[seat], self.sequences, amounts, plan, gains, 0)
        self.control.spend(10 + added // _ENTRIES_PER_WORK + self.sequences // 100)


@Routine
def _file(code: Plain, entries: Halves, count: Int, seat: Int, sequences: Int, ends: Halves, pairs: Halves) -> None:
    own, other = entries.after(seat), entries.after(code.int(1) - seat)
    with code.loop(count) as n:
        ends[other[n * ENTRY] + 1] += 1
    with code.loop(sequences) as sequence:
        ends[sequence + 1] += ends[sequence]
    with code.loop(count) as n:
        pair = pairs.after(ends[other[n * ENTRY]] * 2)
        pair[0], pair[1] = own[n * ENTRY], entries[n * ENTRY + 2]
        ends[other[n * ENTRY]] += 1


@Routine
def _add(
    code: Plain, ends: Halves, pairs: Halves, sequences: Int, amounts: Reals, plan: Reals, gains: Reals, added: Cell
) -> None:
    first = Cell(code, 0)
    with code.loop(sequences) as sequence:
        chance, end = plan[sequence], ends[sequence]
        with code.when(code.real(0.0) < chance):
            added.add(end - first.get())
            with code.loop(end, first.get()) as n:
                gains[pairs[n * 2]] += amounts[pairs[n * 2 + 1]] * chance
        first.set(end)
