"""The card index: one small SQLite file in the user's data folder, which is replaced whole or not at all."""

import os
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from deckodds.advice import FILL_INDEX, Phrase
from deckodds.decks.carddata.bulk import Named
from deckodds.decks.carddata.printed import Printed
from deckodds.errors import InputError
from deckodds.files import reason

_COLUMNS = ", ".join(Printed._fields)
_TABLES = f"""
PRAGMA journal_mode = OFF;
CREATE TABLE cards (key TEXT PRIMARY KEY, rank, {_COLUMNS}) WITHOUT ROWID;
CREATE TABLE about (version);
"""
_ADD = f"""
INSERT INTO cards VALUES (?, ?{", ?" * len(Printed._fields)}) ON CONFLICT DO UPDATE
SET (rank, {_COLUMNS}) = (excluded.rank, {", ".join(f"excluded.{field}" for field in Printed._fields)})
WHERE excluded.rank < rank
"""
_AT_ONCE = 500


def path(name: str) -> Path:
    from platformdirs import user_data_path

    return user_data_path("deckodds", appauthor=False) / f"{name}.sqlite"


def exists(name: str) -> bool:
    return os.path.isfile(path(name))


def stamp(name: str) -> tuple[int, int]:
    """Changes when the index does."""
    try:
        status = path(name).stat()
    except OSError:
        raise InputError(f"there is no card index {name!r} yet", hint=Phrase(FILL_INDEX)) from None
    return status.st_mtime_ns, status.st_ino


def _select(name: str, queries: Iterable[tuple[str, list[str]]]) -> list[list[str]]:
    import sqlite3

    try:
        with closing(sqlite3.connect(f"{path(name).absolute().as_uri()}?immutable=1", uri=True)) as index:
            return [row for query, values in queries for row in index.execute(query, values)]
    except sqlite3.Error as error:
        raise InputError(f"cannot read the card index {path(name)}: {error}", hint=Phrase(FILL_INDEX)) from None


def look_up(name: str, keys: set[str]) -> dict[str, Printed]:
    listed = [*keys]
    batches = (listed[start : start + _AT_ONCE] for start in range(0, len(listed), _AT_ONCE))
    queries = ((f"SELECT key, {_COLUMNS} FROM cards WHERE key IN ({','.join('?' * len(b))})", b) for b in batches)
    return {row[0]: Printed._make(row[1:]) for row in _select(name, queries)}


def version(name: str) -> str:
    """What the source called the data that the index was made of, if there is a sound index and it said."""
    with suppress(InputError):
        return "".join(row[0] for row in _select(name, [("SELECT version FROM about", [])]))
    return ""


def build(name: str, cards: Iterable[Named], version: str = "") -> int:
    """Makes the index of these cards, and says how many names it knows. Any failure leaves the old one as it was."""
    import sqlite3

    target = path(name)
    draft = target.with_name(f".{name}-{os.urandom(6).hex()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(draft)) as index:
            index.executescript(_TABLES)
            index.executemany(_ADD, ((each.key, each.rank, *each.card) for each in cards))
            index.execute("INSERT INTO about VALUES (?)", [version])
            index.commit()
            names: int = index.execute("SELECT count(*) FROM cards").fetchone()[0]
        draft.replace(target)
    except (OSError, sqlite3.Error, UnicodeError) as error:
        raise InputError(f"cannot write the card index {target}: {reason(error)}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
    return names
