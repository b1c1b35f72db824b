"""The two forms that an average takes in a program.

It is gathered where each play asks it once, at its end, with its sum and its number of times. That is the form which
the compiler gives and every engine takes. It is in parts where a play may give that pair bit by bit.
"""

from collections import Counter
from collections.abc import Iterable

from deckodds.errors import InputError, Place
from deckodds.ir.build import bundle, make
from deckodds.ir.expr import Expr, const
from deckodds.ir.program import Ask, Block, Program, Question, Statement
from deckodds.ir.rewrite import Carrier
from deckodds.ir.types import zero


def is_in_parts(program: Program) -> bool:
    """Whether some play may ask a question more than once."""
    asked = Counter(
        (block, s.question)
        for block in program.blocks
        for s in block.body
        if isinstance(s, Ask) and program.questions[s.question].average
    )
    return any(times > 1 or block.successors for (block, _), times in asked.items())


def mixed_label(label: str, place: Place | None) -> InputError:
    return InputError(
        f'"{label}" labels both an `ask` and an `average`', place, "give each its own label", code="mistake"
    )


KEYS = "a text, a whole number, a boolean, a card or a player"
"""What `by` may be."""


def keyed_last(questions: Iterable[Question]) -> list[Question]:
    """Those with a key go last, each label's together and in order of key."""
    questions = list(questions)
    labels = list(dict.fromkeys(question.by.label for question in questions if question.by))
    return sorted(
        questions, key=lambda q: (labels.index(q.by.label), isinstance(q.by.key, str), q.by.key) if q.by else (-1,)
    )


def halves(pair: Expr) -> tuple[Expr, Expr]:
    """The sum and the number of times."""
    return make("field", pair, data=0), make("field", pair, data=1)


def gathered(program: Program) -> Program:
    return _Gatherer(program).run()


class _Gatherer(Carrier):
    def __init__(self, program: Program) -> None:
        averages = {number: question for number, question in enumerate(program.questions) if question.average}
        self.positions = {number: 2 * n for n, number in enumerate(averages)}
        super().__init__(program, [const(zero(type), type) for asked in averages.values() for type in asked.type.items])

    def statements(self, block: Block) -> Iterable[Statement | None]:
        for statement in block.body:
            if isinstance(statement, Ask) and statement.question in self.positions:
                self.held = list(self.held)
                for at, more in enumerate(halves(statement.value), self.positions[statement.question]):
                    self.held[at] = make("add", self.held[at], more)
            else:
                yield statement
        for number, at in () if block.successors else self.positions.items():
            yield Ask(number, bundle(*self.held[at : at + 2]), self.program.questions[number].place)
