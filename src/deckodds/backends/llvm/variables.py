"""The parameters of blocks, which several jumps set."""

from collections.abc import Callable

from deckodds.backends.llvm.bags import Bags
from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.memory import Memory, Stored
from deckodds.backends.llvm.operations import Joined
from deckodds.backends.llvm.values import Indexed, Native, Shape, assembled, fields


class Variable:
    """Holds any value of a shape.

    Where paths only meet, it points at a list or bag wherever that lies. The head of a loop needs a `copy`, because
    the code that made the value is about to run again.
    """

    def __init__(self, memory: Memory, shape: Shape, copy: bool) -> None:
        self.memory, self.shape, code = memory, shape, memory.code
        self.by_address = not copy and (
            shape.sort == "list" or (shape.sort == "pile" and isinstance(memory.piles, Bags))
        )
        self.fields = [Variable(memory, part, copy) for part in shape.parts if shape.sort != "list"]
        self.number = Cell(code, None, shape.lo, shape.hi)
        if self.by_address:
            self.place = code.declare("alloca ptr")
        elif shape.sort == "list":
            self.place = memory.array(shape)
        elif shape.sort == "pile":
            self.place = code.buffer(memory.piles.bytes_for(shape))

    def get(self) -> Native:
        if self.shape.sort in ("ratio", "tuple"):
            return assembled(self.shape.sort, [field.get() for field in self.fields])
        if self.shape.sort == "int":
            return self.number.get()
        address = self.memory.code.emit(f"load ptr, ptr {self.place}") if self.by_address else self.place
        if self.shape.sort == "pile":
            return self.memory.piles.read(address, self.number.get())
        return Stored(self.memory, address, self.number.get(), self.shape.item)

    def prepare(self, value: Native, again: bool) -> list[Callable[[], object]]:
        """Reads the value, and gives the steps that set it. `again` says that it may lie in such a variable's copy."""
        memory = self.memory
        if self.shape.sort in ("ratio", "tuple"):
            pairs = zip(self.fields, fields(value), strict=True)
            return [step for field, part in pairs for step in field.prepare(part, again)]
        self.number.set(
            value if self.shape.sort == "int" else value.size if self.shape.sort == "pile" else value.length
        )
        if self.by_address:
            found = (
                memory.piles.held(value) if self.shape.sort == "pile" else memory.stored(value, self.shape.item).address
            )
            memory.code.do(f"store ptr {found}, ptr {self.place}")
        elif self.shape.sort == "list":
            return [self._prepare_list(value, again)]
        elif self.shape.sort == "pile":
            if again and isinstance(memory.piles, Bags):
                return [memory.piles.replacing(self.place, value)]
            memory.piles.write(self.place, value)
        return []

    def _prepare_list(self, items: Indexed, again: bool) -> Callable[[], object]:
        """Items that are already in place stay there, so appending copies nothing."""
        memory = self.memory
        stays = memory.code.int(0)
        front = items.first if isinstance(items, Joined) else items
        if isinstance(front, Stored) and front.address == self.place:
            if not isinstance(items, Joined):
                return lambda: None
            stays, items = front.length, items.second
        staged = memory.copied(items) if again else items
        return lambda: memory.fill(self.place, staged, self.shape, stays)
