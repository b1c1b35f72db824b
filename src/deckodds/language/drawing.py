"""Draws from plain and stacked piles, and what can be proved about where cards came from."""

from collections import Counter
from collections.abc import Callable

from deckodds.ir.build import EMPTY, ONE, TRUE, ZERO, at_most, integer, known_number, make, parts, subtract
from deckodds.ir.expr import Expr, var
from deckodds.ir.program import EVERYBODY, NOBODY, Audience, Draw
from deckodds.ir.types import CARD, PILE
from deckodds.language import expect, sequences
from deckodds.language.context import Compiler
from deckodds.language.loops import repeat
from deckodds.language.paths import Exit
from deckodds.language.shapes import flat
from deckodds.language.values import Ref, Seq, Stack, Value


def split(
    c: Compiler, source: Expr, count: Expr | None, seen_by: Audience = EVERYBODY, made_up: bool = False
) -> tuple[Expr, Expr]:
    """Draws `count` cards as a pile, or one card if it is None. Gives them and the rest. They must be there."""
    c.permit("draw")
    if count is ZERO:
        return EMPTY, source
    taken = var(PILE, "hand", known_number(count)) if count else var(CARD, "card")
    rest = var(PILE, "rest", known_number(subtract(make("size", source), count or ONE)))
    c.emit(draw := Draw(taken, rest, source, count or ONE, c.place, seen_by, made_up))
    if made_up:
        c.outline.picks[draw] = source
    cards = taken if count else make("single", taken)
    c.origins[cards], c.origins[rest] = (source, rest), (source, cards)
    return taken, rest


def in_parts(c: Compiler, seen_by: Audience, draw: Callable[[Audience], Expr], single: bool = False) -> Expr:
    """One draw that is made of several. The players see what it gives, and not which part each card came from.

    That can only tell them anything where cards lie face down. There the parts are hidden, and then all drawn again.
    """
    if seen_by == NOBODY or not c.universe.has_face_down():
        return draw(seen_by)
    cards = draw(NOBODY)
    shown, _ = split(c, cards, None if single else make("size", cards), seen_by)
    return shown


def draw_card(c: Compiler, pile: Ref, seen_by: Audience = EVERYBODY, from_bottom: bool = False) -> Expr:
    if isinstance(held := c.read(pile), Stack):
        drawn = in_parts(
            c, seen_by, lambda parts_seen_by: draw_cards(c, pile, ONE, parts_seen_by, from_bottom), single=True
        )
        return drawn if drawn.type == CARD else only_card(c, drawn)
    card, rest = split(c, flat(held), None, seen_by)
    c.write(pile, rest)
    return card


def only_card(c: Compiler, cards: Expr) -> Expr:
    """The card of a pile that holds one or more copies of just one."""
    card = make("index", make("members", cards), ZERO)
    if not card.known:
        c.origins[make("single", card)] = cards, None
    return card


def draw_cards(c: Compiler, pile: Ref, count: Expr, seen_by: Audience, from_bottom: bool = False) -> Expr:
    if isinstance(held := c.read(pile), Stack):
        layers = c.new(Seq("list", held.layers.items, PILE))
        hand = in_parts(c, seen_by, lambda parts_seen_by: _draw_layers(c, layers, count, parts_seen_by, from_bottom))
        c.write(pile, stacked(c.read(layers)))
        return hand
    hand, rest = split(c, flat(held), count, seen_by)
    c.write(pile, rest)
    return hand


