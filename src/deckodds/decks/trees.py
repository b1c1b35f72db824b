"""JSON and YAML as mappings, lists and texts. Nothing becomes a number here, so `007` and `No` stay as written."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from deckodds.control import keep_time
from deckodds.decks import limits
from deckodds.decks.listing import Listing
from deckodds.decks.table import LAST_NAME_HEADER, NAME_HEADERS, Stored, heading

_JSON = re.compile(r'\s*+(?://.*\n\s*+)*+(\{\s*["}]|\[\s*["{\[\]]|\[[-\d\s.]*,[-\d\s.,]*\]\s*\Z)')
_BRACES = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\n]')
_KEY = re.compile(r"""( *)(- +)?(\{ ?)?["']?:?([^\W\d][\w '@#-]{0,40}|\d+)["']?:(?: +(.*))?""")


class Record(dict[str, "Tree"]):
    line = 1


class Null(str):
    """YAML's `null` or `~`, which is a blank anywhere but in a name."""


Tree: TypeAlias = Record | list["Tree"] | str


def is_json(text: str) -> bool:
    return bool(_JSON.match(text))


def is_yaml(text: str) -> bool:
    """Whether there is a name key in a list or a block, or keys within keys. A list's bullets and headings are not."""
    lines = [line.rstrip() for line in text[:50_000].split("\n") if line.strip() and line.lstrip()[0] != "#"]
    if lines and re.match(r"%YAML|\[?\s*\{\s*\w+\s*:", lines[0]):
        return True
    keys = [_KEY.fullmatch(line) for line in lines]
    is_nested = False
    for index, key in enumerate(keys):
        is_name = key and heading(key[4]) in (*NAME_HEADERS, LAST_NAME_HEADER)
        if key and ((is_name and key[5] and (key[2] or (key[1] and index))) or key[3]):
            return True
        if key and index and (above := keys[index - 1]):
            is_nested |= len(key[1]) > len(above[1]) and not key[2] and bool(above[2] or not above[5])
    return is_nested and 2 * sum(map(bool, keys)) > len(keys)


def _record(pairs: list[tuple[str, Any]], line: int, listing: Listing) -> Record:
    keep_time()
    record = Record(pairs)
    record.line = line
    if len(record) < len(pairs):
        seen: dict[str, object] = {}
        for key, value in pairs:
            if seen.setdefault(key, value) is not value and not (isinstance(value, str) and seen[key] == value):
                raise listing.error(f"the key {key[:40]!r} is given twice in the entry", line, "remove one")
    return record


def parse_json(text: str, listing: Listing) -> Tree:
    def opening_lines() -> Iterator[int]:
        """Of the mappings, in the order in which they close."""
        line, opened = 1, []
        for mark in _BRACES.finditer(text):
            if mark[0] == "\n":
                line += 1
            elif mark[0] == "{":
                opened.append(line)
            elif mark[0] == "}" and opened:
                yield opened.pop()

    def plain(value: Any) -> Any:
        if isinstance(value, list):
            return [plain(item) for item in value]
        return "" if value is None else str(value).lower() if isinstance(value, bool) else value

    def record(pairs: list[tuple[str, Any]]) -> Record:
        return _record([(key, plain(value)) for key, value in pairs], next(lines, 1), listing)

    if sum(map(text.count, ",[{")) > 2 * limits.CELLS:
        raise listing.too_large("cells", limits.CELLS)
    lines = opening_lines()
    try:
        decoded = json.loads(
            text, object_pairs_hook=record, parse_int=Stored, parse_float=Stored, parse_constant=str, strict=False
        )
        tree: Tree = plain(decoded)
    except json.JSONDecodeError as error:
        raise listing.error(f"the JSON is damaged ({error.msg.removesuffix(' at').lower()})", error.lineno) from None
    except RecursionError:
        raise listing.error("the JSON is nested too deeply for a deck") from None
    return tree


def parse_yaml(text: str, listing: Listing) -> Tree:
    """Built from the parser's events: no tag is acted on, and an alias counts for all that it stands for."""
    import yaml

    documents: list[Any] = []
    opened: list[tuple[Any, list[Any], int]] = [(None, documents, 0)]
    anchors: dict[str, tuple[Tree, int]] = {}
    size = 0
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            line = _line(event)
            value: Tree
            before = size
            if isinstance(event, yaml.CollectionStartEvent):
                if len(opened) > limits.DEPTH:
                    raise listing.error("the YAML is nested too deeply for a deck", line)
                opened.append((event, [], size))
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                event, value, before = opened.pop()
                if isinstance(event, yaml.MappingStartEvent):
                    value = _mapping(value, _line(event), listing)
            elif isinstance(event, yaml.ScalarEvent):
                is_null = not event.style and event.value in ("~", "null", "Null", "NULL")
                value = Null(event.value) if is_null else event.value
                size += len(value) // 100
            elif isinstance(event, yaml.AliasEvent):
                if event.anchor not in anchors:
                    raise listing.error(f"the YAML alias *{event.anchor} has no anchor", line)
                value, held = anchors[event.anchor]
                size += held
            else:
                continue
            if (size := size + 1) > 2 * limits.CELLS:
                raise listing.too_large("cells", limits.CELLS)
            if event.anchor and not isinstance(event, yaml.AliasEvent):
                anchors[event.anchor] = value, size - before
            opened[-1][1].append(value)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or "a character that it cannot hold"
        raise listing.error(f"the YAML is damaged ({cause})", mark.line + 1 if mark else None) from None
    documents = [document for document in documents if document]
    return documents[0] if len(documents) == 1 else documents


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _mapping(items: list[Tree], line: int, listing: Listing) -> Record:
    """Ruby's `:key:` loses its colon, and `<<` lends the keys of other mappings."""
    pairs = [
        (key.removeprefix(":"), value)
        for key, value in zip(items[::2], items[1::2], strict=True)
        if isinstance(key, str)
    ]
    record = _record([pair for pair in pairs if pair[0] != "<<"], line, listing)
    for lent in (value for key, value in pairs if key == "<<"):
        for other in lent if isinstance(lent, list) else [lent]:
            record.update(
                {key: value for key, value in other.items() if key not in record} if isinstance(other, Record) else {}
            )
    return record
