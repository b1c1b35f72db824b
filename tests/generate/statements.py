"""Writes whole models with no plan: any statement, nested in any other."""

import ast
from contextlib import suppress

from tests.generate.decks import any_deck, gridded, standard
from tests.generate.expressions import DeadEnd, Function, Writer
from tests.generate.grammar import SIMPLE_STATEMENTS

_KINDS = ["int"] * 4 + ["pile"] * 4 + ["card"] * 3 + ["ints"] * 2 + ["bool", "num", "text", "pair", "maybe", "piles"]
_VIEWS = {
    "pile": "1 @ | 2 sum(@.<N>) | 2 @.count(<filter>) | 1 len(@) | 1 sorted(@.<T>) | 1 ! sum(@.draw_up_to(1).<N>)",
    "card": "1 @ | 2 @.<N> | 1 @.<T>",
    "piles": "1 @ | 2 [sum(one.<N>) for one in @] | 1 distinct(@)",
}
_LOOPS = [
    ("range(2)", "int", 2),
    ("range(3, 0, -1)", "int", 3),
    ("range(<int> % 3)", "int", 2),
    ("range(<int> % 2, 3)", "int", 3),
    ("range(70)", "int", 70),
    ("list(<ints>)", "int", 2),
    ("sorted(<column>)", "int", 3),
    ("[<card>, <card>]", "card", 2),
    ("<piles>[:2]", "pile", 2),
    ("[<$pile>, <$pile>]", "pile", 2),
    ("zip(list(<ints>), [1, 2, 3])", "pair", 2),
]


def indented(lines):
    return [f"    {line}" for line in lines]


