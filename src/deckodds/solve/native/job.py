"""What one native count works under, and how it compiles a machine."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from deckodds.backends.llvm.expansion import SIGHTS, Kind, expansion
from deckodds.control import Control, cores
from deckodds.ir.analysis.ranges import Ranges
from deckodds.ir.expr import Expr
from deckodds.ir.program import Choose, Program
from deckodds.machine.machine import Machine
from deckodds.machine.moves import Move
from deckodds.machine.packing import Overflow, Packing
from deckodds.machine.stops import Stop
from deckodds.solve.native.exploring import Explorer, NeedsRoom
from deckodds.solve.native.graph import Graph
from deckodds.solve.native.tables import Declined

T = TypeVar("T")

_LONGEST, _LONGEST_IF_NUMERIC = 4096, 12
"""Words of an exact number."""
_SMALL = 1 << 24
"""Words of all the numbers, up to which they may be long even where bounds would do."""
_TOLERANCES = 1e-3, 1e-6, 1e-9
"""As parts of the precision."""
_WORK_PER_BYTE = 0.5
"""Of compiling a kernel's text."""


@dataclass(frozen=True)
class Job:
    program: Program
    control: Control
    precision: float | None
    """How far a bound may lie from its figure, or None if only fractions will do."""
    jobs: int | None
    packing: Packing
    room: Mapping[int, int] = field(default_factory=dict)

    def run(self, work: Callable[["Job"], T]) -> T:
        """Starts again for as long as something outgrows the room that was guessed for it."""
        job = self
        while True:
            try:
                return work(job)
            except NeedsRoom as outgrown:
                job = replace(job, room=outgrown.room)
            except Overflow:
                job = replace(job, packing=job.packing.wider())

    def explorer(
        self,
        program: Program,
        machine: Machine,
        kind: Callable[[Choose], Kind],
        doing: str,
        guides: Mapping[Choose, tuple[int, Sequence[Expr]]] | None = None,
    ) -> Explorer:
        """For a machine of this program. `guides` gives each choice's stop and state in another machine."""
        stops, guides = machine.stops.numbered, guides or {}
        if len(stops) + len(program.questions) >= SIGHTS - 1:
            raise Declined("the model is too long for native code")
        choices = {stop: choice for choice, stop in machine.choices.items()}
        guided = {stop: guides[choice] for stop, choice in choices.items() if choice in guides}

        def kind_of(stop: Stop) -> Kind:
            return kind(choices[stop.number]) if stop.number in choices else Kind.SUM if stop.asks else Kind.CHANCE

        moves = [
            Move(machine, s, tuple(guided[s.number][1]) if s.number in guided else ()) for s in stops if not s.is_last
        ]
        kinds, theirs = {stop.number: kind_of(stop) for stop in stops}, {n: stop for n, (stop, _) in guided.items()}
        lowered = expansion(self.program, machine, Ranges(program), moves, kinds, theirs, self.room)
        self.control.spend(int(len(lowered.kernel.text) * _WORK_PER_BYTE))
        return Explorer(lowered, self.room, min(self.jobs or cores(), cores()), doing)

    def most_words(self, graph: Graph) -> int:
        return (
            _LONGEST if self.precision is None else max(_LONGEST_IF_NUMERIC, min(_SMALL // (len(graph) + 1), _LONGEST))
        )

    def tolerances(self) -> Iterator[float]:
        """For `Intervals.solve`, each tighter than the last."""
        if self.precision is None:
            raise Declined("native code finds no fractions where a play can return to a state")
        return (self.precision * part for part in _TOLERANCES)
