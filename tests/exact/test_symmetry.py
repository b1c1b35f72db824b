import math
import random
from fractions import Fraction

import pytest

from deckodds.control import Control
from deckodds.passes import prepare
from deckodds.solve import planner
from deckodds.solve.states.listing import count_states
from deckodds.solve.symmetry import find_symmetry
from tests.passes.models import compiled

DECK = 'deck = grid(rank=[1, 2, 3, 4], suit=["a", "b", "c"])\nsuits = ["a", "b", "c"]\n'


def symmetry(text, off=frozenset()):
    return find_symmetry(prepare(compiled(text), off))


def sizes(text):
    """How many blocks each set of peers has, once the answers are seen to be those of plain listing."""
    found = symmetry(text)
    if found is None:
        return []
    expected = count_states(found.program, Control()).chances
    assert found.solve(Control()).chances == found.solve(Control(), observe=False).chances == expected
    return sorted(map(len, found.peers))


@pytest.mark.parametrize(
    ("question", "peers"),
    [
        ("groups(a.rank)", [4]),
        ("(largest_group(a.suit), sum(b.rank))", [3]),
        ("(distinct(a.suit), distinct(b.rank))", [4]),
        ("c.rank in a.rank", [4]),
        ("(c.rank in a.rank, b.count(rank=2))", [3]),
        ("min(a.count(suit=s) + b.count(suit=s) for s in suits)", [3]),
        ("sorted([a.count(suit=s) - b.count(suit=s) for s in suits])", [3]),
        ('a.count(suit="a") * b.count(suit="a") + a.count(suit="b") * b.count(suit="b")', [2]),
        ("sorted(a.rank) == sorted(b.rank)", [4]),
        ("[a.count(suit=s) for s in suits]", []),
        ("c.rank < min(a.rank)", []),
        ("c.rank == roll(2) + 2 * len(a.where(rank=4))", []),
        ("sorted(a.rank)[0] == c.rank", []),
        ("longest_run(a.rank)", []),
    ],
)
def test_only_true_symmetries_are_found(question, peers):
    assert sizes(f'{DECK}a, b, c = deck.draw(2), deck.draw(2), deck.draw()\nask("q", {question})') == peers


def test_kinds_with_more_copies_are_apart():
    assert sizes('ask("q", groups(Pile([1, 1, 2, 2, 3, 4, 5]).draw(4).value))') == [2, 3]


def test_a_label_that_a_loop_starts_from_is_fixed():
    loop = "while deck:\n    rank = deck.draw().rank\n    if rank == last:\n        break\n    last = rank\n"
    assert sizes(f'{DECK}last = 2\n{loop}ask("left", len(deck))') == [3]


def test_a_choice_rules_symmetry_out():
    text = 'you = Player("you")\nn = distinct(deck.draw(you.choose([1, 2])).rank)\nyou.maximize(n)\nask("n", n)'
    assert symmetry(DECK + text) is None


def test_a_thousand_different_cards_are_one_orbit():
    found = symmetry('deck = Pile(range(1000)) * 2\nask("q", distinct(deck.draw(3).value))')
    control = Control()
    assert found.solve(control).chances[0][2] == Fraction(1000 * 1998, math.comb(2000, 3))
    assert control.work < 20_000


FACTS = [
    "groups({hand}.{by})",
    "distinct(({hand} + {card}).{by})",
    "{card}.{by} in {hand}.{by}",
    "{card}.{by} == {card}.{by}",
    "{hand}.count({by}={card}.{by})",
    "{card} in {hand}",
    "{hand} == {hand}",
    "sorted({hand}.{by}) == sorted({hand}.{by})",
    "min({hand}.{by}) == {card}.{by}",
    "sorted({hand}.{by})[-1] == {card}.{by}",
    "max(a.count(suit=s) + b.count(suit=s) for s in suits)",
    "sum(a.count(suit=s) * b.count(suit=s) for s in suits)",
    "[{hand}.count(suit=s) for s in suits][roll(3) - 1]",
    '{hand}.count(suit="a")',
    "sum({hand}.rank)",
    "{card}.rank == roll(3)",
    "largest_group(seen)",
    "seen[0] == seen[-1]",
    "seen[0] == {card}.{kept}",
    "any(x.{by} == y.{by} for x in a for y in b)",
    "sum(x == y for x, y in combinations(({hand} + {card}).{by}, 2))",
    "largest_group([c.{by}, d.{by}])",
]
PLAYS = [
    "",
    "given({card}.{by} not in a.{by})",
    "if c.{by} in a.{by}:\n    deck += a\n    a = deck.draw(2)",
    "while deck and d.{by} != c.{by} and len(seen) < 3:\n    d = deck.draw()\n    seen.append(d.{kept})",
    "while distinct(b.{by}) < 2 and deck:\n    b += deck.draw()",
    "while d.{by} == c.{by}:\n    d = whole.copy().draw()",
    "if roll(2) == 1:\n    c, d = d, c",
    "b += deck.where({by}=c.{by})",
]


