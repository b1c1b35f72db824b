"""Questions about a hand, asked without writing a model: wants are read against a deck and become model text."""

from deckodds.questions.asked import Asked
from deckodds.questions.conditions import Want
from deckodds.questions.sources import DeckSource, from_file, from_text, standard, written_out
from deckodds.questions.wants import parse_want
from deckodds.questions.writer import SEEN, Mulligan, write_model

__all__ = [
    "SEEN",
    "Asked",
    "DeckSource",
    "Mulligan",
    "Want",
    "from_file",
    "from_text",
    "parse_want",
    "standard",
    "write_model",
    "written_out",
]
