"""Models that several tests use."""

ACE = 'n = param(1)\nask("an ace", standard().draw(n).count(rank=14) >= 1)\n'

RUNAWAY = """deck = standard()
mixed = 0
for _ in range(40):
    mixed = (mixed * 31 + deck.draw().rank) % 1000003
ask("even", mixed % 2 == 0)
"""
"""Far too many states to count, and quick to simulate."""
