"""What happens between one stop and the next ones, as expressions over what the state holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias, assert_never

from deckodds.ir import program as ir
from deckodds.ir.build import ZERO
from deckodds.ir.expr import Expr, node, var
from deckodds.ir.types import RATIO
from deckodds.machine.liveness import offer
from deckodds.machine.machine import Machine
from deckodds.machine.sights import on_show
from deckodds.machine.states import END
from deckodds.machine.stops import Stop
from deckodds.machine.timeline import reduces_a_pile

Names: TypeAlias = dict[Expr, Expr]
"""For expressions of the program, the same over a state and an outcome."""


@dataclass(frozen=True, slots=True)
class Arrival:
    """The next state, and what the way there adds to the goal."""

    stop: int
    values: tuple[Expr, ...]
    gain: Expr


@dataclass(frozen=True, slots=True)
class Fork:
    condition: Expr
    then: "Path"
    otherwise: "Path"


@dataclass(frozen=True, slots=True)
class Path:
    checks: tuple[ir.Check, ...]
    end: Arrival | Fork

    def roots(self) -> list[Expr]:
        """Everything that it reads."""
        end, checked = self.end, [e for check in self.checks for e in ir.reads(check)]
        if isinstance(end, Arrival):
            return [*checked, *end.values, end.gain]
        return [*checked, end.condition, *end.then.roots(), *end.otherwise.roots()]

    def arrivals(self) -> Iterator[Arrival]:
        end = self.end
        yield from [end] if isinstance(end, Arrival) else (*end.then.arrivals(), *end.otherwise.arrivals())


class Move:
    """The step from one stop, of a machine with at most one account."""

    def __init__(self, machine: Machine, stop: Stop, kept: tuple[Expr, ...] = ()) -> None:
        self._machine, self.stop = machine, stop
        layout = machine.layout(stop.number).exprs
        self.held = tuple(var(e.type) for e in layout)
        """A variable for each value of the state."""
        names = dict(zip(layout, self.held, strict=True))
        self.statement = machine.statement(stop.number) if stop.kind in ("chance", "choice") else None
        """What has several outcomes, if anything does. Its results keep their variables."""
        statement = self.statement
        read = offer(statement) if isinstance(statement, ir.Choose) else ir.reads(statement) if statement else ()
        self.operands = tuple(self._said(e, names) for e in read)
        self.kept = tuple(self._said(e, names) for e in kept)
        self.asked = tuple(self._said(ask.value, names) for ask in stop.asks)
        self.results = ir.sets(statement) if statement else []
        self.shown: tuple[Expr, ...] | None = None
        """What the players may see of each outcome: the operands that are on show, and then any result."""
        if stop.kind in ("chance", "choice", "reveal") and machine.needs.watched(stop.block, stop.index):
            self.shown = (*(self._said(e, names) for e in on_show(machine.statement(stop.number))), *self.results[:1])
        names.update(zip(self.results, self.results, strict=True))
        self.path = self._follow(stop.block, stop.index + (stop.kind != "pass"), names, ())

    def _said(self, root: Expr, names: Names) -> Expr:
        timeline = self._machine.timeline
        timeline.learn([root])
        stack = [root]
        while stack:
            e = stack.pop()
            if e in names:
                continue
            if not e.args:
                assert not timeline.latest[e], f"the state does not hold {e}"
                names[e] = e
                continue
            operands = e.args if reduces_a_pile(e) else timeline.operands(e)
            if missing := [operand for operand in operands if operand not in names]:
                stack += [e, *missing]
            else:
                names[e] = _applied(e, [names[operand] for operand in operands])
        return names[root]

    def _follow(self, block: ir.Block, start: int, names: Names, gains: tuple[Expr, ...]) -> Path:
        checks: list[ir.Check] = []
        for index in range(start, len(block.body)):
            stop = self._machine.stops.at.get((block, index))
            match statement := block.body[index]:
                case ir.Check(condition, message):
                    words = tuple(part if isinstance(part, str) else self._said(part, names) for part in message)
                    checks.append(replace(statement, condition=self._said(condition, names), message=words))
                case ir.Goal(_, value):
                    gains += (self._said(value, names),) if self._machine.accounts else ()
                case ir.Given(condition):
                    assert stop
                    holds, thrown = self._said(condition, names), Path((), self._arrive(stop, names, gains))
                    return Path(tuple(checks), Fork(holds, self._follow(block, index + 1, names, gains), thrown))
                case ir.Draw() | ir.Roll() | ir.Flip() | ir.Scan() | ir.Choose() | ir.Reveal() | ir.Ask() | ir.Note():
                    if stop:
                        return Path(tuple(checks), self._arrive(stop, names, gains))
                case _:
                    assert_never(statement)
        onward = self._leave(block, names, gains)
        return Path((*checks, *onward.checks), onward.end)

    def _leave(self, block: ir.Block, names: Names, gains: tuple[Expr, ...]) -> Path:
        machine, timeline = self._machine, self._machine.timeline
        match block.exit:
            case ir.Jump(target, args):
                pairs = zip(target.params, args, strict=True)
                passed = {param: self._said(arg, names) for param, arg in pairs if param in machine.needs.used}
                start = timeline.starts[target]
                if start <= timeline.starts[block]:  # round a loop, whose variables are about to be set again
                    names = {e: said for e, said in names.items() if timeline.latest[e] < start}
                return self._enter(target, names | passed, gains)
            case ir.Branch(condition, then, otherwise):
                holds = self._said(condition, names)
                return Path((), Fork(holds, *[self._enter(arm, dict(names), gains) for arm in (then, otherwise)]))
            case ir.End():
                return Path((), self._arrive(machine.stops.numbered[END[0]], names, gains))
        assert_never(block.exit)

    def _enter(self, block: ir.Block, names: Names, gains: tuple[Expr, ...]) -> Path:
        stop = self._machine.stops.tops.get(block)
        return Path((), self._arrive(stop, names, gains)) if stop else self._follow(block, 0, names, gains)

    def _arrive(self, stop: Stop, names: Names, gains: tuple[Expr, ...]) -> Arrival:
        values = tuple(self._said(e, names) for e in self._machine.layout(stop.number).exprs)
        gain = node("add", RATIO, tuple(map(_as_ratio, gains))) if len(gains) > 1 else _as_ratio((*gains, ZERO)[0])
        return Arrival(stop.number, values, gain)


def unmerged(moves: Sequence[Move]) -> set[int]:
    """Stops at which no plays join: each is reached only from one choice, and holds all that was held there."""
    ways_in: dict[int, list[tuple[Move, Arrival]]] = {}
    for move in moves:
        for arrival in move.path.arrivals():
            ways_in.setdefault(arrival.stop, []).append((move, arrival))
    chances = {move.stop.number for move in moves if move.stop.kind == "chance"}
    return {
        stop
        for stop, ((move, arrival), *others) in ways_in.items()
        if stop in chances and not others and move.stop.kind == "choice" and set(move.held) <= set(arrival.values)
    }


def _applied(e: Expr, operands: list[Expr]) -> Expr:
    """Goals and regrouped comparisons mix integers with ratios, which typed code cannot."""
    sorts = {part.type.sort for part in (e, *operands)}
    if e.op in ("add", "mul", "lt", "eq") and "ratio" in sorts:
        operands = list(map(_as_ratio, operands))
    return node(e.op, e.type, tuple(operands), e.data)


def _as_ratio(number: Expr) -> Expr:
    return number if number.type.sort == "ratio" else node("ratio", RATIO, (number,))
