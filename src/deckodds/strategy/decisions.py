"""Decisions as users get them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from deckodds.outcome import Decided, Situation
from deckodds.program.flow import Choose, Draw, Goal, Program, reachable
from deckodds.program.naming import kind_names, named
from deckodds.program.types import Value


@dataclass(frozen=True, slots=True)
class Option:
    value: Any
    """What is chosen. A card is its name, and a pile the tuple of its names."""
    worth: Fraction
    """The expected value of the player's goal after this option, with best play from then on."""
    cost: Fraction
    """How much worse that is for the player than the best option."""
    share: Fraction
    """The chance that best play takes it. Between 0 and 1 where cards tie, or the decision is an average."""


@dataclass(frozen=True, slots=True)
class Decision:
    player: str
    line: int
    frequency: Fraction
    """How many times it arises in a play, on average."""
    options: tuple[Option, ...]
    knows: Mapping[str, Any] = field(default_factory=dict)
    """The model's variables, and its own measures of them, by name. A pile is a dict of copies by name."""
    believes: Mapping[str, tuple[tuple[Any, Fraction], ...]] = field(default_factory=dict)
    """For each name that depends on face-down cards, its possible values with their chances, likeliest first."""
    situations: int = 1
    """Above 1, the worths and costs are averages over so many situations, each with its own best option."""

    @property
    def best(self) -> Option:
        """The option that best play takes most often."""
        return max(self.options, key=lambda option: option.share)


class Describer:
    """Turns what the exact engine decided into decisions, for one compiled program."""

    def __init__(self, program: Program) -> None:
        self.players = program.players
        goals = [s for s in program.statements() if isinstance(s, Goal)]
        self.minimisers = {g.player for g in goals if g.sign < 0} - {g.player for g in goals if g.sign > 0}
        self._names: dict[int, list[str]] = {}

    def all(self, decided: Sequence[Decided]) -> list[Decision]:
        """A name is known at a line only if every decision there settles it."""
        uncertain = {
            (situation.choice.place.line, name)
            for each in decided
            for situation in each.situations[1:]
            for name, _ in _known(situation).items() ^ _known(each.situations[0]).items()
        }
        return [self._decision(each, uncertain) for each in decided]

    def first(self, opening: Sequence[Decided]) -> Decision | None:
        """The commonest first decision, averaged over the situations that offer the same options at the same line."""
        alike: dict[object, list[Decision]] = {}
        for each in opening:
            decision = self.outline(each)
            offered = tuple(option.value for option in decision.options)
            alike.setdefault((decision.player, decision.line, offered), []).append(decision)
        return _average(max(alike.values(), key=frequency_of)) if alike else None

    def _kind_names(self, decided: Decided) -> list[str]:
        if id(decided.kinds) not in self._names:
            self._names[id(decided.kinds)] = kind_names(decided.kinds)
        return self._names[id(decided.kinds)]

    def outline(self, decided: Decided) -> Decision:
        """The decision without what the player knows."""
        choice, best = decided.situations[0].choice, max(decided.worths)
        sign = -1 if choice.player in self.minimisers else 1
        options = tuple(
            Option(
                option_value(choice, decided.offered, result, self._kind_names(decided)),
                sign * worth,
                best - worth,
                share,
            )
            for result, worth, share in zip(decided.options, decided.worths, decided.shares, strict=True)
        )
        return Decision(self.players[choice.player], choice.place.line, decided.frequency, options)

    def _decision(self, decided: Decided, uncertain: set[tuple[int, str]]) -> Decision:
        names, lines = self._kind_names(decided), {situation.choice.place.line for situation in decided.situations}
        chances: dict[str, dict[tuple[Value, Any], Fraction]] = {}
        for situation in decided.situations:
            for name, e, value in zip(situation.choice.names, situation.choice.knows, situation.knows, strict=True):
                table = chances.setdefault(name, {})
                table[value, e.type] = table.get((value, e.type), 0) + situation.chance
        knows, believes = {}, {}
        for name, table in chances.items():
            ranked = sorted(table.items(), key=lambda item: -item[1])
            possible = tuple((named(*key, names, counts=True), chance) for key, chance in ranked)
            if any((line, name) in uncertain for line in lines):
                believes[name] = possible
            elif name:
                knows[name] = possible[0][0]
        return replace(self.outline(decided), knows=knows, believes=believes)


def _known(situation: Situation) -> dict[str, Value]:
    return dict(zip(situation.choice.names, situation.knows, strict=True))


def option_value(choice: Choose, offered: Value, result: Value, names: Sequence[str]) -> Any:
    """What a choice's result picks from the options on offer."""
    if choice.how != "index":
        return named(result, choice.result.type, names)
    types = choice.options.type
    return named(offered[result], types.items[result] if types.sort == "tuple" else types.item, names)


def frequency_of(decisions: Sequence[Decision]) -> Fraction:
    return sum((decision.frequency for decision in decisions), Fraction(0))


def _average(decisions: Sequence[Decision]) -> Decision:
    first, total = decisions[0], frequency_of(decisions)

    def mean(position: int, name: str) -> Fraction:
        return sum((d.frequency * getattr(d.options[position], name) for d in decisions), Fraction(0)) / total

    options = tuple(
        Option(option.value, mean(n, "worth"), mean(n, "cost"), mean(n, "share"))
        for n, option in enumerate(first.options)
    )
    return Decision(first.player, first.line, total, options, situations=len(decisions))


def lines_drawn(program: Program, sight: str) -> tuple[int, ...]:
    """The lines that draw cards with this sight while a choice may still come."""
    deciding = {block for block in program.blocks if any(isinstance(s, Choose) for s in block.body)}
    lines: set[int] = set()
    for block in program.blocks:
        draws = [(n, s) for n, s in enumerate(block.body) if isinstance(s, Draw) and s.sight == sight]
        if any(draw.place.line not in lines for _, draw in draws):
            later = any(not deciding.isdisjoint(reachable(after)) for after in block.successors)
            last = max((n for n, s in enumerate(block.body) if isinstance(s, Choose)), default=-1)
            lines.update(draw.place.line for n, draw in draws if later or n < last)
    return tuple(sorted(lines))
