"""Where the further functions, methods and modules are listed, as in `library/registry.py`."""

from collections import defaultdict

from deckodds.language.values import Builtin

FUNCTIONS: dict[str, Builtin] = {}
METHODS: defaultdict[str, dict[str, Builtin]] = defaultdict(dict)
"""By what `describe` calls their owner."""
MODULES: defaultdict[str, dict[str, Builtin]] = defaultdict(dict)
