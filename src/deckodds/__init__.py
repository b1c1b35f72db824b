"""Card-game odds: counted exactly, simulated natively, solved for best play."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deckodds.answers import Answer as Answer
    from deckodds.api import Model as Model
    from deckodds.contest import CardDrawOpponent as CardDrawOpponent
    from deckodds.errors import DeckoddsError as DeckoddsError
    from deckodds.errors import InputError as InputError
    from deckodds.errors import LimitError as LimitError
    from deckodds.play.story import Play as Play
    from deckodds.results import Interrupted as Interrupted
    from deckodds.results import Result as Result
    from deckodds.results import Sweep as Sweep
    from deckodds.search import Ranking as Ranking
    from deckodds.search import optimize as optimize
    from deckodds.strategy.decisions import Decision as Decision
    from deckodds.strategy.table import Strategy as Strategy
    from deckodds.working.explain import Working as Working

__version__ = "0.1.0"

# Each public name and its module, which is imported on first use so that a command loads only what it needs.
_EXPORTS = {
    "Answer": "answers",
    "CardDrawOpponent": "contest",
    "DeckoddsError": "errors",
    "Decision": "strategy.decisions",
    "InputError": "errors",
    "Interrupted": "results",
    "LimitError": "errors",
    "Model": "api",
    "Play": "play.story",
    "Ranking": "search",
    "Result": "results",
    "Strategy": "strategy.table",
    "Sweep": "results",
    "Working": "working.explain",
    "optimize": "search",
}

if not TYPE_CHECKING:
    __all__ = sorted(_EXPORTS)

    def __getattr__(name):
        if name not in _EXPORTS:
            raise AttributeError(f"module 'deckodds' has no attribute {name!r}")
        return getattr(import_module(f"deckodds.{_EXPORTS[name]}"), name)

    def __dir__():
        return __all__


def load_ipython_extension(shell: object) -> None:
    """Serves `%load_ext deckodds`, which adds the `%%odds` cell magic."""
    import_module("deckodds.notebook").register(shell)
