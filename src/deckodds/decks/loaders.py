"""Where deck files come from: a folder on disk, or bytes held in memory."""

from __future__ import annotations

import io
import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from deckodds.cards import Deck
from deckodds.decks import limits
from deckodds.errors import InputError, nearest
from deckodds.files import read_start, reason

if TYPE_CHECKING:
    from deckodds.decks.carddata.printed import Lookup, Printed
    from deckodds.decks.listing import Reading

_HEAD = 100_000
"""Card data shows what it is within this many bytes."""


class DeckLoader(ABC):
    """A `cards.Loader` that parses a file once for each set of options."""

    def __init__(self) -> None:
        self._readings: dict[object, tuple[object, Reading]] = {}
        """Each reading, with the state of the file that it was joined to."""
        self._settled: set[object] = set()
        """The readings that stand, whatever becomes of that file."""
        self._lent: dict[str, dict[str, Printed]] = {}

    @abstractmethod
    def fetch(self, file: str) -> bytes:
        """The file's bytes, or one more than the limit allows."""

    @abstractmethod
    def has(self, file: str) -> bool:
        """Whether there is such a file. One that is called as a card index is comes before the index."""

    def is_index(self, name: str) -> bool:
        """Whether `attributes` of this name means a card index."""
        from deckodds.decks.options import INDEXES

        return name in INDEXES and not self.has(name)

    def is_card_data(self, file: str) -> bool:
        """Whether this is a bulk file of Scryfall or MTGJSON, which is streamed and may be of any size."""
        from deckodds.decks.carddata.bulk import is_bulk

        return is_bulk(self._start(file))

    def read(self, file: str, options: Mapping[str, object]) -> Reading:
        """The deck, with everything that is known about how it was read."""
        from deckodds.decks.options import Options
        from deckodds.decks.reader import read_deck

        checked = Options.of(options)
        data = self.fetch(file)
        key = (file, checked, data)
        if key not in self._settled:
            state, joined = self._joined(checked.attributes) if checked.attributes else (b"", b"")
            if key not in self._readings or self._readings[key][0] != state:
                self._readings[key] = state, read_deck(data, file, checked, joined)
        return self._readings[key][1]

    def __call__(self, file: str, options: Mapping[str, object]) -> tuple[Deck, Sequence[str]]:
        reading = self.read(file, options)
        return Deck(reading.deck), reading.warnings

    def carried(self) -> dict[str, bytes]:
        """For each card index or bulk file, a small file with only what the decks read so far took from it.

        A `memory_loader` that has these among its files reads the same decks, with the same options, on any machine.
        """
        from deckodds.decks.carddata.printed import as_file

        return {name: as_file(cards) for name, cards in self._lent.items() if cards}

    def _joined(self, name: str) -> tuple[object, bytes | Lookup]:
        from deckodds.decks.carddata import bulk, index

        state: object
        lookup: Lookup
        if self.is_index(name):
            state, lookup = index.stamp(name), partial(index.look_up, name)
        elif self.is_card_data(name):
            state, lookup = self._stamp(name), partial(bulk.look_up, partial(self._open, name), name)
        else:
            return (data := self.fetch(name)), data

        def noted(keys: set[str]) -> dict[str, Printed]:
            self._lent.setdefault(name, {}).update(found := lookup(keys))
            return found

        return state, noted

    def _start(self, file: str) -> bytes:
        return self.fetch(file)[:_HEAD]

    def _stamp(self, file: str) -> object:
        return None

    def _open(self, file: str) -> BinaryIO:
        return io.BytesIO(self.fetch(file))


class _Folder(DeckLoader):
    def __init__(self, folder: Path, given: Mapping[str, bytes]) -> None:
        super().__init__()
        self._folder = folder.absolute()
        self._files: dict[str, tuple[tuple[int, int], bytes]] = {}
        self._sent = dict(given)

    def __setstate__(self, state: dict[str, object]) -> None:
        """A copy, perhaps on another machine, keeps to the files as the original had read them."""
        self.__dict__.update(state)
        self._sent.update((file, data) for file, (_, data) in self._files.items())
        self._settled.update(self._readings)

    def has(self, file: str) -> bool:
        return file in self._sent or os.path.isfile(self._folder / file)

    def fetch(self, file: str) -> bytes:
        if file in self._sent:
            return self._sent[file]
        try:
            return self._current(file)
        except FileNotFoundError:
            raise _missing(file, self._neighbours(file)) from None
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read {file!r}: {reason(error)}") from None

    def _start(self, file: str) -> bytes:
        if file not in self._sent and self.has(file):
            with suppress(OSError):  # `fetch` says why.
                return read_start(self._folder / file, _HEAD)
        return super()._start(file)

    def _stamp(self, file: str) -> object:
        with suppress(OSError):
            status = (self._folder / file).stat()
            return status.st_mtime_ns, status.st_size
        return None

    def _open(self, file: str) -> BinaryIO:
        return super()._open(file) if file in self._sent else (self._folder / file).open("rb")

    def _current(self, file: str) -> bytes:
        path = self._folder / file
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{file!r} is {'a folder' if path.is_dir() else 'a device or a pipe'}, not a deck file")
        stamp = (status.st_mtime_ns, status.st_size)
        if file not in self._files or self._files[file][0] != stamp:
            self._files[file] = stamp, read_start(path, limits.FILE_BYTES + 1)
        return self._files[file][1]

    def _neighbours(self, file: str) -> list[str]:
        try:
            return [str(Path(file).with_name(path.name)) for path in (self._folder / file).parent.iterdir()]
        except (OSError, ValueError):
            return []


class _Memory(DeckLoader):
    def __init__(self, files: Mapping[str, bytes]) -> None:
        super().__init__()
        self._files = {name: bytes(data) for name, data in files.items()}

    def fetch(self, file: str) -> bytes:
        if file not in self._files:
            raise _missing(file, list(self._files))
        return self._files[file]

    def has(self, file: str) -> bool:
        return file in self._files


def folder_loader(folder: Path, given: Mapping[str, bytes] | None = None) -> DeckLoader:
    """Finds files from this folder, after any that are `given`. A file is read again only when it has changed."""
    return _Folder(folder, given or {})


def memory_loader(files: Mapping[str, bytes]) -> DeckLoader:
    """Serves these files, and never touches the disk, except for a card index that `attributes` names.

    >>> deck, warnings = memory_loader({"deck.txt": b"24 Land\\n36 Spell"})("deck.txt", {})
    >>> sum(deck.values())
    60
    """
    return _Memory(files)


def _missing(file: str, present: list[str]) -> InputError:
    return InputError(f"there is no deck file {file!r}", hint=nearest(file, present, "'"))
