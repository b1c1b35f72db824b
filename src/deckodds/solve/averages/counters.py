"""Takes the counters out of a program that asks one average.

A counter is a number that never steers the play, such as the turns so far. Where each new value of the counters is a
sum of products of their old values, the expected value of each product follows linear equations. The program then
need only say, at each jump, what the coefficients of those equations are.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from deckodds.ir import program as ir
from deckodds.ir.analysis.dependence import Dependence, Part
from deckodds.ir.averages import halves
from deckodds.ir.build import bundle
from deckodds.ir.expr import Expr, variables
from deckodds.ir.rewrite import with_bodies
from deckodds.passes.tidy import tidy
from deckodds.solve.averages.algebra import UNIT, WHOLE, Algebra, Form, Product, Tangled

SUM, TIMES, CONSTANT = range(3)
"""The numbers of the average's two halves, and of the product of no counters. The other products follow."""

_MOST_PRODUCTS = 60


@dataclass(frozen=True, slots=True)
class Uncounted:
    program: ir.Program
    """Each of its questions is a tuple of coefficients."""
    links: Sequence[Sequence[tuple[int, int]]]
    """For each such coefficient, the product that it multiplies, and the product or half to which that is added."""


def find_counters(program: ir.Program) -> set[Expr]:
    """The numbers that only the average, Checks and Goals may read."""
    steering: list[Part] = [block.exit for block in program.blocks if isinstance(block.exit, ir.Branch)]
    steering += [s for s in program.statements() if not isinstance(s, ir.Ask | ir.Check | ir.Goal)]
    dependence = Dependence(program)
    numbers = {param for block in program.blocks for param in block.params if param.type.sort in ("int", "ratio")}
    counters = numbers - dependence.of(steering)
    while True:
        try:
            _forms(program, Algebra(counters))
            return counters
        except Tangled as tangled:
            counters -= dependence.of(variables(tangled.args))


def without_counters(program: ir.Program, counters: set[Expr]) -> Uncounted:
    """Checks that read a counter are left out."""
    algebra = Algebra(counters)
    numbers: dict[Product | int, int] = {SUM: SUM, TIMES: TIMES, UNIT: CONSTANT}
    (place,) = {program.questions[ask.question].place for ask in program.every(ir.Ask)}
    asks: dict[ir.Block, ir.Ask] = {}
    links = []

    def number(product: Product | int) -> int:
        return numbers.setdefault(product, len(numbers))

    for block, forms in _forms(program, algebra).items():
        if any(form != {target: WHOLE} for target, form in forms.items()):
            terms = [(source, target, times) for target, form in forms.items() for source, times in form.items()]
            links.append([(number(source), number(target)) for source, target, _ in terms])
            asks[block] = ir.Ask(len(asks), bundle(*[times for *_, times in terms]), place)
    dependence = Dependence(program)

    def body(block: ir.Block) -> list[ir.Statement]:
        kept: list[ir.Statement] = [s for s in block.body if not isinstance(s, ir.Ask)]
        kept = [s for s in kept if not (isinstance(s, ir.Check) and counters & dependence.of([s]))]
        return [*kept, asks[block]] if block in asks else kept

    questions = tuple(ir.Question("", ask.value.type, place) for ask in asks.values())
    return Uncounted(tidy(replace(with_bodies(program, body), questions=questions)), links)


def _forms(program: ir.Program, algebra: Algebra) -> Mapping[ir.Block, Mapping[Product | int, Form]]:
    """For each block that jumps or ends: the products that are read later, or the halves, in terms of earlier ones."""
    forms: dict[ir.Block, dict[Product | int, Form]] = {}
    read: dict[ir.Block, dict[Product, None]] = {block: {} for block in program.blocks}
    changed = True
    while changed:
        changed = False
        for block in reversed(program.blocks):
            match block.exit:
                case ir.Branch(_, then, otherwise):
                    found = read[then] | read[otherwise]
                case ir.Jump(target, args):
                    passed = dict(zip(target.params, args, strict=True))
                    forms[block] = {product: algebra.after(product, passed) for product in read[target]}
                case ir.End():
                    pairs = [halves(s.value) for s in block.body if isinstance(s, ir.Ask)]
                    forms[block] = {half: algebra.form(e) for pair in pairs for half, e in enumerate(pair)}
            if block in forms:
                found = {product: None for form in forms[block].values() for product in form}
            if len(found) > _MOST_PRODUCTS:
                raise Tangled(*[factor.counter for product in found for factor in product])
            changed |= found.keys() != read[block].keys()
            read[block] = found
    return {block: its_forms for block, its_forms in forms.items() if its_forms}
