"""Lays results out for people."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from deckodds.advice import EXACT, Phrase
from deckodds.answers.bounds import as_float
from deckodds.answers.run import AnyRuns, Convergence, Run
from deckodds.answers.tally import METHODS, Tally
from deckodds.render import cells
from deckodds.render.distribution import distribution
from deckodds.render.document import Bar, Block, Column, Heading, Table, Text, table_of
from deckodds.render.measures import figure_of, highest_first
from deckodds.render.numbers import decimal, plural
from deckodds.render.values import settings

_ALL_BY = {
    "exact": "Counted exactly",
    "numeric": "Counted in floating point, with certain bounds",
    "simulate": "Simulated",
}
_SOME_BY = {"exact": "counted exactly", "numeric": "counted in floating point", "simulate": "simulated"}


def report(results: AnyRuns, warnings: bool = True, more: Sequence[Block] = ()) -> list[Block]:
    """The answers, any `more`, and then how they were found."""
    if not results:
        return []
    blocks = [*findings(results), *more, *(Text(line, quiet=True) for line in how_answered(results))]
    return blocks + [Text(Phrase("Warning: ", warning)) for warning in results.warnings if warnings]


def findings(results: AnyRuns) -> list[Block]:
    if len(results) == 1:
        blocks = list(_answers(results[0]))
    else:
        from deckodds.render.comparison import comparison

        blocks = list(comparison(results))
    blocks += map(Text, notes_on_play(results))
    for result in results:
        if result.convergence:
            point = settings({name: result.params.get(name) for name in results.varied})
            blocks += convergence_tables(result.convergence, point)
    if any(result.seen is not None for result in results):
        from deckodds.render.strategy import choices

        blocks += choices(results)
    return blocks


def ways_of_playing(results: Sequence[Run]) -> list[str]:
    """Of those who do not play best."""
    styles: dict[str, dict[str, set[int]]] = {}
    for result in results:
        for name, style in result.players.items():
            styles.setdefault(name, {}).setdefault(style["plays"], set()).add(style["think"])

    def words(plays: str, thinks: set[int]) -> str:
        if plays == "random":
            return "picks at random"
        return "looks ahead" + (f" for {plural(min(thinks), 'play')} at each choice" if len(thinks) == 1 else "")

    return [f"{name} " + " or ".join(map(words, ways, ways.values())) for name, ways in styles.items()]


def notes_on_play(results: AnyRuns) -> Iterator[str]:
    """What the figures must not be taken for."""
    if ways := ways_of_playing(results):
        where = "Not best play" if all(result.players for result in results) else "Not best play in every run"
        yield f"{where}: {'; '.join(ways)}."
    answers = [answer for result in results if result.exploitability is not None for answer in result.answers]
    varying = {
        f'"{answer.label}"' if answer.in_one_equilibrium else f'all but the mean of "{answer.label}"': None
        for answer in answers
        if answer.in_one_equilibrium or (len(results) == 1 and answer.kind == "number" and not answer.is_average)
    }
    gain = max((result.exploitability or 0 for result in results), default=0)
    if varying:
        doubt = "They are for the strategies that were found, and have no bounds" if gain else "Another may give others"
        yield f"These figures are in one equilibrium: {'; '.join(varying)}. {doubt}."
    if gain:
        yield f"Exploitability: the best reply to a player's strategy would gain {decimal(gain, 2)}."


def _answers(result: Run) -> Iterator[Block]:
    for (label, is_average, is_boolean), answers in groupby(result.answers, _group):
        if label is not None:
            yield Heading(label)
            yield _averages(highest_first(answers), by_key=True)
        elif is_average:
            yield _averages(list(answers))
        elif is_boolean:
            yield _chances(list(answers))
        else:
            for answer in answers:
                yield from distribution(answer)


def _group(answer: Tally) -> tuple[str | None, bool, bool]:
    return answer._by and answer._by.label, answer.is_average, answer.is_average or answer.kind == "boolean"


def _intervals(answers: Sequence[Tally]) -> Iterator[tuple[Column, list[str]]]:
    for method, title in cells.INTERVALS.items():
        yield Column(title), [cells.figure_span(answer) if answer.method == method else "" for answer in answers]


def _averages(answers: Sequence[Tally], by_key: bool = False) -> Table:
    """Averages that follow each other share a table."""
    once = all(answer.reached in (0, 1) for answer in answers)
    figures = [as_float(figure_of(answer) or 0) for answer in answers]
    scale = max(figures) if by_key and min(figures) >= 0 and math.isfinite(max(figures)) else 0
    return table_of(
        [
            (Column("by" if by_key else "question"), [str(a.by) if by_key else a.label for a in answers]),
            (Column("average", "point", strong=True), list(map(cells.figure, answers))),
            *_intervals(answers),
            (Column("fraction"), list(map(cells.figure_ratio, answers))),
            (Column("values per play", "point"), ["" if once else decimal(answer.reached, 4) for answer in answers]),
            (Column("", spare=9), [Bar(figure / scale) if scale else "" for figure in figures]),
        ]
    )


def _chances(answers: Sequence[Tally]) -> Table:
    """Yes-or-no questions that follow each other share a table."""
    rows = [(answer, cells.yes(answer)) for answer in answers]
    sometimes = any(0 < answer.reached < 1 for answer in answers)
    return table_of(
        [
            (Column("question"), [answer.label for answer in answers]),
            (Column("chance", "point", strong=True), [cells.chance(*row) for row in rows]),
            *_intervals(answers),
            (Column("fraction"), [cells.ratio(*row) for row in rows]),
            (Column("about"), [cells.rarity(*row) for row in rows]),
            (Column("asked in", "point"), [cells.reach(answer) if sometimes else "" for answer in answers]),
            (Column("", spare=9), [Bar(float(a.probability or 0)) if len(answers) > 2 else "" for a in answers]),
        ]
    )


def convergence_tables(convergence: Convergence, point: str = "") -> Iterator[Block]:
    for label, last in convergence.steps[-1].items():
        if last.kind == "other":
            continue
        answers = [step[label] for step in convergence.steps]
        exact = convergence.exact.get(label) if convergence.exact else None
        rows = [
            (f"{step.trials:,}", cells.figure(answer), cells.figure_span(answer), _covers(answer, exact))
            for step, answer in zip(convergence.steps, answers, strict=True)
        ]
        if exact and exact.kind == last.kind and exact.reached:
            rows.append(("exact", cells.figure(exact), cells.figure_ratio(exact), ""))
        yield Heading(f"Convergence: {label}" + (f" ({point})" if point else ""))
        columns = [
            Column("trials", "right"),
            Column("chance" if last.kind == "boolean" else "mean", "point", strong=True),
            Column("95% interval"),
            Column("holds the exact value"),
        ]
        yield table_of(list(zip(columns, zip(*rows, strict=True), strict=True)))


def _covers(answer: Tally, exact: Tally | None) -> str:
    truth = None if exact is None else exact.probability if exact.kind == "boolean" else exact.mean
    if truth is None or answer.interval is None:
        return ""
    return "yes" if answer.interval[0] <= truth <= answer.interval[1] else "no"


def how_answered(results: AnyRuns) -> list[str]:
    """Which method answered, at what cost and with which parameters; and why, where it was not the first choice."""
    seconds = sum(result.seconds for result in results)
    spent = f"{seconds:.3f} s" if seconds < 1 else f"{decimal(seconds, 3)} s"
    if len(results) > 1:
        spent = f"{plural(len(results), 'run')}, {spent} in all"
    lines = [method_and_settings(results, f" ({spent})"), *_few_kept(results)]
    uncounted = [result for result in results if result.why_simulated]
    some = any(answer.method != "simulate" for result in uncounted for answer in result.answers)
    for why in dict.fromkeys(result.why_simulated for result in uncounted):
        lines.append(f"{'Not all were' if some else 'Not'} counted because {why}.")
    if any(result._may_be_counted for result in results):
        lines.append(Phrase("To insist on a count, use ", EXACT, "."))
    for why in dict.fromkeys(result.why_plain or "" for result in results if result.engine == "plain"):
        lines.append("Run as plain Python" + (f", which is slower, because of {why}." if why else "."))
    lines += dict.fromkeys(result.verified for result in results if result.verified)
    return lines


def method_and_settings(results: AnyRuns, aside: str = "") -> str:
    varied = results.varied
    fixed = settings({name: value for name, value in results[0].params.items() if name not in varied})
    return _method(results) + aside + (f", with {fixed}." if fixed else ".")


def _method(results: AnyRuns) -> str:
    simulated = [result for result in results if result.method == "simulate"]
    by_question = any(answer.method != result.method for result in results for answer in result.answers)
    parts = [answer for result in results for answer in result.answers] if by_question else results
    counts = Counter(part.method for part in parts)
    if len(counts) == 1:
        words = _ALL_BY[next(iter(counts))]
    else:
        *others, last = (f"{counts[method]:,} {_SOME_BY[method]}" for method in METHODS if counts[method])
        words = f"{'Answers: ' * by_question}{', '.join(others)} and {last}"
    if not simulated:
        return words
    trials = sorted({result.trials or 0 for result in simulated})
    count = plural(trials[0], "trial") if len(trials) == 1 else f"{trials[0]:,} to {trials[-1]:,} trials"
    seeds = list(dict.fromkeys(str(result.seed) for result in simulated))
    seed = f"seed {seeds[0]}" if len(seeds) == 1 else f"seeds {', '.join(seeds[:5])}{'…' * (len(seeds) > 5)}"
    return f"{words}{',' if by_question else ':'} {count}{' each' * (len(simulated) > 1)}, {seed}"


def _few_kept(results: AnyRuns) -> Iterator[str]:
    """Where `given` threw out most of the trials, their number says little."""
    sampled = [(result.kept, result.trials) for result in results if result.kept and result.trials]
    kept, trials = min(sampled, key=lambda pair: pair[0] / pair[1], default=(1, 1))
    if 2 * kept < trials:
        fewest = "as few as" if len(set(sampled)) > 1 else "only"
        yield f"`given` kept {fewest} {kept:,} of {plural(trials, 'trial')}, and the estimates rest on those."
