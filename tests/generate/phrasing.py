"""Models written as a rulebook would have them, which only a pass brings within reach, and near misses of each."""


def _lines(rng, form, **slots):
    """The form with one choice for each slot. A slot's choices are parted by `|`, and may hold later slots."""
    for name, choices in slots.items():
        form = form.replace(f"<{name}>", rng.choice(choices.split("|")).strip())
    return form.strip("\n").split("\n")


def scores(rng):
    """A running score that is added to the goal, and also compared."""
    form = """
you = Player('you')
upper, lower, turn = <start>, 0, 0
while turn < <turns> and you.choose(['go', 'stop']) == 'go':
    turn += 1
    die = roll(<sides>)
    if <test>:
        upper += <gain>
    else:
        <other>
total = <total>
you.maximize(total)
ask('total', total)
ask('q', <asked>)
"""
    return _lines(
        rng,
        form,
        start="0 | 0 | 4 | -2 | roll(2)",
        turns="2 | 3 | 3",
        sides="2 | 2 | 3",
        test="die > 1 | die > 1 | upper < 3 | you.choose([True, False]) | upper + lower > 2",
        gain="die | die | 2 * die | die - 2 | min(upper, 2) + 1 | lower + 1 | 3 if upper == 2 else 1",
        other="lower += die | lower -= 1 | upper = 0 | lower = upper | upper -= 1 | break | lower += 7",
        total="upper + <bonus> + lower | upper + <bonus> - turn | 2 * upper + <bonus> / 2 | <bonus> - lower",
        bonus="(5 if upper >= <n> else 0) | min(upper, <n>) | 3 * (upper == <n>) | 4 * (upper + lower > <n>)"
        "| -4 * (<n> < upper)",
        n="1 | 3 | 4 | 6",
        asked="turn | upper > 2 | upper | lower",
    )


def offers(rng):
    """A choice among the subsets that pass a test, with ties."""
    form = """
you = Player('you')
deck = <deck>
hand = <hand>
mana = roll(3)
picked = you.choose(<options>)
you.maximize(<goal>)
ask('picked', picked)
"""
    return _lines(
        rng,
        form,
        deck="Pile([1, 1, 2, 2, 10]) | Pile([3, 2, 2, 1])| cards(2, 'b', value=1) + cards(2, 'a', value=2) + Pile([2])",
        hand="deck.draw(3) | deck.draw(roll(3)) | dice(roll(3), 2) | deck.draw(2) + Pile([2])"
        "| deck.draw(2, face_down=True)",
        options="[s for s in <all> if <test>] | [s for s in <all> if <test>] | list(<all>)"
        "| [hand - s for s in <all> if <test>]"
        "| [t for t in [s for s in <all> if <test>] if len(t) < 3]",
        all="subsets(hand) | subsets(hand) | subsets(hand.where(value=[1, 2])) | subsets(hand, size=[0, 1])",
        test="sum(s.value) <= mana | len(s) != mana | distinct(s) < 2 | len(s) == 0 or max(s.value) > 1 | len(s) > 0",
        goal="0 | min(sum(picked.value), 2) | len(picked) == 1 | len(picked) == 2 | sum(picked.value) % 3"
        "| -len(picked)",
    )


def settled(rng):
    """Loops and branches that ranges may decide, and counted loops that nothing may read."""
    form = """
deck, n, flag = Pile([1, 1, 2, 3]), <start>, <flag>
hand = deck.draw(2)
for i in range(roll(3) - 1, <stop>):
    <step>
    if <test>:
        <then>
deck.put_on_bottom(hand)
ask('top', deck.draw(<count>))
ask('q', <asked>)
"""
    return _lines(
        rng,
        form,
        start="0 | 1 | -1 | roll(2)",
        flag="True | False",
        stop="2 | 3 | roll(2)",
        step="n += 1 | n -= 1 | n = n * 2 | n = 1 - n | deck.shuffle_in(hand); hand = deck.draw(2)"
        "| hand += deck.draw_up_to(1) | pass",
        test="n < 0 | n > 1 | n == 0 | flag | not flag | len(deck) < 2 | len(hand) == 2 | i == 1 | chance(0.5)",
        then="flag = not flag | flag = False | n = -3 | break | continue | n += 2 | hand -= hand.where(1) | n = 2 // n",
        count="1 | 1 | 2 | 3",
        asked="n | flag | n >= 0 | len(deck) | 1 | (n, flag)",
    )


