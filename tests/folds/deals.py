"""Small programs written by hand, and a brute-force count of them that knows nothing of scans but their contract."""

from collections import Counter
from fractions import Fraction
from math import comb

from deckodds.cards import Card
from deckodds.control import Control
from deckodds.errors import Place
from deckodds.ir import meaning
from deckodds.ir.build import integer, make
from deckodds.ir.expr import Expr, const, var
from deckodds.ir.operations import OPERATIONS, evaluate
from deckodds.ir.program import Ask, Block, Check, Draw, Program, Question, Roll, Scan
from deckodds.ir.types import CARD, INT, PILE, list_of
from deckodds.ir.verify import verify
from deckodds.meter import Meter
from deckodds.solve.folds.find import scan_chains

PLACE = Place("model.odds", 1)


class Deal:
    """A straight run of statements over a deck with these copies of each kind."""

    def __init__(self, copies):
        self.kinds = len(copies)
        self.deck = pile(enumerate(copies))
        self.body = []
        self.questions = []

    def draw(self, count=None):
        """A hand, or one card if there is no count."""
        size = count if isinstance(count, int) else None
        taken, rest = var(CARD if count is None else PILE, "hand", size), var(PILE, "deck")
        number = count if isinstance(count, Expr) else integer(1 if count is None else count)
        self.body.append(Draw(taken, rest, self.deck, number, PLACE))
        self.deck = rest
        return taken

    def roll(self, sides):
        self.body.append(Roll(var(INT, "roll"), integer(sides), PLACE))
        return self.body[-1].result

    def check(self, condition):
        self.body.append(Check(condition, ("wrong",), None, PLACE))

    def ask(self, *values):
        for value in values:
            self.body.append(Ask(len(self.questions), value, PLACE))
            self.questions.append(Question(str(len(self.questions)), value.type, PLACE))
        return self

    @property
    def program(self):
        kinds = tuple((Card(str(kind)),) for kind in range(self.kinds))
        return Program((Block(body=list(self.body)),), kinds, tuple(self.questions))

    def scanned(self, seats=True):
        program = scan_chains(self.program, seats, always=True)
        verify(program)
        return program


def pile(copies):
    return const(meaning.pile(copies), PILE)


def tally(cards, table):
    return make("tally", cards, data=tuple(table))


def column(cards, table, item=INT):
    return make("column", cards, data=tuple(table), type=list_of(item))


def listed(items):
    return make("list", *items, type=list_of(items[0].type))


def draws(program):
    return sum(isinstance(statement, Draw) for statement in program.statements())


def hands_of(cards, count):
    """Each (hand, ways)."""
    partial = [((), count, 1)]
    room = sum(copies for _, copies in cards)
    for kind, copies in cards:
        room -= copies
        partial = [
            ((*hand, (kind, n)) if n else hand, left - n, ways * comb(copies, n))
            for hand, left, ways in partial
            for n in range(max(0, left - room), min(left, copies) + 1)
        ]
    return [(hand, ways) for hand, _, ways in partial]


def _outcomes(statement, known, control):
    """Each (variables set, weight)."""
    match statement:
        case Draw(taken, rest, source, count):
            cards = evaluate(source, known)
            for hand, ways in hands_of(cards, evaluate(count, known)):
                left = OPERATIONS["remove"].meaning(None, cards, hand)
                yield {taken: hand[0][0] if taken.type == CARD else hand, rest: left}, ways
        case Roll(result, sides):
            yield from (({result: face}, 1) for face in range(1, sides.data + 1))
        case Scan(results, inputs, ways):
            for values, weight in ways(Meter(control), tuple(evaluate(e, known) for e in inputs)).items():
                assert weight > 0
                yield dict(zip(results, values, strict=True)), weight


def chances(program, control=None):
    """The joint distribution of all the answers. A play that fails a check ends with "failed"."""
    plays = [({}, (), Fraction(1))]
    found = Counter()
    for statement in program.statements():
        before, plays = plays, []
        for known, answers, chance in before:
            if isinstance(statement, Ask):
                plays.append((known, (*answers, evaluate(statement.value, known)), chance))
            elif not isinstance(statement, Check):
                outcomes = list(_outcomes(statement, known, control or Control()))
                share = chance / sum(weight for _, weight in outcomes)
                plays += [({**known, **new}, answers, share * weight) for new, weight in outcomes]
            elif evaluate(statement.condition, known):
                plays.append((known, answers, chance))
            else:
                found[*answers, "failed"] += chance
    for _, answers, chance in plays:
        found[answers] += chance
    return dict(found)


def assert_scanned_rightly(deal, draws_left=0):
    scanned = deal.scanned()
    assert draws(scanned) == draws_left
    expected = chances(deal.program)
    assert chances(scanned) == expected
    assert chances(deal.scanned(seats=False)) == expected
