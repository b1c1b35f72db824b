"""The search at one choice: so many plays from here to the end, each of which learns from those before."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import reduce
from typing import Any

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD, Header
from deckodds.backends.llvm.moving import Scope
from deckodds.backends.llvm.play import Frame
from deckodds.backends.llvm.reals import Real
from deckodds.backends.llvm.sampler import Sampler
from deckodds.backends.llvm.search.digests import digest, mixed
from deckodds.backends.llvm.search.replay import Replay
from deckodds.backends.llvm.search.sights import Offer, Records, Sight, of_event
from deckodds.backends.llvm.search.situations import Situations
from deckodds.backends.llvm.search.tree import Tree
from deckodds.backends.llvm.search.walker import MOST_OPTIONS, Walker
from deckodds.backends.llvm.values import Native
from deckodds.backends.llvm.variables import Variable
from deckodds.errors import LimitError
from deckodds.ir.analysis.sight import has_private_hands
from deckodds.ir.program import Choose, Draw, Flip, Program, Roll
from deckodds.ir.styles import MOST_THINK
from deckodds.ir.types import PILE
from deckodds.machine.machine import Machine
from deckodds.machine.moves import Move

_MOST_SITUATIONS, _FEW_SITUATIONS = 1024, 8
_REPLAYS_PER_PLAY, _MOST_REPLAYS = 20, 1_000_000
_BY_CHANCE = 1_000
"""If so many replays find too few situations, those after them mend a guess."""
_LENIENCE = 6
"""A search's work counts so many halvings less towards the limit on one play."""


class _Phase(IntEnum):
    REPLAY = 0
    TREE = 1
    RANDOM = 2


