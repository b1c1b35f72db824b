"""Writes the model that answers some wants."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, assert_never

from deckodds.advice import WANT, Phrase
from deckodds.cards import Attribute
from deckodds.errors import InputError, LimitError
from deckodds.questions.conditions import Alike, Condition, Joined, Match, Poker, Want, simple_parts
from deckodds.questions.literal import is_word, literal
from deckodds.questions.patterns import POKER_SIZES
from deckodds.questions.sources import DeckSource

SEEN = "seen"
"""The model's one parameter: how many cards are drawn."""
ALL = "all wants"
THRESHOLDS = (1, 2, 3)
MAX_WANTS = 100
MAX_NAMES = 1_000
"""In the table of every card's chances."""
MAX_MULLIGANS = 20


class Mulligan(NamedTuple):
    """Up to so many times, an opening hand that lacks any of `keep` is shuffled back and drawn again."""

    times: int
    keep: Sequence[Condition]
    opening: int


def write_model(
    source: DeckSource,
    wants: Sequence[Condition],
    seen: Sequence[int],
    without: Mapping[str, int] | None = None,
    mulligan: Mulligan | None = None,
    with_hand: str = "",
) -> str:
    """A model to sweep over `seen`. With no wants, it asks for every card's chance of at least 1, 2 and 3."""
    counts = source.deck.by_name()
    counts.subtract(without or {})
    _check(counts.total(), wants, seen, mulligan)
    sweep = f"{seen[0]}..{seen[-1]}" if [*seen] == [*range(seen[0], seen[-1] + 1)] else ",".join(map(str, seen))
    head = f"{SEEN} = param({seen[0]})" + (f"  # for the curve: --set {SEEN}={sweep}" if len(seen) > 1 else "")
    if not (wants or with_hand):
        return "\n".join([head, "", *_every_card(counts), ""])
    takes = (
        f"for _ in range({n}):\n    " * (n > 1) + f"deck.take({literal(name)})" for name, n in (without or {}).items()
    )
    asks = _asks(list({want.label: want for want in wants}.values())) if wants else []
    asks += [f"ask({literal(with_hand)}, hand)"] * bool(with_hand)
    return "\n".join([head, "", f"deck = {source.expression}", *takes, *_draw(mulligan, seen), "", *asks, ""])


def _check(size: int, wants: Sequence[Condition], seen: Sequence[int], mulligan: Mulligan | None) -> None:
    if max(seen) > size or min(seen) < 0:
        raise InputError(f"cannot draw {max(seen) if min(seen) >= 0 else min(seen):,} cards from a deck of {size:,}")
    if len(wants) > MAX_WANTS:
        raise LimitError(f"there may be at most {MAX_WANTS} wants")
    _check_poker(wants, seen)
    if not mulligan:
        return
    if not wants:
        raise InputError("a mulligan needs something to ask about the hand", hint=Phrase("add ", WANT))
    if mulligan.times > MAX_MULLIGANS or len(mulligan.keep) > MAX_WANTS:
        raise LimitError(f"there may be at most {MAX_MULLIGANS} mulligans, for at most {MAX_WANTS} wants")
    if mulligan.opening > min(seen):
        raise InputError(f"the opening hand of {mulligan.opening:,} is more than the {min(seen):,} cards drawn in all")
    _check_poker(mulligan.keep, [mulligan.opening])


def _check_poker(wants: Sequence[Condition], seen: Sequence[int]) -> None:
    wrong = [size for size in seen if size not in POKER_SIZES]
    if wrong and any(isinstance(part, Poker) for part in simple_parts(*wants)):
        raise InputError(f"a poker hand is the best five of 5 to 7 cards, not of {wrong[0]:,}")


def chance_label(name: str, least: int) -> str:
    """The label of one figure in the table of every card's chances."""
    return f"{name}>={least}"


def _draw(mulligan: Mulligan | None, seen: Sequence[int]) -> list[str]:
    if not mulligan:
        return [f"hand = deck.draw({SEEN})"]
    goes_on = max(seen) > mulligan.opening
    return [
        f"for _ in range({mulligan.times + 1}):  # The last hand is kept, whatever it holds.",
        "    rest = deck.copy()",
        f"    hand = rest.draw({mulligan.opening if goes_on else SEEN})",
        f"    if {_joined('and', mulligan.keep)}:",
        "        break",
        *[f"hand += rest.draw({SEEN} - {mulligan.opening})"] * goes_on,
    ]


def _asks(wants: Sequence[Condition]) -> list[str]:
    """The whole, and then each of its parts."""
    whole = wants[0] if len(wants) == 1 else Joined(ALL, "and", tuple(wants))
    if not isinstance(whole, Joined) or whole.how == "not" or len(whole.parts) > MAX_WANTS:
        return [f"ask({literal(whole.label)}, {_condition(whole)})"]
    parts = {part.label: part for part in whole.parts}.values()
    named = {f"want_{number}": part for number, part in enumerate(parts, 1)}
    lines = [f"{name} = {_condition(part)}" for name, part in named.items()]
    lines += ["", f"ask({literal(whole.label)}, {f' {whole.how} '.join(named)})"]
    return lines + [f"ask({literal(part.label)}, {name})" for name, part in named.items()]


def _condition(want: Condition) -> str:
    match want:
        case Want():
            return _within(f"hand.count({_filter(want.tests)})", want.least, want.most)
        case Alike():
            measure = "largest_group" if want.how == "same" else "longest_run"
            return _within(f"{measure}({_attribute('hand', want.attribute)})", want.least, want.most)
        case Poker():
            return f"poker(hand).category {'>=' if want.or_better else '=='} {literal(want.category)}"
        case Joined():
            return f"not ({_condition(want.parts[0])})" if want.how == "not" else _joined(want.how, want.parts)
    assert_never(want)


def _joined(how: str, parts: Sequence[Condition]) -> str:
    return f" {how} ".join(f"({_condition(part)})" if isinstance(part, Joined) else _condition(part) for part in parts)


def _within(count: str, least: int, most: int | None) -> str:
    if most is None:
        return f"{count} >= {least}"
    if least == most:
        return f"{count} == {most}"
    return f"{least} <= {count} <= {most}" if least else f"{count} <= {most}"


def _attribute(owner: str, name: str) -> str:
    return f"{owner}.{name}" if is_word(name) else f"{owner}[{literal(name)}]"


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
    value = _attribute("card", test.attribute)
    if test.on_tags:
        return " or ".join(f"{literal(tag)} in {value}" for tag in test.values)
    if isinstance(test.values[0], bool):
        return " or ".join(value if wanted else f"not {value}" for wanted in test.values)
    return f"{value} == {literal(test.values[0])}" if len(test.values) == 1 else f"{value} in {literal(test.values)}"


def _every_card(counts: Counter[str]) -> list[str]:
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
