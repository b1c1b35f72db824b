"""What the cards of a deck can be called: a name, a tag, `attribute:value` or a group."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import TypeAlias

from deckodds.cards import STANDARD, Attribute, Card, Deck, fold
from deckodds.decks.listing import some
from deckodds.decks.numerals import number
from deckodds.decks.text import tidy, visible
from deckodds.errors import InputError
from deckodds.questions.conditions import Match

Groups: TypeAlias = Mapping[str, Sequence[str]]

_BOOLEANS = {"yes": True, "true": True, "x": True, "no": False, "false": False}
_FORMS = "end a want with >=2, <=2, =2 or =2..4"
_COURT = {"aces": [14], "kings": [13], "queens": [12], "jacks": [11], "face cards": [11, 12, 13]}
_SPAN = re.compile(r"([^:]+): ?([\d.]+) ?(?:-|–|to) ?([\d.]+)")
_COMPARED = re.compile(r"([^:<>=≤≥]+?) ?:? ?(<=|>=|==|[<>=≤≥]) ?(-?[\d.]+)")


class UnknownTerm(InputError):
    """A term matches no card."""

    term = ""
    lacks_types = False
    """Whether it may be a type or other attribute, of which the deck has none."""


def court(deck: Deck) -> dict[str, list[str]]:
    """The groups that come with the playing cards."""
    ranks = _COURT.items() if deck.keys() == set(STANDARD) else ()
    return {group: [card.name for card in deck if card.get("rank") in among] for group, among in ranks}


class Terms:
    """Read `loosely`, a term may also be `cost:1-3` or `cost<=3`."""

    def __init__(self, deck: Deck, groups: Groups) -> None:
        self.warnings: dict[str, None] = {}
        self.deck = deck
        self.groups = {fold(tidy(visible(name))): names for name, names in {**court(deck), **groups}.items()}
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

    def split(self, text: str, loosely: bool = False) -> tuple[Match, ...] | str:
        """The tests for the terms between bars, or else the first term that means nothing."""
        pieces = text.split("|")
        rest: dict[int, tuple[Match, ...]] = {len(pieces): ()}
        known: set[int] = set()
        for start in reversed(range(len(pieces))):
            for end in range(min(len(pieces), start + self.reach), start, -1):
                if tests := self.term("|".join(pieces[start:end]).strip(), loosely):
                    known.update(range(start, end))
                    if end in rest:
                        rest.setdefault(start, (*tests, *rest[end]))
        return rest.get(0) or next((piece.strip() for i, piece in enumerate(pieces) if i not in known), text)

    def term(self, text: str, loosely: bool = False) -> tuple[Match, ...]:
        """Tests of which a card must pass one. There are none for a text that means nothing."""
        if fold(text) in self.groups:
            return self._group(text)
        if test := self._plain(text) or (self._loose(text) if loosely else None):
            return (test,)
        return self.term(_unquoted(text), loosely) if _unquoted(text) != text else ()

    def named(self, text: str) -> list[Card]:
        """The cards of this name, or else those that the term matches."""
        tests = [name] if (name := self._test("name", text)) else self.term(text, loosely=True)
        return [card for card in self.deck if any(test.holds(card) for test in tests)]

    def _plain(self, text: str) -> Match | None:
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
        return None

    def _loose(self, text: str) -> Match | None:
        if span := _SPAN.fullmatch(text):
            return self._plain(f"{span[1]}:{span[2]}..{span[3]}")
        found = _COMPARED.fullmatch(text)
        attribute, bound = (self.attributes.get(fold(found[1])), number(found[3])) if found else (None, None)
        if not found or attribute is None or bound is None:
            return None
        below, equal, above = (bool(set(signs) & set(found[2])) for signs in ("<≤", "=≤≥", ">≥"))
        numbers = (
            value for (value, *_) in self.values[attribute].values() if not isinstance(value, str | tuple | bool)
        )
        values = sorted(n for n in numbers if (below if n < bound else above if n > bound else equal))
        return Match(attribute, tuple(values)) if values else None

    def _group(self, text: str) -> tuple[Match, ...]:
        """In a group a card's name comes before a tag. A member that has left the deck is passed over, and said."""
        members = {m: self._test("name", m) or self._plain(m) or self._loose(m) for m in self.groups[fold(text)]}
        absent = some(repr(member) for member, test in members.items() if not test)
        if not any(members.values()):
            raise InputError(
                f"the group {text!r} holds " + (f"only {absent}, not in the deck" if absent else "no cards")
            )
        if absent:
            self.warnings[f"the group {text!r} is counted without {absent}, which no card of the deck matches"] = None
        return tuple(filter(None, members.values()))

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
        error = UnknownTerm(f"no card, tag or attribute:value of the deck is {term[:80]!r}", hint=self.near(term))
        error.term = term
        is_misspelt = get_close_matches(fold(term), map(str, self.values["name"]), n=1, cutoff=0.85)
        error.lacks_types = self.values.keys() <= {"name", "tags"} and not is_misspelt
        return error

    def near(self, term: str) -> str:
        before, _, value = (part.strip() for part in term.partition(":"))
        if re.search("[<>=]", term) and self._plain(re.split(" ?[<>=!]", term)[0]):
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
