"""What each player sees of a statement. `values` are those that it has on show, and then any result."""

from collections.abc import Hashable, Sequence

from deckodds.ir.program import EVERYBODY, Choose, Draw, Flip, Reveal, Roll, Statement
from deckodds.ir.types import BOOL, CARD, INT, Type, Value
from deckodds.machine.sights import marked
from deckodds.solve.solved import Seen


def offer(choice: Choose, values: Sequence[Value]) -> Seen:
    """What the chooser sees before choosing."""
    options: Hashable = marked(values[0], choice.options.type)
    if choice.how == "subset":
        sizes = frozenset(size for size in values[1] if 0 <= size <= _size(values[0]))
        options = any(sizes) and options, sizes  # Subsets of any size but 0 show the whole pile.
    return Seen(
        "offer", 1 << choice.player, True, (choice.how, options), (values[0], choice.options.type), choice.place
    )


def sight(statement: Statement, values: Sequence[Value], player: int) -> Seen | None:
    if isinstance(statement, Choose):
        return _pick(statement, values, player)
    assert isinstance(statement, Draw | Roll | Flip | Reveal)
    (value,), who, place = values, statement.seen_by, statement.place
    is_private, looks = who != EVERYBODY, who >> player & 1
    match statement:
        case Draw(taken):
            cards = ((value, 1),) if taken.type == CARD else value
            content, shown = (cards, (value, taken.type)) if looks else (_size(cards), None)
            return Seen("draw", who, is_private, content, shown, place) if cards else None
        case Reveal():
            shown = (value, statement.value.type) if looks else None
            return Seen("reveal", who, is_private, shown and marked(*shown), shown, place)
    is_roll = isinstance(statement, Roll)
    shown = (value, INT if is_roll else BOOL) if looks else None
    return Seen("roll" if is_roll else "flip", who, is_private, shown and value, shown, place)


def _pick(choice: Choose, values: Sequence[Value], player: int) -> Seen:
    is_secret, picked = choice.seen_by != EVERYBODY, _picked(choice, values[0], values[-1])
    if player == choice.player:  # who also tells apart two options that are equal
        return Seen("pick", 1 << player, is_secret, (values[-1], marked(*picked)), picked, choice.place)
    shown = None if is_secret else picked
    return Seen("pick", 1 << choice.player, is_secret, shown and marked(*shown), shown, choice.place)


def _picked(choice: Choose, options: Value, result: Value) -> tuple[Value, Type]:
    if choice.how != "index":
        return result, choice.result.type
    type = choice.options.type
    return options[result], type.items[result] if type.sort == "tuple" else type.item


def _size(cards: Value) -> int:
    return sum(copies for _, copies in cards)
