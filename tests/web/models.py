"""Models that several tests use."""

ACE = 'n = param(1)\nask("an ace", standard().draw(n).count(rank=14) >= 1)\n'

RUNAWAY = """deck = standard()
mixed = 0
for _ in range(40):
    mixed = (mixed * 31 + deck.draw().rank) % 1000003
ask("even", mixed % 2 == 0)
"""
"""Far too many states to count, and quick to simulate."""

RELEASED_QUESTION = (
    "1.eNoljTEOwjAQBL9ibe0iSEDhLuYZJIVFTiZFzmBfBJLlv-eSlLs7o634rlRkTgxXIfQXOFxNP_Dd-IEvnXnAIlOYZo47EsNCiiR5U0"
    "aziDmtnwL3rOBz8rqp8wp52nv0GjzGNloUIv3BTZtfYDk1obwc4CEq19oG2vwvBA"
)
RELEASED_MODEL = (
    "1.eNpNjMEKwjAQRH9lmVMCoVC9FTzU78hlaSIWk420CwZK_92Yk6dh5g3vQC4hJkwHNFbFBKEbvXnjbEbrhfeX8Zg9HPWgVSgVDm0Mg1"
    "b1sEPY-GPEWjg81hT3n6zDP-tIs5cr3XGeDl3fb9LQBW3KUZ8ltBYrL9peXwiGLtc"
)
"""Made by the first release. Never change them."""
