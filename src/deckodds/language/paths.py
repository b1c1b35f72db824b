"""Follows the paths through a model, and writes the blocks that they need.

A branch that only computes leaves no trace in the blocks: its paths stay at one position, each under a guard, and
meet again in "select" expressions. A path gets a block of its own only when it draws, asks or loops.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NoReturn, TypeAlias

from deckodds.ir.build import TRUE, all_of, make
from deckodds.ir.expr import Expr, var
from deckodds.ir.program import Block, Branch, Jump
from deckodds.language.blend import Heap, Shared, by_position
from deckodds.language.merge import Key, Memory, merge
from deckodds.language.shapes import Mismatch, nought
from deckodds.language.values import Conflict, Value


class Gone(Exception):
    """The current path has left, by `break`, `continue`, `return` or an error."""


@dataclass(slots=True)
class Position:
    """The end of a block. In each play that gets here, the guard of exactly one of its paths holds."""

    block: Block
    paths: int = 1


@dataclass(slots=True)
class Path:
    position: Position
    guard: tuple[Expr, ...]
    memory: Memory

    @property
    def condition(self) -> Expr:
        return TRUE if self.position.paths == 1 else all_of(self.guard)

    def own_block(self) -> Block:
        """A block that only this path runs."""
        shared = self.position
        if shared.paths > 1:
            own, others = Block(), Block()
            shared.block.exit = Branch(self.condition, own, others)
            shared.block, shared.paths = others, shared.paths - 1
            self.position = Position(own)
        self.guard = ()
        return self.position.block


Exit: TypeAlias = list[Path]
"""The paths that have left for the end of one loop, turn or function."""


class Paths:
    def __init__(self) -> None:
        self.entry = Block()
        shared = Shared()
        self.numbers = shared.numbers
        self.path = Path(Position(self.entry), (), Memory({}, Heap({}, shared)))
        self.frames = {0}
        self.held: list[Value] = []
        """Values that the compiler itself holds, in the middle of a statement. Their cells must outlive a merge."""
        self.exits: list[Exit] = []
        self.certain = True
        """Whether every play gets as far as this."""

    @property
    def names(self) -> dict[Key, Value]:
        return self.path.memory.names

    @property
    def heap(self) -> Heap:
        return self.path.memory.heap

    @contextmanager
    def frame(self) -> Iterator[int]:
        """A frame whose names follow the paths until the block ends."""
        number = next(self.numbers)
        self.frames.add(number)
        try:
            yield number
        finally:
            self.frames.discard(number)

    def branch(
        self, condition: Expr, then: Callable[[], Value], otherwise: Callable[[], Value] = lambda: None
    ) -> Value:
        """Runs each arm in the plays that take it, and gives what they give."""
        if condition.known:
            return then() if condition.data else otherwise()
        self.certain = False
        position, held = self.path.position, len(self.held)
        guard = self.path.guard if position.paths > 1 else ()
        position.paths += 1
        first = Path(position, (*guard, condition), self.path.memory.copy())
        second = Path(position, (*guard, make("not", condition)), self.path.memory)
        ends = []
        with self.frame() as frame:
            for self.path, arm in ((first, then), (second, otherwise)):
                try:
                    value = arm()
                    self.names[frame, 0] = value
                    ends.append(self.path)
                except Gone:
                    pass
                del self.held[held:]
            self.join(ends)
        return self.result((frame, 0))

    def result(self, key: Key) -> Value:
        """Takes the value that paths left under this key before they met."""
        value = self.names.pop(key)
        if isinstance(value, Conflict):
            raise Mismatch(value.why, value.hint)
        self.held.append(value)
        return value

    def gather(self, body: Callable[[Exit], object]) -> Exit:
        """Runs the body, and gives the paths that left it early or reached its end."""
        exit: Exit = []
        held = len(self.held)
        self.exits.append(exit)
        try:
            body(exit)
            exit.append(self.path)
        except Gone:
            pass
        finally:
            self.exits.pop()
        del self.held[held:]
        return exit

    def until_exit(self, body: Callable[[Exit], object]) -> None:
        self.join(self.gather(body))

    def leave(self, exit: Exit) -> NoReturn:
        exit.append(self.path)
        raise Gone

    def leave_if(self, condition: Expr, exit: Exit) -> None:
        self.branch(condition, lambda: self.leave(exit))

    def join(self, paths: Sequence[Path]) -> None:
        """Goes on as one path from the ends of all of these."""
        if not paths:
            raise Gone
        at: dict[int, Path] = {}
        for path in reversed(paths):
            other = at.get(id(path.position))
            at[id(path.position)] = self._select(path, other) if other else path
        self.path, *others = at.values()
        for path in others:
            self.path = self._meet(path, self.path)

    def _select(self, a: Path, b: Path) -> Path:
        shared = sum(
            1 for _ in itertools.takewhile(lambda pair: pair[0] is pair[1], zip(a.guard, b.guard, strict=False))
        )
        first, second = all_of(a.guard[shared:]), all_of(b.guard[shared:])
        guard = a.guard[:shared]
        if make("not", first) is not second:
            guard += (make("or", first, second),)
        a.position.paths -= 1
        return Path(a.position, guard, merge(a.memory, b.memory, by_position(first), self.frames, self.held))

    def _meet(self, a: Path, b: Path) -> Path:
        params: dict[tuple[Expr, ...], Expr] = {}

        def leaf(alternatives: Sequence[Expr | None]) -> Expr:
            live = [e for e in alternatives if e is not None]
            if live[0] is live[-1] and (len(live) == 2 or live[0].known):
                return live[0]
            args = tuple(e or nought(live[0].type) for e in alternatives)
            return params.setdefault(args, var(live[0].type, size=_common_size(args)))

        memory = merge(a.memory, b.memory, leaf, self.frames, self.held)
        meeting = Block(tuple(params.values()))
        for side, path in enumerate((a, b)):
            path.own_block().exit = Jump(meeting, tuple(args[side] for args in params))
        return Path(Position(meeting), (), memory)


def _common_size(piles: Sequence[Expr]) -> int | None:
    if piles[0].type.sort != "pile":
        return None
    first, second = (make("size", pile) for pile in piles)
    return int(first.data) if first is second and first.known else None
