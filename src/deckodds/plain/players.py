"""Players. Only random ones pick in a plain model, so who sees what only shows in a sample play."""

from collections.abc import Iterable
from typing import Any

from deckodds.errors import InputError
from deckodds.ir.styles import USUAL_THINK, style_of
from deckodds.plain.cards import any_order, describe
from deckodds.plain.facts import Picker
from deckodds.plain.now import Halt, failing, mistake, now

EVERYBODY: Any = object()


class Player:
    def __init__(self, name: str, /, *, plays: str = "best", think: int = USUAL_THINK) -> None:
        self.name = name
        try:
            self._plays = style_of(plays, think).plays
        except InputError as error:
            raise failing(error) from None

    def choose(self, options: Any, /, *, secret: bool = False) -> Any:
        if self._plays != "random":
            who = "best play" if self._plays == "best" else "a searching player"
            raise mistake(f"{who} needs the compiler", code="declined")
        now.stock.facts[Picker(self.name)] = 1
        picked = options._at_random() if hasattr(options, "_at_random") else _one_of(options)
        if now.tell:
            now.tell(f"{self.name}: {picked}, at random" + " and in secret" * bool(secret), False)
        return picked

    def maximize(self, value: object, /) -> None:
        """With no choice to make, a goal changes nothing."""

    minimize = maximize

    def __repr__(self) -> str:
        return self.name


def nothing_to_choose() -> Halt:
    return mistake("there is nothing to choose from", "test for that first, or offer a way to pass")


def _one_of(options: Any) -> Any:
    if isinstance(options, str) or not isinstance(options, Iterable):
        raise mistake(f"the options must be a list, not {describe(options)}", code="mistake")
    if not (items := options if isinstance(options, range) else list(any_order(options))):
        raise nothing_to_choose()
    return items[now.dice.position(items)]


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
