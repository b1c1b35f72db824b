"""Models in which something is easily lost on the way: the layers of a pile in a list, and an attribute's absence."""

from tests.generate.composer import Composer, with_helpers

_LAYER_HELPERS = """
def stacked(top):
    pile = Pile([1, 2])
    pile.put_on_top(Pile([top]))
    return pile
def buried(pile):
    pile.put_on_bottom(pile.draw_up_to(1, value=1))
    return pile
"""
_LAYERS = {
    "new": """
        4 stacked(3) | 2 stacked(4) | 2 buried(Pile([1, 3])) | 2 Pile([1, 2]) | 1 (stacked(3) if k else Pile([2]))
        .5 stacked(3).copy() | .5 buried(stacked(3))
    """,
    "decks": """
        6 [<new>, <new>] | 2 [<new> for _ in range(2)] | .7 [<new> for _ in range(k + 1)] | .5 [<new>, <new>][:k + 1]
        1 ([<new>, <new>] if k else [<new>, <new>]) | .4 ([<new>] if k else [<new>, <new>]) | .5 [<new>] + [<new>]
        .3 [<new> for n in range(2) if n <= k] | .5 list(stacked(top) for top in [3, 4])
        .5 list({"a": <new>, "b": <new>}.values()) | .5 [pair[1] for pair in [(0, <new>), (1, <new>)]]
        .3 [[<new>], [<new>]][k]
    """,
    "one": "2 decks[0] | 2 decks[-1] | 2 decks[k - 1] | .5 max(decks, key=len)",
    "step": """
        2 <one>.put_on_top(Pile([5])) | 1 <one>.put_on_bottom(Pile([5])) | 1 decks.append(<new>)
        1 decks[k - 1] = <new>
        1 decks = decks[::-1] | 1 decks = sorted(decks, key=lambda pile: sum(pile.value), reverse=<flag>)
        .5 decks = [pile for pile in decks if len(pile) > k] + [Pile([6])]
        .5 decks[0], decks[-1] = decks[-1], decks[0]
        1 ! seen += <one>.draw_up_to(1) | .5 <one>.shuffle() | .5 decks += [<new>] | .5 buried(<one>)
        1 for pile in decks:;     pile.put_on_top(Pile([6])) | .5 decks = [<one>] | .3 decks = list(reversed(decks))
        .5 for at, pile in enumerate(decks):;     if at == k:;         pile.put_on_bottom(Pile([6]))
        .5 ! <one>.put_on_bottom(<one>.draw_up_to(1)) | .3 decks = [pile for pile, _ in zip(decks, range(k + 1))]
    """,
    "statement": "6 <step> | 1.5 if k:;     BODY | .7 for @ in range(k + 1):;     BODY",
    "ending": """
        3 ask("q", (k, seen, <one>.draw_up_to(1))) | 1 ask("q", (k, <one>.draw_up_to(2, from_bottom=True)))
        2 ask("q", (k, seen, [pile.draw_up_to(1) for pile in decks])) | .5 ask("q", (k, decks[0] == decks[-1], decks))
        1 ask("q", (k, [card.value for card in list(<one>)][:2]))
    """,
}


def layers(rng):
    composer = Composer(rng, _LAYERS, events=2)
    lines = ["k, seen = roll(2) - 1, Pile()", composer.fill("decks = <decks>")]
    lines += composer.lines("statement", rng.randint(0, 2)) + composer.lines("ending")
    return with_helpers(_LAYER_HELPERS, lines)


_JOKER_DECKS = [
    'standard(jokers=1).take("AS", "2H", "2D", "KC", "Joker")',
    'standard(jokers=2).where(["AH", "9C", "TS", "Joker"])',
    'cards(1, "Ace", suit="hearts", color="red") + cards(2, "Two", suit="clubs") + cards(1, "Joker", color="black")',
    'cards(1, "Ace", suit="h", color="red") + cards(1, "Two", suit="spades", color="r") + Pile(["Joker"])',
]
_JOKERS = {
    "part": "2 'h' | 2 's' | 1 'ea' | 1 'r' | 1 'd' | .5 '' | .5 'club' | .5 'hearts'",
    "test": """
        5 <part> in TEXT | 2 <part> not in TEXT | .3 TEXT in "hearts and spades, red" | 1 len(TEXT) > 5
        2 TEXT[0] == <letter> | 1 TEXT[-1] != <letter> | 1 TEXT[:2] == "he" | 1 TEXT[1:] < "l" | 1 TEXT < "e"
        1 <part> in TEXT + "!" | .5 "h" + TEXT > "hd" | .5 TEXT[0] in "cdr" | .5 TEXT[::-1][0] == "s"
        .5 <part> in max(TEXT, "d") | .5 ["h", "s"][k] in TEXT | .5 has(TEXT, <part>) | .3 TEXT[0] in TEXT[1:]
    """,
    "letter": "1 'h' | 1 's' | 1 'r' | 1 'c'",
    "guarded": """
        3 (TEXT is not None and <test>) | 2 (TEXT is None or <test>) | 2 (<test> if TEXT else False)
        1 (bool(TEXT) and <test>) | 1 (CARD.name != "Joker" and <test>) | .5 (<test>) | 1 (<part> in (TEXT or "none"))
        .5 (len(TEXT or "") > 4) | .5 (TEXT == None) | .5 (TEXT not in [None])
    """,
    "step": """
        5 found.append(<guarded>) | 1 found.append(any(<guarded> for CARD in hand))
        1 found.append(hand.count(lambda CARD: <guarded>) == 1) | 1 found.append(<guarded> == <guarded>)
        1 found.append(any(<part> in text for text in hand.suit)) | 1 if TEXT:;     found.append(<test>)
        1 for CARD in [card, other]:;     if TEXT is None:;         continue;     found.append(<test>)
        .7 text = TEXT if k else None; found.append(text is not None and <part> in text)
        .7 texts = [TEXT, other.suit]; found.append(texts[k] is not None and <part> in texts[k])
        .5 found.append(sum(len(TEXT) for CARD in hand if TEXT) > 8) | .5 card = other if k else card
        .5 found.append(max(hand, key=lambda CARD: <guarded>) == card)
        .5 found.append(len(deck.draw_up_to(1, where=lambda CARD: <guarded>)) > 0)
    """,
}


def jokers(rng):
    composer = Composer(rng, _JOKERS, events=0)
    lines = [f"deck = {rng.choice(_JOKER_DECKS)}", "card, other, k = deck.draw(), deck.draw(), roll(2) - 1"]
    lines += ["hand, found = card + other, [True]"]
    for _ in range(rng.randint(1, 2)):
        text = rng.choice(["CARD.suit", "CARD.suit", "CARD.color", "CARD['suit']"])
        lines += [line.replace("TEXT", text).replace("CARD", "card") for line in composer.lines("step")]
    return with_helpers("\ndef has(text, part):\n    return part in text", [*lines, "ask('q', (k, card, found))"])
