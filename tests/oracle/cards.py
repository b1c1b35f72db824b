"""Cards, columns and filters."""

from tests.oracle.play import Mistake, NoOpinion, Play

_MADE = {}


class Card:
    """Equal cards are the same object. Make one with `card`."""

    def __init__(self, name, attributes):
        self.__dict__.update(attributes, name=name, _serial=len(_MADE))

    def __getattr__(self, attribute):
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        return Play.current.explorer.blanks.get(attribute)

    def __getitem__(self, attribute):
        return getattr(self, attribute)

    def __add__(self, other):
        from tests.oracle.piles import Pile

        return Pile([self]) + other

    def __repr__(self):
        return self.name


def card(name, **attributes):
    note_attributes(attributes)
    key = name, repr(sorted(attributes.items()))
    if key not in _MADE:
        _MADE[key] = Card(name, attributes)
    return _MADE[key]


def note_attributes(attributes):
    for attribute, value in attributes.items():
        if isinstance(value, bool | list):
            Play.current.explorer.blanks[attribute] = type(value)()


def as_card(item):
    if isinstance(item, Card):
        return item
    return card(item) if isinstance(item, str) else card(str(item), value=item)


def in_order(cards):
    """The same cards always give the same tuple."""
    return tuple(sorted(cards, key=lambda card: card._serial))


class Column(list):
    """Values in no order."""

    _secret = False


class Stream:
    """A generator that knows whether its items have come in no order."""

    def __init__(self, items=(), in_no_order=False, secret=False):
        self._items, self._given = iter(items), 0
        self.in_no_order, self._secret = in_no_order, secret

    def __iter__(self):
        return self

    def __next__(self):
        self._given += 1
        if self._given > 100_000:
            raise NoOpinion("a generator goes on and on")
        return next(self._items)


def has_no_order(things):
    """Of a generator, this is known only once it has been gone through."""
    return isinstance(things, Column) or (isinstance(things, Stream) and things.in_no_order)


def matcher(*filters, **keywords):
    """The test that a FILTER stands for."""
    if len(filters) > 1:
        raise Mistake("at most one filter comes before the keywords")

    def matches(card):
        return all(_picks(wanted, card) for wanted in filters) and all(
            holds(card[attribute], wanted) for attribute, wanted in keywords.items()
        )

    return matches


def _picks(wanted, card):
    if isinstance(wanted, list | tuple | range):
        return any(_picks(one, card) for one in wanted)
    if isinstance(wanted, Card):
        return card is wanted
    if callable(wanted):
        return bool(wanted(card))
    return card.name.lower() == str(wanted).lower()


def holds(value, wanted):
    """Whether an attribute's value matches what a filter wants."""
    if isinstance(wanted, list | tuple | range):
        return any(holds(value, one) for one in wanted)
    if isinstance(value, list):
        return any(holds(tag, wanted) for tag in value)
    if isinstance(value, str) and isinstance(wanted, str):
        return value.lower() == wanted.lower()
    return value == wanted
