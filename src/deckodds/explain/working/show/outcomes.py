"""A full list of outcomes, for people, as CSV and as JSON."""

from collections.abc import Iterator
from typing import Any

from deckodds.explain.working.outcomes import Outcomes
from deckodds.explain.working.tree import answer_text
from deckodds.render.as_json import plain
from deckodds.render.document import Block, Column, Heading, Text, table_of
from deckodds.render.formula import ratios, whole
from deckodds.render.numbers import chance_as_float, fraction, plural
from deckodds.render.records import Ratio, as_csv
from deckodds.render.values import shown


def outcome_blocks(outcomes: Outcomes) -> Iterator[Block]:
    def answers(n: int) -> list[str]:
        return [answer_text(play.answers[n], program, n) if n in play.answers else "" for play in plays]

    plays, program, ways = outcomes.plays, outcomes.program, outcomes.ways
    yield Heading(plural(len(plays), "outcome") + (f", of {whole(ways)} equally likely ways" if ways else ""))
    yield table_of(
        [
            (Column("play"), [" → ".join(play.steps) or "nothing is left to chance" for play in plays]),
            (Column("ways", "right"), [whole(int(play.chance * ways)) if ways else "" for play in plays]),
            (Column("chance", "right", strong=True), ratios([play.chance for play in plays])),
            *((Column(question.label), answers(n)) for n, question in enumerate(program.questions)),
        ]
    )
    if outcomes.thrown_out:
        yield Text(f"The `given` throws out {outcomes.thrown_out:,} more. The chances are among the rest.", quiet=True)
    if outcomes.lumped:
        yield Text("Cards that the model cannot tell apart are listed as one kind.", quiet=True)


def outcome_fields(outcomes: Outcomes) -> list[dict[str, Any]]:
    questions = outcomes.program.questions
    return [
        {
            "steps": list(play.steps),
            "probability": chance_as_float(play.chance),
            "exact": fraction(play.chance),
            "answers": {questions[n].label: plain(value) for n, value in play.answers.items()},
        }
        for play in outcomes.plays
    ]


def outcome_csv(outcomes: Outcomes) -> str:
    questions = outcomes.program.questions

    def cell(value: object, question: int) -> object:
        return shown(value, questions[question].type) if isinstance(value, tuple) or value is None else value

    rows = (
        [
            " → ".join(play.steps),
            chance_as_float(play.chance),
            Ratio(play.chance),
            *(cell(play.answers.get(n, ""), n) for n in range(len(questions))),
        ]
        for play in outcomes.plays
    )
    fixed = ["play", "probability", "exact"]
    return as_csv([*fixed, *(f"question {q.label}" if q.label in fixed else q.label for q in questions)], rows)
