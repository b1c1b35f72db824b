"""Follows a deck from draw to draw."""

from collections.abc import Container, Iterable
from itertools import takewhile

from deckodds.ir.analysis.graph import reached
from deckodds.ir.expr import Expr
from deckodds.ir.program import Block, Draw, Exit, Jump, Program, Statement


def chains(*stretches: Iterable[Statement | Exit]) -> list[list[Draw]]:
    """Each run of draws, within one of these stretches, in which every draw takes from what the one before it left.

    Where two draws take from one rest, as from a deck and its copy, the second starts a chain of its own.
    """
    found: list[list[Draw]] = []
    for steps in stretches:
        open_ends: dict[Expr, list[Draw]] = {}
        for draw in steps:
            if isinstance(draw, Draw):
                if draw.source not in open_ends:
                    found.append(open_ends.setdefault(draw.source, []))
                open_ends[draw.rest] = open_ends.pop(draw.source)
                open_ends[draw.rest].append(draw)
    return found


def fixed_deals(steps: Iterable[Statement]) -> list[list[Draw]]:
    """The chains from a constant deck, each as far as it draws constant numbers of cards."""
    from_decks = (chain for chain in chains(steps) if chain[0].source.known)
    return [list(takewhile(lambda draw: draw.count.known and draw.count.data >= 0, chain)) for chain in from_decks]


def is_one_deal(program: Program) -> bool:
    """Whether there is no loop or choice, and every draw is from a constant deck or what another draw left."""
    draws = program.every(Draw)
    rests = {draw.rest for draw in draws}
    return not (program.has_loops or program.has_choices) and all(d.source.known or d.source in rests for d in draws)


def links(program: Program) -> tuple[dict[Expr, list[Expr]], dict[Expr, list[Expr]]]:
    """For each pile, those that it is left of; and for each, those that are left of it."""
    before: dict[Expr, list[Expr]] = {}
    after: dict[Expr, list[Expr]] = {}
    for block in program.blocks:
        for pile, left in _handed_on(block):
            before.setdefault(left, []).append(pile)
            after.setdefault(pile, []).append(left)
    return before, after


def _handed_on(block: Block) -> list[tuple[Expr, Expr]]:
    """Each (pile, what is left of it) in the block, in order: through a draw, or into the next block's parameter."""
    found = [(s.source, s.rest) for s in block.body if isinstance(s, Draw)]
    if isinstance(block.exit, Jump):
        pairs = zip(block.exit.args, block.exit.target.params, strict=True)
        found += [(arg, param) for arg, param in pairs if param.type.sort == "pile"]
    return found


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
            for pile, left in reversed(_handed_on(block)):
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
    before, _ = links(program)
    chain = reached([draw.source for draw in program.every(Draw)], lambda pile: before.get(pile, ()))
    starts = [pile for pile in chain if pile not in before]
    return len(starts) == 1 and starts[0].known and not forked(program, chain)
