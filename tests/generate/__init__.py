"""Seeded random models, and the means to compare every engine's answers to them."""

import ast
import random

from tests.generate import (
    games,
    holdings,
    laziness,
    likeness,
    ordering,
    phrasing,
    picks,
    programs,
    python,
    scripts,
    shapes,
    statements,
)

FAMILIES = {
    "free": (statements.free_form, 6),
    "formulas": (statements.formulas, 2),
    "nameless": (statements.nameless, 1),
    "play": (statements.free_play, 2),
    "piles": (python.shared_piles, 1.5),
    "lists": (python.shared_lists, 1.5),
    "lazy": (laziness.lazy, 2),
    "views": (laziness.views, 0.5),
    "layers": (holdings.layers, 0.5),
    "jokers": (holdings.jokers, 0.5),
    "hand": (shapes.one_hand, 2),
    "hands": (shapes.several_hands, 2),
    "large": (shapes.large, 0.3),
    "seats": (shapes.seats, 1),
    "stages": (shapes.stages, 1),
    "poker": (shapes.poker, 0.3),
    "categories": (ordering.categories, 1),
    "ranking": (ordering.ranking, 1),
    "symmetry": (likeness.symmetry, 1),
    "books": (likeness.bookkeeping, 1),
    "turns": (shapes.turns, 0.5),
    "stack": (games.stack, 1),
    "cycle": (games.cycle, 1),
    "choices": (games.choices, 1.5),
    "duel": (games.duel, 0.3),
    "hidden": (games.hidden, 1.5),
    "picks": (picks.picks, 1.5),
    "scores": (phrasing.scores, 1),
    "offers": (phrasing.offers, 1),
    "settled": (phrasing.settled, 1),
    "tails": (phrasing.tails, 1),
    "flags": (phrasing.flags, 1),
    "narrowed": (phrasing.narrowed, 1),
    "containers": (scripts.containers, 2),
    "shuffles": (scripts.shuffles, 2),
    "records": (scripts.records, 1),
    "objects": (programs.objects, 1.5),
    "functions": (programs.functions, 1.5),
    "words": (programs.words, 1),
    "imported": (scripts.imported, 1),
}
"""Each kind of model: what writes it, and how often."""
TYPED = ("objects", "functions", "words")
"""Those that only the plain engine and the typed compiler take."""
COUNTED = [family for family in FAMILIES if family not in TYPED]


def model(seed, family=None):
    """The text of a small valid model. It may still go wrong in some play, as by drawing from an empty pile."""
    rng = random.Random(seed)
    (drawn,) = rng.choices(list(FAMILIES), [weight for _, weight in FAMILIES.values()])
    write, _ = FAMILIES[family or drawn]
    return ast.unparse(ast.parse("\n".join(write(rng)))) + "\n"
