"""Statements, blocks and the program: everything that is not a pure expression.

A variable is set by exactly one statement or block parameter, which dominates its uses. The compiler puts a `Check`
before every statement that could go wrong, so engines may rely on what each docstring promises.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias, TypeVar, assert_never

from deckodds.cards import Card
from deckodds.errors import Code, InputError, Place, brief
from deckodds.ir.expr import Expr
from deckodds.ir.styles import Style
from deckodds.ir.types import Type, Value, plain
from deckodds.meter import Meter

Audience: TypeAlias = int
"""Who sees an event: a set of players, with a bit for each. Any but these two makes a model one of private hands."""
EVERYBODY, NOBODY = -1, 0


@dataclass(frozen=True, slots=True, eq=False)
class Draw:
    """Splits `source` at random into `taken` and `rest`. 0 <= `count` <= the size of `source`.

    `taken` is a pile, or a card when one was drawn by itself; then `count` is 1.
    """

    taken: Expr
    rest: Expr
    source: Expr
    count: Expr
    place: Place
    seen_by: Audience = EVERYBODY
    made_up: bool = False
    """Whether it only breaks a tie or settles an order, so that the model did not ask for it."""


@dataclass(frozen=True, slots=True, eq=False)
class Roll:
    """`result` is 1 to `sides`, evenly. `sides` is at least 1."""

    result: Expr
    sides: Expr
    place: Place
    seen_by: Audience = EVERYBODY
    made_up: bool = False
    preset: int | None = None
    """For the roll of a parameter that is left open: its number among the inputs that native code takes it from."""


@dataclass(frozen=True, slots=True, eq=False)
class Flip:
    """`result` is true with probability `chance`, a ratio from 0 to 1."""

    result: Expr
    chance: Expr
    place: Place
    seen_by: Audience = EVERYBODY


@dataclass(frozen=True, slots=True, eq=False)
class Choose:
    """A player picks one of at least one option.

    - "index": `options` is a list or tuple, and `result` a position in it. Ties go to the earliest. What follows reads
      the options through its own expressions; they stand here only because the players see them.
    - "card": `options` is a pile, and `result` one of its cards. Ties go at random among the physical cards.
    - "subset": `options` is a pile, and `result` a sub-pile whose size is in the list `sizes`. Ties go to the
      smallest, then at random among the physical selections.
    """

    result: Expr
    player: int
    how: Literal["index", "card", "subset"]
    options: Expr
    sizes: Expr | None
    place: Place
    knows: tuple[Expr, ...] = ()
    """Only in a program compiled for its strategy: values that describe the situation. They change nothing, and the
    players do not see them."""
    names: tuple[str, ...] = ()
    """What the model calls each of `knows`."""
    seen_by: Audience = EVERYBODY


@dataclass(frozen=True, slots=True, eq=False)
class Reveal:
    """Shows `value`."""

    value: Expr
    place: Place
    seen_by: Audience = EVERYBODY


@dataclass(frozen=True, slots=True, eq=False)
class Given:
    """The play is thrown out, with its earlier answers, unless `condition` holds. No choice comes before it."""

    condition: Expr
    place: Place


@dataclass(frozen=True, slots=True, eq=False)
class Ask:
    """Answers a question, at most once in a play. `value` has the question's type, and holds no card or pile."""

    question: int
    value: Expr
    place: Place


@dataclass(frozen=True, slots=True, eq=False)
class Goal:
    """The player wants `sign` times `value`, an int or ratio, high. One who chooses states exactly one in that play."""

    player: int
    value: Expr
    sign: Literal[1, -1]
    place: Place


