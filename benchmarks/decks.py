"""Reading large deck files and card data, the table of every card, and an exact search beside Icepool's."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import Any
from unittest.mock import patch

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


FORMATS: dict[str, Callable[[range], str]] = {
    "plain list": lambda ns: "".join(f"{1 + n % 4} Card {n}, the Bold (QRV) {n}\n" for n in ns),
    "Forge": lambda ns: "[metadata]\n[Main]\n" + "".join(f"{1 + n % 4} Card {n}|QRV|1\n" for n in ns),
    "OCTGN": lambda ns: (
        '<deck><section name="Main">' + "".join(f'<card qty="2">Card {n}</card>\n' for n in ns) + "</section></deck>"
    ),
    "JSON": lambda ns: json.dumps([{"name": f"Card {n}", "qty": 2, "tags": ["a", "b"]} for n in ns], indent=1),
    "YAML": lambda ns: "".join(f"- name: Card {n}\n  qty: 2\n  tags: [a, b]\n" for n in ns),
}


def least(work: Callable[[], Any], times: int) -> float:
    return min(timed(work)[0] for _ in range(times))


def formats() -> None:
    for name, write in FORMATS.items():
        files = [{"deck": write(range(cards)).encode()} for cards in (2_000, 20_000)]
        small, large = (least(lambda each=each: memory_loader(each)("deck", {}), 3) for each in files)
        growth = large / small / 10
        print(f"{name}: {small * 500:.0f} and {large * 50:.0f} microseconds a card, at 2,000 and 20,000", end="")
        print(f" (target: under 1.5 times) {verdict(growth < 1.5)}")


def write_bulk(path: Path, size: int) -> None:
    """Invented cards of about 5 kB, as Scryfall's are."""
    filler = {f"part {part}": {f"field {n}": "some words of text" * 2 for n in range(12)} for part in range(8)}
    with path.open("w") as file:
        n = 0
        while file.tell() < size:
            card = {"object": "card", "name": f"Card {n}, the Bold", "type_line": "Creature - Elf Druid", "cmc": 2.0}
            card |= {"mana_cost": "{1}{G}", "colors": ["G"], "produced_mana": ["G"]}
            file.write((",\n" if n else "[") + json.dumps(card | filler))
            n += 1
        file.write("]")


def command(*words: object) -> tuple[float, float]:
    """The CPU seconds and the most megabytes of one `deckodds`."""
    with subprocess.Popen([sys.executable, "-m", "deckodds", *map(str, words)], stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, words
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def card_data() -> None:
    if sys.platform == "win32":
        return print("card data is measured on Linux and macOS")
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, XDG_DATA_HOME=folder, HOME=folder):
        bulk, deck = Path(folder, "bulk.json"), Path(folder, "deck.txt")
        for megabytes in (20, 200):
            write_bulk(bulk, megabytes * 1_000_000)
            seconds, memory = command("cards", "import", bulk)
            print(f"import of {megabytes} MB: {seconds:.1f} s, {memory:.0f} MB (target: 200) {verdict(memory < 200)}")
        deck.write_text("".join(f"1 Card {n * 300}, the Bold (QRV) {n}\n" for n in range(100)))
        files, flags = {"deck": deck.read_bytes()}, ([], ["--attributes", "magic"])
        whole = [min(command("deck", deck, "--format", "json", *flag)[0] for _ in range(5)) for flag in flags]
        alone = [least(lambda o=o: memory_loader(files)("deck", o), 30) for o in ({}, {"attributes": "magic"})]
        for what, (bare, joined) in {"as a command": whole, "in a running program": alone}.items():
            print(f"100 names {what}: {bare * 1e3:.1f} ms bare, {joined * 1e3:.1f} ms from the index", end="")
            print(f" (target: twice) {verdict(joined <= 2 * bare)}")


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
    card_data()  # First, while this process is small: a child's memory counts from its parent's.
    sheets()
    formats()
    every_card()
    searches()


if __name__ == "__main__":
    main()
