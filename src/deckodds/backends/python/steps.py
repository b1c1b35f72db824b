"""Writes the function that takes the states of one stop to the next stops."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NoReturn, assert_never

from deckodds.backends.python.lines import Code, Line, Name, Operand, as_tuple, code, indented, joined, line, loop
from deckodds.backends.python.source import LINES_PER_WORK, PythonSource, Scope
from deckodds.backends.python.tabling import Tabled, tabled
from deckodds.ir import program as ir
from deckodds.ir.expr import Expr, node, walk
from deckodds.ir.types import PILE, Value
from deckodds.machine.liveness import offer
from deckodds.machine.machine import Machine
from deckodds.machine.outcomes import Outcomes
from deckodds.machine.states import END, Chance, Choice, Gains
from deckodds.machine.stops import Stop
from deckodds.meter import BEAT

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
        self.source = PythonSource(machine)
        self.targets: dict[int, str] = {}
        """The stops that can come next, with the names of their dictionaries."""
        self.statement = stop.block.body[stop.index] if stop.kind in ("chance", "choice") else None
        self.time = self.timeline.time(stop.block, stop.index)
        splits = machine.shortcuts.splits
        self.splits = (
            splits(machine.layout(stop.number), self.statement)
            if splits and isinstance(self.statement, ir.Draw)
            else None
        )
        self.by_kind = self._draws_by_kind()
        self.before = Scope(self.source)
        self.state = as_tuple(["stop", *map(self.before.bind, machine.layout(stop.number).exprs)])
        self.features: dict[Expr, Name] = {}
        self.gains = [f"gain{account}" for account in range(machine.accounts)]
        self.separate_gains = form == "watched" or stop.kind == "choice"
        self.shown: Operand = "None"
        self.left = self.source.fresh()
        """The size of a pile once one card is drawn."""

    def write(self) -> Any:
        body = Scope(self.source, partial(self._elsewhere, self.time))
        if self.separate_gains:
            body.lines += [line("{} = 0", gain) for gain in self.gains]
        setup: list[Line] = []
        if isinstance(self.statement, ir.Choose):
            lead = self._choose(self.statement, body)
        elif isinstance(self.statement, ir.Draw) and self.splits:
            lead = self._split(self.statement, body)
        elif isinstance(self.statement, ir.Draw | ir.Roll | ir.Flip | ir.Scan):
            setup, lead = self._chance(self.statement, body)
        else:
            self._follow(body, self.stop.block, self.stop.index + (self.stop.kind != "pass"), self.time)
            lead = [line("total = 1; work = {}", _work(body)), loop("for w in (1,):")]
        function = self._for_batch if self.form == "batch" else self._for_one
        return self.source.build([*setup, *function(lead, body.lines), line("return step")])

    def _for_one(self, lead: list[Line], body: list[Line]) -> list[Line]:
        constant = self.source.constant
        if isinstance(self.statement, ir.Choose):
            result = f"{constant(Choice)}({constant(self.statement.player)}, options, edges)"
        else:
            result = "total, edges" if self.form == "watched" else f"{constant(Chance)}(total, edges, {self._gain()})"
        lines = [
            line("{} = state", self.state),
            *self.before.lines,
            line("{}; edges = []", " = ".join([*self.gains, "0"])),
            *lead[:-1],
            line("{}(work + {})", constant(self.machine.meter.charge), _work(self.before)),
            lead[-1],
            *indented(body),
            line("return {}", result),
        ]
        return [loop("def step(state):"), *indented(lines)]

    def _for_batch(self, lead: list[Line], body: list[Line]) -> list[Line]:
        lines = [
            *self.before.lines,
            *lead[:-1],
            line("if total != last: last = total; {} = tables[total]", as_tuple(self.targets.values())),
            lead[-1],
            *indented(body),
            line("done += work + {}", _work(self.before)),
            line("if done > {}: beat(done); done = 0", BEAT),
        ]
        function = [line("last = done = 0"), loop("for {}, weight in batch:", self.state), *indented(lines)]
        return [loop("def step(batch, tables, beat):"), *indented([*function, line("return done")])]

    def _gain(self) -> str:
        if len(self.gains) > 1:
            return f"{self.source.constant(Gains)}([{', '.join(self.gains)}])"
        return self.gains[0] if self.gains else "0"

    # The loop over outcomes. Each of these fills the body, and gives the lines that lead into it.

    def _choose(self, choice: ir.Choose, body: Scope) -> list[Line]:
        options = self.source.constant(Outcomes(self.machine.packing, self.machine.meter).options(choice))
        offered = as_tuple(self.before.values(offer(choice)))
        result = body.bind(choice.result)
        self._follow(body, self.stop.block, self.stop.index + 1, self.time)
        return [
            line("options = {}[{}]; work = len(options) * {}", options, offered, 1 + _work(body)),
            loop("for {}, _, _ in options:", result),
        ]

    def _split(self, draw: ir.Draw, body: Scope) -> list[Line]:
        source, count = self.before.values(ir.reads(draw))
        taken = body.bind(draw.taken)
        self._rest(draw, source, body)
        self._follow(body, self.stop.block, self.stop.index + 1, self.time)
        return [
            line("listed = {}({}, {}, {})", self.source.constant(self.splits), self.state, source, count),
            line("total = sum([w for _, w in listed]); work = 2 + len(listed) * {}", _work(body)),
            loop("for {}, w in listed:", taken),
        ]

    def _rest(self, draw: ir.Draw, source: Operand, body: Scope) -> Name:
        rest = body.bind(draw.rest)
        body.lines.append(Line(code("{} - {}", source, self._shown(draw, body)), "operation", rest))
        return rest

    def _draws_by_kind(self) -> bool:
        """Whether to go straight through the kinds of a pile, which is quicker than looking up its outcomes."""
        draw = self.statement
        if not (isinstance(draw, ir.Draw) and draw.count.known and draw.count.data == 1):
            return False
        return draw.rest in self.machine.needs.used or self.machine.packing.kinds <= _FEW_KINDS

    def _chance(self, statement: ir.Draw | ir.Roll | ir.Flip | ir.Scan, body: Scope) -> tuple[list[Line], list[Line]]:
        operands = self.before.values(ir.reads(statement))
        if self.by_kind:
            assert isinstance(statement, ir.Draw)
            body.lines.append(line("if not w: continue"))
            if statement.rest in self.machine.needs.used:
                self.source.sizes[self._rest(statement, operands[0], body)] = self.left
        if self.form == "watched":
            self.shown = self._shown(statement, body)
        self._follow(body, self.stop.block, self.stop.index + 1, self.time)

        listing = Scope(self.source)
        results = joined(map(listing.bind, ir.sets(statement)))
        listing.lines.append(line("return {}", as_tuple(listing.values(self.features))))
        outcomes = Outcomes(self.machine.packing, self.machine.meter, list(self.features), _work(listing))
        listed: Callable[..., Any] = outcomes.by_kind if self.by_kind else outcomes.by_operands
        lister = self.source.constant(partial(listed, statement))
        setup = [loop("def features({}):", results), *indented(listing.lines), line("rows = {}(features)", lister)]
        row = as_tuple(self.features.values())
        copying = self.machine.packing.length // 600
        if self.by_kind:
            rows = code("rows")
            if table := self._tabled(statement, body):
                body.lines, row, rows = table.body, table.row, code("refinements[{}]", table.key)
                refinements = partial(outcomes.refinements, work=1 + table.moved // (2 * LINES_PER_WORK))
                setup += [*table.function, line("refinements = {}(refine)", self.source.constant(refinements))]
            return setup, self._kinds_loop(operands[0], row, rows, _work(body) + copying)
        return setup, [
            line("total, listed = rows[{}]; work = len(listed) * {}", as_tuple(operands), _work(body) + copying),
            loop("for {}, w in listed:", row),
        ]

    def _tabled(self, draw: ir.Draw | ir.Roll | ir.Flip | ir.Scan, body: Scope) -> Tabled | None:
        if ir.reads(draw)[0].known or self.machine.packing.kinds > 2 * _FEW_KINDS:
            return None
        names = self.before.names | self.features
        if self.decks_differ:
            deck = ir.reads(draw)[0]
            known = {name for e, name in names.items() if deck not in walk([e])}
        else:
            known = {name for e, name in names.items() if e.type.sort in ("int", "bool")}
        return tabled(body.lines, list(self.features.values()), known, self.decks_differ)

    def _kinds_loop(self, pile: Operand, row: Code, rows: Code, work: int) -> list[Line]:
        packing, constant = self.machine.packing, self.source.constant
        kinds = constant(packing.kinds)
        if packing.width == 8:
            counts = code("{}.to_bytes({}, 'little')", pile, constant(packing.length))
        else:
            counts = code("{}({})", constant(packing.counts), pile)
        return [
            line("total = {} >> {}; {} = total - 1", pile, constant(packing.size_shift), self.left),
            line("work = (total if total < {0} else {0}) * {1} * 2 // 3 + {2}", kinds, work, packing.kinds // 16),
            loop("for w, {} in zip({}, {}):", row, counts, rows),
        ]

    def _shown(self, statement: ir.Draw | ir.Roll | ir.Flip | ir.Scan, body: Scope) -> Operand:
        """The name of what comes up, with one card as a pile."""
        shown = ir.sets(statement)[0]
        if shown.type.sort == "card":
            shown = node("single", PILE, (shown,))
            self.timeline.learn([shown])
        return body.value(shown)

    def _elsewhere(self, horizon: int, e: Expr) -> Operand | None:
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

    def _follow(self, scope: Scope, block: ir.Block, start: int, horizon: int) -> None:
        for index in range(start, len(block.body)):
            stop = self.machine.stops.at.get((block, index))
            match statement := block.body[index]:
                case ir.Check():
                    self._check(scope, statement)
                case ir.Goal(account, value):
                    if self.gains:
                        form = "{} += {}" if self.separate_gains else "{} += w * {}"
                        scope.lines.append(line(form, self.gains[account], scope.value(value)))
                case ir.Given(condition):
                    assert stop
                    holds = scope.value(condition)
                    scope.lines.append(line("if not {}: {}; continue", holds, self._arrive(scope, stop).code))
                case ir.Draw() | ir.Roll() | ir.Flip() | ir.Scan() | ir.Choose() | ir.Reveal() | ir.Ask() | ir.Note():
                    if stop:  # It has none if it makes no difference, or is asked at an earlier stop.
                        scope.lines.append(self._arrive(scope, stop))
                        return
                case _:
                    assert_never(statement)
        self._leave(scope, block, horizon)

    def _check(self, scope: Scope, check: ir.Check) -> None:
        holds = scope.value(check.condition)
        failing = scope.arm()
        fail = line("{}({})", self.source.constant(partial(_fail, check)), joined(failing.values(check.details)))
        scope.lines += [line("if not {}:", holds), *indented([*failing.lines, fail])]

    def _leave(self, scope: Scope, block: ir.Block, horizon: int) -> None:
        match block.exit:
            case ir.Jump(target, args):
                pairs = zip(target.params, args, strict=True)
                passed = {param: scope.value(arg) for param, arg in pairs if param in self.machine.needs.used}
                start = self.timeline.starts[target]
                if start <= self.timeline.starts[block]:  # round a loop, whose variables are about to be set again
                    horizon = min(horizon, start)
                    scope.names = {e: name for e, name in scope.names.items() if self.timeline.latest[e] < start}
                    scope.elsewhere = partial(self._elsewhere, horizon)
                scope.names.update(passed)
                self._enter(scope, target, horizon)
            case ir.Branch(condition, then, otherwise):
                holds = scope.value(condition)
                for heading, target in (line("if {}:", holds), then), (line("else:"), otherwise):
                    arm = scope.arm()
                    self._enter(arm, target, horizon)
                    scope.lines += [heading, *indented(arm.lines)]
            case ir.End() if self.gains and not self.separate_gains:
                scope.lines.append(line("pass"))  # the end adds nothing, so a machine for goals need not list it
            case ir.End():
                scope.lines.append(self._arrive(scope, self.machine.stops.numbered[END[0]]))
            case unknown:
                assert_never(unknown)

    def _enter(self, scope: Scope, block: ir.Block, horizon: int) -> None:
        if stop := self.machine.stops.tops.get(block):
            scope.lines.append(self._arrive(scope, stop))
        else:
            self._follow(scope, block, 0, horizon)

    def _arrive(self, scope: Scope, stop: Stop) -> Line:
        """One line that hands on the state at a stop."""
        state = as_tuple([self.source.constant(stop.number), *scope.values(self.machine.layout(stop.number).exprs)])
        if self.form == "batch":
            table = self.targets.setdefault(stop.number, f"table{len(self.targets)}")
            return line("t = {0}; {1}[t] = {1}.get(t, 0) + w * weight", state, table)
        if self.stop.kind == "choice":
            return line("edges.append(({}, {}))", self._gain(), state)
        if self.form == "watched":
            return line("edges.append((w, {}, {}, {}))", state, self.shown, self._gain())
        return line("edges.append((w, {}))", state)


def _work(scope: Scope) -> int:
    return 1 + len(scope.lines) // (2 * LINES_PER_WORK)


def _fail(check: ir.Check, *details: Value) -> NoReturn:
    raise check.error(*details)
