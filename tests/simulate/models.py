from deckodds import language
from deckodds.control import Control
from deckodds.simulate import simulate

DICE = 'deck = Pile(range(1, 7)) * 2\nask("total", sum(deck.draw(roll(3)).value))\nask("even", roll(2) == 2)'


def compiled(text):
    return language.parse(text, "model.odds").compile().program


def simulated(text, control=None, seed=1, **options):
    return simulate(compiled(text), control or Control(), seed=seed, **options)
