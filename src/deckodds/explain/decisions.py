"""Puts what the solver decided in the model's own names."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, cast

from deckodds.answers.decisions import OWN, SO_FAR, Decision, Option, frequency_of
from deckodds.answers.tally import Number
from deckodds.ir.analysis.dependence import Ahead
from deckodds.ir.naming import kind_names, named
from deckodds.ir.program import Audience, Choose, Draw, Goal, Program, audience
from deckodds.ir.types import Value
from deckodds.render.numbers import plural
from deckodds.render.strategy import label
from deckodds.solve.solved import Decided, Situation

_PUBLICLY = {"draw": "drawn", "roll": "rolled", "flip": "came up", "reveal": "shown"}
_THINGS = {"draw": "cards", "roll": "a roll", "flip": "a chance", "reveal": "a value"}


class Describer:
    """Turns what the exact engine decided into decisions, for one compiled program."""

    def __init__(self, program: Program) -> None:
        self.players = program.players
        goals = program.every(Goal)
        self.minimisers = {g.player for g in goals if g.sign < 0} - {g.player for g in goals if g.sign > 0}
        self._names: dict[int, list[str]] = {}

    def all(self, decided: Sequence[Decided]) -> list[Decision]:
        """A name is known at a line only if every decision there settles it."""
        if decided and decided[0].history is not None:
            return self._by_history(decided)
        uncertain = {
            (situation.choice.place.line, name)
            for each in decided
            for situation in each.situations[1:]
            for name, _ in _known(situation).items() ^ _known(each.situations[0]).items()
        }
        return [self._decision(each, uncertain) for each in decided]

    def _by_history(self, decided: Sequence[Decided]) -> list[Decision]:
        """Who else looked at what is told only if two decisions would read the same without it."""
        known = [self.recalled(each, in_full=False) for each in decided]
        outlines = list(map(self.outline, decided))
        offers = [(it.player, tuple(option.value for option in it.options)) for it in outlines]
        if len({(offer, *knows.values()) for offer, knows in zip(offers, known, strict=True)}) < len(decided):
            known = [self.recalled(each, in_full=True) for each in decided]
        return [replace(outline, knows=knows) for outline, knows in zip(outlines, known, strict=True)]

    def recalled(self, decided: Decided, in_full: bool) -> dict[str, tuple[str, ...]]:
        """What the player of a game with private hands knows: what was shown in private, and what all saw."""
        names, own, so_far = self._kind_names(decided), list[str](), list[str]()
        for seen in decided.history or ():
            who = " and ".join(name for number, name in enumerate(self.players) if seen.who >> number & 1)
            value = label(named(*seen.shown, names)) if seen.shown else ""
            if seen.event == "offer":
                own += [f"offered {value}"] * in_full
            elif not seen.is_private:
                so_far.append(f"{who}: {value}" if seen.event == "pick" else f"{_PUBLICLY[seen.event]} {value}")
            else:
                own += [f"picked {value}" if seen.event == "pick" else value] * bool(seen.shown)
                cards = plural(cast(int, seen.content), "card") if seen.event == "draw" and not seen.shown else ""
                looks = f"{who}: in secret" if seen.event == "pick" else f"{who} sees {cards or _THINGS[seen.event]}"
                so_far += [looks] * in_full
        return {OWN: tuple(own), SO_FAR: tuple(so_far)}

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


def lines_seen(program: Program) -> dict[str, tuple[int, ...]]:
    """For each player who chooses, the lines that show them more than a pick while a choice may still come."""
    choice_ahead = Ahead(program, Choose)
    early = [s for block in program.blocks for n, s in enumerate(block.body) if choice_ahead(block, n)]
    return {
        program.players[player]: tuple(
            sorted({s.place.line for s in early if audience(s) >> player & 1 and not isinstance(s, Choose)})
        )
        for player in sorted({choice.player for choice in program.every(Choose)})
    }
