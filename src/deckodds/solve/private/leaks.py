"""Finds where being asked to choose, or being shown something, gives away what another player cannot see."""

from collections.abc import Hashable, Iterator

from deckodds.ir.program import EVERYBODY
from deckodds.solve.private.histories import Histories
from deckodds.solve.solved import Seen


def leaks(histories: Histories) -> Iterator[str]:
    """A memory holds all that a player sees. If it can go on in two forms, what they cannot see decides which."""
    board, memories = histories.board, histories.memories
    seen, seats = list(board.numbers), {decision.memory: decision.seat for decision in histories.decisions}
    forms = [_form(it) if it else None for it in seen]
    onward: dict[int, dict[Hashable, Seen]] = {}
    board.control.spend(len(memories))
    for memory in reversed(range(2, len(memories))):
        before, number = memories[memory]
        if memory in seats and (it := seen[number]):
            seats[before] = seats[memory]
            onward.setdefault(before, {})[forms[number]] = it
    told: dict[int, str] = {}
    for memory, its in onward.items():
        player, names = board.players[seats[memory]], board.program.players
        for it in its.values() if len(its) > 1 else ():
            if it.who != EVERYBODY and not it.who >> player & 1:
                others = " and ".join(name for number, name in enumerate(names) if it.who >> number & 1)
                how = "is asked to choose" if it.event == "pick" else "is shown something"
                cure = "offer a forced move as a list of one" if it.event == "pick" else "show as much in every play"
                told.setdefault(
                    it.place.line,
                    f"{it.place}: {names[player]} sees whether {others} {how} here, which gives away something "
                    f"that {names[player]} cannot see; to hide it, {cure}",
                )
    return (told[line] for line in sorted(told))


def _form(seen: Seen) -> Hashable:
    """All of it but the value."""
    return seen.event, seen.who, seen.is_private, seen.content if seen.event == "draw" and not seen.shown else None
