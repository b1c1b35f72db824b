"""The scan for one small hand. Its cards so far are the exponent of a packed polynomial, so a state is a memory."""

from collections.abc import Sequence
from itertools import compress

from deckodds.meter import Meter
from deckodds.solve.folds.binomials import choose
from deckodds.solve.folds.tracker import Memory, Tracker

_MOST_BITS = 8192
_CHUNK = 4000
"""The memories that are moved between two looks at the clock."""


def suits(sizes: Sequence[int], deals: int) -> bool:
    """Whether there is one seat, with polynomials that are short enough to be cheaper than their terms."""
    return len(sizes) == 2 and (sizes[0] + 1) * deals.bit_length() <= _MOST_BITS


def scan_one_hand(tracker: Tracker, steps: Sequence[int], size: int, meter: Meter) -> dict[Memory, int]:
    """The hands that end with each memory. `steps` holds the number of cards in each."""
    cards = sum(steps)
    width = choose(cards, size).bit_length()
    states = {tracker.start: 1}
    ends: dict[Memory, int] = {}
    for at, copies in enumerate(steps):
        cards -= copies
        fewest = max(size - cards, 0)
        possible = (1 << (size + 1) * width) - (1 << fewest * width)
        takes = range(min(copies, size) + 1)
        unit = 0.3 + len(tracker.runners) / 5 + size * width / 4000
        meter.begin_step(at, len(steps), len(states) * len(takes) * unit / 2)
        after: dict[Memory, int] = {}
        memories, polynomials = list(states), list(states.values())
        for taken in takes:
            ways, shift, move = choose(copies, taken), taken * width, tracker.move(at, (taken,))
            for first in range(0, len(memories), _CHUNK):
                moved = [polynomial << shift & possible for polynomial in polynomials[first : first + _CHUNK]]
                targets = move(list(compress(memories[first : first + _CHUNK], moved)))
                for memory, polynomial in zip(targets, filter(None, moved), strict=True):
                    after[memory] = after.get(memory, 0) + polynomial * ways
                meter.charge(4 + len(moved) * unit)
        states = tracker.closed(after, at)
        for memory in tracker.decided(states, at):
            polynomial = states.pop(memory)
            meter.charge(1 + (size - fewest) / 2)
            hands = [(polynomial >> held * width & (1 << width) - 1, size - held) for held in range(fewest, size + 1)]
            ends[memory] = ends.get(memory, 0) + sum([ways * choose(cards, rest) for ways, rest in hands if ways])
        if not states:
            break
    return ends
