"""Guards the few places where the compiler reads a value earlier or later than Python would."""

from deckodds.errors import InputError
from deckodds.language import expect
from deckodds.language.context import Compiler
from deckodds.language.syntax import outer_names
from deckodds.language.values import Compound, Dict, Function, Lazy, Maybe, Ref, Seq, Value, children, is_plain


def copied(c: Compiler, value: Value, *, deep: bool = True) -> Value:
    """The value as it stands now, out of the reach of later changes."""
    match value:
        case Ref():
            return c.new(copied(c, c.read(value)) if deep else c.read(value))
        case Seq(items=tuple(items)) if deep:
            return Seq(value.flavor, tuple(copied(c, item) for item in items))
        case Dict() if deep:
            return Dict(value.keys, tuple(copied(c, item) for item in value.values))
        case Compound() if deep:
            return value.with_parts(tuple(copied(c, part) for part in value.parts))
        case Maybe():
            return Maybe(value.present, copied(c, value.value, deep=deep), value.why)
    return value


def pile_copied(c: Compiler, value: Value) -> Value:
    """An iterator goes through a pile as it stood when the iterator was made."""
    if expect.is_pile(c.read(value.value if isinstance(value, Maybe) else value)):
        return copied(c, value)
    return c.language.followed(c, value)


class Unchanging:
    """Refuses a change to anything that can be read through a value, such as the variables of a function."""

    def __init__(self, c: Compiler, value: Value, what: str) -> None:
        self.c, self.value, self.what = c, value, what
        self.before = self._readable()

    def check(self) -> None:
        if self._readable() != self.before:
            raise mistimed(self.c, self.what)

    def _readable(self) -> list[Value]:
        c, found, stack = self.c, [], [self.value]
        seen: set[int] = set()
        while stack:
            value = stack.pop()
            if is_plain(value):
                found.append(value)
            elif isinstance(value, Ref):
                found.append(value.which)
                stack += [c.heap.cells[cell].content for cell in value.cells]
            elif not isinstance(value, Function | Lazy):
                stack += children(value)
            elif id(value) not in seen:
                seen.add(id(value))
                stack += children(value)
                if isinstance(value, Function) or value.kind == "generator":
                    node, scope = (value.node, value.scope) if isinstance(value, Function) else value.detail
                    stack += [c.names.get(scope.key(name)) for name in sorted(outer_names(node))]
        return found


def mistimed(c: Compiler, what: str) -> InputError:
    hint = "write it as a `for` loop, or make the generator a list with square brackets"
    return c.error(f"{what} changes while a generator is being gone through, and that cannot be compiled", hint)
