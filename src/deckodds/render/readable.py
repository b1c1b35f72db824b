"""Makes an object print as a document, in a terminal and in a notebook."""

from __future__ import annotations

from collections.abc import Sequence

from deckodds.render import write
from deckodds.render.document import Block


class Readable:
    def _blocks(self) -> Sequence[Block]:
        raise NotImplementedError

    def __str__(self) -> str:
        return write(self._blocks(), "table").rstrip("\n")

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return write(self._blocks(), "html")
