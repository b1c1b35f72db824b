"""Follows one real play through a counted game, to tell what best play does in it."""

from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction

from deckodds.ir.expr import Expr
from deckodds.ir.operations import evaluate
from deckodds.ir.program import Choose, Draw, Flip, Goal, Roll, Statement, sets
from deckodds.ir.types import Value
from deckodds.machine.sights import is_seen, on_show, sight
from deckodds.machine.states import Choice, State
from deckodds.meter import footprint
from deckodds.solve.solved import Decided
from deckodds.solve.states.best_play import Reading
from deckodds.solve.states.game import Game


class Watcher:
    """Knows what the players have seen of one play of a game from `listing.study`.

    `values` holds each variable that has been set so far.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self._packing = game.machine.packing
        self._state: State | None = game.start
        """Kept only where cards lie face down. None once no choice can come."""
        self._early_goals: dict[int, Fraction] = {}

    def passed(self, statement: Statement, values: Mapping[Expr, Value]) -> None:
        """To be called after every statement of the play."""
        if isinstance(statement, Goal):
            value = statement.sign * Fraction(evaluate(statement.value, values))
            self._early_goals[statement.player] = self._early_goals.get(statement.player, 0) + value
        if not (self._game.beliefs and self._state and is_seen(statement)):
            return
        self._state = self._after_seeing(statement, values)
        if isinstance(statement, Choose):
            assert self._state
            choice = self._game.successors(self._state)
            assert isinstance(choice, Choice)
            results = [option.result for option in choice.options]
            self._state = choice.edges[results.index(*self._packed([statement.result], values))][1]

    def decision(self, choice: Choose, values: Mapping[Expr, Value]) -> Decided:
        """The decision that is about to be made, with a frequency of 1."""
        best = self._game.best
        assert best
        if self._game.beliefs:
            state = self._after_seeing(choice, values)
            assert state
            readings = self._game.read(state)
        else:
            goals = self._game.early_goals.get(choice, {}).items()
            early_goals = {goal: self._early_goals.get(player, Fraction(0)) for player, goal in goals}
            readings = [Reading(choice, 1, self._packed(best.described[choice], {**values, **early_goals}))]
        return best.decided(readings, Fraction(1))

    def _packed(self, exprs: Iterable[Expr], values: Mapping[Expr, Value]) -> list[Value]:
        return [self._packing.pack(evaluate(e, values), e.type) for e in exprs]

    def _after_seeing(self, statement: Statement, values: Mapping[Expr, Value]) -> State | None:
        assert self._game.beliefs
        result = None
        if isinstance(statement, Draw | Roll | Flip):
            (result,) = self._packed(sets(statement)[:1], values)
            if sets(statement)[0].type.sort == "card":
                result = self._packing.units[result]
        seen = sight(statement, self._packing)(self._packed(on_show(statement), values), result)
        following: Mapping[Hashable, State] = self._game.machine.meter.memo(
            "by sight", self._game.beliefs.by_sight, lambda found: footprint(list(found.values()))
        )[self._state]
        return following.get(seen)
