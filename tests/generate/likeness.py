"""Models in which suits or ranks are interchangeable, and near misses in which one use tells them apart."""

from tests.generate import decks
from tests.generate.shapes import Looker


def symmetry(rng):
    """Suits and ranks that are only compared for equality, and sometimes one use that tells them apart."""
    deck = rng.choice([decks.gridded, decks.standard, decks.standard])(rng, rng.choice([4, 4, 6, 6, 6, 8, 9]))
    looker = Looker(rng, deck, events=0)
    lines = [f"deck = {deck.source}", looker.one_of(_OPENINGS).replace(";", "\n")]
    lines += ["last = deck.draw()", "first = last", "hand = Pile() + last", "score = 0"]
    step = ["card = deck.draw()", f"score += {looker.one_of(_MATCHES)}"]
    step += rng.sample(_STEPS, rng.randint(1, 2))
    loop = rng.choice(["for _ in range(2):", "while deck and score < 1:", "while len(deck) > 3 and score < 2:"])
    lines += [loop] + [f"    {line}" for form in step for line in looker.fill(form).split("\n")]
    return lines + [f"ask('q{number}', {looker.one_of(_ENDINGS)})" for number in range(rng.randint(1, 2))]


_OPENINGS = "8 pass | 1 deck.take(<name>) | 1 deck += deck.where(<T>=<word>) | .5 deck += deck.where(<N>=<number>)"
_MATCHES = """
    3 card.<N> == last.<N> | 3 card.<T> == last.<T> | 2 card.<N> == last.<N> or card.<T> == first.<T> | 1 card in hand
    2 card.<T> in hand.<T> | 2 hand.count(<N>=card.<N>) | 1 distinct((hand + card).<T>) > 1 | 1 card.<N> > last.<N>
    .5 card.<T> == <word> | .5 card.<T> > last.<T> | .5 card.<N> == last.<N> + 1 | .5 card.name == <name>
    .5 card.<T> == last.<T> and card.<N> != <number> | .5 deck.count(<T>=card.<T>) == 1 | .3 card.<N> == len(deck)
    .5 <table>[card.<T>] == <table>[last.<T>] | .5 card.<N> % 2 == last.<N> % 2 | .3 longest_run((hand + card).<N>) > 1
"""
_STEPS = [
    "last = card",
    "last = card",
    "hand += card",
    "hand += card",
    "if card.<T> == first.<T>:\n    last = card",
    "hand += deck.draw_up_to(1, <T>=card.<T>)",
    "deck -= deck.where(<N>=card.<N>).where(<T>=last.<T>)",
]
_ENDINGS = """
    4 score | 2 len(deck) | 1 groups(hand.<T>) | 1 groups(deck.<N>) | 1 first.<T> == last.<T>
    1 (score, distinct(hand.<N>))
    .4 last.<T> | .4 (score, first.<N>) | .3 last | .3 hand.count(<T>=<word>) | .3 sum(hand.<N>)
"""


def bookkeeping(rng):
    """What has been seen is kept in counts for each suit, or in lists and tuples of cards and suits."""
    deck = rng.choice([decks.gridded, decks.standard])(rng, rng.choice([4, 4, 6, 6]))
    looker = Looker(rng, deck, events=0)
    start, step, views = rng.choice(_BOOKS)
    lines = [f"deck = {deck.source}", f"suits = {deck.texts}", "slot = {" + _slots(deck.texts) + "}"]
    lines += [looker.one_of(_OPENINGS), "first = deck.draw()", looker.fill(start)]
    lines += [rng.choice(["for _ in range(2):", "for _ in range(roll(3)):", "while len(deck) > 2 and chance(0.5):"])]
    lines += ["    card = deck.draw()", *(f"    {line}" for line in looker.fill(step).split("\n"))]
    return [*lines, f"ask('q', {looker.one_of(views)})"]


def _slots(texts):
    return ", ".join(f"{text!r}: {position}" for position, text in enumerate(texts))


_COUNT_VIEWS = """
    2 max(kept) | 2 sorted(kept) | 1 kept[slot[first.<T>]] | 1 sum(n * n for n in kept) | 1 all(kept) | .5 kept[0]
    .5 max(kept[1:]) | .3 kept | .5 kept[0] > kept[1] | .5 kept[0] == kept[1] | .5 max(kept, key=lambda n: n % 2)
"""
_BOOKS = [
    ("kept = [0 for _ in suits]", "kept[slot[card.<T>]] += 1", _COUNT_VIEWS),
    ("kept = [0 for _ in suits]", "kept = [n + (card.<T> == s) * card.<N> for n, s in zip(kept, suits)]", _COUNT_VIEWS),
    ("hand, kept = Pile(), []", "hand += card\nkept = [hand.count(<T>=s) for s in suits]", _COUNT_VIEWS),
    (
        "hand = Pile() + first",
        "if min(hand.count(<T>=s) for s in suits) == 0:\n    hand += card",
        "2 max(hand.count(<T>=s) for s in suits) | 1 sum(s in hand.<T> for s in suits[1:]) | 1 len(hand)"
        "| 1 sorted([sum(hand.where(<T>=s).<N>) for s in suits]) | 1 covers(hand.<T>, suits)",
    ),
    (
        "seen = [first.<T>]",
        "seen.append(card.<T>)",
        "2 groups(seen) | 1 seen[0] == seen[-1] | 1 seen == seen[::-1] | 1 seen[0] in seen[1:]"
        "| .5 sorted(seen) == seen | .5 max(seen) == first.<T> | .5 <word> in seen"
        "| 1 sum(deck.count(<T>=s) for s in seen)",
    ),
    (
        "seen = [first]",
        "seen = (seen + [card])[-2:]",
        "2 distinct([c.<T> for c in seen]) | 1 seen[0].<N> == seen[-1].<N> | 1 first in seen"
        "| .5 seen[0].name < first.name"
        "| 1 max(seen, key=lambda c: c.<N>).<T> == first.<T> | .5 sorted(seen, key=lambda c: c.<T>)[0] == first",
    ),
    (
        "best, hand = (first.<T>, first.<N>), Pile()",
        "hand += card\nif card.<T> == best[0] or card.<N> == best[1]:\n    best = card.<T>, card.<N>",
        "2 best[0] == first.<T> | 1 hand.count(<N>=best[1]) | .5 best > (first.<T>, first.<N>) | .5 best[1]"
        "| 1 sorted(hand.<T>) == sorted(deck.<T>) | .5 sorted(hand.<T>)[0] == best[0] | 1 best[0] in deck.<T>",
    ),
    (
        "heaps = [Pile() for _ in suits]",
        "heaps[slot[card.<T>]] += card",
        "2 max(len(h) for h in heaps) | 1 distinct([sorted(h.<N>) for h in heaps]) | .5 len(heaps[0])| 1 groups(heaps)",
    ),
]
