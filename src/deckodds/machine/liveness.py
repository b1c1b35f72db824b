"""What the rest of a play reads, at each point of a program."""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence

from deckodds.ir.analysis.dependence import Ahead
from deckodds.ir.analysis.sight import has_secrets
from deckodds.ir.build import integer, make
from deckodds.ir.expr import Expr
from deckodds.ir.program import Block, Choose, Goal, Jump, Program, Reveal, reads, sets
from deckodds.machine.sights import is_seen, on_show
from deckodds.machine.timeline import Timeline

_MOST_VIEWS = 16
"""A value of which more functions than this are read is held itself. So many seldom leave anything out."""


def offer(choice: Choose) -> tuple[Expr, ...]:
    """What the results of a choice depend on."""
    if choice.how != "index":
        return tuple(on_show(choice))
    options = choice.options
    return (integer(len(options.type.items)) if options.type.sort == "tuple" else make("length", options),)


class Liveness:
    """Liveness, of expressions instead of variables. `keep` names more to hold at a choice.

    Goals are read only if they are `scored`.
    """

    def __init__(
        self, program: Program, timeline: Timeline, keep: Mapping[Choose, Sequence[Expr]], scored: bool
    ) -> None:
        self.timeline = timeline
        self.keep = keep
        self.scored = scored
        self.hides = has_secrets(program)
        self.choice_ahead = Ahead(program, Choose)
        self.before: dict[tuple[Block, int], set[Expr]] = {}
        """What is held before each statement and exit."""
        self.used: set[Expr] = set()
        """The variables that anything reads."""
        self.idle: set[tuple[Block, int]] = set()
        """The statements that make no difference."""
        self._on_entry: dict[Block, set[Expr]] = {}
        self._settle(program.blocks)

    def watched(self, block: Block, index: int) -> bool:
        """Whether what this statement shows can tell a player something about face-down cards."""
        return self.hides and self.choice_ahead(block, index) and is_seen(block.body[index])

    def _settle(self, blocks: Sequence[Block]) -> None:
        ways_in: dict[Block, list[Block]] = {block: [] for block in blocks}
        for block in blocks:
            for successor in block.successors:
                ways_in[successor].append(block)
        stale = set(blocks)
        while stale:
            for block in reversed(blocks):
                if block in stale:
                    stale.remove(block)
                    if self._update(block):
                        stale.update(ways_in[block])

    def _update(self, block: Block) -> bool:
        """Go back through a block. True if it now needs more."""
        exit = block.exit
        if isinstance(exit, Jump):
            read = [arg for arg, param in zip(exit.args, exit.target.params, strict=True) if param in self.used]
        else:
            read = reads(exit)
        needed = self._with(set().union(*[self._on_entry.get(after, ()) for after in block.successors]), read)
        self.before[block, len(block.body)] = needed
        for index in reversed(range(len(block.body))):
            needed = self.before[block, index] = self._through(block, index, needed)
        needed, params = self._without(needed, self.timeline.starts[block])
        changed = needed != self._on_entry.get(block, set()) or not params <= self.used
        self._on_entry[block] = needed
        self.used |= params
        return changed

    def _through(self, block: Block, index: int, needed: set[Expr]) -> set[Expr]:
        statement = block.body[index]
        if isinstance(statement, Goal) and not self.scored:
            return needed
        watched = self.watched(block, index)
        results: set[Expr] = set()
        if sets(statement):
            needed, results = self._without(needed, self.timeline.time(block, index))
            self.used |= results
        if isinstance(statement, Choose):
            shown = on_show(statement) if watched else []
            return self._with(needed, [*offer(statement), *shown, *self.keep.get(statement, ())])
        if (sets(statement) or isinstance(statement, Reveal)) and not results and not watched:
            self.idle.add((block, index))
            return needed
        self.idle.discard((block, index))
        return self._with(needed, reads(statement))

    def _with(self, needed: set[Expr], read: Sequence[Expr]) -> set[Expr]:
        self.timeline.learn(read)
        needed = needed | self.timeline.split(read, sys.maxsize)[0]
        if len(needed) > _MOST_VIEWS:
            views = Counter([self.timeline.subject.get(e, e) for e in needed])
            needed |= self.timeline.split([e for e, n in views.items() if n > _MOST_VIEWS], sys.maxsize)[0]
        return needed

    def _without(self, needed: set[Expr], time: int) -> tuple[set[Expr], set[Expr]]:
        """What is needed before the variables of this time are set, and which of those are read."""
        latest = self.timeline.latest
        late = [e for e in needed if latest[e] >= time]
        known, variables = self.timeline.split(late, time)
        return needed.difference(late) | known, variables
