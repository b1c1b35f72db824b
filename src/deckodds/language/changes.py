"""Changes a pile or list, so that every name for it sees the change or can no longer be read."""

from collections.abc import Sequence
from dataclasses import replace

from deckodds.ir.build import TRUE, integer, make
from deckodds.ir.expr import Expr
from deckodds.language.blend import Heap
from deckodds.language.merge import Memory
from deckodds.language.shapes import can_change, join
from deckodds.language.values import Cell, Home, Outdated, Ref, Seq, Value, children

_MISSED = (
    "this cannot be read any more: it may share an item with a list whose length depends on chance, "
    "and that item has been changed"
)


def change(memory: Memory, held: Sequence[Value], ref: Ref, content: Value) -> bool:
    """Gives False if it cannot be done."""
    heap = memory.heap
    cells = [heap.cells[number] for number in ref.cells]
    if len(cells) == 1 and (home := cells[0].home) and _is_current(heap, home):
        if heap.shared.repeats or any(map(_holds_copies, [*memory.names.values(), *held])):
            return False
        _store(heap, home, heap.new(Cell(content)))
        return True
    if any(cell.frozen for cell in cells):
        return False
    for position, (number, cell) in enumerate(zip(ref.cells, cells, strict=True)):
        meant = make("eq", ref.which, integer(position))
        heap.cells[number] = Cell(content if meant is TRUE else heap.pick(meant, [content, cell.content]))
    return True


def _is_current(heap: Heap, home: Home) -> bool:
    cell = heap.cells.get(home.cell)
    return bool(cell and not cell.frozen and isinstance(cell.content, Seq) and cell.content.items is home.items)


def _holds_copies(value: Value) -> bool:
    """Whether piles or lists are held here by value, not counting what is in cells."""
    if isinstance(value, Seq) and isinstance(value.items, Expr):
        return can_change(value.shape)
    return any(map(_holds_copies, children(value)))


def _store(heap: Heap, home: Home, item: Ref) -> None:
    """Items that were read from the list are read again. Anything else that may share one is outdated."""
    old = heap.cells[home.cell].content
    assert isinstance(old, Seq)
    shape = join(old.shape, heap.shape(item))
    items = make("store", heap.pack_items(old, shape), home.position, heap.pack(item, shape, lasting=True))
    for number, cell in list(heap.cells.items()):
        if cell.home and (cell.home.cell, cell.home.items) == (home.cell, home.items):
            again = heap.read(heap.unpack(make("index", items, cell.home.position), shape))
            heap.cells[number] = Cell(again, frozen=True, home=replace(cell.home, items=items))
        elif cell.frozen or _holds_copies(cell.content):
            heap.cells[number] = Cell(Outdated(_MISSED, "read it through that list", heap.is_list(number)), frozen=True)
    heap.cells[home.cell] = Cell(Seq("list", items, shape))
