"""Which programs the native solver takes. It loads no LLVM."""

from deckodds.ir.analysis.dependence import Ahead
from deckodds.ir.analysis.sight import has_secrets
from deckodds.ir.expr import walk
from deckodds.ir.program import Ask, Choose, Given, Program, Scan, Statement

_MOST_KINDS = 256
_WORK_TO_BEGIN = 250_000
_WORK_PER_EXPRESSION = 150


def suits(program: Program) -> bool:
    if program.every(Scan) or len(program.kinds) > _MOST_KINDS or _asks_before(program, Given):
        return False
    lists_decisions = any(choice.knows for choice in program.every(Choose))
    return not (has_secrets(program) and (lists_decisions or _asks_before(program, Choose)))


def _asks_before(program: Program, sort: type[Statement]) -> bool:
    ahead = Ahead(program, sort)
    return any(isinstance(s, Ask) and ahead(b, n) for b in program.blocks for n, s in enumerate(b.body))


def work_to_begin(program: Program) -> int:
    """About what loading LLVM and compiling cost."""
    return _WORK_TO_BEGIN + _WORK_PER_EXPRESSION * sum(1 for _ in walk(program.roots()))
