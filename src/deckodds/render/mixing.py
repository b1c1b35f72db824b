"""Lays out the strategies of a game with private hands: a table for each play so far, with a row for each holding."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from deckodds.answers.decisions import OWN, SO_FAR, Decision, Option, frequency_of
from deckodds.render.document import Block, Cell, Column, Heading, Table, Text, table_of
from deckodds.render.numbers import decimal, percent, plural

_MOST_TABLES, _MOST_ROWS, _MOST_ACROSS = 16, 30, 4
_GOALS = "A goal is the mean, after that option, of what the player maximizes or minimizes."
_BAR, _LONGEST = 10, 30
_SELDOM = 0.0005
"""An option with a smaller share is shown as not taken."""


def mixed_strategy(decisions: Sequence[Decision], name: Callable[[Option], str], point: str) -> Iterator[Block]:
    """`name` gives what an option is called."""
    tables: dict[tuple[str, tuple[str, ...]], list[Decision]] = {}
    for decision in decisions:
        tables.setdefault((decision.player, decision.knows[SO_FAR]), []).append(decision)
    commonest = set(sorted(tables, key=lambda key: -frequency_of(tables[key]))[:_MOST_TABLES])
    for player, so_far in sorted((key for key in tables if key in commonest), key=lambda key: len(key[1])):
        after = f"after {'; '.join(so_far)}" if so_far else "at first"
        yield Heading(f"Strategy: {player}, {after}" + (f" ({point})" if point else ""))
        yield from _table(tables[player, so_far], name)
    if len(tables) > len(commonest):
        yield Text(f"These are the commonest {len(commonest)} of {len(tables):,} plays so far.", quiet=True)
    yield Text(f"This is one equilibrium. {_GOALS}", quiet=True)
    if not all(decision.frequency for decision in decisions):
        remark = "What arises 0 times a play follows a pick that these strategies never make, which is taken as a slip."
        yield Text(remark, quiet=True)


def _table(decisions: Sequence[Decision], name: Callable[[Option], str]) -> Iterator[Block]:
    def reading(decision: Decision) -> list[tuple[str, str, str]]:
        return [(name(option), _share(option), decimal(option.worth, 3)) for option in decision.options]

    rows = [list(alike) for _, alike in groupby(sorted(decisions, key=_in_order), reading)]
    commonest = {id(row) for row in sorted(rows, key=lambda row: -frequency_of(row))[:_MOST_ROWS]}
    listed = [row for row in rows if id(row) in commonest]
    offers = {tuple(map(name, row[0].options)) for row in listed}
    side_by_side = len(offers) == 1 and len(listed[0][0].options) <= _MOST_ACROSS
    yield _across(listed, name) if side_by_side else _down(listed, name)
    if len(listed) < len(rows):
        yield Text(f"These are the commonest {len(listed)} of {len(rows):,} rows.", quiet=True)


def _share(option: Option) -> str:
    return percent(option.share, 1) if option.share >= _SELDOM else ""


def _bar(option: Option) -> str:
    """Of one width in every column, so that they can be compared."""
    return "█" * round(_BAR * option.share)


def _in_order(decision: Decision) -> list[tuple[int, str]]:
    """Numbers in what a player holds go by their size."""
    return [(len(part) * part.isdecimal(), part) for part in re.findall(r"\d+|\D", ", ".join(decision.knows[OWN]))]


def _holding(row: Sequence[Decision]) -> str:
    names = [", ".join(decision.knows[OWN]) for decision in row]
    whole = " or ".join(names)
    return whole if len(whole) <= _LONGEST or len(names) == 1 else f"{names[0]} or {plural(len(names) - 1, 'other')}"


def _across(rows: Sequence[Sequence[Decision]], name: Callable[[Option], str]) -> Table:
    """Each option has columns of its own."""
    columns: list[tuple[Column, Sequence[Cell]]] = [
        (Column(OWN, strong=True), list(map(_holding, rows))),
        (Column("times a play", "point", spare=1), [decimal(frequency_of(row), 3) for row in rows]),
    ]
    for options in zip(*(row[0].options for row in rows), strict=True):
        columns += [
            (Column(name(options[0]), "point", strong=True), [_share(option) or "0%" for option in options]),
            (Column("", spare=2), [_bar(option) for option in options]),
            (Column("goal", "point"), [decimal(option.worth, 3) for option in options]),
        ]
    return table_of(columns)


def _down(rows: Sequence[Sequence[Decision]], name: Callable[[Option], str]) -> Table:
    """Each option that is taken has a line, and so has the best of the others."""
    lines: list[list[Cell]] = []
    for row in rows:
        taken = [option for option in row[0].options if _share(option)]
        others = sorted((option for option in row[0].options if not _share(option)), key=lambda option: option.cost)
        start = [_holding(row), decimal(frequency_of(row), 3)]
        for option in (*taken, *others[:1]):
            lines.append([*start, name(option), _share(option) or "0%", _bar(option), decimal(option.worth, 3)])
            start = ["", ""]
    titles = [Column(OWN, strong=True), Column("times a play", "point", spare=1), Column("option")]
    titles += [Column("taken", "point", strong=True), Column("", spare=2), Column("goal", "point")]
    return table_of(list(zip(titles, zip(*lines, strict=True), strict=True)))
