"""The models that ship with the package. Each starts with a comment that says what it asks."""

from pathlib import Path

from deckodds.errors import InputError

_FOLDER = Path(__file__).parent


def names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.odds"))


def path(name: str) -> Path:
    """Where the example is, beside any deck file that it loads."""
    known = names()
    name = name.removesuffix(".odds")
    if name in known:
        return _FOLDER / f"{name}.odds"
    from difflib import get_close_matches

    near = [other for other in known if name and name in other] or get_close_matches(name, known, n=1)
    guess = f"did you mean `{near[0]}`? " if near else ""
    raise InputError(f"there is no example `{name}`", hint=f"{guess}`deckodds examples` lists them")


def summary(name: str) -> str:
    """The first line of the example's opening comment."""
    return path(name).read_text("utf-8").partition("\n")[0].lstrip("# ")
