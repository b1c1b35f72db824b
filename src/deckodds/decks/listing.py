"""What every reader produces (lines of cards, and guesses), and the deck that they add up to."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from deckodds.advice import Phrase, Setting
from deckodds.cards import Attribute, Card, Deck, fold
from deckodds.control import keep_time
from deckodds.decks import limits
from deckodds.decks.options import setting
from deckodds.errors import InputError, LimitError, Place

MAIN = "deck"

_SPELLINGS = {
    MAIN: "deck, main, mainboard, main board, maindeck, main deck, hauptdeck, mazo, mazzo, デッキ",
    "sideboard": "sideboard, side board, side, side deck, reserve deck, réserve, reserva, banquillo, サイドボード",
    "maybeboard": "maybeboard, maybe board, maybe, considering",
    "commander": "commander, commanders, command zone, commander(s), commandant, comandante, kommandeur, 統率者",
    "companion": "companion, compagnon, compañero, companheiro, compagno, gefährte, 相棒",
    "leader": "leader",
    "extra": "extra, extra deck",
    "eggs": "egg deck, digi-egg deck",
}
SECTIONS = {word: section for section, words in _SPELLINGS.items() for word in words.split(", ")}
"""The section that each heading opens."""


@dataclass(slots=True)
class Entry:
    """One line or row of a file."""

    line: int
    count: int
    name: str
    section: str = MAIN
    attributes: dict[str, Attribute] = field(default_factory=dict)


@dataclass(slots=True)
class Listing:
    """A file as it is being read."""

    file: str
    format: str = ""
    entries: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    is_sheet: bool = False
    columns: list[str] = field(default_factory=list)
    """The attributes that a sheet has columns for."""
    unclear: str | None = None
    """What the user wants done with what is not understood."""
    picked: bool = False
    """Whether the reader has looked for several decks."""

    def warn(self, *message: str | Setting, line: int | None = None) -> None:
        self.warnings.append(Phrase(f"{self.file}:{line}: " if line else f"{self.file}: ", *message))

    def error(self, message: str, line: int | None = None, hint: str | None = None) -> InputError:
        if line:
            return InputError(f"{message} on line {line}", Place(self.file, line), hint)
        return InputError(f"{self.file}: {message}", hint=hint)

    def keeps(self, cause: str, line: int) -> bool:
        """Whether something that is not understood stays in the deck. Unless the user has said, the file is refused."""
        if self.unclear is None:
            skip, keep = setting("unclear", "skip"), setting("unclear", "keep")
            raise self.error(cause, line, Phrase("leave such lines out with ", skip, ", or count them with ", keep))
        self.warn(f"{cause.rstrip(',')}; {'kept' if self.unclear == 'keep' else 'left out'}, as asked", line=line)
        return self.unclear == "keep"

    def insist(self, cause: str, line: int, fix: str) -> None:
        """Refuses the file for a doubt about the whole of it, unless the user wants it read as it stands."""
        if self.unclear != "keep":
            raise self.error(cause, line, Phrase(fix, ", or read it as it stands with ", setting("unclear", "keep")))

    def too_large(self, what: str, limit: int, hint: str | None = None) -> LimitError:
        return LimitError(f"{self.file}: over the limit of {limit:,} {what}", hint=hint)


@dataclass(frozen=True, slots=True)
class Reading:
    """A deck, and how its file was read."""

    file: str
    format: str
    deck: Deck
    left_out: dict[str, int]
    """Copies in each of the other sections."""
    warnings: tuple[str, ...]

    @property
    def counts(self) -> dict[str, int]:
        """Copies of each name."""
        return dict(self.deck.by_name())

    @property
    def types(self) -> dict[str, str]:
        """Each attribute's type: number, text, boolean or tags."""
        return {key: type_name(value) for card in self.deck for key, value in card.attributes}


def size(entries: Iterable[Entry]) -> int:
    return sum(entry.count for entry in entries)


def type_name(value: Attribute) -> str:
    return {bool: "boolean", str: "text", tuple: "tags"}.get(type(value), "number")


def some(items: Iterable[object], most: int = 5) -> str:
    """A list for a message.

    >>> some(range(9), most=3)
    '0, 1, 2 and 6 more'
    """
    texts = [text if len(text) <= 70 else text[:67] + "..." for text in map(str, items)]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most} more" if len(texts) > most else "")


def tags_of(texts: Iterable[str]) -> tuple[str, ...]:
    """Each tag once, as it was first spelled."""
    tags: dict[str, str] = {}
    for text in texts:
        if tag := text.strip():
            tags.setdefault(fold(tag), tag)
    return tuple(tags.values())


def choose_section(listing: Listing, section: str | None) -> tuple[list[Entry], dict[str, int]]:
    """The entries of one section, and how many copies each other section holds."""
    wanted = MAIN if section is None else SECTIONS.get(fold(section), fold(section))
    sizes: Counter[str] = Counter()
    for entry in listing.entries:
        sizes[entry.section] += entry.count
    sizes = +sizes
    if sizes.total() > limits.CARDS:
        raise listing.too_large("cards", limits.CARDS)
    if not sizes:
        raise listing.error("the file holds no cards" + (": every count is 0" if listing.entries else ""))
    if wanted not in sizes:
        hint = Phrase(f"it has {some(sizes)}; choose one with ", setting("section", next(iter(sizes))))
        raise listing.error(f"there are no cards in the section {wanted!r}", hint=hint)
    del sizes[wanted]
    return [entry for entry in listing.entries if entry.section == wanted and entry.count], dict(sizes)


def _card(name: str, attributes: Mapping[str, Attribute]) -> Card:
    """With plain texts, whatever kind of cell they came from."""
    return Card.of(str(name), {str(key): str(v) if isinstance(v, str) else v for key, v in attributes.items()})


def add_up(entries: list[Entry], listing: Listing) -> Deck:
    """One card for each name. Only a sheet can give a name to several cards, by rows that differ."""
    by_name: dict[str, list[Entry]] = {}
    for entry in entries:
        by_name.setdefault(fold(entry.name), []).append(entry)
    deck = Deck()
    split: dict[str, set[str]] = {}
    for same in by_name.values():
        keep_time()
        name = same[0].name
        if not listing.is_sheet:
            deck[_card(name, _pooled(same))] = sum(entry.count for entry in same)
            continue
        for entry in same:
            card = _card(name, entry.attributes)
            deck[card] = deck.get(card, 0) + entry.count
        if len(same) > 1 and (columns := differing([entry.attributes for entry in same])):
            split[name] = columns
    if split:
        listing.warn(
            f"rows with one name differ in {some(sorted(set().union(*split.values())))}, so they stay different cards "
            f"that the name matches together: {some(map(repr, split))}"
        )
    return deck


def differing(rows: list[dict[str, Attribute]]) -> set[str]:
    """The attributes on which the rows disagree."""
    return {key for row in rows[1:] for key, _ in row.items() ^ rows[0].items()}


def _pooled(entries: list[Entry]) -> dict[str, Attribute]:
    """The attributes of one card that a list mentions on several lines, with all of its tags."""
    pooled: dict[str, Attribute] = {}
    tags: dict[str, list[str]] = {}
    for entry in entries:
        for key, value in entry.attributes.items():
            if isinstance(value, tuple):
                tags.setdefault(key, []).extend(value)
            else:
                pooled.setdefault(key, value)
    return pooled | {key: tags_of(texts) for key, texts in tags.items()}
