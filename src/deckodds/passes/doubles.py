"""Keeps one copy of each card in a collection of which only the different cards are read.

A collector who opens packs from an endless supply then has a state for each set of cards, not for each way to have
doubles as well.
"""

from deckodds.ir.analysis.graph import reached
from deckodds.ir.build import EMPTY, make
from deckodds.ir.expr import Expr, walk
from deckodds.ir.operations import OPERATIONS
from deckodds.ir.program import Draw, Program, reads
from deckodds.ir.rewrite import Rewriter

_MOST_CARDS = 300
"""Each card is compared with all before it, so the program grows with the square of their number."""


def drop_doubles(program: Program) -> Program:
    """The program in which such a collection gains a card that is drawn with replacement only if it is new."""
    nodes = list(walk(program.roots()))
    if not any(OPERATIONS[e.op].reads == "set" for e in nodes):
        return program
    used = set(nodes)
    replaced = {s.taken for s in program.statements() if isinstance(s, Draw) and s.rest not in used}
    counted = _counted(program, nodes)
    collections = {}
    for e in nodes:
        if e.op == "union" and e not in counted:
            cards = [part for part in e.args if part.op == "single" and part.args[0] in replaced]
            grows = len(cards) > 2 or program.has_loops
            if grows and 0 < len(cards) <= _MOST_CARDS:
                collections[e] = cards
    return _Collector(program, collections).run() if collections else program


def _counted(program: Program, nodes: list[Expr]) -> set[Expr]:
    """At least the piles and lists of which it matters how many copies they hold."""
    passed = program.passed()
    stack = [e for statement in program.statements() for e in reads(statement)]
    for e in nodes:
        if e.op == "contains" and e.args[1].op == "single":
            continue
        if OPERATIONS[e.op].reads not in ("set", "each"):
            stack += e.args
    return reached(stack, lambda e: e.args or passed.get(e, ()) if e.type.sort in ("pile", "list") else ())


class _Collector(Rewriter):
    def __init__(self, program: Program, collections: dict[Expr, list[Expr]]) -> None:
        super().__init__(program)
        self.collections = collections

    def node(self, old: Expr, args: tuple[Expr, ...]) -> Expr:
        if old not in self.collections:
            return super().node(old, args)
        held = EMPTY
        for part, new in zip(old.args, args, strict=True):
            is_card = part in self.collections[old]
            held = make("union", held, make("select", make("contains", held, new), EMPTY, new) if is_card else new)
        return held