def random_model(rng):
    kept = rng.choice(["rank", "suit"])
    ranks, copies = rng.choice([([0, 1, 2], 1), ([1, 2, 3], 1), ([1, 2], 2)])

    def filled(template):
        words = {"hand": "ab", "card": "cd"}
        text = template.replace("{by}", rng.choice([kept, kept, "rank", "suit"])).replace("{kept}", kept)
        for word, options in words.items():
            while f"{{{word}}}" in text:
                text = text.replace(f"{{{word}}}", rng.choice(options), 1)
        return text

    return "\n".join(
        [
            'suits = ["a", "b", "c"]',
            f"deck = grid(rank={ranks}, suit=suits, copies={copies})",
            rng.choice(["", "", 'deck += deck.where(suit="a")', 'deck += deck.where(rank=1, suit="b")']),
            "whole = deck.copy()",
            f"a, c, b, d = deck.draw(2), deck.draw(), deck.draw({rng.choice([1, 2])}), deck.draw()",
            f"seen = [c.{kept}]",
            filled(rng.choice(PLAYS)),
            *(f'ask("q{n}", {filled(rng.choice(FACTS))})' for n in range(rng.choice([1, 1, 2]))),
        ]
    )


def test_random_models_keep_their_answers():
    assert sum(bool(sizes(random_model(random.Random(seed)))) for seed in range(24)) >= 8


@pytest.mark.parametrize(
    "play",
    [
        "hand -= you.choose(subsets(hand))\nhand += deck.draw(3 - len(hand))\ngoal = largest_group(hand.rank)",
        "card = you.choose(hand)\ngoal = deck.draw(2).count(rank=card.rank)",
        "guess = you.choose([1, 2, 3])\ngoal = deck.draw().rank == guess",
        "goal = 0\nwhile len(hand) < 6 and you.choose([False, True]):\n    hand += deck.draw()\n"
        "    goal = 2 * distinct(hand.rank) - len(hand)",
    ],
)
def test_best_play_is_the_same_with_symmetric_payoffs(play):
    start = 'you = Player("you")\ndeck = grid(rank=range(1, 7), copies=3)\nhand = deck.draw(3)\n'
    program = compiled(f'{start}{play}\nyou.maximize(goal)\nask("goal", goal)\nask("ones", hand.count(rank=1))')
    found, plain = (planner.count(program, Control(), off=frozenset(off)) for off in ((), ["symmetry"]))
    assert found.chances == plain.chances
    assert sorted(it.payoffs for it in found.opening) == sorted(it.payoffs for it in plain.opening)


@pytest.mark.parametrize("goes_on", ["len(path) < 4", "len(path) < 4 and you.choose([False, True])"])
def test_a_few_peers_among_many_kinds(goes_on):
    program = compiled(f"""
        deck = Pile(range(1, 6)) + grid(hazard=["a", "b", "c", "d"], value=[0], copies=2)
        you, path, lost = Player("you"), Pile(), False
        while not lost and {goes_on}:
            card = deck.draw()
            lost = card in path
            path += card
        you.maximize(0 if lost else sum(path.value))
        ask("gems", (lost, sum(path.value), deck.draw().value))
    """)
    plain = planner.count(program, Control(), off=frozenset(["symmetry"]))
    assert planner.count(program, Control()).chances == plain.chances
