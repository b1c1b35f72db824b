"""Puts what the solver decided in the model's own names."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from deckodds.answers.decisions import Decision, Option, frequency_of
from deckodds.answers.tally import Number
from deckodds.ir.analysis.dependence import Ahead
from deckodds.ir.naming import kind_names, named
from deckodds.ir.program import Audience, Choose, Draw, Goal, Program
from deckodds.ir.types import Value
from deckodds.solve.solved import Decided, Situation


class Describer:
    """Turns what the exact engine decided into decisions, for one compiled program."""

    def __init__(self, program: Program) -> None:
        self.players = program.players
        goals = program.every(Goal)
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
        choice, best = decided.situations[0].choice, max(decided.payoffs)
        sign = -1 if choice.player in self.minimisers else 1
        figure: Callable[[Fraction], Number] = Fraction if decided.error is None else float
        options = tuple(
            Option(
                option_value(choice, decided.offered, result, self._kind_names(decided)),
                figure(sign * worth),
                figure(Fraction(0) if best - worth <= (decided.error or 0) else best - worth),
                figure(share),
            )
            for result, worth, share in zip(decided.options, decided.payoffs, decided.chances, strict=True)
        )
        return Decision(self.players[choice.player], choice.place.line, figure(decided.frequency), options)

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


def _average(decisions: Sequence[Decision]) -> Decision:
    first, total = decisions[0], frequency_of(decisions)

    def mean(position: int, name: str) -> Number:
        return sum((d.frequency * getattr(d.options[position], name) for d in decisions), Fraction(0)) / total

    options = tuple(
        Option(option.value, mean(n, "worth"), mean(n, "cost"), mean(n, "share"))
        for n, option in enumerate(first.options)
    )
    return Decision(first.player, first.line, total, options, situations=len(decisions))


def lines_drawn(program: Program, seen_by: Audience) -> tuple[int, ...]:
    """The lines on which the model draws cards for this audience while a choice may still come."""
    choice_ahead = Ahead(program, Choose)
    early = (s for block in program.blocks for n, s in enumerate(block.body) if choice_ahead(block, n))
    return tuple(
        sorted({s.place.line for s in early if isinstance(s, Draw) and s.seen_by == seen_by and not s.made_up})
    )
