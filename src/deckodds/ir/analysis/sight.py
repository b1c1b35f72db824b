"""Settles who sees what, so that the engines meet only "everybody" and "nobody", and only where it matters."""

from __future__ import annotations

from deckodds.ir.analysis.dependence import Dependence, Part
from deckodds.ir.expr import Expr
from deckodds.ir.program import Block, Branch, Draw, Program, Statement, sets


def has_secrets(program: Program) -> bool:
    """Whether there are both choices and face-down cards. Otherwise it makes no difference who sees what."""
    return any(isinstance(s, Draw) and s.sight == "nobody" for s in program.statements()) and program.has_choices


def hidden_picks(needs: Dependence) -> set[Statement]:
    """The draws seen "as source" whose source depends on something face down."""
    statements = list(needs.program.statements())
    picks = [s for s in statements if isinstance(s, Draw) and s.sight == "as source"]
    users: dict[Part, list[Part]] = {}
    for part in needs.of(picks):
        for needed in _secrets_come_from(part, needs):
            users.setdefault(needed, []).append(part)
    stack: list[Part] = [v for s in statements if isinstance(s, Draw) and s.sight == "nobody" for v in sets(s)]
    hidden: set[Part] = set()
    while stack:
        part = stack.pop()
        if part not in hidden:
            hidden.add(part)
            stack += users.get(part, ())
    return {pick for pick in picks if pick.source in hidden}


def _secrets_come_from(part: Part, needs: Dependence) -> tuple[Part, ...]:
    """The parts that, if hidden, make this one hidden. What is drawn face up, rolled or chosen is never hidden."""
    if not isinstance(part, Expr | Block | Branch):
        return ()
    needed: tuple[Part, ...] = tuple(needs.directly(part))
    if needed and isinstance(draw := needed[0], Draw):
        return (draw.source,) if part is draw.rest or draw.sight == "as source" else ()
    return needed
