"""Ends a play as soon as nothing that is still to be drawn can change its answers.

After `ok = ok and ...` has failed once, the rest of the loop then costs nothing, as if it had a `break`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from deckodds.ir.build import FALSE, TRUE, make, subtract
from deckodds.ir.expr import Expr, var, variables, walk
from deckodds.ir.program import Block, Branch, Draw, Jump, Program, Statement, reachable, sets
from deckodds.ir.rewrite import Rewriter, renamed, with_bodies
from deckodds.ir.types import PILE
from deckodds.passes.scalarise import scalarise
from deckodds.passes.tidy import drop_sure_checks, settled, tidy


class Turn(NamedTuple):
    """A truth that is known just before `block.body[at]`, and the value of it that may settle the play."""

    block: Block
    at: int
    truth: Expr
    value: Expr


def turns(program: Program) -> Iterator[Turn]:
    """Those worth trying, in a program without choices. None is inside a loop, though it may be at its head."""
    deciding: dict[tuple[Expr, Expr], None] = {}
    for e in walk(program.roots()):
        for arg in e.args if e.op in ("and", "or") else ():
            is_negated = arg.op == "not"
            deciding[arg.args[0] if is_negated else arg, FALSE if (e.op == "and") != is_negated else TRUE] = None
    newest: dict[int, list[tuple[Expr, Expr]]] = {}
    for truth, value in deciding:
        newest.setdefault(truth.born, []).append((truth, value))
    end_of_loop = -1
    order, jumps = {block: n for n, block in enumerate(program.blocks)}, program.jumps()
    for n, block in enumerate(program.blocks):
        is_inside = n <= end_of_loop
        end_of_loop = max([end_of_loop, *(order[source] for source, _ in jumps.get(block, ()))])
        if is_inside:
            continue
        flags = [param for param in block.params if param.type.sort == "bool"]
        yield from (Turn(block, 0, flag, value) for flag in flags for value in (FALSE, TRUE))
        for index, statement in enumerate(() if n <= end_of_loop else block.body, 1):
            known = (pair for result in sets(statement) for pair in newest.get(result.serial, ()))
            yield from (Turn(block, index, *pair) for pair in known)


def ending(program: Program, turn: Turn) -> Block | None:
    """The start of what follows a turn, if chance would have come into that and now does not."""
    block = turn.block
    held = {param: var(param.type, param.data.name, param.data.size) for param in block.params if block.loop}
    if block.loop:
        entry = Block(exit=Jump(block, tuple(turn.value if param is turn.truth else held[param] for param in held)))
    else:
        entry = Block(body=block.body[turn.at :], exit=block.exit)
    rest = replace(program, blocks=reachable(entry))
    own = {e for part in rest.blocks for e in part.params}.union(*map(sets, rest.statements()))
    earlier = {e: e for e in variables(rest.roots()) - own}
    rest = _Assuming(rest, earlier | ({} if block.loop else {turn.truth: turn.value})).run()
    if not any(map(sets, rest.statements())):
        return None
    rest = drop_sure_checks(tidy(_WithoutChance(rest).run()))
    if rest.has_loops:
        rest = tidy(scalarise(settled(rest), earlier))
    if not variables(rest.roots()) <= {*earlier, *(e for part in rest.blocks for e in part.params)}:
        return None
    return _Assuming(rest, earlier | {new: old for old, new in held.items()}).run().blocks[0]


def with_endings(program: Program, found: Sequence[tuple[Turn, Block]]) -> Program:
    copy = with_bodies(program, lambda block: block.body)
    copies = dict(zip(program.blocks, copy.blocks, strict=True))
    for turn, end in sorted(found, key=lambda pair: -pair[0].at):
        block = copies[turn.block]
        onward = Block(body=block.body[turn.at :], exit=block.exit)
        del block.body[turn.at :]
        block.exit = Branch(turn.truth, *((end, onward) if turn.value is TRUE else (onward, end)))
    return renamed(replace(program, blocks=reachable(copy.blocks[0])))


class _Assuming(Rewriter):
    renames = True

    def __init__(self, program: Program, given: Mapping[Expr, Expr]) -> None:
        super().__init__(program)
        self.done.update(given)


class _WithoutChance(Rewriter):
    """Nothing sets what chance would have set. Of what a draw leaves, the size can still be told."""

    def statement(self, old: Statement) -> Statement | None:
        if isinstance(old, Draw):
            left = subtract(make("size", self.expression(old.source)), self.expression(old.count))
            self.done[old.rest] = make("times", var(PILE, size=1), left)
        return None if sets(old) else super().statement(old)
