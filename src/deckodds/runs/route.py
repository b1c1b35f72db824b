"""Answers a model at one point, by the engine that suits it. `docs/architecture.md` says which is tried when."""

from __future__ import annotations

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from deckodds.control import Control
from deckodds.errors import DeckoddsError, InputError
from deckodds.ir.program import Program
from deckodds.ir.styles import Style
from deckodds.language.script import Compiled
from deckodds.language.state import Impatient
from deckodds.results import Result
from deckodds.runs.dressing import as_result, described
from deckodds.runs.params import Point
from deckodds.runs.source import Source, either, final, reason
from deckodds.solve.method import Advice, solve
from deckodds.solve.options import Options
from deckodds.solve.solved import Simulated

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from deckodds.plain.engine import PlainModel, Trials

_PATIENCE = 40_000
"""The compiler's steps, of which these take about a second, after which a model may be better left to `typed`."""


def answer(
    source: Source, point: Point, options: Options, control: Control, executor: Executor | None, time_share: float
) -> Result:
    start, route = time.perf_counter(), _Route(source, point, options, control, executor, time_share)
    work_before = control.work
    with control.running():
        result = either(options.engine, route.by_compiler, route.by_python)
        if options.verify and result.engine == "compiled":
            from deckodds.runs.verify import verified

            result = verified(result, source.plain(point.values), options, control, executor)
    return replace(
        result,
        params={**result.params, **point.files},
        _work=control.work - work_before,
        seconds=source.parse_seconds + time.perf_counter() - start,
        warnings=(*source.warnings, *point.warnings, *result.warnings),
    )


@dataclass
class _Route:
    source: Source
    point: Point
    options: Options
    control: Control
    executor: Executor | None
    time_share: float
    ran_plain: DeckoddsError | None = None
    """What kept a simulation from `typed`."""

    @cached_property
    def model(self) -> PlainModel:
        return self.source.plain(self.point.values)

    @cached_property
    def typed(self) -> Trials | DeckoddsError:
        from deckodds.typed.running import native_trials

        try:
            return native_trials(self.model)
        except DeckoddsError as error:
            if error.code in ("declined", "no native code"):
                return error
            raise

    def by_compiler(self) -> Result:
        made = self._compiled()
        with final():
            try:
                advice = Advice(self._is_hopeless, self._simulated)
                solved = solve(made.program, self.options, self.control, self.executor, self.time_share, advice)
            except InputError as error:
                raise self._with_seed(error, made.program) from None
        result = as_result(solved, made.program, self.options)
        return replace(
            result, params=made.params, warnings=(*made.warnings, *self._near_misses(made.program), *result.warnings)
        )

    def _near_misses(self, program: Program) -> Iterable[str]:
        if self.source.is_classic:
            return ()
        from deckodds.plain.review import Spelling

        return Spelling(self.source.parsed).near_misses([card for kind in program.kinds for card in kind])

    def _compiled(self) -> Compiled:
        script, values, load = self.source.script, self.point.values, self.source.load
        if not self.options.must_count and not self.options.strategy and not self.source.has_players:
            try:
                return script.compile(values, load, patience=_PATIENCE)
            except Impatient:
                if self._is_typed() and (self.options.method == "simulate" or self.model.is_vast):
                    raise InputError("the compiler would take long", code="declined") from None
        return script.compile(values, load, "strategy" if self.options.strategy else "answers")

    def _is_typed(self) -> bool:
        with suppress(DeckoddsError):
            return not isinstance(self.typed, DeckoddsError)
        self.control.keep_time()
        return False

    def _is_hopeless(self, program: Program) -> bool:
        with suppress(DeckoddsError):
            return program.is_whole_game and self.model.is_vast
        return False

    def _simulated(self, program: Program) -> Simulated | None:
        """The compiler's own simulator copies a list at each change, which is slow in a whole game."""
        if not program.is_whole_game or not self._is_typed():
            return None
        return self.model.simulate(self._trials(), self.options, self.control, self.executor)

    def _with_seed(self, error: InputError, program: Program) -> InputError:
        is_pythons = error.code in (None, "assertion") or (error.code == "runs out" and not self.source.is_classic)
        if is_pythons and error.place and error.seed is None and not program.has_choices:
            with suppress(DeckoddsError):
                met = self.model.first_fault()
                if met and met.place and met.place.line == error.place.line:
                    return met if isinstance(met, InputError) and error.code == "assertion" else _seeded(error, met)
        return error

    def by_python(self, why: DeckoddsError | None) -> Result:
        model, options = self.model, self.options
        if options.strategy and model.survey:  # A choice would have ended the survey.
            raise InputError("nobody chooses in this model, so it has no strategy")
        if options.engine == "compiled" and why:
            if options.must_count:
                raise _not_compiled(why)
            if isinstance(self.typed, DeckoddsError):
                raise _not_compiled(self.typed)
            options = replace(options, method="simulate")
        counting = replace(options, method="exact") if options.must_count else options
        solved = model.solve(counting, self.control, self.executor, self.time_share, self._trials)
        result = as_result(solved, options=options)
        result = replace(result, params=model.survey.params, warnings=(*model.warnings, *result.warnings))
        result = replace(result, players=described(dict.fromkeys(model.pickers, Style("random"))))
        if why and isinstance(solved, Simulated) and not self.ran_plain:
            return result
        return replace(result, engine="plain", why_plain=reason(self.ran_plain or why) if why else None)

    def _trials(self) -> Trials:
        from deckodds.plain.engine import Trials

        if self.options.engine != "plain":
            if not isinstance(self.typed, DeckoddsError):
                return self.typed
            self.ran_plain = self.typed
        return Trials(self.model)


def _seeded(error: InputError, met: DeckoddsError) -> InputError:
    error.seed = met.seed
    return error


def _not_compiled(why: DeckoddsError) -> DeckoddsError:
    hint = why.hint or "leave the engine out, and this runs as plain Python"
    return type(why)(why.message, why.place, hint, code="not compiled")
