"""Lays a working out for people."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from deckodds.advice import EXACT, STRATEGY, Phrase
from deckodds.answers.intervals import FEW, Z
from deckodds.answers.tally import Tally
from deckodds.explain.working.findings import Count, Dealt, Explained, Kind, Parts, Row, Space, Stages
from deckodds.explain.working.show import chains
from deckodds.explain.working.show.arithmetic import both, equal, number
from deckodds.render import cells
from deckodds.render.document import Block, Column, Heading, Text, table_of
from deckodds.render.formula import binomial, formula, joined, over, ratios, spelt, whole
from deckodds.render.numbers import decimal, percent, plural, short_parts
from deckodds.render.values import shown
from deckodds.results import Result

_MOST_KINDS_NAMED = 8
_MOST_MEMBERS_NAMED = 5
_MOST_FACTORS = 8
_TOO_LARGE = "The engine counted this exactly, but breaking it down takes more work or time than a working is allowed."


def working(result: Result, questions: Sequence[Explained]) -> Iterator[Block]:
    """A remark is made only once, and the kinds of card are named only when they change."""
    if result.exploitability is not None:
        yield from _equilibrium(result)
        return
    if result.method == "simulate":
        yield from _simulation(result)
    remarks: set[Text] = set()
    before = None
    for explained in questions:
        yield Heading(f"Working: {explained.answer.label}")
        if explained.kinds and explained.kinds != before:
            yield Text(_alike(explained.kinds))
        before = explained.kinds
        for block in _question(explained):
            if isinstance(block, Text) and block.quiet:
                if block in remarks:
                    continue
                remarks.add(block)
            yield block
    if len(questions) < len(result.answers):
        yield Text(f"The working covers the first {len(questions)} of {len(result.answers):,} questions.", quiet=True)


def _equilibrium(result: Result) -> Iterator[Block]:
    yield Heading("Working: an equilibrium")
    yield Text("Each player has a strategy: a chance for each option, given all that they have seen.")
    if result.exploitability:
        yield Text("The best reply to each was then found. The true mean of the goal lies between what those two get.")
    else:
        yield Text("The best reply to each was then counted exactly, and does no better. That proves the equilibrium.")
    yield Text(Phrase("The answers are counted under those strategies, which ", STRATEGY, " shows."))


def _question(explained: Explained) -> Iterator[Block]:
    answer, space, parts = explained.answer, explained.space, explained.parts
    if explained.evidence:
        yield from chains.evidence(explained.evidence, answer)
    elif explained.wait:
        yield from chains.wait(explained.wait, answer)
    elif parts and parts.opposite and not (space and len(space.parts) == 1):
        yield from chains.parts(parts)
    else:
        yield from _by_counting(explained)


def _by_counting(explained: Explained) -> Iterator[Block]:
    answer, space = explained.answer, explained.space
    if space:
        yield from _space(space)
    if not answer.reached:
        yield Text("No play reaches this question.")
    elif answer.is_average:
        yield from _average(answer)
    elif answer.method == "numeric":
        yield Text(Phrase("Every play was counted, in floating point. To break that down, use ", EXACT, "."))
    elif not answer.exact:
        yield from _estimate(answer)
    elif not (explained.count or explained.stages):
        yield Text(_TOO_LARGE)
    if explained.count and space:
        yield from _count(explained.count, space, answer, explained.parts)
    if explained.stages:
        yield from _stages(explained.stages, answer)
    if explained.parts:
        yield from chains.parts(explained.parts)


def _alike(kinds: Sequence[Kind]) -> str:
    """Which cards the question cannot tell apart."""
    if len(kinds) <= _MOST_KINDS_NAMED:
        return f"The cards, as this question sees them: {'; '.join(map(_kind, kinds))}."
    named = f"{_kind(kinds[0])}; {_kind(kinds[1])}; and so on to {_kind(kinds[-1])}"
    return f"This question sees {len(kinds):,} kinds of card: {named}."


def _kind(kind: Kind) -> str:
    facts = [plural(kind.copies, "card")] if kind.copies else []
    if any(card not in kind.name for card in kind.cards):
        cut = len(kind.cards) > _MOST_MEMBERS_NAMED
        facts.append(", ".join([*kind.cards[:2], "…", kind.cards[-1]] if cut else kind.cards))
    return kind.name + f" ({': '.join(facts)})" * bool(facts)


def _noun(space: Space) -> str:
    if any(part.size is None for part in space.parts):
        return "outcomes"
    return "deals" if len(space.parts) != 1 else "cards" if space.parts[0].size == 1 else "hands"


def _space(space: Space) -> Iterator[Block]:
    if not space.parts:
        yield Text("Nothing that is left to chance affects this question.")
        return
    runs: list[list[Dealt]] = []
    for part in space.parts:
        last = runs[-1][-1] if runs else None
        if last and (last.lines, last.size, last.out_of - (last.size or 0)) == (part.lines, part.size, part.out_of):
            runs[-1].append(part)
        else:
            runs.append([part])
    dealt = ", then ".join(map(_dealt, runs)) if len(runs) <= _MOST_FACTORS else f"{len(space.parts)} steps in turn"
    yield Text(f"Sample space: {dealt}.")
    factors = [whole(p.out_of) if p.size is None or p.size == 1 else binomial(p.out_of, p.size) for p in space.parts]
    sides = [joined("×", factors), _each_ways(space)] * (len(space.parts) <= _MOST_FACTORS)
    yield Text(formula("{}{}", equal(*sides, whole(space.total)), spelt(f" equally likely {_noun(space)}")))
    if any((part.size or 1) > 1 for part in space.parts):
        yield Text("C(n,k) is the number of ways to pick k things from n, in no order.", quiet=True)
    if space.leaves_out:
        yield Text("Cards that a question never reads are left in the deck, which changes no chance.", quiet=True)


def _dealt(run: Sequence[Dealt]) -> str:
    first = run[0]
    lines = f" (line{'s' * (len(first.lines) > 1)} {', '.join(map(str, first.lines))})" * bool(first.lines)
    if first.size is None:
        return f"{plural(len(run), 'roll')} with {first.out_of:,} sides{lines}"
    several, later = (f"{len(run)} draws of ", ", each from those that are left") if len(run) > 1 else ("", "")
    return f"{several}{plural(first.size, 'card')} from {first.out_of:,}{later}{lines}"


def _count(count: Count, space: Space, answer: Tally, parts: Parts | None) -> Iterator[Block]:
    noun, yes_or_no = _noun(space), answer.kind == "boolean"
    if count.asked < space.total:
        yield Text(
            f"The condition holds in {whole(count.asked)} of them. Only those count, so that is the denominator."
        )
    if any(row.count < 0 for row in count.rows):
        yield Text("It is easier to count the opposite, and take it from all.")
    if parts and parts.hands:
        yield from _hand_by_hand(parts.hands, space)
    rows = list(count.rows)
    if space.parts and (any(row.case for row in rows) or not yes_or_no):
        if len(rows) > 1:
            rows.append(Row("total" * yes_or_no, "", sum(row.count for row in rows), ()))
        title = " | ".join(part.name for part in space.parts) if len(space.parts) <= 3 else "the draws, in order"
        yield table_of(
            [
                (Column("answer"), ["" if yes_or_no else _answer(row, answer) for row in rows]),
                (Column(f"case: {title}"), [row.case for row in rows]),
                (Column("ways"), [row.ways for row in rows]),
                (Column(noun, "right", strong=True), [whole(row.count) for row in rows]),
            ]
        )
    yield from (Text(note, quiet=True) for note in count.notes if rows)
    if yes_or_no:
        favourable = sum(row.count for row in count.rows)
        yield Text(f"Favourable: {whole(favourable)} of {whole(count.asked)} {noun}, which is {_chance(answer)}.")
    if answer.kind == "number" and space.parts:
        mean = Fraction(answer.mean or 0)
        yield Text("The mean is the sum of each answer times its count, over the total:")
        yield Text(formula("{} / {} = {}", _mixed(mean * count.asked), whole(count.asked), number(mean)))


def _answer(row: Row, answer: Tally) -> str:
    if len(row.answers) == 1:
        return shown(row.answers[0], answer._type)
    return f"{len(row.answers):,} others" if row.answers else "total"


def _mixed(number: Fraction) -> str:
    return whole(number.numerator) if number.denominator == 1 else formula("({})", over(*short_parts(number), bar="/"))


def _each_ways(space: Space) -> str:
    return joined("×", [whole(part.ways) for part in space.parts])


def _chance(answer: Tally) -> str:
    return both(Fraction(answer.probability or 0))


def _hand_by_hand(favourable: Sequence[Fraction], space: Space) -> Iterator[Block]:
    averaged = any(ways.denominator > 1 for ways in favourable)
    yield Text(
        "One draw at a time, each once the earlier ones are favourable" + " (a fraction is an average)" * averaged + ":"
    )
    yield Text(formula("{}{}{}", joined("×", map(_mixed, favourable)), spelt(" out of "), _each_ways(space)))


def _stages(stages: Stages, answer: Tally) -> Iterator[Block]:
    branches, is_mean = stages.branches, answer.kind == "number"
    followed = f"the commonest answer, {shown(stages.followed, answer._type)}," if answer.kind == "other" else "yes"
    what = "the mean" if is_mean else f"the chance of {followed}"
    reached, total = Fraction(answer.reached), sum((branch.adds for branch in branches), Fraction(0))
    yield Text(f"The play goes in stages. Each branch adds its own chance times {what} within it.")
    within = ratios([branch.adds / branch.chance for branch in branches])
    if stages.has_given:
        yield Text("All these chances are among the plays that meet the condition.")
    if stages.opening:
        yield Text(f"Every play that reaches the question begins: {' → '.join(stages.opening)}.")
    yield table_of(
        [
            (Column("branch"), [*(branch.steps or "nothing more" for branch in branches), "total"]),
            (Column("ways"), [*(branch.ways for branch in branches), ""]),
            (Column("chance", "right"), ratios([*(branch.chance for branch in branches), reached])),
            (Column("mean in it" if is_mean else "chance in it", "right"), [*within, ""]),
            (Column("adds", "right", strong=True), ratios([*(branch.adds for branch in branches), total])),
        ]
    )
    if any(branch.ways for branch in branches):
        yield Text("Each denominator counts all that its step can give, from the cards that are left by then.", True)
    if reached < 1:
        yield Text(f"Only {percent(reached)} of plays reach the question, so the total is divided by that.")
    yield Text(f"So {what} is {number(total / reached) if is_mean else both(total / reached)}.")


def _simulation(result: Result) -> Iterator[Block]:
    trials, kept = result.trials or 0, result.kept or 0
    answers = [answer for answer in result.answers if answer.method == "simulate" and not answer.is_average]
    is_mixed = any(answer.method != "simulate" for answer in result.answers)
    yield Heading("Why this is an estimate")
    yield Text(f"It was not {'all ' * is_mixed}counted because {result.why_simulated or 'a simulation was asked for'}.")
    yield Text(f"The model was played {plural(trials, 'time')} at random, from seed {result.seed}.")
    if kept < trials:
        yield Text(f"The `given` kept {kept:,} of those plays.")
    if any(answer.kind != "number" for answer in answers):
        yield Text(
            f"A chance that came up k times in n plays gets Wilson's 95% interval. With z = {Z:.2f}, its ends are"
        )
        tex = r"\frac{{k + z^2 / 2 \pm z \sqrt{{k (n - k) / n + z^2 / 4}}}}{{n + z^2}}"
        yield Text(formula("(k + z^2 / 2 ± z × sqrt(k × (n - k) / n + z^2 / 4)) / (n + z^2)", tex=tex))
        yield Text(f"Where k or n - k is under {FEW}, that end is moved out to about the exact binomial bound.")
    if any(answer.kind == "number" for answer in answers):
        yield Text(
            f"A mean gets Student's 95% interval, about {Z:.2f} standard errors each way, "
            "widened in case an extreme value is commoner than it looked."
        )


def _average(answer: Tally) -> Iterator[Block]:
    times, figure = Fraction(answer.reached), Fraction(answer.probability or answer.mean or 0)
    show = number if answer.exact else decimal
    if times != 1:
        yield Text(
            f"On average, the number of values in a play is {show(times)}, and their sum is {show(times * figure)}."
        )
    subject = "The mean over all plays" if times == 1 else "The sum over the number"
    yield Text(f"{subject} is {show(figure)}. An average keeps no distribution to break down.")
    if answer.method == "simulate":
        yield Text(
            f"Its 95% interval is {cells.figure_span(answer)}. Each play is one trial, however many values it gives."
        )


def _estimate(answer: Tally) -> Iterator[Block]:
    n = answer._total
    if answer.kind == "number":
        yield Text(f"The mean of {plural(n, 'play')} is {cells.mean(answer)}, with a standard error of")
        spread = answer.stdev or 0
        root = formula("sqrt({})", whole(n), tex=r"\sqrt{{{}}}")
        yield Text(formula("{} / {} = {}", decimal(spread, 4), root, decimal(spread / math.sqrt(n), 3)))
        yield Text(f"Its 95% interval is {cells.mean_span(answer)}.")
        return
    value = True if answer.kind == "boolean" else max(answer._weights, key=answer._weights.__getitem__)
    hits = answer._weights.get(value, 0)
    subject = "Yes" if answer.kind == "boolean" else f"The commonest answer, {shown(value, answer._type)},"
    yield Text(f"{subject} came up in k = {hits:,} of n = {n:,} plays.")
    yield Text(f"Its 95% interval is {cells.span(answer, hits)}.")
