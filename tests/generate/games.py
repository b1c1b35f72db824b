"""Models shaped for stacked piles, loops that return to a state, best play and face-down cards."""

from tests.generate.decks import any_deck
from tests.generate.shapes import Looker
from tests.generate.statements import indented


def _start(rng, low, high):
    looker = Looker(rng, any_deck(rng, rng.randint(low, high)), events=0)
    return looker, [f"deck = {looker.deck.source}"]


def _steps(looker, table, count, hand="hand"):
    """Lines from forms in which `;` breaks the line, `{P}` is a test of the hand and `{X}` a number seen in it."""
    text = "\n".join(looker.one_of(table) for _ in range(count))
    while "{P}" in text:
        text = text.replace("{P}", looker.test(hand), 1)
    while "{X}" in text:
        text = text.replace("{X}", looker.fold(hand), 1)
    return text.replace("; ", "\n").split("\n")


def stack(rng):
    looker, lines = _start(rng, 4, 6)
    lines += ["hand, heap = deck.draw(2), Pile()", *_steps(looker, _STACKING, rng.randint(2, 5))]
    return lines + _steps(looker, _STACK_ENDINGS, 1)


_STACKING = """
    2 deck.put_on_top(hand) | 2 deck.put_on_bottom(hand) | 1 deck.put_on_top(hand.take(hand.where(<T>=<word>)))
    1 deck.put_on_bottom(hand.draw_up_to(1)) | 1 deck.put_on_top(hand.draw_up_to(1)) | 1 heap.put_on_top(hand)
    1 heap.put_on_bottom(deck.draw_up_to(1)) | .5 deck.put_on_top(heap) | .5 hand.put_on_bottom(deck)
    2 hand += deck.draw_up_to(<few>) | 1 hand += deck.draw_up_to(3, refill=heap) | .5 hand += deck.draw(refill=heap)
    .5 hand += deck.draw_up_to(1, <T>=<word>) | .3 deck.shuffle() | .3 deck += heap | .3 deck -= Pile()
    .5 heap += hand
    .3 deck.shuffle_in(heap) | .3 deck = deck.copy() | .3 deck = deck + heap | .3 deck, heap = heap, deck
    1 if {P}:;     deck.put_on_top(hand) | .5 if {P}:;     deck.shuffle() | .3 if <name> in deck:;     deck.take(<name>)
    1 for card in hand:;     deck.put_on_bottom(card); hand = Pile()
    .5 for card in hand:;     if card.<N> > <number>:;         deck.put_on_top(card)
    .7 for _ in range(roll(2)):;     deck.put_on_bottom(deck.draw_up_to(1))
"""
_STACK_ENDINGS = """
    2 ask("top", deck.draw_up_to(<few>)) | 2 ask("two", [sum(deck.draw_up_to(n).<N>) for n in [1, 2]])
    1 ask("refilled", (deck.draw_up_to(3, refill=heap).count(<T>=<word>), len(heap), {X}))
    1 seen = []; for card in deck:;     seen.append(card.<N>);     if len(seen) == 2:;         break; ask("order", seen)
    .5 ask("sizes", (len(deck), len(hand), deck == heap, sum(deck.<N>)))
"""


def cycle(rng):
    looker, lines = _start(rng, 3, 6)
    lines += ["hand, heap = deck.draw(2), Pile()", "n, again = 0, False"]
    lines += _steps(looker, _CYCLE_HEADS, 1) + indented(_steps(looker, _CYCLE_STEPS, rng.randint(1, 2)))
    return lines + _steps(looker, _CYCLE_ENDINGS, 1)


_CYCLE_HEADS = """
    3 while {P}:;     deck += hand;     hand = deck.draw_up_to(2) | 2 while chance(<odds>):
    1 while roll(3) > n % 2 + 1:
    1 while True:;     if {P} or chance(0.5):;         break | 1 for _ in range(<long>):
    1 while -2 < n < 2:;     n += 1 if chance(<odds>) else -1
"""
_CYCLE_STEPS = """
    2 again = True | 1 again = not again | 2 n = (n + roll(2)) % 3 | 1 n = min(n + 1, 2) | .3 n += 1
    1 deck.shuffle_in(hand); hand = deck.draw_up_to(2) | 1 deck += hand.draw_up_to(1); hand += deck.draw_up_to(1)
    1 heap.shuffle_in(hand); hand = deck.draw_up_to(2, refill=heap) | .5 given({P} or chance(0.5))
    .5 deck.put_on_bottom(hand); hand = deck.draw_up_to(1) | .5 if {P}:;     continue | .5 if again and {P}:;     break
    .5 while roll(2) == 1:;     again = not again | .5 if not again:;     ask("first", {X}); again = True
"""
_CYCLE_ENDINGS = """
    2 ask("q", (n, again, {X})) | 1 ask("n", n); ask("p", {P}) | 1 ask("again", again); ask("next", deck.draw_up_to(1))
    1 given({P}); ask("again", again)
"""


