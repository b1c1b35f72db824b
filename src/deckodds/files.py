"""Reading a model's file, and writing a file whole or not at all."""

from __future__ import annotations

import codecs
import os
import stat
from pathlib import Path

from deckodds.errors import InputError, LimitError

MAX_MODEL_BYTES = 16 << 20

_MARKS = (  # The UTF-32 marks come first, because one starts with a UTF-16 mark.
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_model(path: Path) -> tuple[str, tuple[str, ...]]:
    """The text of a model file, and a warning if its encoding was guessed."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_MODEL_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {reason(error)}") from None
    return decode_model(data, str(path))


def decode_model(data: bytes, name: str) -> tuple[str, tuple[str, ...]]:
    """Reads UTF-8, UTF-16 and UTF-32, and anything else as Windows-1252, with a warning."""
    if len(data) > MAX_MODEL_BYTES:
        raise LimitError(f"{name} is over {MAX_MODEL_BYTES >> 20} MB, which is too large for a model")
    known = _encoding(data)
    for encoding in [known] if known else ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text, (f"{name} is not UTF-8, so it was read as Windows-1252",) if encoding == "cp1252" else ()
    raise InputError(f"{name} is not a text file", hint="save the model as plain text, in UTF-8")


def _encoding(data: bytes) -> str | None:
    """The encoding that a byte order mark, or the zero byte of a first ASCII character, gives away."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    return {(False, True): "utf-16-le", (True, False): "utf-16-be"}.get((data[:1] == b"\0", data[1:2] == b"\0"))


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a failed or interrupted write leaves the old one as it was."""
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
