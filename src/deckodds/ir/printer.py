"""Shows a program as text, for reviewers and for debugging."""

from deckodds.ir.expr import Expr, walk
from deckodds.ir.program import EVERYBODY, NOBODY, Block, Branch, Check, Exit, Jump, Program, Statement, reads, sets

_LONGEST_CONSTANT = 70


def show(program: Program) -> str:
    """Each operation stands on one line, before its first use in the listing."""
    printer = _Printer(program)
    for block in program.blocks:
        printer.block(block)
    return "\n".join(printer.lines) + "\n"


class _Printer:
    def __init__(self, program: Program) -> None:
        self.labels = {block: f"block{n}" for n, block in enumerate(program.blocks)}
        self.names: dict[Expr, str] = {}
        self.lines = ["kinds " + _short([" | ".join(card.name for card in kind) for kind in program.kinds])]
        self.lines += [f"question {n} {q.label!r}: {q.type}" for n, q in enumerate(program.questions)]

    def name(self, e: Expr) -> str:
        if e.known:
            return _short(e.data)
        return self.names.setdefault(e, f"{e.data.name if e.op == 'var' else ''}%{len(self.names)}")

    def block(self, block: Block) -> None:
        params = ", ".join(f"{self.name(param)}: {param.type}" for param in block.params)
        self.lines.append(f"{self.labels[block]}({params}):" + (" loop" if block.loop else ""))
        for step in [*block.body, block.exit]:
            self.step(step)

    def step(self, step: Statement | Exit) -> None:
        for e in walk(reads(step), self.names):
            if e.args:
                data = "" if e.data is None else f" {_short(e.data)}"
                operands = ", ".join(map(self.name, e.args))
                self.lines.append(f"    {self.name(e)} = {e.op}({operands}){data}")
        words = [type(step).__name__.lower(), ", ".join(map(self.name, reads(step)))]
        match step:
            case Jump(target):
                words.append(f"-> {self.labels[target]}")
            case Branch(_, then, otherwise):
                words.append(f"-> {self.labels[then]}, {self.labels[otherwise]}")
            case Check():
                words.append(repr("".join(part if isinstance(part, str) else "{}" for part in step.message)))
        words += [
            f"{note}={getattr(step, note)}" for note in ("question", "player", "sign", "how") if hasattr(step, note)
        ]
        if (seen_by := getattr(step, "seen_by", EVERYBODY)) != EVERYBODY:
            words.append("unseen" if seen_by == NOBODY else f"seen_by={seen_by:#b}")
        if isinstance(step, Statement) and sets(step):
            words.insert(0, ", ".join(map(self.name, sets(step))) + " =")
        self.lines.append("  " + " ".join(filter(None, words)))


def _short(value: object) -> str:
    text = repr(value)
    return text if len(text) <= _LONGEST_CONSTANT else text[:_LONGEST_CONSTANT] + "..."
