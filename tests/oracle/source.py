"""Turns a model's text into a Python function, changing only what the language changes."""

import ast
import dataclasses
from collections.abc import Iterator
from enum import Enum
from fractions import Fraction
from types import FunctionType

from tests.oracle import ordinary
from tests.oracle.cards import Card, Stream, has_no_order
from tests.oracle.library import CATEGORIES, NAMES, Category, PokerHand, in_turn, list_, unordered
from tests.oracle.piles import Pile, frozen
from tests.oracle.play import FILE, MOST_ROUNDS, Mistake, Play, model_frames


def runnable(text, params):
    tree = ast.fix_missing_locations(_Rewriter(params, ".category" in text).visit(ast.parse(text)))
    code = compile(tree, FILE, "exec")
    return lambda: exec(code, {"__builtins__": _BUILT_IN})


def _call(helper, *arguments):
    """A call of one of `_HELPERS`, whose names no model can spell."""
    return ast.Call(ast.Name(f"${helper}", ast.Load()), list(arguments), [])


class _Rewriter(ast.NodeTransformer):
    def __init__(self, params, has_categories):
        self.params, self.has_categories = params, has_categories

    def visit_Assign(self, node):
        name = getattr(node.targets[0], "id", None)
        if name in self.params and ast.unparse(node.value).startswith("param("):
            node.value = ast.parse(repr(self.params[name]), mode="eval").body
        return self.generic_visit(node)

    def visit_Constant(self, node):
        """Where a model has poker categories, a name of one is one, so that it is no weaker after a branch."""
        if self.has_categories and node.value in CATEGORIES:
            return _call("category", node)
        return _call("exact", ast.Constant(repr(node.value))) if isinstance(node.value, float) else node

    def visit_JoinedStr(self, node):
        node.values = [part if isinstance(part, ast.Constant) else self.visit(part) for part in node.values]
        return node

    def visit_BinOp(self, node):
        self.generic_visit(node)
        node.right = self._right_side(node.op, node.right)
        return node

    def visit_AugAssign(self, node):
        self.generic_visit(node)
        node.value = self._right_side(node.op, node.value)
        return node

    def _right_side(self, operator, operand):
        helper = {ast.Div: "exact", ast.Pow: "exponent"}.get(type(operator))
        return _call(helper, operand) if helper else operand

    def visit_Compare(self, node):
        self.generic_visit(node)
        if len(node.ops) == 1 and all(isinstance(side, ast.Attribute) for side in (node.left, *node.comparators)):
            equality = {ast.Eq: True, ast.NotEq: False}.get(type(node.ops[0]))
            if equality is not None:
                return _call("compare", node.left, node.comparators[0], ast.Constant(equality))
        return node

    def visit_DictComp(self, node):
        self.generic_visit(node)
        for clause in node.generators:
            clause.iter = _call("unordered", clause.iter)
        return node

    def visit_Set(self, node):
        return _call("set", ast.List(self.generic_visit(node).elts, ast.Load()))

    def visit_SetComp(self, node):
        return _call("set", self.visit_ListComp(node))

    def visit_GeneratorExp(self, node):
        """The result has no order if anything that it goes through has none."""
        self.generic_visit(node)
        if any(isinstance(part, ast.NamedExpr) for part in ast.walk(node)):
            return node  # A lambda around it would take the name.
        first = node.generators[0]
        things, first.iter = first.iter, ast.Name("$things", ast.Load())
        for clause in node.generators:
            clause.iter = _call("through", clause.iter)
        parameters = ast.arguments([], [ast.arg("$things"), ast.arg("$through")], None, [], [], None, [])
        return _call("stream", things, ast.Lambda(parameters, node))

    def visit_ListComp(self, node):
        return _call("list", self.visit_GeneratorExp(ast.GeneratorExp(node.elt, node.generators)))

    def visit_While(self, node):
        self.generic_visit(node)
        name = f"$loop{node.lineno}"
        node.test = ast.BoolOp(ast.And(), [ast.Call(ast.Name(name, ast.Load()), [], []), node.test])
        return [ast.Assign([ast.Name(name, ast.Store())], _call("while")), node]

    def visit_For(self, node):
        self.generic_visit(node)
        node.iter = _call("for", node.iter)
        return node