@dataclass(frozen=True, slots=True, eq=False)
class Check:
    """The model is wrong if any play gets here with `condition` false."""

    condition: Expr
    message: tuple[str | Expr, ...]
    """Words, and the numbers or texts of that play that go between them."""
    hint: str | None
    place: Place
    code: Code | None = None

    @property
    def details(self) -> tuple[Expr, ...]:
        return tuple(part for part in self.message if isinstance(part, Expr))

    def error(self, *details: Value) -> InputError:
        """The error to raise, given the values of `details`."""
        values = iter(details)
        words = (part if isinstance(part, str) else brief(plain(next(values), part.type)) for part in self.message)
        return InputError("".join(words), self.place, self.hint, code=self.code)


@dataclass(frozen=True, slots=True, eq=False)
class Scan:
    """Draws of which only `results` are read, counted without listing the hands. Only the exact engine makes these."""

    results: tuple[Expr, ...]
    inputs: tuple[Expr, ...]
    ways: Callable[[Meter, tuple[Value, ...]], Mapping[tuple[Value, ...], int]]
    """Given the values of `inputs`: each possible tuple of results, with a weight in proportion to its chance."""
    place: Place


@dataclass(frozen=True, slots=True, eq=False)
class Note:
    """Only in a program compiled for narration: what a line set its variables to, if `condition` holds.

    Tidying drops it, so no engine meets one.
    """

    condition: Expr
    names: tuple[str, ...]
    values: tuple[Expr, ...]
    place: Place


Statement: TypeAlias = Draw | Roll | Flip | Scan | Choose | Reveal | Given | Ask | Goal | Check | Note
S = TypeVar("S", bound=Statement)


