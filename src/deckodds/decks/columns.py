"""Gives each column of a sheet one type, and each of its cells a value of that type."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from deckodds.advice import Phrase
from deckodds.cards import Attribute, fold
from deckodds.decks.listing import Listing, some, tags_of
from deckodds.decks.numerals import number
from deckodds.decks.options import type_setting
from deckodds.decks.table import Dated, Listed

_YES = {"yes", "true", "y", "x", "✓", "✔", "✔️", "✅", "☑", "ja", "wahr", "oui", "vrai", "sí", "verdadero"}
_NO = {"no", "false", "n", "✗", "✘", "❌", "☐", "nein", "falsch", "non", "faux", "falso"}
_DASHES = {"-", "--", "–", "—"}
_NO_NUMBER = {"n/a", "na", "nan", "null", "none", "?", "??", "tbd"}
_WITH_UNIT = re.compile(r"([-+]?[0-9.,]{1,20}) ?([^\W\d_]{1,20})")
_TAG_SEPARATOR = re.compile("[,;|]")
SHEET_ERROR = re.compile(r"#(N/A|[A-ZÄÖÜ]{3,12}(/0)?[!?])|Err:\d{3}")
"""What a spreadsheet shows in place of a formula's value."""
_DAY = re.compile(r"\d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")
"""How a spreadsheet saves 2/3 in a CSV file, once it has taken it for a date."""
_ABOUT_DATES = re.compile(r"\b(dates?|day|time|added|created|updated|modified|changed|edited|released?)\b")