class Author(Writer):
    def __init__(self, rng, deck, events):
        super().__init__(rng, deck, events)
        self.nesting = 0
        self.in_loop = False
        self.result = False
        """The type that the function being written returns: None for nothing, False outside any function."""
        self.may_ask = True
        self.foreign = set()
        """In a function, the outer names that it would hide by assigning to them."""

    def block(self, length):
        return [line for _ in range(length) for line in self.statement()]

    def nested(self, names=(), **settings):
        with self.within(names, nesting=self.nesting + 1, functions=self.functions[:], **settings):
            return indented(self.block(self.rng.randint(1, 2)) + self.way_out())

    def statement(self):
        forms = {self.new_variable: 4, self.simple: 8, self.question: 0.5, self.condition: 0.25, self.unpack: 0.3}
        if self.nesting < 2:
            forms |= {self.branch: 3, self.for_loop: 1.5, self.card_loop: 0.6, self.while_loop: 1, self.either: 0.6}
            forms |= {self.function: 1.5 - self.nesting, self.named_lambda: 0.3}
        for form in self.rng.choices(list(forms), list(forms.values()), k=10):
            events = self.events
            try:
                return form()
            except DeadEnd:
                self.events = events
        return ["pass"]

    def new_variable(self, kind=None):
        kind = kind or self.rng.choice(_KINDS)
        name, value = self.fresh(kind), self.expression(kind)
        self.scope[name] = kind
        return [f"{name} = {value}"]

    def simple(self):
        line = self.one_of(SIMPLE_STATEMENTS)
        if self.foreign and _assigned(line) & self.foreign:
            raise DeadEnd
        return [line]

    def unpack(self):
        self.spend(2)
        first, second = self.fresh("card"), self.fresh("card")
        self.scope |= {first: "card", second: "card"}
        return [f"{first}, {second} = deck.draw(2)"]

    def question(self, value=None):
        if not self.may_ask:
            raise DeadEnd
        value = value or self.expression(self.rng.choice([*_KINDS, "bool", "bool", "quotient"]))
        return [f"ask({self.fresh('q')!r}, {value})"]

    def condition(self):
        if self.players:
            raise DeadEnd
        self.spend(0)
        return [self.fill("given(<bool> or <bool>)")]

    def way_out(self):
        exits = ["break", "continue"] * self.in_loop
        if self.result is not False:
            exits += [f"return <{self.result}>" if self.result else "return"] * 2
        if not exits or self.rng.random() < 0.55:
            return []
        return [self.fill("if <bool>:"), "    " + self.fill(self.rng.choice(exits))]

    def branch(self):
        test = self.one_of("8 <bool> | 1 <pile> | .5 <int> | .5 <ints> | .5 <maybe>")
        lines = [f"if {test}:", *self.nested()]
        if self.rng.random() < 0.2:
            lines += [self.fill("elif <bool>:"), *self.nested()]
        if self.rng.random() < 0.5:
            lines += ["else:", *self.nested()]
        return lines

    def either(self):
        """A name that is first set in both arms of a branch."""
        kind = self.rng.choice(_KINDS)
        name = self.fresh(kind)
        lines = [
            self.fill(form) for form in ["if <bool>:", f"    {name} = <{kind}>", "else:", f"    {name} = <{kind}>"]
        ]
        self.scope[name] = kind
        return lines

    def _loop_body(self, names, rounds):
        return self.nested(names, in_loop=True, may_ask=False, repeats=self.repeats * rounds)

    def for_loop(self):
        things, kind, rounds = self.rng.choice(_LOOPS)
        if rounds > 3 and self.nesting:
            raise DeadEnd
        names = {self.fresh(kind): kind}
        things = self.fill(things)
        if self.rng.random() < 0.2:
            names, things = {self.fresh("int"): "int"} | names, f"enumerate({things})"
        return [f"for {', '.join(names)} in {things}:", *self._loop_body(names, rounds)]

    def card_loop(self):
        self.spend(2)
        names, things = {self.fresh("card"): "card"}, self.variable("pile", other_than="deck")
        if self.rng.random() < 0.3:
            names, things = {self.fresh("int"): "int"} | names, f"enumerate({things}, 1)"
        return [f"for {', '.join(names)} in {things}:", *self._loop_body(names, 2)]

    def while_loop(self):
        counter = self.fresh("round")
        with self.within(repeats=self.repeats * 2):
            test = self.fill(self.rng.choice([f"{counter} < 2 and <bool>", f"<bool> and {counter} < 3", "True"]))
        stop = [f"    if {counter} > 2:", "        break"] * (test == "True")
        return [f"{counter} = 0", f"while {test}:", f"    {counter} += 1", *stop, *self._loop_body({}, 2)]

    def function(self):
        name, result = self.fresh("f"), self.rng.choice([*_KINDS, "bool", None, None, None])
        result = "int" if result == "piles" else result
        pure = self.pure or (result is not None and self.rng.random() < 0.3)
        parameters = {self.fresh(kind): kind for kind in self.rng.choices(_KINDS, k=self.rng.randint(0, 2))}
        heading, required = list(parameters), len(parameters)
        if self.rng.random() < 0.3:
            parameters[self.fresh("int")] = "int"
            heading.append(f"{list(parameters)[-1]}={self.one_of('1 <small> | 1 <$int>')}")
        shared = [] if pure or self.nesting else self.rng.sample(list(self.scope), min(len(self.scope), 2))
        shared = shared[: self.rng.randint(0, 2)]
        foreign = set(self.scope) - set(shared)
        settings = {"result": result, "in_loop": False, "may_ask": False, "repeats": 1, "events": 2}
        with self.within(parameters, pure=pure, foreign=foreign, nesting=1, functions=self.functions[:], **settings):
            body = [f"global {', '.join(shared)}"] * bool(shared) + self.way_out() + self.block(self.rng.randint(1, 2))
            body += [self.fill(f"return <{result}>")] if result else []
            function = Function(name, parameters, required, result, 2 - self.events, pure)
        self.functions.append(function)
        return [f"def {name}({', '.join(heading)}):", *indented(body), *self._use(function)]

    def _use(self, function):
        try:
            with self.within(functions=[function], depth=1):
                call = self.call("any")
        except DeadEnd:
            return []
        if function.result is None:
            return [call]
        name = self.fresh(function.result)
        self.scope[name] = function.result
        return [f"{name} = {call}"]

    def named_lambda(self):
        name, kind, result = self.fresh("f"), self.rng.choice(_KINDS), self.rng.choice(["int", "bool"])
        parameter = self.fresh(kind)
        with self.within({parameter: kind}, pure=True):
            body = self.expression(result)
        self.functions.append(Function(name, {parameter: kind}, 1, result, 0, pure=True))
        return [f"{name} = lambda {parameter}: {body}", *self._use(self.functions[-1])]

    def last_questions(self):
        names = self.rng.sample(list(self.scope), min(len(self.scope), self.rng.randint(2, 6)))
        self.events += 1
        views = [self.one_of(_VIEWS.get(self.scope[name], "1 @").replace("@", name)) for name in names]
        if self.rng.random() < 0.5:
            views = [f"({', '.join(views)})"]
        return [line for view in views for line in self.question(view)]


