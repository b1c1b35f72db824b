"""Splits a program by the one card or die that its filters depend on, such as the card that is turned for trumps.

Once that is known the filters are constant, so each case lumps into few kinds and can be scanned. The order of the
draws from one deck makes no difference to their chances, so the card can be taken out first even if it is dealt last.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from deckodds.ir.analysis.chains import fixed_deals
from deckodds.ir.build import TRUE, all_of, integer, make
from deckodds.ir.expr import Expr, const, var, variables, walk
from deckodds.ir.operations import OPERATIONS
from deckodds.ir.program import Ask, Block, Check, Draw, Given, Program, Roll, Statement, sets
from deckodds.ir.rewrite import Rewriter
from deckodds.ir.types import BOOL, CARD, PILE, Value, tuple_of

_MOST_CASES = 200


@dataclass(frozen=True, slots=True)
class Pivot:
    """A card or die to split on."""

    statement: Draw | Roll
    before: tuple[Draw, ...]
    """The draws that come off the same deck first."""
    chances: dict[Expr, Fraction]
    """For each result, as a constant."""


def find_pivot(program: Program) -> Pivot | None:
    """The first that every play has and some filter reads, in a tidy program without choices or Givens.

    Comparing it with one card after another is as good as a filter.
    """
    nodes = list(walk(program.roots()))
    eaches = [e for e in nodes if e.op == "each" and e.args[0].op == "members"]
    read = variables([part for e in eaches for part in e.args[2:]]) | _compared(program, nodes)
    fitting = (pivot for pivot in _pivots(program.blocks[0]) if sets(pivot.statement)[0] in read) if read else ()
    return next(iter(fitting), None)


def _compared(program: Program, nodes: Sequence[Expr]) -> set[Expr]:
    """The variables that are compared with several cards, or with one that a loop draws."""
    others: dict[Expr, set[Expr]] = {}
    for e in nodes:
        if e.op in ("eq", "lt") and all(arg.op in ("lookup", "var") for arg in e.args):
            first, second = (arg.args[0] if arg.args else arg for arg in e.args)
            for one, other in ((first, second), (second, first)):
                if other.type.sort == "card":
                    others.setdefault(one, set()).add(other)
    first_drawn = {result for statement in program.blocks[0].body for result in sets(statement)}
    return {one for one, cards in others.items() if len(cards) > 2 or not cards <= first_drawn}


def _pivots(entry: Block) -> Iterator[Pivot]:
    earlier = {draw: tuple(chain[:n]) for chain in fixed_deals(entry.body) for n, draw in enumerate(chain)}
    for s in entry.body:
        if isinstance(s, Roll) and s.sides.known and 1 <= s.sides.data <= _MOST_CASES:
            yield Pivot(s, (), {integer(face + 1): Fraction(1, s.sides.data) for face in range(s.sides.data)})
        elif isinstance(s, Draw) and s in earlier and s.taken.type.sort == "card":
            deck = (*earlier[s], s)[0].source.data
            size = sum(copies for _, copies in deck)
            if len(deck) <= _MOST_CASES and sum(draw.count.data for draw in earlier[s]) < size:
                yield Pivot(s, earlier[s], {const(kind, CARD): Fraction(copies, size) for kind, copies in deck})


def case_of(program: Program, pivot: Pivot, result: Expr) -> Program:
    """The program for the plays in which the pivot has this result."""
    return _Case(program, pivot, result).run()


def asking_if_kept(program: Program) -> Program | None:
    """The program without Givens, and with each answer as (whether they hold, the answer).

    None where a play that fails one would go on to a branch or to chance, which may rely on it.
    """
    if len(program.blocks) > 1:
        return None
    kept = TRUE
    body: list[Statement] = []
    for s in program.statements():
        if isinstance(s, Given):
            kept = all_of([kept, s.condition])
        elif isinstance(s, Check):
            body.append(replace(s, condition=make("or", make("not", kept), s.condition)))
        elif not isinstance(s, Ask):
            if kept is not TRUE:
                return None
            body.append(s)
    questions = tuple(replace(question, type=tuple_of(BOOL, question.type)) for question in program.questions)
    asks = program.every(Ask)
    body += [replace(s, value=make("tuple", kept, s.value, type=questions[s.question].type)) for s in asks]
    return replace(program, blocks=(Block(body=body),), questions=questions) if asks else None


class _Case(Rewriter):
    renames = True

    def __init__(self, program: Program, pivot: Pivot, result: Expr) -> None:
        super().__init__(program)
        self.pivot = pivot
        self.result = self.done[sets(pivot.statement)[0]] = result
        self.left: Expr | None = None
        """What the draws before the pivot have left so far, without the pivot's card."""

    def statement(self, old: Statement) -> Statement | None:
        if old is not self.pivot.statement and old not in self.pivot.before:
            return super().statement(old)
        if not isinstance(old, Draw):
            return None
        card = make("single", self.result)
        source = self.left or make("remove", old.source, card)
        if old is self.pivot.statement:
            self.done[old.rest] = source
            return None
        self.left = var(PILE, old.rest.data.name, make("size", source).data - old.count.data)
        self.done[old.rest] = make("union", self.left, card)
        return replace(old, taken=self.expression(old.taken), rest=self.left, source=source)

    def node(self, old: Expr, args: tuple[Expr, ...]) -> Expr:
        if OPERATIONS[old.op].ignores_order and (simpler := self._by_table(args[0], old.op)):
            return simpler if old.op == "gather" else make(old.op, simpler, data=old.data, type=old.type)
        return super().node(old, args)

    def _by_table(self, items: Expr, reduction: str) -> Expr | None:
        """A comprehension over a pile that now reads only its own card: as a column, or for "gather" as a pile."""
        if items.op != "each" or items.args[0].op != "members":
            return None
        members, card, value, condition = items.args
        if (kept := self._table(condition, card)) is None:
            return None
        pile = make("keep", *members.args, data=kept)
        if reduction == "gather":
            return pile if value is make("single", card) else None
        if value is card or reduction == "length":
            return make("members", pile)
        table = None if value.type.holds_cards else self._table(value, card)
        return make("column", pile, data=table, type=items.type) if table else None

    def _table(self, e: Expr, card: Expr) -> tuple[Value, ...] | None:
        if e.known:
            return (e.data,) * len(self.program.kinds)
        return tuple(e.data) if e.op == "lookup" and e.args[0] is card else None
