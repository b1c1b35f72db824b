"""From the graph of all plays to best play and the answers."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

from tests.oracle.play import ONE, Endless, Explorer, Mistake, NoOpinion
from tests.oracle.source import runnable

MOST_UNKNOWNS = 150


@dataclass(frozen=True)
class Answers:
    chances: dict
    """For each label, each value's chance among the plays that `given` keeps."""
    slack: Fraction = Fraction(0)
    """Where an endless loop was cut off: every chance may be up to this much higher."""


def answer(text, params=None, most_runs=100_000):
    """Raises `Mistake` if the model is wrong, and `NoOpinion` if the oracle cannot tell."""
    run, has_choices = runnable(text, params or {}), ".choose(" in text
    explorer = _explored(run, has_choices, most_runs, sees_faint=True)
    found = _answers(explorer.root)
    if explorer.met_faint and found != _answers(_explored(run, has_choices, most_runs, sees_faint=False).root):
        raise NoOpinion("it matters whether the players notice a faint event")
    return found


def _explored(run, has_choices, most_runs, sees_faint):
    """Plays it all again, with more of the made-up picks out of sight, until none gives a secret away."""
    telling = set()
    while True:
        explorer = Explorer(has_choices, most_runs, sees_faint, telling)
        explorer.explore(run)
        if not (more := explorer.give_aways()):
            return explorer
        telling = telling | more


def _answers(root):
    nodes = _children_first(root)
    visits = _visits(nodes, {})
    if any(node.decision for node in nodes):
        if any(node.ending == "cut" for node in nodes):
            raise NoOpinion("best play among endless states")
        visits = _visits(nodes, _best_play(nodes, visits))
    kept, cut = (sum(visits[node] for node in nodes if node.ending == ending) for ending in ("kept", "cut"))
    if not kept:
        raise NoOpinion("no play ended in time") if cut else Mistake("given never holds")
    chances = {}
    for node in nodes:
        if node.ending == "kept" and visits[node]:
            for label, value in node.answers.items():
                outcomes = chances.setdefault(label, {})
                outcomes[value] = outcomes.get(value, 0) + visits[node]
    return Answers(
        {label: {value: p / (kept + cut) for value, p in outcomes.items()} for label, outcomes in chances.items()},
        Fraction(cut) / (kept + cut),
    )


def _children_first(root):
    """Every node, each after those it leads to unless a loop goes back."""
    order, seen, stack = [], {root}, [(root, iter(root.edges))]
    while stack:
        child = next((child for _, child in stack[-1][1] if child not in seen), None)
        if child is None:
            order.append(stack.pop()[0])
        else:
            seen.add(child)
            stack.append((child, iter(child.edges)))
    return order


def _edges(node, strategy):
    if node.decision not in strategy:
        return node.edges
    return [(share, child) for share, (_, child) in zip(strategy[node.decision], node.edges, strict=True) if share]


def _visits(nodes, strategy):
    """How often a play comes to each node, on average."""
    sources = {node: [] for node in nodes}
    for node in nodes:
        for chance, child in _edges(node, strategy):
            sources[child].append((chance, node))
    return _solve(nodes[::-1], sources.__getitem__, lambda node: ONE if node is nodes[-1] else 0)


def _worth(nodes, strategy, player):
    """The expected goal of `player` from each node."""
    return _solve(nodes, lambda node: _edges(node, strategy), lambda node: sum((node.goals or {}).get(player, ())))


def _solve(order, terms, constant):
    """The x with x[node] = constant(node) + the sum of weight * x[other] over terms(node).

    Each x is written in terms of those that are needed before their turn, which are then eliminated one by one.
    """
    forms, unknowns = {}, {}
    for node in order:
        form = forms[node] = defaultdict(int, {None: constant(node)})
        for weight, other in terms(node):
            if other not in forms or other is node:
                unknowns[other] = None
                form[other] += weight
            else:
                _add(form, weight, forms[other])
    if len(unknowns) > MOST_UNKNOWNS:
        raise NoOpinion("too many states in a cycle")
    for node in unknowns:
        form = forms[node]
        stay = form.pop(node, 0)
        if stay == 1:
            raise Endless("a play never ends")
        for key in form:
            form[key] /= ONE - stay
        for other in unknowns:
            if node in forms[other]:
                _add(forms[other], forms[other].pop(node), form)
    return {
        node: sum(weight if key is None else weight * forms[key][None] for key, weight in form.items())
        for node, form in forms.items()
    }


def _add(form, weight, other):
    for key, value in other.items():
        if value:
            form[key] += weight * value


def _best_play(nodes, blind_visits):
    """Improves every decision until none changes. Without cycles, the last ones settle first.

    The nodes of one decision follow the same choices, so their visits under blind play are in the right proportion.
    """
    situations = defaultdict(list)
    for node in nodes:
        if node.decision:
            situations[node.decision].append(node)
    strategy = {}
    for _ in range(60):
        try:
            worth = {player: _worth(nodes, strategy, player) for player in {decision.player for decision in situations}}
        except Endless:
            raise NoOpinion("the players can keep a play going for ever") from None
        better = {
            decision: _shares(decision, members, blind_visits, worth[decision.player])
            for decision, members in situations.items()
        }
        if better == strategy:
            return strategy
        strategy = better
    raise NoOpinion("best play does not settle")


def _shares(decision, members, visits, worth):
    """The chance of each option under the tie rules."""
    scores = [
        (sum(visits[node] * worth[node.edges[option][1]] for node in members), -rank)
        for option, (rank, _) in enumerate(decision.ties)
    ]
    best = max(scores)
    weights = [weight if score == best else 0 for score, (_, weight) in zip(scores, decision.ties, strict=True)]
    return [Fraction(weight, sum(weights)) for weight in weights]
