"""Finds a play, and tells it."""

import random
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple, assert_never

from deckodds.advice import RUN, Phrase
from deckodds.control import Control
from deckodds.errors import DeckoddsError, InputError, LimitError
from deckodds.explain.decisions import Describer, option_value
from deckodds.explain.play.dealer import Event, deal
from deckodds.explain.play.guide import Solved
from deckodds.ir.analysis.sight import is_for_some
from deckodds.ir.naming import kind_names, named
from deckodds.ir.program import (
    NOBODY,
    Ask,
    Check,
    Choose,
    Draw,
    Flip,
    Given,
    Goal,
    Note,
    Program,
    Question,
    Reveal,
    Roll,
    Scan,
    audience,
)
from deckodds.ir.types import RATIO, Type, Value, plain
from deckodds.plain.facts import AVERAGES
from deckodds.render import Readable
from deckodds.render.document import Block, Column, Table, Text
from deckodds.render.numbers import decimal, percent, plural
from deckodds.render.strategy import known_value, label
from deckodds.render.values import pair_text, settings, shown
from deckodds.solve.options import NUMERIC_PRECISION

if TYPE_CHECKING:
    from deckodds.plain.engine import PlainModel

MOST_EVENTS = 1_000_000
"""How far `where` searches."""
_LARGEST_PILE_SHOWN = 15


class Step(NamedTuple):
    line: int
    source: str
    """The text of that line."""
    happens: str


@dataclass(frozen=True, repr=False)
class Play(Readable):
    """One play with real cards. It prints line by line."""

    steps: tuple[Step, ...]
    answers: Mapping[str, Any]
    """The value of each question that this play reached. For an average, the mean of those that it gave."""
    seed: int
    dealt: int
    """How many plays were dealt to find this one."""
    params: Mapping[str, Any] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    printed: tuple[str, ...] = ()
    """What the model's `print` calls gave."""
    error: DeckoddsError | None = None
    """What ended a plain play before its end."""

    def _blocks(self) -> Sequence[Block]:
        rows: list[Sequence[str]] = []
        for (line, source), steps in groupby(self.steps, lambda step: step[:2]):
            first, *others = (step.happens for step in steps)
            rows += [(str(line), source, first), *(("", "", happens) for happens in others)]
        found = f", the first that fits of {plural(self.dealt, 'play')}" if self.dealt > 1 else ""
        with_params = f", with {settings(self.params)}" if self.params else ""
        return [
            Table([Column("line", "right"), Column("model"), Column("what happens", strong=True)], rows),
            *([Text(f"It stops with an error: {self.error.message}.")] if self.error else []),
            Text(f"One play at random{found}: seed {self.seed}{with_params}.", quiet=True),
        ]


def find_play(program: Program, seed: int | None, where: str | None, control: Control) -> Play:
    """`program` is compiled for narration."""
    fits = _test(where, program.questions)
    seed = secrets.randbelow(10**9) if seed is None else seed
    dice, solved = random.Random(seed), Solved(program, control, NUMERIC_PRECISION) if program.has_choices else None
    dealt = spent = 0
    while spent < MOST_EVENTS:
        events, dealt = deal(program, dice, solved), dealt + 1
        answers = _answers(program, events or ())
        if events is not None and fits(answers):
            return Play(tuple(_Narrator(program).steps(events)), answers, seed, dealt)
        spent += 5 + len(events or ())
        control.spend(0)
        control.report("looking for a play", spent / MOST_EVENTS)
    wanted = f"has {where}" if where else "passes `given`"
    place = None if where else next(s.place for s in program.statements() if isinstance(s, Given))
    raise LimitError(f"none of {dealt:,} plays {wanted}", place, Phrase(RUN, " shows how rare that is"))


def _answers(program: Program, events: Sequence[Event]) -> dict[str, Value]:
    given: dict[Question, list[Value]] = {}
    for event in events:
        if isinstance(event.statement, Ask) and not _is_for_another_key(program, event):
            given.setdefault(program.questions[event.statement.question], []).append(event.value)
    return {
        asked.label: _mean(*map(sum, zip(*values, strict=True))) if asked.average else plain(values[0], asked.type)
        for asked, values in given.items()
    }


def _is_for_another_key(program: Program, event: Event) -> bool:
    assert isinstance(event.statement, Ask)
    return program.questions[event.statement.question].by is not None and not event.value[1]


def _mean(total: Fraction | int, times: int) -> Value:
    return plain(Fraction(total, times), RATIO)


def plain_play(model: "PlainModel", seed: int | None, where: str | None, control: Control) -> Play:
    """An error is part of the play only if its seed was asked for, since that is how one is looked into."""
    told, found, dealt, error = model.tell(seed, None if where is None else partial(_test, where), control)
    if error and (seed is None or error.code == "declined" or not told.steps):
        error.seed = found if told.steps else None
        raise error
    lines = model.text.lines
    steps = tuple(
        Step(line, lines[line - 1].strip(), "prints " * shown + happens) for line, happens, shown in told.steps
    )
    answers = {str(at): _mean(*value) if sort in AVERAGES else value for at, (value, sort) in told.answers.items()}
    params, printed = {} if error else model.survey.params, tuple(text for _, text, shown in told.steps if shown)
    return Play(steps, answers, found, dealt, params, tuple(model.warnings), printed, error)


