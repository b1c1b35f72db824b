"""Compiles model text, and checks that a pass keeps its answers."""

from deckodds import language
from deckodds.control import Control
from deckodds.ir.printer import show
from deckodds.ir.verify import verify
from deckodds.passes.tidy import tidy
from deckodds.solve.states.listing import count_states


def compiled(text):
    lines = text.strip("\n").splitlines()
    margin = len(lines[0]) - len(lines[0].lstrip())
    return language.parse("\n".join(line[margin:] for line in lines), "model.odds").compile().program


def tidied(text):
    return tidy(compiled(text))


def after(change, program):
    """What the pass makes of the program, which it must leave alone, and whose answers it must keep."""
    before = show(program)
    changed = change(program)
    verify(changed)
    assert show(program) == before
    assert count_states(changed, Control()).chances == count_states(program, Control()).chances
    return changed


def having(program, sort):
    return [statement for statement in program.statements() if isinstance(statement, sort)]


def names(program):
    """The card names of each kind."""
    return sorted(sorted(card.name for card in kind) for kind in program.kinds)


def parameters(program):
    return [param.type.sort for block in program.blocks for param in block.params]
