"""Random graphs of every operation, over inputs that a play draws and then reports beside the results."""

import random
from fractions import Fraction

from deckodds.cards import Card
from deckodds.errors import Place
from deckodds.ir import meaning
from deckodds.ir.expr import const, node, var
from deckodds.ir.program import Ask, Block, Draw, Program, Question, Roll
from deckodds.ir.types import BOOL, CARD, INT, PILE, RATIO, TEXT, list_of, tuple_of

HERE = Place("test", 1)
PAIR = tuple_of(INT, TEXT)
PLAIN = [INT, INT, INT, BOOL, RATIO, TEXT, PAIR, list_of(INT), list_of(PAIR), list_of(list_of(INT))]
ITEMS = [*PLAIN, CARD, PILE, PILE, list_of(PILE)]


class Graph:
    def __init__(self, seed, kinds, copies):
        self.random, self.kinds = random.Random(seed), kinds
        self.common = self.random.sample(range(kinds), min(kinds, 6))
        self.made = {}
        self.row = var(INT)
        deck = meaning.pile((kind, self.random.randint(1, copies)) for kind in [*self.common, *self.common, kinds - 1])
        self.body, self.inputs = [Roll(self.row, const(40, INT), HERE)], [self.row]
        rest = const(deck, PILE)
        for type, count in [(PILE, const(3, INT)), (CARD, const(1, INT)), (PILE, self.remainder(self.row, 3))]:
            self.body.append(Draw(taken := var(type), left := var(PILE), rest, count, HERE))
            self.inputs.append(taken)
            rest = left
        self.inputs += [rest] if copies < 5 else []
        self.bound = []

    def remainder(self, number, divisor):
        return node("mod", INT, (number, const(divisor, INT)))

    def value(self, type):
        pick = self.random
        match type.sort:
            case "bool":
                return pick.random() < 0.5
            case "int":
                return pick.choice([pick.randint(-3, 6)] * 9 + [pick.randint(-200, 2000)])
            case "ratio":
                return Fraction(pick.randint(-6, 6), pick.randint(1, 4))
            case "text":
                return pick.choice(["", "a", "ab", "b", "é"])
            case "card":
                return pick.choice(self.common)
            case "pile":
                return meaning.pile((pick.choice(self.common), 1) for _ in range(pick.choice([0, 1, 2, 2, 5, 18])))
            case "tuple":
                return tuple(map(self.value, type.items))
        return tuple(self.value(type.item) for _ in range(pick.choice([0, 1, 2, 3, 4, 5, 9])))

    def table(self, type, gaps=False):
        entries = [self.value(type) for _ in range(5)] + [None] * gaps
        return tuple(self.random.choice(entries) for _ in range(self.kinds))

    def leaf(self, type):
        pick = self.random
        known = [e for e in [*self.inputs[1:], *self.bound * 4] if e.type == type]
        if known and pick.random() < 0.7:
            return pick.choice(known)
        if pick.random() < 0.3:
            return const(self.value(type), type)
        return node("index", type, (const(tuple(self.value(type) for _ in range(41)), list_of(type)), self.row))

    def expression(self, type, depth):
        if depth <= 0:
            return self.leaf(type)
        if not self.bound and self.made.get(type) and self.random.random() < 0.15:
            return self.random.choice(self.made[type])
        return self.follow(self.random.choice(self.recipes(type)), type, depth)

    def follow(self, recipe, type, depth):
        op, data, *operands = recipe
        if op == "each":
            made = self.each(self.expression(list_of(operands[0]), depth - 1), type.item, depth)
        else:
            args = (self.operand(operand, depth - 1) for operand in operands)
            made = node(op, type, tuple(args), data() if callable(data) else data)
        if not self.bound:
            self.made.setdefault(type, []).append(made)
        return made

    def operand(self, wanted, depth):
        return wanted(depth) if callable(wanted) else self.expression(wanted, depth)

    def each(self, items, type, depth):
        self.bound.append(item := var(items.type.item))
        test = self.expression(BOOL, depth - 2) if self.random.random() < 0.5 else const(True, BOOL)
        value = self.expression(type, depth - 1)
        self.bound.pop()
        return node("each", list_of(type), (items, item, value, test))

    def bag(self, item):
        """A list for a reduction, which may be in the order of a pile's members."""

        def make(depth):
            if self.random.random() < 0.7:
                return self.expression(list_of(item), depth)
            cards = node("members", list_of(CARD), (self.expression(PILE, depth - 1),))
            return cards if item == CARD else self.each(cards, item, depth)

        return make

    def small(self, depth):
        return node("add", INT, (self.remainder(self.expression(INT, depth), 5), const(-1, INT)))

    def short(self, type):
        return lambda depth: node("slice", type, (self.expression(type, depth), const(0, INT), const(5, INT)))

    def recipes(self, type):
        item, plain = self.random.choice(ITEMS), self.random.choice(PLAIN)
        number, many = self.random.choice([INT, RATIO]), self.random.choice([1, 2, 3, 5, 7, 10])
        found = [
            ("select", None, BOOL, type, type),
            ("index", None, list_of(type), self.small),
            ("field", 1, tuple_of(INT, type)),
        ]
        if not type.holds_cards:
            found += [("lookup", lambda: self.table(type), CARD)]
            found += [(op, None, type, type, type) for op in ("min", "max")]
            found += [(op, None, self.bag(type)) for op in ("least", "greatest")]
        if type in (INT, RATIO):
            found += [(op, None, type, type) for op in ("add", "mul", "mod")]
            found += [("pow", None, type, self.small), ("total", None, self.bag(type))]
        match type.sort:
            case "int":
                found += [("floordiv", None, number, number), ("int", None, BOOL), ("trunc", None, RATIO)]
                found += [(op, None, self.bag(item)) for op in ("length", "largest", "distinct") * 2]
                found += [("run", None, self.bag(INT)), ("size", None, PILE), ("tally", lambda: self.table(INT), PILE)]
            case "ratio":
                found += [("div", None, RATIO, RATIO), ("ratio", None, INT)]
            case "bool":
                wanted = tuple(self.random.randint(1, 2) for _ in range(self.random.randint(1, 4)))
                found += [("eq", None, item, item), ("lt", None, plain, plain), ("contains", None, PILE, PILE)] * 2
                found += [("not", None, BOOL), ("and", None, BOOL, BOOL), ("or", None, BOOL, BOOL, BOOL)]
                found += [("covers", wanted, self.bag(INT)), ("lt", None, self.largest(item), lambda _: const(2, INT))]
            case "tuple":
                found += [("tuple", None, *type.items)] * 6
            case "pile":
                found += [("single", None, CARD), ("union", None, PILE, PILE), ("remove", None, PILE, PILE)]
                found += [("times", None, PILE, self.small), ("gather", None, self.bag(PILE))]
                found += [("keep", lambda: self.table(BOOL), PILE)]
            case "list":
                found += [("list", None, *[type.item] * many), ("each", None, item)] * 3
                found += [("store", None, type, self.small, type.item), ("concat", None, type, type)]
                found += [("slice", None, type, self.small, INT), ("reverse", None, type)]
                if not type.holds_cards:
                    found += [("sort", None, self.bag(type.item))]
                    found += [("column", lambda: self.table(type.item, gaps=True), PILE)] * 4
                if type.item == INT:
                    found += [("range", None, self.small, self.small), ("groups", None, self.bag(item))] * 2
                if type.item.sort == "list":
                    size = self.random.choice([self.small, lambda _: const(2, INT)])
                    found += [("combinations", None, self.short(type.item), size)] * 5
        return found

    def largest(self, item):
        return lambda depth: node("largest", INT, (self.bag(item)(depth),))

    def shown(self, e):
        """A card or pile as something that can be asked."""
        numbering = tuple(range(self.kinds))
        if e.type == CARD:
            return node("lookup", INT, (e,), numbering)
        return node("column", list_of(INT), (e,), numbering) if e.type == PILE else e

    def program(self, results):
        """Asks each result beside the inputs."""
        inputs = [self.shown(e) for e in self.inputs]
        asked = [node("tuple", tuple_of(*(e.type for e in [*inputs, r])), (*inputs, r)) for r in results]
        block = Block(body=self.body + [Ask(n, e, HERE) for n, e in enumerate(asked)])
        kinds = tuple((Card(str(kind)),) for kind in range(self.kinds))
        return Program((block,), kinds, tuple(Question(str(n), e.type, HERE) for n, e in enumerate(asked)))

    def known(self, shown):
        """The values of the inputs, from an answer."""
        return {
            e: meaning.pile((kind, 1) for kind in value) if e.type == PILE else value
            for e, value in zip(self.inputs, shown, strict=False)
        }
