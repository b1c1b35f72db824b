"""`average`, a question of which only the mean is wanted."""

from deckodds.ir.averages import gathered, mixed_label
from deckodds.ir.build import ONE, bundle
from deckodds.ir.program import Ask, Program
from deckodds.ir.rewrite import Rewriter
from deckodds.language import expect
from deckodds.language.context import Compiler
from deckodds.language.library.registry import builtin
from deckodds.language.values import Value, is_a


@builtin('average("label", value)')
def _average(c: Compiler, label: Value, value: Value, /) -> None:
    text = expect.constant_text(c, label, "a question's label")
    c.permit("ask")
    found = expect.present(c, value)
    pair = bundle(expect.number(c, found, "what `average` takes"), ONE)
    ask = Ask(c.outline.labels.setdefault(text, len(c.outline.labels)), pair, c.place)
    c.outline.asked[ask] = pair.type
    c.outline.averaged[ask] = is_a(found, "bool")
    c.emit(ask)


def refuse_mixed(c: Compiler, label: str, asks: list[Ask]) -> None:
    if len({ask in c.outline.averaged for ask in asks}) > 1:
        raise mixed_label(label, asks[-1].place)


def with_averages(c: Compiler, program: Program) -> Program:
    """The program with each average gathered."""
    if not any(question.average for question in program.questions):
        return program
    renamer = Rewriter(gathered(program))
    renamer.renames = True
    program = renamer.run()
    c.outline.rolled = {name: renamer.done.get(roll, roll) for name, roll in c.outline.rolled.items()}
    return program
