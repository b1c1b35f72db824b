"""Small seeded games with secrets, in which what is hidden often decides who looks, who is asked, and among what."""

import random

DECKS = [
    "Pile([1, 2, 3, 4])",
    "Pile([1, 1, 2, 2, 3])",
    "cards(1, 'p', value=1) + cards(1, 'q', value=1) + cards(2, 'r', value=2) + cards(1, 's', value=3)",
]
VIEWERS = ["a", "b", "a", "b", "[a, b]", "c", "[b, c]", "[a, b][<number> % 2]"]
SHOWN = ["<number>", "<test>", "<hand>", "(<number>, 1)", "<number> if <test> else None"]
OPTIONS = ["[0, 1]", "[0, 1]", "[1, 2]", "[0, 1, 2]", "[1]", "[<number>, 0]", "[0, 1] if <test> else [1]", "[2, 2]"]
EVENTS = [
    "<name> = roll(2, seen_by=<viewer>)",
    "<name> = roll(2 + (<test>), seen_by=<viewer>)",
    "<name> = 0 + chance(0.25 if <test> else 0.5, seen_by=<viewer>)",
    "<name> = sum(dice(1 + (<test>), 2, seen_by=<viewer>).value)",
    "<name> = roll(2)",
    "<name> = deck.copy().draw(seen_by=<viewer>).value",
    "<name> = deck.copy().draw(face_down=True).value",
    "<name> = <hand>.copy().draw().value",
    "<name> = <hand>.copy().draw(seen_by=<viewer>).value",
    "<name> = sum((deck + Pile([1])).draw(1, value=[1, 2], seen_by=<viewer>).value)",
    "deck.copy().draw(0 + (<test>), seen_by=<viewer>)",
    "roll(1, seen_by=<viewer>)",
    "reveal(<shown>, to=<viewer>)",
    "reveal(<shown>, to=<viewer>)",
    "reveal(<shown>)",
]
CHOICES = [
    "<name> = <player>.choose(<options><secret>)",
    "<name> = <player>.choose(<options><secret>)",
    "<name> = <player>.choose(<options><secret>)",
    "<player>.choose(<options><secret>)",
    "<name> = <player>.choose(<hand> + Pile([2])<secret>).value",
    "<name> = sum(<player>.choose(subsets(<hand>)<secret>).value)",
]
SLOTS = {
    "viewer": VIEWERS,
    "shown": SHOWN,
    "options": OPTIONS,
    "player": ["a", "b", "a", "b", "[a, b][<number> % 2]"],
    "secret": ["", "", ", secret=True"],
    "test": ["<number> > 1", "<number> == <number>", "<number> % 2 == 0", "<number> < <number>"],
    "number": ["x", "y", "z", "sum(mine.value)", "sum(theirs.value)"],
    "name": ["x", "y", "z"],
    "hand": ["mine", "theirs"],
}


def _filled(rng, form):
    while slot := next((name for name in SLOTS if f"<{name}>" in form), None):
        form = form.replace(f"<{slot}>", rng.choice(SLOTS[slot]), 1)
    return form


def _step(rng, forms):
    line, other = rng.choice(forms), rng.choice([*EVENTS, *CHOICES])
    return rng.choice([line] * 3 + [f"if <test>:\n    {line}", f"if <test>:\n    {line}\nelse:\n    {other}"])


def game(seed):
    rng = random.Random(seed)
    steps = [_step(rng, forms) for forms in rng.sample([EVENTS, EVENTS, CHOICES, CHOICES], rng.choice([2, 3, 3, 4]))]
    terms = rng.sample(["(x == sum(theirs.value) % 3)", "-(y == sum(mine.value) % 3)", "(x == y)", "-(z == y)"], 2)
    lines = [
        "a, b, c = Player('a'), Player('b'), Player('c')",
        f"deck = {rng.choice(DECKS)}",
        f"mine = deck.draw({rng.choice([1, 1, 2])}, seen_by=a)",
        f"theirs = deck.draw(1, {rng.choice(['seen_by=b', 'seen_by=b', 'face_down=True'])})",
        "x = y = z = 0",
        rng.choice(["pass"] * 5 + ["given(sum(mine.value) != sum(theirs.value))"]),
        *steps,
        *rng.sample(["x += a.choose([0, 1, 2]<secret>)", "y += b.choose([0, 1, 2]<secret>)"], rng.choice([1, 2, 2])),
        rng.choice(["pass", "pass", "z += deck.draw().value"]),
        f"won = 2 * {terms[0]} + 3 * {terms[1]} + (<test>)",
        "a.maximize(won)",
        "b.minimize(won)",
        "ask('won', won)",
    ]
    return _filled(rng, "\n".join(lines)) + "\n"
