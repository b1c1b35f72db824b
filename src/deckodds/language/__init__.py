"""Compiles a model's text to a program, by running as much of it as does not depend on chance."""

from deckodds.language.library.params import OneOf, OpenDeck
from deckodds.language.script import Compiled, Script, parse, script_of

__all__ = ["Compiled", "OneOf", "OpenDeck", "Script", "parse", "script_of"]
