"""Fills the card index from a file, or from Scryfall. Nothing else in deckodds downloads anything."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from deckodds.advice import IMPORT_CARDS, Phrase
from deckodds.control import running_control
from deckodds.decks.carddata import bulk, index
from deckodds.errors import InputError
from deckodds.files import reason

SCRYFALL = "https://api.scryfall.com/bulk-data/oracle-cards"

_PAUSE = 0.1
"""The seconds that Scryfall asks for between two requests."""
_TIMEOUT = 30
_KEPT = "the index is as it was"


class _Source:
    """A stream that reports its progress, and whose faults say where they come from."""

    def __init__(self, stream: bulk.Readable, name: str, size: int | None) -> None:
        self.stream, self.name, self.size, self.done = stream, name, size, 0

    def read(self, size: int, /) -> bytes:
        try:
            data = self.stream.read(size)
        except (OSError, HTTPException) as error:
            raise InputError(f"reading {self.name} was cut short: {reason(error)}", hint=_KEPT) from None
        self.done += len(data)
        if size and not data and self.size and self.done < self.size:
            raise InputError(f"{self.name} was cut short, at {self.done:,} of {self.size:,} bytes", hint=_KEPT)
        running_control().report("reading cards", self.done / self.size if self.size else None)
        return data


def import_file(name: str, file: Path, called: str | None = None) -> int:
    """Makes the index of a bulk file, and says how many names it knows. An upload is `called` by its own name."""
    called = called or str(file)
    try:
        with file.open("rb") as stream:
            source = _Source(stream, called, os.fstat(stream.fileno()).st_size)
            return index.build(name, bulk.cards(source, called))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {called!r}: {reason(error)}") from None


def fetch(name: str, version: str, address: str | None = None, *, force: bool = False) -> int | None:
    """Makes the index of Scryfall's newest file, and says how many names it knows: None if it had that file already."""
    address = address or SCRYFALL
    with _opened(address, "application/json", version) as source:
        try:
            about = json.loads(b"".join(iter(lambda: source.read(65_536) if source.done < 1_000_000 else b"", b"")))
            download = about.get("jsonl_download_uri") or about["download_uri"]
            is_as_safe = urlsplit(download).scheme in ("https", urlsplit(address).scheme)
        except (ValueError, KeyError, AttributeError, TypeError, RecursionError):
            raise InputError(f"{address} did not say where the card data is", hint=_KEPT) from None
    if not is_as_safe:
        raise InputError(f"{address} gave {download[:80]!r}, which is not an https address", hint=_KEPT)
    edition = str(about.get("updated_at") or "")
    if edition and not force and edition == index.version(name):
        return None
    time.sleep(_PAUSE)
    with _opened(download, "*/*", version) as source:
        return index.build(name, bulk.cards(source, download), edition)


@contextmanager
def _opened(address: str, accept: str, version: str) -> Iterator[_Source]:
    """Scryfall requires both headers, and that the first names the program and its version."""
    headers = {"User-Agent": f"deckodds/{version}", "Accept": accept}
    try:
        if urlsplit(address).scheme not in ("http", "https"):
            raise ValueError("it is not a web address")
        response = urlopen(Request(address, headers=headers), timeout=_TIMEOUT)
    except HTTPError as error:
        error.close()
        hint = "too many requests were made: wait a few minutes" if error.code == 429 else "try again later"
        raise InputError(f"{address} answered {error.code} {error.reason}", hint=f"{hint}; {_KEPT}") from None
    except (OSError, ValueError, HTTPException) as error:
        cause = reason(error.reason if isinstance(error, URLError) and isinstance(error.reason, Exception) else error)
        hint = Phrase(f"{_KEPT}; without a connection, use ", IMPORT_CARDS)
        raise InputError(f"cannot reach {address}: {cause}", hint=hint) from None
    with response:
        yield _Source(response, address, response.length)
