"""What `deckodds run` adds to its answers with --explain, --tree and --outcomes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from deckodds.api import Model
from deckodds.cli.session import Session
from deckodds.control import Control
from deckodds.errors import InputError
from deckodds.explain.working.build import explain
from deckodds.explain.working.outcomes import list_outcomes
from deckodds.explain.working.show.diagram import writer_for
from deckodds.explain.working.show.outcomes import outcome_blocks, outcome_csv, outcome_fields
from deckodds.explain.working.show.records import working_fields
from deckodds.explain.working.tree import grow
from deckodds.files import check_writable, write_whole
from deckodds.render.document import Block, Heading
from deckodds.render.values import settings
from deckodds.results import Sweep


@dataclass
class Extras:
    """Making one checks the options."""

    model: Model
    points: Sequence[Mapping[str, object]]
    session: Session
    explains: bool
    tree: Path | None
    lists: bool
    blocks: list[Block] = field(default_factory=list)
    fields: dict[str, object] = field(default_factory=dict)
    csv: str | None = None

    def __post_init__(self) -> None:
        if (self.tree or self.lists) and len(self.points) > 1:
            option = "--tree" if self.tree else "--outcomes"
            raise InputError(f"{option} needs one value for each parameter, not a sweep")
        if self.explains and self.session.format == "csv":
            raise InputError("a working cannot be written as CSV", hint="use --format table, markdown or json")
        if self.tree:
            writer_for(self.tree)
            check_writable(self.tree)

    def before(self, control: Control) -> None:
        """A list that is too long is refused before any time goes on the answers."""
        if self.lists:
            with control.running():
                outcomes = list_outcomes(self.model._program(self.points[0]), control)
            self.blocks += outcome_blocks(outcomes)
            self.fields["outcomes"] = outcome_fields(outcomes)
            self.csv = outcome_csv(outcomes)

    def after(self, results: Sweep, control: Control) -> None:
        if self.tree:
            tree = grow(self.model._program(self.points[0]), control)
            write_whole(self.tree, writer_for(self.tree)(tree).encode("utf-8"))
        if self.explains:
            pairs = zip(self.points, results, strict=True)
            workings = [explain(self.model._program_behind(result, point), result, control) for point, result in pairs]
            for working in workings:
                varied = settings({name: working.result.params.get(name) for name in results.varied})
                self.blocks += [*[Heading(f"With {varied}")] * bool(varied), *working._blocks()]
            self.fields["working"] = [working_fields(each._questions, each._together) for each in workings]
