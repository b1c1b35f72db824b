"""Sets a conditional question out as Bayes did: each way to begin, its prior, and the condition's chance in it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from deckodds.answers.tally import Tally
from deckodds.explain.working.findings import Cause, Evidence
from deckodds.explain.working.histories import NO_HISTORY, Arm, merged, recorder, replayed, split
from deckodds.explain.working.probes import Chances, Probe, Prober, interchangeable
from deckodds.explain.working.words import Words
from deckodds.ir import program as ir
from deckodds.ir.build import FALSE, TRUE, bundle, make
from deckodds.ir.expr import Expr
from deckodds.ir.types import Value

_DEEPEST = 3
_MOST_CAUSES = 13
_MOST_KINDS = 60


def find_evidence(program: ir.Program, answer: Tally, words: Words, prober: Prober, is_deal: bool) -> Evidence | None:
    """By the first steps that settle the answer, or else by the first fork. A deal that no fork settles is counted."""
    givens = program.every(ir.Given)
    is_conditional = givens or answer.reached < 1
    if not is_conditional or program.has_choices or answer.kind == "other" or len(program.kinds) > _MOST_KINDS:
        return None
    forked: list[list[Arm]] = []
    for depth in range(1, _DEEPEST + 1):
        arms = _arms(program, depth, answer, prober)
        if not arms or len(arms) > _MOST_CAUSES:
            break
        forked += [arms] * (len(arms) > 1)
        if forked and (_settle(arms) or is_deal):
            break
    chosen = next(filter(_settle, forked), None if is_deal else next(iter(forked), None))
    if not chosen:
        return None
    causes = tuple(_cause(program, arm, words) for arm in chosen)
    total = sum(cause.joint for cause in causes)
    wanted = answer.mean if answer.kind == "number" else answer.probability
    assert sum(cause.prior for cause in causes) == 1, "the priors leave out some plays"
    assert sum(cause.adds for cause in causes) / total == wanted, "the causes do not add up to the answer"
    return Evidence(causes) if total < 1 else None


def _settle(arms: Sequence[Arm]) -> bool:
    return all(len(arm.answers.keys() - {None}) <= 1 for arm in arms)


def _arms(program: ir.Program, depth: int, answer: Tally, prober: Prober) -> list[Arm] | None:
    """With chances among all plays. The answer None stands for those that fail the condition."""
    after = split(program, NO_HISTORY, recorder(program, depth), prober, 1 / 4)
    before = after and prober.ask(_Unconditional(program, depth).run(), 1 / 4)
    if not (after and before):
        return None
    scale = sum(chance for (_, holds), chance in before[0].items() if holds) / Fraction(answer.reached)
    table: dict[Value, Chances] = {key: {v: p * scale for v, p in chances.items()} for key, chances in after.items()}
    for (history, holds), chance in before[0].items():
        if chance and not holds:
            table.setdefault(history, {})[None] = chance
    return merged(table, interchangeable(program))


def _cause(program: ir.Program, arm: Arm, words: Words) -> Cause:
    steps = " → ".join(replayed(program, arm.key, words)[0])
    held = [(value, chance) for value, chance in arm.answers.items() if value is not None]
    joint, adds = (sum(terms, Fraction(0)) for terms in ([p for _, p in held], [value * p for value, p in held]))
    return Cause("such as " * (arm.alike > 1) + steps, joint + arm.answers.get(None, 0), joint, adds)


class _Unconditional(Probe):
    """Throws no play out, and asks how each began and whether it was kept and reached the question."""

    def __init__(self, program: ir.Program, depth: int) -> None:
        record = recorder(program, depth)

        def update(statement: ir.Statement, held: Expr) -> Expr:
            history, asked = (make("field", held, data=at) for at in range(2))
            later = make("select", asked, history, record(statement, history))
            return bundle(later, TRUE if isinstance(statement, ir.Ask) else asked)

        super().__init__(program, bundle(NO_HISTORY, FALSE), update, lambda s, held: [held] * isinstance(s, ir.End))

    def statements(self, block: ir.Block) -> Iterator[ir.Statement]:
        for statement in super().statements(block):
            if isinstance(statement, ir.Given):
                yield ir.Ask(0, bundle(make("field", self.held[0], data=0), FALSE), statement.place)
            yield statement

    def run(self) -> ir.Program:
        """The question before each `Given` moves to where its condition fails, and the play ends there."""
        program = super().run()
        for block in program.blocks:
            for at, statement in reversed(list(enumerate(block.body))):
                if isinstance(statement, ir.Given):
                    goes_on, ends = ir.Block((), block.body[at + 1 :], block.exit), ir.Block((), [block.body[at - 1]])
                    block.body, block.exit = block.body[: at - 1], ir.Branch(statement.condition, goes_on, ends)
        return replace(program, blocks=ir.reachable(program.blocks[0]))
