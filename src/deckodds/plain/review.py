"""Reads a tally: the questions with their answers, and any sign that a card is misspelt."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from deckodds.cards import Card, Deck, fold
from deckodds.errors import InputError, Place, nearest, suggestion
from deckodds.ir.averages import keyed_last, mixed_label
from deckodds.ir.poker import CATEGORIES
from deckodds.ir.program import By, Question
from deckodds.ir.types import BOOL, INT, RATIO, TEXT, Type, list_of, maybe, tuple_of
from deckodds.model_text import ModelText
from deckodds.plain.facts import AVERAGES, Asked, Bare, Made, Sought, Survey
from deckodds.plain.scopes import looked_for, own_attributes, running_nodes, stand_ins
from deckodds.render.values import shown
from deckodds.spelling import check_given_decks, refuse_bare_twins, texts_in, unknown_attribute, unknown_text

Tally = Mapping[Any, Any]


def questions(tally: Tally, text: ModelText) -> list[Question]:
    """In the order in which plays ask them. A label that is written out counts even if no play reached it."""
    labels: list[str] = []
    for asked in (key.labels for key in tally if isinstance(key, Asked)):
        for before, label in zip((None, *asked), asked, strict=False):
            if label not in labels:
                labels.insert(0 if before is None else labels.index(before) + 1, label)
    calls = (
        node
        for node in running_nodes(text.tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("ask", "average") and node.args
    )
    first = [call.args[0] for call in calls if not call.keywords]
    written = [label.value for label in first if isinstance(label, ast.Constant) and isinstance(label.value, str)]
    if set(labels) <= set(written) and not any(isinstance(line, ast.FunctionDef) for line in text.tree.body):
        labels = []
    met = [key[0] for key in tally if type(key) is tuple and key[0] not in written]
    values: dict[str, list[tuple[Any, str]]] = {str(label): [] for label in (*labels, *written, *met)}
    for key in tally:
        if type(key) is tuple:
            values[str(key[0])].append(key[1])
    keyed = {str(label): label for label in met if isinstance(label, By)}
    place = Place(text.file, 1)
    return keyed_last(replace(_question(label, found, place), by=keyed.get(label)) for label, found in values.items())


def _question(label: str, found: Sequence[tuple[Any, str]], place: Place) -> Question:
    sorts = {sort for _, sort in found}
    if sorts.isdisjoint(AVERAGES):
        return Question(label, _type(found), place)
    if not sorts.issubset(AVERAGES):
        raise mixed_label(label, place)
    return Question(label, _type(found), place, average=True, of_booleans="mean" not in sorts)


def answers(tally: Tally, asked: Sequence[Question]) -> tuple[dict[Any, Any], ...]:
    found: dict[str, dict[Any, Any]] = {question.label: {} for question in asked}
    types = {question.label: question.type for question in asked}
    for key, weight in tally.items():
        if type(key) is tuple:
            label, (value, _) = str(key[0]), key[1]
            value = _fitted(value, types[label])
            found[label][value] = found[label].get(value, 0) + weight
    return tuple(found.values())


def _type(values: Sequence[tuple[Any, str]]) -> Type:
    """Values that have no one type, such as 3 and "tie", are all shown as texts."""
    present = [value for value, _ in values if value is not None]
    if len(present) < len(values):
        return maybe(_type([pair for pair in values if pair[0] is not None]))
    if all(type(value) is bool for value in present):
        return BOOL
    if all(isinstance(value, int | Fraction) for value in present):
        return INT if all(isinstance(value, int) for value in present) else RATIO
    if not all(type(value) is tuple for value in present):
        return TEXT
    is_list = any(sort == "list" for _, sort in values)
    if len(set(map(len, present))) == 1:
        fields = [_type([(item, "") for item in column]) for column in zip(*present, strict=True)]
        return tuple_of(*fields, role="list" * is_list)
    return list_of(_type([(item, "") for value in present for item in value]), "list")


def _fitted(value: Any, type: Type) -> Any:
    if type.role == "maybe":
        return None if value is None else _fitted(value, type.items[1])
    if type.sort in ("tuple", "list"):
        return tuple(map(_fitted, value, type.items if type.sort == "tuple" else type.items * len(value)))
    return value if isinstance(value, str) or type.sort == "bool" else shown(value) if type.sort == "text" else +value


class Spelling:
    """Holds what a model looks for against the cards that its plays have made."""

    def __init__(self, text: ModelText) -> None:
        nodes = list(running_nodes(text.tree))
        self.text, self.own, self.stand_ins = text, own_attributes(nodes), stand_ins(text.tree)
        self.sought = list(looked_for(text.tree))
        self.words = {fold(word) for node in nodes for word in (getattr(node, "id", ""), getattr(node, "attr", ""))}
        self.has_poker = "poker" in self.words
        later = (call for node in nodes if isinstance(node, _MAY_NOT_RUN) for call in _makers(node))
        self.makes_cards_in_play = any(call.args or call.keywords for call in later)
        """If so, a name that the model uses may belong to a card that no play happened to make."""

    def check(self, tally: Tally, survey: Survey) -> list[str]:
        """Raises where a name must be wrong, and gives warnings where it may be."""
        cards = list(dict.fromkeys(key.card for key in tally if isinstance(key, Made)))
        sought = [*(key for key in tally if isinstance(key, Sought)), *self._compared(cards)]
        sought.sort(key=lambda each: (each.place.line, each.place.column))
        warnings = [warning for each in sought for warning in self._found(each, cards)]
        refuse_bare_twins(cards, {key.name: key.place for key in tally if isinstance(key, Bare)})
        given = {
            name: (default if isinstance(default := survey.defaults[name], Deck) else Deck(), deck)
            for name, deck in survey.params.items()
            if isinstance(deck, Deck) and deck is not survey.defaults[name] and deck != survey.defaults[name]
        }
        in_play = [key.card for key in tally if isinstance(key, Made) and not key.spare]
        read = {(each.attribute, each.value if isinstance(each.value, str) else ""): each.place for each in sought}
        warnings += check_given_decks(given, in_play, read) if given else ()
        return [*warnings, *self.near_misses(cards)]

    def _compared(self, cards: Sequence[Card]) -> Iterator[Sought]:
        """What the text compares with an attribute of a card. Unlike in a filter, letter case matters."""
        for other, constant in self.sought:
            among = isinstance(other, ast.Starred)
            other = other.value if isinstance(other, ast.Starred) else other
            if (
                not isinstance(other, ast.Attribute)
                or other.attr in self.own
                or not isinstance(constant.value, str | int)
            ):
                continue
            name, value, place = other.attr, constant.value, self.text.place(constant)
            held = [each for card in cards if (each := card.get(name)) is not None]
            texts = {text for each in held for text in texts_in(each)}
            if name == "category" and self.has_poker and not held:
                if value not in CATEGORIES and not among:
                    hint = "they are " + ", ".join(f'"{category}"' for category in CATEGORIES)
                    raise InputError(f'there is no poker category "{value}"', place, hint, code="mistake")
            elif held and not (among and any(str(value) in text for text in texts)):
                if isinstance(value, str) != bool(texts):
                    kinds = "a text" if texts else "a number", "a number" if texts else "a text"
                    message = f"`{name}` is {kinds[0]}, so it is never equal to {kinds[1]}"
                    raise InputError(message, place, suggestion("", map(str, set(held))), code="mistake")
                if value not in texts and isinstance(value, str) and fold(value) in map(fold, texts):
                    raise unknown_text(name, value, cards, place)
                if isinstance(value, str):
                    yield Sought(name, value, place)

    def _found(self, sought: Sought, cards: Sequence[Card]) -> Iterator[str]:
        name, value, place = sought.attribute, sought.value, sought.place
        held = [each for card in cards if (each := card.get(name)) is not None]
        if not held and name != "name":
            error, may_come = (
                unknown_attribute(name, cards, place),
                any(keyword.arg == name for call in _makers(self.text.tree) for keyword in call.keywords),
            )
        elif isinstance(value, str) and value and fold(value) not in (fold(t) for each in held for t in texts_in(each)):
            is_written = any(constant.value == value for _, constant in self.sought)
            error, may_come = unknown_text(name, value, cards, place), value in self.stand_ins or not is_written
        else:
            is_written = any(constant.value == value and constant.lineno == place.line for _, constant in self.sought)
            if type(value) in (int, Fraction) and is_written and value not in held and str(value) not in held:
                what = f"is named {value}" if name == "name" else f"has {name}={value}"
                yield f"{place}: no card {what}, so that matches nothing"
            return
        if not (may_come and self.makes_cards_in_play):
            raise error
        yield f"{place}: in these plays, {error.message}"

    def near_misses(self, cards: Sequence[Card]) -> Iterator[str]:
        """A text that is looked for and never used, where one much like it is. Cards may be plain texts in a list."""
        known = {*self.stand_ins, *(card.name for card in cards)}
        known.update(text for card in cards for _, value in card.attributes for text in texts_in(value))
        for other, constant in self.sought:
            text = constant.value
            if not isinstance(text, str) or len(text) < 3 or fold(text) in self.words:
                continue
            is_filter = other is None or isinstance(other, ast.Starred)
            if any(text in each for each in known) or (
                is_filter and any(fold(text) == fold(card.name) for card in cards)
            ):
                continue
            if other is None and any(
                fold(text) in map(fold, texts_in(value)) for card in cards for _, value in card.attributes
            ):
                continue
            if hint := nearest(text, known):
                yield f'{self.text.place(constant)}: "{text}" is looked for here, but is written nowhere else; {hint}'


_MAKERS = ("Pile", "cards", "grid", "load", "standard")
_MAY_NOT_RUN = ast.FunctionDef | ast.Lambda | ast.If | ast.IfExp | ast.While | ast.For | ast.Match


def _makers(root: ast.AST) -> list[ast.Call]:
    return [node for node in ast.walk(root) if isinstance(node, ast.Call) and getattr(node.func, "id", "") in _MAKERS]
