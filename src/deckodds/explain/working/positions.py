"""Goes through a play one draw, roll or choice at a time, and lists what can come next."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple, TypeAlias, assert_never

from deckodds.backends.interpreter import Walk
from deckodds.control import OverBudget
from deckodds.explain.decisions import option_value
from deckodds.explain.play.guide import Guide, Solved
from deckodds.explain.working.products import Classes, after, product, shapes
from deckodds.explain.working.words import Words, assigned_name
from deckodds.ir import program as ir
from deckodds.ir.types import Value, plain
from deckodds.render.strategy import label
from deckodds.render.values import shown
from deckodds.solve.solved import Decided

Step: TypeAlias = ir.Draw | ir.Roll | ir.Flip | ir.Choose


class Next(NamedTuple):
    result: Value
    chance: Fraction
    out_of: int
    """How many equally likely ways the step has."""
    alike: int = 1
    """How many results it stands for."""


class Position:
    """A play after these results. Draws of no cards are passed over."""

    def __init__(self, program: ir.Program, results: Iterable[Value] = ()) -> None:
        self.program = program
        self.walk = Walk(program)
        self.passed: list[tuple[Step, Value]] = []
        self.seen: list[object] = []
        """All that the players know."""
        self.answers: dict[int, Value] = {}
        self.thrown: ir.Given | None = None
        self.step = self._next_step()
        """None once the play is over."""
        for result in results:
            self.advance(result)

    def advance(self, result: Value) -> None:
        assert self.step
        self._settle(self.step, result)
        self.step = self._next_step()

    def _settle(self, step: Step, result: Value) -> None:
        self.walk.settle(step, result)
        self.passed.append((step, result))
        self.seen.append(None if is_face_down(step) else result)

    def _next_step(self) -> Step | None:
        for statement in self.walk.statements:
            match statement:
                case ir.Draw() if not self.walk[statement.count]:
                    self._settle(statement, ())
                case ir.Choose():
                    self.seen.append(self.walk[statement.options])
                    return statement
                case ir.Draw() | ir.Roll() | ir.Flip():
                    return statement
                case ir.Reveal():
                    self.seen.append(self.walk[statement.value])
                case ir.Ask(question, value):
                    self.answers[question] = plain(self.walk[value], self.program.questions[question].type)
                case ir.Given() if not self.walk[statement.condition]:
                    self.thrown = statement
                    break
                case ir.Given() | ir.Goal() | ir.Note() | ir.Check() | ir.Scan():
                    pass
                case _:
                    assert_never(statement)
        return None

    def chances(self, classes: Classes, most: int) -> Iterator[Next]:
        """At a draw, roll or chance. `classes` holds the kinds that were interchangeable when the play began.

        Raises `OverBudget` if there are over `most`.
        """
        step = self.step
        if isinstance(step, ir.Roll):
            if (sides := self.walk[step.sides]) > most:
                raise OverBudget
            yield from (Next(side, Fraction(1, sides), sides) for side in range(1, sides + 1))
        elif isinstance(step, ir.Flip):
            true = Fraction(self.walk[step.chance])
            yield from (Next(*side, true.denominator) for side in ((True, true), (False, 1 - true)) if side[1])
        else:
            assert isinstance(step, ir.Draw)
            for earlier, result in self.passed if len(classes) < len(self.program.kinds) else ():
                classes = after(classes, cards_of(earlier, result))
            source, size = self.walk[step.source], self.walk[step.count]
            total = math.comb(sum(copies for _, copies in source), size)
            for shape in shapes(source, size, classes, most):
                result = shape.cards if step.taken.type.sort == "pile" else shape.cards[0][0]
                yield Next(result, Fraction(shape.ways, total), total, product(shape.kinds))

    def decision(self, solved: Solved) -> Decided:
        """At a choice, on what the players have seen."""
        guide = Guide(solved)
        for step, result in self.passed:
            guide.passed(step, result)
        return guide.decision()

    def option(self, result: Value, words: Words) -> str:
        """What a result of the coming step is called."""
        assert self.step
        if isinstance(self.step, ir.Choose) and self.step.how == "index":
            return label(option_value(self.step, self.walk[self.step.options], result, words.names))
        told = words.result(result, ir.sets(self.step)[0])
        return f"[{told}]" if cards_of(self.step, result) else told

    def tell(self, result: Value, words: Words) -> str:
        """The coming step, with this result."""
        assert self.step
        if isinstance(self.step, ir.Choose):
            return f"{self.program.players[self.step.player]}: {self.option(result, words)}"
        name, told = assigned_name(self.step.place), self.option(result, words)
        if isinstance(self.step, ir.Draw):
            return f"{name} = " * bool(name) + told + " face down" * is_face_down(self.step)
        if isinstance(self.step, ir.Roll):
            return f"{name} = {told}" if name else f"roll {told}"
        if name:
            return "not " * (not result) + name
        return f"the {shown(self.walk[self.step.chance])} chance {'comes up' if result else 'fails'}"


def is_face_down(step: Step) -> bool:
    return step.seen_by == ir.NOBODY


def cards_of(step: Step, result: Value) -> Value:
    """The cards that a step gave, as a pile."""
    return {"pile": result, "card": ((result, 1),)}.get(ir.sets(step)[0].type.sort, ())
