"""The share link's part after `#`. It is a stored format: version 1 must be read for ever.

A link is `1.` and then, in URL-safe base64 without padding, a zlib stream of the JSON that `_Link` describes. A field
that is left out has the default given here. A field that is not known is refused, because an answer that ignored it
could be wrong.
"""

import base64
import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from deckodds.errors import InputError
from deckodds.web.state import MOST_FILES, MOST_ROWS, Draft, Group, Question, Request, Wanted

MOST_BYTES = 12_000_000
"""Of a link, and of what it unpacks to."""

_LINK = re.compile(r"([0-9]{1,4})\.([A-Za-z0-9_-]*)")


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _File(_Stored):
    """UTF-8 is kept as text, which packs better."""

    text: str = ""
    base64: str = ""


_Files = Annotated[dict[str, _File], Field(max_length=MOST_FILES)]
_Settings = Annotated[dict[str, str], Field(max_length=1_000)]
_Names = Annotated[list[str], Field(max_length=2_000)]


class _Want(_Stored):
    terms: _Names = []
    how: Literal["at least", "exactly", "at most", "between"] = "at least"
    count: str = "1"
    up_to: str = ""


class _Group(_Stored):
    name: str = ""
    cards: _Names = []


class _Question(_Stored):
    standard: bool = False
    text: str = ""
    file: str = ""
    files: _Files = {}
    reading: _Settings = {}
    types: _Settings = {}
    groups: Annotated[list[_Group], Field(max_length=MOST_ROWS)] = []
    seen: str = ""
    wants: Annotated[list[_Want], Field(max_length=MOST_ROWS)] = []


class _Model(_Stored):
    text: str = ""
    files: _Files = {}
    params: _Settings = {}
    method: Literal["auto", "exact", "simulate"] = "auto"


class _Link(_Stored):
    """Holds one of the two."""

    question: _Question | None = None
    model: _Model | None = None


def encode(request: Request) -> str:
    """
    >>> decode(encode(Draft("ask('six', roll(6) == 6)"))).text
    "ask('six', roll(6) == 6)"
    """
    fields = asdict(request) | {"files": {name: _packed(data) for name, data in request.files.items()}}
    link = _Link.model_validate({"question" if isinstance(request, Question) else "model": fields})
    packed = zlib.compress(link.model_dump_json(exclude_defaults=True).encode(), 9)
    return "1." + base64.urlsafe_b64encode(packed).decode().rstrip("=")


def decode(text: str) -> Request:
    """Raises InputError for anything but a whole link."""
    found = _LINK.fullmatch(text) if len(text) <= MOST_BYTES else None
    if not found:
        raise _damaged()
    if found[1] != "1":
        raise _newer()
    try:
        return _request(_Link.model_validate_json(_unpack(found[2])))
    except ValidationError as error:
        raise (_newer() if error.errors()[0]["type"] == "extra_forbidden" else _damaged()) from None
    except (ValueError, zlib.error):
        raise _damaged() from None


def _unpack(text: str) -> bytes:
    stream = zlib.decompressobj()
    data = stream.decompress(base64.urlsafe_b64decode(text + "=" * (-len(text) % 4)), MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise InputError(f"this link unpacks to over {MOST_BYTES // 10**6} MB, which is more than the page can hold")
    if not stream.eof or stream.unused_data:
        raise _damaged()
    return data


def _request(link: _Link) -> Request:
    if link.model and not link.question:
        return Draft(link.model.text, _files(link.model.files), link.model.params, link.model.method)
    if link.question and not link.model:
        fields: dict[str, Any] = link.question.model_dump()
        fields["files"] = _files(link.question.files)
        fields["groups"] = [Group(**group) for group in fields["groups"]]
        fields["wants"] = [Wanted(**want) for want in fields["wants"]]
        return Question(**fields)
    raise _damaged()


def _packed(data: bytes) -> dict[str, str]:
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return {"text": data.decode()}
    return {"base64": base64.b64encode(data).decode()}


def _files(files: Mapping[str, _File]) -> dict[str, bytes]:
    return {name: file.text.encode() or base64.b64decode(file.base64, validate=True) for name, file in files.items()}


def _damaged() -> InputError:
    return InputError("this link is damaged or cut short", hint="ask for it again, and copy all of it")


def _newer() -> InputError:
    return InputError("this link was made by a newer deckodds", hint="update deckodds to open it")
