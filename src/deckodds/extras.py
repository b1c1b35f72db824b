"""Optional libraries, each of which belongs to an extra of the package."""

from importlib import import_module
from typing import Any

from deckodds.errors import InputError


def require(module: str, extra: str, feature: str) -> Any:
    """The module, or an error of one line that says how to get it."""
    try:
        return import_module(module)
    except ImportError:
        library = module.partition(".")[0]
        raise InputError(f'{feature} needs {library}: in a clone of deckodds, run pip install ".[{extra}]"') from None
