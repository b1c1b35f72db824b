"""The states from which a search plays on, each with a weight in proportion to its chance."""

from collections.abc import Mapping, Sequence

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD
from deckodds.backends.llvm.reals import Real
from deckodds.backends.llvm.search.walker import Walker
from deckodds.backends.llvm.values import Native, Shape

_MOST_BYTES = 16 << 20


class Situations:
    """Each is the weight of it and all before it, its stop, a digest of what each seat has noticed, and its values."""

    def __init__(self, walker: Walker, histories: Sequence[Cell], most: int) -> None:
        self.walker, self.code, self.histories = walker, walker.code, histories
        self._shapes: Mapping[int, Shape] = {
            stop: Shape("tuple", parts=tuple(walker.shapes(stop))) for stop in walker.machine.choices.values()
        }
        self._head = 2 + len(histories)
        self._stride = self._head * WORD + max(map(walker.memory.size, self._shapes.values()))
        self.room = max(1, min(most, _MOST_BYTES // self._stride))
        self._start = self.code.address(self.code.reserve(self.room * self._stride))
        self.count = Cell(self.code, None, 0, self.room)

    def _at(self, number: Int) -> str:
        return self.code.offset(self._start, number, self._stride)

    def add(self, stop: int, values: Sequence[Native], weight: Real) -> None:
        code, count = self.code, self.count.get()
        before = Real.load(code, self._at((count - 1).max(0))).where(count > 0, Real.of(code, 0))
        (before + weight).store(place := self._at(count))
        for word, value in enumerate([code.int(stop), *(history.get() for history in self.histories)], 1):
            code.store(code.offset(place, word), value)
        self.walker.memory.store(code.offset(place, self._head), tuple(values), self._shapes[stop])
        self.count.add(1)

    def enter_one(self) -> None:
        """At random."""
        code, walker = self.code, self.walker
        low = Cell(code, 0, 0, self.room)
        if self.room > 1:
            high = Cell(code, self.count.get() - 1, 0, self.room)
            mark = Real.load(code, self._at(high.get())) * Real.of(code, walker.below(code.int(1 << 40))) / 2.0**40
            with code.forever() as until:
                until(low.get() >= high.get())
                middle = low.get() + high.get() >> 1
                is_before = mark < Real.load(code, self._at(middle))
                high.set(is_before.choose(middle, high.get()))
                low.set(is_before.choose(low.get(), middle + 1))
        place, labels = self._at(low.get()), {stop: code.label() for stop in self._shapes}
        for word, history in enumerate(self.histories, 2):
            history.set(code.load(code.offset(place, word)))
        code.switch(code.load(code.offset(place, 1)), labels, next(iter(labels.values())))
        for stop, label in labels.items():
            code.start(label)
            walker.enter(stop, walker.memory.load(code.offset(place, self._head), self._shapes[stop]))
            code.do("unreachable")
