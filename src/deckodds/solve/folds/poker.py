"""The category of a poker hand, without carrying four suits through the deck.

Every deal is first counted by its ranks alone. At most one suit can hold five of seven cards, so for each suit the
deals with a flush in it are then taken out of the category of their ranks, and put into that of their flush.
"""

from collections.abc import Hashable, Iterator, Sequence

from deckodds.ir.bounds import ANY
from deckodds.ir.poker import CATEGORY_STEP, SUITS, strength
from deckodds.ir.types import Value
from deckodds.solve.folds.cells import Effect
from deckodds.solve.folds.fold import Fold
from deckodds.solve.folds.runners import IMPOSSIBLE, Runner

_ACE = 12
_STRAIGHT, _FLUSH, _FULL_HOUSE, _STRAIGHT_FLUSH = 4, 5, 6, 8
_WITH_GROUP = {0: (0, 0, 1, 3, 7), 1: (1, 1, 2, 6, 7), 2: (2, 2, 2, 6, 7), 3: (3, 3, 6, 6, 7), 6: (6, 6, 6, 6, 7)}
"""The category so far, and what it becomes with 0 to 4 cards of another rank. The others can no longer change."""


def is_standard(fold: Fold, piles: Sequence[Value]) -> bool:
    """Whether the piles together hold only standard cards, and none twice."""
    assert fold.keys is not None
    codes = {fold.keys[kind] for pile in piles for kind, _ in pile} - {None}
    return len(codes) == sum(copies for pile in piles for _, copies in pile)


def terms(fold: Fold, standard: bool) -> Iterator[tuple[int, Fold]]:
    """Folds whose counts, each times its sign, add up to those of the category."""
    codes = fold.keys
    assert codes is not None
    if not standard:
        yield 1, fold._replace(detail="cards", keys=tuple([-1 if code is None else code for code in codes]))
        return
    for suit in (None, *range(len(SUITS))):
        keys = tuple([None if code is None else (code // 4, code % 4 == suit) for code in codes])
        if suit is None:
            yield 1, fold._replace(detail="ranks", keys=keys)
        else:
            yield -1, fold._replace(detail="ranks of a flush", keys=keys)
            yield 1, fold._replace(detail="flush", keys=tuple([key if key and key[1] else None for key in keys]))


def poker_runner(term: Fold, effects: Sequence[Effect], cards: int) -> Runner:
    """The runner for one of the `terms`, in a hand of this many cards."""
    if term.detail == "cards":
        return _Cards(term, effects, ANY)
    return (_Flush if term.detail == "flush" else _Ranks)(term, effects, cards)


class _Cards(Runner):
    """The cards themselves, for a deck with jokers or repeats."""

    start = ()

    def step(self, value: tuple[int, ...], at: int, amount: int) -> Value:
        return value + (self.keys[at],) * amount

    def final(self, value: tuple[int, ...]) -> Value:
        return strength(value) // CATEGORY_STEP if 5 <= len(set(value) - {-1}) == len(value) <= 7 else 0


class _Descending(Runner):
    """Follows straights from the ace down. A chase is (ranks in a row up to here, whether an ace is held)."""

    def __init__(self, term: Fold, effects: Sequence[Effect], cards: int) -> None:
        super().__init__(term, effects, ANY)
        self.cards = cards
        self.rank_ends = {effect[0][0]: at for at, effect in enumerate(effects) if effect}

    def phase(self, at: int) -> Hashable:
        rank, suited = self.keys[at]
        place = rank if rank in (0, _ACE) else 3 if rank < 4 else 4
        return place, suited, at == self.rank_ends[rank], rank - 1 in self.rank_ends, at == self.last

    def chase(self, run: int, ace: bool, rank: int, present: int) -> tuple[int, bool] | None:
        """The chase after this rank, or None once there is a straight."""
        run = run + 1 if present else 0
        if run == 5 or (run == 4 and rank == 0 and ace):
            return None
        if rank == _ACE:
            ace = bool(present)
        elif rank < 4 and not present:
            return 0, False
        return run if rank - 1 in self.rank_ends else 0, ace


class _Ranks(_Descending):
    """(category, chase, cards of this rank, cards outside the suit). The last is kept only for a flush."""

    start = (0, 0, False, 0, 0)

    def __init__(self, term: Fold, effects: Sequence[Effect], cards: int) -> None:
        super().__init__(term, effects, cards)
        self.filters = term.detail == "ranks of a flush"

    def step(self, value: tuple[int, int, bool, int, int], at: int, amount: int) -> Value:
        category, run, ace, held, outside = value
        rank, suited = self.keys[at]
        if self.filters and not suited:
            outside += amount
            if outside > self.cards - 5:
                return IMPOSSIBLE
        if category not in _WITH_GROUP:
            return category, 0, False, 0, outside
        held += amount
        if at != self.rank_ends[rank]:
            return category, run, ace, held, outside
        category = _WITH_GROUP[category][held]
        chase = (0, False) if category >= _FULL_HOUSE else self.chase(run, ace, rank, held)
        return (category, *chase, 0, outside) if chase else (_STRAIGHT, 0, False, 0, outside)

    def final(self, value: tuple[int, ...]) -> Value:
        return value[0]


class _Flush(_Descending):
    """(cards of the suit, their chase or None for a straight flush)."""

    filters = True

    def __init__(self, term: Fold, effects: Sequence[Effect], cards: int) -> None:
        super().__init__(term, effects, cards)
        self.start = IMPOSSIBLE if len(self.rank_ends) < 5 else (0, (0, False))

    def step(self, value: tuple[int, tuple[int, bool] | None], at: int, amount: int) -> Value:
        length, chase = value
        length = min(length + amount, 5)
        if at == self.last and length < 5:
            return IMPOSSIBLE
        return length, chase and self.chase(*chase, self.keys[at][0], amount)

    def final(self, value: tuple[int, tuple[int, bool] | None]) -> Value:
        return _FLUSH if value[1] else _STRAIGHT_FLUSH