def _exponent(power):
    if power < 0 or power % 1:
        raise Mistake("exponents are whole and not negative")
    return int(power)


def _compare(left, right, equality):
    if left is None and right is None:
        raise Mistake("both attributes are missing")
    return (left == right) == equality


def _stream(first, generator):
    stream = Stream()

    def through(things):
        things = unordered(things)
        return noting(things, iter(things))

    def noting(things, items):
        yield from Stream(items)  # which has no `close`, so the rest of `items` outlives this generator
        if has_no_order(things):
            stream.in_no_order = True
            stream._secret |= things._secret

    stream._items = generator(first, through)
    return stream


class _While:
    """Called before each test of one run of a `while` loop.

    Whatever Python holds outside the model's names, such as the rest of an enclosing loop, is the same in all rounds.
    """

    def __init__(self):
        Play.current.step()
        self.start = Play.current.moment
        self.position = Play.current.position
        self.rounds = 0

    def __call__(self):
        play = Play.current
        play.step()
        self.rounds += play.position > self.position
        self.position = play.position
        if play.is_new:
            play.meet((self.start, _variables()))
            if self.rounds > MOST_ROUNDS:
                play.end("cut")
        return True


def _for(things):
    return _rounds(things) if isinstance(things, range) and len(things) > 3 else in_turn(things)


def _rounds(numbers):
    play = Play.current
    play.step()
    start, position = play.moment, play.position
    for number in numbers:
        if play.is_new and play.position > position:
            play.meet((start, number, _variables()))
        yield number


_NOT_ITS_OWN = {"__builtins__", ".0", "$things", "$through"}


def _variables():
    """All that the model's names hold now, and which of them share a pile or list."""
    shared, found = {}, []
    for frame in model_frames():
        names = frame.f_locals
        found += [(name, _held(names[name], shared)) for name in sorted(names) if name not in _NOT_ITS_OWN]
    return tuple(found)


def _held(value, shared):
    if value is None or isinstance(value, int | Fraction | str | Card | range | Enum):
        return repr(value) if isinstance(value, Enum) else value
    if isinstance(value, Pile):
        layers = tuple(frozen(Pile(layer)) for layer in value._layers if layer)
        return shared.setdefault(id(value), len(shared)), layers, value._secret
    if isinstance(value, list):
        return shared.setdefault(id(value), len(shared)), tuple(_held(item, shared) for item in value)
    if isinstance(value, tuple):
        return tuple(_held(item, shared) for item in value)
    if isinstance(value, dict | set | frozenset):
        items = tuple(value.items() if isinstance(value, dict) else value)
        return shared.setdefault(id(value), len(shared)), _held(items, shared)
    if isinstance(value, ordinary.Uniform) or (dataclasses.is_dataclass(value) and not isinstance(value, type)):
        return type(value).__name__, _held(vars(value), shared)
    if isinstance(value, FunctionType):
        return value.__code__, _held(value.__defaults__, shared)
    if isinstance(value, Iterator):
        return object()  # How far it has got cannot be seen, so no other state is the same.
    return repr(value) if isinstance(value, PokerHand) else type(value)


_HELPERS = {
    "exact": Fraction,
    "exponent": _exponent,
    "compare": _compare,
    "unordered": unordered,
    "stream": _stream,
    "list": list_,
    "category": Category,
    "while": _While,
    "for": _for,
    "set": ordinary.Set,
}
_BUILT_IN = NAMES | ordinary.NAMES | {f"${name}": helper for name, helper in _HELPERS.items()}
