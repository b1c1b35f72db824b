"""Follows a deck from draw to draw."""

from __future__ import annotations

from collections.abc import Container

from deckodds.ir.expr import Expr
from deckodds.ir.program import Block, Draw, Jump, Program


def handed_on(block: Block) -> list[tuple[Expr, Expr]]:
    """Each (pile, what is left of it) in the block, in order: through a draw, or into the next block's parameter."""
    links = [(s.source, s.rest) for s in block.body if isinstance(s, Draw)]
    if isinstance(block.exit, Jump):
        pairs = zip(block.exit.args, block.exit.target.params, strict=True)
        links += [(arg, param) for arg, param in pairs if param.type.sort == "pile"]
    return links


def forked(program: Program, piles: Container[Expr]) -> set[Expr]:
    """Those of the piles that one play may hand on twice, as when a deck and its copy are both drawn from."""
    twice: set[Expr] = set()
    awaited: dict[Block, set[Expr]] = {block: set() for block in program.blocks}
    settled = False
    while not settled:
        settled = True
        for block in reversed(program.blocks):
            later = set().union(*[awaited[successor] for successor in block.successors])
            draws = {s.rest for s in block.body if isinstance(s, Draw)}
            for pile, left in reversed(handed_on(block)):
                if left in draws:
                    later.discard(left)
                if pile in later:
                    twice.add(pile)
                elif pile in piles:
                    later.add(pile)
            later.difference_update(block.params)
            if later != awaited[block]:
                awaited[block], settled = later, False
    return twice


def is_one_chain(program: Program) -> bool:
    """Whether every draw takes from what the one before it left of one constant deck, which never gains cards."""
    came_from: dict[Expr, list[Expr]] = {}
    for block in program.blocks:
        for pile, left in handed_on(block):
            came_from.setdefault(left, []).append(pile)
    chain: set[Expr] = set()
    stack = [s.source for s in program.statements() if isinstance(s, Draw)]
    while stack:
        pile = stack.pop()
        if pile not in chain:
            chain.add(pile)
            stack += came_from.get(pile, ())
    starts = [pile for pile in chain if pile not in came_from]
    return len(starts) == 1 and starts[0].known and not forked(program, chain)
