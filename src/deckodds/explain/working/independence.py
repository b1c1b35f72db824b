"""Sets the true chance that several things all hold beside the product of their chances."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations, pairwise

from deckodds.answers.tally import Tally
from deckodds.explain.working.deal import Deal
from deckodds.explain.working.findings import Part, Parts, Together
from deckodds.explain.working.probes import Probe, Prober, asking, only
from deckodds.explain.working.words import Words
from deckodds.ir.build import FALSE, ZERO, all_of, bundle, integer, make
from deckodds.ir.expr import Expr, variables, walk
from deckodds.ir.program import Ask, End, Program, Statement

MOST_TOGETHER = 4
_MOST_PARTS = 10
_MOST_TRIES = 60


def together(program: Program, answers: Sequence[Tally], prober: Prober) -> tuple[Together, ...]:
    """For the first few yes-or-no questions that every play reaches: pairs of them, and all at once."""
    sure = (n for n, answer in enumerate(answers) if answer.reached == 1 and program.questions[n].type.sort == "bool")
    numbers = [n for n in sure if answers[n].probability not in (0, 1)][:MOST_TOGETHER]
    if len(numbers) < 2:
        return ()

    def note(statement: Statement, held: Expr) -> Expr:
        if not isinstance(statement, Ask):
            return held
        fields = [make("field", held, data=at) for at in range(len(numbers))]
        fields[numbers.index(statement.question)] = statement.value
        return bundle(*fields)

    start = bundle(*[FALSE] * len(numbers))
    found = prober.ask(Probe(only(program, numbers), start, note, lambda s, held: [held] * isinstance(s, End)).run())
    if not found:
        return ()

    def row(positions: Sequence[int]) -> Together:
        joint = sum((chance for truths, chance in found[0].items() if all(truths[at] for at in positions)), Fraction(0))
        asked = [answers[numbers[at]] for at in positions]
        return Together(tuple(a.label for a in asked), tuple(Fraction(a.probability or 0) for a in asked), joint)

    everyone = range(len(numbers))
    assert all(row([at]).alone == (row([at]).joint,) for at in everyone), "the joint chances do not add up"
    pairs = list(combinations(everyone, 2) if len(numbers) <= 3 else pairwise(everyone))
    return tuple(map(row, [*pairs, everyone] if len(numbers) > 2 else pairs))


def parts_of(program: Program, deal: Deal | None, answer: Tally, words: Words, prober: Prober) -> Parts | None:
    """For a program with one question, where that is an `and` or an `all(...)`, or else "at least one"."""
    deal = deal if deal and deal.unconditional else None
    program = deal.program(deal.value) if deal else program
    asks = program.every(Ask)
    parts = _conjuncts(asks[0].value) if len(asks) == 1 else []
    if opposite := len(asks) == 1 and len(parts) < 2:
        parts = [make("not", way) for way in _ways_to_hold(asks[0].value)]
    if not 2 <= len(parts) <= (_MOST_TRIES if opposite else _MOST_PARTS):
        return None
    order = {hand.taken: n for n, hand in enumerate(deal.hands)} if deal else {}
    parts.sort(key=lambda part: _last_hand(part, order))
    prefixes = [all_of(parts[: n + 1]) for n in range(len(parts))]
    wanted = list(dict.fromkeys([*parts, *prefixes]))
    if not (found := prober.ask(asking(program, lambda _: wanted))):
        return None
    chances = {e: Fraction(each.get(True, 0)) / Fraction(answer.reached) for e, each in zip(wanted, found, strict=True)}
    whole = chances[prefixes[-1]]
    assert (1 - whole if opposite else whole) == answer.probability, "the parts do not make the question"
    rows = tuple(
        Part(words.formula(part) or "a further condition", chances[part], chances[prefix])
        for part, prefix in zip(parts, prefixes, strict=True)
    )
    if opposite:
        return Parts(rows, (), opposite=True)
    by_hand = {_last_hand(part, order): row.so_far for part, row in zip(parts, rows, strict=True)}
    return Parts(rows, _hand_by_hand(deal, by_hand) if deal and len(by_hand) > 1 and answer.probability else ())


def _conjuncts(question: Expr) -> list[Expr]:
    """Bounds on one number, as in `15 <= points <= 17`, stay one part."""
    if question.op == "not" and question.args[0].op == "or":
        truths = [make("not", arg) for arg in question.args[0].args]
    else:
        truths = list(question.args) if question.op == "and" else []
    by_subject: dict[tuple[Expr, ...], list[Expr]] = {}
    for truth in truths:
        test = truth.args[0] if truth.op == "not" else truth
        subject = tuple(arg for arg in test.args if not arg.known) if test.op in ("lt", "eq") else (truth,)
        by_subject.setdefault(subject, []).append(truth)
    return [all_of(tests) for tests in by_subject.values()]


def _ways_to_hold(question: Expr) -> Sequence[Expr]:
    """The truths of which at least one must hold, for an `or`, or for a sum of truths that must not be 0."""
    if question.op == "or":
        return question.args
    if question.op == "not" and question.args[0].op == "and":
        return [make("not", arg) for arg in question.args[0].args]
    terms: Sequence[Expr] = next((e.args for e in walk([question]) if e.op == "add" and question in _positive(e)), ())
    return [term.args[0] for term in terms] if all(term.op == "int" for term in terms) else ()


def _positive(e: Expr) -> list[Expr]:
    if e.type.sort != "int":
        return []
    return [make("lt", ZERO, e), make("not", make("lt", e, integer(1))), make("not", make("eq", e, ZERO))]


def _last_hand(part: Expr, order: Mapping[Expr, int]) -> int:
    return max((order.get(variable, 0) for variable in variables([part])), default=0)


def _hand_by_hand(deal: Deal, so_far: Mapping[int, Fraction]) -> tuple[Fraction, ...]:
    favourable, before = [], Fraction(1)
    for n, hand in enumerate(deal.hands):
        now = so_far.get(n, before)
        favourable.append(now / before * hand.ways)
        before = now
    return tuple(favourable)
