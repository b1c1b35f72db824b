"""A sweep whose points are held against the first."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from deckodds.render.differences import Difference, difference_records, difference_tables, differences
from deckodds.render.document import Block
from deckodds.render.records import data_frame
from deckodds.render.report import report
from deckodds.results import Sweep

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Compared(Sweep):
    """A sweep that also shows each point less the first."""

    @cached_property
    def differences(self) -> tuple[Difference, ...]:
        """For each figure, those of every later point."""
        return tuple(differences(self)) if self else ()

    def to_pandas(self) -> Any:
        """A row for each difference."""
        return data_frame(*difference_records(self.differences))

    def plot(self, file: str | os.PathLike[str] | None = None) -> Figure:
        """The differences, with their intervals."""
        from deckodds.render.plot import plot
        from deckodds.render.plot.choose import of_differences

        return plot(self, file, list(of_differences(self, self.differences)))

    def _blocks(self, warnings: bool = True) -> Sequence[Block]:
        return report(self, warnings, list(difference_tables(self, self.differences)) if self else ())