class Ahead(Walker):
    """Its program asks for the goal of each seat, and nothing else."""

    def __init__(self, frame: Frame, sampler: Sampler, program: Program, machine: Machine) -> None:
        super().__init__(frame, sampler, program, machine, {})
        code, self.program = self.code, program
        self.players = sorted({choice.player for choice in program.every(Choose)})
        self.is_private, hides = has_private_hands(program), machine.needs.hides
        think, seats = max(style.think or 0 for style in program.styles.values()), len(self.players)
        self.start, self.done = code.label(), code.label()
        self.seat, self.think = Cell(code, None, 0, seats - 1), Cell(code, None, 1, MOST_THINK)
        self.options_at_root, self.decided = Cell(code, None, 1, MOST_OPTIONS), Cell(code, None, 0, MOST_OPTIONS)
        self.records = Records(self.memory, self.players) if hides else None
        self._replay = Replay(self, self.records, self.seat) if self.records else None
        self._histories = [Cell(code, 0) for _ in range(seats if hides else 1)]
        """For each seat, a digest of its record. Where nothing is hidden, one of the goals that were stated."""
        self.situations = Situations(self, self._histories, min(think, _MOST_SITUATIONS) if hides else 1)
        self._tree = Tree(code, seats, think, shares_worths=not self.is_private)
        self._phase, self._goals = Cell(code, None, 0, max(_Phase)), [code.buffer(WORD) for _ in range(seats)]
        self._spent, self._searches = Cell(code, None), Cell(code, 0)

    def write(self) -> None:
        """From `start`, to `done`. Where nothing is hidden, `situations` must have the one that there is."""
        code, plays, before = self.code, Cell(self.code, None, 0, MOST_THINK), Cell(self.code, None)
        code.start(self.start)
        code.place = None
        before.set(code.work.get())
        self._spent.set(0)
        self._searches.add(1)
        stream = self.sampler.step_aside(self._searches.get())  # The deal is then the same however long they think.
        if self._replay:
            self._find_situations(self._replay)
        self._tree.clear()
        plays.set(0)
        next_play, finished = code.enter(), code.label()
        self._count_work()
        code.jump_if(plays.get() >= self.think.get(), finished)
        plays.add(1)
        self._phase.set(_Phase.TREE.value)
        self._tree.begin_play()
        for goal in self._goals:
            code.store(goal, 0)
        self.situations.enter_one()
        super().write()
        for stop in (stop for stop in self.machine.stops.numbered if stop.is_last):
            code.start(self.labels[stop.number])
            if self._replay:
                code.jump_if(self._is(_Phase.REPLAY), self._replay.over)
            if stop.kind == "end":
                with code.weighing(1):
                    self._tree.learn(self._goals, plays.get())
            code.jump(next_play)
        code.start(finished)
        self.decided.set(self._tree.decided(self.seat.get(), self.options_at_root.get()))
        code.increase(code.header(Header.WORK), self._spent.get())
        code.work.set(before.get().raw("add", self._spent.get() >> _LENIENCE))
        self.sampler.resume(stream)
        code.jump(self.done)

    def _count_work(self) -> None:
        self._spent.add(self.code.work.get())
        self.code.work.set(0)
        self.code.poll()

    def _find_situations(self, replay: Replay) -> None:
        code, replays, found = self.code, Cell(self.code, 0), self.code.label()
        self.situations.count.set(0)
        self._phase.set(_Phase.REPLAY.value)
        replay.guess.forget()
        is_mending, next_replay = Cell(code, 0, 0, 1), code.label()
        code.jump(next_replay)
        code.start(replay.over)
        with code.when(is_mending.get()):
            replay.guess.end(replay.got_to)
        with code.when(replays.get().equals(_BY_CHANCE) & (self.situations.count.get() < _FEW_SITUATIONS)):
            self.situations.count.set(0)
            is_mending.set(1)
        code.jump(next_replay)
        code.start(next_replay)
        self._count_work()
        count, think = self.situations.count.get(), self.think.get()
        code.jump_if(count >= think.min(self.situations.room), found)
        code.jump_if((count >= _FEW_SITUATIONS) & (replays.get() >= think * _REPLAYS_PER_PLAY), found)
        with code.when(replays.get() >= _MOST_REPLAYS):
            for seat, player in enumerate(self.players):
                code.leave_if(count.equals(0) & self.seat.get().equals(seat), self._lost(player))
            code.go_to(found)
        replays.add(1)
        replay.begin()
        for history in self._histories:
            history.set(0)
        code.jump(self.labels[self.machine.start[0]])
        code.start(found)

    def _lost(self, player: int) -> LimitError:
        name = self.program.players[player]
        return LimitError(
            f"{name} cannot search without peeking: none of {_MOST_REPLAYS:,} deals agrees with what {name} has seen",
            hint='hide fewer different cards, or use plays="random" or a rule',
        )

    def _is(self, phase: _Phase) -> Int:
        return self._phase.get().equals(phase.value)

    def _step(self, move: Move, scope: Scope) -> None:
        for ask, value in zip(move.stop.asks, self.read_all(move.asked, scope), strict=True):
            top, bottom = (value, 1) if isinstance(value, Int) else (value.top, value.bottom)
            (Real.of(self.code, top) / Real.of(self.code, bottom)).store(self._goals[ask.question])
            if not self.records:
                self._histories[0].set(mixed(self._histories[0].get(), digest(self.memory, value, ask.value.type)))
        statement, operands = move.statement, self.read_all(move.operands, scope)
        if isinstance(statement, Choose):
            self.settle(move, scope, [self._choose(move, statement, operands, scope)])
        elif isinstance(statement, Draw | Roll | Flip):
            sampled = self.sampled(statement, operands) if move.shown is None else self._seen(statement, operands)
            self.settle(move, scope, self.as_results(statement, sampled))
        elif move.shown is not None:
            with self.code.when(~self._is(_Phase.RANDOM)):
                shown = self._read(move.shown[0], dict(scope))
                self._hear(of_event(self.memory, self.machine.statement(move.stop.number), shown))
        self.go_on(move, scope)

    def _seen(self, statement: Draw | Roll | Flip, operands: Sequence[Native]) -> list[Native]:
        assert self._replay and self.records
        code, replays, looks = (
            self.code,
            self._is(_Phase.REPLAY),
            self.records.looks(statement.seen_by, self.seat.get()),
        )
        ways: list[tuple[Callable[[Any, Sequence[Native]], list[Native]], Int]]
        if isinstance(statement, Draw):
            replays &= operands[1] > 0
            ways = [(self._replay.guess.drawn, replays & ~looks), (self.sampled, ~replays)]
            taken = self._shape(statement.taken) if statement.taken.type == PILE else self.memory.widest(PILE)
            shapes = [taken, self._shape(statement.rest)]
        else:
            shapes, ways = [self._shape(statement.result)], [(self.sampled, ~(replays & looks))]
        results = [Variable(self.memory, shape, copy=True) for shape in shapes]
        for way, condition in [*ways, (self._replay.repeated, replays & looks)]:
            if condition.hi:
                with code.when(condition):
                    for variable, value in zip(results, way(statement, operands), strict=True):
                        variable.prepare(value, again=False)
        found = [variable.get() for variable in results]
        with code.when(~self._is(_Phase.RANDOM)):
            self._hear(of_event(self.memory, statement, found[0]))
        return found

    def _hear(self, sight: Sight) -> None:
        assert self._replay and self.records
        with self.code.when(sight.is_noticed):
            with self.code.when(self._is(_Phase.REPLAY)):
                self._replay.hear(sight)
            for seat, history in enumerate(self._histories):
                history.set(mixed(history.get(), sight.word(self.records.looks(sight.lookers, self.code.int(seat)))))

    def _choose(self, move: Move, choice: Choose, operands: Sequence[Native], scope: Scope) -> Native:
        code, seat, options = self.code, self.players.index(choice.player), self.option_count(choice, operands)
        number, held = Cell(code, None, 0, MOST_OPTIONS), [scope[e].value for e in move.held]
        offer = move.shown and Offer(self, choice, operands, self._read(move.shown[0], scope), self.is_private)
        if offer and self._replay:
            with code.when(~self._is(_Phase.RANDOM)):
                self._hear(offer.sight())
            with code.when(self._is(_Phase.REPLAY)):
                with code.when(self._replay.is_at_end):
                    self.situations.add(move.stop.number, held, self._replay.weight)
                    self._replay.arrive()
                number.set(self._replay.pick(offer, options))
        with code.when(self._is(_Phase.TREE)):
            state = () if offer else (digest(self.memory, v, e.type) for e, v in zip(move.held, held, strict=True))
            known = self._histories[seat if offer else 0].get()
            key = reduce(mixed, [*state, options, seat if offer else move.stop.number], mixed(known, 0))
            node = Cell(code, 0)
            with code.when(self._tree.may_go_on):
                node.set(self._tree.node(key, options, self.below))
            self._phase.set((node.get() > 0).choose(_Phase.TREE.value, _Phase.RANDOM.value))
            with code.when(node.get() > 0):
                number.set(self._tree.tried(node.get(), options, seat))
        with code.when(self._is(_Phase.RANDOM)):
            number.set(self.below(options))
        result = self.option(choice, operands, number.get())
        if offer:
            with code.when(~self._is(_Phase.RANDOM)):
                self._hear(offer.of_pick(number.get(), result))
        return result
