"""Searches of any graph: of expressions, blocks or states."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reached(
    roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]], known: Iterable[Node] = ()
) -> set[Node]:
    """The roots and all that they lead to, added to `known`, which is not searched."""
    found, stack = set(known), list(roots)
    while stack:
        if (node := stack.pop()) not in found:
            found.add(node)
            stack += successors(node)
    return found


def components(roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> Iterator[list[Node]]:
    """Each component that the roots reach, after all that it leads to (Tarjan). A node is asked about once.

    >>> list(components([1], {1: [2], 2: [1, 3], 3: []}.__getitem__))
    [[3], [1, 2]]
    """
    position: dict[Node, int] = {}  # in `waiting`, or -1 once given out
    waiting: list[Node] = []
    path = [(-1, iter(roots))]
    lowest = [-1]
    while path:
        at, children = path[-1]
        for child in children:
            found = position.get(child)
            if found is None:
                position[child] = found = len(waiting)
                waiting.append(child)
                path.append((found, iter(successors(child))))
                lowest.append(found)
                break
            if 0 <= found < lowest[-1]:
                lowest[-1] = found
        else:
            path.pop()
            low = lowest.pop()
            if low < at:
                lowest[-1] = min(lowest[-1], low)
            elif path:
                component = waiting[at:]
                del waiting[at:]
                for node in component:
                    position[node] = -1
                yield component
