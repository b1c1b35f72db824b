"""Each way for a model to be wrong names its line and its cause."""

import pytest

from deckodds import InputError, LimitError, Model

DECK = "deck = cards(2, 'Bolt', cost=1, tags=['burn']) + cards(2, 'Forest')\n"

REFUSED = {
    "a name that is not defined": ("ask('q', dek.draw())", "did you mean `deck`"),
    "a name set in only some plays": ("if chance(1 / 2): x = 1\nask('q', x)", "not been set in some plays"),
    "a local read before it is set": ("def f():\n    deck += Pile()\nf()", "global deck"),
    "two types": ("x = 1 if chance(1 / 2) else 'a'", 'a number (1) and a text ("a")'),
    "two types in a variable": ("x = 1\nif chance(1 / 2): x = 'a'\nask('q', x)", "`x` must have one type"),
    "two types in a question": ("if chance(1 / 2): ask('q', 1)\nelse: ask('q', 'a')", '"q" must have one type'),
    "a tag that is a name": ("ask('q', deck.count('burn'))", 'tags="burn"'),
    "an unknown tag": ("ask('q', deck.count(tags='brun'))", 'did you mean "burn"'),
    "an unknown tag in a card": ("ask('q', 'brun' in deck.draw().tags)", 'did you mean "burn"'),
    "an unknown text in covers": ("ask('q', covers(deck.tags, ['brun']))", 'did you mean "burn"'),
    "a misspelt name in a list": ("ask('q', deck.draw().name in ['Bolt', 'Forrest'])", 'did you mean "Forest"'),
    "a misspelt name of a certain card": ("ask('q', deck.take('Bolt').draw().name == 'Blot')", '"Blot"'),
    "a text for a number": ("ask('q', deck.count(cost='1'))", "can never match a text"),
    "in on a column of tags": ("ask('q', 'burn' in deck.tags)", "list of tags"),
    "the truth of a column": ("if deck.cost: pass", "a column is not true or false"),
    "a column asked": ("ask('q', deck.draw(2).cost)", "sorted"),
    "a column zipped": ("x = zip(deck.cost, [1])", "sorted"),
    "two missing attributes": ("ask('q', deck.draw().cost == deck.draw().cost)", "both missing"),
    "arithmetic on a missing attribute": ("ask('q', sum(card.cost for card in deck.draw(2)))", "Forest has no `cost`"),
    "a filter that rolls": ("ask('q', deck.count(lambda card: roll(2) == 1))", "a filter cannot roll"),
    "a key that draws": ("x = max([1, 2], key=lambda n: deck.draw().name)", "a key cannot draw"),
    "a comprehension that draws": ("x = [deck.draw() for card in deck]", "cannot draw"),
    "a filter that changes a list": ("xs = []\nx = deck.count(lambda card: xs.append(1))", "cannot change"),
    "an option as a filter": ("x = deck.count(refill=deck)", "option of `draw`"),
    "private hands": ("x = deck.draw(seen_by=1)", "a player"),
    "taking too many": ("x = deck.take('Bolt', 'Bolt', 'Bolt')", 'cannot take 3 "Bolt" from a pile that holds 2'),
    "taking a drawn card again": ("hand = deck.draw(3)\ndeck -= hand\nask('q', 1)", "lacks"),
    "two cards of one name": ("x = (deck + cards(1, 'Bolt', cost=2)).take('Bolt')", "two different cards"),
    "division by zero": ("ask('q', 1 / (roll(2) - 1))", "division by zero"),
    "a negative exponent": ("ask('q', 2 ** (roll(2) - 2))", "exponent cannot be negative"),
    "half a card": ("x = deck.draw(5 / 2)", "whole number, not 5/2"),
    "an index too far": ("ask('q', [1, 2][roll(2)])", "no item 2 in a list of length 2"),
    "a missing key": ("ask('q', {1: 5}[roll(2)])", "no key 2"),
    "the best of nothing": ("ask('q', max(deck.draw(1).cost))", "default="),
    "a chance above one": ("x = chance(30)", "from 0 to 1"),
    "a random label": ("ask(f'{roll(2)}', 1)", "depends on chance"),
    "a spent generator": ("g = (n for n in [1])\nx = sum(g) + sum(g)", "empty once"),
    "a change to a copy in a growing list": (
        "hands = []\nwhile chance(1 / 2): hands.append(deck)\ndeck.draw()",
        "length depends on chance",
    ),
    "a name that missed a change": (
        "hands = [deck]\nif chance(1 / 2): hands.append(Pile())\nhands[0].draw()\nask('q', len(deck))",
        "cannot be read any more",
    ),
    "one pile twice in such a list": (
        "hands = [deck for _ in range(roll(2))]\nhands[0].draw()",
        "length depends on chance",
    ),
    "a slice that missed a change": (
        "hands = deck.deal(hands=roll(2), size=1)\nsome = hands[:1]\nhands[0].draw()\nask('q', len(some[0]))",
        "cannot be read any more",
    ),
    "poker on other cards": ("ask('q', poker((standard() + deck).draw(5)).category)", "Bolt is not one"),
    "poker on two decks": ("ask('q', poker(standard(2).where(rank=[2, 3]).draw(5)).category)", "holds one twice"),
    "given after a choice": ("me = Player('me')\nn = me.choose([1, 2])\ngiven(n == 1)", "cannot follow a choice"),
    "two goals": ("me = Player('me')\nme.maximize(1)\nme.minimize(1)", "two goals"),
    "no options": ("x = Player('me').choose([])", "nothing to choose from"),
    "a stray break": ("break", "outside loop"),
    "a param in a function": ("def f(): return param(1)", "top level"),
    "the wrong arguments": ("x = deck.deal(2)", "deal(hands=4, size=13)"),
    "an unknown method": ("x = deck.drwa()", "did you mean `draw`"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name):
    text, says = REFUSED[name]
    with pytest.raises(InputError) as caught:
        Model(DECK + text).run(method="exact", engine="compiled")
    assert says in str(caught.value)
    assert caught.value.place.line > 1


TOO_BIG = [
    "x = 10 ** 10 ** 10",
    "x = 1e999999999",
    "x = list(range(10 ** 12))",
    "x = Pile(range(10 ** 12))",
    "x = [0] * 10 ** 12",
    "x = cards(10 ** 12, 'A')",
    "x = grid(a=range(1000), b=range(1000))",
    "x = 2\nfor _ in range(100): x = x * x",
    "x = 'ab'\nfor _ in range(100): x = x + x",
    "x = f'{1:999999999999}'",
    "while True: pass",
]


@pytest.mark.parametrize("text", TOO_BIG)
def test_limits(text):
    with pytest.raises(LimitError) as caught:
        Model(text + "\nask('q', 1)").run(method="exact")
    assert caught.value.place


def test_the_caret_counts_characters_not_bytes():
    with pytest.raises(InputError) as caught:
        Model("ask('♠♠', standard().draw().rnak)", name="m.odds").run()
    assert str(caught.value).splitlines() == [
        "m.odds:1:29: no card has an attribute `rnak`",
        "    ask('♠♠', standard().draw().rnak)",
        "                                ^^^^",
        "help: did you mean `rank`?",
    ]


@pytest.mark.parametrize(
    ("params", "says"),
    [({"land": 1}, "did you mean `lands`"), ({"lands": "many"}, "needs a number"), ({"keep": ["a"]}, "needs a number")],
)
def test_parameters_keep_their_type(params, says):
    with pytest.raises(InputError, match=says):
        Model("lands = param(24)\nkeep = param([2, 3])\nask('q', lands in keep)").run(params)
