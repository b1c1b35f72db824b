"""The ways to count one slice."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal, NamedTuple, TypeAlias

from deckodds.control import Control
from deckodds.ir.analysis.chains import is_one_deal
from deckodds.ir.analysis.sight import has_secrets
from deckodds.ir.program import Draw, Program
from deckodds.machine.states import Shortcuts
from deckodds.meter import Meter
from deckodds.passes.caps import cap_counters
from deckodds.passes.doubles import drop_doubles
from deckodds.passes.scalarise import scalarise
from deckodds.passes.tails import keep_tails
from deckodds.solve.solved import Counted
from deckodds.solve.states.goals import Goals
from deckodds.solve.states.listing import count_states

Method: TypeAlias = Literal["list", "scan", "enumerate", "graph", "apart", "cases"]
Peers: TypeAlias = tuple[tuple[tuple[int, ...], ...], ...]
"""Sets of blocks of kinds that are treated as interchangeable."""

_MOST_NATIVE_WORK = 10**12
_NATIVE_LEAD = 24
"""Native code is at least so many times as fast for each state."""
_MANY_HANDS = 100_000
_USUAL_HAND = 5


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    method: Method
    program: Program
    run: Callable[[Control], Counted]
    peers: Peers = ()
    work: int = 0
    """About what it costs, where that can be told beforehand."""
    is_promising: Callable[[], bool] = lambda: False
    """Whether it has far fewer states than the whole would have."""


class Numeric(NamedTuple):
    """Says that bounds will do."""

    precision: float
    """How far each may lie from its figure."""
    patience: float = 0
    """The work that fractions are still worth once bounds are known."""


class Candidates:
    """For a tidy, lumped program. Each way is worked out, and its code loaded, only when it is asked for."""

    def __init__(self, program: Program, off: frozenset[str], jobs: int | None, numeric: Numeric | None = None) -> None:
        self.with_piles = program
        self.program = program if "scalarise" in off else cap_counters(scalarise(keep_tails(program)))
        self.off = off
        self.jobs = jobs
        self.numeric = numeric

    @cached_property
    def first(self) -> Candidate:
        """The likeliest to be best. Outside one deal a scan is set up anew for each state, so it needs big hands."""
        promising = is_one_deal(self.program) or _most_hands(self.program) > _MANY_HANDS
        return (promising and self.scan) or self.listing

    @property
    def scans_everything(self) -> bool:
        return self.first.method == "scan" and not self.first.program.every(Draw)

    @cached_property
    def listing(self) -> Candidate:
        return self._listing("list", self._for_listing)

    @cached_property
    def _for_listing(self) -> list[Program]:
        """Scalarising can hide a symmetry, so the program from before it is tried as well."""
        programs = list(dict.fromkeys([self.program, self.with_piles]))
        return programs if "scalarise" in self.off else list(map(drop_doubles, programs))

    @cached_property
    def scan(self) -> Candidate | None:
        if "scan" in self.off or not self.program.every(Draw):
            return None
        from deckodds.solve.folds import find_scans

        scanned = find_scans(self.program, seats="seats" not in self.off)
        return None if scanned is self.program else self._listing("scan", [scanned])

    @cached_property
    def enumeration(self) -> Candidate | None:
        if "enumerate" in self.off:
            return None
        from deckodds.solve import enumeration

        work = enumeration.work(self.program)
        if work is None or work > _MOST_NATIVE_WORK:
            return None
        return Candidate(
            "enumerate", self.program, partial(enumeration.enumerate_deals, self.program, jobs=self.jobs), (), work
        )

    @cached_property
    def graph(self) -> Candidate | None:
        """The native solver. Its `work` is only what it takes to begin."""
        from deckodds.solve.native.suiting import suits, work_to_begin

        program = self._for_listing[0]
        if "graph" in self.off or not suits(program):
            return None

        def run(control: Control) -> Counted:
            from deckodds.solve.native.counting import count_natively

            return count_natively(program, control, self.numeric.precision if self.numeric else None, self.jobs)

        return Candidate("graph", program, run, (), work_to_begin(program))

    @cached_property
    def graph_is_faster(self) -> bool:
        """Whether the first way lists much the same states as the native solver, which knows no symmetry."""
        first, program = self.first, self.program
        if first.method != "list" or not (program.has_loops or program.has_choices):
            return False
        peers = first.peers
        if program.has_choices and not has_secrets(program) and self._may_be_symmetric(first.program):
            from deckodds.solve.symmetry import payoff_peers

            peers = payoff_peers(Goals(first.program, {}).program)
        return math.prod(math.factorial(len(blocks)) for blocks in peers) <= _NATIVE_LEAD

    def _may_be_symmetric(self, program: Program) -> bool:
        return "symmetry" not in self.off and len(program.kinds) > 2 and bool(program.every(Draw))

    def _listing(self, method: Method, programs: Sequence[Program]) -> Candidate:
        """Lists the states of whichever of these equivalent programs has the most symmetry, or else of the first."""
        plain, observe = programs[0], "observe" not in self.off
        if self._may_be_symmetric(plain):
            if plain.has_choices:
                run = partial(count_states, plain, observe=observe, for_payoffs=_symmetric_payoffs)
                return Candidate(method, plain, run)
            from deckodds.solve.symmetry import WEAKEST, find_symmetry

            best = max(filter(None, map(find_symmetry, programs)), key=lambda found: found.strength, default=None)
            if best and best.strength > WEAKEST:
                return Candidate(
                    method, best.program, partial(best.solve, observe=observe), tuple(map(tuple, best.peers))
                )
        return Candidate(method, plain, partial(count_states, plain, observe=observe))


def _symmetric_payoffs(program: Program, shortcuts: Shortcuts, meter: Meter) -> Shortcuts:
    from deckodds.solve.symmetry import payoff_shortcuts

    return payoff_shortcuts(program, shortcuts, meter)


def _most_hands(program: Program) -> int:
    """About how many different hands the largest draw has."""
    size = max([draw.count.data if draw.count.known else _USUAL_HAND for draw in program.every(Draw)], default=0)
    return math.comb(len(program.kinds) + size, size) if size > 0 else 1
