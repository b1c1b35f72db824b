"""A working as JSON. Fields may be added, never changed. Counts and fractions are texts, since they can be huge."""

import math
from collections.abc import Sequence
from typing import Any

from deckodds.explain.working.findings import Explained, Together
from deckodds.render.as_json import plain
from deckodds.render.numbers import digits, fraction


def working_fields(questions: Sequence[Explained], together: Sequence[Together]) -> dict[str, Any]:
    return {
        "questions": list(map(_question, questions)),
        "together": [
            {"labels": list(row.labels), "independent": fraction(math.prod(row.alone)), "exact": fraction(row.joint)}
            for row in together
        ],
    }


def _question(explained: Explained) -> dict[str, Any]:
    space, count, stages, parts = explained.space, explained.count, explained.stages, explained.parts
    fields: dict[str, Any] = dict.fromkeys(["label", "kinds", "deals", "asked", "cases", "branches", "parts"])
    fields["label"] = explained.answer.label
    fields["kinds"] = [{"name": kind.name, "cards": list(kind.cards)} for kind in explained.kinds]
    if space:
        fields["deals"] = digits(space.total)
    if count:
        fields["asked"] = digits(count.asked)
        fields["cases"] = [
            {"case": row.case, "ways": row.ways, "count": digits(row.count), "values": plain(row.answers)}
            for row in count.rows
        ]
    if stages:
        named = ((" → ".join(filter(None, [*stages.opening, b.steps])), b) for b in stages.branches)
        fields["branches"] = [{"branch": n, "chance": fraction(b.chance), "adds": fraction(b.adds)} for n, b in named]
    if parts and not parts.opposite:
        fields["parts"] = [
            {"part": part.name, "alone": fraction(part.alone), "so_far": fraction(part.so_far)} for part in parts.parts
        ]
    return fields
