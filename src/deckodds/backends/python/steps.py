"""Writes the function that takes the states of one stop to the next stops."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NoReturn

from deckodds.backends.python.operations import tuple_text
from deckodds.backends.python.source import LINES_PER_WORK, Scope, indented
from deckodds.backends.python.tabling import Tabled, tabled
from deckodds.ir.expr import Expr, node, walk
from deckodds.ir.program import Block, Branch, Check, Choose, Draw, Flip, Given, Goal, Jump, Roll, Sweep, reads, sets
from deckodds.ir.types import PILE, Value
from deckodds.machine.liveness import offer
from deckodds.machine.outcomes import Outcomes
from deckodds.machine.states import END, Chance, Choice
from deckodds.machine.stops import Stop
from deckodds.meter import BEAT
from deckodds.solve.states.goals import Gains

if TYPE_CHECKING:
    from deckodds.backends.python.machine import Machine

_FEW_KINDS = 12
"""With more kinds than this, a card whose pile is not used again is drawn by joining the kinds that read alike."""

Form = Literal["one", "watched", "batch"]
"""The function to write.

- "one": from a state to its `Chance` or `Choice`.
- "watched": from a state to the total weight and a list of (weight, next state, result shown, gain).
- "batch": `step(weighted states, tables, beat)` adds to the weights of the next states. `tables[total]` has a
  dictionary for each target stop, for outcomes out of `total`. `beat` is told of work, and the last is returned.