def choices(rng):
    """Everything is face up. Goals are coarse, so ties are common, and the questions see how they were broken."""
    looker, lines = _start(rng, 4, 6)
    players = ["a", "b", "c"][: rng.choice([1, 1, 2, 2, 3])]
    lines += [f"{player} = Player({player!r})" for player in players]
    lines += ["hand, heap, n = deck.draw(2), Pile(), 0", *_steps(looker, "9 pass | 1 given({P})", 1)]
    for _ in range(rng.randint(1, 3)):
        who = rng.choice(players) if rng.random() < 0.85 else f"({players[0]} if len(hand) % 2 else {players[-1]})"
        lines += _steps(looker, _MOVES.replace("WHO", who), 1)
    return lines + _goals(looker, players, _GOALS) + _steps(looker, _CHOICE_ENDINGS, 1)


def _goals(looker, players, table):
    (shared,) = _steps(looker, table, 1)
    goals = [looker.rng.choice([shared, *_steps(looker, table, 1)]) for _ in players]
    verbs = looker.rng.choices(["maximize", "minimize"], k=len(players))
    return [f"{player}.{verb}({goal})" for player, verb, goal in zip(players, verbs, goals, strict=True)]


_MOVES = """
    2 if WHO.choose([False, True]):;     hand += deck.draw_up_to(1) | 1 n += WHO.choose([2, 0, 1, 0]) * roll(2)
    1 if WHO.choose(["hit", "stay"] if {P} else ["stay"]) == "hit":;     hand = deck.draw_up_to(2)
    2 out = WHO.choose(subsets(hand)); hand -= out; heap += out; hand += deck.draw_up_to(len(out))
    1 heap += hand.take(WHO.choose(subsets(hand, size=range(0, 2)))) | .5 hand += WHO.choose(subsets(deck, size=<few>))
    .5 hand += deck.take(WHO.choose(subsets(deck, size=range(1, 3))))
    2 if hand:;     card = WHO.choose(hand);     hand -= card;     heap += card | 1 hand += deck.take(WHO.choose(deck))
    1 hand += deck.draw_up_to(WHO.choose(range(3))) | .5 n += WHO.choose(range(len(hand), -1, -1))
    1 n += WHO.choose([<word>, <word>]) in deck.draw_up_to(1).<T> | .5 n += WHO.choose(sorted(hand.<N>) + [0])
    .5 hand = WHO.choose([hand.copy(), deck.copy()]) | .5 n += WHO.choose([(1, 0), (0, 2)])[roll(2) - 1]
    .5 n += WHO.choose([None, 1]) or roll(3) - 1 | .5 deck.put_on_top(hand.take(WHO.choose(subsets(hand))))
    1 while deck and len(hand) < 4 and WHO.choose(["stop", "go"]) == "go":;     hand += deck.draw()
    1 hand += deck.draw_up_to(1) | .1 n += 2 // WHO.choose([1, len(hand)])
"""
_GOALS = """
    3 {X} | 3 {P} | 1 n + {X} | 1 n % 2 | .5 0 | 1 -abs({X} - <level>) | 1 sum(heap.<N>) | .5 {X} / (len(hand) + 1)
    .5 len(heap) == 1 | .5 0.5 * n - {P}
"""
_CHOICE_ENDINGS = """
    2 ask("q", (n, {X})) | 1 ask("hand", hand); ask("n", n) | 1 ask("heap", heap.count(<T>=<word>)); ask("p", {P})
    1 ask("x", {X}); ask("size", len(heap)) | .5 if {P}:;     ask("heap", sum(heap.<N>)); ask("n", n)
"""


def duel(rng):
    """Choices inside a cycle. Every round may end the game, and the goals are opposed, so best play is unique."""
    looker, lines = _start(rng, 3, 4)
    players = ["a", "b"][: rng.randint(1, 2)]
    lines += [f"{player} = Player({player!r})" for player in players]
    lines += ["n, bold = 0, False", looker.fill("while -2 < n < 3 and chance(<odds>):")]
    for player in players:
        lines += indented(_steps(looker, _GAMBLES.replace("WHO", player), 1))
    goal = looker.one_of("2 n | 2 n >= 2 | 1 n % 2 | 1 abs(n) | 1 n - bold / 2")
    lines += [f"{player}.{verb}({goal})" for player, verb in zip(players, ["maximize", "minimize"], strict=False)]
    return [*lines, "ask('n', n)", "ask('bold', bold)"]


