import math
from fractions import Fraction

import pytest

from deckodds.control import Control, OverBudget
from deckodds.errors import InputError, LimitError
from deckodds.solve import planner
from deckodds.solve.candidates import Candidate, Candidates
from deckodds.solve.planner import count_slices
from deckodds.solve.race import race
from deckodds.solve.solved import Counted
from tests.passes.models import compiled, tidied

PLAIN = frozenset(planner.PASSES)


def records(text, budget=5_000_000):
    control = Control()
    with control.allowing(budget):
        return count_slices(compiled(text), control, frozenset(), 1)


def slices(text):
    """Which questions are counted together, once the answers are seen to be those of plain listing."""
    program = compiled(text)
    assert planner.count(program, Control()).chances == planner.count(program, Control(), off=PLAIN).chances
    return sorted(sorted(record.chances) for record in records(text))


def test_questions_that_lump_differently_are_counted_apart():
    text = 'hand = grid(rank=[1, 2, 3], suit=[1, 2]).draw(3)\nask("a", sum(hand.rank))\nask("b", sum(hand.suit))'
    assert slices(text) == [[0], [1]]


def test_questions_about_one_play_are_counted_together():
    assert slices("""
        deck = Pile([1, 1, 2, 3, 4])
        total = 0
        while total < 5:
            total += deck.draw().value
        ask("total", total)
        ask("exact", total == 5)
        ask("left", len(deck))
    """) == [[0, 1, 2]]  # fmt: skip


def test_counters_do_not_cost_their_product():
    found = records("""
        counts = [0] * 6
        for _ in range(60):
            die = roll(6)
            counts = [n + (die == face) for face, n in enumerate(counts, 1)]
        for face in range(6):
            ask(f"face {face}", counts[face])
    """)
    assert [record.chances[face][60] for record in found for face in record.chances] == [Fraction(1, 6**60)] * 6


def test_a_given_shapes_every_slice():
    text = """
        hand = grid(rank=[1, 2, 3], suit=[1, 2], size=[1, 2]).draw(2)
        ask("a", sum(hand.rank))
        given(hand.count(rank=1, suit=1) > 0)
        ask("b", sum(hand.size))
    """
    assert slices(text) == [[0], [1]]


def test_an_error_that_no_question_depends_on_is_reported():
    text = 'deck = Pile([1, 2, 3])\nspare = 1 / (roll(3) - 1)\nask("a", deck.draw().value)\nask("b", roll(2))'
    with pytest.raises(InputError, match="zero"):
        records(text)


def test_checks_pass_before_any_slice_relies_on_them():
    text = 'deck = Pile([1, 2])\nask("a", deck.draw(roll(3)).count(1))\nask("b", Pile([3, 4]).draw(roll(2)).count(3))'
    with pytest.raises(InputError, match="cannot draw 3"):
        records(text)


GROWING = """
deck = Pile({{"a": 3, "b": 2, "c": 3}})
hand = first = deck.draw(2)
for turn in range(3):
    deck.draw()
    hand = hand + deck.draw()
    ask(f"turn {{turn}}", {question})
"""


@pytest.mark.parametrize(
    "question", ['hand.count("a") >= 2 and "b" in hand', "groups(hand.name)", '2 * hand.count("a") - hand.count("b")']
)
def test_a_question_of_a_growing_hand_is_counted_once(question):
    text = GROWING.format(question=question)
    assert slices(text) == [[0, 1, 2]]
    assert len(records(text)[0].program.questions) == 1


@pytest.mark.parametrize("question", ['hand.count("a") + first.count("a")', '(hand.count("a"), "b" in first)'])
def test_hands_that_are_read_apart_are_not_joined(question):
    text = GROWING.format(question=question)
    assert sorted(question for together in slices(text) for question in together) == [0, 1, 2]


def test_a_hopeless_count_is_given_up_before_it_starts():
    program = compiled('ask("q", sum(a * b % 7 == 1 for a, b in combinations(Pile(range(80)).draw(14).value, 2)))')
    control = Control()
    with pytest.raises(OverBudget), control.allowing(5_000_000):
        planner.count(program, control, off=frozenset({"lump"}))
    assert control.work < 100_000


def test_the_best_hold_at_video_poker():
    (record,) = records("""
        deck = standard()
        hand = deck.take("TS", "JS", "QS", "KS", "KD")
        you = Player("you")
        out = you.choose(subsets(hand))
        best = poker(hand - out + deck.draw(len(out))).category == "straight flush"
        you.maximize(best)
        ask("straight flush", best)
    """)
    assert record.chances[0][True] == Fraction(2, 47)


def candidate(name, work, log, error=None, known=False):
    """A way that spends this much work, in small steps, and then answers or fails."""

    def run(control):
        log.append(name)
        for _ in range(work // 10_000):
            control.spend(10_000)
        if error:
            raise error
        return Counted(({name: Fraction(1)},))

    return Candidate(name, None, run, work=work if known else 0)


def winner(first, scan=None, native=None, budget=math.inf):
    candidates = Candidates(tidied('ask("q", roll(2))'), frozenset(), 1)
    vars(candidates).update(first=first, listing=first, scan=scan, enumeration=native, graph=None)
    control = Control()
    with control.allowing(budget):
        return race(candidates, control)[0].method, control.work


def test_a_quick_count_never_starts_a_rival():
    log = []
    assert winner(candidate("list", 50_000, log), scan=candidate("scan", 0, log)) == ("list", 50_000)
    assert log == ["list"]


def test_a_cheaper_rival_overtakes():
    method, work = winner(candidate("list", 10**8, []), scan=candidate("scan", 100_000, []))
    assert method == "scan"
    assert work < 500_000


def test_the_first_way_is_never_started_again():
    log = []
    method, work = winner(candidate("list", 2_000_000, log), scan=candidate("scan", 10**8, log))
    assert (method, log.count("list")) == ("list", 1)
    assert work < 3_500_000


def test_the_answer_comes_where_native_code_fails():
    log = []
    native = candidate("enumerate", 300_000, log, LimitError("no native code"), known=True)
    assert winner(candidate("list", 2_000_000, log), native=native)[0] == "list"
    assert log == ["list", "enumerate"]


def test_another_way_follows_one_that_runs_out_of_memory():
    assert winner(candidate("list", 0, [], LimitError("no memory")), scan=candidate("scan", 10**6, []))[0] == "scan"


def test_rivals_stay_within_the_budget():
    with pytest.raises(OverBudget):
        winner(candidate("list", 10**8, []), native=candidate("enumerate", 2_000_000, [], known=True), budget=1_500_000)
