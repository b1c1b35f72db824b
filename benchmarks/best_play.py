"""Best play: blackjack against a solver written for it alone, and what other games with choices take.

Every run is a fresh process, timed in CPU seconds. Our time runs from the model's text to its answers.
"""

import time

from benchmarks.exact import Run, fresh, measured, model, ours, peak_megabytes, title, verdict
from benchmarks.peers import blackjack

OTHERS = [
    ("guessing_with_feedback", {}),
    ("red_black_stopping", {}),
    ("red_black_stopping", {"red": 200, "black": 200}),
    ("piglet_coin_duel", {}),
    ("monty_hall", {"doors": 100, "opened": 98}),
    ("secretary_face_down", {"size": 9}),
]


def by_hand():
    start = time.process_time()
    value = blackjack.solve()
    return Run(time.process_time() - start, peak_megabytes(), {"result": value})


def with_hole_card(text):
    """The same game in the rulebook's order: the hole card is dealt face down, and the dealer peeks."""
    for old, new in [
        ("dealer += shoe.draw()\nif total", "if total"),
        ("bet = 1\n", "dealer += shoe.draw(face_down=True)\nreveal(total(dealer) == 21)\nbet = 1\n"),
        ("while bet == 1", "while total(dealer) != 21 and bet == 1"),
    ]:
        assert text.count(old) == 1
        text = text.replace(old, new)
    return text


def show(name, run):
    memory = "" if run.megabytes is None else f", {run.megabytes:.0f} MB"
    print(f"{name}: {run.seconds:.3g} s{memory}", flush=True)


def main() -> None:
    text = model("blackjack_without_splits")
    face_up, peer = fresh(ours, text, {}), fresh(by_hand)
    show("blackjack_without_splits", face_up)
    show("the memoised Fraction solver, on a simpler game", peer)
    ratio = face_up.seconds / peer.seconds
    print(f"  {ratio:.2f} times as long; target at most 1: {verdict(ratio <= 1)}")
    if face_up.megabytes is not None:
        print(f"  memory target under 1,000 MB: {verdict(face_up.megabytes < 1000)}")

    face_down = fresh(ours, with_hole_card(text), {})
    show("with the hole card face down and a peek", face_down)
    same = face_down.answers == face_up.answers
    print(f"  {face_down.seconds / face_up.seconds:.2f} times as long; target the same answer: {verdict(same)}")

    for name, params in OTHERS:
        show(title(name, params), *measured((ours, model(name), params)))


if __name__ == "__main__":
    main()
