"""Compiles a whole model, from where its opening lines left off."""

import ast
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from deckodds.errors import LOST, InputError
from deckodds.model_text import ModelText
from deckodds.plain.facts import Made, Opening
from deckodds.plain.modules import MOST_TURNS
from deckodds.plain.rewrite import Rewriter
from deckodds.plain.scopes import bound_names
from deckodds.typed import (
    asking,
    builtins,
    comprehensions,
    expressions,
    functions,
    objects,
    patterns,
    piles,
    raising,
    runtime,
    statements,
    tables,
)
from deckodds.typed.calls import own_nodes
from deckodds.typed.core import Core, Given, Language, Unopened
from deckodds.typed.flow import Dead
from deckodds.typed.inputs import first_reader, input_value
from deckodds.typed.kinds import Declined, Knowledge, StartAgain
from deckodds.typed.opening import first_values

_MOST_PASSES = 150
_MOST_STEPS = 200_000_000
"""Of all the loops over a `range` in one play."""
_HANDLERS = expressions.HANDLERS | comprehensions.HANDLERS | statements.HANDLERS | patterns.HANDLERS | raising.HANDLERS


class Program(NamedTuple):
    text: str
    """For LLVM."""
    legend: asking.Legend
    facts: dict[Any, int]
    """The cards that it makes and looks for, as the plain engine would tally them."""
    inputs: bytes = b""


def compile_model(
    text: ModelText,
    opened: Callable[[int], Opening],
    params: Mapping[str, Any],
    met: Mapping[Any, int],
    texts: Callable[[], Collection[str]],
    inputs: Sequence[str] = (),
) -> Program:
    """`opened` runs at most so many statements, and `met` is the tally of some plain plays. An error is "declined"."""
    tree = ModelText("\n".join(text.lines), text.file).tree
    rewriter = Rewriter(text, tree, narrated=False)
    rewriter.keeps_classes = False
    lines = [new if isinstance(new, list) else [new] for new in map(rewriter.visit, list(tree.body))]
    tree.body = [part for new in lines for part in new]
    given = Given(text, ast.fix_missing_locations(tree), rewriter.constants, params, texts, inputs)
    language = Language(_HANDLERS, builtins.outside, functions.call, objects.construct, builtins.library_functions())
    try:
        opening, learnt = opened(first_reader(text, inputs) if inputs else len(lines)), Knowledge(set())
    except Declined as declined:
        raise InputError(f"the compiler does not take {declined.args[0]}", code="declined") from None
    for _ in range(_MOST_PASSES):
        learnt.changed = False
        c = Core(learnt, language, given)
        try:
            for key in (key for key in (*met, *opening.facts) if isinstance(key, Made) and not key.spare):
                piles.card(c, key.card)
            _play(c, opening, [part for new in lines[opening.lines :] for part in new])
        except StartAgain:
            learnt = Knowledge(learnt.choices, True)
        except (Declined, RecursionError) as declined:
            if isinstance(declined, Unopened) and (first := _first_to_set(declined.args[1], lines)) < opening.lines:
                opening, learnt = opened(first), Knowledge(learnt.choices)  # Each play then makes that value.
                continue
            what = declined.args[0] if isinstance(declined, Declined) else "so deep a nesting"
            raise InputError(f"the compiler does not take {what}", text.place(c.line), code="declined") from None
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as fault:
            raise InputError(LOST, text.place(c.line), code="declined") from fault
        if not learnt.changed:
            return Program(_assembled(c), asking.Legend(c.asks, c.texts, c.cards), c.facts)
    raise InputError("the compiler cannot settle the types of this model", text.place(tree), code="declined")


def _first_to_set(name: str, lines: list[list[ast.stmt]]) -> int:
    return next((at for at, new in enumerate(lines) if name in _bound_by(new)), len(lines))


def _bound_by(lines: list[ast.stmt]) -> set[str]:
    return set(bound_names(own_nodes(ast.Module(lines, []))))


def _play(c: Core, opening: Opening, later: list[ast.stmt]) -> None:
    values, declared = first_values(c, opening)
    shared = c.once(
        "shared",
        lambda: {name for node in ast.walk(c.given.tree) if isinstance(node, ast.Global) for name in node.names},
    )
    varying = c.once("varying", lambda: shared | _bound_by(later) | set(c.given.inputs)) - declared
    for name in values.keys() - varying:
        c.names[c.module, name] = values[name]
        if name not in c.module.changed:
            c.learnt.facts["settled", c.module, name] = True
    c.is_playing = True
    c.lines.append(runtime.AFTER_OPENING)
    c.set(c.slot("depth"), 0)
    tables.work_out(c)
    c.lines.append(runtime.BEFORE_PLAY)
    for name, amount in (("turns", MOST_TURNS), ("steps", _MOST_STEPS)):
        c.set(c.slot(name), amount)
    for name in sorted(c.module.local | shared):
        c.mark((c.module, name), 0)
    with suppress(Dead):
        for name in sorted(values.keys() & varying):
            c.assign((c.module, name), None, input_value(c, name) if name in c.given.inputs else values[name])
        for line in c.given.tree.body:
            if (
                isinstance(line, ast.FunctionDef)
                and line.decorator_list
                and line.name in declared
                and values[line.name].words
            ):
                with c.inside(c.module, line):
                    functions.define(c, line)
        asking.begin_play(c)
        c.run(later)
        asking.end_play(c)
        c.give_up("played")


def _assembled(c: Core) -> str:
    constants = (
        f"{name} = private constant [{len(t)} x i64] [{', '.join(f'i64 {x}' for x in t)}]"
        for t, name in c.tables.items()
    )
    head = "define i64 @play(ptr %space, ptr %inputs, ptr %limit) {"
    play = [
        head,
        *runtime.locals_of(c),
        runtime.BEFORE_OPENING,
        *c.lines,
        *runtime.exits_of(c),
        runtime.AFTER_PLAY,
        "}",
    ]
    return "\n".join([runtime.TEXT, *runtime.tags_of(c), *constants, *c.routines.values(), *play])
