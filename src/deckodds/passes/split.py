"""Decides which questions to answer together, so that they cost the sum of their state spaces and not the product."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from deckodds.passes.lump import Reader
from deckodds.passes.needs import Needs, Part
from deckodds.passes.tidy import Pruner, essentials, tidy
from deckodds.program.expr import Expr
from deckodds.program.flow import Ask, Check, Draw, Program, Statement, sets


@dataclass(slots=True, eq=False)
class Slice:
    """Questions that need nothing beyond what the first of them needs."""

    questions: list[int]
    checks: bool
    """Whether it holds the program's Checks. One slice holds them all, and the others rely on its having passed."""
    live: set[Part]
    chances: frozenset[Expr]
    """The drawn cards and rolls that it reads."""
    classes: tuple[int, ...]
    """Its lumping."""
    readings: frozenset[Expr]
    """What it takes from cards and rolls, and carries round loops."""

    def covers(self, other: Slice) -> bool:
        """Whether the other reads no card or roll that this does not, and tells no more kinds apart."""
        if not other.chances <= self.chances:
            return False
        return len(set(zip(self.classes, other.classes, strict=True))) == len(set(self.classes))

    def holds(self, other: Slice) -> bool:
        """Whether the other, moreover, adds nothing to the states."""
        return other.readings <= self.readings and self.covers(other)

    def absorbs(self, other: Slice) -> bool:
        """Whether the other, moreover, reads the very same cards and rolls."""
        return other.chances == self.chances and self.holds(other)


class Splitter:
    """Cuts a tidy program into slices, each of which keeps every loop, Given, choice and goal."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.needs = Needs(program)
        self.reader = Reader(program)

    def families(self, without: Container[int] = ()) -> list[list[Slice]]:
        """The slices, in families that share their draws and lumping. The Checks are in the first."""
        asked: dict[int | None, list[Statement]] = {}
        for statement in self.program.statements():
            if isinstance(statement, Check) or (isinstance(statement, Ask) and statement.question not in without):
                asked.setdefault(statement.question if isinstance(statement, Ask) else None, []).append(statement)
        base = self.needs.of(essentials(self.needs))
        slices = [self._slice(question, self.needs.of(wanted, base)) for question, wanted in asked.items()]
        joined = [_joined(group) for group in _grouped(slices or [self._slice(None, base)], Slice.absorbs)]
        return grouped(joined, Slice.covers)

    def cut(self, slices: Sequence[Slice]) -> Program:
        """The program with only these slices' questions asked."""
        live = set().union(*[s.live for s in slices])
        if live.issuperset(self.program.statements()):
            return self.program
        pruner = Pruner(self.needs, live)
        program = pruner.run()
        return tidy(program) if pruner.folded else program

    @cached_property
    def _results(self) -> set[Expr]:
        return {v for s in self.program.statements() for v in (sets(s)[:1] if isinstance(s, Draw) else sets(s))}

    @cached_property
    def _readings(self) -> set[Expr]:
        params = (param for block in self.program.blocks if block.loop for param in block.params)
        found = {param for param in params if not param.type.holds_cards and param.type.sort != "bool"}
        in_loops = bool(self.needs.loops)  # there a truth adds up only in a parameter, which is counted above
        for e in self.reader.nodes:
            if e.args and e.op != "size" and not e.type.holds_cards and not (e.type.sort == "bool" and in_loops):
                compares = e.op in ("eq", "lt")
                if any(arg.type.holds_cards or (compares and arg in self._results) for arg in e.args):
                    found.add(e)
        return found

    def _slice(self, question: int | None, live: set[Part]) -> Slice:
        nodes = [part for part in live if isinstance(part, Expr)]
        return Slice(
            questions=[] if question is None else [question],
            checks=question is None,
            live=live,
            chances=frozenset(self._results.intersection(nodes)),
            classes=self.reader.classes(nodes),
            readings=frozenset(self._readings.intersection(nodes)),
        )


def grouped(slices: Iterable[Slice], takes_in: Callable[[Slice, Slice], bool]) -> list[list[Slice]]:
    """Groups whose first member takes in the others. The group with the Checks comes first."""
    return sorted(_grouped(slices, takes_in), key=lambda group: not any(piece.checks for piece in group))


def _grouped(slices: Iterable[Slice], takes_in: Callable[[Slice, Slice], bool]) -> list[list[Slice]]:
    """Each slice joins the last group whose first member takes it in, which is the smallest one that does."""
    groups: list[list[Slice]] = []
    for piece in sorted(slices, key=lambda s: (len(s.chances), len(set(s.classes)), len(s.readings)), reverse=True):
        for group in reversed(groups):
            if takes_in(group[0], piece):
                group.append(piece)
                break
        else:
            groups.append([piece])
    return groups


def _joined(group: Sequence[Slice]) -> Slice:
    first = group[0]
    for other in group[1:]:
        first.questions += other.questions
        first.checks |= other.checks
        first.live |= other.live
    return first
