"""Writes the model that answers some wants."""

from collections.abc import Sequence

from deckodds.advice import WANT, Phrase
from deckodds.cards import Attribute, Deck
from deckodds.errors import InputError, LimitError
from deckodds.questions.literal import is_word, literal
from deckodds.questions.sources import DeckSource
from deckodds.questions.wants import Match, Want

SEEN = "seen"
"""The model's one parameter: how many cards are drawn."""
ALL = "all wants"
THRESHOLDS = (1, 2, 3)
MAX_WANTS = 100
MAX_NAMES = 1_000
"""In the table of every card's chances."""


def write_model(source: DeckSource, wants: Sequence[Want], seen: Sequence[int]) -> str:
    """A model to sweep over `seen`. With no wants, it asks for every card's chance of at least 1, 2 and 3."""
    size = sum(source.deck.values())
    if max(seen) > size or min(seen) < 0:
        raise InputError(f"cannot draw {max(seen) if min(seen) >= 0 else min(seen):,} cards from a deck of {size:,}")
    if len(wants) > MAX_WANTS:
        raise LimitError(f"there may be at most {MAX_WANTS} wants")
    sweep = f"{seen[0]}..{seen[-1]}" if [*seen] == [*range(seen[0], seen[-1] + 1)] else ",".join(map(str, seen))
    head = f"{SEEN} = param({seen[0]})" + (f"  # for the curve: --set {SEEN}={sweep}" if len(seen) > 1 else "")
    body = _wants(source, list({want.label: want for want in wants}.values())) if wants else _every_card(source.deck)
    return "\n".join([head, "", *body, ""])


def chance_label(name: str, least: int) -> str:
    """The label of one figure in the table of every card's chances."""
    return f"{name}>={least}"


def _wants(source: DeckSource, wants: list[Want]) -> list[str]:
    lines = [f"deck = {source.expression}", f"hand = deck.draw({SEEN})", ""]
    if len(wants) == 1:
        return [*lines, f"ask({literal(wants[0].label)}, {_condition(wants[0])})"]
    names = [f"want_{number}" for number in range(1, len(wants) + 1)]
    lines += [f"{name} = {_condition(want)}" for name, want in zip(names, wants, strict=True)]
    lines += ["", f"ask({literal(ALL)}, {' and '.join(names)})"]
    return lines + [f"ask({literal(want.label)}, {name})" for name, want in zip(names, wants, strict=True)]


def _condition(want: Want) -> str:
    count = f"hand.count({_filter(want.tests)})"
    if want.most is None:
        return f"{count} >= {want.least}"
    if want.least == want.most:
        return f"{count} == {want.most}"
    return f"{want.least} <= {count} <= {want.most}" if want.least else f"{count} <= {want.most}"


def _filter(tests: Sequence[Match]) -> str:
    """The plainest filter that passes a card when any of the tests does."""
    pooled: dict[tuple[str, bool], dict[Attribute, None]] = {}
    for test in tests:
        pooled.setdefault((test.attribute, test.on_tags), {}).update(dict.fromkeys(test.values))
    merged = [Match(attribute, tuple(values), on_tags) for (attribute, on_tags), values in pooled.items()]
    attribute, values = merged[0].attribute, merged[0].values
    if len(merged) > 1 or not is_word(attribute) or any(value is False for value in values):
        return "lambda card: " + " or ".join(map(_expression, merged))
    return ("" if attribute == "name" else f"{attribute}=") + literal(values[0] if len(values) == 1 else values)


def _expression(test: Match) -> str:
    value = f"card.{test.attribute}" if is_word(test.attribute) else f"card[{literal(test.attribute)}]"
    if test.on_tags:
        return " or ".join(f"{literal(tag)} in {value}" for tag in test.values)
    if isinstance(test.values[0], bool):
        return " or ".join(value if wanted else f"not {value}" for wanted in test.values)
    return f"{value} == {literal(test.values[0])}" if len(test.values) == 1 else f"{value} in {literal(test.values)}"


def _every_card(deck: Deck) -> list[str]:
    counts = deck.by_name()
    if len(counts) > MAX_NAMES:
        raise LimitError(
            f"the table of every card holds at most {MAX_NAMES:,} names", hint=Phrase("ask for some with ", WANT)
        )
    names: dict[int, list[str]] = {}
    for name, copies in counts.most_common():
        names.setdefault(copies, []).append(name)
    return [
        "# Cards with the same number of copies have the same chances.",
        "by_copies = [",
        *(f"    ({copies}, {literal(same)})," for copies, same in names.items()),
        "]",
        "for copies, names in by_copies:",
        f'    deck = Pile({{"this card": copies, "another": {counts.total()} - copies}})',
        f'    held = deck.draw({SEEN}).count("this card")',
        "    for name in names:",
        *(f'        ask(f"{chance_label("{name}", least)}", held >= {least})' for least in THRESHOLDS),
    ]
