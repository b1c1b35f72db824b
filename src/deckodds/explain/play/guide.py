"""Makes the choices of a play with real cards as best play does."""

import random
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from deckodds.backends.interpreter import Walk
from deckodds.control import Control, OverBudget
from deckodds.errors import InputError, LimitError
from deckodds.ir import meaning
from deckodds.ir.analysis.dependence import Ahead
from deckodds.ir.analysis.sight import has_private_hands
from deckodds.ir.program import Choose, Program, Scan, Statement, sets
from deckodds.ir.types import Value
from deckodds.passes import prepare
from deckodds.passes.caps import cap_counters
from deckodds.solve.folds import find_scans
from deckodds.solve.native.suiting import suits, work_to_begin
from deckodds.solve.solved import Decided
from deckodds.solve.states.game import Game
from deckodds.solve.states.listing import study
from deckodds.solve.states.watcher import Watcher

if TYPE_CHECKING:
    from deckodds.solve.private.watcher import PrivateWatcher


class Solved:
    """The game as it was counted: with alike cards lumped, and without what makes no difference."""

    def __init__(self, program: Program, control: Control, precision: float | None = None) -> None:
        """Given a `precision`, what options are worth may be known only within that."""
        if program.has_search:
            hint = 'to see how the game goes, use plays="random" or plays="best"'
            raise InputError("a searching player can only be simulated", program.every(Choose)[0].place, hint)
        self.program = cap_counters(prepare(program))
        self.watcher: Callable[[], Watcher | PrivateWatcher]
        """Makes one for each play."""
        if has_private_hands(self.program):
            from deckodds.solve.private import watcher

            self.watcher = partial(watcher.PrivateWatcher, watcher.PrivateGame(self.program, control, not precision))
        else:
            self.program, game = _studied(self.program, control, precision)
            self.watcher = partial(Watcher, game)
        lumps = {card: kind for kind, cards in enumerate(self.program.kinds) for card in cards}
        self.lump_of = [lumps.get(cards[0]) for cards in program.kinds]
        self.places = {id(statement.place) for statement in self.program.statements()}
        """A statement keeps its `Place` object through every pass, which is how its counterpart is known."""


def _studied(program: Program, control: Control, precision: float | None) -> tuple[Program, Game]:
    """In Python if that is quick, and else in native code if that takes it."""
    scanned = _scanned_after_choices(program)
    if scanned is program and suits(program):
        with suppress(OverBudget), control.allowing(work_to_begin(program)):
            return program, study(program, control)
        control.expect(work_to_begin(program))
        from deckodds.solve.native.counting import study_natively

        try:
            return program, study_natively(program, control, precision)
        except LimitError as error:
            if error.place or control.expired:
                raise
    return scanned, study(scanned, control)


def _scanned_after_choices(program: Program) -> Program:
    """A scan lists no cards, so a real play cannot be followed through one."""
    scanned = find_scans(program)
    choice_ahead = Ahead(scanned, Choose)
    scans = ((block, n) for block in scanned.blocks for n, s in enumerate(block.body) if isinstance(s, Scan))
    return program if any(choice_ahead(*at) for at in scans) else scanned


class Guide:
    """Follows one real play through the solved game, catching up only when there is a choice to make."""

    def __init__(self, solved: Solved) -> None:
        self.solved = solved
        self.walk = Walk(solved.program)
        self.watcher = solved.watcher()
        self.results: list[Value] = []
        self.waiting: Statement | None = None

    def passed(self, statement: Statement, result: Value) -> None:
        if id(statement.place) in self.solved.places:
            self.results.append(self._lumped(result, sets(statement)[0].type.sort))

    def _lumped(self, result: Value, sort: str) -> Value:
        lump_of = self.solved.lump_of
        if sort == "pile":
            return meaning.pile((lump_of[kind] or 0, copies) for kind, copies in result)
        return lump_of[result] if sort == "card" else result

    def decision(self) -> Decided:
        """At the choice that the real play has come to."""
        results, self.results = iter(self.results), []
        statement = self.waiting or next(self.walk.statements)
        while not sets(statement) or (result := next(results, None)) is not None:
            if sets(statement):
                self.walk.settle(statement, result)
            self.watcher.passed(statement, self.walk.values)
            statement = next(self.walk.statements)
        assert isinstance(statement, Choose)
        self.waiting = statement
        return self.watcher.decision(statement, self.walk.values)

    def real(self, choice: Choose, offered: Value, option: Value, dice: random.Random) -> Value:
        """The real cards of an option, at random among those that are alike."""
        if choice.how == "index":
            return option
        picked: Counter[int] = Counter()
        for lump, wanted in option if choice.how == "subset" else [(option, 1)]:
            alike = {kind: copies for kind, copies in offered if self.solved.lump_of[kind] == lump}
            picked.update(dice.sample(list(alike), wanted, counts=list(alike.values())))
        return meaning.pile(picked.items()) if choice.how == "subset" else next(iter(picked))
