"""What one run on the page may use."""

from dataclasses import dataclass

from deckodds.control import cores
from deckodds.errors import LimitError

QUICK_GAME_SECONDS = 0.5
"""A game that is solved within this time is answered before its decisions are kept."""


@dataclass(frozen=True)
class Limits:
    seconds: float
    megabytes: int

    @property
    def jobs(self) -> int:
        """Half of the cores are left for other tabs."""
        return max(1, cores() // 2)

    def out_of_time(self) -> LimitError:
        hint = "make the model smaller, or start deckodds serve with a higher --time-limit"
        return LimitError(f"the time limit of {self.seconds:g} s was reached", hint=hint)

    def out_of_memory(self) -> LimitError:
        hint = "make the model smaller, or start deckodds serve with a higher --memory-limit"
        return LimitError(f"the memory limit of {self.megabytes:,} MB was reached", hint=hint)
