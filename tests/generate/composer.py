"""Writes models from named parts, each a table of forms that may use the others."""

from tests.generate.decks import numbered
from tests.generate.expressions import Writer
from tests.generate.statements import indented


class Composer(Writer):
    """`<part>` is any form of that part. Deep in an expression, it is one of `plain_part` if there is such a table.

    In a statement `;` breaks the line, and `BODY` stands for a further `<step>` on lines of its own.
    """

    def __init__(self, rng, parts, events, depth=3):
        super().__init__(rng, numbered(rng, 3), events)
        self.parts, self.depth = parts, depth

    def _slot(self, word):
        if word not in self.parts:
            return super()._slot(word)
        plain = self.parts.get(f"plain_{word}")
        if plain is None:
            return self.one_of(self.parts[word])
        with self.within(depth=self.depth - 1):
            return self.one_of(plain if self.depth < 0 or self.rng.random() < 0.25 else self.parts[word])

    def lines(self, part, count=1):
        found = []
        for _ in range(count):
            for line in self.fill(f"<{part}>").replace("@", self.fresh("i")).replace("; ", "\n").split("\n"):
                if line.strip() == "BODY":
                    found += self._body(line.index("BODY") // 4)
                else:
                    found.append(line)
        return found

    def _body(self, levels):
        with self.within(repeats=self.repeats * 2):
            lines = self.lines("step")
        for _ in range(levels):
            lines = indented(lines)
        return lines


def with_helpers(helpers, lines):
    """The lines, after those of the functions that they call."""
    texts = helpers.split("\ndef ")[1:]
    return [f"def {text}" for text in texts if f"{text.partition('(')[0]}(" in "".join(lines)] + lines
