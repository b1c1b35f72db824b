"""The whole strategy of one run."""

from collections.abc import Iterator, Sequence
from typing import overload

from deckodds.answers.decisions import Decision
from deckodds.render import Readable
from deckodds.render.document import Block
from deckodds.results import Result


class Strategy(Readable, Sequence[Decision]):
    """Every decision that best play can reach, the earliest first. It prints as charts."""

    def __init__(self, result: Result) -> None:
        self._decisions = result._decisions
        self.result = result
        """The answers under this strategy."""

    @overload
    def __getitem__(self, index: int) -> Decision: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Decision]: ...
    def __getitem__(self, index: int | slice) -> Decision | Sequence[Decision]:
        return self._decisions[index]

    def __iter__(self) -> Iterator[Decision]:
        return iter(self._decisions)

    def __len__(self) -> int:
        return len(self._decisions)

    def to_csv(self) -> str:
        """A row for each option of each decision."""
        from deckodds.render.records import strategy_csv

        return strategy_csv([self.result])

    def _blocks(self) -> Sequence[Block]:
        from deckodds.render.strategy import strategy

        return list(strategy(self._decisions))
