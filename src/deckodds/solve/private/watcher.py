"""Follows one real play through a solved game with private hands, to tell what its strategies do there."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from deckodds.control import Control
from deckodds.ir.expr import Expr
from deckodds.ir.operations import evaluate
from deckodds.ir.program import Choose, Program, Statement, sets
from deckodds.ir.types import Value
from deckodds.machine.sights import is_seen, on_show
from deckodds.solve.options import Options
from deckodds.solve.private.equilibrium import Solution
from deckodds.solve.private.histories import Decision
from deckodds.solve.private.observing import offer, sight
from deckodds.solve.solved import Decided, Seen


class PrivateGame(Solution):
    def __init__(self, program: Program, control: Control, must_be_exact: bool) -> None:
        super().__init__(program, Options("exact" if must_be_exact else "auto"), control)

    @cached_property
    def decisions(self) -> dict[tuple[Seen, ...], Decision]:
        """By all that the player has seen."""
        return {self.adviser.history(decision.memory): decision for decision in self.histories.decisions}


class PrivateWatcher:
    """As `states.watcher.Watcher`."""

    def __init__(self, game: PrivateGame) -> None:
        self._game = game
        self._seen: dict[int, list[Seen | None]] = {player: [] for player in game.histories.board.players}

    def passed(self, statement: Statement, values: Mapping[Expr, Value]) -> None:
        if is_seen(statement):
            shown = [evaluate(e, values) for e in (*on_show(statement), *sets(statement)[:1])]
            if isinstance(statement, Choose):
                self._seen[statement.player].append(offer(statement, shown))
            for player, seen in self._seen.items():
                seen.append(sight(statement, shown, player))

    def decision(self, choice: Choose, values: Mapping[Expr, Value]) -> Decided:
        offered = offer(choice, [evaluate(e, values) for e in on_show(choice)])
        decision = self._game.decisions[(*filter(None, self._seen[choice.player]), offered)]
        return replace(self._game.adviser.decided(decision), frequency=Fraction(1))
