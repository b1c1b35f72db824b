"""A parsed model, and one compilation of it from start to finish."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal, TypeAlias

from deckodds.cards import Card, Loader, fold
from deckodds.control import Control
from deckodds.errors import DeckoddsError, InputError, LimitError, Place, suggestion
from deckodds.ir.program import Ask, Block, Program, Question, reachable
from deckodds.language import calls, expressions, library, names, statements, syntax
from deckodds.language.blend import Heap, Shared
from deckodds.language.context import Compiler, Describer, Language
from deckodds.language.paths import Gone
from deckodds.language.shapes import Mismatch, Missed, ir, join
from deckodds.language.source import Source
from deckodds.language.universe import MoreCards, Universe

_LANGUAGE = Language(
    handlers=expressions.HANDLERS | statements.HANDLERS,
    builtins=library.FUNCTIONS,
    pile_methods=library.PILE_METHODS,
    call=calls.call,
    assign=names.assign,
    test=expressions.test,
)
_STACK_FRAMES = 4_000

Purpose: TypeAlias = Literal["answers", "strategy", "narration"]


@dataclass(frozen=True, slots=True)
class Compiled:
    program: Program
    params: dict[str, object]
    """Every parameter, with the value that it took."""
    warnings: tuple[str, ...]


def parse(text: str, file: str = "<model>") -> Script:
    return Script(Source(text, file))


class Script:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.tree = source.parse()
        syntax.check(self.tree, source)
        self._params = syntax.param_statements(self.tree)

    def __reduce__(self) -> tuple[type[Script], tuple[Source]]:
        return Script, (self.source,)

    def defaults(self, load: Loader | None = None) -> dict[str, object]:
        last = self.tree.body.index(self._params[-1]) + 1 if self._params else 0
        return self._run(self.tree.body[:last], {}, load, Describer(), Control()).params

    def compile(
        self,
        params: Mapping[str, object] | None = None,
        load: Loader | None = None,
        purpose: Purpose = "answers",
        control: Control | None = None,
    ) -> Compiled:
        """For a "strategy", each choice says what describes its situation. For a "narration", there are notes."""
        known = [target.id for s in self._params for target in s.targets if isinstance(target, ast.Name)]
        for name in params or ():
            if name not in known:
                hint = suggestion(str(name), known, "`") or f"declare it with `{name} = param(default)`"
                raise InputError(f"{self.source.file} has no parameter `{name}`", hint=hint)
        c = self._run(self.tree.body, params or {}, load, self._describer(purpose), control or Control())
        if c.unknown:
            raise c.unknown[0]
        _refuse_bare_twins(c)
        blocks = reachable(c.entry)
        questions = _settle_questions(c, blocks)
        kinds = tuple((card,) for card in c.universe.in_tables or c.universe.kinds)
        return Compiled(Program(blocks, kinds, questions, tuple(c.players)), c.params, tuple(c.warnings))

    def _describer(self, purpose: Purpose) -> Describer:
        if purpose == "answers":
            return Describer()
        from deckodds.language.describing import ForNarration, ForStrategy

        return ForStrategy(self.tree) if purpose == "strategy" else ForNarration(self.tree)

    def _run(
        self,
        body: Sequence[ast.stmt],
        params: Mapping[str, object],
        load: Loader | None,
        describer: Describer,
        control: Control,
    ) -> Compiler:
        cards: Sequence[Card] = ()
        steps = 0
        while True:
            c = Compiler(_LANGUAGE, self.source, self.tree, Universe(cards), load)
            c.settings, c.steps, c.describer, c.control = params, steps, describer, control
            try:
                with _errors_placed(c), suppress(Gone):
                    c.run(body)
                    library.play.require_goals(c)
                return c
            except MoreCards:
                cards, steps = list(c.universe.kinds), c.steps


@contextmanager
def _errors_placed(c: Compiler) -> Iterator[None]:
    """Gives every failure a place. A name that no card has comes first, since what follows may be its effect."""
    frames = sys.getrecursionlimit()
    sys.setrecursionlimit(max(frames, _STACK_FRAMES))
    try:
        yield
    except (DeckoddsError, Mismatch, RecursionError) as error:
        if c.unknown:
            raise c.unknown[0] from None
        if isinstance(error, Missed):
            raise c.error(f"this cannot be read any more: {error}", "read it through that list") from None
        if isinstance(error, Mismatch):
            raise c.error(f"these values must have one type, but there are {error}") from None
        if isinstance(error, RecursionError):
            raise LimitError("the model is nested too deeply", c.place, "split it into steps") from None
        kind = LimitError if isinstance(error, LimitError) else InputError
        raise kind(error.message, error.place or c.place, error.hint, code=error.code) from None
    finally:
        sys.setrecursionlimit(frames)


def _refuse_bare_twins(c: Compiler) -> None:
    with_attributes = {fold(card.name): card for card in c.universe.kinds if card.attributes}
    for name, place in c.bare_names.items():
        if twin := with_attributes.get(fold(name)):
            listed = ", ".join(f"`{attribute}`" for attribute, _ in twin.attributes)
            message = f'"{name}" has {listed} elsewhere, but is listed bare here, which makes a different card'
            raise InputError(
                message, place, "make it with `cards(...)` and the same attributes, or `take` it from its pile"
            )


def _settle_questions(c: Compiler, blocks: Sequence[Block]) -> tuple[Question, ...]:
    """Numbers the questions that can be reached, and gives all the answers to each one type."""
    sites: dict[int, list[tuple[Block, int, Ask]]] = {}
    for block in blocks:
        for position, ask in enumerate(block.body):
            if isinstance(ask, Ask):
                sites.setdefault(ask.question, []).append((block, position, ask))
    if not sites:
        hint = 'end it with `ask("label", value)`'
        raise c.dead_end or InputError("the model asks no question", Place(c.source.file, 1), hint)
    heap, labels = Heap({}, Shared()), list(c.labels)
    questions: list[Question] = []
    for label, asks in sorted(sites.items()):
        try:
            shape = reduce(join, [c.asked[ask] for _, _, ask in asks])
        except Mismatch as mismatch:
            raise InputError(
                f'"{labels[label]}" must have one type, but can be {mismatch}', asks[-1][2].place
            ) from None
        for block, position, ask in asks:
            value = ask.value if c.asked[ask] == shape else heap.pack(heap.unpack(ask.value, c.asked[ask]), shape)
            block.body[position] = replace(ask, question=len(questions), value=value)
        questions.append(Question(labels[label], ir(shape, ("maybe", "list")), asks[0][2].place))
    return tuple(questions)
