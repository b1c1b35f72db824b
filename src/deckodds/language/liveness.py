"""Which of a model's names may still be read, before each statement."""

import ast
from collections.abc import Sequence
from typing import TypeAlias

from deckodds.language.syntax import outer_names

Live: TypeAlias = frozenset[str]


class LiveNames:
    """A call counts as reading every outer name that the function, or one that it calls, reads."""

    def __init__(self, tree: ast.Module) -> None:
        functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
        self._outer = {node.name: outer_names(node) for node in functions}
        self.before: dict[ast.stmt, Live] = {}
        for body in [tree.body, *(node.body for node in functions)]:
            self._block(body, frozenset(), frozenset(), frozenset())

    def _reads(self, node: ast.AST) -> Live:
        found = outer_names(node)
        while (more := found.union(*[self._outer.get(name, ()) for name in found])) != found:
            found = more
        return found

    def _block(self, body: Sequence[ast.stmt], after: Live, on_break: Live, on_continue: Live) -> Live:
        for statement in reversed(body):
            after = self.before[statement] = self._statement(statement, after, on_break, on_continue)
        return after

    def _statement(self, node: ast.stmt, after: Live, on_break: Live, on_continue: Live) -> Live:
        match node:
            case ast.Break():
                return on_break
            case ast.Continue():
                return on_continue
            case ast.Return():
                return self._reads(node)
            case ast.FunctionDef():
                return after
            case ast.If():
                arms = [self._block(arm, after, on_break, on_continue) for arm in (node.body, node.orelse)]
                return self._reads(node.test).union(*arms)
            case ast.Match():
                arms = [self._block(case.body, after, on_break, on_continue) for case in node.cases]
                return self._reads(node).union(after, *arms)
            case ast.While() | ast.For():
                return self._loop(node, after, self._block(node.orelse, after, on_break, on_continue))
            case ast.Assign():
                return (after - _stored(*node.targets)) | self._reads(node)
            case ast.AugAssign():
                return after | self._reads(node) | _stored(node.target)
        return after | self._reads(node)

    def _loop(self, node: ast.While | ast.For, after: Live, on_finishing: Live) -> Live:
        """The variable of a `for` counts as read throughout, since it says how far the loop has come."""
        counter = _stored(node.target) if isinstance(node, ast.For) else frozenset()
        head = on_finishing | self._reads(node.iter if isinstance(node, ast.For) else node.test)
        while True:
            inside = self._block(node.body, head | counter, after | counter, head | counter) - counter
            if inside <= head:
                return head
            head |= inside


def _stored(*targets: ast.expr) -> Live:
    names = (n for target in targets for n in ast.walk(target) if isinstance(n, ast.Name))
    return frozenset(n.id for n in names if isinstance(n.ctx, ast.Store))