@dataclass(frozen=True, slots=True, eq=False)
class Jump:
    """Goes to `target`, setting all its parameters at once."""

    target: "Block"
    args: tuple[Expr, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Branch:
    """Each of the two targets has no parameters and no other way in."""

    condition: Expr
    then: "Block"
    otherwise: "Block"


@dataclass(frozen=True, slots=True, eq=False)
class End:
    """The play is over."""


Exit: TypeAlias = Jump | Branch | End


@dataclass(slots=True, eq=False, repr=False)
class Block:
    params: tuple[Expr, ...] = ()
    body: list[Statement] = field(default_factory=list)
    exit: Exit = field(default_factory=End)
    loop: Place | None = None
    """Set on the head of a loop. Every cycle of blocks goes through a head."""

    @property
    def successors(self) -> "tuple[Block, ...]":
        match self.exit:
            case Jump(target):
                return (target,)
            case Branch(_, then, otherwise):
                return then, otherwise
        return ()


class By(NamedTuple):
    """Names one of the averages that share a label."""

    label: str
    key: int | str

    def __str__(self) -> str:
        return f"{self.label}: {self.key}"


@dataclass(frozen=True, slots=True)
class Question:
    label: str
    type: Type
    place: Place
    average: bool = False
    """Whether only a mean is wanted. `type` is then a pair: the sum of the values that the play gave, and how many
    there were. The answer is the expected sum over the expected number. Since only those two are read, a count may
    give the pair in parts, with several Asks in one play. Nothing else may."""
    of_booleans: bool = False
    """Whether the values of an average were booleans, so that their mean is a chance."""
    by: By | None = None
    """Such questions come after all others, and those that no play reaches are left out of a result."""


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Program:
    blocks: tuple[Block, ...]
    """As `reachable` orders them, so the first is the entry."""
    kinds: tuple[tuple[Card, ...], ...]
    """The cards of each kind. The compiler gives every different card its own; lumping joins them."""
    questions: tuple[Question, ...]
    players: tuple[str, ...] = ()
    styles: Mapping[int, Style] = field(default_factory=dict)
    """Of those who choose and do not play best. A random player's picks are chance, and no `Choose` is theirs."""

    def statements(self) -> Iterator[Statement]:
        for block in self.blocks:
            yield from block.body

    def every(self, sort: type[S]) -> list[S]:
        return [statement for block in self.blocks for statement in block.body if isinstance(statement, sort)]

    @property
    def has_choices(self) -> bool:
        return bool(self.every(Choose))

    @property
    def has_search(self) -> bool:
        """If so, every `Choose` is a searching player's."""
        return any(self.styles.get(choice.player) for choice in self.every(Choose))

    @property
    def has_loops(self) -> bool:
        return any(block.loop for block in self.blocks)

    @property
    def is_whole_game(self) -> bool:
        """Whether some loop keeps changing several lists or piles, such as hands."""

        def held(type: Type) -> int:
            return 1 if type.sort in ("list", "pile") else sum(map(held, type.items))

        return any(sum(held(param.type) for param in block.params) > 3 for block in self.blocks if block.loop)

    def roots(self) -> list[Expr]:
        """Everything that a statement or exit reads."""
        return [e for block in self.blocks for step in (*block.body, block.exit) for e in reads(step)]

    def jumps(self) -> dict[Block, list[tuple[Block, Jump]]]:
        """For each block that is jumped to, who does so."""
        found: dict[Block, list[tuple[Block, Jump]]] = {}
        for block in self.blocks:
            if isinstance(block.exit, Jump):
                found.setdefault(block.exit.target, []).append((block, block.exit))
        return found

    def passed(self) -> dict[Expr, list[Expr]]:
        """For each parameter, what each jump passes to it."""
        into = self.jumps().items()
        return {param: [jump.args[n] for _, jump in its] for to, its in into for n, param in enumerate(to.params)}

    def loop_heads(self) -> set[Block]:
        """The blocks to which some jump goes back."""
        order = {block: n for n, block in enumerate(self.blocks)}
        return {after for block in self.blocks for after in block.successors if order[after] <= order[block]}


def reachable(entry: Block) -> tuple[Block, ...]:
    """The blocks that can be reached, each before its successors except where a loop goes back."""
    order: list[Block] = []
    seen = {entry}
    stack = [(entry, reversed(entry.successors))]
    while stack:
        block, successors = stack[-1]
        for successor in successors:
            if successor not in seen:
                seen.add(successor)
                stack.append((successor, reversed(successor.successors)))
                break
        else:
            order.append(block)
            stack.pop()
    return tuple(reversed(order))


class Fields(NamedTuple):
    """Those of a statement or exit that hold expressions."""

    sets: tuple[str, ...]
    reads: tuple[str, ...]


FIELDS: dict[type, Fields] = {
    Draw: Fields(("taken", "rest"), ("source", "count")),
    Roll: Fields(("result",), ("sides",)),
    Flip: Fields(("result",), ("chance",)),
    Scan: Fields(("results",), ("inputs",)),
    Choose: Fields(("result",), ("options", "sizes", "knows")),
    Note: Fields((), ("condition", "values")),
    Reveal: Fields((), ("value",)),
    Given: Fields((), ("condition",)),
    Ask: Fields((), ("value",)),
    Goal: Fields((), ("value",)),
    Check: Fields((), ("condition", "message")),
    Jump: Fields((), ("args",)),
    Branch: Fields((), ("condition",)),
    End: Fields((), ()),
}


def audience(statement: Statement) -> Audience:
    match statement:
        case Draw() | Roll() | Flip() | Choose() | Reveal():
            return statement.seen_by
        case Scan() | Given() | Ask() | Goal() | Check() | Note():
            return NOBODY
    assert_never(statement)


def sets(statement: Statement) -> list[Expr]:
    """The variables that a statement sets."""
    return _held(statement, FIELDS[type(statement)].sets)


def reads(step: Statement | Exit) -> list[Expr]:
    """The expressions that a statement or exit reads."""
    return _held(step, FIELDS[type(step)].reads)


def _held(step: Statement | Exit, names: tuple[str, ...]) -> list[Expr]:
    found: list[Expr] = []
    for name in names:
        if isinstance(held := getattr(step, name), Expr):
            found.append(held)
        elif held:
            found += [part for part in held if isinstance(part, Expr)]
    return found
