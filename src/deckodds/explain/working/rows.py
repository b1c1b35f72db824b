"""Checks the cases of a deal against the engine's answer, and picks the few rows that add up to it."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from deckodds.answers.tally import Tally, in_order
from deckodds.explain.working.cases import Breakdown, Case
from deckodds.explain.working.findings import Count, Row
from deckodds.ir.types import Value
from deckodds.render.formula import formula
from deckodds.render.numbers import plural

_MOST_ANSWERS = 16


def count_of(breakdown: Breakdown, answer: Tally, total: int, most: int) -> Count:
    """With about `most` rows."""
    cases = sorted((case for case in breakdown.cases if case.deals), key=lambda case: -case.deals)
    kept = _deals(case for case in cases if case.kept)
    by_answer: dict[Value, list[Case]] = {}
    for case in cases:
        if case.asked:
            by_answer.setdefault(case.answer, []).append(case)
    chances = {value: Fraction(_deals(its_cases), kept) for value, its_cases in by_answer.items()}
    counted = {value: chance for value, chance in answer._tally.items() if chance}
    assert _deals(cases) == total and chances == counted, "the cases do not add up to the answer"
    asked = sum(map(_deals, by_answer.values()))
    if answer.kind == "boolean":
        rows = _favourable(by_answer.get(True, []), by_answer.get(False, []), most)
    else:
        rows = _distribution(by_answer, most)
    return Count(asked, kept, tuple(rows), breakdown.notes)


def _deals(cases: Iterable[Case]) -> int:
    return sum(case.deals for case in cases)


def _row(case: Case) -> Row:
    return Row(*case.text(), case.deals, (case.answer,))


def _favourable(yes: Sequence[Case], no: Sequence[Case], most: int) -> list[Row]:
    """Where the unfavourable cases are much fewer, or one as for "at least one", they are taken away from all."""
    if len(no) == 1 < len(yes) or (len(no) < min(most, len(yes) / 3) and len(yes) > most / 2):
        less = [Row(f"minus {row.case}", row.ways, -row.count, (True,)) for row in map(_row, no)]
        return [Row("all", "", _deals([*yes, *no]), (True,)), *less]
    if len(yes) <= most:
        return list(map(_row, yes))
    others = yes[most - 1 :]
    return [*map(_row, yes[: most - 1]), Row(plural(len(others), "other case"), "", _deals(others), (True,))]


def _distribution(by_answer: dict[Value, list[Case]], most: int) -> list[Row]:
    """Each case, or else each answer with its largest case, or else the commonest answers."""
    if sum(map(len, by_answer.values())) <= max(most, _MOST_ANSWERS):
        return [_row(case) for value in in_order(by_answer) for case in by_answer[value]]
    ranked = sorted(by_answer, key=lambda value: -_deals(by_answer[value]))
    others = ranked[most - 1 :] if len(ranked) > _MOST_ANSWERS else []
    rows = []
    for value in in_order(dict.fromkeys(ranked[: len(ranked) - len(others)])):
        largest, *smaller = by_answer[value]
        case, ways = largest.text()
        if smaller:
            case, ways = f"{case}; and {len(smaller):,} more", ways and formula("{} + …", ways)
        rows.append(Row(case, ways, _deals(by_answer[value]), (value,)))
    if others:
        rows.append(Row("", "", sum(_deals(by_answer[value]) for value in others), tuple(others)))
    return rows