def _assigned(line):
    stores = (node for node in ast.walk(ast.parse(line)) if isinstance(getattr(node, "ctx", None), ast.Store))
    return {node.id for node in stores if isinstance(node, ast.Name)}


def _retried(write):
    def retried(rng):
        while True:
            with suppress(DeadEnd):
                return write(rng)

    return retried


def _opening(author, count):
    lines = [f"deck = {author.deck.source}"]
    for name, kind, value in author.rng.sample(_OPENINGS, count):
        lines.append(f"{name} = {author.one_of(value)}")
        author.scope[name] = kind
    return lines


@_retried
def free_form(rng):
    author = Author(rng, any_deck(rng, rng.randint(4, 7)), events=rng.choice([2, 3, 3, 4]))
    return _opening(author, rng.randint(2, 4)) + author.block(rng.randint(1, 5)) + author.last_questions()


@_retried
def formulas(rng):
    """Little happens, and much is asked about it, in deep expressions."""
    author = Author(rng, any_deck(rng, rng.randint(3, 5)), events=3)
    lines = _opening(author, 4)
    with author.within(pure=True, depth=rng.randint(3, 4)):
        return lines + [line for _ in range(4) for line in author.question()]


@_retried
def nameless(rng):
    """Few cards are named, so some are interchangeable, and only just."""
    author = Author(rng, rng.choice([gridded, standard])(rng, rng.choice([4, 6, 6, 8])), events=3)
    author.naming = 0.1
    lines = _opening(author, 3) + author.block(rng.randint(1, 4))
    return lines + [line for _ in range(2) for line in author.question(author.fill(rng.choice(["<int>", "<bool>"])))]


@_retried
def free_play(rng):
    """Choices, and perhaps face-down cards, anywhere in a model."""
    author = Author(rng, any_deck(rng, rng.randint(3, 5)), events=4)
    author.has_secrets = rng.random() < 0.5
    lines = _opening(author, 3)
    author.players = ["a", "b"][: rng.randint(1, 2)]
    lines += author.block(rng.randint(1, 4))
    author.events += 1
    lines += [author.fill("pick = <player>.choose([0, 1, 2])")]
    with author.within({"pick": "int"}, pure=True):
        goals = [author.fill(f"{player}.maximize(<num> + (pick == <int> % 3))") for player in author.players]
    author.scope["pick"] = "int"
    players = [f"{player} = Player({player!r})" for player in author.players]
    return [*lines[:1], *players, *lines[1:], *goals, *author.last_questions(), "ask('pick', pick)"]


_OPENINGS = [
    ("hand", "pile", "3 ! deck.draw(2, <sight>) | 1 Pile()"),
    ("heap", "pile", "1 ! deck.draw(1) | 2 Pile()"),
    ("top", "card", "1 ! deck.draw(<sight>)"),
    ("total", "int", "2 0 | 1 param(2) | 2 ! roll(3)"),
    ("scores", "ints", "1 [0, 0] | 1 [3, 1, 2] | .5 []"),
]