_FEW_TEXTS = 2
"""With more different texts than this among its numbers (J, Q, K, A), a column is a column of texts."""


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    cells: list[tuple[int, str]]
    """The line and text of each cell that is not blank."""
    decimal: str
    listing: Listing

    def values(self, kind: str | None) -> dict[str, Attribute]:
        """The value of each text. A text that is left out is a missing attribute."""
        texts = Counter(text for _, text in self.cells)
        if errors := {text for text in texts if SHEET_ERROR.fullmatch(text)}:
            self._warn(errors, "has spreadsheet errors, which are read as blank:")
            texts = Counter({text: n for text, n in texts.items() if text not in errors})
        dates = {text for _, text in self.cells if is_date(text)}
        if dates and not kind and not _ABOUT_DATES.search(self.name.replace("_", " ")):
            fix = Phrase(
                "format the cells as text and type them again, or keep them with ", type_setting(self.name, "text")
            )
            self._warn(dates, "has dates, which the spreadsheet may have made of texts such as 2/3:", fix)
        match kind or self._guess(texts):
            case "tags":
                return self._tags(texts)
            case "boolean":
                return self._booleans(texts)
            case "number":
                found = {text: number(_without_unit(text) if kind else text, self.decimal) for text in texts}
                return {text: value for text, value in found.items() if value is not None}
        return dict(self._spellings(texts))

    def _guess(self, texts: Counter[str]) -> str:
        if self.name == "tags" or any(isinstance(text, Listed) for _, text in self.cells):
            return "tags"
        filled = [text for text in texts if text not in _DASHES]
        if _are_booleans({_keyword(text) for text in filled}):
            return "boolean"
        odd = {text for text in filled if number(text, self.decimal) is None}
        numbers = sum(texts[text] for text in filled if text not in odd)
        words = {text for text in odd if _keyword(text) not in _NO_NUMBER}
        others = sum(texts[text] for text in words)
        if numbers >= max(1, others) and len(words) <= _FEW_TEXTS:
            if odd:
                fix = Phrase("settle it with ", type_setting(self.name, "number"), " or as text")
                self._warn(odd, "is read as numbers, so a card has none where it says", fix)
            return "number"
        self._doubt_text(texts, odd, mixed=numbers * 3 >= others > 0)
        return "text"

    def _doubt_text(self, texts: Counter[str], odd: set[str], mixed: bool) -> None:
        """Say so when a column of texts looks as if it was meant to be something else."""
        units = {found and found[2] for found in map(_WITH_UNIT.fullmatch, odd)}
        unclear = {text for text in texts if _keyword(text) not in _YES and _keyword(text) not in _NO}
        answers = {_keyword(text) for text in texts if text not in unclear}
        if mixed or (len(units) == 1 and None not in units):
            fix = Phrase("settle it with ", type_setting(self.name, "text"), " or as number")
            self._warn(odd, "is read as text, not numbers, because of", fix)
        elif unclear and _are_booleans(answers) and 2 * sum(texts[text] for text in unclear) < texts.total():
            self._warn(unclear, "is read as text, not yes or no, because of", Phrase(type_setting(self.name, "text")))

    def _booleans(self, texts: Counter[str]) -> dict[str, Attribute]:
        values: dict[str, Attribute] = {}
        for text in texts:
            word = _keyword(text)
            if word not in _YES and word not in _NO and word not in {"0", "1", *_DASHES}:
                line = next(line for line, cell in self.cells if cell == text)
                raise self.listing.error(f"the column {self.name!r} has {text[:40]!r}, neither yes nor no,", line)
            values[text] = word in _YES or word == "1"
        return values

    def _tags(self, texts: Counter[str]) -> dict[str, Attribute]:
        parts = {text: text.items if isinstance(text, Listed) else _TAG_SEPARATOR.split(text) for text in texts}
        split = {text: tags_of(items) for text, items in parts.items() if text not in _DASHES}
        spelling = self._spellings(Counter(tag for tags in split.values() for tag in tags))
        first: dict[frozenset[str], tuple[str, ...]] = {}  # The same tags in another order are the same value.
        values = {text: tags_of(spelling[tag] for tag in tags) for text, tags in split.items() if tags}
        return {text: first.setdefault(frozenset(tags), tags) for text, tags in values.items()}

    def _spellings(self, texts: Counter[str]) -> dict[str, str]:
        """One spelling for "Ally", "ALLY" and "ally.": the commonest, or else the plainest."""
        alike: dict[str, list[str]] = {}
        for text in texts:
            alike.setdefault(_keyword(text), []).append(text)
        spelling: dict[str, str] = {}
        for group in alike.values():
            best = max(group, key=lambda text: (texts[text], -len(text), text.isascii(), text.istitle()))
            spelling.update(dict.fromkeys(group, best))
        if changed := [f"{text!r} as {best!r}" for text, best in spelling.items() if fold(text) != fold(best)]:
            self.listing.warn(f"in the column {self.name!r}, read {some(changed, 3)}")
        return spelling

    def _warn(self, texts: set[str], what: str, fix: str | None = None) -> None:
        cells = [(line, text) for line, text in self.cells if text in texts]
        where = some((f"{text[:30]!r} (line {line})" for line, text in cells), 3)
        self.listing.warn(f"the column {self.name!r} {what} {where}", *(("; ", fix) if fix else ()), line=cells[0][0])


def is_date(text: str) -> bool:
    return isinstance(text, Dated) or (len(text) < 7 and bool(_DAY.fullmatch(text)))


def _keyword(text: str) -> str:
    word = fold(text if text.isascii() else unicodedata.normalize("NFKC", text))
    return word[:-1] if word.endswith(".") and word[-2:-1].isalpha() else word


def _are_booleans(words: Iterable[str]) -> bool:
    """Whether the words are all yes or no. Alone, N may be a rarity; X beside Y is an axis, and beside 1 a cost."""
    words = set(words)
    if words & {"yes", "no", "true", "false"}:
        words -= {"0", "1"}
    return bool(words) and words <= _YES | _NO and words != {"n"} and words != {"x", "y"}


def _without_unit(text: str) -> str:
    found = _WITH_UNIT.fullmatch(text)
    return found[1] if found else text
