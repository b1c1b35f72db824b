"""Joins the kinds of card that a program cannot tell apart."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from deckodds.ir import meaning
from deckodds.ir.analysis.chains import is_one_chain
from deckodds.ir.analysis.holdings import holdings, kinds_in
from deckodds.ir.analysis.sight import has_secrets
from deckodds.ir.build import make, parts
from deckodds.ir.expr import Expr, const, walk
from deckodds.ir.operations import OPERATIONS
from deckodds.ir.program import NOBODY, Check, Choose, Draw, Program, audience, reads
from deckodds.ir.rewrite import Rewriter
from deckodds.ir.types import Type, Value
from deckodds.passes.tidy import tidy


def lump(program: Program) -> Program:
    """The program over the fewest kinds, without those that no constant holds."""
    classes = alike(program)
    if len(classes) == len(program.kinds):
        return program
    lumper = Relabeller(program, classes)
    kinds = tuple(tuple([card for kind in members for card in program.kinds[kind]]) for members in classes)
    lumped = replace(lumper.run(), kinds=kinds)
    return tidy(lumped) if lumper.folded else lumped


def alike(program: Program) -> list[list[int]]:
    """The kinds that some constant holds, in classes that the program cannot tell apart."""
    reader = Reader(program)
    held = set().union(*[kinds_in(e.data, e.type) for e in reader.nodes if e.known and e.type.holds_cards])
    classes: dict[int, list[int]] = {}
    for kind, number in enumerate(reader.classes(reader.nodes)):
        if kind in held or not held:
            classes.setdefault(number, []).append(kind)
    return list(classes.values())


class Reader:
    """Finds everything by which a program tells kinds apart, each as a table by kind."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.kinds = range(len(program.kinds))
        self.nodes = list(walk(program.roots()))
        self._only_in_errors = dict(self._error_tables())
        self._seen = [e for e in self._shown() if e.type.holds_cards]

    @cached_property
    def held(self) -> dict[Expr, int]:
        return holdings(self.program, self.nodes)

    def classes(self, nodes: Iterable[Expr]) -> tuple[int, ...]:
        """A number for each kind, which is the same for those that these expressions cannot tell apart."""
        numbers: dict[Value, int] = {}
        tables = {id(table): table for table in self._tables(nodes)}.values()
        rows = zip(*tables, strict=True) if tables else [()] * len(self.kinds)
        return tuple([numbers.setdefault(row, len(numbers)) for row in rows])

    def _tables(self, nodes: Iterable[Expr]) -> Iterator[Sequence[Value]]:
        compared = {(self.held[e], self.held[e]) for e in self._seen}
        for e in nodes:
            if OPERATIONS[e.op].has_table:
                yield self._only_in_errors.get(e, e.data)
            elif OPERATIONS[e.op].cards == "by identity" and e.args[0].type.holds_cards:
                compared.add((self.held[e.args[0]], self.held[e.args[-1]]))
        for first, second in compared:  # what both may hold is read exactly; the rest only by which side may hold it
            yield [second >> kind & 1 and (kind + 1 if first >> kind & 1 else -1) for kind in self.kinds]

    def _shown(self) -> Iterator[Expr]:
        """The values whose very cards could tell a player something about those that are face down."""
        if not has_secrets(self.program):
            return
        harmless = is_one_chain(self.program)
        for statement in self.program.statements():
            if isinstance(statement, Choose):
                yield statement.options
            elif audience(statement) != NOBODY and not (harmless and isinstance(statement, Draw)):
                yield from reads(statement)

    def _error_tables(self) -> Iterator[tuple[Expr, Sequence[Value]]]:
        """A lookup that only names a card in an error is read only for the kinds that can fail that check."""
        failing: dict[Expr, set[int]] = {}
        checks = self.program.every(Check)
        for check in checks:
            for detail in check.details:
                if detail.op == "lookup":
                    passes = [
                        e.data for e in parts("or", check.condition) if e.op == "lookup" and e.args == detail.args
                    ]
                    fails = (kind for kind in self.kinds if not any(table[kind] for table in passes))
                    failing.setdefault(detail, set()).update(fails)
        if failing:
            used = {arg for e in self.nodes for arg in e.args}.union(self._roots_but_details())
            for detail, kinds in failing.items():
                if detail not in used:
                    yield detail, [(detail.data[kind],) if kind in kinds else () for kind in self.kinds]

    def _roots_but_details(self) -> Iterable[Expr]:
        for block in self.program.blocks:
            for step in (*block.body, block.exit):
                yield from (step.condition,) if isinstance(step, Check) else reads(step)


class Relabeller(Rewriter):
    """Makes each class of kinds one kind, with the table entries of its first member."""

    def __init__(self, program: Program, classes: Sequence[Sequence[int]]) -> None:
        super().__init__(program)
        self.firsts = [members[0] for members in classes]
        self.new_kind = {kind: n for n, members in enumerate(classes) for kind in members}

    def node(self, old: Expr, args: tuple[Expr, ...]) -> Expr:
        if OPERATIONS[old.op].has_table:
            return make(old.op, *args, data=tuple([old.data[kind] for kind in self.firsts]), type=old.type)
        if old.known and old.type.holds_cards:
            return const(self.value(old.data, old.type), old.type)
        return super().node(old, args)

    def value(self, old: Value, type: Type) -> Value:
        match type.sort:
            case "card":
                return self.new_kind[old]
            case "pile":
                return meaning.pile([(self.new_kind[kind], copies) for kind, copies in old])
            case "list":
                return tuple([self.value(item, type.item) for item in old])
            case "tuple":
                return tuple(map(self.value, old, type.items))
        return old
