"""`average`, a question of which only the mean is wanted."""

from collections.abc import Iterator, Sequence

from deckodds.errors import InputError
from deckodds.ir.analysis.graph import reached
from deckodds.ir.analysis.ranges import Ranges
from deckodds.ir.averages import KEYS, gathered, mixed_label
from deckodds.ir.build import ONE, bundle, make
from deckodds.ir.constants import constants_in
from deckodds.ir.expr import Expr, const
from deckodds.ir.program import Ask, Block, By, Program, Statement
from deckodds.ir.rewrite import Rewriter
from deckodds.ir.types import Type, zero
from deckodds.language import expect
from deckodds.language.context import Compiler
from deckodds.language.library.play import as_answer
from deckodds.language.library.registry import OMITTED, builtin
from deckodds.language.values import Value, is_a

_MOST_KEYS = 300


@builtin('average("label", value, by=key)')
def _average(c: Compiler, label: Value, value: Value, /, *, by: Value = OMITTED) -> None:
    text = expect.constant_text(c, label, "a question's label")
    c.permit("ask")
    found = expect.present(c, value)
    pair = bundle(amount := expect.number(c, found, "what `average` takes"), ONE)
    number = c.outline.labels.setdefault(text, len(c.outline.labels))
    ask = Ask(number, pair if by is OMITTED else bundle(amount, ONE, _key(c, by)), c.place)
    c.outline.asked[ask] = pair.type
    c.outline.averaged[ask] = is_a(found, "bool")
    if by is not OMITTED:
        c.outline.keyed[ask] = text
    c.emit(ask)


def _key(c: Compiler, by: Value) -> Expr:
    key = as_answer(c, found := expect.content(c, by))
    if not (isinstance(key, Expr) and is_a(key, "text", "int", "bool")):
        raise expect.wrong(c, "`by`", KEYS, found)
    return key


def spread_keys(c: Compiler, blocks: tuple[Block, ...]) -> None:
    """Makes each average with a `by` into one for every key that it may have, all but one of which get nothing."""
    program, outline = Program(blocks, (), ()), c.outline
    ranges = Ranges(program)

    def spread(statement: Statement) -> Iterator[Statement]:
        if not (isinstance(statement, Ask) and statement in outline.keyed):
            yield statement
            return
        amount, key = (make("field", statement.value, data=position) for position in (0, 2))
        if len(keys := _possible(key, program, ranges)) > _MOST_KEYS:
            raise InputError(f"`by` may have over {_MOST_KEYS} different values", statement.place, code="declined")
        for each in keys:
            c.step(20)
            by, fits = By(outline.keyed[statement], each), make("eq", key, const(each, key.type))
            pair = bundle(make("select", fits, amount, const(zero(amount.type), amount.type)), make("int", fits))
            ask = Ask(outline.labels.setdefault(str(by), len(outline.labels)), pair, statement.place)
            outline.by[str(by)], outline.asked[ask], outline.averaged[ask] = by, pair.type, outline.averaged[statement]
            yield ask

    for block in blocks:
        block.body = [new for old in block.body for new in spread(old)]


def _possible(key: Expr, program: Program, ranges: Ranges) -> Sequence[int | str]:
    """At least the values that it can have."""
    if key.known or key.op == "lookup":
        return [key.data] if key.known else sorted({zero(key.type) if it is None else it for it in key.data})
    if key.type.sort == "bool":
        return False, True
    if key.type.sort == "int":
        low, high = ranges.of(key)
        return range(int(low), int(high) + 1) if high - low <= _MOST_KEYS else range(_MOST_KEYS + 1)
    passed = program.passed()
    sources = reached([key], lambda e: [part for part in (*e.args, *passed.get(e, ())) if _holds_text(part.type)])
    return sorted({"", *(value for e in sources for value, sort in constants_in(e) if sort == "text")})


def _holds_text(type: Type) -> bool:
    return type.sort == "text" or any(map(_holds_text, type.items))


def refuse_mixed(c: Compiler, label: str, asks: list[Ask]) -> None:
    if len({ask in c.outline.averaged for ask in asks}) > 1:
        raise mixed_label(label, asks[-1].place)


def with_averages(c: Compiler, program: Program) -> Program:
    """The program with each average gathered."""
    if not any(question.average for question in program.questions):
        return program
    renamer = Rewriter(gathered(program))
    renamer.renames = True
    program = renamer.run()
    c.outline.rolled = {name: renamer.done.get(roll, roll) for name, roll in c.outline.rolled.items()}
    return program
