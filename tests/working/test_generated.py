"""On random models of every family, the working, the tree and the outcomes all add up to the engine's answers."""

from fractions import Fraction

import pytest

from deckodds import DeckoddsError, LimitError, Model
from deckodds.control import Control
from deckodds.explain.working.outcomes import list_outcomes
from deckodds.explain.working.show.diagram import as_dot, as_mermaid
from deckodds.explain.working.tree import MOST_NODES, grow
from tests import generate
from tests.working.checks import check

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")


def check_model(text):
    """Gives the number of questions that were broken down."""
    model = Model(text)
    try:
        result = model.run(method="exact", time_limit=2, engine="compiled")
    except DeckoddsError:
        return 0
    program = model._program({})
    check_tree(grow(program, Control()))
    try:
        plays = list_outcomes(program, Control()).plays
    except LimitError:
        plays = None
    for number, answer in enumerate(result.answers if plays else ()):
        chances = {}
        for play in plays:
            if number in play.answers:
                chances[play.answers[number]] = chances.get(play.answers[number], 0) + play.chance / answer.reached
        assert chances == answer.outcomes
    return len(check(model.explain(method="exact")))


def check_tree(tree):
    assert len(tree.nodes) <= MOST_NODES
    assert sum((node.chance for node in tree.nodes if node.kind in ("end", "cut")), Fraction(0)) == 1
    for numbers in tree.same_sight:
        assert len({frozenset(n.edge for n in tree.nodes if n.parent == number and n.best) for number in numbers}) == 1
    assert as_dot(tree) and as_mermaid(tree)


@pytest.mark.parametrize("wanted", [1, pytest.param(4, marks=pytest.mark.slow)])
@pytest.mark.parametrize("family", sorted(set(generate.COUNTED) - {"large", "poker", "seats", "duel"}))
def test_everything_adds_up(family, wanted):
    explained = 0
    for seed in range(10 + 10 * wanted):
        explained += bool(check_model(generate.model(seed, family)))
        if explained == wanted:
            return
    pytest.fail("too few models were explained")
