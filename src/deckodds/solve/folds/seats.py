"""Joins the hands that are always read together into seats, and finds the seats that the results treat alike."""

from collections.abc import Hashable
from typing import NamedTuple

from deckodds.ir.build import bundle
from deckodds.ir.expr import Expr, walk
from deckodds.solve.folds.fold import Fold
from deckodds.solve.folds.formula import Cut, renamed, slot
from deckodds.solve.folds.reading import Reading

_MOST_FAILURES = 20
"""After this many exchanges that change the results, the remaining seats are left with their names."""


def seat_of_each_hand(reading: Reading) -> dict[int, int]:
    """Hands that every fold reads in the same way share a seat. Those that none reads have no seat."""
    roles: dict[int, list[Hashable]] = {}
    for number, fold in enumerate(reading.folds):
        for hand, weights in fold.hands:
            roles.setdefault(hand, []).append((number, hand if fold.op == "twins" else weights))
    seats: dict[Hashable, int] = {}
    return {hand: seats.setdefault(tuple(roles[hand]), len(seats)) for hand in sorted(roles)}


def seated(reading: Reading, seats: dict[int, int]) -> Reading:
    """The reading with the numbers of seats in place of those of hands."""
    folds = {}
    for fold, its_slot in reading.folds.items():
        folds[fold._replace(hands=tuple(sorted({(seats[hand], weights) for hand, weights in fold.hands})))] = its_slot
    return reading._replace(folds=folds)


class Peers(NamedTuple):
    """Seats that can be exchanged without changing the results."""

    seats: list[int]
    folds: tuple[Fold, ...]
    """The folds of each of them, written as those of seat 0."""
    summary: Expr
    """All that the results read of one of them, as a tuple over the slots `own(folds)`."""
    fold_slots: list[tuple[Expr, ...]]
    """For each seat, the slots that its folds have in the reading."""
    summary_slots: list[tuple[Expr, ...]]
    """For each seat, the slots that its summary has in the table's formula."""


class Table(NamedTuple):
    formula: Expr
    """The results, over the slots of the seats' summaries."""
    peers: list[Peers]


def own(folds: tuple[Fold, ...]) -> list[Expr]:
    return [slot(f"own {number}", fold.type) for number, fold in enumerate(folds)]


def find_peers(reading: Reading) -> Table | None:
    """The seats of a seated reading, in classes. None if a fold reads more than one seat."""
    if any(len(fold.hands) > 1 or fold.op == "poker" for fold in reading.folds):
        return None
    cut = Cut(reading.formula.args, _owners(reading))
    order: dict[Fold, int] = {}
    folds: dict[int, dict[Fold, Expr]] = {}
    for fold, its_slot in reading.folds.items():
        ((seat, weights),) = fold.hands
        alone = fold._replace(hands=((0, weights),))
        order.setdefault(alone, len(order))
        folds.setdefault(seat, {})[alone] = its_slot
    pieces: dict[Hashable, list[Expr]] = {}
    for piece, owner in cut.pieces.items():
        pieces.setdefault(owner, []).append(piece)
    names: dict[Expr, Expr] = {}
    singles = []
    for seat, slots in folds.items():
        ordered = {fold: slots[fold] for fold in sorted(slots, key=order.__getitem__)}
        singles.append(_alone(seat, ordered, pieces.get(seat, []), names))
    joined = cut.joined(names)
    formula = renamed(bundle(*[joined[result] for result in reading.formula.args]), {})
    return Table(formula, _classes(formula, singles))


def _classes(formula: Expr, singles: list[Peers]) -> list[Peers]:
    """Exchanges with a class's first seat give every rearrangement of the class, so only those are tested."""
    classes: list[Peers] = []
    failures = 0
    for single in singles:
        for peers in reversed(classes):
            if peers.summary is single.summary and peers.folds == single.folds and failures < _MOST_FAILURES:
                first, second = peers.summary_slots[0], single.summary_slots[0]
                if renamed(formula, dict(zip(first + second, second + first, strict=True))) is formula:
                    peers.seats.extend(single.seats)
                    peers.fold_slots.extend(single.fold_slots)
                    peers.summary_slots.extend(single.summary_slots)
                    break
                failures += 1
        else:
            classes.append(single)
    return classes


def _owners(reading: Reading) -> dict[Expr, int]:
    """The parts of the formula that read exactly one seat, and which."""
    owners = {its_slot: fold.hands[0][0] for fold, its_slot in reading.folds.items()}
    shared: set[Expr] = set()
    for e in walk(reading.formula.args):
        seats = {owners[arg] for arg in e.args if arg in owners}
        if len(seats) > 1 or not shared.isdisjoint(e.args):
            shared.add(e)
        elif seats:
            owners[e] = seats.pop()
    return owners


def _alone(seat: int, folds: dict[Fold, Expr], pieces: list[Expr], names: dict[Expr, Expr]) -> Peers:
    """The seat as a class by itself. `names` gains a slot for each piece of its summary."""
    to_own = dict(zip(folds.values(), own(tuple(folds)), strict=True))
    fields = sorted([(renamed(piece, to_own), piece) for piece in pieces], key=lambda pair: pair[0].serial)
    slots = {piece: slot(f"seat {seat}.{number}", piece.type) for number, (_, piece) in enumerate(fields)}
    names.update(slots)
    summary = bundle(*[field for field, _ in fields])
    return Peers([seat], tuple(folds), summary, [tuple(folds.values())], [tuple(slots.values())])
