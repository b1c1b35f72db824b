"""Searching players, and searches over decks. Times are CPU seconds on one thread."""

import re
from statistics import median
from time import process_time

from benchmarks.exact import fresh, model, verdict

SOLVED = [
    ("red_black_stopping", {"red": 5, "black": 5}, 10_000),
    ("blackjack_without_splits", {}, 40_000),
    ("secretary_face_down", {}, 15_000),
    ("guessing_with_feedback", {"symbols": 4, "copies": 3}, 3_000),
    ("large/pig", {"goal": 30}, 10_000),
    ("red_black_stopping", {}, 3_000),
    ("large/yahtzee", {"boxes": [9, 11, 12]}, 1_000),
]
"""Each with its trials. A second player picks at random. The last two have long plays or many options."""

FORTY = "lands+beasts+lures+nets+horns+charms"
OWN = {
    "a curve": """
ones = param(5)
twos = param(5)
threes = param(5)
lands = param(5)
hand = Pile({"Land": lands, "One": ones, "Two": twos, "Three": threes}).draw(9)
ask("on curve", hand.count("Land") >= 3 and all(name in hand for name in ("One", "Two", "Three")))
""",
    "two combos": """
lamps = param(5)
genies = param(5)
rings = param(5)
filler = param(5)
hand = Pile({"Lamp": lamps, "Genie": genies, "Ring": rings, "Filler": filler}).draw(5)
ask("score", 3 * ("Lamp" in hand and "Genie" in hand) + 4 * (hand.count("Ring") == 3) + hand.count("Filler") / 2)
""",
    "busting": """
low = param(5)
middle = param(5)
high = param(5)
total = sum(Pile({1: low, 5: middle, 9: high}).draw(4).value)
ask("points", total if total <= 21 else 0)
""",
    "a threshold": """
good = param(5)
bad = param(5)
size = param(5)
hand = Pile({"Good": good, "Bad": bad, "Blank": 10}).draw(size)
ask("safe haul", hand.count("Good") if hand.count("Bad") < 2 else -1)
""",
}
CLIMBS = [
    ("balance/best_forty", {}, {"total": f"{FORTY}=20", "maximize": "ready"}),
    ("balance_a_sheet", {"storms": range(40), "skiffs": range(40)}, {"closest": "the voyage fails=0.25"}),
    (
        "london_mulligan",
        {"size": range(50, 66), "lands": range(10, 41)},
        {"minimize": "lands", "require": "on curve>=0.9"},
    ),
    ("sources_on_curve", {"lands": range(20, 29), "duals": range(5), "plains": range(17)}, {"maximize": "on curve"}),
    ("yugioh_combo", {"size": range(40, 51), "starters": range(1, 13), "pots": range(4)}, {"maximize": None}),
    ("pokemon_prizes", {"basics": range(4, 31), "copies": range(1, 5)}, {"minimize": None}),
    ("a curve", {}, {"total": "ones+twos+threes+lands=40", "maximize": None}),
    ("two combos", {}, {"total": "lamps+genies+rings+filler=30", "maximize": None}),
    ("busting", {}, {"total": "low+middle+high=60", "maximize": None}),
    ("a threshold", {"good": range(1, 16), "bad": range(4, 20), "size": range(1, 13)}, {"maximize": None}),
]
"""None stands for the last question."""


def named(name):
    from deckodds import Model

    return Model(OWN[name]) if name in OWN else Model(model(name)) if "/" in name else Model.example(name)


def with_players(name, first="plays", second='"random"'):
    ways = iter([first, second])
    text = re.sub(r'Player\(("\w+")\)', lambda found: f"Player({found[1]}, plays={next(ways)})", model(name))
    return 'plays = param("best")\n' + text


def figure(result):
    answer = result.answers[-1]
    return float(answer.mean if answer.kind == "number" else answer.probability), answer.interval


def seconds_each(text, params, trials):
    """Without compiling: the time of twice the trials, less that of these."""
    from deckodds import Model

    times = []
    for count in (trials, trials, 2 * trials):
        start = process_time()
        Model(text).run(params, "simulate", trials=count, seed=1, jobs=1)
        times.append(process_time() - start)
    return (times[2] - times[1]) / trials


