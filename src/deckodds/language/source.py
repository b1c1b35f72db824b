"""A model's text, once it is known to hold only the syntax that the compiler takes."""

from functools import cache

from deckodds.language import syntax
from deckodds.model_text import ModelText


class Source(ModelText):
    def __init__(self, text: ModelText) -> None:
        vars(self).update(vars(text))
        words = syntax.check(self)
        self.is_classic = words.is_classic
        """Whether it keeps to the syntax, functions and methods that need nothing from `ordinary/`."""
        self.attributes, self.changes_items = words.attributes, words.changes_items
        self.names_of = cache(syntax.names_of)

    def __reduce__(self) -> "tuple[type[Source], tuple[ModelText]]":
        return Source, (ModelText("\n".join(self.lines), self.file),)
