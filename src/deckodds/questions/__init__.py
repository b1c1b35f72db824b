"""Questions about a hand, asked without writing a model: wants are read against a deck and become model text."""

from deckodds.questions.sources import DeckSource, from_file, from_text, standard, written_out
from deckodds.questions.wants import Want, parse_want
from deckodds.questions.writer import SEEN, write_model

__all__ = [
    "SEEN",
    "DeckSource",
    "Want",
    "from_file",
    "from_text",
    "parse_want",
    "standard",
    "write_model",
    "written_out",
]
