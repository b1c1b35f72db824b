from deckodds import language
from deckodds.control import Control
from deckodds.solve.options import Options
from deckodds.solve.simulation.native import simulate

DICE = 'deck = Pile(range(1, 7)) * 2\nask("total", sum(deck.draw(roll(3)).value))\nask("even", roll(2) == 2)'


def compiled(text):
    return language.parse(text, "model.odds").compile().program


def simulated(text, control=None, seed=1, checkpoints=False, executor=None, **options):
    return simulate(
        compiled(text), control or Control(), Options(seed=seed, convergence=checkpoints, **options), executor
    )
