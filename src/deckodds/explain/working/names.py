"""What a teacher would call a set of cards: "aces", "lands", "other cards"."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from deckodds.cards import STANDARD, Attribute, Card
from deckodds.ir.naming import kind_names
from deckodds.render.values import shown

Cards: TypeAlias = frozenset[Card]
Called: TypeAlias = Mapping[Cards, str]
"""The user's own words for some sets of cards."""

_RANKS = dict(enumerate("two three four five six seven eight nine ten jack queen king ace".split(), 2))  # noqa: SIM905
_NOUNS = ("type", "kind", "category", "class", "role", "supertype")
"""Attributes whose values are nouns. Any other value describes a card, as in "red cards"."""
_MOST_LISTED = 3


class Name(NamedTuple):
    one: str
    many: str

    def of(self, count: int, always: bool = False) -> str:
        """As part of a hand. One card that is called by its name has a count only if `always`.

        >>> _noun("ace").of(1), Name("Bolt", "Bolt").of(1), Name("Bolt", "Bolt").of(2), Name("10", "10").of(2)
        ('1 ace', 'Bolt', '2 Bolt', '10 ×2')
        """
        if count == 1 and self.one == self.many and (not always or self.one[:1].isdigit()):
            return self.one
        return f"{self.one} ×{count}" if self.one[:1].isdigit() else self.counted(count)

    def counted(self, count: int) -> str:
        return f"{count} {'of ' * self.one[:1].isdigit()}{self.one if count == 1 else self.many}"


OTHER = Name("other card", "other cards")


def _noun(word: str) -> Name:
    """
    >>> [_noun(word).many for word in ("land", "six", "sorcery", "key", "lands")]
    ['lands', 'sixes', 'sorceries', 'keys', 'lands']
    """
    if word.endswith(("ss", "x", "ch", "sh")):
        return Name(word, f"{word}es")
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return Name(word, f"{word[:-1]}ies")
    return Name(word, word.removesuffix("s") + "s")


def _either(names: Sequence[Name]) -> Name:
    return Name(*(" or ".join(words) for words in zip(*names, strict=True)))


def _such_as(cards: Sequence[Card]) -> Name:
    return Name(f"card such as {cards[0].name}", f"cards such as {cards[0].name}")


class Namer:
    def __init__(self, kinds: Sequence[Sequence[Card]], called: Called) -> None:
        self._kinds = kinds
        every = frozenset(card for cards in kinds for card in cards)
        self._called = {cards & every: word for cards, word in called.items()}
        self._holders: dict[tuple[str, Attribute], set[Card]] = {}
        for card in every:
            for pair in _pairs(card):
                self._holders.setdefault(pair, set()).add(card)

    def kinds(self, picked: Sequence[Cards]) -> list[Name]:
        """A different name for each kind. `picked` holds the sets of cards that the question counts."""
        plain = [Name(name, name) for name in kind_names(self._kinds)]
        if len(plain) == 1 and len(self._kinds[0]) > 1:
            return [Name("card", "cards")]
        found = [self._kind(frozenset(cards), picked) for cards in self._kinds]
        last_left = found.count(None) == 1 and OTHER not in found
        names = [
            name or (OTHER if last_left else _such_as(cards)) for name, cards in zip(found, self._kinds, strict=True)
        ]
        uses = Counter(name.one.lower() for name in names)
        names = [name if uses[name.one.lower()] == 1 else old for name, old in zip(names, plain, strict=True)]
        return names if len({name.one for name in names}) == len(names) else plain

    def _kind(self, cards: Cards, picked: Sequence[Cards]) -> Name | None:
        within = [self.name(each) for each in picked if cards < each]
        if name := self.name(cards, most=1):
            return name
        if picked and not within and cards not in picked:
            return OTHER
        if len(within) == 1 and within[0] and cards not in picked:
            return Name(f"other {within[0].one}", f"other {within[0].many}")
        both = " and ".join(name.one for name in within if name)
        shared = Name(f"card that is {both}", f"cards that are {both}") if len(within) > 1 and all(within) else None
        return self.name(cards) or shared

    def name(self, cards: Cards, most: int = _MOST_LISTED) -> Name | None:
        """In the user's word, or by at most so many names or values of one attribute."""
        names = sorted({card.name for card in cards})
        found = sorted(self._by_attribute(cards, most), key=lambda pair: pair[0]) if len(names) > 1 else []
        word = self._called.get(cards)
        if found and (not word or word.lower() == found[0][1].many.lower()):
            return found[0][1]
        word = word or (" or ".join(names) if len(names) <= most else "")
        return Name(word, word) if word else None

    def _by_attribute(self, cards: Cards, most: int) -> Iterator[tuple[tuple[object, ...], Name]]:
        """Each way to say just these cards, with its rank: fewer values first, then nouns, and numbers last."""
        inside: dict[str, list[Attribute]] = {}
        for attribute, value in sorted({pair for card in cards for pair in _pairs(card)}, key=_order):
            if self._holders[attribute, value] <= cards:
                inside.setdefault(attribute, []).append(value)
        standard = all(card in STANDARD for card in cards)
        for attribute, values in inside.items():
            values = [value for value in values if self._holders[attribute, value] == cards][:1] or values
            if set().union(*(self._holders[attribute, value] for value in values)) != cards:
                continue
            if standard and values == [11, 12, 13]:
                yield (1,), _noun("face card")
            elif len(values) <= most:
                rank = len(values), attribute.lower() not in _NOUNS, not isinstance(values[0], str), attribute
                yield rank, _described(attribute, values, standard)


def _order(pair: tuple[str, Attribute]) -> tuple[str, object, str]:
    attribute, value = pair
    return (attribute, 0, str(value)) if isinstance(value, str | tuple) else (attribute, value, "")


def _pairs(card: Card) -> Iterator[tuple[str, Attribute]]:
    for attribute, value in card.attributes:
        yield from ((attribute, item) for item in (value if isinstance(value, tuple) else [value]))


def _described(attribute: str, values: Sequence[Attribute], standard: bool) -> Name:
    words = list(map(shown, values))
    if standard and attribute == "rank":
        return _either([_noun(name) for rank, name in _RANKS.items() if rank in values])
    if standard and attribute == "suit":
        return _either([Name(word.removesuffix("s"), word) for word in words])
    if isinstance(values[0], bool):
        words = [attribute if value else f"non-{attribute}" for value in values]
    elif not isinstance(values[0], str):
        return Name(*(f"{noun} with {attribute} {' or '.join(words)}" for noun in ("card", "cards")))
    elif attribute.lower() in _NOUNS:
        return _either(list(map(_noun, words)))
    return Name(*(f"{' or '.join(words)} {noun}" for noun in ("card", "cards")))
