"""Builds the working of one run."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from deckodds.answers.tally import Tally
from deckodds.control import Control, OverBudget
from deckodds.errors import LimitError
from deckodds.explain.working.cases import list_cases
from deckodds.explain.working.deal import Deal, as_deal
from deckodds.explain.working.evidence import find_evidence
from deckodds.explain.working.findings import Count, Dealt, Explained, Space, Together
from deckodds.explain.working.independence import parts_of, together
from deckodds.explain.working.measures import measure_cases
from deckodds.explain.working.probes import Prober, only
from deckodds.explain.working.rows import count_of
from deckodds.explain.working.show.blocks import working
from deckodds.explain.working.stages import find_stages
from deckodds.explain.working.waits import find_wait
from deckodds.explain.working.words import AUTHOR, Voice, Words, draw_names
from deckodds.ir.program import Draw, Given, Program
from deckodds.passes.tidy import tidy
from deckodds.render import Readable
from deckodds.render.document import Block
from deckodds.results import Result

BUDGET = 12_000_000
"""The most work that one working adds to a quick run."""
_FOR_EACH_UNIT = 3
"""What it may add for each unit of an exact run's work, since splitting a count costs more than the count."""
MOST_QUESTIONS = 12
_FEW_DRAWS = 12


@dataclass(frozen=True, repr=False)
class Working(Readable):
    """How the answers of one run come about. It prints as text."""

    result: Result
    _questions: tuple[Explained, ...]
    _together: tuple[Together, ...]

    def _blocks(self) -> Sequence[Block]:
        return list(working(self.result, self._questions))


def explain(program: Program | None, result: Result, control: Control, voice: Voice = AUTHOR) -> Working:
    """`result` answers the compiled `program`. What does not fit in the budget or the time limit is left out."""
    if program is None or result.seen_by is not None or program.has_search:
        return Working(result, tuple(map(Explained, result.answers[:MOST_QUESTIONS])), ())
    program, prober = tidy(program), Prober(control)
    answers = result.answers[:MOST_QUESTIONS]
    rows = 12 if len(answers) <= 4 else 5
    explained = []
    with control.allowing(BUDGET + _FOR_EACH_UNIT * result._work * (result.method == "exact")):
        for number, answer in enumerate(answers):
            control.report("showing the working", number / len(answers))
            with control.allowing((control.budget - control.work) * max(0.4, 0.9 / (len(answers) - number))):
                explained.append(Explained(answer))
                with suppress(LimitError), control.running():
                    explained[-1] = _question(program, number, answer, prober, rows, voice)
        joint: Sequence[Together] = ()
        with suppress(LimitError), control.running():
            joint = together(program, result.answers, prober) if result.method == "exact" else ()
    return Working(result, tuple(explained), tuple(joint))


def _question(whole: Program, number: int, answer: Tally, prober: Prober, rows: int, voice: Voice) -> Explained:
    if not answer.reached or answer.is_average:
        return Explained(answer)
    program = only(whole, [number])
    deal = as_deal(program)
    draws = [(s.taken, s.place) for s in program.statements() if isinstance(s, Draw)]
    words = Words(program, draw_names([(hand.taken, hand.places[0]) for hand in deal.hands] if deal else draws), voice)
    space = _space(deal, words, whole) if deal else None
    if not answer.exact:
        return Explained(answer, words.kinds(), space)
    count = _count(deal, answer, words, prober, rows) if deal else None
    is_long = deal and len(deal.hands) > _FEW_DRAWS and not (count and any(row.case for row in count.rows))
    stages = find_stages(program, answer, words, prober, rows) if is_long or not deal else None
    if stages and any(isinstance(s, Given) for s in program.statements()):
        stages = replace(stages, has_given=True)
    parts = parts_of(program, deal, answer, words, prober) if answer.kind == "boolean" else None
    has_steps = len(deal.hands) > 1 if deal else stages is not None
    evidence = find_evidence(program, answer, words, prober, deal is not None) if has_steps else None
    wait = find_wait(program, answer, prober) if stages and not deal else None
    return Explained(answer, words.kinds(), space, count, stages, parts, evidence, wait)


def _space(deal: Deal, words: Words, whole: Program) -> Space:
    parts = tuple(
        Dealt(
            words.drawn[hand.taken],
            tuple(sorted({place.line for place in hand.places if words.voice.lines})),
            hand.size if hand.source else None,
            hand.out_of,
            hand.ways,
        )
        for hand in deal.hands
    )
    read, drawn = (sum(isinstance(s, Draw) for s in program.statements()) for program in (deal.of, whole))
    return Space(parts, deal.total, read < drawn)


def _count(deal: Deal, answer: Tally, words: Words, prober: Prober, rows: int) -> Count | None:
    breakdown = None
    with suppress(OverBudget, LimitError):
        breakdown = list_cases(deal, words, prober.control)
    breakdown = breakdown or measure_cases(deal, answer, words, prober)
    return breakdown and count_of(breakdown, answer, deal.total, rows)
