"""Slices a program by question, so that questions cost the sum of their state spaces and not the product."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from operator import eq

from deckodds.ir.analysis.dependence import Dependence, Part
from deckodds.ir.expr import Expr
from deckodds.ir.program import Ask, Check, Program, Statement, sets
from deckodds.passes.lump import Reader
from deckodds.passes.tidy import Pruner, essentials, tidy


@dataclass(frozen=True, slots=True, eq=False)
class Slice:
    """What one question needs, or what all the Checks do. The other slices rely on the Checks' having passed."""

    checks: bool
    live: set[Part]
    chances: frozenset[Expr]
    """The drawn cards and rolls that it reads."""
    classes: tuple[int, ...]
    """Its lumping."""

    @property
    def bulk(self) -> tuple[int, int, int]:
        return len(self.chances), len(set(self.classes)), len(self.live)

    def covers(self, other: "Slice") -> bool:
        """Whether the other reads no card or roll that this does not, and tells no more kinds apart."""
        if not other.chances <= self.chances:
            return False
        within: dict[int, int] = {}
        return all(map(eq, map(within.setdefault, self.classes, other.classes), other.classes))


class Splitter:
    """Cuts a tidy program into slices, each of which keeps every loop, Given, choice and goal."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.dependence = Dependence(program)

    def families(self, without: Container[int] = ()) -> list[list[Slice]]:
        """The slices, in families whose first member covers the others. The Checks are in the first family."""
        asked: dict[int | None, list[Statement]] = {}
        for statement in self.program.statements():
            if isinstance(statement, Check) or (isinstance(statement, Ask) and statement.question not in without):
                asked.setdefault(statement.question if isinstance(statement, Ask) else None, []).append(statement)
        base = self.dependence.of(essentials(self.dependence))
        reader = Reader(self.program)
        results = frozenset(result for statement in self.program.statements() for result in sets(statement)[:1])
        slices = []
        for question, wanted in asked.items():
            live = self.dependence.of(wanted, base)
            classes = reader.classes(part for part in live if isinstance(part, Expr))
            slices.append(Slice(question is None, live, results.intersection(live), classes))
        return checks_first(_families(slices))

    def cut(self, slices: Sequence[Slice]) -> Program:
        """The program with only these slices' questions asked."""
        live = set().union(*[piece.live for piece in slices])
        if live.issuperset(self.program.statements()):
            return self.program
        pruner = Pruner(self.dependence, live)
        program = pruner.run()
        return tidy(program) if pruner.folded else program


def checks_first(groups: Iterable[list[Slice]]) -> list[list[Slice]]:
    return sorted(groups, key=lambda group: not any(piece.checks for piece in group))


def _families(slices: Iterable[Slice]) -> list[list[Slice]]:
    """Each slice joins the smallest family whose first member covers it."""
    families: list[list[Slice]] = []
    for piece in sorted(slices, key=lambda piece: piece.bulk, reverse=True):
        for family in reversed(families):
            if family[0].covers(piece):
                family.append(piece)
                break
        else:
            families.append([piece])
    return families
