"""Shows results: as a table for people, or as JSON, CSV, Markdown, HTML or a plot."""

from collections.abc import Mapping, Sequence

from deckodds.answers.run import AnyRuns
from deckodds.render.document import Block
from deckodds.render.terminal import Screen


def render(
    results: AnyRuns,
    format: str,
    *,
    body: Sequence[Block] | None = None,
    after: Sequence[Block] = (),
    fields: Mapping[str, object] | None = None,
    screen: Screen | None = None,
    warnings: bool = True,
) -> str:
    """The results as text.

    In the formats for people, `after` follows the usual report, or a `body` in its place, and
    `warnings` says whether that report includes them. In JSON, `fields` go beside the runs.
    """
    if format == "json":
        from deckodds.render.as_json import dumps, run_fields

        return dumps({"runs": [run_fields(result) for result in results], **(fields or {})})
    if format == "csv" and any(result._decisions for result in results):
        from deckodds.render.records import strategy_csv

        return strategy_csv(results)
    if format == "csv":
        from deckodds.render.records import as_csv, records

        return as_csv(*records(results))
    from deckodds.render.report import report

    return write([*(report(results, warnings) if body is None else body), *after], format, screen)


def write(blocks: Sequence[Block], format: str, screen: Screen | None = None) -> str:
    """A document as "table", "markdown" or "html"."""
    if format == "table":
        from deckodds.render.terminal import Screen, as_text

        return as_text(blocks, screen or Screen())
    from deckodds.render.markup import as_html, as_markdown

    return as_html(blocks) if format == "html" else as_markdown(blocks)


class Readable:
    """Prints as a document, in a terminal and in a notebook."""

    def _blocks(self) -> Sequence[Block]:
        raise NotImplementedError

    def __str__(self) -> str:
        return write(self._blocks(), "table").rstrip("\n")

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return write(self._blocks(), "html")
