"""`match`."""

import ast
from collections.abc import Sequence

from deckodds.ir.build import FALSE, TRUE, all_of, any_of, at_most, integer, make, subtract
from deckodds.ir.expr import Expr
from deckodds.language import names, sequences
from deckodds.language.comparisons import equal
from deckodds.language.context import Compiler
from deckodds.language.ordinary.classes import Instance, Maker, Member, NamedTuple
from deckodds.language.values import Maybe, Seq, Value, describe, is_a


def match_statement(c: Compiler, node: ast.Match) -> None:
    subject = c.eval(node.subject)

    def cases(rest: Sequence[ast.match_case]) -> None:
        if not rest:
            return
        case, captured = rest[0], dict[str, Value]()
        holds = _matches(c, case.pattern, subject, captured)
        c.held.extend(captured.values())

        def bind() -> None:
            for name, value in captured.items():
                names.bind(c, name, value)

        def guard() -> Expr:
            bind()
            return c.language.test(c, [case.guard] if case.guard else [])

        def body() -> None:
            if not case.guard:
                bind()
            c.run(case.body)

        c.branch(c.both(holds, guard) if case.guard else holds, body, lambda: cases(rest[1:]))

    cases(node.cases)


def _matches(c: Compiler, pattern: ast.pattern, value: Value, captured: dict[str, Value]) -> Expr:
    """What is `captured` is right only in the plays where the whole pattern matches."""
    match pattern:
        case ast.MatchAs(pattern=inner, name=name):
            if name:
                captured[name] = value
            return _matches(c, inner, value, captured) if inner else TRUE
        case ast.MatchValue():
            return equal(c, value, c.eval(pattern.value))
        case ast.MatchSingleton(value=None):
            return equal(c, value, None)
        case ast.MatchOr():
            inside: dict[str, Value] = {}
            holds = any_of([_matches(c, option, value, inside) for option in pattern.patterns])
            if inside:
                raise c.declined("the compiler does not take a name in a pattern with `|`")
            return holds
    found = c.read(value)
    if found is None or isinstance(found, Maybe):
        return FALSE if found is None else make("and", found.present, _matches(c, pattern, found.value, captured))
    match pattern:
        case ast.MatchSingleton() if is_a(found, "bool"):
            return equal(c, found, TRUE if pattern.value else FALSE)
        case ast.MatchSequence() if isinstance(found, NamedTuple):
            return _row(c, pattern.patterns, found.items(c), captured)
        case ast.MatchSequence() if isinstance(found, Seq) and found.flavor in ("list", "tuple"):
            return _row(c, pattern.patterns, found, captured)
        case ast.MatchClass() if isinstance(found, Instance) and not isinstance(found, Member):
            maker, fields = c.eval(pattern.cls), list(found.detail.fields)
            if isinstance(maker, Maker) and maker.made != found.detail:
                return FALSE
            if isinstance(maker, Maker) and len(pattern.patterns) <= len(fields):
                parts = [
                    *zip(fields, pattern.patterns, strict=False),
                    *zip(pattern.kwd_attrs, pattern.kwd_patterns, strict=True),
                ]
                return all_of([TRUE, *[_matches(c, part, found.field(c, name), captured) for name, part in parts]])
    raise c.declined(f"the compiler does not take this pattern for {describe(found)}")


def _row(c: Compiler, patterns: Sequence[ast.pattern], seq: Seq, captured: dict[str, Value]) -> Expr:
    size = sequences.length(seq)
    star = next((n for n, pattern in enumerate(patterns) if isinstance(pattern, ast.MatchStar)), None)
    tests = [make("eq", size, integer(len(patterns))) if star is None else at_most(integer(len(patterns) - 1), size)]
    for n, pattern in enumerate(patterns if tests[0] is not FALSE else ()):
        from_end = subtract(size, integer(len(patterns) - n))
        if not isinstance(pattern, ast.MatchStar):
            item = sequences.item_at(c, seq, from_end if star is not None and n > star else integer(n))
            tests.append(_matches(c, pattern, item, captured))
        elif pattern.name:
            rest = sequences.sliced(c, seq, integer(n), make("add", from_end, integer(1)), 1)
            captured[pattern.name] = sequences.value_of(c, rest, "list")
    return all_of(tests)
