"""Decides whether a loop is unrolled or stays a loop, and finds what a rolled loop changes."""

import math
from collections.abc import Callable, Sequence

from deckodds.errors import InputError, LimitError
from deckodds.ir.build import substitute
from deckodds.ir.expr import Expr, var
from deckodds.ir.program import Block, Jump
from deckodds.language.context import Compiler, NeedsConstant, NotPure
from deckodds.language.merge import Memory, merge
from deckodds.language.paths import Exit, Gone, Path, Position
from deckodds.language.shapes import Mismatch, nought
from deckodds.language.state import changed

_UNROLLED_WORK = 1_500
_UNROLLED_WORK_ON_LISTS = 60_000
"""Rolling a loop that builds a list or goes through hands hides them from the scan, so it is put off much longer."""
_TURNS_OF_A_GAME = 15
"""What a `while` loop with a choice in it is taken to last. Each copy of a turn is code for a solver to compile."""
_UNROLLED_TURNS = 20_000
_TURNS_AFTER_FAILING = 200
_MOST_ROUNDS = 30


def repeat(c: Compiler, turn: Callable[[], object], turns: int | None = None, *, over_cells: bool = False) -> None:
    """Compiles `turn` over and over, until every path has left it. `turns` is how many are expected, where known."""
    outer, c.effort.oldest_grown = c.effort.oldest_grown, math.inf
    try:
        _unroll(c, turn, turns, over_cells)
    finally:
        c.effort.oldest_grown = min(outer, c.effort.oldest_grown)


def _unroll(c: Compiler, turn: Callable[[], object], turns: int | None, over_cells: bool) -> None:
    work, start, left, held = c.effort.work, next(c.numbers), _paths_left(c), len(c.held)
    choices = c.effort.choices
    failure: Exception | None = None
    done = failed_at = 0
    while True:
        allowed = _UNROLLED_WORK_ON_LISTS if turns and (over_cells or c.effort.oldest_grown < start) else _UNROLLED_WORK
        if turns is None or done > turns:
            growth = _TURNS_OF_A_GAME / done if c.effort.choices > choices and done < _TURNS_OF_A_GAME else 1
            roll = _paths_left(c) > left or (c.effort.work - work) * growth > allowed or done > _UNROLLED_TURNS
        else:
            roll = (
                done > 0
                and turns - done > 3
                and ((c.effort.work - work) * turns > allowed * done or turns > _UNROLLED_TURNS)
            )
        if roll and failure is None:
            failure, failed_at = _try_to_roll(c, turn, bounded=turns is not None), done
        if failure and done > max(turns or 0, failed_at + _TURNS_AFTER_FAILING):
            raise failure
        c.step()
        turn()
        del c.held[held:]
        done += 1


def _paths_left(c: Compiler) -> int:
    return sum(map(len, c.exits))


def _try_to_roll(c: Compiler, turn: Callable[[], object], bounded: bool) -> Exception:
    """Rolls the loop and leaves, or gives the reason why it must be unrolled."""
    path, node, marks = c.path, c.site.node, [len(exit) for exit in c.exits]
    try:
        if c.site.pure:
            raise NotPure
        with changed(c.site, repeated=next(c.numbers)):
            _roll(c, turn, marks)
    except (InputError, Mismatch, NotPure) as failure:
        if isinstance(failure, NotPure) or not (bounded or isinstance(failure, NeedsConstant)):
            raise
        _forget(c.exits, marks)
        c.path, c.site.node = path, node
        return failure
    raise Gone


def _forget(exits: Sequence[Exit], marks: Sequence[int]) -> None:
    for exit, mark in zip(exits, marks, strict=True):
        del exit[mark:]


def _roll(c: Compiler, turn: Callable[[], object], marks: Sequence[int]) -> None:
    """Compiles the turn again and again, each time with more made variable, until it changes nothing else."""
    c.certain = False
    place, before, memory, frames = c.place, c.path.own_block(), c.path.memory, set(c.frames)
    on_entry: dict[Expr, Expr] = {}
    for _ in range(_MOST_ROUNDS):
        _forget(c.exits, marks)
        head = Block(tuple(on_entry), loop=place)
        c.path = Path(Position(head), (), memory.copy())
        ends = c.gather(lambda _: turn())
        if ends:
            (end,) = ends
            widened, on_return = _widen(c, memory, end.memory, on_entry, frames)
            if not widened.same_as(memory):
                memory = widened
                continue
            end.own_block().exit = Jump(head, tuple(on_return.get(param, param) for param in head.params))
        before.exit = Jump(head, tuple(on_entry[param] for param in head.params))
        c.outline.dead_end = c.outline.dead_end or LimitError(
            "this loop never ends", place, "give it a condition that can be false"
        )
        return
    raise NeedsConstant(
        "this loop nests or shares its lists and piles in a new way on every turn", place, "store a `copy()` instead"
    )


def _widen(
    c: Compiler, start: Memory, end: Memory, on_entry: dict[Expr, Expr], frames: set[int]
) -> tuple[Memory, dict[Expr, Expr]]:
    """Memory that stands for both the start and the end of a turn, and what its parameters are at the end."""
    on_return: dict[Expr, Expr] = {}

    def leaf(alternatives: Sequence[Expr | None]) -> Expr:
        old, new = alternatives
        some = old or new
        assert some is not None
        if old in on_entry and old not in on_return:
            on_return[some] = new or nought(some.type)
            return some
        if old is new or (None in alternatives and some.known):
            return some
        param = var(some.type)
        on_entry[param] = substitute(old, on_entry) if old else nought(some.type)
        return param

    return merge(start.copy(), end, leaf, frames, c.held), on_return
