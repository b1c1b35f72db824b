"""Five whole games in plain Python, each written for speed. Each plays once, and answers its model's questions."""

from random import randrange, sample, shuffle

CLUBS, DIAMONDS, HEARTS, SPADES = range(4)
STANDARD = [(rank, suit) for rank in range(2, 15) for suit in range(4)]
Answers = dict[str, int]

# Copper, Silver, Gold, Estate, Duchy, Province and smithY
COINS = {"C": 1, "S": 2, "G": 3, "E": 0, "D": 0, "P": 0, "Y": 0}


def dominion_two_bots() -> Answers:
    supply = {"C": 46, "S": 40, "G": 30, "E": 8, "D": 8, "P": 8, "Y": 10}
    decks, discards = [list("CCCCCCCEEE") for _ in range(2)], [[], []]
    shuffle(decks[0])
    shuffle(decks[1])
    points, turns, wants_smithy, seat = [3, 3], [0, 0], [False, True], randrange(2)

    def draw(count):
        drawn = []
        for _ in range(count):
            if not decks[seat]:
                decks[seat], discards[seat] = discards[seat], []
                shuffle(decks[seat])
                if not decks[seat]:
                    break
            drawn.append(decks[seat].pop())
        return drawn

    while supply["P"] and list(supply.values()).count(0) < 3:
        turns[seat] += 1
        hand = draw(5)
        if "Y" in hand:
            hand += draw(3)
        coins, buy = sum(COINS[card] for card in hand), None
        if coins >= 8:
            buy = "P"
            points[seat] += 6
        elif coins >= 5 and supply["P"] <= 4 and supply["D"]:
            buy = "D"
            points[seat] += 3
        elif coins >= 2 and supply["P"] <= 2 and supply["E"]:
            buy = "E"
            points[seat] += 1
        elif coins >= 6 and supply["G"]:
            buy = "G"
        elif coins >= 4 and wants_smithy[seat]:
            buy, wants_smithy[seat] = "Y", False
        elif coins >= 3 and supply["S"]:
            buy = "S"
        if buy:
            supply[buy] -= 1
            hand.append(buy)
        discards[seat] += hand
        seat = 1 - seat
    money, smithy = (points[0], -turns[0]), (points[1], -turns[1])
    return {"Smithy wins": smithy > money, "a tie": smithy == money, "turns": max(turns)}


# The mana value, and the red and green symbols
SPELLS = {
    "Bolt": (1, 1, 0),
    "Bear": (2, 0, 1),
    "Raider": (3, 2, 0),
    "Troll": (4, 0, 2),
    "Dragon": (5, 2, 0),
    "Wurm": (6, 0, 2),
}
COPIES = {"M": 10, "F": 10, "T": 4, "Bolt": 8, "Bear": 8, "Raider": 8, "Troll": 6, "Dragon": 4, "Wurm": 2}
LIBRARY = [name for name, copies in COPIES.items() for _ in range(copies)]


def magic_goldfish() -> Answers:
    for mulligans in range(3):  # noqa: B007
        top = sample(LIBRARY, 12)
        lands = sorted(card for card in top[:7] if card not in SPELLS)
        spells = sorted(SPELLS[card] for card in top[:7] if card in SPELLS)
        if 2 <= len(lands) <= 5:
            break
    for _ in range(mulligans):
        lands.pop(0) if len(lands) > len(spells) else spells.pop()
    in_play, spent = {"M": 0, "F": 0, "T": 0}, []
    for turn in range(1, 7):
        if turn > 1:
            card = top[5 + turn]
            spells.append(SPELLS[card]) if card in SPELLS else lands.append(card)
        if lands:
            land = "T" if "T" in lands else min(lands, key=lambda name: (in_play[name], name))
            lands.remove(land)
            in_play[land] += 1
        mountains, forests, duals, used = in_play["M"], in_play["F"], in_play["T"], 0
        for spell in sorted(spells, reverse=True):
            value, red, green = spell
            if mountains + forests + duals < value or mountains + duals < red or forests + duals < green:
                continue
            tapped = min(mountains, red)
            mountains -= tapped
            duals -= red - tapped
            tapped = min(forests, green)
            forests -= tapped
            duals -= green - tapped
            generic = value - red - green
            tapped = min(forests, generic)
            forests -= tapped
            generic -= tapped
            tapped = min(mountains, generic)
            mountains -= tapped
            duals -= generic - tapped
            spells.remove(spell)
            used += value
        spent.append(used)
    return {
        "mulligans": mulligans,
        "six land drops": sum(in_play.values()) == 6,
        "all mana used on turns 2 to 4": spent[1:4] == [2, 3, 4],
        "mana spent": sum(spent),
    }


