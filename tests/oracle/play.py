"""Runs a model again and again, once down each branch, and keeps the graph of what can happen.

A run follows a script of earlier outcomes. Past its end, the run takes the first outcome of every event and leaves a
longer script for each of the others. Two rounds of one loop that hold the same values are one node, so a loop that
returns to a state becomes a cycle.
"""

import itertools
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction

FILE = "<model>"
ONE = Fraction(1)
MOST_ROUNDS = 40
"""A `while` loop with chance in it is cut off after this many rounds that all differ."""
MOST_STEPS = 3000
_PYTHONS_OWN = (
    *(ArithmeticError, AssertionError, AttributeError, LookupError, NameError, RuntimeError, StopIteration),
    *(TypeError, ValueError),
)


class Mistake(Exception):
    """The model is wrong in some play that can happen."""


class Endless(Mistake):
    """Some play never ends."""


class NoOpinion(Exception):
    """The model is too big for the oracle, or does something on which the reference is silent."""


class Stop(BaseException):
    """This run has nothing more to show."""


def model_frames():
    """The calls of the model's own code that are under way, innermost first."""
    frame = sys._getframe()
    while frame:
        if frame.f_code.co_filename == FILE:
            yield frame
        frame = frame.f_back


@dataclass(eq=False)
class Node:
    edges: list = field(default_factory=list)
    """(chance, node) pairs. At a choice there is one for each option, and the chance is that of a blind pick."""
    decision: "Decision | None" = None
    ending: str | None = None
    """Where the play stops here: "kept", "thrown out" or "cut"."""
    answers: dict | None = None
    goals: dict | None = None


@dataclass(frozen=True)
class Decision:
    """One choice as the players know it. Nodes with equal decisions cannot be told apart."""

    knowledge: object
    player: str
    ties: tuple
    """For each option, (rank, weight): among the best options the lowest rank wins, then chance by weight."""


@dataclass(frozen=True)
class Pick:
    place: tuple
    options: frozenset
    outcome: object


def _give_aways(series):
    """Where a series goes on with a pick that another has not, or has with other options."""

    def next_options(picks, place):
        return next((pick.options for pick in picks if pick.place == place), None)

    rests = defaultdict(set)
    for picks in filter(None, series):
        rests[picks[0]].add(picks[1:])
    places = {pick.place for pick in rests}
    found = {place for place in places if len({next_options(picks, place) for picks in series}) > 1}
    return found or set().union(*map(_give_aways, rests.values()))


class Play:
    """One run of the model."""

    current: "Play"

    def __init__(self, explorer, script, node, chance):
        self.explorer = explorer
        self.script = script
        self.position = 0
        self.node, self.chance = node, chance
        self.steps = 0
        self.answers, self.goals, self.choosers = {}, {}, set()
        self.seen = None
        """What the players have seen since the first hidden event. None while they know everything."""
        self.picks = ()
        """The made-up picks that they have seen since then. They do not see when, among the other events."""

    @property
    def is_new(self):
        return self.position == len(self.script)

    @property
    def moment(self):
        """The same in all runs that have been the same so far."""
        return (self.script[self.position - 1][0] if self.position else None), self.steps

    def happen(self, outcomes, shown):
        """One of `outcomes()`, a list of (outcome, weight). If it is `shown`, the caller goes on to `show` it."""
        if not shown and self.seen is None and self.explorer.has_choices:
            self.seen = (self.moment,)
        if self.is_new:
            weighted = outcomes()
            total = sum(weight for _, weight in weighted)
            self._fork([(outcome, self.node, self.chance * Fraction(weight, total)) for outcome, weight in weighted])
        return self._follow()

    def make_up(self, options, secret):
        """Settles a tie or an order, which the model leaves to chance without drawing. `options` are (value, weight).

        The players see the outcome, unless the options are `secret` or a pick at this place can give a secret away.
        """
        place = tuple((id(frame.f_code), frame.f_lasti) for frame in model_frames())
        shown = not secret and place not in self.explorer.telling
        outcome = self.happen(lambda: options, shown)
        if shown and self.seen is not None:
            self.picks += (Pick(place, frozenset(options), outcome),)
        return outcome

    def choose(self, player, options, ties):
        """The position of the option that `player` picks. `options` is what the players see of them."""
        self.choosers.add(player)
        self.show("offer", (player, options))
        if self.is_new:
            self.explorer.picks_before[self.seen].add(self.picks)
            choice = Node(decision=Decision((self.seen or self.moment, self.picks), player, ties))
            choice.edges = [(Fraction(1, len(ties)), Node()) for _ in ties]
            self.arrive(choice)
            self._fork([(position, node, ONE) for position, (_, node) in enumerate(choice.edges)])
        position = self._follow()
        self.show("choice", position)
        return position

    def show(self, kind, value, faint=False):
        """An event is `faint` if the reference leaves open whether it is noticed, as with a draw of no cards."""
        if self.seen is not None:
            self.explorer.met_faint |= faint
            if self.explorer.sees_faint or not faint:
                self.seen += ((kind, value),)

    def step(self):
        self.steps += 1
        if self.steps > MOST_STEPS:
            raise NoOpinion("a play is too long")

    def meet(self, state):
        """Stop if another run has been in this state, and go on from it otherwise."""
        so_far = frozenset(self.answers.items()), frozenset(self.goals.items()), frozenset(self.choosers)
        key = state, self.seen, self.picks, so_far
        known = key in self.explorer.states
        self.arrive(self.explorer.states.setdefault(key, Node()))
        if known:
            raise Stop

    def arrive(self, node):
        self.node.edges.append((self.chance, node))
        self.node, self.chance = node, ONE

    def end(self, ending):
        self.arrive(Node(ending=ending, answers=self.answers, goals=self.goals))
        raise Stop

    def _fork(self, branches):
        explorer = self.explorer
        explorer.spend(len(branches) - 1)
        scripts = [((*self.script, (next(explorer.serials), outcome)), *rest) for outcome, *rest in branches]
        explorer.waiting += reversed(scripts[1:])
        self.script, self.node, self.chance = scripts[0]

    def _follow(self):
        self.position += 1
        return self.script[self.position - 1][1]


class Explorer:
    """What all the runs of one model share."""

    def __init__(self, has_choices, most_runs, sees_faint, telling):
        self.telling = telling
        """The places whose made-up picks nobody sees."""
        self.picks_before = defaultdict(set)
        """For what else the players have seen at a choice, each series of picks that they may have seen."""
        self.sees_faint, self.met_faint = sees_faint, False
        self.has_choices = has_choices
        self.runs_left = most_runs
        self.root = Node()
        self.waiting = [((), self.root, ONE)]
        self.states = {}
        self.serials = itertools.count()
        self.blanks = {}
        """For each attribute, what a card that lacks it gives."""

    def spend(self, runs):
        self.runs_left -= runs
        if self.runs_left < 0:
            raise NoOpinion("too many plays")

    def give_aways(self):
        """The places of the picks that tell apart plays which had looked alike, by their options or by happening."""
        return set().union(*map(_give_aways, self.picks_before.values()))

    def explore(self, run):
        """Grows the graph from `root`. `run` plays the model once."""
        while self.waiting:
            play = Play.current = Play(self, *self.waiting.pop())
            try:
                run()
                if any(len(play.goals.get(player, ())) != 1 for player in play.choosers):
                    raise Mistake("a player who chooses states exactly one goal")
                play.end("kept")
            except Stop:
                pass
            except _PYTHONS_OWN as error:
                raise Mistake(f"{type(error).__name__}: {error}") from error
