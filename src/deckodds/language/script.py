"""A parsed model, and one compilation of it from start to finish."""

import ast
import math
import sys
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal, TypeAlias, get_args

from deckodds.cards import Loader
from deckodds.errors import DeckoddsError, InputError, LimitError, Place
from deckodds.ir.analysis.sight import has_secrets, hidden_picks
from deckodds.ir.averages import keyed_last
from deckodds.ir.expr import Expr
from deckodds.ir.program import NOBODY, Ask, Block, Draw, Program, Question, Roll, reachable
from deckodds.ir.types import BOOL
from deckodds.language import arithmetic, calls, comparisons, expressions, library, names, statements
from deckodds.language.blend import Heap, Shared
from deckodds.language.context import Compiler, Describer, Language
from deckodds.language.paths import Gone
from deckodds.language.privacy import settle_audiences
from deckodds.language.shapes import Mismatch, ir, join
from deckodds.language.source import Source
from deckodds.language.state import Outline, Shortcut
from deckodds.language.universe import StartAgain, Universe
from deckodds.model_text import ModelText
from deckodds.spelling import check_given_decks, refuse_bare_twins

_LANGUAGE = Language(
    handlers=expressions.HANDLERS | statements.HANDLERS,
    builtins=library.FUNCTIONS,
    pile_methods=library.PILE_METHODS,
    call=calls.call,
    assign=names.assign,
    test=expressions.test,
    operate=arithmetic.operate,
    compare=comparisons.compare,
)
_STACK_FRAMES = 4_000

Purpose: TypeAlias = Literal["answers", "strategy", "narration"]


@dataclass(frozen=True, slots=True)
class Compiled:
    program: Program
    params: dict[str, object]
    """Every parameter, with the value that it took."""
    warnings: tuple[str, ...]
    rolled: dict[Hashable, Expr]
    """The roll that picks each `OneOf`: by its parameter's name, or in an `OpenDeck` by that and its card."""


def parse(text: str, file: str = "<model>") -> "Script":
    return script_of(ModelText(text, file))


def script_of(text: ModelText) -> "Script":
    return Script(Source(text))


@dataclass(frozen=True)
class Script:
    source: Source

    def defaults(self, load: Loader | None = None) -> dict[str, object]:
        body = self.source.tree.body
        last = max(map(body.index, self.source.params), default=-1)
        return self._run(body[: last + 1], {}, load, Describer()).outline.params

    def compile(
        self,
        params: Mapping[str, object] | None = None,
        load: Loader | None = None,
        purpose: Purpose = "answers",
        patience: float = math.inf,
    ) -> Compiled:
        """For a "strategy", each choice says what describes its situation. For a "narration", there are notes."""
        self.source.require_params(params or ())
        c = self._run(self.source.tree.body, params or {}, load, self._describer(purpose), patience)
        universe, outline = c.universe, c.outline
        with _declining(c):
            if universe.unknown:
                raise universe.unknown[0]
            refuse_bare_twins(universe.kinds, universe.bare_names)
            outline.warnings |= dict.fromkeys(check_given_decks(universe.given, universe.in_play, universe.sought))
            blocks = reachable(c.entry)
            kinds = tuple((card,) for card in universe.in_tables or universe.kinds)
            if outline.keyed:
                library.averages.spread_keys(c, blocks)
            questions, styles = _settle_questions(c, blocks), library.players.styles_in_play(c)
            program = Program(blocks, kinds, questions, tuple(outline.players), styles)
        hidden = hidden_picks(program, outline.picks) if outline.picks and has_secrets(program) else set()
        for block in blocks if hidden else ():
            block.body = [
                replace(s, seen_by=NOBODY) if isinstance(s, Draw | Roll) and s in hidden else s for s in block.body
            ]
        settle_audiences(program, outline.gone_through)
        if purpose != "narration":  # A sample play tells each value where it is given.
            program = library.averages.with_averages(c, program)
        return Compiled(program, outline.params, tuple(outline.warnings), outline.rolled)

    def _describer(self, purpose: Purpose) -> Describer:
        if purpose == "answers":
            return Describer()
        from deckodds.language.describing import ForNarration, ForStrategy

        return (ForStrategy if purpose == "strategy" else ForNarration)(self.source.tree)

    def _run(
        self,
        body: Sequence[ast.stmt],
        params: Mapping[str, object],
        load: Loader | None,
        describer: Describer,
        patience: float = math.inf,
    ) -> Compiler:
        universe, steps, is_classic = Universe(load), 0, self.source.is_classic
        shortcuts = frozenset(get_args(Shortcut))
        while True:
            language = _LANGUAGE if is_classic else _ordinary()
            c = Compiler(language, self.source, universe, Outline(params, shortcuts=shortcuts), describer)
            c.effort.steps, c.effort.patience = steps, patience
            try:
                with _declining(c), _errors_placed(c), suppress(Gone):
                    c.run(body)
                    library.players.require_goals(c)
                return c
            except StartAgain:
                universe, steps = Universe(load, universe), c.effort.steps
            except InputError:
                if is_classic and c.outline.is_beyond_classic:
                    is_classic = False
                elif c.outline.taken:
                    shortcuts -= {min(c.outline.taken)}
                else:
                    raise
                universe, steps = Universe(load), c.effort.steps


