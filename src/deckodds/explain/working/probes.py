"""Puts further questions about a program to the exact engine, on a budget."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from deckodds.control import Control, OverBudget
from deckodds.errors import LimitError
from deckodds.ir import program as ir
from deckodds.ir.analysis.dependence import Ahead
from deckodds.ir.build import bundle
from deckodds.ir.expr import Expr
from deckodds.ir.rewrite import Carrier, keeping, renamed, with_bodies
from deckodds.ir.types import Value
from deckodds.passes.lump import lump
from deckodds.passes.tidy import tidy
from deckodds.solve import planner
from deckodds.solve.symmetry import find_symmetry

Chances = dict[Value, Fraction]


class Prober:
    def __init__(self, control: Control) -> None:
        self.control = control

    def ask(self, program: ir.Program, share: float = 1) -> tuple[Chances, ...] | None:
        """Each question's chances, or None if that takes more than this share of the work that is left."""
        control = self.control
        try:
            with control.allowing((control.budget - control.work) * share):
                control.spend(0)
                return planner.count(program, control).chances
        except (OverBudget, LimitError, MemoryError):
            return None


def only(program: ir.Program, questions: Container[int]) -> ir.Program:
    """What these questions need of a program whose Checks are known to pass, with alike cards lumped."""
    program = keeping(
        program, lambda s: s.question in questions if isinstance(s, ir.Ask) else not isinstance(s, ir.Check)
    )
    matters = Ahead(program, ir.Ask, ir.Given)
    if any(
        isinstance(s, ir.Choose) and matters(block, n) for block in program.blocks for n, s in enumerate(block.body)
    ):
        return lumped(program)

    def body(block: ir.Block) -> list[ir.Statement]:
        return [s for n, s in enumerate(block.body) if matters(block, n) and not isinstance(s, ir.Goal)]

    return lumped(
        with_bodies(program, body, {block for block in program.blocks if not matters(block, len(block.body))})
    )


def lumped(program: ir.Program) -> ir.Program:
    """Tidy, and with kinds that no further lumping would join."""
    program = tidy(program)
    while (fewer := lump(program)) is not program:
        program = tidy(fewer)
    return program


def interchangeable(program: ir.Program) -> list[tuple[int, ...]]:
    """Every kind, in classes whose members can trade places without changing any answer."""
    symmetry = find_symmetry(program) if len(program.kinds) > 1 else None
    peers = [blocks for blocks in symmetry.peers if len(blocks[0]) == 1] if symmetry else []
    classes = [tuple(sorted(kind for (kind,) in blocks)) for blocks in peers]
    classed = {kind for members in classes for kind in members}
    return sorted(classes + [(kind,) for kind in range(len(program.kinds)) if kind not in classed])


def asking(program: ir.Program, values: Callable[[ir.Ask], Sequence[Expr]]) -> ir.Program:
    """A program with one question, which asks these values in its place."""
    return Probe(program, bundle(), lambda _, held: held, lambda s, _: values(s) if isinstance(s, ir.Ask) else ()).run()


class Probe(Carrier):
    """Makes a program with one more value, which each statement may `update`.

    Its only questions are those that `asked` gives, in place of each old question or at the end of a play.
    """

    def __init__(
        self,
        program: ir.Program,
        start: Expr,
        update: Callable[[ir.Statement, Expr], Expr],
        asked: Callable[[ir.Ask | ir.End, Expr], Sequence[Expr]],
    ) -> None:
        super().__init__(program, [start])
        self.update, self.asked = update, asked
        self.questions: dict[int, ir.Question] = {}

    def statements(self, block: ir.Block) -> Iterator[ir.Statement]:
        place = self.program.questions[0].place
        for step in (*block.body, block.exit):
            if isinstance(step, ir.Ask | ir.End):
                for number, value in enumerate(self.asked(step, *self.held)):
                    self.questions[number] = ir.Question(str(number), value.type, place)
                    yield ir.Ask(number, value, place)
            if isinstance(step, ir.Statement):
                yield from [] if isinstance(step, ir.Ask) else [step]
                self.held = [self.update(step, *self.held)]

    def run(self) -> ir.Program:
        return renamed(replace(super().run(), questions=tuple(self.questions.values())))
