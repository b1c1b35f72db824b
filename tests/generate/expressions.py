"""Writes random expressions of a wanted type, from the names in scope."""

import itertools
import re
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

from tests.generate.grammar import BRANCHES, LEAVES

_FORM = re.compile(r"\s*([\d.]+) ([!~]*) ?(.*\S)\s*")
_SLOT = re.compile(r"<(\$?\w+)>")
_BARE = {"filter", "search", "keywords"}


class DeadEnd(Exception):
    """The form needs something that is not to be had here."""


@cache
def parse_forms(table):
    """The (marks, text) of each form, and their weights."""
    rows = [_FORM.fullmatch(row).groups() for row in re.split(r"[|\n]", table) if row.strip()]
    return [row[1:] for row in rows], [float(row[0]) for row in rows]


@dataclass(frozen=True)
class Function:
    name: str
    parameters: dict
    required: int
    result: str | None
    events: float
    pure: bool


class Writer:
    def __init__(self, rng, deck, events):
        self.rng, self.deck = rng, deck
        self.events = events
        """How many more random events the model can afford."""
        self.repeats = 1
        """How often the code being written may run in one play."""
        self.pure = False
        self.depth = 2
        self.scope = {"deck": "pile"}
        self.functions = []
        self.subject = None
        self.players = []
        self.has_secrets = False
        self.naming = 1
        """How willing it is to name a card, text or number. What goes unnamed may be interchangeable."""
        self.serials = itertools.count(1)

    @contextmanager
    def within(self, names=(), **settings):
        """Write with these settings and further names. Names made meanwhile are forgotten."""
        settings["scope"] = settings.get("scope", self.scope) | dict(names)
        before = {key: getattr(self, key) for key in settings}
        vars(self).update(settings)
        try:
            yield
        finally:
            vars(self).update(before)

    def fresh(self, kind):
        return f"{kind}{next(self.serials)}"

    def spend(self, events):
        if self.pure or events * self.repeats > self.events:
            raise DeadEnd
        self.events -= events * self.repeats

    def one_of(self, table):
        forms, weights = parse_forms(table)
        for marks, form in self.rng.choices(forms, weights, k=12):
            events = self.events
            try:
                if marks:
                    self.spend(marks.count("!"))
                return self.fill(form)
            except DeadEnd:
                self.events = events
        raise DeadEnd

    def fill(self, form):
        with self.within(subject=None):
            return _SLOT.sub(lambda slot: str(self._slot(slot[1])), form)

    def _slot(self, word):
        if word.startswith("$"):
            return self.variable(word[1:])
        if word in BRANCHES:
            return self.expression(word)
        prefix, _, kind = word.partition("_")
        if prefix in ("call", "each", "listed", "unordered"):
            return getattr(self, prefix)(kind)
        return getattr(self, f"word_{word}")()

    def expression(self, kind):
        leaf = kind in LEAVES and (self.depth <= 0 or self.rng.random() < 0.3)
        with self.within(depth=self.depth - 1):
            text = self.one_of(LEAVES[kind] if leaf else BRANCHES[kind])
        return text if kind in _BARE else f"({text})"

    def variable(self, kind, other_than=None):
        """A name of that type, more often a recent one."""
        names = [name for name, its_kind in self.scope.items() if its_kind == kind and name != other_than]
        if not names:
            raise DeadEnd
        return names[max(self.rng.randrange(len(names)), self.rng.randrange(len(names)))]

    def call(self, kind):
        fitting = [function for function in self.functions if kind in (function.result, "any")]
        if not fitting:
            raise DeadEnd
        function = self.rng.choice(fitting)
        if not function.pure:
            self.spend(function.events)
        given = list(function.parameters.items())[: self.rng.randint(function.required, len(function.parameters))]
        by_position = self.rng.choice([len(given), self.rng.randint(0, len(given))])
        named = self.rng.sample(given[by_position:], len(given) - by_position)
        arguments = [self.expression(its_kind) for _, its_kind in given[:by_position]]
        arguments += [f"{name}={self.expression(its_kind)}" for name, its_kind in named]
        return f"{function.name}({', '.join(arguments)})"

    def each(self, kind):
        return self.rng.choice([self.listed, self.unordered])(kind)

    def unordered(self, kind):
        over, item = self.rng.choice([("<pile>", "card"), ("<pile>", "card"), ("<column>", "int")])
        return self._comprehension(kind, over, item, pure=True)

    def listed(self, kind):
        over, item = self.rng.choice(
            [("<ints>", "int"), ("range(2)", "int"), ("range(<int> % 3)", "int"), ("<piles>", "pile")]
        )
        return self._comprehension(kind, over, item, pure=self.pure, repeats=self.repeats * 2)

    def _comprehension(self, kind, over, item, **settings):
        name, things = self.fresh(item), self.fill(over)
        with self.within({name: item}, depth=max(self.depth, 1), **settings):
            condition = self.fill(self.rng.choice(["", "", " if <bool>"]))
            return f"{self.expression(kind)} for {name} in {things}{condition}"

    def _lambda(self, item, forms):
        name = self.fresh(item)
        with self.within({name: item}, pure=True, depth=1):
            return f"lambda {name}: {self.one_of(forms.replace('@', name))}"

    def word_card_test(self):
        return self._lambda("card", "2 @.<N> <order> <int> | 1 @.<T> == <text> | 1 @ != <$card> | 2 <bool>")

    def word_card_key(self):
        return self._lambda("card", "3 @.<N> | 1 @.<T> | 1 @.<N> % 2 | 1 (@.<T>, -@.<N>) | 1 <int>")

    def word_int_key(self):
        return self._lambda("int", "1 @ % 2 | 1 -@ | 1 abs(@ - <int>)")

    def word_source(self):
        return "deck" if self.rng.random() < 0.75 else self.variable("pile")

    def word_subject(self):
        """A pile that `<same>` repeats and `<other>` avoids, in the rest of the form."""
        self.subject = self.rng.choice(["deck", self.variable("pile")])
        return self.subject

    def word_refilled(self):
        return self.word_subject() + "."

    def word_same(self):
        return self.subject

    def word_other(self):
        return self.variable("pile", other_than=self.subject)

    def word_player(self):
        if not self.players:
            raise DeadEnd
        return self.rng.choice(self.players)

    def word_sight(self):
        return "face_down=True" if self.has_secrets and self.rng.random() < 0.6 else ""

    def word_secretly(self):
        if not self.has_secrets:
            raise DeadEnd
        return ""

    def _named(self, things):
        if self.naming < 1 and self.rng.random() > self.naming:
            raise DeadEnd
        return self.rng.choice(things)

    def word_rich(self):
        if not self.deck.rich:
            raise DeadEnd
        return ""

    def word_tag(self):
        return self.word_rich() + repr(self.rng.choice(self.deck.tags))

    def word_N(self):
        return self.deck.number

    def word_T(self):
        return self.deck.text

    def word_name(self):
        return repr(self._named(self.deck.names))

    def word_shouted_name(self):
        return self.word_name().swapcase()

    def word_word(self):
        return repr(self._named(self.deck.texts))

    def word_number(self):
        return self._named(self.deck.numbers)

    def word_table(self):
        return {text: self.rng.randint(-2, 4) for text in self.deck.texts}

    def word_small(self):
        return self.rng.choice([0, 1, 1, 2, 2, 3, 5, "(-1)", "(-3)"])

    def word_few(self):
        return self.rng.choice([1, 1, 1, 2, 2, 2, 2, 3, 0])

    def word_sides(self):
        return self.rng.choice([2, 2, 3, 3, 4])

    def word_divisor(self):
        return self.rng.choice([2, 3, 4, -2, -3])

    def word_odds(self):
        return self.rng.choice(["0.5", "(1 / 3)", "0.1", "(3 / 4)"])

    def word_order(self):
        return self.rng.choice(["<", "<=", "==", "!=", ">", ">="])

    def word_index(self):
        return self.rng.choice([0, 0, -1, -1, 1])

    def word_flag(self):
        return self.rng.choice([True, False])

    def word_slice(self):
        return self.rng.choice([":1", ":2", "1:", "-2:", ":-1", "::-1", "::2", ":", "1:3", "-1:0:-1"])
