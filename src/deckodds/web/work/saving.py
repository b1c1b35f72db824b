"""A model as one file. With files, parameter values or a method, that is a zip archive, which holds them all."""

import io
import re
import zipfile
import zlib

from pydantic import BaseModel, ValidationError

from deckodds.errors import InputError, LimitError
from deckodds.files import decode_model
from deckodds.web.state import MOST_FILE_BYTES, MOST_FILES, Draft, Method
from deckodds.web.updates import Download, Opened

MODEL, SETTINGS = "model.odds", "settings.json"
_MOST_BYTES = 4 * MOST_FILE_BYTES


class _Settings(BaseModel):
    params: dict[str, str] = {}
    method: Method = "auto"
    files: dict[str, str] = {}
    """For each file as the model names it, its name in the archive, which is never a path."""


def saved(draft: Draft) -> Download:
    if not (draft.files or draft.params or draft.method != "auto"):
        return Download(MODEL, draft.text.encode())
    entries: dict[str, str] = {}
    for name in draft.files:
        entry = re.sub(r"[/\\:\x00-\x1f]|^\.", "_", name)[-200:] or "_"
        while entry.lower() in map(str.lower, (MODEL, SETTINGS, *entries.values())):
            entry = f"_{entry}"
        entries[name] = entry
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MODEL, draft.text)
        settings = _Settings(params=draft.params, method=draft.method, files=entries)
        archive.writestr(SETTINGS, settings.model_dump_json(indent=2))
        for name, entry in entries.items():
            archive.writestr(entry, draft.files[name])
    return Download("model.zip", packed.getvalue())


def opened(name: str, data: bytes) -> Opened:
    settings, files = _Settings(), dict[str, bytes]()
    if name.lower().endswith(".zip"):
        data, settings, files = _unpacked(name, data)
    text, warnings = decode_model(data, name)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Opened("model", Draft(text, files, settings.params, settings.method, trusted=True), warnings)


def _unpacked(name: str, data: bytes) -> tuple[bytes, _Settings, dict[str, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) <= _MOST_BYTES:
                settings = _Settings.model_validate_json(archive.read(SETTINGS))
                size = sum(archive.getinfo(entry).file_size for entry in settings.files.values())
                if len(settings.files) <= MOST_FILES and size <= MOST_FILE_BYTES:
                    return archive.read(MODEL), settings, {own: archive.read(it) for own, it in settings.files.items()}
    except (zipfile.BadZipFile, zlib.error, ValidationError, KeyError, RuntimeError, ValueError, EOFError, OSError):
        raise InputError(f"{name} is not a model that the page saved", hint="unpack it, and add its files") from None
    raise LimitError(f"{name} unpacks to more than the page can hold")
