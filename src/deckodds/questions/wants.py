"""Reads a want, such as `Land=3..4` or `type:trap|Bolt>=2`, against the cards of a deck."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from deckodds.cards import Attribute, Card, Deck, fold
from deckodds.decks.listing import some
from deckodds.decks.numerals import number
from deckodds.decks.text import tidy, visible
from deckodds.errors import InputError

MAX_LENGTH = 5_000

_AMOUNT = re.compile(r"(.*?) ?(>=|<=|==|=|>|<|≥|≤) ?(\d{1,9})(?: ?\.\. ?(\d{1,9}))?")
_BOOLEANS = {"yes": True, "true": True, "x": True, "no": False, "false": False}
_FORMS = "end a want with >=2, <=2, =2 or =2..4"


@dataclass(frozen=True, slots=True)
class Match:
    """Picks the cards whose attribute (or `name`) has, or among its tags holds, one of the values."""

    attribute: str
    values: tuple[Attribute, ...]
    on_tags: bool = False

    def holds(self, card: Card) -> bool:
        value = card.get(self.attribute)
        if isinstance(value, tuple):
            return any(tag in self.values for tag in value)
        return self.values[0] is False if value is None else value in self.values


@dataclass(frozen=True, slots=True)
class Want:
    """From `least` to `most` cards that pass any of the tests."""

    label: str
    tests: tuple[Match, ...]
    least: int = 1
    most: int | None = None


def parse_want(text: str, deck: Deck, groups: Mapping[str, Sequence[str]] | None = None) -> Want:
    """`groups` names lists of card names, and comes before the deck's own names and tags.

    The deck settles whether a `|`, `:` or `=` is part of a name: the longest name that it has wins.

    >>> want = parse_want("land = 3..4", Deck({Card("Land"): 24}))
    >>> want.tests[0].values, want.least, want.most
    (('Land',), 3, 4)
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"a want may have at most {MAX_LENGTH:,} characters")
    text = tidy(visible(text))
    index = _Index(deck, groups or {})
    if not isinstance(whole := index.split(text), str):
        return Want(f"{text}>=1", whole)
    amount = _AMOUNT.fullmatch(text)
    tests = index.split(amount[1]) if amount else whole
    if isinstance(tests, str):
        raise index.unknown(tests, text)
    assert amount
    least, most = _bounds(amount[2], int(amount[3]), amount[4], text)
    return Want(amount[1] + text[len(amount[1]) :].replace(" ", ""), tests, least, most)


def _bounds(sign: str, first: int, last: str | None, text: str) -> tuple[int, int | None]:
    if last is not None:
        if sign not in ("=", "==") or int(last) < first:
            raise InputError(f"the want {text!r} has no such range", hint="write =LO..HI, with the lower end first")
        return first, int(last)
    if sign == "<" and first == 0:
        raise InputError(f"the want {text!r} can never hold", hint="for none, write =0")
    signs = {">=": (first, None), "≥": (first, None), ">": (first + 1, None), "<=": (0, first), "≤": (0, first)}
    return (0, first - 1) if sign == "<" else signs.get(sign, (first, first))