def _ordinary() -> Language:
    from deckodds.language.ordinary.grammar import LANGUAGE

    return LANGUAGE


def _declining(c: Compiler) -> AbstractContextManager[None]:
    if c.language.is_classic:
        return nullcontext()
    from deckodds.language.ordinary.grammar import declining

    return declining(c)


@contextmanager
def _errors_placed(c: Compiler) -> Iterator[None]:
    """Gives every failure a place. A name that no card has comes first, since what follows may be its effect."""
    frames = sys.getrecursionlimit()
    sys.setrecursionlimit(max(frames, _STACK_FRAMES))
    try:
        yield
    except (DeckoddsError, Mismatch, RecursionError) as error:
        if c.universe.unknown:
            raise c.universe.unknown[0] from None
        if isinstance(error, Mismatch) and error.hint:
            raise c.error(error.why, error.hint) from None
        if isinstance(error, Mismatch):
            raise c.error(f"these values must have one type, but there are {error}") from None
        if isinstance(error, RecursionError):
            raise LimitError("the model is nested too deeply", c.place, "split it into steps") from None
        kind = LimitError if isinstance(error, LimitError) else InputError
        raise kind(error.message, error.place or c.place, error.hint, code=error.code) from None
    finally:
        sys.setrecursionlimit(frames)


def _settle_questions(c: Compiler, blocks: Sequence[Block]) -> tuple[Question, ...]:
    """Numbers the questions that can be reached, and gives all the answers to each one type."""
    sites: dict[int, list[tuple[Block, int, Ask]]] = {}
    for block in blocks:
        for position, ask in enumerate(block.body):
            if isinstance(ask, Ask):
                sites.setdefault(ask.question, []).append((block, position, ask))
    if not sites:
        hint = 'end it with `ask("label", value)`'
        raise c.outline.dead_end or InputError("the model asks no question", Place(c.source.file, 1), hint)
    heap, labels = Heap({}, Shared()), list(c.outline.labels)
    questions: list[Question] = []
    numbers = {labels[label]: label for label in sorted(sites)}
    bare = (Question(label, BOOL, sites[n][0][2].place, by=c.outline.by.get(label)) for label, n in numbers.items())
    for question in keyed_last(bare):
        asks = sites[label := numbers[question.label]]
        library.averages.refuse_mixed(c, labels[label], [ask for _, _, ask in asks])
        try:
            shape = reduce(join, [c.outline.asked[ask] for _, _, ask in asks])
        except Mismatch as mismatch:
            raise InputError(
                f'"{labels[label]}" must have one type, but can be {mismatch}', asks[-1][2].place
            ) from None
        for block, position, ask in asks:
            own = c.outline.asked[ask]
            value = ask.value if own == shape else heap.pack(heap.unpack(ask.value, own), shape)
            block.body[position] = replace(ask, question=len(questions), value=value)
        averaged = [c.outline.averaged[ask] for _, _, ask in asks if ask in c.outline.averaged]
        question = replace(question, type=ir(shape, ("maybe", "list")))
        questions.append(replace(question, average=True, of_booleans=all(averaged)) if averaged else question)
    return tuple(questions)
