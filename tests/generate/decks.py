"""Small decks, each with the words that a model may use about it."""

from dataclasses import dataclass

NAMES = ["Ant", "Bee", "Cat", "Dog", "Eel", "Fox"]
SUITS = ["clubs", "diamonds", "hearts", "spades"]
RANK_LETTERS = dict(enumerate("23456789TJQKA", 2))


@dataclass(frozen=True)
class Deck:
    source: str
    size: int
    names: list
    number: str
    """An attribute that is a whole number on every card."""
    numbers: list
    text: str
    """An attribute that is a text on every card."""
    texts: list
    rich: bool = False
    """Whether some cards, not all, have `bonus` (a number), `weight` (a fraction), `makes` (tags) and `rare`."""
    tags: tuple = ()


def any_deck(rng, size):
    """A deck of about `size` cards."""
    return rng.choice([numbered, creatures, creatures, gridded, standard])(rng, size)


def numbered(rng, size):
    low = rng.choice([1, 1, 0, -2])
    style = rng.randrange(3)
    if style == 0:
        values = list(range(low, low + size))
        source = f"Pile(range({low}, {low + size}))"
    elif style == 1:
        values = list(range(low, low + (size + 1) // 2)) * 2
        source = f"Pile(range({low}, {low + (size + 1) // 2})) * 2"
    else:
        values = [rng.randint(low, low + 4) for _ in range(size)]
        source = f"Pile({rng.choice([values, {value: values.count(value) for value in values}])})"
    names = [str(value) for value in sorted(set(values))]
    return Deck(source, len(values), names, "value", sorted(set(values)), "name", names)


def creatures(rng, size):
    names = rng.sample(NAMES, rng.randint(2, min(size, 3 + size // 4, len(NAMES))))
    copies = [1] * len(names)
    for _ in range(size - len(names)):
        copies[rng.randrange(len(names))] += 1
    rows = [{"cost": rng.randint(0, 3), "kind": rng.choice(["land", "spell", "trap"])} for _ in names]
    rich = rng.random() < 0.6
    if rich:
        for attribute, values in _RICH.items():
            for row in rng.sample(rows, rng.randint(1, len(rows) - 1)):
                row[attribute] = rng.choice(values)
    source = " + ".join(
        f"cards({n}, {name!r}, {', '.join(f'{key}={value!r}' for key, value in row.items())})"
        for n, name, row in zip(copies, names, rows, strict=True)
    )
    costs, kinds = (sorted({row[attribute] for row in rows}) for attribute in ("cost", "kind"))
    tags = tuple(sorted({tag for row in rows for tag in row.get("makes", ())}))
    return Deck(source, size, names, "cost", costs, "kind", kinds, rich, tags)


_RICH = {
    "bonus": [-1, 0, 1, 2, 5],
    "weight": [0.5, 1.5, 2, -0.25],
    "makes": [["W"], ["U"], ["U", "W"], ["B", "U"], ["B", "U", "W"]],
    "rare": [True, True, False],
}


def gridded(rng, size):
    colors = ["red", "blue", "green"][: rng.randint(2, 3)]
    copies = rng.choice([1, 1, 2]) if size >= 8 else 1
    numbers = list(range(1, 1 + max(2, size // len(colors) // copies)))
    source = f"grid(color={colors}, number=range(1, {numbers[-1] + 1}), copies={copies})"
    names = [f"{color} {number}" for color in colors for number in numbers]
    return Deck(source, len(names) * copies, names, "number", numbers, "color", colors)


def standard(rng, size):
    suits = sorted(rng.sample(SUITS, rng.randint(2, 4 if size >= 8 else 3)))
    count = min(13, max(2, size // len(suits)))
    low = rng.randint(2, 15 - count)
    ranks = rng.choice([list(range(low, low + count)), sorted(rng.sample(range(2, 15), count))])
    names = [RANK_LETTERS[rank] + suit[0].upper() for rank in ranks for suit in suits]
    return Deck(f"standard().where(rank={ranks}, suit={suits})", len(names), names, "rank", ranks, "suit", suits)
