"""Puts the model's own names into a program: at each choice for a strategy, or after each line for a narration."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from deckodds.errors import DeckoddsError
from deckodds.ir.build import TRUE, make
from deckodds.ir.expr import Expr
from deckodds.ir.naming import size_name
from deckodds.ir.program import Block, Note
from deckodds.ir.types import TEXT
from deckodds.language.context import Compiler, Describer, NotPure
from deckodds.language.liveness import LiveNames
from deckodds.language.paths import Gone, Path, Position
from deckodds.language.shapes import Mismatch
from deckodds.language.state import Fence, changed
from deckodds.language.values import Conflict, Partial, Player, Seq, Stack, Value, is_a

_MOST_MEASURES = 12
_ACTIONS = {"draw", "draw_up_to", "deal", "take", "choose", "roll", "dice", "chance"}


def _packed(c: Compiler, value: Value) -> Expr | None:
    """The value as one expression, if it is data."""
    with suppress(Mismatch):
        content = c.heap.read(value)
        if isinstance(content, Seq) and content.flavor == "column":
            return None
        if isinstance(content, Player):
            names = [c.text(name) for name in c.outline.players]
            return None if content.number.known else c.heap.pack(c.heap.pick(content.number, names), TEXT)
        content = content.layers if isinstance(content, Stack) else content
        return c.heap.pack(content, c.heap.shape(content))
    return None


class ForStrategy(Describer):
    """Describes a choice by the variables still to be read, what was revealed, and the model's measures of them."""

    def __init__(self, tree: ast.Module) -> None:
        self.liveness = LiveNames(tree)
        calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
        self.measures = {ast.unparse(call): call for call in sorted(calls, key=lambda call: call.lineno)}

    def revealed(self, c: Compiler, value: Value) -> None:
        if isinstance(c.site.node, ast.Call) and len(c.site.node.args) == 1:
            c.names[0, ("revealed", ast.unparse(c.site.node.args[0]))] = c.read(value)

    def knowledge(self, c: Compiler) -> dict[str, Expr]:
        found = {"": TRUE}  # so that a choice which depends on nothing is described too
        for name, value in self._variables(c):
            if (packed := _packed(c, value)) is not None:
                found[name] = packed
        sizes = {size_name(name): make("size", value) for name, value in found.items() if is_a(value, "pile")}
        measured = {text: value for text, call in self.measures.items() if (value := self._measure(c, call, found))}
        return found | dict(list(measured.items())[:_MOST_MEASURES]) | sizes

    def _variables(self, c: Compiler) -> Iterator[tuple[str, Value]]:
        """Those of the innermost call come last, so they hide outer ones of the same name."""
        live = {frame: self.liveness.before[statement] for frame, statement in c.site.standing.items()}
        for (frame, name), value in sorted(c.names.items(), key=lambda item: item[0][0]):
            if isinstance(value, Partial | Conflict) or frame not in c.frames:
                continue
            if isinstance(name, tuple) and name[0] == "revealed":
                yield name[1], value
            elif isinstance(name, str) and name.isidentifier() and name not in c.outline.params:
                # Cards that the model is done with may still tell the players about those that are face down.
                telling = c.universe.has_face_down() and (packed := _packed(c, value)) and packed.type.holds_cards
                if telling or name in live.get(frame, {name}):
                    yield name, value

    def _measure(self, c: Compiler, call: ast.Call, variables: dict[str, Expr]) -> Expr | None:
        """What a call that stands somewhere in the model, such as `total(hand)`, would give here."""
        used = {node.id for node in ast.walk(call) if isinstance(node, ast.Name)}
        others = used - variables.keys() - c.outline.params.keys() - c.language.builtins.keys()
        functions = {node.name for node in ast.walk(c.source.tree) if isinstance(node, ast.FunctionDef)}
        if used.isdisjoint(variables) or not others <= functions:
            return None
        scratch = Path(Position(Block()), (), c.path.memory.copy())
        with (
            suppress(DeckoddsError, Gone, Mismatch, NotPure),
            changed(c, path=scratch, certain=False, exits=[], held=[]),
            changed(c.site, pure=Fence(next(c.numbers)), node=c.site.node, repeated=next(c.numbers)),
            changed(c.outline, warnings={}, dead_end=c.outline.dead_end),
            changed(c.universe, unknown=[], sought={}),
        ):
            value = c.eval(call)
            if isinstance(value, Expr) and is_a(value, "bool", "int", "ratio", "text"):
                return value
        return None


class ForNarration(Describer):
    """Notes what each assignment sets, except while setting up and in functions that only work something out."""

    def __init__(self, tree: ast.Module) -> None:
        self.quiet: set[ast.AST] = set()
        for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
            inside = list(ast.walk(function))
            called = {getattr(n.func, "attr", getattr(n.func, "id", "")) for n in inside if isinstance(n, ast.Call)}
            if called.isdisjoint(_ACTIONS):
                self.quiet.update(inside)

    def picked(self, c: Compiler, player: int, item: Expr, condition: Expr = TRUE) -> None:
        name, holds = f"the pick of {c.outline.players[player]}", make("and", c.path.condition, condition)
        c.path.position.block.body.append(Note(holds, (name,), (item,), c.place))

    def printed(self, c: Compiler) -> None:
        if "choose" not in c.source.attributes:
            raise c.declined("the compiler does not show what is printed")

    def assigned(self, c: Compiler, node: ast.Assign | ast.AugAssign) -> None:
        if node in self.quiet or (c.certain and not c.effort.work):
            return
        found: dict[str, Expr] = {}
        for name in _names_in(node.targets if isinstance(node, ast.Assign) else [node.target]):
            value = c.names.get((c.site.scope.frame, name), c.names.get((0, name)))
            if (packed := _packed(c, value)) is not None:
                found[name] = packed
        if found:
            c.path.position.block.body.append(Note(c.path.condition, tuple(found), tuple(found.values()), c.place))


def _names_in(targets: list[ast.expr]) -> Iterator[str]:
    for target in targets:
        match target:
            case ast.Name(id=name):
                yield name
            case ast.Subscript(value=owner):
                yield from _names_in([owner])
            case ast.Tuple(elts=inner) | ast.List(elts=inner):
                yield from _names_in(inner)
