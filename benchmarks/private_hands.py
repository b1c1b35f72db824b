"""Games with private hands against OpenSpiel's linear program and its CFR+.

Every run is a fresh process on one thread, timed in CPU seconds. Our time runs from the model's text to its answers.
"""

from benchmarks.exact import Run, fresh, measured, model, verdict
from benchmarks.large_games import compare, ours

ANY_TWO = {"first_range": [2, 2, 2], "second_range": [2, 2, 2]}


def theirs(name):
    from benchmarks.peers import with_openspiel

    return Run(getattr(with_openspiel, name)(), None, {})


def main() -> None:
    both = measured((ours, model("private/goofspiel"), {"size": 5}, "exact"), (theirs, "goofspiel_by_program"))
    compare("goofspiel, 5 cards, exact", *both, "its linear program", 1)
    dice, cfr, what = model("private/liars_dice"), fresh(theirs, "liars_dice_by_cfr"), "its CFR+ on Liar's dice"
    compare("liars_dice, 6 sides, exact", fresh(ours, dice, {"sides": 6}, "exact"), cfr, what, 1 / 5)
    compare("the same, to 0.001", fresh(ours, dice, {"sides": 6}, "numeric", None, 1e-3), cfr, what, 1 / 25)
    river = fresh(ours, model("private/holdem_river"), ANY_TWO, "numeric", None, 1e-2)
    compare("holdem_river, any two cards, to 0.01", river, cfr, what, 1 / 6)
    print(f"  memory target under 1,000 MB: {verdict(river.megabytes < 1000)}")


if __name__ == "__main__":
    main()
