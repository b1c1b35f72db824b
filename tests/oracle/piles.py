"""A pile is a list of layers from the top down, and a layer is a list of cards."""

from collections import Counter
from math import comb

from tests.oracle.cards import Card, Column, as_card, in_order, matcher
from tests.oracle.play import Mistake, NoOpinion, Play


def selections(cards, size):
    """Each different way to pick `size` of the cards, with how many physical selections give it."""
    found = [((), 1)]
    left = len(cards)
    for card, copies in Counter(in_order(cards)).items():
        left -= copies
        found = [
            (some + (card,) * more, ways * comb(copies, more))
            for some, ways in found
            for more in range(max(0, size - len(some) - left), min(copies, size - len(some)) + 1)
        ]
        if len(found) > 50_000:
            raise NoOpinion("too many hands")
    return found


def pick(cards, size, shown):
    return Play.current.happen(lambda: selections(cards, size), shown)


def cards_of(thing):
    return [thing] if isinstance(thing, Card) else thing._cards


def pile_of(cards, *sources):
    """A plain pile, which is secret if any that it came from is."""
    pile = Pile()
    pile._layers = [list(cards)]
    pile._secret = any(isinstance(source, Pile) and source._secret for source in sources)
    return pile


class Pile:
    def __init__(self, contents=()):
        counts = contents.items() if isinstance(contents, dict) else [(item, 1) for item in contents]
        if any(copies < 0 for _, copies in counts):
            raise Mistake("a negative count")
        self._layers = [[card for item, copies in counts for card in [as_card(item)] * copies]]
        self._secret = False
        """Whether the players may be unsure of what is in it."""

    @property
    def _cards(self):
        return [card for layer in self._layers for card in layer]

    def draw(self, count=None, *, where=None, refill=None, face_down=False, from_bottom=False, **keywords):
        size = 1 if count is None else count
        drawn = self._draw(size, where, refill, face_down, from_bottom, keywords, exactly=True)
        return drawn._cards[0] if count is None else drawn

    def draw_up_to(self, count, *, where=None, refill=None, face_down=False, from_bottom=False, **keywords):
        return self._draw(count, where, refill, face_down, from_bottom, keywords, exactly=False)

    def deal(self, hands, size, face_down=False):
        if hands < 0:
            raise Mistake("a negative number of hands")
        return [self.draw(size, face_down=face_down) for _ in range(hands)]

    def _draw(self, count, where, refill, face_down, from_bottom, keywords, exactly):
        if count < 0:
            raise Mistake("a negative number of cards")
        filtered = where is not None or keywords
        if refill is self or (filtered and refill is not None):
            raise NoOpinion("a refill from the pile itself, or in a search")
        if filtered:
            drawn = self.where(*([] if where is None else [where]), **keywords)._off_one_end(count, face_down)
            self._remove(drawn)
        else:
            drawn = self._off_one_end(count, face_down, from_bottom)
        if len(drawn) < count and refill is not None:
            self.shuffle_in(refill)
            drawn += self._off_one_end(count - len(drawn), face_down)
        if len(drawn) < count and exactly:
            raise Mistake(f"{count} cards drawn from {len(drawn)}")
        if not face_down:
            Play.current.show("cards", in_order(drawn), faint=not drawn)
        hand = pile_of(drawn)
        hand._secret = face_down
        self._secret |= face_down
        return hand

    def _off_one_end(self, count, face_down, from_bottom=False):
        drawn = []
        for layer in reversed(self._layers) if from_bottom else self._layers:
            size = min(count - len(drawn), len(layer))
            if size:
                some = pick(layer, size, shown=not face_down)
                for card in some:
                    layer.remove(card)
                drawn += some
        return drawn

    def take(self, *wanted):
        taken = []
        sources = wanted
        wanted = [one for item in wanted for one in (item._cards if isinstance(item, Pile) else [item])]
        for one in wanted:
            if len(set(filter(matcher(one), self._cards))) > 1:
                raise Mistake(f"different cards are named {one}")
        for one in wanted:
            found = list(filter(matcher(one), self._cards))[:1]
            if not found:
                raise Mistake(f"the pile lacks {one}")
            self._remove(found)
            taken += found
        self.shuffle()
        return pile_of(taken, *sources)

    def _remove(self, cards):
        self.shuffle()
        for card in cards:
            if card not in self._layers[0]:
                raise Mistake(f"the pile lacks {card}")
            self._layers[0].remove(card)

    def _receive(self, thing):
        """The cards of a card or pile that is being moved here."""
        if thing is self:
            raise NoOpinion("a pile moved into itself")
        cards = cards_of(thing)
        if isinstance(thing, Pile):
            self._secret |= thing._secret
            thing._layers = [[]]
        return cards

    def shuffle(self):
        self._layers = [self._cards]

    def shuffle_in(self, thing):
        self.put_on_top(thing)
        self.shuffle()

    def put_on_top(self, thing):
        self._layers.insert(0, self._receive(thing))

    def put_on_bottom(self, thing):
        self._layers.append(self._receive(thing))

    def copy(self):
        return pile_of(self._cards, self)

    def where(self, *filters, **keywords):
        return pile_of(filter(matcher(*filters, **keywords), self._cards), self)

    def count(self, *filters, **keywords):
        return len(self.where(*filters, **keywords))

    def __add__(self, other):
        return pile_of(self._cards + cards_of(other), self, other)

    def __sub__(self, other):
        rest = pile_of(self._cards, self, other)
        rest._remove(cards_of(other))
        return rest

    def __mul__(self, times):
        if times < 0:
            raise NoOpinion("a pile times a negative number")
        return pile_of(self._cards * times, self)

    __rmul__ = __mul__

    def __iadd__(self, other):
        if len(self) > 2_000:
            raise NoOpinion("this pile has grown too large to list")
        self.__dict__.update((self + other).__dict__)
        return self

    def __isub__(self, other):
        self.__dict__.update((self - other).__dict__)
        return self

    def __len__(self):
        return sum(map(len, self._layers))

    def __contains__(self, wanted):
        return self.count(wanted) > 0

    def __eq__(self, other):
        return isinstance(other, Pile) and in_order(self._cards) == in_order(other._cards)

    def __iter__(self):
        rest = self.copy()
        rest._layers = [list(layer) for layer in self._layers]
        return (rest.draw() for _ in range(len(rest)))

    def __getattr__(self, attribute):
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        return self[attribute]

    def __getitem__(self, attribute):
        return Column(vars(card)[attribute] for card in self._cards if attribute in vars(card))


def frozen(value):
    """A hashable stand-in that is equal where the values are."""
    if isinstance(value, Pile):
        return "pile", in_order(value._cards)
    if isinstance(value, list | tuple | range):
        return tuple(map(frozen, value))
    return value
