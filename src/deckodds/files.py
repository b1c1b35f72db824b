"""Reading a file as text, and writing one whole or not at all."""

import os
import stat
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

from deckodds.errors import InputError, LimitError

MAX_MODEL_BYTES = 16 << 20

_GUESSES = ("cp1252", "latin_1")

inputs: ContextVar[list[Path]] = ContextVar("inputs")
"""The files that a command has read, which it must not write over."""


def read_model(path: Path) -> tuple[str, tuple[str, ...]]:
    """The text of a model file, and a warning if its encoding was guessed."""
    try:
        return decode_model(read_start(path, MAX_MODEL_BYTES + 1), str(path))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {reason(error)}") from None


def read_start(path: Path, most: int) -> bytes:
    with path.open("rb") as file:
        inputs.get([]).append(path)
        return file.read(most)


def decode_model(data: bytes, name: str) -> tuple[str, tuple[str, ...]]:
    if len(data) > MAX_MODEL_BYTES:
        raise LimitError(f"{name} is over {MAX_MODEL_BYTES >> 20} MB, which is too large for a model")
    with suppress(UnicodeError):
        text, guessed = as_text(data)
        if "\0" not in text:
            return text, (f"{name} is not UTF-8, so it was read as Windows-1252",) * guessed
    raise InputError(f"{name} is not a text file", hint="save the model as plain text, in UTF-8")


def as_text(data: bytes, encoding: str | None = None) -> tuple[str, bool]:
    """The text, and whether it is only a guess. A byte order mark comes before `encoding`. Raises as `decode` does.

    >>> as_text("1 é".encode("utf-16-be")), as_text("1 é".encode("cp1252"))
    (('1 é', False), ('1 é', True))
    """
    from charset_normalizer import from_bytes, utils

    if stated := utils.identify_sig_or_bom(data)[0] or encoding:
        return data.decode(stated).removeprefix("\ufeff"), False
    tried = ["utf_8", *_GUESSES, *["utf_16_le", "utf_16_be"] * (b"\0" in data)]
    found = from_bytes(data, cp_isolation=tried, threshold=1e9, language_threshold=1.0, preemptive_behaviour=False)
    # Its own ranking is for prose, and takes a "♠" in UTF-8 for Windows-1252. Ours suits lists and models.
    texts = {name: str(match) for match in found for name in match.could_be_from_charset}
    best = max(filter(texts.__contains__, tried), key=lambda name: _spacing(texts[name]))
    return texts[best], best in _GUESSES


def _spacing(text: str) -> float:
    return max(0, sum(map(text.count, " \n,;")) - text.rstrip("\0").count("\0")) / (len(text) or 1)


def check_writable(path: Path) -> None:
    if not os.path.isdir(path.parent):
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if os.path.isfile(path) and any(os.path.exists(read) and path.samefile(read) for read in inputs.get([])):
        raise InputError(f"cannot write {path}: this command reads it", hint="give the output another name")


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a failed or interrupted write leaves the old one as it was."""
    check_writable(path)
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A pipe or device cannot be replaced.
        else:
            _replace(Path(os.path.realpath(path)), data)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot write {path}: {reason(error)}") from None


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".deckodds-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(stat.S_IMODE(path.stat().st_mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def reason(error: Exception) -> str:
    """What the system said, to follow a colon."""
    said = getattr(error, "strerror", None) or str(error)
    return said[:1].lower() + said[1:]
