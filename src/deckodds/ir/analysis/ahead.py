"""What can still happen in a play."""

import sys

from deckodds.ir.program import Block, Program


class Ahead:
    """Whether a statement of one of these sorts can still come."""

    def __init__(self, program: Program, *sorts: type) -> None:
        self._last: dict[Block, int] = {}
        for block in program.blocks:
            self._last.update(
                (block, index) for index, statement in enumerate(block.body) if isinstance(statement, sorts)
            )
        changed = bool(self._last)
        while changed:
            changed = False
            for block in reversed(program.blocks):
                if self._last.get(block) != sys.maxsize and any(after in self._last for after in block.successors):
                    self._last[block] = sys.maxsize
                    changed = True

    def __call__(self, block: Block, index: int = 0) -> bool:
        """From this statement on."""
        return self._last.get(block, -1) >= index
