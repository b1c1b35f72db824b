"""Items by position, read as late as Python reads them: a loop's body may change the list that it goes through."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from deckodds.ir.build import ONE, TRUE, ZERO, make, subtract
from deckodds.ir.expr import Expr
from deckodds.language import sequences
from deckodds.language.context import Compiler, NotPure
from deckodds.language.mapping import mapped_at_once
from deckodds.language.timing import Unchanging
from deckodds.language.values import Lazy, Range, Seq, Value


class View(ABC):
    @abstractmethod
    def length(self) -> Expr: ...

    @abstractmethod
    def item(self, position: Expr) -> Value: ...

    @abstractmethod
    def whole(self) -> Seq:
        """All the items as they stand now."""

    @abstractmethod
    def holds_cells(self) -> bool: ...

    @abstractmethod
    def is_one_expression(self) -> bool:
        """Whether `whole` is a list expression, not written out."""


class ListView(View):
    def __init__(self, c: Compiler, source: Value) -> None:
        self.c = c
        self.source = source

    def _current(self) -> Seq | Range:
        seq = self.c.read(self.source)
        assert isinstance(seq, Seq | Range)
        return seq

    def length(self) -> Expr:
        return sequences.length(self._current())

    def item(self, position: Expr) -> Value:
        return sequences.item_in(self.c, self.source, position)

    def whole(self) -> Seq:
        seq = self._current()
        return sequences.from_range(self.c, seq) if isinstance(seq, Range) else seq

    def holds_cells(self) -> bool:
        return isinstance(seq := self._current(), Seq) and not seq.plain

    def is_one_expression(self) -> bool:
        seq = self._current()
        return isinstance(seq.items, Expr) if isinstance(seq, Seq) else not self.length().known


class Reversed(View):
    """Starts from what was the end of the list when it was made."""

    def __init__(self, inner: ListView) -> None:
        self.inner = inner
        self.count = inner.length()

    def length(self) -> Expr:
        c, shorter = self.inner.c, make("lt", self.inner.length(), self.count)
        if not c.language.is_classic:
            c.check(make("not", shorter), "this list gets shorter while it is gone through backwards", code="declined")
        return make("select", shorter, ZERO, self.count)  # `*= 0` empties a list

    def item(self, position: Expr) -> Value:
        return self.inner.item(subtract(subtract(self.count, ONE), position))

    def whole(self) -> Seq:
        seq = self.inner.whole()
        unchanged = self.inner.length() is self.count
        return sequences.reverse(seq if unchanged else sequences.sliced(self.inner.c, seq, None, self.length(), 1))

    def holds_cells(self) -> bool:
        return self.inner.holds_cells()

    def is_one_expression(self) -> bool:
        return self.inner.is_one_expression()


class Zipped(View):
    def __init__(self, c: Compiler, lists: Sequence[View]) -> None:
        self.c = c
        self.lists = lists

    def length(self) -> Expr:
        return make("min", *[each.length() for each in self.lists]) if self.lists else ZERO

    def item(self, position: Value) -> Value:
        assert isinstance(position, Expr)
        return Seq("tuple", tuple(each.item(position) for each in self.lists))

    def whole(self) -> Seq:
        positions = sequences.from_range(self.c, Range(ZERO, self.length(), 1))
        if isinstance(positions.items, tuple):
            return Seq("list", tuple(map(self.item, positions.items)))
        if any(each.length() is ZERO for each in self.lists):
            return Seq("list", ())
        try:
            return mapped_at_once(self.c, positions, lambda position: (TRUE, lambda: self.item(position)))
        except NotPure:
            message = "a list whose length depends on chance cannot hold these items"
            raise self.c.error(message, "go through them with a `for` loop") from None

    def holds_cells(self) -> bool:
        return any(each.holds_cells() for each in self.lists)

    def is_one_expression(self) -> bool:
        return not self.length().known


class Numbered(Zipped):
    """What `enumerate` makes of one view."""

    def __init__(self, c: Compiler, items: View, start: Expr) -> None:
        super().__init__(c, [items])
        self.start = start

    def item(self, position: Value) -> Value:
        assert isinstance(position, Expr)
        return Seq("tuple", (make("add", self.start, position), self.lists[0].item(position)))


class Early(ListView):
    """A generator's items, worked out before they are due. That is right only while nothing that it reads changes."""

    def __init__(self, c: Compiler, items: Seq, generator: Lazy) -> None:
        super().__init__(c, items)
        self.read = Unchanging(c, generator, "what this generator reads")

    def length(self) -> Expr:
        self.read.check()
        return super().length()
