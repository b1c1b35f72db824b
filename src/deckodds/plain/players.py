"""Players. Nobody chooses in a plain model, so who sees what only shows in a sample play."""

from typing import Any, NoReturn

from deckodds.plain.cards import describe
from deckodds.plain.now import mistake

EVERYBODY: Any = object()


class Player:
    def __init__(self, name: str, /) -> None:
        self.name = name

    def choose(self, *_: object, **__: object) -> NoReturn:
        raise mistake("best play needs the compiler", code="declined")

    def maximize(self, value: object, /) -> None:
        """With no choice to make, a goal changes nothing."""

    minimize = maximize

    def __repr__(self) -> str:
        return self.name


def sight(viewers: Any, face_down: Any = False, option: str = "seen_by") -> str:
    """The words for who sees something, once those are seen to be players."""
    if viewers is EVERYBODY:
        return ", face down" * bool(face_down)
    if face_down:
        raise mistake("cards cannot be both `face_down` and `seen_by` a player", "`seen_by` hides them from the others")
    players = viewers if isinstance(viewers, list | tuple) else [viewers]
    if not players:
        raise mistake(f"`{option}` names nobody", "to hide cards from everybody, draw them with `face_down=True`")
    for player in players:
        if not isinstance(player, Player):
            message = f"`{option}` must be a player or a list of players, not {describe(player)}"
            raise mistake(message, 'make one with `Player("name")`')
    return ", seen by " + " and ".join(player.name for player in players)
