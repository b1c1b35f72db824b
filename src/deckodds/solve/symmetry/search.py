"""Finds blocks of kinds, such as suits or ranks, that can trade places without changing the program."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeAlias

from deckodds.ir.expr import Expr, walk
from deckodds.ir.operations import OPERATIONS
from deckodds.ir.program import Check, Jump, Program, reads
from deckodds.ir.types import Type, Value, zero
from deckodds.solve.symmetry.shapes import Shape, Shapes
from deckodds.solve.symmetry.swap import Image, Relabelling, gives_labels

Block: TypeAlias = tuple[int, ...]
"""Kinds that move together. In a trade, each goes to the same position of the other block."""
Peers: TypeAlias = list[Block]
"""Blocks that may be put in any order."""

_MOST_EFFORT = 300_000
"""How many expressions and table entries the search may look at before it settles for what it has."""


class Search:
    """Guesses blocks from a program's tables, and keeps only the trades that it proves to change nothing."""

    def __init__(self, program: Program) -> None:
        self.kinds = range(len(program.kinds))
        self.jumps = [block.exit for block in program.blocks if isinstance(block.exit, Jump)]
        steps = [step for block in program.blocks for step in (*block.body, block.exit) if not isinstance(step, Jump)]
        # An error's details are left out: it may then name a card with which another play fails in the same way.
        self.read = [e for step in steps for e in ([step.condition] if isinstance(step, Check) else reads(step))]
        self.nodes = list(walk([*self.read, *(arg for jump in self.jumps for arg in jump.args)]))
        self.own = set(self.nodes)
        self.program = program
        self.numbers: dict[Hashable, int] = {}
        self.effort = 0
        self._images: dict[tuple[Block, Block], Image] = {}

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes(self.program, self.nodes, self.read)

    @cached_property
    def labels(self) -> dict[Shape, Counter[Value]]:
        """For each sort of label, how many table entries hold each value."""
        found = (self.shapes[e] for e in self.nodes if gives_labels(e, self.shapes))
        roots = dict.fromkeys(shape.item if shape.sort == "list" else shape.root for shape in found)
        return {root: Counter(entry for table in root.tables for entry in table) for root in roots}

    @cached_property
    def unchanged(self) -> Image:
        """The numbers of the expressions as they stand."""
        return self._image(Relabelling({}, {}))

    def best(self) -> list[Peers]:
        """The sets of peers that, of those tried, allow the most rearrangements."""
        marks = self._marks()
        if len(set(marks)) == len(marks):
            return []
        if any(e.op == "members" and self.shapes[e].order.pinned for e in self.nodes):
            return []
        marks = _numbered(zip(marks, *self._profiles(), strict=True))
        found: list[Peers] = []
        for cut in dict.fromkeys(self._cuts()):
            candidates = self._candidates(cut, marks)
            if orderings(candidates) > orderings(found):
                found = max(found, [peers for blocks in candidates for peers in self._proved(blocks)], key=orderings)
        return found

    def swap(self, first: Block, second: Block) -> Relabelling | None:
        """The trade of two blocks, if their labels can follow them."""
        labels: dict[Shape, dict[Value, Value]] = {}
        for shape, uses in self.labels.items():
            pairs = Counter((table[a], table[b]) for table in shape.tables for a, b in zip(first, second, strict=True))
            labels[shape] = {}
            for (mine, theirs), n in pairs.items():
                if mine != theirs:
                    if None in (mine, theirs) or not uses[mine] == uses[theirs] == n:
                        return None
                    labels[shape].update({mine: theirs, theirs: mine})
        return Relabelling(dict(zip(first + second, second + first, strict=True)), labels)

    def image(self, first: Block, second: Block, more_tables: Iterable[Sequence[Value]]) -> Image | None:
        """The expressions after a proved trade, or None where they all read as before, as do these tables."""
        pairs = list(zip(first, second, strict=True))
        if (first, second) not in self._images and any(t[a] != t[b] for t in more_tables for a, b in pairs):
            swap = self.swap(first, second)
            assert swap
            self._images[first, second] = self._image(swap)
        return self._images.get((first, second))

    @cached_property
    def _tables(self) -> list[Sequence[Value]]:
        """The tables whose entries matter as they are."""
        return list(
            {e.data: None for e in self.nodes if OPERATIONS[e.op].has_table and not gives_labels(e, self.shapes)}
        )

    @cached_property
    def _families(self) -> list[list[Sequence[Value]]]:
        """The tables that are rearrangements of one another, as those that count each suit are."""
        families: dict[Hashable, list[Sequence[Value]]] = {}
        for table in self._tables:
            families.setdefault(_bag(table), []).append(table)
        return list(families.values())

    @cached_property
    def _named_labels(self) -> dict[Shape, set[Value]]:
        """The labels that constants name."""
        named: dict[Shape, set[Value]] = {shape: set() for shape in self.labels}
        users: list[Expr | Jump] = [*self.nodes, *self.jumps]
        for user in users:
            for position, arg in enumerate(user.args):
                if shape := self.shapes.operand(user, position):
                    for label, value in labels_in(arg.data, shape):
                        named[label].add(value)
        return named

    def _marks(self) -> list[int]:
        """A number for each kind. Kinds can trade places only if constants hold them alike, and then theirs is one."""
        marks: list[list[Hashable]] = [[] for _ in self.kinds]
        for e in self.nodes:
            if e.known and e.type.holds_cards:
                for kind, mark in _holdings(e):
                    if kind in self.kinds:
                        marks[kind].append(mark)
        return _numbered(map(tuple, marks))

    def _profiles(self) -> Iterator[Sequence[Hashable]]:
        """More things by kind that a trade must keep."""
        for family in self._families:
            yield family[0] if len(family) == 1 else list(map(_bag, zip(*family, strict=True)))
        for shape, uses in self.labels.items():
            yield from ([uses[entry] for entry in table] for table in shape.tables)

    def _cuts(self) -> Iterator[tuple[int, ...]]:
        """Ways to cut the kinds into blocks: each alone, by a label, or by a family of tables."""
        yield tuple(self.kinds)
        for shape in self.labels:
            yield from (tuple(_numbered(table)) for table in shape.tables)
        for family in self._families:
            if len(family) > 1:
                yield tuple(_numbered(zip(*family, strict=True)))

    def _candidates(self, cut: Sequence[int], marks: Sequence[int]) -> list[Peers]:
        """The blocks of a cut that look alike, with their kinds lined up by whatever varies within a block."""
        blocks = _collected(zip(cut, self.kinds, strict=True))
        tables = [*self._tables, *(table for shape in self.labels for table in shape.tables)]
        if len(blocks) == len(cut):
            tables = []
        shared = [t for t in tables if sum(len({t[kind] for kind in block}) > 1 for block in blocks) > 1]
        places = _numbered(zip(marks, *shared, strict=True))
        lined_up = [tuple(sorted(block, key=lambda kind: (marks[kind], places[kind]))) for block in blocks]
        alike = _collected((tuple([marks[kind] for kind in block]), block) for block in lined_up)
        return [peers for peers in alike if len(peers) > 1]

    def _proved(self, blocks: Peers) -> list[Peers]:
        """Trading the first of some blocks with each of the others gives every order of them."""
        found: list[Peers] = []
        for block in blocks:
            for peers in found:
                if self.effort < _MOST_EFFORT and self._can_trade(peers[0], block):
                    peers.append(block)
                    break
            else:
                if self.effort < _MOST_EFFORT:
                    found.append([block])
        return [peers for peers in found if len(peers) > 1]

    def _can_trade(self, first: Block, second: Block) -> bool:
        self.effort += 10 + len(first) * (len(self._tables) + len(self.labels))
        swap = self.swap(first, second)
        if swap is None or any(swap.of(zero(e.type), self.shapes[e]) != zero(e.type) for e in self._indexes):
            return False
        same_tables = all(table[a] == table[b] for table in self._tables for a, b in swap.kinds.items())
        if same_tables and all(named.isdisjoint(swap.labels[shape]) for shape, named in self._named_labels.items()):
            return True
        before, after = self.unchanged, self._image(swap)
        if any(before.of[e] != after.of[e] for e in self.read):
            return False
        if any(before.operands(jump) != after.operands(jump) for jump in self.jumps):
            return False
        self._images[first, second] = after
        return True

    @cached_property
    def _indexes(self) -> list[Expr]:
        """Where a card or label may come from nowhere: an index out of range gives its type's zero."""
        return [e for e in self.nodes if e.op == "index" and self.shapes[e].moves]

    def _image(self, swap: Relabelling) -> Image:
        self.effort += len(self.nodes) + len(self._tables) * len(self.kinds) // 10
        image = Image(swap, self.shapes, self.numbers)
        image.add(self.nodes)
        return image