def tails(rng):
    """A growing list of which mostly only the end is read."""
    form = """
seen, n = <start>, 0
while n < <turns> and <going>:
    n += 1
    <step>
ask('q', <asked>)
"""
    return _lines(
        rng,
        form,
        start="[1] | [1, 2] | [roll(2)] | [2] * roll(3)",
        turns="3 | 4",
        going="seen[-2:] != [2, 2] | sum(seen[-3:]) < 5 | (len(seen) < 2 or seen[-1] != seen[-2]) | chance(0.5)"
        "| seen[-1] < 3 | seen[-3:-1] != [1, 1]",
        step="seen.append(roll(2)) | seen.append(roll(2)) | seen += [roll(2), n] | seen = seen + [1] * (roll(3) - 1)"
        "| seen = seen + [2] if chance(0.5) else [n] | seen = [roll(2)] + seen | seen = seen[-2:] + [roll(2)]",
        asked="len(seen) | len(seen) | seen[-1] | seen[-2:] | (n, seen[-4:]) | seen[0] | seen[-2] | n | sum(seen)",
    )


def flags(rng):
    """A loop that goes on after its answer is settled."""
    form = """
deck, ok, last, n = Pile([1, 1, 2, 2, 3]), <flag>, 0, 0
<loop>:
    card = <card>
    <step>
    last, n = card, n + 1
ask('q', <asked>)
"""
    return _lines(
        rng,
        form,
        flag="True | True | False",
        loop="for _ in range(3) | for _ in range(4) | for _ in range(roll(3) + 1) | for _ in range(roll(2) * 3)"
        "| while n < 4 and last < 3",
        card="deck.draw().value | deck.draw().value | roll(2)",
        step="ok = ok and card >= last | ok = ok or card == last | ok = ok and card != n | ok = not ok or card > 1"
        "| ok = ok and chance(0.5) | ok = False if card < last else ok | ok = ok and 2 // (card - last + 1) > 0",
        asked="ok | ok | not ok | n if ok else 0 | ok and last > 1 | (ok, last) | ok and len(deck) > 1",
    )


def narrowed(rng):
    """Conditions that few hands pass, and a card that others are matched against."""
    form = """
deck = <deck>
<deal>
given(<first>)
<between>
given(<second>)
ask('q', <asked>)
"""
    return _lines(
        rng,
        form,
        deck="Pile(range(1, 7)) | Pile(range(1, 7)) | Pile([1, 1, 2, 2, 3, 4, 4])",
        deal="a, b = deck.draw(2), deck.draw(1) | b, a = deck.draw(1), deck.draw(2)"
        "| b = deck.draw(1); left = deck.copy(); a = deck.draw(2); given(len(left.where(2)) > 0)",
        first="sum(a.value) <= 3 | a in [Pile([1, 2]), Pile([4, 2]), Pile([1, 1])] | a == Pile([3, 4]) | 1 in a"
        "| max(a.value) < 4 and 1 in a | sum(a.value) > 20",
        between="pass | pass | b += deck.draw(1) | x = 1 // (sum(a.value) - 6) | ask('r', len(deck.where(4)))",
        second="True | b == Pile([4]) | min(b.value) == 1 | sum(b.value) > min(a.value) | deck.draw().value > 1",
        asked="a | (a, b) | deck.draw() | deck | sum(b.value) | deck.draw(2).count(4)",
    )