_GAMBLES = """
    2 if WHO.choose([False, True]):;     n += 2 if chance(<odds>) else -1;     bold = True
    1 n += WHO.choose([0, 1, -1]) * (roll(2) - 1) | 1 if WHO.choose(["stay", "reset"]) == "reset":;     n = roll(3) - 2
    1 if WHO.choose([True, False]):;     break; n += roll(3) - 2
    1 n += 1 if WHO.choose(deck).<N> >= deck.copy().draw().<N> else -1
    1 while WHO.choose([False, True]) and roll(2) == 1:;     n = (n + 1) % 3
"""


def hidden(rng):
    looker, lines = _start(rng, 3, 5)
    players = ["a", "b"][: rng.choice([1, 1, 2])]
    lines += [f"{player} = Player({player!r})" for player in players]
    lines += ["secret = deck.draw(face_down=True)", "hand, n = Pile(), 0"]
    for _ in range(rng.randint(1, 2)):
        lines += _steps(looker, _CLUES, rng.randint(1, 2))
        lines += _steps(looker, _GUESSES.replace("WHO", rng.choice(players)), 1)
    ending = "2 ask('n', n) | 1 ask('q', (n, secret.<N>)) | 1 ask('n', n); ask('x', {X})"
    return lines + _goals(looker, players, "5 n | 1 n > 0 | 1 n + {X} | 1 secret.<N> * n") + _steps(looker, ending, 1)


_CLUES = """
    2 hand += deck.draw_up_to(1) | 2 hand += deck.draw_up_to(<few>, face_down=True) | 1 deck.draw_up_to(1)
    1 reveal(secret.<N> <order> <number>) | 1 reveal(secret.<T>) | 1 reveal({P}) | 1 reveal({X}) | .4 reveal(hand)
    .3 reveal(secret) | .5 reveal(deck.count(<T>=<word>)) | .5 reveal((secret.<N> + roll(2)) % 2)
    1 deck.draw_up_to(1, <T>=<word>) | .5 deck.draw_up_to(1, where=lambda c: c.<N> > secret.<N>)
    .5 deck.draw_up_to(1, <T>=secret.<T>, face_down=True) | .5 roll(2 + (secret.<T> == <word>))
    .5 chance(0.25 if secret.<N> > <number> else 0.5) | .5 if secret.<T> == <word>:;     roll(2)
    .5 if secret.<N> > <number>:;     reveal(1); else:;     reveal(<few>)
    .5 if secret.<T> == <word>:;     reveal(True)
    .5 if secret.<N> > <number>:;     deck.draw_up_to(1, face_down=True)
    .5 if secret.<T> == <word>:;     deck.draw_up_to(1)
    .7 deck += secret; secret = deck.draw(face_down=True) | .5 deck.put_on_top(secret); deck.draw_up_to(2)
    .5 (hand + secret + deck).draw() | .5 (hand + secret).draw() | .3 max(deck + secret, key=lambda c: c.<N>)
    .5 while secret.<N> < max(deck.<N>, default=-9):;     deck += secret;     secret = deck.draw(face_down=True)
    .3 deck.draw_up_to(secret.<N> % 2) | .3 for card in hand:;     pass | .3 given(secret.<T> != <word> or {P})
"""
_GUESSES = """
    3 n += WHO.choose([<word>, <word>, <word>]) == secret.<T>
    2 n += WHO.choose([False, True]) == (secret.<N> > <number>)
    1 n -= abs(WHO.choose(range(<number>, <number> + 20, 7)) - secret.<N>)
    2 if WHO.choose(["keep", "swap"]) == "swap" and deck:;     secret = deck.draw(face_down=True); n += secret.<N>
    1 if WHO.choose([False, True]):;     reveal(secret.<N>);     n -= 0.25
    1 n += WHO.choose([0, 1, 2] if secret.<T> == <word> else [0, 1]) == secret.<N> % 2
    1 if secret.<N> > <number>:;     n += WHO.choose([0, 1]); else:;     n -= 2 * WHO.choose([0, 1])
    1 if secret.<T> == <word>:;     n += WHO.choose([0, 1]) == secret.<N> % 2
    1 if deck:;     n += WHO.choose(deck).<N> <order> secret.<N> | .5 n += WHO.choose([secret.<N>, 1]) % 2
    .5 n += sum(WHO.choose(subsets(hand)).<N>) <order> secret.<N>
    .5 n += (a if secret.<N> % 2 else WHO).choose([0, 1]) == (secret.<T> == <word>)
"""