class _Index:
    """What the deck's cards can be called by."""

    def __init__(self, deck: Deck, groups: Mapping[str, Sequence[str]]) -> None:
        self.deck = deck
        self.groups = {fold(tidy(visible(name))): names for name, names in groups.items()}
        self.values: dict[str, dict[object, list[Attribute]]] = {"name": {}}
        """For each attribute, the spellings of each of its values."""
        self.tags: list[str] = []
        for card in deck:
            for attribute, value in (("name", card.name), *card.attributes):
                if isinstance(value, tuple) and attribute not in self.tags:
                    self.tags.append(attribute)
                for item in value if isinstance(value, tuple) else (value,):
                    spellings = self.values.setdefault(attribute, {}).setdefault(_key(item), [])
                    spellings += [] if item in spellings else [item]
        self.attributes = {fold(attribute): attribute for attribute in self.values}
        texts = [*self.groups, *(key for keys in self.values.values() for key in keys if isinstance(key, str))]
        self.reach = 1 + max((text.count("|") for text in texts), default=0)
        """How many of the pieces between bars one term can span."""

    def split(self, text: str) -> tuple[Match, ...] | str:
        """The tests for the terms between bars, or else the first term that means nothing."""
        pieces = text.split("|")
        rest: dict[int, tuple[Match, ...]] = {len(pieces): ()}
        known: set[int] = set()
        for start in reversed(range(len(pieces))):
            for end in range(min(len(pieces), start + self.reach), start, -1):
                if test := self.term("|".join(pieces[start:end]).strip()):
                    known.update(range(start, end))
                    if end in rest:
                        rest.setdefault(start, (test, *rest[end]))
        return rest.get(0) or next((piece.strip() for i, piece in enumerate(pieces) if i not in known), text)

    def term(self, text: str) -> Match | None:
        key = fold(text)
        if key in self.groups:
            return self._group(text)
        meanings = [test for attribute in ("name", *self.tags) if (test := self._test(attribute, text))]
        if len(meanings) > 1 and len({frozenset(filter(test.holds, self.deck)) for test in meanings}) > 1:
            choices = " or ".join(f"{test.attribute}:{text}" for test in meanings)
            raise InputError(f"{text!r} can mean different cards", hint=f"write {choices}")
        if meanings:
            return meanings[0]
        for colon in re.finditer(":", text):
            before = fold(text[: colon.start()].strip())
            attribute = self.attributes.get(before) or self.attributes.get("tags" if before == "tag" else "")
            if attribute and (test := self._test(attribute, _unquoted(text[colon.end() :].strip()))):
                return test
        return self.term(_unquoted(text)) if _unquoted(text) != text else None

    def _group(self, text: str) -> Match:
        names: list[Attribute] = []
        for name in self.groups[fold(text)]:
            if fold(name) not in self.values["name"]:
                raise InputError(f"the group {text!r} holds {name!r}, which is not in the deck")
            names += self.values["name"][fold(name)]
        if not names:
            raise InputError(f"the group {text!r} holds no cards")
        return Match("name", tuple(names))

    def _test(self, attribute: str, text: str) -> Match | None:
        known = self.values[attribute]
        sample = next(iter(known), "")
        found: Sequence[Attribute]
        if isinstance(sample, str):
            found = known.get(fold(text), [])
        elif isinstance(sample, bool):
            found = [_BOOLEANS[fold(text)]] if fold(text) in _BOOLEANS else []
        else:
            found = _numbers(text, [spellings[0] for spellings in known.values()])
        return Match(attribute, tuple(found), attribute in self.tags) if found else None

    def unknown(self, term: str, want: str) -> InputError:
        if not term:
            return InputError(f"the want {want!r} lacks a name", hint='write a want as "Land>=2" or "Bolt|Shock"')
        return InputError(f"no card, tag or attribute:value of the deck is {term[:80]!r}", hint=self._advice(term))

    def _advice(self, term: str) -> str:
        before, _, value = (part.strip() for part in term.partition(":"))
        if re.search("[<>=]", term) and self.term(re.split(" ?[<>=!]", term)[0]):
            return _FORMS
        if attribute := self.attributes.get(fold(re.split(" ?[<>=]", before)[0])):
            values = sorted((spellings[0] for spellings in self.values[attribute].values()), key=_order)
            shown = ["yes", "no"] if isinstance(values[0], bool) else list(map(str, values))
            near = get_close_matches(value, shown, n=1) or shown
            if attribute == "rank" and shown[-1] == "14" and value[:1].isalpha():
                return "ranks are numbers: a jack is rank:11, and an ace rank:14"
            return f"write, for example, {attribute}:{near[0]}; the deck's values are {some(shown, 15)}"
        terms = {
            fold(str(key)): f"{a}:{spellings[0]}" for a, keys in self.values.items() for key, spellings in keys.items()
        }
        for attribute in (*self.tags, "name"):
            terms |= {str(key): str(spellings[0]) for key, spellings in self.values[attribute].items()}
        terms |= {name: name for name in self.groups}
        wanted = fold(term)
        near = [fold(value)] if fold(value) in terms else get_close_matches(wanted, terms, n=1, cutoff=0.7)
        if near := near or [key for key in terms if wanted in key][:3]:
            return f"did you mean {' or '.join(repr(terms[key]) for key in near)}?"
        attributes = f"; attributes: {some(list(self.values)[1:], 10)}" if len(self.values) > 1 else ""
        return f"cards: {some(repr(spellings[0]) for spellings in self.values['name'].values())}{attributes}"


def _key(value: Attribute) -> object:
    return fold(value) if isinstance(value, str) else value


def _order(value: Attribute) -> tuple[float, str]:
    return (0, str(value)) if isinstance(value, str | tuple) else (float(value), "")


def _numbers(text: str, values: list[Attribute]) -> list[Attribute]:
    """The values that are this number, or in this range, of which either end may be left open."""
    low, dots, high = (part.strip() for part in text.partition(".."))
    ends = [number(end) for end in (low, high if dots else low) if end]
    if not ends or None in ends:
        return []
    numbers = sorted(value for value in values if not isinstance(value, str | tuple))
    least, most = ends[0] if low else numbers[0], ends[-1] if high or not dots else numbers[-1]
    return [value for value in numbers if (least or 0) <= value <= (most or 0)]


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 2 and text[0] == text[-1] and text[0] in "\"'" and text[1] != text[0] else text
