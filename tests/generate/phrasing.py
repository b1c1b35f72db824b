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
