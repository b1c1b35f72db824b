"""Reads who is to see something: `seen_by`, `to` and `secret`."""

from collections.abc import Callable

from deckodds.ir.build import integer, make
from deckodds.ir.expr import Expr
from deckodds.ir.program import EVERYBODY, NOBODY, Audience
from deckodds.language import expect, sequences
from deckodds.language.context import Compiler
from deckodds.language.library.registry import OMITTED
from deckodds.language.values import Player, Seq, Value, is_a


def flag(c: Compiler, name: str, value: Value) -> bool:
    if not is_a(value, "bool"):
        raise expect.wrong(c, f"`{name}`", "True or False", value)
    return bool(expect.constant(c, value, f"`{name}`"))


def as_each(c: Compiler, player: Player, act: Callable[[int], Value]) -> Value:
    """Acts for whichever player is meant."""

    def among(first: int, *others: int) -> Value:
        is_first = make("eq", player.number, integer(first))
        return c.branch(is_first, lambda: act(first), lambda: among(*others)) if others else act(first)

    everybody = set(range(len(c.outline.players)))
    return among(*sorted(_meant(player.number, everybody) & everybody or everybody))


def _meant(number: Expr, everybody: set[int]) -> set[int]:
    """At least the values that it can have."""
    if number.known:
        return {number.data}
    if number.op == "select":
        return _meant(number.args[1], everybody) | _meant(number.args[2], everybody)
    return set(number.args[0].data) if number.op == "index" and number.args[0].known else everybody


def only(c: Compiler, audience: Audience) -> Audience:
    """Puts the model under the rules of private hands. Where nobody chooses, they make no difference."""
    if "choose" not in c.source.attributes:
        return EVERYBODY
    c.universe.keep_private()
    return audience


def entries(c: Compiler, viewers: Value, option: str) -> tuple[Value, ...] | None:
    """The items of a list, or None for anything else."""
    if not isinstance(found := expect.content(c, viewers), Seq):
        return None
    items = sequences.spelled_out(c, found).items
    if not isinstance(items, tuple):
        raise expect.not_constant(c, f"the number of players in `{option}`")
    if not items:
        raise c.error(f"`{option}` names nobody", "to hide cards from everybody, draw them with `face_down=True`")
    return items


def before(
    c: Compiler, viewers: Value, act: Callable[[Audience], Value], option: str = "seen_by", face_down: bool = False
) -> Value:
    """Acts before the player or players who are meant, which a play may decide. `viewers` may be `OMITTED`."""
    if viewers is OMITTED:
        if face_down:
            c.universe.lay_face_down()
        return act(NOBODY if face_down else EVERYBODY)
    if face_down:
        raise c.error("cards cannot be both `face_down` and `seen_by` a player", "`seen_by` hides them from the others")
    players: list[Player] = []
    for entry in entries(c, viewers, option) or (viewers,):
        if not isinstance(player := expect.content(c, entry), Player):
            raise expect.wrong(
                c, f"`{option}`", "a player or a list of players", player, 'make one with `Player("name")`'
            )
        players.append(player)

    def gather(audience: Audience, waiting: list[Player]) -> Value:
        if not waiting:
            return act(only(c, audience))
        return as_each(c, waiting[0], lambda number: gather(audience | 1 << number, waiting[1:]))

    return gather(NOBODY, players)
