"""The table of every card's chance of being drawn at least once, twice and three times."""

from collections.abc import Iterator

from deckodds.cards import Deck
from deckodds.questions.writer import SEEN, THRESHOLDS, chance_label
from deckodds.render import cells
from deckodds.render.document import Block, Column, Heading, Table, Text
from deckodds.render.numbers import plural
from deckodds.render.report import how_answered
from deckodds.results import Sweep


def chances(results: Sweep, deck: Deck) -> Iterator[Block]:
    """For one number of cards seen, one table. For a curve, a table for each threshold that a card can reach."""
    counts = deck.by_name()
    figures = [{answer.label: answer for answer in result.answers} for result in results]

    def cell(run: int, name: str, least: int) -> str:
        if counts[name] < least:
            return ""
        answer = figures[run][chance_label(name, least)]
        error = cells.margin(answer, cells.yes(answer))
        figure = cells.chance(answer, cells.yes(answer), 2 if answer.exact else None)
        return f"{figure} {error}".strip()

    names = [name for name, _ in counts.most_common()]
    reachable = [least for least in THRESHOLDS if least <= max(counts.values())]
    columns = [Column("card"), Column("copies", "right")]
    if len(results) == 1:
        yield Heading(f"Chances in {plural(results[0].params[SEEN], 'card')} of {counts.total():,}")
        rows = [(name, str(counts[name]), *(cell(0, name, least) for least in reachable)) for name in names]
        yield Table([*columns, *(Column(f"at least {least}", "point") for least in reachable)], rows)
    for least in reachable if len(results) > 1 else ():
        yield Heading(f"At least {least}, by cards seen of {counts.total():,}")
        able = [name for name in names if counts[name] >= least]
        rows = [(name, str(counts[name]), *(cell(run, name, least) for run in range(len(results)))) for name in able]
        yield Table([*columns, *(Column(str(result.params[SEEN]), "point") for result in results)], rows)
    yield from (Text(line, quiet=True) for line in how_answered(results))
