"""Cuts a program into slices, and counts each by the cheapest way that works.

Every decision rests on estimates and on work done, never on the clock, so a model goes the same way on every machine.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial

from deckodds.answers.bounds import Bounded
from deckodds.control import Control
from deckodds.errors import LimitError
from deckodds.ir.analysis.chains import is_one_deal
from deckodds.ir.expr import Expr
from deckodds.ir.program import Ask, Check, Choose, Program, sets
from deckodds.ir.types import Value
from deckodds.machine.liveness import Liveness
from deckodds.machine.timeline import Timeline
from deckodds.passes.burn import skip_burns
from deckodds.passes.curves import Curve, find_curves
from deckodds.passes.lump import lump
from deckodds.passes.split import Slice, Splitter, checks_first
from deckodds.passes.tidy import drop_sure_checks, tidy
from deckodds.solve.by_cases import ByCases
from deckodds.solve.by_endings import ByEndings
from deckodds.solve.by_hands import ByHands
from deckodds.solve.candidates import Candidate, Candidates, Method, Numeric, Peers
from deckodds.solve.race import race
from deckodds.solve.solved import Counted, Decided

PASSES = ("lump", "scalarise", "split", "observe", "scan", "seats", "symmetry", "enumerate", "graph", "narrow", "end")
"""What `count` can be told to do without. None of them changes an answer."""
_FEW_HANDS = 2_000


@dataclass(frozen=True, slots=True)
class CountedSlice:
    """What one slice gave, and how it was counted."""

    chances: dict[int, dict[Value, Fraction]]
    """For each of its questions."""
    opening: tuple[Decided, ...]
    decisions: tuple[Decided, ...]
    program: Program
    """As it was counted. Its kinds show which cards were treated as alike."""
    method: Method
    peers: Peers
    work: int
    """Including that of the ways that it overtook."""
    bounded: Mapping[int, Bounded]
    warnings: tuple[str, ...]


def count(
    program: Program,
    control: Control,
    *,
    off: frozenset[str] = frozenset(),
    jobs: int | None = None,
    numeric: Numeric | None = None,
) -> Counted:
    """Every question of a compiled program. Raises `InputError`, `LimitError` or `OverBudget`.

    Even where `numeric` allows bounds, answers are fractions if those come as easily.
    """
    assert off.issubset(PASSES), f"there is no such pass: {sorted(off.difference(PASSES))}"
    records = count_slices(program, control, off, jobs, numeric)
    chances = {question: found for record in records for question, found in record.chances.items()}
    finest = max(records, key=lambda record: len(record.program.kinds))
    return Counted(
        tuple([chances.get(n, {}) for n in range(len(program.questions))]),
        finest.opening,
        finest.decisions,
        tuple(dict.fromkeys(warning for record in records for warning in record.warnings)),
        bounded={question: found for record in records for question, found in record.bounded.items()},
    )


def count_slices(
    program: Program, control: Control, off: frozenset[str], jobs: int | None, numeric: Numeric | None = None
) -> list[CountedSlice]:
    """Counts a compiled program. Each question that some play asks is in exactly one record."""
    planner = _Planner(off, jobs, numeric)
    program = drop_sure_checks(tidy(program))
    wants_strategy = any(isinstance(s, Choose) and s.knows for s in program.statements())
    if "split" in off or wants_strategy or len(_wanted(program)) < 2:
        return _count(planner.candidates(planner.lumped(program)), control)
    curves = [(curve, candidates) for curve in find_curves(program) if (candidates := planner.curve_candidates(curve))]
    on_curves = {question for curve, _ in curves for question in curve.questions}
    records: list[CountedSlice] = []
    if _wanted(program) - on_curves:
        splitter = Splitter(planner.lumped(program))
        for family in splitter.families(without=on_curves):
            records += planner.count_family(splitter, family, control)
    for curve, candidates in curves:
        (record,) = _count(candidates, control)
        records.append(replace(record, chances=curve.answers(record.chances[0])))
    # Lumping may show that nothing is asked.
    return records or _count(planner.candidates(planner.lumped(program)), control)


def _wanted(program: Program) -> set[int | None]:
    """The questions that are asked, and None if there are Checks."""
    return {s.question if isinstance(s, Ask) else None for s in program.statements() if isinstance(s, Ask | Check)}


def _count(candidates: Candidates, control: Control, apart: "_Apart | None" = None) -> list[CountedSlice]:
    before = control.work
    more = [Candidate("apart", candidates.program, apart.run)] if apart else []
    if "split" not in candidates.off:
        # A case is too small to be worth compiling.
        by_cases = ByCases(candidates.with_piles, partial(_chances, candidates, {"enumerate", "graph"}))
        more.insert(0, Candidate("cases", candidates.program, by_cases.run, is_promising=by_cases.lumps_well))
    if "narrow" not in candidates.off:
        by_hands = ByHands(candidates.with_piles, partial(_chances, candidates, {"narrow"}))
        more.insert(0, Candidate("cases", candidates.program, by_hands.run, is_promising=lambda: True))
    if "end" not in candidates.off:
        by_endings = ByEndings(candidates.with_piles, partial(_chances, candidates, {"end", "narrow", "scan"}))
        more.append(Candidate("cases", candidates.program, by_endings.run))
    candidate, counted = race(candidates, control, more)
    if apart and candidate.method == "apart":
        return apart.records
    chances = {question: counted.chances[question] for question in _wanted(candidates.program) if question is not None}
    how = candidate.program, candidate.method, candidate.peers, control.work - before
    bounded = {question: found for question, found in counted.bounded.items() if question in chances}
    return [CountedSlice(chances, counted.opening, counted.decisions, *how, bounded, counted.warnings)]


def _chances(
    candidates: Candidates, off: set[str], program: Program, control: Control
) -> dict[int, dict[Value, Fraction]]:
    records = count_slices(program, control, candidates.off | off, candidates.jobs)
    return {question: found for record in records for question, found in record.chances.items()}


class _Apart:
    """Counts slices one by one, the smallest first. After running out of budget it goes on where it stopped."""

    def __init__(
        self, whole: Candidates, slices: Sequence[Slice], candidates_of: Callable[[Sequence[Slice]], Candidates]
    ) -> None:
        self.whole = whole
        self.waiting = checks_first([piece] for piece in sorted(slices, key=lambda piece: piece.bulk))
        self.candidates_of = candidates_of
        self.records: list[CountedSlice] = []

    def run(self, control: Control) -> Counted:
        """The answers are in `records`."""
        if self._is_futile:
            raise LimitError("one of these questions costs as much as all")
        while self.waiting:
            with control.allowing((control.budget - control.work) / len(self.waiting)):
                self.records += _count(self.candidates_of(self.waiting[0]), control)
            del self.waiting[0]
        return Counted(())

    @cached_property
    def _is_futile(self) -> bool:
        """Whether the largest slice goes round the same loop as the whole, and holds as much on the way."""
        whole = self.whole.program
        if not whole.has_loops:
            return False
        largest = self.candidates_of([max((piece for (piece,) in self.waiting), key=lambda piece: piece.bulk)]).program
        return len(largest.kinds) == len(whole.kinds) and _held(largest) == _held(whole)


def _held(program: Program) -> list[int]:
    """How many values a state holds at each draw, roll or choice."""
    timeline = Timeline(program)
    needs = Liveness(program, timeline, {}, scored=False)
    stops = ((block, n) for block in program.blocks for n, statement in enumerate(block.body) if sets(statement))
    return [len(timeline.essential(needs.before[stop])) for stop in stops]


class _Planner:
    def __init__(self, off: frozenset[str], jobs: int | None, numeric: Numeric | None) -> None:
        self.off = off
        self.jobs = jobs
        self.numeric = numeric

    def lumped(self, program: Program) -> Program:
        return program if "lump" in self.off else lump(program)

    def candidates(self, program: Program) -> Candidates:
        return Candidates(program if "split" in self.off else skip_burns(program), self.off, self.jobs, self.numeric)

    def curve_candidates(self, curve: Curve) -> Candidates | None:
        """None where the questions may do better by themselves, with hands of known size."""
        candidates = Candidates(self.lumped(curve.program), self.off, self.jobs)
        few = math.comb(len(candidates.program.kinds) + max(curve.sizes), max(curve.sizes)) < _FEW_HANDS
        return candidates if few or candidates.scans_everything else None

    def count_family(self, splitter: Splitter, family: list[Slice], control: Control) -> list[CountedSlice]:
        """Listing pays once for shared draws if their questions go together. A scan pays for each hand it reads."""
        candidates_of = partial(self._cut, splitter)
        by_hands: dict[frozenset[Expr], list[Slice]] = {}
        for piece in family:
            by_hands.setdefault(piece.chances, []).append(piece)
        groups, largest = [family], None
        if len(by_hands) > 1 and is_one_deal(splitter.program):
            candidates = candidates_of(by_hands[family[0].chances])
            if candidates.scans_everything:
                groups, largest = checks_first(by_hands.values()), candidates
        records: list[CountedSlice] = []
        for group in groups:
            candidates = largest if largest and group[0] is family[0] else candidates_of(group)
            several = sum(not piece.checks for piece in group) > 1
            records += _count(candidates, control, _Apart(candidates, group, candidates_of) if several else None)
        return records

    def _cut(self, splitter: Splitter, slices: Sequence[Slice]) -> Candidates:
        program = splitter.cut(slices)
        return self.candidates(program if program is splitter.program else self.lumped(program))