def _draw_layers(c: Compiler, layers: Ref, count: Expr, seen_by: Audience, from_bottom: bool) -> Expr:
    def current() -> Seq:
        seq = c.read(layers)
        assert isinstance(seq, Seq)
        return seq

    def turn(done: Exit) -> None:
        emptied, wanted, hand = (flat(c.names[frame, name]) for name in ("emptied", "wanted", "hand"))
        depth = sequences.length(current())
        c.leave_if(make("or", at_most(wanted, ZERO), at_most(depth, emptied)), done)
        position = subtract(subtract(depth, ONE), emptied) if from_bottom else emptied
        layer = expect.cards(c, sequences.item_at(c, current(), position), "a layer")
        here = make("min", wanted, make("size", layer))
        taken, rest = split(c, layer, here, seen_by)
        sequences.store(c, layers, current(), position, rest)
        c.names[frame, "emptied"] = make("add", emptied, ONE)
        c.names[frame, "wanted"] = subtract(wanted, here)
        c.names[frame, "hand"] = make("union", hand, taken)

    with c.frame() as frame:
        c.names.update({(frame, "emptied"): ZERO, (frame, "wanted"): count, (frame, "hand"): EMPTY})
        c.until_exit(
            lambda done: repeat(c, lambda: turn(done), known_number(sequences.length(current())), over_cells=True)
        )
        return flat(c.names[frame, "hand"])


def layers_of(pile: Value) -> Seq:
    return pile.layers if isinstance(pile, Stack) else Seq("tuple", (pile,))


def stacked(layers: Value) -> Value:
    """A pile with these layers, less those that are known to be empty."""
    assert isinstance(layers, Seq)
    if isinstance(layers.items, Expr):
        layer = var(PILE)
        filled = make("each", layers.items, layer, layer, make("lt", ZERO, make("size", layer)))
        return Stack(Seq("tuple", filled, PILE))
    kept = tuple(layer for layer in layers.items if make("size", flat(layer)) is not ZERO)
    return Stack(Seq("tuple", kept)) if len(kept) > 1 else kept[0] if kept else EMPTY


def united(c: Compiler, a: Expr, b: Expr) -> Expr:
    """Both piles together. Cards that rejoin all that was left of their pile make that pile again."""
    piles = [*parts("union", a), *parts("union", b)]
    while True:
        for part in piles:
            source, rest = c.origins.get(part, (part, None))
            if rest in piles and rest is not None:
                piles.remove(part)
                piles.remove(rest)
                piles += parts("union", source)
                break
        else:
            break
    repeats = Counter(piles).items()  # A pile that is added to itself again and again would double its parts each time.
    return make(
        "union", *[e for part, n in repeats for e in ([part] * n if n < 64 else [make("times", part, integer(n))])]
    )


def _enlarge(c: Compiler, piles: Counter[Expr]) -> bool:
    """Replaces the newest part by a pile that holds it. Gives False if there is none to be had."""
    newest = max((part for part in piles if not part.known), key=lambda part: (part.born, part.serial), default=None)
    if newest is None:
        return False
    if newest in c.origins:
        source, rest = c.origins[newest]
    elif newest.op in ("keep", "remove"):
        source, rest = newest.args[0], newest.args[1] if newest.op == "remove" else None
    elif newest.op == "select" and EMPTY in newest.args:
        source, rest = newest.args[1 if newest.args[2] is EMPTY else 2], None
    else:
        return False
    piles -= Counter([newest, rest] if rest else [newest])
    piles += Counter(parts("union", source))
    return True


def ceiling(c: Compiler, cards: Expr) -> Expr | None:
    """A constant pile that holds these cards in every play, if one can be found."""
    piles = Counter(parts("union", cards))
    while _enlarge(c, piles):
        pass
    return make("union", *piles.elements()) if all(part.known for part in piles) else None


def within(c: Compiler, part: Expr, cards: Expr) -> bool:
    """Whether `part` provably came from `cards`."""
    wanted, held = Counter(parts("union", part)), Counter(parts("union", cards))
    while True:
        missing = wanted - held
        if all(e.known for e in missing):
            spare = make("union", *[e for e in (held - wanted).elements() if e.known])
            return make("contains", spare, make("union", *missing.elements())) is TRUE
        held, wanted = held - wanted, missing
        if not _enlarge(c, wanted):
            return False
