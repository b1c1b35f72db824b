"""The points of a program at which plays wait and equal states join, and the order in which to visit them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, assert_never

from deckodds.errors import InputError, Place
from deckodds.ir import program as ir
from deckodds.ir.analysis.graph import components
from deckodds.machine.liveness import Liveness

Kind: TypeAlias = Literal["end", "thrown", "pass", "chance", "choice", "reveal", "answer"]

_MOST_COPIED = 40
"""The code after a join is written once for each way in, unless it has more steps than this."""
_DEEPEST = 40
"""Blocks in a row without a stop. Python limits how far code can be indented."""


@dataclass(slots=True, eq=False)
class Stop:
    """A point just before `block.body[index]`.

    Nothing follows an "end", nor a "thrown", where plays go that fail the `Given` at this point. A "pass" is only
    there to cut the code short or to let a loop be seen.
    """

    kind: Kind
    block: ir.Block
    index: int
    number: int = 0
    asks: list[ir.Ask] = field(default_factory=list)
    loops: tuple[Place, ...] = ()
    """Those around it, outermost first."""

    @property
    def is_last(self) -> bool:
        return self.kind in ("end", "thrown")


@dataclass(slots=True)
class Loop:
    """Stops to visit again and again until no play is left at any."""

    body: "Schedule"
    stops: frozenset[int]


Schedule: TypeAlias = list[int | Loop]


def stops_of(schedule: Schedule) -> Iterator[int]:
    for item in schedule:
        yield from item.stops if isinstance(item, Loop) else (item,)


def loop_of(body: Schedule) -> Loop:
    return Loop(body, frozenset(stops_of(body)))


def restricted(schedule: Schedule, wanted: Callable[[int], bool]) -> Schedule:
    """The schedule with only some of its stops."""
    kept: Schedule = []
    for item in schedule:
        if isinstance(item, Loop):
            if body := restricted(item.body, wanted):
                kept.append(loop_of(body))
        elif wanted(item):
            kept.append(item)
    return kept


class Stops:
    def __init__(self, program: ir.Program, needs: Liveness) -> None:
        entry = program.blocks[0]
        self.numbered = [Stop("end", entry, 0)]
        self.at: dict[tuple[ir.Block, int], Stop] = {}
        """The stops that belong to a statement."""
        self.tops = {entry: Stop("pass", entry, 0)}
        """The stops that come before all of a block."""
        self._inside = {block: self._find(block, needs) for block in program.blocks}
        self._cut_loops(program.blocks)
        self._cut_long_code(program.blocks)
        self._order = {block: n for n, block in enumerate(program.blocks)}
        self.schedule = self._schedule(program.blocks, None, ())

    def _find(self, block: ir.Block, needs: Liveness) -> list[Stop]:
        found: list[Stop] = []
        asking: Stop | None = None
        for index, statement in enumerate(block.body):
            if kind := _kind_of(statement):
                if (block, index) not in needs.idle and not (asking and kind == "answer"):
                    found.append(self.at.setdefault((block, index), Stop(kind, block, index)))
                asking = found[-1] if kind == "answer" else None
                if isinstance(statement, ir.Ask):
                    found[-1].asks.append(statement)
        return found

    def _run_on(self, block: ir.Block) -> list[ir.Block]:
        """The blocks that a play can enter from the top of this one without stopping."""
        if any(stop.kind != "thrown" for stop in self._inside[block]):
            return []
        return [after for after in block.successors if after not in self.tops]

    def _cut_loops(self, blocks: Sequence[ir.Block]) -> None:
        """Stop at the head of each loop that can go round without another stop."""
        for component in list(components([block for block in blocks if block.loop], self._run_on)):
            if len(component) > 1 or component[0] in self._run_on(component[0]):
                self.tops.update((block, Stop("pass", block, 0)) for block in component if block.loop)

    def _cut_long_code(self, blocks: Sequence[ir.Block]) -> None:
        if len(blocks) == 1:
            return
        ways_in = Counter(after for block in blocks for after in block.successors)
        steps: dict[ir.Block, int] = {}
        depth: dict[ir.Block, int] = {}
        for (block,) in list(components(blocks, self._run_on)):
            following = self._run_on(block)
            first_stop = next((stop.index for stop in self._inside[block] if stop.kind != "thrown"), len(block.body))
            steps[block] = 1 + first_stop + sum(steps[after] for after in following)
            depth[block] = 1 + max((depth[after] for after in following), default=0)
            if depth[block] > _DEEPEST or (ways_in[block] > 1 and steps[block] > _MOST_COPIED):
                self.tops.setdefault(block, Stop("pass", block, 0))

    def _schedule(self, blocks: Sequence[ir.Block], head: ir.Block | None, loops: tuple[Place, ...]) -> Schedule:
        """Number the stops of a loop's blocks, or of the whole program, with each inner loop before what follows it."""
        inside = set(blocks) - {head}

        def onward(block: ir.Block) -> list[ir.Block]:
            return [after for after in block.successors if after in inside]

        schedule: Schedule = []
        for component in reversed(list(components(blocks[:1], onward))):
            block = min(component, key=self._order.__getitem__)
            if len(component) > 1 or block in onward(block):
                places = (*loops, block.loop) if block.loop else loops
                schedule.append(loop_of(self._schedule([block, *component], block, places)))
                continue
            for stop in [self.tops[block], *self._inside[block]] if block in self.tops else self._inside[block]:
                stop.number, stop.loops = len(self.numbered), loops
                self.numbered.append(stop)
                schedule.append(stop.number)
        return schedule


def _kind_of(statement: ir.Statement) -> Kind | None:
    """The stop that stands before a statement, if any does."""
    match statement:
        case ir.Draw() | ir.Roll() | ir.Flip() | ir.Scan():
            return "chance"
        case ir.Choose():
            return "choice"
        case ir.Reveal():
            return "reveal"
        case ir.Given():
            return "thrown"
        case ir.Ask():
            return "answer"
        case ir.Check() | ir.Goal() | ir.Note():
            return None
    assert_never(statement)


def never_holds(place: Place) -> InputError:
    hint = "check its condition, and whether it can hold together with any earlier `given`"
    message = "this `given` never holds, so no play is left to answer the questions"
    return InputError(message, place, hint, code="given never holds")
