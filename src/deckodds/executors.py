"""What any executor needs, whoever made it: workers that run this very code, and one error when it fails."""

from functools import cache
from pathlib import Path

from deckodds.errors import DeckoddsError, LimitError

_SAME = "install the same deckodds on every worker as here"


@cache
def edition() -> str:
    """Differs between any two copies of deckodds that could give different figures, whatever their version numbers."""
    import hashlib

    sources = sorted(path.read_bytes().replace(b"\r", b"") for path in Path(__file__).parent.rglob("*.py"))
    return hashlib.blake2b(b"".join(sources)).hexdigest()


def require_edition(wanted: str | None) -> None:
    """For a worker. None stands for a task that stays in its own process."""
    if wanted and wanted != edition():
        raise LimitError("a worker has another version of deckodds, which could give other figures", hint=_SAME)


def executor_failed(error: BaseException) -> DeckoddsError:
    if isinstance(error, DeckoddsError):
        return error
    if isinstance(error, ImportError):
        return LimitError(f"a worker lacks deckodds, or has another version of it: {error}", hint=_SAME)
    return LimitError(f"the workers could not finish: {str(error) or type(error).__name__}", code="executor failed")
