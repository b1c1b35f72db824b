"""Models in which the compiler makes up a pick, near cards that lie face down, before a player guesses at them."""

from tests.generate.composer import Composer, with_helpers

_HELPERS = """
def unseen(pile, count, down=True):
    return pile.draw(count, face_down=down)
def passed_on(pile, options):
    return pile.draw(2, **options)
def top_of(pile):
    return max(pile, key=lambda card: card.value // 2)
def unless(stop, pile):
    if stop:
        return 0
    return min(pile, key=lambda card: 0).value
"""
_PICKS = {
    "deal": """
        4 hand = deck.draw(2, face_down=True) | 1 hand = deck.draw_up_to(2, face_down=True) | 1 hand = unseen(deck, 2)
        1 hand = deck.deal(hands=1, size=2, face_down=True)[0] | 1 hand = deck.draw(2, **{"face_down": True})
        2 hide = {"face" + "_down": True}; hand = deck.draw(2, **hide)
        .5 hand = deck.draw(2, face_down=len(table) > 1)
        1 hand = passed_on(deck, {f"face_{word}": True for word in ["down"]})
        .5 blind = param(True); hand = deck.draw(2, face_down=blind)
        1 hand = deck.draw(1) + deck.draw(face_down=True) | .5 hand = deck.draw(2, where=lambda c: True, face_down=True)
        .5 hand = Pile(); for down in [True, False]:;     hand += unseen(deck, 1, down)
    """,
    "secret": "3 1 in hand | 2 2 in hand | 2 sum(hand.value) % 2 == 0 | 1 distinct(hand) == 1 | 1 max(deck.value) > 2",
    "pile": """
        4 hand | 2 deck | 4 table | 1 table + hand | 1 (table if <secret> else table * 2) | .5 hand.copy()
        1 table.where(lambda c: c.value > 4 or <secret>) | .7 [table, table + Pile([7])][<secret>]
        .5 table + Pile({5: int(<secret>)}) | .5 (deck + hand) - hand | .3 Pile([card for card in hand])
    """,
    "card_key": """
        2 lambda c: c.value | 2 lambda c: 0 | 2 lambda c: c.value // 2 | 1 lambda c: c.value % 2
        1 lambda c: c.value * (<secret>) | .5 lambda c: (c.value == 4) == (<secret>)
    """,
    "pile_key": "2 lambda p: sum(p.value) | 1 len | 1 lambda p: 1 in p | .5 lambda p: sum(p.value) * (<secret>)",
    "extreme": "1 min | 1 max",
    "some": """
        3 combinations(<pile>, 1) | 1 combinations(<pile> + Pile([2]), 2) | 1 subsets(<pile>, size=1)
        1 subsets(<pile>, size=range(2)) | .7 [Pile([card]) for card in <pile>]
    """,
    "pick": """
        4 ! <extreme>(<pile>, key=<card_key>).value | 2 ! sorted(<pile>, key=<card_key>, reverse=<flag>)[0].value
        3 ! sum(<extreme>(<some>, key=<pile_key>).value) | 1 !! sum(sorted(<some>, key=<pile_key>)[-1].value)
        1 ! <extreme>((card for card in <pile>), key=<card_key>).value | 1 ! top_of(<pile>).value
        1 ! <extreme>([(card, 1) for card in <pile>], key=lambda pair: pair[1])[0].value
        1 ! unless(<secret>, <pile>) | .5 ! max(<extreme>(<pile>, key=<card_key>) + table, key=<card_key>).value
        1 sum(card.value for card in <pile>) | .5 sorted((<pile>).value)[0]
        .5 max((<pile>).value, key=lambda value: value % 2)
    """,
    "size": "4 0 | 1 [0] | 1 range(1) | 1 [0, 9] | .5 range(2) | 1 int(<secret>) | .5 len(table) - 2",
    "step": """
        8 n = <pick> | 1 n = <pick> if <secret> else 0 | 1 n = int(<secret> and <pick>) | .5 reveal(<pick> > 1)
        2 ! for some in combinations(<pile>, 1):;     n = sum(some.value)
        .5 ! for some in subsets(<pile>):;     n += 1
        1 ! for at, some in enumerate(subsets(<pile>, size=1)):;     n = sum(some.value);     break
        2 n = len(you.choose(subsets(<pile>, size=<size>))) | .5 n = len(you.choose(combinations(<pile>, 0)))
        1.5 ! n = Pile({8: int(<secret>)}).draw(refill=Pile({8: 2})).value
        1 ! n = len(Pile({8: int(<secret>)}).draw(2, refill=Pile([8, 8, 9])))
        1 ! spare = Pile({8: 1}); spare.put_on_top(Pile({8: int(<secret>)})); n = len(spare.draw(1))
        .7 ! spare = Pile([8, 9]); spare.put_on_top(Pile({9: int(<secret>)})); n = len(spare.draw(2))
        .5 ! n = len(hand.copy().draw_up_to(3, refill=deck.copy(), face_down=True))
        .3 ! for card in <pile>:;     n = card.value | .3 ! n = list(<pile>)[0].value | .3 ! n = roll(2)
    """,
    "statement": """
        6 <step> | 4 if <secret>:;     BODY | 1 if <secret>:;     BODY; else:;     BODY
        1 for @ in range(1 + (<secret>)):;     BODY | .7 @ = <secret>; while @:;     @ = False;     BODY
        .7 for @ in range(2):;     if @ == (<secret>):;         break;     BODY
        .7 @ = 0; if <secret>:;     @ = 1; if @:;     BODY | .5 if roll(2) == 1:;     BODY
        .3 @ = <secret>; if @:;     roll(2); n = <pick>; if not @:;     roll(2)
        .5 if you.choose([False, True]):;     BODY
    """,
    "guess": """
        5 right = you.choose([True, False]) == (<secret>) | 2 right = you.choose(range(2, 6)) == sum(hand.value)
        1 right = you.choose([1, 2, 3]) == min(deck.value)
        1.5 right = you.choose([4, 5]) == min(table, key=lambda c: 0).value
        1 right = you.choose([1, 2, 3]) == max(hand, key=lambda c: 0).value
        1 top = top_of(table); right = you.choose([4, 5]) == top.value and you.choose([True, False]) == (<secret>)
    """,
}


def picks(rng):
    composer = Composer(rng, _PICKS, events=4)
    deck = rng.choice([[1, 2, 3], [1, 1, 2, 3], [1, 1, 1, 2], [1, 2, 2, 3], [1, 1, 2, 2]])
    lines = ["you, n = Player('you'), 0", f"deck, table = Pile({deck}), Pile([4, 5])", *composer.lines("deal")]
    lines += composer.lines("statement", rng.choice([1, 1, 2])) + composer.lines("guess")
    return with_helpers(_HELPERS, [*lines, "you.maximize(right)", "ask('right', right)", "ask('n', n)"])
