"""Decisions as CSV."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from deckodds.answers.run import Run
from deckodds.render.as_json import finite
from deckodds.render.records import Ratio, as_csv, flat
from deckodds.render.strategy import belief_text

_BEFORE = ("decision", "player", "line", "frequency", "exact_frequency")
_AFTER = ("option", "share", "worth", "exact_worth", "cost", "exact_cost")


def strategy_csv(results: Sequence[Run]) -> str:
    """A row for each option of each decision, with a column for each parameter and each name."""
    params = list(dict.fromkeys(name for each in results for name in each.params))
    known = list(dict.fromkeys(name for each in results for d in each._decisions for name in d.knows))
    believed = list(dict.fromkeys(name for each in results for d in each._decisions for name in d.believes))

    def rows() -> Iterator[list[object]]:
        for each in results:
            settings = [flat(each.params.get(name)) for name in params]
            for number, d in enumerate(each._decisions, 1):
                start = [*settings, number, d.player, d.line, *_both(d.frequency)]
                start += [flat(d.knows[name]) if name in d.knows else None for name in known]
                start += [belief_text(d.believes[name]) if name in d.believes else None for name in believed]
                for option in d.options:
                    yield [*start, flat(option.value), option.share, *_both(option.worth), *_both(option.cost)]

    titles = [*(f"param {name}" for name in params), *_BEFORE, *(f"knows {name}" for name in known)]
    return as_csv([*titles, *(f"believes {name}" for name in believed), *_AFTER], rows())


def _both(number: Fraction) -> tuple[float | None, Fraction]:
    return finite(number), Ratio(number)
