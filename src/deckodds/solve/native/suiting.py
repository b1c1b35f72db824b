"""Which programs the native solver takes. It loads no LLVM."""

from deckodds.ir.analysis.dependence import Ahead
from deckodds.ir.analysis.sight import has_secrets
from deckodds.ir.expr import walk
from deckodds.ir.program import Ask, Given, Program, Scan

_MOST_KINDS = 256
_WORK_TO_BEGIN = 120_000
_WORK_PER_EXPRESSION = 150


def suits(program: Program) -> bool:
    if has_secrets(program) or program.every(Scan) or len(program.kinds) > _MOST_KINDS:
        return False
    given_ahead = Ahead(program, Given)
    return not any(isinstance(s, Ask) and given_ahead(b, n) for b in program.blocks for n, s in enumerate(b.body))


def work_to_begin(program: Program) -> int:
    """About what loading LLVM and compiling cost."""
    return _WORK_TO_BEGIN + _WORK_PER_EXPRESSION * sum(1 for _ in walk(program.roots()))
