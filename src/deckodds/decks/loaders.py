"""Where deck files come from: a folder on disk, or bytes held in memory."""

from __future__ import annotations

import stat
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from deckodds.cards import Deck
from deckodds.decks import limits
from deckodds.errors import InputError, nearest
from deckodds.files import read_start, reason

if TYPE_CHECKING:
    from deckodds.decks.listing import Reading


class DeckLoader(ABC):
    """A `cards.Loader` that parses a file once for each set of options."""

    def __init__(self) -> None:
        self._readings: dict[object, Reading] = {}

    @abstractmethod
    def fetch(self, file: str) -> bytes:
        """The file's bytes, or one more than the limit allows."""

    def read(self, file: str, options: Mapping[str, object]) -> Reading:
        """The deck, with everything that is known about how it was read."""
        from deckodds.decks.options import Options
        from deckodds.decks.reader import read_deck

        checked = Options.of(options)
        data = self.fetch(file)
        joined = b"" if checked.attributes is None else self.fetch(checked.attributes)
        key = (file, checked, data, joined)
        if key not in self._readings:
            self._readings[key] = read_deck(data, file, checked, joined)
        return self._readings[key]

    def __call__(self, file: str, options: Mapping[str, object]) -> tuple[Deck, Sequence[str]]:
        reading = self.read(file, options)
        return Deck(reading.deck), reading.warnings


class _Folder(DeckLoader):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder.absolute()
        self._files: dict[str, tuple[tuple[int, int], bytes]] = {}
        self._sent: dict[str, bytes] = {}

    def __setstate__(self, state: dict[str, object]) -> None:
        """A copy, perhaps on another machine, keeps to the files as the original had read them."""
        self.__dict__.update(state)
        self._sent.update((file, data) for file, (_, data) in self._files.items())

    def fetch(self, file: str) -> bytes:
        if file in self._sent:
            return self._sent[file]
        try:
            return self._current(file)
        except FileNotFoundError:
            raise _missing(file, self._neighbours(file)) from None
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read {file!r}: {reason(error)}") from None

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


def folder_loader(folder: Path) -> DeckLoader:
    """Finds files from this folder. A file is read again only when it has changed."""
    return _Folder(folder)


def memory_loader(files: Mapping[str, bytes]) -> DeckLoader:
    """Serves these files, and never touches the disk.

    >>> deck, warnings = memory_loader({"deck.txt": b"24 Land\\n36 Spell"})("deck.txt", {})
    >>> sum(deck.values())
    60
    """
    return _Memory(files)


def _missing(file: str, present: list[str]) -> InputError:
    return InputError(f"there is no deck file {file!r}", hint=nearest(file, present, "'"))