"""


class StepWriter:
    """What depends only on the state is computed before the loop over outcomes, and what depends only on the outcome
    is computed once for all states, as its "features"."""

    def __init__(self, machine: Machine, stop: Stop, form: Form, decks_differ: bool = False) -> None:
        self.decks_differ = decks_differ
        """Whether many of the states are the same but for the pile that is drawn from."""
        self.machine = machine
        self.stop = stop
        self.form = form
        self.timeline = machine.timeline
        self.source = machine.source()
        self.targets: dict[int, str] = {}
        """The stops that can come next, with the names of their dictionaries."""
        self.statement = stop.block.body[stop.index] if stop.kind in ("chance", "choice") else None
        self.time = self.timeline.time(stop.block, stop.index)
        splits = machine.shortcuts.splits
        self.splits = (
            splits(machine.layout(stop.number), self.statement) if splits and isinstance(self.statement, Draw) else None
        )
        self.by_kind = self._draws_by_kind()
        self.before = Scope(self.source)
        self.state = tuple_text(["stop", *map(self.before.bind, machine.layout(stop.number).exprs)])
        self.features: dict[Expr, str] = {}
        self.gains = [f"gain{account}" for account in range(machine.accounts)]
        self.separate_gains = form == "watched" or stop.kind == "choice"
        self.shown = "None"

    def write(self) -> Any:
        body = Scope(self.source, partial(self._elsewhere, self.time))
        if self.separate_gains:
            body.lines += [f"{gain} = 0" for gain in self.gains]
        setup: list[str] = []
        if isinstance(self.statement, Choose):
            loop = self._choose(self.statement, body)
        elif isinstance(self.statement, Draw) and self.splits:
            loop = self._split(self.statement, body)
        elif isinstance(self.statement, Draw | Roll | Flip | Sweep):
            setup, loop = self._chance(self.statement, body)
        else:
            self._follow(body, self.stop.block, self.stop.index + (self.stop.kind != "pass"), self.time)
            loop = [f"total = 1; work = {_work(body)}", "for w in (1,):"]
        if self.form == "batch":
            return self.source.build([*setup, *self._for_batch(loop, body.lines), "return step"])
        return self.source.build([*setup, *self._for_one(loop, body.lines), "return step"])

    def _for_one(self, loop: list[str], body: list[str]) -> list[str]:
        constant = self.source.constant
        if isinstance(self.statement, Choose):
            result = f"{constant(Choice)}({constant(self.statement.player)}, options, edges)"
        else:
            result = "total, edges" if self.form == "watched" else f"{constant(Chance)}(total, edges, {self._gain()})"
        lines = [
            f"{self.state} = state",
            *self.before.lines,
            " = ".join([*self.gains, "0"]),
            "edges = []",
            *loop[:-1],
            f"{constant(self.machine.meter.charge)}(work + {_work(self.before)})",
            loop[-1],
            *indented(body),
            f"return {result}",
        ]
        return ["def step(state):", *indented(lines)]

    def _for_batch(self, loop: list[str], body: list[str]) -> list[str]:
        lines = [
            *self.before.lines,
            *loop[:-1],
            f"if total != last: last = total; {tuple_text(list(self.targets.values()))} = tables[total]",
            loop[-1],
            *indented(body),
            f"done += work + {_work(self.before)}",
            f"if done > {BEAT}: beat(done); done = 0",
        ]
        function = ["last = done = 0", f"for {self.state}, weight in batch:", *indented(lines), "return done"]
        return ["def step(batch, tables, beat):", *indented(function)]

    def _gain(self) -> str:
        if len(self.gains) > 1:
            return f"{self.source.constant(Gains)}({tuple_text(self.gains)})"
        return self.gains[0] if self.gains else "0"

    # The loop over outcomes. Each of these fills the body, and gives the lines that lead into it.

    def _choose(self, choice: Choose, body: Scope) -> list[str]:
        options = self.source.constant(Outcomes(self.machine.packing, self.machine.meter).options(choice))
        offered = tuple_text(self.before.values(offer(choice)))
        result = body.bind(choice.result)
        self._follow(body, self.stop.block, self.stop.index + 1, self.time)
        return [
            f"options = {options}[{offered}]; work = len(options) * {1 + _work(body)}",
            f"for {result}, _, _ in options:",
        ]

    def _split(self, draw: Draw, body: Scope) -> list[str]:
        source, count = self.before.values(reads(draw))
        taken = body.bind(draw.taken)
        body.lines.append(f"{body.bind(draw.rest)} = {source} - {self._shown(draw, body)}")
        self._follow(body, self.stop.block, self.stop.index + 1, self.time)
        return [
            f"listed = {self.source.constant(self.splits)}({self.state}, {source}, {count})",
            f"total = sum([w for _, w in listed]); work = 2 + len(listed) * {_work(body)}",
            f"for {taken}, w in listed:",
        ]

    def _draws_by_kind(self) -> bool:
        """Whether to go straight through the kinds of a pile, which is quicker than looking up its outcomes."""
        draw = self.statement
        if not (isinstance(draw, Draw) and draw.count.known and draw.count.data == 1):
            return False
        return draw.rest in self.machine.needs.used or self.machine.packing.kinds <= _FEW_KINDS

    def _chance(self, statement: Draw | Roll | Flip | Sweep, body: Scope) -> tuple[list[str], list[str]]:
        operands = self.before.values(reads(statement))
        if self.by_kind:
            assert isinstance(statement, Draw)
            body.lines.append("if not w: continue")
            if statement.rest in self.machine.needs.used:
                rest = body.bind(statement.rest)
                body.lines.append(f"{rest} = {operands[0]} - {self._shown(statement, body)}")
                self.source.sizes[rest] = "left"
        if self.form == "watched":
            self.shown = self._shown(statement, body)
        self._follow(body, self.stop.block, self.stop.index + 1, self.time)

        listing = Scope(self.source)
        results = ", ".join(map(listing.bind, sets(statement)))
        listing.lines.append(f"return {tuple_text(listing.values(self.features))}")
        outcomes = Outcomes(self.machine.packing, self.machine.meter, list(self.features), _work(listing))
        listed: Callable[..., Any] = outcomes.by_kind if self.by_kind else outcomes.by_operands
        rows = self.source.constant(partial(listed, statement))
        setup = [f"def features({results}):", *indented(listing.lines), f"rows = {rows}(features)"]
        row = tuple_text(list(self.features.values()))
        copying = self.machine.packing.length // 600
        if self.by_kind:
            rows = "rows"
            if table := self._tabled(statement, body):
                body.lines, row, rows = table.body, table.row, f"refinements[{table.key}]"
                refinements = partial(outcomes.refinements, work=1 + table.moved // (2 * LINES_PER_WORK))
                setup += [*table.function, f"refinements = {self.source.constant(refinements)}(refine)"]
            return setup, self._kinds_loop(operands[0], row, rows, _work(body) + copying)
        return setup, [
            f"total, listed = rows[{tuple_text(operands)}]; work = len(listed) * {_work(body) + copying}",
            f"for {row}, w in listed:",
        ]

    def _tabled(self, draw: Draw | Roll | Flip | Sweep, body: Scope) -> Tabled | None:
        if reads(draw)[0].known or self.machine.packing.kinds > 2 * _FEW_KINDS:
            return None
        names = self.before.names | self.features
        if self.decks_differ:
            deck = reads(draw)[0]
            known = {name for e, name in names.items() if deck not in walk([e])}
        else:
            known = {name for e, name in names.items() if e.type.sort in ("int", "bool")}
        return tabled(body.lines, list(self.features.values()), known, self.decks_differ)

    def _kinds_loop(self, pile: str, row: str, rows: str, work: int) -> list[str]:
        packing, constant = self.machine.packing, self.source.constant
        kinds = constant(packing.kinds)
        if packing.width == 8:
            counts = f"{pile}.to_bytes({constant(packing.length)}, 'little')"
        else:
            counts = f"{constant(packing.counts)}({pile})"
        return [
            f"total = {pile} >> {constant(packing.size_shift)}; left = total - 1",
            f"work = (total if total < {kinds} else {kinds}) * {work} * 2 // 3 + {constant(packing.kinds // 16)}",
            f"for w, {row} in zip({counts}, {rows}):",
        ]

    def _shown(self, statement: Draw | Roll | Flip | Sweep, body: Scope) -> str:
        """The name of what comes up, with one card as a pile."""
        shown = sets(statement)[0]
        if shown.type.sort == "card":
            shown = node("single", PILE, (shown,))
            self.timeline.learn([shown])
        return body.value(shown)

    def _elsewhere(self, horizon: int, e: Expr) -> str | None:
        """Variables from before `horizon` still have the values that they had at the stop."""
        latest = self.timeline.latest[e]
        if latest < horizon:
            return self.before.value(e)
        last = self.time + (not self.by_kind)
        if self.stop.kind == "chance" and not self.splits and self.time <= self.timeline.earliest[e] and latest <= last:
            if e not in self.features:
                self.features[e] = self.source.fresh()
            return self.features[e]
        return None

    # The code that follows an outcome. It recurses only as deep as `stops` lets code run on.

    def _follow(self, scope: Scope, block: Block, start: int, horizon: int) -> None:
        for index in range(start, len(block.body)):
            statement = block.body[index]
            stop = self.machine.stops.at.get((block, index))
            if isinstance(statement, Check):
                self._check(scope, statement)
            elif isinstance(statement, Goal):
                if self.gains:
                    amount = scope.value(statement.value)
                    scope.lines.append(
                        f"{self.gains[statement.player]} += {'w * ' * (not self.separate_gains)}{amount}"
                    )
            elif stop and isinstance(statement, Given):
                scope.lines.append(f"if not {scope.value(statement.condition)}: {self._arrive(scope, stop)}; continue")
            elif stop:
                scope.lines.append(self._arrive(scope, stop))
                return
        self._leave(scope, block, horizon)

    def _check(self, scope: Scope, check: Check) -> None:
        holds = scope.value(check.condition)
        failing = scope.arm()
        failing.lines.append(
            f"{self.source.constant(partial(_fail, check))}({', '.join(failing.values(check.details))})"
        )
        scope.lines += [f"if not {holds}:", *indented(failing.lines)]

    def _leave(self, scope: Scope, block: Block, horizon: int) -> None:
        match block.exit:
            case Jump(target, args):
                pairs = zip(target.params, args, strict=True)
                passed = {param: scope.value(arg) for param, arg in pairs if param in self.machine.needs.used}
                start = self.timeline.starts[target]
                if start <= self.timeline.starts[block]:  # round a loop, whose variables are about to be set again
                    horizon = min(horizon, start)
                    scope.names = {e: name for e, name in scope.names.items() if self.timeline.latest[e] < start}
                    scope.elsewhere = partial(self._elsewhere, horizon)
                scope.names.update(passed)
                self._enter(scope, target, horizon)
            case Branch(condition, then, otherwise):
                holds = scope.value(condition)
                for line, target in (f"if {holds}:", then), ("else:", otherwise):
                    arm = scope.arm()
                    self._enter(arm, target, horizon)
                    scope.lines += [line, *indented(arm.lines)]
            case _ if self.gains and not self.separate_gains:
                scope.lines.append("pass")  # the end is worth nothing, so a machine for goals need not list it
            case _:
                scope.lines.append(self._arrive(scope, self.machine.stops.numbered[END[0]]))

    def _enter(self, scope: Scope, block: Block, horizon: int) -> None:
        if stop := self.machine.stops.tops.get(block):
            scope.lines.append(self._arrive(scope, stop))
        else:
            self._follow(scope, block, 0, horizon)

    def _arrive(self, scope: Scope, stop: Stop) -> str:
        """One line that hands on the state at a stop."""
        state = tuple_text([self.source.constant(stop.number), *scope.values(self.machine.layout(stop.number).exprs)])
        if self.form == "batch":
            table = self.targets.setdefault(stop.number, f"table{len(self.targets)}")
            return f"t = {state}; {table}[t] = {table}.get(t, 0) + w * weight"
        if self.stop.kind == "choice":
            return f"edges.append(({self._gain()}, {state}))"
        if self.form == "watched":
            return f"edges.append((w, {state}, {self.shown}, {self._gain()}))"
        return f"edges.append((w, {state}))"


def _work(scope: Scope) -> int:
    return 1 + len(scope.lines) // (2 * LINES_PER_WORK)


def _fail(check: Check, *details: Value) -> NoReturn:
    raise check.error(*details)
