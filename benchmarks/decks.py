"""Reading a large sheet, the table of every card, and an exact search beside the same loop in Icepool."""

import time
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any

import deckodds
from deckodds import questions
from deckodds.decks import memory_loader

MODEL = """
lands = param(37)
ramp = param(10)
engine = param(3)

deck = Pile({"Land": lands, "Ramp": ramp, "Draw": 8, "Engine": engine, "Payoff": 3,
             "Other": 88 - lands - ramp - engine})
hand = deck.draw(7)
for turn in range(11):
    if turn > 0:
        hand += deck.draw()
    ask(f"turn {turn}", hand.count("Land") >= 3 and "Ramp" in hand and "Engine" in hand and "Payoff" in hand)
"""
GRID = {"lands": range(32, 42), "ramp": range(6, 16), "engine": range(1, 11)}


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    answer = work()
    return time.process_time() - start, answer


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def reading_time(rows: int) -> float:
    lines = (f'"Card {n}, the Bold",{1 + n % 4},Type {n % 9},{n % 7}.5,"a{n % 5}; b",Rule {n}.\n' for n in range(rows))
    files = {"cards.csv": ("Name,Qty,Type,Cost,Tags,Text\n" + "".join(lines)).encode()}
    return min(timed(lambda: memory_loader(files)("cards.csv", {}))[0] for _ in range(3))


def sheets() -> None:
    times = {rows: reading_time(rows) for rows in (1_000, 10_000, 100_000)}
    for rows, seconds in times.items():
        print(f"sheet of {rows:>7,} rows: {seconds:.3f} s, {seconds / rows * 1e6:.1f} microseconds a row")
    growth = times[10_000] / times[1_000] / 10
    print(f"time per row at 10,000 against 1,000: {growth:.2f} (target: under 1.5) {verdict(growth < 1.5)}")


def every_card() -> None:
    source = questions.from_text(", ".join(f"{1 + n % 4} Card {n}" for n in range(100)))
    seconds, _ = timed(lambda: deckodds.Model(questions.write_model(source, [], [7])).run())
    print(f"every card's chances in a 100-name deck: {seconds:.3f} s")


def icepool_search() -> dict[tuple[int, ...], list[Fraction]]:
    import icepool

    need = {"land": 3, "ramp": 1, "A": 1, "B": 1}
    answers = {}
    for lands, ramp, engine in product(*GRID.values()):
        deck = icepool.Deck({"land": lands, "ramp": ramp, "A": engine, "B": 3, "other": 96 - lands - ramp - engine})
        answers[lands, ramp, engine] = [deck.deal(seen).issuperset(need).probability(True) for seen in range(7, 18)]
    return answers


def one_by_one() -> float:
    """The CPU time of 1,000 points that are each compiled and counted, as in a sweep, from a tenth of them."""
    points = [dict(zip(GRID, values, strict=True)) for values in product(*GRID.values())]
    return 10 * timed(lambda: deckodds.Model(MODEL).sweep(points[3::10], method="exact", jobs=1))[0]


def searches() -> None:
    model = deckodds.Model(MODEL)
    seconds, ranking = timed(lambda: deckodds.optimize(model, GRID, method="exact", maximize="turn 4", jobs=1))
    theirs, answers = timed(icepool_search)
    ours = {tuple(result.params.values()): [each.probability for each in result.values()] for result in ranking.tried}
    assert ours == answers, "the two searches disagree"
    print(f"1,000-point exact search: Icepool {theirs:.2f} s of CPU time, with the same 11,000 fractions")
    ratio = theirs / seconds
    print(f"  deckodds on one core: {seconds:.2f} s, {ratio:.1f} times faster (target: 5) {verdict(ratio >= 5)}")
    print(f"  with every point compiled and counted by itself: about {one_by_one():.1f} s")


def main() -> None:
    sheets()
    every_card()
    searches()


if __name__ == "__main__":
    main()
