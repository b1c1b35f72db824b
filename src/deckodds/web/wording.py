"""The page's words for what the command line sets with a flag, and for errors."""

from deckodds import advice
from deckodds.decks.options import TYPES
from deckodds.errors import DeckoddsError, LimitError
from deckodds.web.state import MODEL_NAME
from deckodds.web.updates import Failed

WORDS = {
    advice.EXACT: "the method Exact in the Model tab",
    advice.SIMULATE: "the method Simulate in the Model tab",
    advice.TIME_LIMIT: "the --time-limit of deckodds serve",
    advice.MORE_TRIALS_OR: "",
    advice.STRATEGY: "the Strategy view",
    advice.CSV: "The CSV download",
    advice.WANT: "a want",
    advice.RUN: "the Answer view",
}

READING: dict[str, tuple[str, dict[str, str] | None]] = {
    "section": ("Section", None),
    "sideboard": ("Sideboard after a blank line", {"yes": "yes", "no": "no"}),
    "game": ("Game", {"pokemon": "Pokémon", "one-piece": "One Piece", "other": "another"}),
    "sheet": ("Sheet of a workbook", None),
    "name_column": ("Name column", None),
    "quantity_column": ("Quantity column", None),
    "decimal": ("Decimal mark", {".": "point: 1.5", ",": "comma: 1,5"}),
    "encoding": ("Encoding", None),
}
"""For each option of `load`, its field in the quick question and any choices."""
COLUMN_TYPES = {kind: kind for kind in TYPES}


def for_page(text: str, in_model: bool = False) -> str:
    """In a model, the option of a deck file is an argument of `load`.

    >>> for_page(advice.Phrase("a card is named --want, so use ", advice.WANT))
    'a card is named --want, so use a want'
    """
    return "".join(part if isinstance(part, str) else _setting(part, in_model) for part in advice.parts_of(text))


def _setting(setting: advice.Setting, in_model: bool) -> str:
    if not setting.in_load:
        return WORDS.get(setting, setting.words)
    name, _, value = setting.in_load.partition("=")
    if in_model or name not in (*READING, "types"):
        return f"load(…, {setting.in_load})"
    if name == "types":
        column, _, value = value[2:-1].rpartition('": ')
        return f"the reading option “Type of {column}” set to “{value[1:-1]}”"
    label, choices = READING[name]
    value = {"True": "yes", "False": "no"}.get(value, value[1:-1])
    return f"the reading option “{label}” set to “{(choices or {}).get(value, value)}”"


def sentence(words: str) -> str:
    """One that starts with a file's name, or another of the visitor's, stays as it is."""
    return words if {".", ":"} & set(words.partition(" ")[0]) else words[:1].upper() + words[1:]


def failure(error: DeckoddsError, in_model: bool = False) -> Failed:
    """The quick question's own model is out of sight, so no place in it is named."""
    place, message = error.place, for_page(error.message, in_model)
    at = (place.line, place.column, place.width) if place and in_model and place.file == MODEL_NAME else None
    where = f"Line {at[0]}: " if at else f"{place.file}: " if place and place.file != "<draw>" else ""
    hint = sentence(for_page(error.hint or "", in_model))
    is_limit = isinstance(error, LimitError) and not place
    return Failed(where + message if where else sentence(message), hint, at, is_limit, getattr(error, "term", ""))
