"""A second opinion on games with private hands, written from the language reference and sharing no code with it.

CPython plays the model down every branch, with piles as lists of physical cards. Each player keeps a list of what they
see, and the value of the game is that of its linear program, in floating point.
"""

import itertools
from collections import Counter, defaultdict
from typing import NamedTuple

import highspy


class Card(NamedTuple):
    name: str
    value: int


class TooLarge(Exception):
    pass


class _ThrownOut(Exception):
    pass


class _Play:
    """One run, which follows a script of outcomes and then takes the first of each."""

    def __init__(self, script, waiting):
        self.script, self.waiting, self.position = list(script), waiting, 0
        self.chance, self.goal = 1.0, 0
        self.seen, self.last_picks = defaultdict(tuple), {}
        self.decisions, self.took_first_options = {}, True

    def branch(self, count):
        if self.position == len(self.script):
            self.waiting += [[*self.script, other] for other in range(1, count)]
            self.script.append(0)
        self.position += 1
        return self.script[self.position - 1]

    def evenly(self, outcomes):
        self.chance /= len(outcomes)
        return outcomes[self.branch(len(outcomes))]

    def show(self, what, value, viewers, to_others=None):
        names = (
            None if viewers is None else frozenset(p.name for p in (viewers if type(viewers) is list else [viewers]))
        )
        for name in "ab":
            looks = names is None or name in names
            self.seen[name] += ((what, names, _value_of(value) if looks else to_others),)


def _value_of(thing):
    if isinstance(thing, Pile):
        return "pile", *sorted(thing.cards)
    return tuple(map(_value_of, thing)) if type(thing) in (list, tuple) else thing


class Pile:
    def __init__(self, cards=()):
        self.cards = [card if isinstance(card, Card) else Card(str(card), card) for card in cards]

    def draw(self, count=None, seen_by=None, face_down=False, value=None):
        places = [n for n, card in enumerate(self.cards) if value is None or card.value in value]
        taken = play.evenly(list(itertools.combinations(places, 1 if count is None else count)))
        drawn = Pile(self.cards.pop(n) for n in reversed(taken))
        if drawn.cards and not face_down:
            play.show("cards", drawn, seen_by, len(drawn))
        return drawn.cards[0] if count is None else drawn

    def copy(self):
        return Pile(self.cards)

    @property
    def value(self):
        return [card.value for card in self.cards]

    def __len__(self):
        return len(self.cards)

    def __add__(self, other):
        return Pile(self.cards + (other.cards if isinstance(other, Pile) else [other]))

    def __sub__(self, other):
        return Pile((Counter(self.cards) - Counter((Pile() + other).cards)).elements())


class Subsets(NamedTuple):
    pile: Pile


class Player:
    def __init__(self, name, plays="best"):
        self.name, self.plays = name, plays

    def at_random(self, offered, secret):
        if isinstance(offered, Subsets):
            cards = offered.pile.cards
            offered = [Pile(some) for n in range(len(cards) + 1) for some in itertools.combinations(cards, n)]
        picked = play.evenly(offered.cards if isinstance(offered, Pile) else offered)
        play.show(("pick", self.name), picked, self if secret else None)
        return picked

    def choose(self, offered, secret=False):
        if self.plays == "random":
            return self.at_random(offered, secret)
        if isinstance(offered, Subsets):
            cards = sorted(offered.pile.cards)
            options = sorted({some for n in range(len(cards) + 1) for some in itertools.combinations(cards, n)})
            offer, options = ("subsets", *cards), list(map(Pile, options))
        else:
            offer, options = _value_of(offered), sorted(set(offered.cards)) if isinstance(offered, Pile) else offered
        decision = self.name, play.seen[self.name], offer
        play.decisions[decision] = play.last_picks.get(self.name, self.name), len(options)
        position = play.branch(len(options))
        play.last_picks[self.name] = decision, position
        play.took_first_options &= position == 0
        play.seen[self.name] += ((offer, position),)
        play.show(("pick", self.name), options[position], self if secret else None)
        return options[position]

    def maximize(self, goal):
        play.goal = float(goal) if self.name == "a" else play.goal

    def minimize(self, goal):
        pass


def roll(sides, seen_by=None):
    result = play.evenly(range(1, sides + 1))
    play.show("roll", result, seen_by)
    return result


def dice(count, sides, seen_by=None):
    rolled = Pile(play.evenly(range(1, sides + 1)) for _ in range(count))
    if count:
        play.show("cards", rolled, seen_by, count)
    return rolled


def chance(probability, seen_by=None):
    result = bool(play.branch(2))
    play.chance *= probability if result else 1 - probability
    play.show("chance", result, seen_by)
    return result


def given(condition):
    if not condition:
        raise _ThrownOut


LIBRARY = {
    **{it.__name__: it for it in (Pile, Player, roll, dice, chance, given)},
    "subsets": Subsets,
    "cards": lambda copies, name, value: Pile([Card(name, value)] * copies),
    "reveal": lambda value, to=None: play.show("value", value, to),
    "ask": lambda label, value: None,
}
play = None


def value(text, most_plays=6_000):
    """The mean of the goal of the player named "a", which "b" minimizes."""
    global play
    code, waiting, kept = compile(text, "<model>", "exec"), [[]], 0.0
    payoffs, decisions = defaultdict(float), {}
    for _ in range(most_plays):
        if not waiting:
            return _solve(payoffs, decisions) / kept
        play = _Play(waiting.pop(), waiting)
        try:
            exec(code, dict(LIBRARY))
        except _ThrownOut:
            continue
        kept += play.chance * play.took_first_options
        decisions |= play.decisions
        payoffs[play.last_picks.get("a", "a"), play.last_picks.get("b", "b")] += play.chance * play.goal
    raise TooLarge


def _solve(payoffs, decisions):
    solver = highspy.Highs()
    solver.silent()
    plan, worth = {"a": solver.addVariable(1, 1)}, solver.addVariable(-solver.inf)
    slack = {"b": -1 * worth}
    for decision, (before, options) in decisions.items():
        if decision[0] == "a":
            plan |= {(decision, n): solver.addVariable() for n in range(options)}
            solver.addConstr(sum(plan[decision, n] for n in range(options)) == plan[before])
        else:
            sure = solver.addVariable(-solver.inf)
            slack[before] += sure
            slack |= {(decision, n): -1 * sure for n in range(options)}
    for (mine, theirs), payoff in payoffs.items():
        if abs(payoff) > 1e-9:
            slack[theirs] += payoff * plan[mine]
    for expression in slack.values():
        solver.addConstr(expression >= 0)
    solver.maximize(worth)
    return solver.val(worth)
