"""How a player picks."""

from typing import NamedTuple

from deckodds.errors import InputError, brief

USUAL_THINK, MOST_THINK = 1000, 1_000_000


class Style(NamedTuple):
    plays: str = "best"
    think: int | None = None
    """For a search, how many plays it looks ahead for at each choice."""


def style_of(plays: object, think: object) -> Style:
    """From the arguments of `Player`. Any player may have a `think`, so that `plays` can be swept."""
    if plays not in ("best", "random", "search"):
        raise InputError(f'`plays` must be "best", "random" or "search", not {brief(plays)}', code="mistake")
    if type(think) is not int or not 1 <= think <= MOST_THINK:
        raise InputError(f"`think` must be a whole number from 1 to {MOST_THINK:,}, not {brief(think)}", code="mistake")
    return Style(str(plays), think if plays == "search" else None)
