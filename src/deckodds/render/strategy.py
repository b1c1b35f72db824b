"""Lays decisions out for people: the first one in full, and a strategy as lists, boundaries and charts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import groupby
from operator import or_
from typing import Any

from deckodds.advice import CSV, STRATEGY, Phrase
from deckodds.answers.decisions import SO_FAR, Decision, Option, frequency_of
from deckodds.answers.run import AnyRuns
from deckodds.answers.tally import Number
from deckodds.render.advice import MOST_COLUMNS, Chart, find_chart, hashable, is_numeric
from deckodds.render.document import Block, Column, Heading, Table, Text, table_of
from deckodds.render.mixing import mixed_strategy
from deckodds.render.numbers import decimal, percent, plural, short_fraction
from deckodds.render.values import settings, shown

_MOST_OPTIONS = 12
_MOST_LISTED = 14
_MOST_PANELS = 4
_LONGEST_VALUE = 40
_MOST_SPELT_OUT = 7


def label(option: object) -> str:
    """What to call the value of an option."""
    return "nothing" if option == () else known_value(option)


def _name(option: Option) -> str:
    return label(option.value)


def choices(results: AnyRuns) -> Iterator[Block]:
    """The first decision of a single run, any whole strategies, and what the players saw."""
    if len(results) == 1 and (first := results[0].first_decision):
        yield from first_decision(first, mixes=results[0].seen_by is not None)
    for result in results:
        if result._decisions:
            yield from strategy(result._decisions, settings({name: result.params.get(name) for name in results.varied}))
    if any(result.seen_by is not None for result in results):
        yield Text(_private_sight(results), quiet=True)
        return
    seen = sorted({line for result in results for line in result.seen or ()})
    unseen = sorted({line for result in results for line in result.unseen or ()})
    yield Text(_sight(seen, unseen), quiet=True)


def first_decision(decision: Decision, mixes: bool = False) -> Iterator[Block]:
    averaged = decision.situations > 1
    options = decision.options
    if len(options) > _MOST_OPTIONS:
        options = tuple(sorted(options, key=lambda option: option.cost)[:_MOST_OPTIONS])
    yield Heading(f"First decision: {decision.player}, on line {decision.line}")
    verdicts = [
        percent(o.share, 1) if averaged or mixes else "best" if o.share else "" if o.cost else "as good"
        for o in options
    ]
    yield table_of(
        [
            (Column("option"), list(map(_name, options))),
            (
                Column("goal if always taken" if averaged else "goal", "point", strong=True),
                [decimal(o.worth) for o in options],
            ),
            (Column("fraction"), [short_fraction(o.worth) if isinstance(o.worth, Fraction) else "" for o in options]),
            (Column("costs", "point"), [decimal(o.cost, 3) if o.cost else "" for o in options]),
            (Column("taken", "point") if mixes else Column("best in", "point") if averaged else Column(""), verdicts),
        ]
    )
    if len(options) < len(decision.options):
        yield Text(f"These are the best {len(options)} of {len(decision.options):,} options.", quiet=True)
    if decision.frequency < 1 - 1e-5 * isinstance(decision.frequency, float):
        yield Text(f"This is the first decision in {percent(decision.frequency, 1)} of plays.", quiet=True)
    if averaged:
        remark = "The figures are averages over what chance has brought by then; "
        yield Text(Phrase(remark, STRATEGY, " shows each case."), quiet=True)


def _sight(seen: Sequence[int], unseen: Sequence[int]) -> str:
    """Which draws the players saw, and how to hide one."""
    hidden = f" Those on {_lines(unseen)} were face down." if unseen else ""
    if not seen and not unseen:
        return "No cards are drawn before a choice. The players saw every roll and choice."
    if not seen:
        return "The players saw no cards drawn before choosing." + hidden
    return f"The players saw the cards drawn on {_lines(seen)}.{hidden} To hide a draw, give it face_down=True."


def _private_sight(results: AnyRuns) -> str:
    seen: dict[str, set[int]] = {}
    for result in results:
        for player, lines in (result.seen_by or {}).items():
            seen.setdefault(player, set()).update(lines)
    told = "; ".join(f"{player}, {_lines(sorted(lines)) if lines else 'no line'}" for player, lines in seen.items())
    return f"What each player was shown comes from: {told}."


def _lines(lines: Sequence[int]) -> str:
    *some, last = map(str, lines)
    return f"lines {', '.join(some)} and {last}" if some else f"line {last}"


def strategy(decisions: Sequence[Decision], point: str = "") -> Iterator[Block]:
    if decisions and SO_FAR in decisions[0].knows:
        yield from mixed_strategy(decisions, _name, point)
    else:
        yield from _pure_strategy(decisions, point)
    yield Text(Phrase(plural(len(decisions), "decision"), " can arise. ", CSV, " lists every one."), quiet=True)


def _pure_strategy(decisions: Sequence[Decision], point: str) -> Iterator[Block]:
    sites: dict[tuple[str, int], list[Decision]] = {}
    for decision in decisions:
        sites.setdefault((decision.player, decision.line), []).append(decision)
    for (player, line), here in sites.items():
        panels: dict[tuple[str, ...], list[Decision]] = {}
        for decision in here:
            panels.setdefault(tuple(map(_name, decision.options)), []).append(decision)
        title = f"Strategy: {player}, on line {line}" + (f" ({point})" if point else "")
        alike = len(here) > _MOST_PANELS and len({_name(decision.best) for decision in here}) == 1
        if (len(here) <= _MOST_LISTED and not alike) or len(panels) > _MOST_PANELS:
            yield Heading(title)
            yield from _listing(here)
            continue
        for labels, members in panels.items():
            yield Heading(title + (f", choosing among {', '.join(labels)}" if len(panels) > 1 else ""))
            yield from _grouped(members, labels)


def _grouped(decisions: Sequence[Decision], labels: Sequence[str]) -> Iterator[Block]:
    advice = {_name(decision.best) for decision in decisions}
    chart = find_chart(decisions) if len(advice) > 1 else None
    if len(advice) == 1:
        yield Text(f"The best option is always {advice.pop()}.")
    elif chart:
        yield from _chart(chart, labels, frequency_of(decisions))
    else:
        yield from _listing(decisions)
    if len(labels) <= _MOST_OPTIONS:
        yield _summary(decisions, labels)


def _summary(decisions: Sequence[Decision], labels: Sequence[str]) -> Table:
    """For each piece of advice, how often it is given and what each other option would cost on average."""
    groups: dict[str, list[Decision]] = {}
    for decision in decisions:
        groups.setdefault(_name(decision.best), []).append(decision)

    def cost(members: Sequence[Decision], position: int) -> str:
        weights = [float(d.frequency) + 1e-300 for d in members]
        lost = sum(w * float(d.options[position].cost) for w, d in zip(weights, members, strict=True))
        return decimal(lost / sum(weights), 3) if lost else ""

    return table_of(
        [
            (Column("where the best is"), list(groups)),
            (Column("situations", "right"), [f"{len(members):,}" for members in groups.values()]),
            (Column("times a play", "point"), [decimal(frequency_of(members), 3) for members in groups.values()]),
            *(
                (Column(f"{name} costs", "point"), [cost(members, n) for members in groups.values()])
                for n, name in enumerate(labels)
            ),
        ]
    )


def _listing(decisions: Sequence[Decision]) -> Iterator[Block]:
    """Each decision, or the commonest, by what tells them apart."""
    listed = (
        decisions if len(decisions) <= _MOST_LISTED else sorted(decisions, key=lambda d: -d.frequency)[:_MOST_LISTED]
    )
    fullest = _fullest(listed)
    facts = [_facts(decision, fullest) for decision in listed]
    names = _telling_apart(listed, facts)
    varying = [name for name in names if len({known.get(name) for known in facts}) > 1]
    if fixed := [f"{name} = {_cut(facts[0][name])}" for name in names if name not in varying]:
        yield Text("Here " + "; ".join(fixed) + ".", quiet=True)
    yield table_of(
        [
            *(
                (
                    Column(f"{name}, short of its fullest" if name in fullest else name),
                    [_cut(known.get(name, "")) for known in facts],
                )
                for name in varying
            ),
            (Column("times a play", "point"), [decimal(d.frequency, 3) for d in listed]),
            (Column("best", strong=True), [" or ".join(_name(o) for o in d.options if o.share) for d in listed]),
            (Column("goal", "point"), [decimal(d.best.worth, 4) for d in listed]),
            (Column("the others cost"), list(map(_costs, listed))),
        ]
    )
    if len(listed) < len(decisions):
        yield Text(f"These are the commonest {len(listed)} of {len(decisions):,} situations.", quiet=True)


def _telling_apart(decisions: Sequence[Decision], facts: Sequence[Mapping[str, str]]) -> list[str]:
    """The known variables, then as many measures and beliefs as it takes for no two rows to read the same."""

    def different(names: Sequence[str]) -> int:
        return len({tuple(known.get(name) for name in names) for known in facts})

    known = list(dict.fromkeys(name for decision in decisions for name in decision.knows))
    believed = list(dict.fromkeys(name for decision in decisions for name in decision.believes))
    names = [name for name in known + believed * (len(decisions) == 1) if "(" not in name]
    for name in known + believed:
        if different([*names, name]) > different(names):
            names.append(name)
    return names


def _fullest(decisions: Sequence[Decision]) -> dict[str, Counter[str]]:
    """For each pile that varies and is too long to show, the most copies of each card that it holds."""
    found: dict[str, Counter[str]] = {}
    for name in decisions[0].knows:
        piles = [decision.knows.get(name) for decision in decisions]
        if all(isinstance(pile, Mapping) for pile in piles) and piles.count(piles[0]) < len(piles):
            most = reduce(or_, map(Counter[str], piles))
            if len(known_value(most)) > _LONGEST_VALUE:
                found[name] = most
    return found


def _facts(decision: Decision, fullest: Mapping[str, Counter[str]]) -> dict[str, str]:
    known = {name: fullest[name] - Counter(v) if name in fullest else v for name, v in decision.knows.items()}
    unsure = {name: belief_text(odds) for name, odds in decision.believes.items()}
    return {name: known_value(value) for name, value in known.items()} | unsure


def known_value(value: object) -> str:
    if isinstance(value, Mapping) and sum(value.values()) <= _MOST_SPELT_OUT:
        return known_value(hashable(value))
    if isinstance(value, Mapping):
        return "[" + ", ".join(name if n == 1 else f"{n} × {name}" for name, n in value.items()) + "]"
    return "[" + ", ".join(map(known_value, value)) + "]" if isinstance(value, tuple) else shown(value)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 1] + "…"


def belief_text(odds: Sequence[tuple[Any, Fraction]]) -> str:
    """What a hidden value may be."""
    if len(odds) == 1:
        return known_value(odds[0][0])
    return " or ".join(f"{known_value(value)} ({short_fraction(chance)})" for value, chance in odds)


def _costs(decision: Decision) -> str:
    others = sorted((option for option in decision.options if not option.share), key=lambda option: option.cost)
    return ", ".join(f"{_name(option)}: {decimal(option.cost, 3)}" for option in others[:4]) + ", …" * (len(others) > 4)


def _chart(chart: Chart, labels: Sequence[str], frequency: Number) -> Iterator[Block]:
    across = _in_order({column: None for row in chart.advice.values() for column in row})
    rows = _in_order(chart.advice)

    def advice(row: tuple[Any, ...], column: Any) -> str:
        if column not in chart.advice[row]:
            return ""
        return labels[chart.advice[row][column]] + "*" * ((row, column) in chart.exceptions)

    if chart.down and (len(across) <= MOST_COLUMNS or not is_numeric(across)):
        yield Text(f"Across: {chart.across}.", quiet=True)
        titles = list(map(known_value, across))
        cells = [[advice(row, column) for column in across] for row in rows]
    else:
        yield Text(f"Each option is best for these values of {chart.across}:", quiet=True)
        titles = [name for n, name in enumerate(labels) if any(n in row.values() for row in chart.advice.values())]
        cells = [[_stretches(chart, row, labels.index(name)) for name in titles] for row in rows]
    columns = [*(Column(name, "right", strong=True) for name in chart.down), *map(Column, titles)]
    yield Table(columns, list(_merged(rows, cells)))
    if chart.exceptions:
        odd = [(d, chart.advice[row][column]) for (row, column), members in chart.exceptions.items() for d in members]
        share = percent(frequency_of([d for d, _ in odd]) / frequency, 2)
        lost = decimal(sum(d.frequency * d.options[position].cost for d, position in odd), 2)
        yield Text(
            f"* In {share} of these decisions the very cards favour another option, worth {lost} a play in all.",
            quiet=True,
        )


def _in_order(values: Iterable[Any]) -> list[Any]:
    """From low to high, with cards that are named after numbers in the order of those."""

    def rank(value: Any) -> tuple[Any, ...]:
        if isinstance(value, tuple):
            return 2, tuple(map(rank, value))
        if isinstance(value, str):
            return (1, value) if not value.isdecimal() or len(value) > 18 else (0, int(value))
        return (3,) if value is None else (0, value)

    return sorted(values, key=rank)


def _stretches(chart: Chart, row: tuple[Any, ...], position: int) -> str:
    """The values along one row at which an option is advised, as ranges."""
    advice = chart.advice[row]
    values, texts = _in_order(advice), []
    for advised, run in groupby(values, advice.__getitem__):
        if advised == position:
            members = list(run)
            marked = "*" * any((row, value) in chart.exceptions for value in members)
            texts.append((_span(members) if is_numeric(values) else ", ".join(map(known_value, members))) + marked)
    return ", ".join(texts)


def _span(values: Sequence[Any]) -> str:
    return known_value(values[0]) + (f" to {known_value(values[-1])}" if len(values) > 1 else "")


def _merged(rows: Sequence[tuple[Any, ...]], cells: Sequence[list[str]]) -> Iterator[list[str]]:
    """Neighbouring rows with the same advice become one, where they differ only in a last, numeric heading."""
    mergeable = bool(rows[0]) and is_numeric([row[-1] for row in rows])
    for (_, advice), run in groupby(
        zip(rows, cells, strict=True), lambda pair: (pair[0][: -1 if mergeable else None], pair[1])
    ):
        alike = [row for row, _ in run]
        headings = list(map(known_value, alike[0]))
        yield [*headings[:-1], _span([row[-1] for row in alike]), *advice] if mergeable else [*headings, *advice]