def _test(where: str | None, asked: Sequence[Question]) -> Callable[[Mapping[str, Value]], bool]:
    """`where` is the label of a question that must be true, or LABEL=VALUE."""
    if where is None:
        return lambda _: True
    questions = {question.label: question.type for question in asked if not question.average}
    if any(question.average and where.partition("=")[0].strip() == question.label for question in asked):
        raise InputError("a play cannot be picked by an `average`", hint="use a question that `ask` asks")
    if where in questions:
        type = questions[where]
        if (type.items[1] if type.role == "maybe" else type).sort != "bool":
            raise InputError(f'"{where}" is not a yes-or-no question', hint=f'say which answer, as in "{where}=VALUE"')
        return lambda answers: bool(answers.get(where))
    for name, type in questions.items():
        before, after = where[: len(name)], where[len(name) :].lstrip()
        if before == name and after.startswith("="):
            return _equal_to(name, type, _bare(after[1:]))
    raise InputError(f"no question is labelled {where!r}", hint=f"the labels are {', '.join(map(repr, questions))}")


def _equal_to(name: str, type: Type, wanted: str) -> Callable[[Mapping[str, Value]], bool]:
    return lambda answers: name in answers and wanted in (_bare(shown(answers[name], type)), str(answers[name]))


def _bare(text: str) -> str:
    return "".join(text.casefold().replace('"', "").split())


class _Narrator:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.names = kind_names(program.kinds)
        self.describer = Describer(program)

    def steps(self, events: Sequence[Event]) -> Iterator[Step]:
        for event in events:
            if happens := self._happens(event):
                if is_for_some(statement := event.statement) and not isinstance(statement, Choose):
                    players = enumerate(self.program.players)
                    happens += ", seen by " + " and ".join(name for n, name in players if audience(statement) >> n & 1)
                yield Step(event.statement.place.line, event.statement.place.text.strip(), happens)

    def _value(self, value: Value, type: Type) -> str:
        if type.sort == "pile" and (size := sum(copies for _, copies in value)) > _LARGEST_PILE_SHOWN:
            return plural(size, "card")
        return (
            known_value(named(value, type, self.names, counts=True))
            if type.holds_cards
            else shown(plain(value, type), type)
        )

    def _happens(self, event: Event) -> str | None:
        match statement := event.statement:
            case Draw() if event.value != ():
                verb = "picks" if statement.made_up else "draws"
                cards = known_value(named(event.value, statement.taken.type, self.names, counts=True))
                cards = cards[1:-1] if statement.taken.type.sort == "pile" else cards
                return f"{verb} {cards}" + ", face down" * (statement.seen_by == NOBODY and not statement.made_up)
            case Roll() if statement.made_up and self.program.styles:
                return None
            case Roll():
                return f"rolls {event.value}"
            case Flip():
                return f"comes up {event.value}"
            case Choose():
                return self._choice(statement, event)
            case Reveal():
                return f"shows {self._value(event.value, statement.value.type)}"
            case Ask() if _is_for_another_key(self.program, event):
                return None
            case Ask():
                question = self.program.questions[statement.question]
                value = pair_text(event.value, question.of_booleans) if question.average else None
                return f'"{question.label}": {value or self._value(event.value, question.type)}'
            case Goal():
                return f"{self.program.players[statement.player]}: goal = {shown(event.value)}"
            case Note():
                values = map(self._value, event.value, (e.type for e in statement.values))
                return "; ".join(f"{name} = {value}" for name, value in zip(statement.names, values, strict=True))
            case Draw() | Scan() | Given() | Check():
                return None
        assert_never(statement)

    def _choice(self, choice: Choose, event: Event) -> str:
        assert event.decided
        decision = self.describer.outline(event.decided)
        others = sorted((option for option in decision.options if not option.share), key=lambda option: option.cost)
        rival = f"; {label(others[0].value)} would give {decimal(others[0].worth, 3)}" if others else ""
        picked = label(option_value(choice, event.offered, event.value, self.names))
        if event.decided.history is not None:
            knows = self.describer.recalled(event.decided, in_full=False)
            told = [f"{name}: {', '.join(known)}" for name, known in knows.items() if known]
            mix = ", ".join(f"{label(it.value)} {percent(it.share, 0)}" for it in decision.options if it.share)
            secretly = " in secret" * is_for_some(choice)
            return f"{decision.player}: {picked}{secretly} ({'; '.join([*told, f'takes {mix}'])})"
        return f"{decision.player}: {picked} (expecting {decimal(decision.best.worth, 3)}{rival})"