TWO_OF_CLUBS, QUEEN_OF_SPADES = (2, CLUBS), (12, SPADES)


def penalty(card) -> int:
    return 13 if card == QUEEN_OF_SPADES else int(card[1] == HEARTS)


def hearts_hand() -> Answers:
    deck = STANDARD[:]
    shuffle(deck)
    hands = [sorted(deck[seat::4]) for seat in range(4)]
    leader = next(seat for seat in range(4) if TWO_OF_CLUBS in hands[seat])
    points, broken, has_queen = [0] * 4, False, False
    for _ in range(13):
        trick, best = [], None
        for offset in range(4):
            seat = (leader + offset) % 4
            hand = hands[seat]
            if offset == 0:
                card = next((c for c in hand if broken or c[1] != HEARTS), hand[0])
            else:
                following = [c for c in hand if c[1] == best[1]]
                if seat:
                    card = (following or hand)[0]
                elif not following:
                    card = max(hand, key=lambda c: (penalty(c), c))
                else:
                    card = ([c for c in following if c < best] or following[:1])[-1]
            hand.remove(card)
            trick.append(card)
            broken = broken or card[1] == HEARTS
            if offset == 0 or (card[1] == best[1] and card > best):
                best, winner = card, seat
        leader = winner
        points[winner] += sum(map(penalty, trick))
        has_queen = has_queen or (winner == 0 and QUEEN_OF_SPADES in trick)
    moon = 26 in points
    if moon:
        points = [26 - each for each in points]
    return {
        "South's points": points[0],
        "South takes the queen": has_queen,
        "South alone has the lowest score": points[0] < min(points[1:]),
        "someone shoots the moon": moon,
    }


def crazy_eights() -> Answers:
    stock = STANDARD[:]
    shuffle(stock)
    hands = [[stock.pop() for _ in range(5)] for _ in range(3)]
    top = stock.pop()
    suit, discards, drawn, winner, turns = top[1], [], 0, None, 0
    while winner is None and turns < 300:
        seat = turns % 3
        hand = hands[seat]
        turns += 1
        eights = [c for c in hand if c[0] == 8]
        others = [c for c in hand if c[0] != 8 and (c[1] == suit or c[0] == top[0])]
        options = (others or eights) if seat == 0 else (eights or others)
        if options:
            card = max(options)
            hand.remove(card)
            discards.append(top)
            top, suit = card, card[1]
            if card[0] == 8:
                suit = max(range(4), key=[c[1] for c in hand].count)
            if not hand:
                winner = seat
        else:
            if not stock:
                stock, discards = discards, []
                shuffle(stock)
            if stock:
                hand.append(stock.pop())
                drawn += 1
    return {"Ann wins": winner == 0, "Bob wins": winner == 1, "turns": turns, "cards drawn": drawn}


def golf_solitaire() -> Answers:
    deck = list(range(13)) * 4
    shuffle(deck)
    columns, left = [deck[n * 5 : n * 5 + 5] for n in range(7)], 35
    for top in deck[35:]:
        while True:
            best = None
            for column in columns:
                if column and abs(column[-1] - top) in (1, 12) and (best is None or len(column) > len(best)):
                    best = column
            if best is None:
                break
            top = best.pop()
            left -= 1
    return {"won": left == 0, "cards left": left}


GAMES = {game.__name__: game for game in (crazy_eights, dominion_two_bots, golf_solitaire, hearts_hand, magic_goldfish)}
