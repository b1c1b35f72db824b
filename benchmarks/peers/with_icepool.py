"""Icepool programs that state each problem and let Icepool do the counting.

Each gives, for some of the model's questions, the chance of some of the values, so that the answers can be compared.
"""

import icepool

ACE = 12
CATEGORIES = (
    "high card", "pair", "two pair", "three of a kind", "straight",
    "flush", "full house", "four of a kind", "straight flush",
)  # fmt: skip
POINTS_IN_A_SUIT = {0: 9, 1: 1, 2: 1, 3: 1, 4: 1}


def chances(die, *values):
    return {value: die.probability(value) for value in values}


def warm_up():
    return icepool.Deck([1, 2, 3]).deal(2).sum().probability(3)


def same_hand(pairs):
    class Twins(icepool.MultisetEvaluator):
        """The state is True, or (hands that hold a card, pairs of hands that share their only card)."""

        def initial_state(self, *_):
            return 0, frozenset()

        def next_state(self, state, order, outcome, counts):
            if state is True:
                return True
            started, sharing = state
            got = sum(1 << i for i, count in enumerate(counts) if count)
            if got in sharing:
                return True
            sharing = frozenset(pair for pair in sharing if not pair & got)
            if got.bit_count() == 2 and not got & started:
                sharing |= {got}
            return started | got, sharing

        def final_outcome(self, state, *_):
            return state is True

    die = Twins()(icepool.Deck(range(pairs), times=2).deal_groups((2, pairs)))
    return {"two players hold the same hand": chances(die, True)}


def pocket_pairs(players):
    class Pairs(icepool.MultisetEvaluator):
        def initial_state(self, *_):
            return 0

        def next_state(self, state, order, outcome, counts):
            return state + counts.count(2)

    die = Pairs()(icepool.Deck(range(13), times=4).deal_groups((2, players)))
    return {"players with a pair": chances(die, *die)}


def _extend(run, present, rank):
    """Follows straights as (length, whether an ace is held), given the ranks from the ace down."""
    length, ace = run
    if length == 5:
        return run
    length = length + 1 if present else 0
    if length == 5 or (rank == 0 and length == 4 and ace):
        return 5, False
    return length, ace or (rank == ACE and bool(present))


def _top_two(groups, count):
    return groups if count < 2 else tuple(sorted((*groups, count), reverse=True)[:2])


def poker_hands(size):
    class Poker(icepool.MultisetEvaluator):
        """Goes through the 52 cards, and sorts the suits after every rank."""

        def initial_state(self, order, *_):
            if order > 0:
                raise icepool.UnsupportedOrder()
            return (0, 0), (0, False), 0, ((0, (0, False)),) * 4

        def next_state(self, state, order, card, count):
            groups, run, held, suits = state
            rank, suit = card
            length, suited = suits[suit]
            suits = (*suits[:suit], (length + count, _extend(suited, count, rank)), *suits[suit + 1 :])
            held += count
            if suit:
                return groups, run, held, suits
            spare = size - sum(length for length, _ in suits)
            suits = sorted((n, r if n + spare >= 5 else (0, False)) for n, r in suits)
            return _top_two(groups, held), _extend(run, held, rank), 0, tuple(suits)

        def final_outcome(self, state, *_):
            (first, second), run, _, suits = state
            length, suited = suits[-1]
            tests = [True, first == 2, second == 2, first == 3, run[0] == 5, length >= 5]
            tests += [first == 3 and second >= 2, first == 4, suited[0] == 5]
            return max(i for i, met in enumerate(tests) if met)

    die = Poker()(icepool.Deck([(rank, suit) for rank in range(13) for suit in range(4)]).deal(size))
    return {"hand": {CATEGORIES[category]: die.probability(category) for category in die}}


def bridge_hand():
    class Hand(icepool.MultisetEvaluator):
        def initial_state(self, order, *_):
            if order < 0:
                raise icepool.UnsupportedOrder()
            return 0, (), 0

        def next_state(self, state, order, card, count):
            points, pattern, length = state
            points, length = points + card[1] * count, length + count
            if card[1] == 4:
                return points, tuple(sorted((*pattern, length), reverse=True)), 0
            return points, pattern, length

        def final_outcome(self, state, *_):
            return state[:2]

    deck = icepool.Deck({(suit, value): n for suit in range(4) for value, n in POINTS_IN_A_SUIT.items()})
    return {"points and pattern": chances(Hand()(deck.deal(13)), (10, (4, 4, 3, 2)))}


def bridge_partners():
    class Points(icepool.MultisetEvaluator):
        def initial_state(self, *_):
            return 0, 0

        def next_state(self, state, order, value, counts):
            return state[0] + value * counts[0], state[1] + value * counts[1]

    die = Points()((icepool.Deck(POINTS_IN_A_SUIT) * 4).deal((13, 13)))
    game = die.map(lambda north, south: north + south >= 25)
    return {"enough for game": chances(game, True), "points of each": chances(die, (20, 13))}


def sum_of_ten():
    return {"total": chances(icepool.Deck(range(1, 101)).deal(10).sum(), 505)}


def higher_total():
    class Lead(icepool.MultisetEvaluator):
        def initial_state(self, *_):
            return 0

        def next_state(self, state, order, value, counts):
            return state + value * (counts[0] - counts[1])

    return {"mine is higher": {True: Lead()(icepool.Deck(range(1, 31)).deal((10, 10))).probability(">", 0)}}


def sets_and_runs():
    class GroupAndRun(icepool.MultisetEvaluator):
        def initial_state(self, *_):
            return 0, 0, 0

        def next_state(self, state, order, rank, count):
            group, best, run = state
            run = run + 1 if count else 0
            return max(group, count), max(best, run), run

        def final_outcome(self, state, *_):
            return state[:2]

    return {"set and run": chances(GroupAndRun()(icepool.Deck(range(13), times=4).deal(13)), (3, 5))}


def combo_by_turn():
    deck = icepool.Deck({"land": 37, "ramp": 10, "engine": 3, "payoff": 3, "other": 8 + 38})
    needed = {"land": 3, "ramp": 1, "engine": 1, "payoff": 1}
    return {f"turn {turn}": chances(deck.deal(7 + turn).issuperset(needed), True) for turn in range(11)}
