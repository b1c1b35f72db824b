"""Card-game odds: counted exactly, simulated natively, solved for best play."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deckodds.answers.decisions import Decision as Decision
    from deckodds.api import Model as Model, optimize as optimize
    from deckodds.contest import CardDrawOpponent as CardDrawOpponent
    from deckodds.errors import DeckoddsError as DeckoddsError, InputError as InputError, LimitError as LimitError
    from deckodds.explain.play.story import Play as Play
    from deckodds.explain.strategy import Strategy as Strategy
    from deckodds.explain.working.build import Working as Working
    from deckodds.results import Answer as Answer, Interrupted as Interrupted, Result as Result, Sweep as Sweep
    from deckodds.runs.search.ranking import Ranking as Ranking

__version__ = "0.1.0"

# Each public name and its module, which is imported on first use so that a command loads only what it needs.
_EXPORTS = {
    "Answer": "results",
    "CardDrawOpponent": "contest",
    "DeckoddsError": "errors",
    "Decision": "answers.decisions",
    "InputError": "errors",
    "Interrupted": "results",
    "LimitError": "errors",
    "Model": "api",
    "Play": "explain.play.story",
    "Ranking": "runs.search.ranking",
    "Result": "results",
    "Strategy": "explain.strategy",
    "Sweep": "results",
    "Working": "explain.working.build",
    "optimize": "api",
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
