"""The graph of a game with private hands, as one who sees everything would draw it, with what each edge shows."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from deckodds.backends.llvm.expansion import Kind, answer_stop
from deckodds.backends.llvm.keys import stop_of
from deckodds.backends.llvm.routine import Region
from deckodds.errors import LimitError, Place
from deckodds.ir import program as ir
from deckodds.ir.build import make
from deckodds.ir.expr import const
from deckodds.ir.rewrite import with_bodies
from deckodds.ir.types import RATIO, Value, plain
from deckodds.machine.machine import Machine
from deckodds.machine.states import Shortcuts
from deckodds.meter import Meter
from deckodds.solve.native.best_play import started
from deckodds.solve.native.graph import LABEL
from deckodds.solve.native.job import Job
from deckodds.solve.native.ordering import put_in_order
from deckodds.solve.native.sights import sights
from deckodds.solve.native.tables import Declined
from deckodds.solve.private.observing import offer, sight
from deckodds.solve.solved import Seen

_SMALLER = "use fewer different cards, options or rounds"
_MOST_STATES = 5_000_000
_MOST_KINDS = 1024
SIGHT_FIELDS = 4
"""For a sight: what each seat sees of it, or 0; and for an option, the offer and the seat that chooses."""


def too_large(cause: str, place: Place | None = None, hint: str = _SMALLER) -> LimitError:
    return LimitError(f"this game is too large to solve with private hands: {cause}", place, hint)


class Board:
    """States go by their positions. The players who choose have the seats 0 and 1, and their goals are questions."""

    def __init__(self, job: Job) -> None:
        self.control, self.questions = job.control, job.program.questions
        self.program = _asking_goals(job.program)
        self.machine = Machine(self.program, job.packing, Meter(job.control), Shortcuts())
        self._explore(replace(job, program=self.program))
        self.start = self.graph.position(0)
        self.shown = {
            self.graph.position(leaf): (statement, values)
            for leaf, statement, values in sights(self.graph, self.machine, self._expansion)
        }
        """The statement and the values of each sight."""
        self.players = _choosers([statement for statement, _ in self.shown.values()], self.program)
        """For each seat."""
        self.numbers: dict[Seen | None, int] = {None: 0}
        self.sights = Region(4 * SIGHT_FIELDS * (1 + max(self.shown, default=0)))
        for position, (statement, values) in self.shown.items():
            self.machine.meter.charge(20)
            seen = [sight(statement, values, player) for player in self.players] + [None] * (2 - len(self.players))
            seen.append(offer(statement, values) if isinstance(statement, ir.Choose) else None)
            seat = self.players.index(statement.player) if isinstance(statement, ir.Choose) else 0
            numbers = [self.numbers.setdefault(it, len(self.numbers)) for it in seen]
            struct.pack_into("4I", self.sights.bytes, 4 * SIGHT_FIELDS * position, *numbers, seat)

    def _explore(self, job: Job) -> None:
        if len(self.program.kinds) > _MOST_KINDS:
            raise too_large(f"it has over {_MOST_KINDS:,} kinds of card")
        explorer = job.explorer(self.program, self.machine, lambda _: Kind.MOST, "listing the game")
        self.graph, self._expansion = started(explorer, self.machine), explorer.expansion
        try:
            explorer.explore(self.graph, most=_MOST_STATES)
        except Declined as error:
            _choosers(self.program.every(ir.Choose), self.program)
            place = self._loop_of(len(self.graph) - 1)
            hint = "give every loop a bound, and " * bool(place) + _SMALLER
            raise too_large(error.message, place, hint) from None
        put_in_order(self.graph)
        if self.graph.is_cyclic:
            place = self._loop_of(self.graph.order.half(self.graph.cycles.half(0)))
            message = "a game with private hands cannot have a loop without bound, since players remember every round"
            raise LimitError(message, place, "give the loop a bound, as with `for _ in range(3)`")

    def _loop_of(self, state: int) -> Place | None:
        stops, stop = self.machine.stops.numbered, stop_of(self.graph.states.key(state))
        loops = stops[stop].loops if stop < len(stops) else ()
        return loops[-1] if loops else next((block.loop for block in self.program.blocks if block.loop), None)

    def kind(self, position: int) -> int:
        return self.graph.kinds.bytes[self.graph.order.half(position)]

    def edges(self, position: int) -> Iterator[tuple[int, int]]:
        """The target and the weight of each."""
        graph, state = self.graph, self.graph.order.half(position)
        listed = graph.edges.bytes[8 * graph.starts.half(state) : 8 * graph.starts.half(state + 1)]
        return ((to, graph.amounts.table.word(2 * (label & LABEL))) for to, label in struct.iter_unpack("2I", listed))

    def stop(self, position: int) -> int:
        return stop_of(self.graph.states.key(self.graph.order.half(position)))

    def answer(self, leaf: int) -> tuple[int, Value]:
        """The question, and its value. Those of the players' goals come after the model's own."""
        key = self.graph.states.key(self.graph.order.half(leaf))
        type = self.program.questions[question := answer_stop(stop_of(key))].type
        return question, plain(self._expansion.spelling.values(key, [type])[0], type)

    def goal(self, seat: int) -> int:
        return len(self.questions) + self.players[seat]


def _asking_goals(program: ir.Program) -> ir.Program:
    def asked(statement: ir.Statement) -> ir.Statement:
        if not isinstance(statement, ir.Goal):
            return statement
        value = statement.value if statement.value.type.sort == "ratio" else make("ratio", statement.value)
        signed = make("mul", value, const(Fraction(statement.sign), RATIO))
        return ir.Ask(len(program.questions) + statement.player, signed, statement.place)

    goals = tuple(ir.Question(name, RATIO, Place("", 0)) for name in program.players)
    return replace(
        with_bodies(program, lambda block: list(map(asked, block.body))), questions=program.questions + goals
    )


def _choosers(statements: Sequence[ir.Statement], program: ir.Program) -> list[int]:
    firsts = {s.player: s for s in reversed(statements) if isinstance(s, ir.Choose)}
    players = sorted(firsts)
    if len(players) > 2:
        message = f"with private hands at most two players can choose, and {program.players[players[2]]} is a third"
        raise LimitError(message, firsts[players[2]].place, "write that player's play as a rule, with no `choose`")
    return players
