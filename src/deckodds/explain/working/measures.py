"""Cases for a deal whose hands are too many to list. The engine counts them by a pattern, or by what is compared."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial

from deckodds.answers.tally import Tally
from deckodds.explain.working.cases import Breakdown, Case
from deckodds.explain.working.deal import Deal
from deckodds.explain.working.probes import Prober
from deckodds.explain.working.products import product, spread, written
from deckodds.explain.working.words import Words
from deckodds.ir import poker
from deckodds.ir.analysis.graph import reached
from deckodds.ir.build import TRUE, bundle, integer, make
from deckodds.ir.expr import Expr, const
from deckodds.ir.types import INT, TEXT, Value, list_of
from deckodds.render.formula import formula, spelt
from deckodds.render.values import shown

_MOST_MEASURES = 3
_MOST_ATTRIBUTES = 2

_Counts = dict[tuple[Value, ...], dict[tuple[bool, bool, Value], int]]
"""For each value of the measures, how many deals are (kept, asked, answer)."""


def measure_cases(deal: Deal, answer: Tally, words: Words, prober: Prober) -> Breakdown | None:
    return (
        _by_pattern(deal, words, prober)
        or (_by_comparison(deal, words, prober) if answer.kind == "boolean" else None)
        or _by_answer(deal, answer, prober)
    )


def _count(deal: Deal, measures: Sequence[Expr], prober: Prober, share: float) -> _Counts | None:
    found = prober.ask(deal.program(bundle(deal.kept, deal.asked, deal.value, *measures)), share)
    if not found:
        return None
    counts: _Counts = {}
    for (kept, asked, answer, *measured), chance in found[0].items():
        outcome = kept, kept and asked, answer if kept and asked else None
        table = counts.setdefault(tuple(measured), {})
        table[outcome] = table.get(outcome, 0) + _whole(chance * deal.total)
    return counts


def _whole(deals: Fraction | int) -> int:
    assert deals.denominator == 1, "the deals are not equally likely"
    return deals.numerator


def _cases(counts: _Counts, text: Callable[[tuple[Value, ...], int], tuple[str, str]]) -> list[Case]:
    return [
        Case(*outcome, deals, partial(text, measured, deals))
        for measured, table in counts.items()
        for outcome, deals in table.items()
    ]


def _by_pattern(deal: Deal, words: Words, prober: Prober) -> Breakdown | None:
    """One hand by its groups of rank, suit or whichever evenly spread attribute says most about the answer."""
    tried = []
    for name, table, values, copies in list(_even_attributes(deal, words))[:_MOST_ATTRIBUTES]:
        groups = make("groups", make("column", deal.hands[0].taken, data=table, type=list_of(INT)))
        if counts := _count(deal, [groups], prober, 1 / 2):
            tried.append((_mixture(counts), name, values, copies, counts))
    if not tried:
        return None
    _, name, values, copies, counts = min(tried, key=lambda found: found[0])

    def text(measured: tuple[Value, ...], deals: int) -> tuple[str, str]:
        (pattern,) = measured
        kinds, cards = list(spread(values, pattern)), [(copies, size) for size in pattern]
        some = spelt("some of ") if deals < product(kinds + cards) else ""
        return _in_words(pattern, name), formula("{}{}", some, written(kinds, cards))

    note = f"There are too many hands to list, so the engine counted them by their groups of equal {name}."
    return Breakdown(_cases(counts, text), (note,))


def _in_words(pattern: Sequence[int], name: str) -> str:
    """
    >>> _in_words((3, 2), "rank"), _in_words((2, 1, 1, 1), "rank"), _in_words((1, 1), "suit")
    ('3 of one rank, 2 of another', '2 of one rank, 1 each of 3 others', '1 each of 2 suits')
    """
    singles = pattern.count(1) if pattern.count(1) > 1 else 0
    groups = [
        f"{n} of another" if at else f"{n} of one {name}" for at, n in enumerate(pattern[: len(pattern) - singles])
    ]
    return ", ".join(groups + [f"1 each of {singles} {'other' if groups else name}s"] * bool(singles))


def _even_attributes(deal: Deal, words: Words) -> Iterator[tuple[str, tuple[int, ...], int, int]]:
    """Each attribute whose values all have equally many cards: its table, how many values, and how many cards."""
    if len(deal.hands) != 1 or (deck := deal.hands[0].source) is None or deal.hands[0].size < 2:
        return
    for name, entries in words.attributes.items():
        numbers: dict[Value, int] = {}
        table = tuple([numbers.setdefault(entry, len(numbers)) for entry in entries])
        cards = Counter[int]()
        for kind, copies in deck.data:
            cards[table[kind]] += copies
        if len(cards) > 2 and len(sizes := set(cards.values())) == 1 and sizes != {1} and None not in numbers:
            yield name, table, len(cards), sizes.pop()


def _mixture(counts: _Counts) -> Fraction:
    """How unsettled the answers are within the cases (Gini's impurity, weighted by deals)."""
    sizes = [(sum(table.values()), sum(n * n for n in table.values())) for table in counts.values()]
    return sum((size - Fraction(squares, size) for size, squares in sizes), Fraction(0))


def _by_comparison(deal: Deal, words: Words, prober: Prober) -> Breakdown | None:
    named = [_named(e, words) for e in sorted(_compared(deal.value), key=lambda e: e.serial)]
    measures = {e: name for e, name in named if name}
    counts = _count(deal, list(measures), prober, 2 / 3) if 0 < len(measures) <= _MOST_MEASURES else None
    if not counts:
        return None

    def text(measured: tuple[Value, ...], _: int) -> tuple[str, str]:
        pairs = zip(measures.items(), measured, strict=True)
        return "; ".join(f"{name}: {shown(value, e.type)}" for (e, name), value in pairs), ""

    note = "There are too many hands to list, so the engine counted them by what the question compares."
    return Breakdown(_cases(counts, text), (note,))


def _compared(question: Expr) -> list[Expr]:
    parts = reached([question], lambda e: e.args if e.op in ("and", "or", "not", "lt", "eq") else ())
    return [e for e in parts if not (e.type.sort == "bool" or e.known or e.type.holds_cards)]


def _named(e: Expr, words: Words) -> tuple[Expr, str | None]:
    """A poker hand is measured by its category, and named by the cards that it is known to hold."""
    if e.op != "poker":
        return e, words.formula(e)
    category = make("index", const(poker.CATEGORIES, list_of(TEXT)), make("floordiv", e, integer(poker.CATEGORY_STEP)))
    piles = e.args[0].args if e.args[0].op == "union" else e.args
    held = next((words.pile(pile.data) for pile in piles if pile.known), None)
    return category, held or words.formula(e.args[0])


def _by_answer(deal: Deal, answer: Tally, prober: Prober) -> Breakdown | None:
    """Only the answers themselves, as whole numbers."""
    kept = deal.total
    if deal.kept is not TRUE:
        if not (found := prober.ask(deal.program(deal.kept))):
            return None
        kept = _whole(found[0][True] * kept)
    table = {(True, True, value): _whole(Fraction(chance) * kept) for value, chance in answer._tally.items() if chance}
    table |= {(True, False, None): kept - sum(table.values()), (False, False, None): deal.total - kept}
    note = "There are too many hands to list. The engine counted them without going through the cases one by one."
    return Breakdown(_cases({(): table}, lambda *_: ("", "")), (note,))
