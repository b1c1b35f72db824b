"""The share link's part after `#`. It is a stored format: each version must be read for ever.

A link is its version, a dot and then, in URL-safe base64 without padding, a zlib stream of the JSON that the version's
class describes. A field that is left out has the default given here. A field that is not known is refused, because an
answer that ignored it could be wrong. A link is made in the earliest version that can hold it.
"""

import base64
import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from deckodds.errors import InputError
from deckodds.web.state import (
    MOST_FILES,
    MOST_HANDS,
    MOST_PINS,
    MOST_ROWS,
    Draft,
    Group,
    Pin,
    Question,
    Request,
    Wanted,
)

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


_How = TypeVar("_How")
_How1 = Literal["at least", "exactly", "at most", "between"]
_How2 = Literal[_How1, "not exactly", "not between"]


class _Want(_Stored, Generic[_How]):
    terms: _Names = []
    how: _How | Literal["at least"] = "at least"
    count: str = "1"
    up_to: str = ""


class _Group(_Stored):
    name: str = ""
    cards: _Names = []


class _Question(_Stored, Generic[_How]):
    standard: bool = False
    text: str = ""
    file: str = ""
    files: _Files = {}
    reading: _Settings = {}
    types: _Settings = {}
    groups: Annotated[list[_Group], Field(max_length=MOST_ROWS)] = []
    seen: str = ""
    wants: Annotated[list[_Want[_How]], Field(max_length=MOST_ROWS)] = []


_Wants2 = Annotated[list[_Want[_How2]], Field(max_length=MOST_ROWS)]


class _Pinned(_Question[_How2]):
    others: Annotated[list[_Wants2], Field(max_length=MOST_HANDS)] = []
    name: str = ""
    without: str = ""
    mulligans: str = ""
    opening: str = ""
    keep: _Wants2 = []
    changes: Annotated[dict[str, Annotated[int, Field(ge=-(10**6), le=10**6)]], Field(max_length=2_000)] = {}


class _Pin(_Stored):
    name: str = ""
    question: _Pinned


class _Question2(_Pinned):
    pins: Annotated[list[_Pin], Field(max_length=MOST_PINS)] = []


class _Model(_Stored):
    text: str = ""
    files: _Files = {}
    params: _Settings = {}
    method: Literal["auto", "exact", "simulate"] = "auto"


class _Link1(_Stored):
    """Holds one of the two."""

    question: _Question[_How1] | None = None
    model: _Model | None = None


class _Link2(_Stored):
    question: _Question2 | None = None
    model: _Model | None = None


_VERSIONS: dict[str, type[_Link1 | _Link2]] = {"1": _Link1, "2": _Link2}


def encode(request: Request) -> str:
    """
    >>> decode(encode(Draft("ask('six', roll(6) == 6)"))).text
    "ask('six', roll(6) == 6)"
    """
    try:
        link = _Link2.model_validate({"question" if isinstance(request, Question) else "model": _fields(request)})
    except ValidationError:
        raise InputError("this holds more rows or files than a link can") from None
    data, version = link.model_dump_json(exclude_defaults=True).encode(), "2"
    with suppress(ValidationError):
        _Link1.model_validate_json(data)
        version = "1"
    return f"{version}." + base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")


def _fields(request: Request, is_pinned: bool = False) -> dict[str, Any]:
    fields = asdict(request) | {"files": {name: _packed(data) for name, data in request.files.items()}}
    if isinstance(request, Question):
        fields["pins"] = [{"name": pin.name, "question": _fields(pin.question, True)} for pin in request.pins]
    return {name: value for name, value in fields.items() if name != ("pins" if is_pinned else "trusted")}


def decode(text: str) -> Request:
    """Raises InputError for anything but a whole link."""
    found = _LINK.fullmatch(text) if len(text) <= MOST_BYTES else None
    if not found:
        raise _damaged()
    if found[1] not in _VERSIONS:
        raise _newer()
    try:
        return _request(_VERSIONS[found[1]].model_validate_json(_unpack(found[2])))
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


def _request(link: _Link1 | _Link2) -> Request:
    if link.model and not link.question:
        return Draft(link.model.text, _files(link.model.files), link.model.params, link.model.method)
    if link.question and not link.model:
        return _question(link.question)
    raise _damaged()


def _question(stored: _Question[Any]) -> Question:
    def wants(rows: list[_Want[Any]]) -> list[Wanted]:
        return [Wanted(**dict(row)) for row in rows]

    fields: dict[str, Any] = dict(stored)
    fields |= {"files": _files(stored.files), "groups": [Group(**dict(group)) for group in stored.groups]}
    fields |= {name: wants(fields.get(name, [])) for name in ("wants", "keep")}
    fields["others"] = list(map(wants, fields.get("others", [])))
    fields["pins"] = [Pin(pin.name, _question(pin.question)) for pin in fields.get("pins", [])]
    return Question(**fields)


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