def rates_on_pig():
    """A search from the first choice, and plays at random from the start. Both are whole games to 100."""
    once = 'opener = Player("opener", plays="search")\nopener.choose([0, 1])\n'
    text = with_players("large/pig", '"random"')
    inside = text.replace("first, second =", once + "first, second =") + "opener.maximize(mine >= goal)\n"
    rates = [(1000 / seconds_each(inside, {}, 1_000), 1 / seconds_each(text, {}, 1_000_000)) for _ in range(7)]
    return [median(each) for each in zip(*rates, strict=True)]


def rates_with_a_tree():
    """Both players search, as in OpenSpiel. The plays are counted by asking how many choices there are."""
    from deckodds import Model

    text = with_players("large/pig", "plays", "plays").replace("player.choose(", "choose(player, ")
    counting = "choices = [0]\ndef choose(player, options):\n    choices[0] += 1\n    return player.choose(options)\n"
    text = counting + text + 'average("choices", choices[0])\n'
    choices = Model(text).run({"plays": "search"}, trials=200, seed=1)["choices"].mean
    return choices * 1000 / seconds_each(text, {"plays": "search"}, 100)


def in_openspiel():
    from benchmarks.peers.with_openspiel import pig_by_mcts

    return pig_by_mcts()


def speed():
    (searching, simulating), theirs = fresh(rates_on_pig), fresh(in_openspiel)
    print(f"Pig to 100, plays a second: in a search {searching:,.0f}, simulated {simulating:,.0f}")
    print(f"  {searching / simulating:.2f} of the simulator's; target 0.5: {verdict(2 * searching >= simulating)}")
    print(f"  {searching / theirs:.1f} times MCTSBot's {theirs:,.0f}; target 5: {verdict(searching >= 5 * theirs)}")
    print(f"  over whole games of two searching players: {fresh(rates_with_a_tree):,.0f}", flush=True)


def skill():
    from deckodds import Model

    for name, params, trials in SOLVED:
        game = Model(with_players(name))
        least, _ = figure(game.run(params | {"plays": "random"}, "simulate", trials=2_000_000, seed=1))
        most, _ = figure(game.run(params, "numeric"))
        found, (low, high) = figure(game.run(params | {"plays": "search"}, trials=trials, seed=1))
        share, error = (found - least) / (most - least), (high - low) / 2 / (most - least)
        print(
            f"{name} {params or ''}: {share:.2f} ±{error:.2f} of the way; target 0.9: {verdict(share >= 0.9)}",
            flush=True,
        )


def further_points(name, param, values):
    """The seconds for the first point, and for each further one, at the trials of a search's first round."""
    from deckodds import Model, optimize

    Model('ask("x", roll(2))').run(method="simulate", trials=10)
    game, marks = named(name), {}

    def progress(doing, _):
        marks.setdefault(doing, process_time())

    start = process_time()
    label = next(iter(game.run(method="simulate", trials=12_345, seed=1, jobs=1)))
    first = process_time() - start
    optimize(game, {param: values}, method="simulate", maximize=label, seed=1, jobs=1, top=1, progress=progress)
    rest = len(values) - 2
    return first, (marks[f"point {rest} of {rest}"] - marks[f"point 2 of {rest}"]) / (rest - 2)


def points():
    for job in [
        ("london_mulligan", "lands", range(10, 40)),
        ("yugioh_combo", "starters", range(1, 20)),
        ("natural/magic_goldfish", "mountains", range(1, 25)),
    ]:
        first, further = fresh(further_points, *job)
        print(f"{job[0]}: the first point {first * 1000:.0f} ms, a further one {further * 1000:.1f} ms")
        print(f"  {further / first:.3f} of it; target 0.1: {verdict(further <= first / 10)}", flush=True)


def climbs():
    from deckodds import optimize

    found = 0
    for name, values, options in CLIMBS:
        game = named(name)
        goal = {aim: what or list(game.run())[-1] for aim, what in options.items()}
        listed, climbed = (optimize(game, values, climb=climb, seed=1, **goal) for climb in (False, True))
        found += (is_best := climbed.best.params in [best.params for best in (listed.best, *listed.tied)])
        tried = f"{len(climbed.tried):,} of {len(listed.tried):,}"
        print(f"{name} {goal}: {'found' if is_best else 'missed'} the best, trying {tried}", flush=True)
    print(f"  the climb found {found} of {len(CLIMBS)}; target 9: {verdict(found >= 9)}")


def main() -> None:
    for part in (speed, points, skill, climbs):
        part()


if __name__ == "__main__":
    main()