def labels_in(value: Value, shape: Shape) -> Iterator[tuple[Shape, Value]]:
    """Each label in a value, with its sort."""
    if shape.sort == "list":
        for item in value:
            yield from labels_in(item, shape.item)
    elif shape.sort == "tuple":
        for field, part in zip(value, shape.parts, strict=True):
            yield from labels_in(field, part)
    elif shape.is_label:
        yield shape.root, value


def _holdings(e: Expr) -> Iterator[tuple[int, Hashable]]:
    """A mark for each kind in a constant, which two kinds share only if the constant holds them alike."""
    stack: list[tuple[Value, Type, tuple[int, ...]]] = [(e.data, e.type, ())]
    while stack:
        value, type, path = stack.pop()
        if type.sort in ("card", "pile"):
            yield from ((kind, (e, path, n)) for kind, n in (value if type.sort == "pile" else [(value, 1)]))
        elif type.holds_cards:
            types = type.items if type.sort == "tuple" else type.items * len(value)
            stack += [(part, types[n], (*path, n)) for n, part in enumerate(value)]


def _bag(entries: Iterable[Value]) -> Hashable:
    return frozenset(Counter(entries).items())


def _numbered(keys: Iterable[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def _collected(pairs: Iterable[tuple[Hashable, Value]]) -> list[list[Value]]:
    groups: dict[Hashable, list[Value]] = {}
    for key, item in pairs:
        groups.setdefault(key, []).append(item)
    return list(groups.values())


def orderings(found: Iterable[Peers]) -> float:
    """The logarithm of how many rearrangements there are."""
    return sum(math.lgamma(len(peers) + 1) for peers in found)
