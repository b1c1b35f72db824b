"""The page's words for what the command line sets with a flag, and for errors."""

from typing import NamedTuple

from deckodds import advice
from deckodds.decks.options import TYPES, how_to_get_types
from deckodds.errors import DeckoddsError, LimitError
from deckodds.web.state import BETWEEN_SHEETS, MODEL_NAME
from deckodds.web.updates import Failed

_MOST_FAULTS = 50
_CARD_TYPES = "the button “Magic card types”"
_NOT_TRUSTED = "This model came in a link, and only Python itself can run it"
_TRUSTING = (
    "It has not been run. It would run on the machine that serves this page, in a confined process. "
    "Read it, and run it only if you trust it or its sender.\n"
)

WORDS = {
    advice.EXACT: "the method Exact in the Model tab",
    advice.NUMERIC: "the method Auto in the Model tab",
    advice.MEMORY_LIMIT: "the --memory-limit of deckodds serve",
    advice.SIMULATE: "the method Simulate in the Model tab",
    advice.TIME_LIMIT: "the --time-limit of deckodds serve",
    advice.MORE_TRIALS_OR: "",
    advice.STRATEGY: "the Strategy view",
    advice.CSV: "The CSV download",
    advice.WANT: "a want",
    advice.RUN: "the Answer view",
    advice.FETCH_ONCE_AND: "",
    advice.FILL_INDEX: f"get it with {_CARD_TYPES}",
    advice.IMPORT_CARDS: "“Open a bulk file”",
}


class Field(NamedTuple):
    label: str
    choices: dict[str, str] | None = None
    example: str = ""


READING = {
    "section": Field("Section"),
    "sideboard": Field("Sideboard after a blank line", {"yes": "yes", "no": "no"}),
    "game": Field("Game", {"pokemon": "Pokémon", "one-piece": "One Piece", "other": "another"}),
    "unclear": Field("Unclear lines", {"skip": "leave them out", "keep": "count them"}),
    "pick": Field("Which deck of several", example="1, 2, …"),
    "sheet": Field("Sheet of a workbook", example=f"One, or Red {BETWEEN_SHEETS} Blue"),
    "name_column": Field("Name column"),
    "quantity_column": Field("Quantity column"),
    "decimal": Field("Decimal mark", {".": "point: 1.5", ",": "comma: 1,5"}),
    "encoding": Field("Encoding"),
}
"""For each option of `load` but `attributes` and `types`, its field in the quick question."""
COLUMN_TYPES = {kind: kind for kind in TYPES}


def for_page(text: str, in_model: bool = False) -> str:
    """In a model, the option of a deck file is an argument of `load`.

    >>> for_page(advice.Phrase("a card is named --want, so use ", advice.WANT))
    'a card is named --want, so use a want'
    """
    return "".join(part if isinstance(part, str) else _setting(part, in_model) for part in advice.parts_of(text))


def _setting(setting: advice.Setting, in_model: bool) -> str:
    if not setting.option:
        return WORDS.get(setting, setting.words)
    if in_model:
        return f"load(…, {setting.in_load})"
    if setting.option == "attributes":
        return _CARD_TYPES
    field = READING[setting.option] if setting.column is None else Field(f"Type of {setting.column}")
    value = ("yes" if setting.value else "no") if isinstance(setting.value, bool) else str(setting.value)
    return f"the reading option “{field.label}” set to “{(field.choices or {}).get(value, value)}”"


def sentence(words: str) -> str:
    """One that starts with a file's name, or another of the visitor's, stays as it is."""
    return words if {".", ":"} & set(words.partition(" ")[0]) else words[:1].upper() + words[1:]


def failure(error: DeckoddsError, in_model: bool = False) -> Failed:
    """The quick question's own model is out of sight, so no place in it is named."""
    place, message = error.place, for_page(error.message, in_model)
    at = (place.line, place.column, place.width) if place and in_model and place.file == MODEL_NAME else None
    where = f"Line {at[0]}: " if at else f"{place.file}: " if place and place.file != "<draw>" else ""
    said = where + message if where else sentence(message)
    if error.code == "not trusted":
        return Failed(_NOT_TRUSTED, _TRUSTING + said, remedy="trust")
    hints = [error.hint or "", *[how_to_get_types()] * getattr(error, "lacks_types", False)]
    needs_cards = any(part in (advice.FILL_INDEX, advice.FETCH_ONCE_AND) for part in advice.Phrase(*hints).parts)
    return Failed(
        said,
        "\n".join(sentence(for_page(hint, in_model)) for hint in hints),
        at,
        is_limit=isinstance(error, LimitError) and not place,
        term=getattr(error, "term", ""),
        remedy="card data" if needs_cards else "",
        seed="" if error.seed is None or not in_model else str(error.seed),
        others=[failure(other, in_model) for other in error.others[:_MOST_FAULTS]],
    )
