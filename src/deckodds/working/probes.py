"""Puts further questions about a program to the exact engine, on a budget."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from fractions import Fraction

from deckodds import exact
from deckodds.control import Control, OverBudget
from deckodds.errors import LimitError
from deckodds.exact.needs import Ahead
from deckodds.exact.symmetry import find_symmetry
from deckodds.passes.lump import lump
from deckodds.passes.rewrite import Rewriter, jumps_to
from deckodds.passes.tidy import tidy
from deckodds.program.build import make
from deckodds.program.expr import Expr, var
from deckodds.program.flow import (
    Ask,
    Block,
    Branch,
    Check,
    Choose,
    End,
    Given,
    Goal,
    Jump,
    Program,
    Question,
    Statement,
    reachable,
)
from deckodds.program.types import Value, tuple_of

Chances = dict[Value, Fraction]


class Prober:
    def __init__(self, control: Control) -> None:
        self.control = control

    def ask(self, program: Program, share: float = 1) -> tuple[Chances, ...] | None:
        """Each question's chances, or None if that takes more than this share of the work that is left."""
        control = self.control
        try:
            with control.allowing((control.budget - control.work) * share):
                control.spend(0)
                return exact.count(program, control).chances
        except (OverBudget, LimitError, MemoryError):
            return None


class _Keeper(Rewriter):
    def __init__(self, program: Program, questions: Container[int]) -> None:
        super().__init__(program)
        self.questions = questions

    def statement(self, old: Statement) -> Statement | None:
        unwanted = isinstance(old, Check) or (isinstance(old, Ask) and old.question not in self.questions)
        return None if unwanted else super().statement(old)


def only(program: Program, questions: Container[int]) -> Program:
    """What these questions need of a program whose Checks are known to pass, with alike cards lumped."""
    program = _Keeper(program, questions).run()
    matters = Ahead(program, lambda statement: isinstance(statement, Ask | Given))
    steps = [(block, n, s) for block in program.blocks for n, s in enumerate(block.body)]
    if not any(isinstance(s, Choose) and matters(block, n) for block, n, s in steps):
        program = _cut_short(program, matters)
    return lumped(program)


def _cut_short(program: Program, matters: Ahead) -> Program:
    """Ends each play where nothing that matters can follow. The blocks are changed in place."""
    ends = {
        block: next((n for n in range(len(block.body) + 1) if not matters(block, n)), None) for block in program.blocks
    }
    for block, end in ends.items():
        block.body = [statement for statement in block.body[:end] if not isinstance(statement, Goal)]
        block.exit = block.exit if end is None else End()
    return replace(program, blocks=reachable(program.blocks[0]))


def lumped(program: Program) -> Program:
    """Tidy, and with kinds that no further lumping would join."""
    program = tidy(program)
    while (fewer := lump(program)) is not program:
        program = tidy(fewer)
    return program


def interchangeable(program: Program) -> list[tuple[int, ...]]:
    """Every kind, in classes whose members can trade places without changing any answer."""
    symmetry = find_symmetry(program) if len(program.kinds) > 1 else None
    peers = [blocks for blocks in symmetry.peers if len(blocks[0]) == 1] if symmetry else []
    classes = [tuple(sorted(kind for (kind,) in blocks)) for blocks in peers]
    classed = {kind for members in classes for kind in members}
    return sorted(classes + [(kind,) for kind in range(len(program.kinds)) if kind not in classed])


def bundle(*fields: Expr) -> Expr:
    return make("tuple", *fields, type=tuple_of(*[field.type for field in fields]))


def asking(program: Program, values: Callable[[Ask], Sequence[Expr]]) -> Program:
    """A program with one question, which asks these values in its place."""
    return carrying(program, None, lambda _, held: held, lambda step, _: values(step) if isinstance(step, Ask) else ())


class _Renamer(Rewriter):
    renames = True


def carrying(
    program: Program,
    start: Expr | None,
    update: Callable[[Statement, Expr], Expr],
    asked: Callable[[Ask | End, Expr], Sequence[Expr]],
) -> Program:
    """The program with one more value, which each statement may `update`.

    Its only questions are those that `asked` gives, in place of each old question or at the end of a play.
    """
    entry, place = program.blocks[0], program.questions[0].place
    start = start or bundle()
    copies = {block: Block(block.params, loop=block.loop) for block in program.blocks}
    held_on_entry = {entry: start}
    for block in jumps_to(program):
        held_on_entry[block] = var(start.type)
        copies[block].params += (held_on_entry[block],)
    questions: dict[int, Question] = {}
    for block, copy in copies.items():
        held = held_on_entry[block]
        for step in (*block.body, block.exit):
            if isinstance(step, Ask | End):
                for number, value in enumerate(asked(step, held)):
                    questions[number] = Question(str(number), value.type, place)
                    copy.body.append(Ask(number, value, place))
            if isinstance(step, Jump):
                copy.exit = Jump(copies[step.target], (*step.args, held))
            elif isinstance(step, Branch):
                copy.exit = Branch(step.condition, copies[step.then], copies[step.otherwise])
                held_on_entry[step.then] = held_on_entry[step.otherwise] = held
            elif not isinstance(step, End):
                copy.body += [] if isinstance(step, Ask) else [step]
                held = update(step, held)
    return _Renamer(replace(program, blocks=reachable(copies[entry]), questions=tuple(questions.values()))).run()
