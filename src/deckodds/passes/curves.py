"""Finds questions that ask one thing of hands of different sizes, such as a hand that grows by a card each turn.

Draws from one deck that are only read together are one draw of all their cards. The questions then differ only in its
size, so they become one question about a hand whose size a die picks.
"""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction

from deckodds.ir.analysis.chains import fixed_deals
from deckodds.ir.build import ONE, integer, linear, make, parts, subtract
from deckodds.ir.expr import Expr, const, var, walk
from deckodds.ir.program import Ask, Block, Choose, Draw, Given, Program, Question, Roll
from deckodds.ir.types import INT, PILE, Type, Value, list_of, tuple_of


@dataclass(frozen=True, slots=True)
class Curve:
    questions: tuple[int, ...]
    sizes: tuple[int, ...]
    program: Program
    """Its one question is (the roll, from 1, that picks one of `questions`, and the answer to that)."""

    def answers(self, chances: dict[Value, Fraction]) -> dict[int, dict[Value, Fraction]]:
        """The chances for each of `questions`, from those of the program's question."""
        found: dict[int, dict[Value, Fraction]] = {question: {} for question in self.questions}
        for (roll, value), chance in chances.items():
            found[self.questions[roll - 1]][value] = chance * len(self.questions)
        return found


def find_curves(program: Program) -> list[Curve]:
    """The curves of a tidy program that has no branch, Given or choice."""
    if len(program.blocks) > 1 or any(isinstance(s, Given | Choose) for s in program.statements()):
        return []
    dealt = {draw.taken: (chain[0], draw.count.data) for chain in fixed_deals(program.statements()) for draw in chain}
    times_asked = Counter(s.question for s in program.statements() if isinstance(s, Ask))
    whole = var(PILE, "hand")
    points: dict[tuple[Expr, Expr, Type], list[tuple[Ask, int]]] = {}
    for ask in program.statements():
        if isinstance(ask, Ask) and times_asked[ask.question] == 1:
            nodes = list(walk([ask.value]))
            hands = {e for e in nodes if e.op == "var"}
            firsts = {dealt[hand][0] for hand in hands} if hands <= dealt.keys() else set()
            if len(firsts) == 1 and (value := _Joiner(hands, whole).joined(nodes)):
                size = sum(dealt[hand][1] for hand in hands)
                key = firsts.pop().source, value, program.questions[ask.question].type
                points.setdefault(key, []).append((ask, size))
    return [_curve(program, deck, value, whole, found) for (deck, value, _), found in points.items() if len(found) > 1]


def _curve(program: Program, deck: Expr, value: Expr, hand: Expr, points: list[tuple[Ask, int]]) -> Curve:
    asks, sizes = zip(*points, strict=True)
    roll, place = var(INT, "question"), asks[0].place
    size = make("index", const(sizes, list_of(INT)), subtract(roll, ONE))
    asked = program.questions[asks[0].question]
    question = Question(asked.label, tuple_of(INT, asked.type), place)
    block = Block()
    block.body += [
        Roll(roll, integer(len(sizes)), place),
        Draw(hand, var(PILE, "rest"), deck, size, place),
        Ask(0, make("tuple", roll, value, type=question.type), place),
    ]
    return Curve(tuple([ask.question for ask in asks]), sizes, replace(program, blocks=(block,), questions=(question,)))


class _Joiner:
    """Rewrites an expression over several hands as one over their union, if it reads them only together."""

    def __init__(self, hands: set[Expr], whole: Expr) -> None:
        self.hands = hands
        self.whole = whole
        self.done: dict[Expr, Expr | None] = {}

    def joined(self, nodes: list[Expr]) -> Expr | None:
        """The last of the nodes, whose operands come before it."""
        for e in nodes:
            if not e.args:
                self.done[e] = self._pile(e) if e in self.hands else e
            elif e.args[0] in self.hands and e.op != "union" and len(self.hands) > 1:
                self.done[e] = None  # one hand by itself, which only a sum or union with the others can mend
            elif e.op in ("union", "single"):
                self.done[e] = self._pile(e)
            elif e.op in ("add", "tally", "lookup") and e.type.sort == "int":
                self.done[e] = self._sum(e)
            else:
                self.done[e] = self._plain(e)
        return self.done[nodes[-1]]

    def _plain(self, e: Expr) -> Expr | None:
        args = [new for arg in e.args if (new := self.done[arg])]
        return make(e.op, *args, data=e.data, type=e.type) if len(args) == len(e.args) else None

    def _pile(self, e: Expr) -> Expr | None:
        piles = [part.args[0] if part.op == "single" else part for part in parts("union", e)]
        own = [pile for pile in piles if pile in self.hands]
        if not own:
            return self._plain(e)
        others = [
            self.done[part] for part, pile in zip(parts("union", e), piles, strict=True) if pile not in self.hands
        ]
        if e.type.sort != "pile" or len(own) != len(self.hands) or set(own) != self.hands or None in others:
            return None
        return make("union", self.whole, *filter(None, others))

    def _sum(self, e: Expr) -> Expr | None:
        terms, constant = linear(e)
        own = [term for term in terms if term.op in ("tally", "lookup") and term.args[0] in self.hands]
        if not own:
            return self._plain(e)
        if len(own) != len(self.hands) or {term.args[0] for term in own} != self.hands:
            return None
        tables = {term.data if terms[term] == 1 else tuple([n * terms[term] for n in term.data]) for term in own}
        others = [(self.done[term], integer(factor)) for term, factor in terms.items() if term not in own]
        scaled = [make("mul", term, factor) for term, factor in others if term]
        if len(tables) > 1 or len(scaled) < len(others):
            return None
        return make("add", make("tally", self.whole, data=tables.pop()), *scaled, integer(constant))
