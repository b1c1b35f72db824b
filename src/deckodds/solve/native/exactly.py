"""Solves a graph without cycles exactly, in whole numbers of several words over one shared denominator.

Every division is checked. Where one would leave a remainder, the denominator and all the numbers so far are multiplied
by what it lacks. So options are compared exactly, and ties are true ties.
"""

import math
from fractions import Fraction

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.expansion import Kind
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD
from deckodds.backends.llvm.routine import Plain, Region, Routine, Words
from deckodds.solve.native.graph import NEW_RANK, Graph, View
from deckodds.solve.native.ordering import STEPS_PER_CALL, STEPS_PER_WORK
from deckodds.solve.native.tables import Declined

_SPARE_BITS = 2
_LARGEST_LEAP = 1 << 32


class TooFine(Declined):
    """The denominator has more words than the caller wanted."""


class Numbers:
    """One for each position of a graph, in two's complement."""

    def __init__(self, graph: Graph, most_words: int) -> None:
        self.graph, self.most_words = graph, most_words
        self.denominator = self.words = 1
        self.scale_of_gains = graph.amounts.scale
        graph.control.make_room(len(graph) * WORD)
        self.region = Region(len(graph) * WORD)
        self.largest = 0
        """No number's highest word is further from 0."""
        self._last_total = self._leap = 1

    def __getitem__(self, position: int) -> Fraction:
        size = self.words * WORD
        top = int.from_bytes(self.region.bytes[position * size : (position + 1) * size], "little", signed=True)
        return Fraction(top, self.denominator * self.scale_of_gains)

    def spelt(self, *numbers: int) -> Region:
        return Region.of(b"".join(number.to_bytes(self.words * WORD, "little", signed=True) for number in numbers))

    def spend(self, steps: int, doing: str, share: float) -> None:
        self.graph.control.spend(1 + steps * (2 + self.words) // (3 * STEPS_PER_WORK))
        self.graph.control.report(doing, share)

    def mend(self, sum: Region, total: int, count: int) -> None:
        """Rescales the first `count` numbers, so that this sum of them can be divided and the result held."""
        whole = int.from_bytes(sum.bytes[: (self.words + 1) * WORD], "little", signed=True)
        factor = total // math.gcd(whole, total)
        if factor > 1:  # Dice ask for the same factor again and again, and each time costs a pass.
            again = total == self._last_total and (total * self._leap) ** 2 < _LARGEST_LEAP
            self._leap = self._leap * total if again else self._leap if total == self._last_total else 1
            self._last_total, factor = total, factor * self._leap if factor < _LARGEST_LEAP else factor
        self.scale(factor, count, max(abs(whole) // total + 1, self.largest + 1 << 64 * (self.words - 1)))

    def scale(self, factor: int, count: int, largest: int) -> None:
        self.denominator *= factor
        bits = max(largest * factor, self.denominator).bit_length() + _SPARE_BITS
        words, control = max(self.words, -(-bits // 64)), self.graph.control
        if words > self.most_words:
            raise TooFine("the fractions are too long for native code")
        if words > self.words:
            control.make_room(len(self.graph) * WORD * (words - self.words))
            self.region.fit(len(self.graph) * WORD * words)
        self.largest, some = 0, 1 + STEPS_PER_CALL // words
        for end in range(count, 0, -some):
            (self.largest,) = _scale(self.region, max(end - some, 0), end, self.words, words, factor, self.largest)
            control.spend(1 + min(some, end) * words // (4 * STEPS_PER_WORK))
        self.words = words


def payoffs(graph: Graph, most_words: int) -> Numbers:
    """What each state is worth. The options that best play takes are marked."""
    numbers, view, at = Numbers(graph, most_words), graph.view(), 0
    while at < len(graph):
        units, room = numbers.spelt(numbers.denominator, -numbers.denominator), Region(2 * (numbers.words + 1) * WORD)
        at, steps, total, numbers.largest = _back_up(
            view, numbers.region, numbers.words, units, room, len(graph), at, 0, 0, numbers.largest
        )
        numbers.spend(steps, "finding best play", at / len(graph))
        if total:
            numbers.mend(room, total, at)
    return numbers


def visits(graph: Graph, start: int, most_words: int, every_state: bool) -> Numbers:
    """How often a play from this position is expected to come to each leaf, or to every state."""
    numbers, view, at = Numbers(graph, most_words), graph.view(), start + 1
    numbers.region.bytes[start * WORD] = 1
    leaves = sum(1 for _ in graph.every(Kind.LEAF))
    most = 1 + sum(1 for _ in graph.every(Kind.SUM)) * leaves
    while at > leaves:
        room = Region(2 * (numbers.words + 1) * WORD)
        at, steps, total = _push(view, numbers.region, numbers.words, room, leaves, at, 0, 0)
        numbers.spend(steps, "counting", 1 - at / len(graph))
        if total:
            numbers.largest = numbers.denominator * most >> 64 * (numbers.words - 1)
            numbers.mend(room, total, start + 1 if every_state else at)
    return numbers


def _sign(word: Int) -> Int:
    return word.raw("ashr", 63)


def _add_product(code: Plain, sum: Words, number: Words, words: Int, factor: Int) -> Int:
    """Adds to the low words of a sum, and gives what is left for the next."""
    carry = Cell(code, 0)
    with code.loop(words) as n:
        sum[n], high = code.product(number[n], factor, sum[n], carry.get())
        carry.set(high)
    return carry.get() - (_sign(number[words - 1]) & factor)


def _divide(code: Plain, quotient: Words, sum: Words, words: Int, total: Int) -> Int:
    """Whether a sum, which has one more word, gives a whole quotient that fits.

    It is multiplied by the divisor's inverse, word by word. A result that fits can only be the true quotient.
    """
    twos = Int(code, code.call("i64", "llvm.cttz.i64", ("i64", total), ("i1", 0)))
    odd = total >> twos
    inverse = odd * 3 ^ 2
    for _ in range(4):
        inverse *= code.int(2) - odd * inverse
    borrow, below, last = Cell(code, 0), Cell(code, 0), Cell(code, 0)
    with code.loop(words + 1) as n:
        above = (n < words).choose(sum[n + 1], _sign(sum[n]))
        word = Int(code, code.intrinsic("fshr", "i64", above, sum[n], twos))
        below.set(last.get())
        last.set((word - borrow.get()) * inverse)
        borrow.set(code.product(last.get(), odd)[1] + word.compare("ult", borrow.get()))
        with code.when(n < words):
            quotient[n] = last.get()
    return (sum[0] & (code.int(1) << twos) - 1).equals(0) & last.get().equals(_sign(below.get()))


def _clear(code: Plain, number: Words, words: Int) -> None:
    with code.loop(words) as n:
        number[n] = 0


def _compare(code: Plain, first: Words, second: Words, words: Int) -> Int:
    """The sign of the difference of two sums."""
    sign = Cell(code, 0)
    with code.loop(words) as n:
        sign.set(first[n].equals(second[n]).choose(sign.get(), first[n].compare("ult", second[n]).choose(-1, 1)))
    return first[words].equals(second[words]).choose(sign.get(), (first[words] < second[words]).choose(-1, 1))


@Routine
def _back_up(
    code: Plain,
    graph: View,
    values: Words,
    words: Int,
    units: Words,
    sum: Words,
    end: Int,
    at: Cell,
    steps: Cell,
    stuck: Cell,
    largest: Cell,
) -> None:
    """Stops where a sum cannot be divided, and leaves the divisor in `stuck`."""

    def add(to: Words, target: Int, gain: Int, weight: Int) -> None:
        to[words] += _add_product(code, to, values.after(target * words), words, weight)
        with code.when(gain):
            unit = units.after((gain < 0).choose(words, 0))
            to[words] += _add_product(code, to, unit, words, gain.max(-gain) * weight)
        steps.add(1)

    with code.forever() as until:
        position = at.get()
        until((position >= end) | (steps.get() * words > STEPS_PER_CALL))
        kind, total = graph.kind(position), Cell(code, 0)
        _clear(code, sum, words + 1)
        with code.when(kind <= Kind.SUM.value), graph.steps(position) as step:
            add(sum, step.target, step.gain, step.weight)
            total.add(kind.equals(Kind.SUM.value).choose(0, step.weight))
        with code.when(kind >= Kind.MOST.value):
            option, winner, ties = sum.after(words + 1), Cell(code, -1), Cell(code, 0)
            with graph.steps(position) as step:
                _clear(code, option, words + 1)
                add(option, step.target, step.gain, code.int(1))
                lead = _compare(code, option, sum, words) * kind.equals(Kind.MOST.value).choose(1, -1)
                ties.set((step.label & NEW_RANK).choose(0, ties.get()))
                with code.when((lead > 0) | (winner.get() < 0)):
                    winner.set(step.number)
                    ties.set(1)
                    with code.loop(words + 1) as n:
                        sum[n] = option[n]
                graph.mark(step, winner.get().equals(step.number) | (lead.equals(0) & (ties.get() > 0)))
            with graph.steps(position) as step, code.when(step.number < winner.get()):
                graph.mark(step, code.int(0))
        value = values.after(position * words)
        with code.when(~_divide(code, value, sum, words, total.get().max(1)), rare=True):
            stuck.set(total.get().max(1))
        until(stuck.get())
        top = value[words - 1]
        largest.set(largest.get().max(top ^ _sign(top)))
        at.add(1)


@Routine
def _push(
    code: Plain, graph: View, values: Words, words: Int, sum: Words, leaves: Int, at: Cell, steps: Cell, stuck: Cell
) -> None:
    """Hands on the number of each position below `at`, from the top. It stops as `_back_up` does."""
    share = sum.after(words + 1)
    with code.forever() as until:
        position = at.get() - 1
        until((position < leaves) | (steps.get() * words > STEPS_PER_CALL))
        total = Cell(code, 0)
        with code.when(graph.kind(position).equals(Kind.CHANCE.value)), graph.steps(position) as step:
            total.add(step.weight)
        with code.loop(words) as n:
            sum[n] = values[position * words + n]
        with code.when(~_divide(code, share, sum, words, total.get().max(1)), rare=True):
            stuck.set(total.get().max(1))
        until(stuck.get())
        with graph.steps(position) as step:
            _add_product(code, values.after(step.target * words), share, words, step.weight)
            steps.add(1)
        at.add(-1)


@Routine
def _scale(code: Plain, values: Words, first: Int, end: Int, old: Int, new: Int, factor: Int, largest: Cell) -> None:
    """In place. It goes from the end, since the numbers may be getting longer."""
    with code.loop(end - first) as back:
        position = end - back - 1
        number, before = values.after(position * new), values.after(position * old)
        with code.when(new > old):
            sign = _sign(before[old - 1])
            with code.loop(new) as down:
                n = new - down - 1
                number[n] = (n < old).choose(before[n], sign)
        carry = Cell(code, 0)
        with code.loop(new) as n:
            number[n], high = code.product(number[n], factor, carry.get())
            carry.set(high)
        top = number[new - 1]
        largest.set(largest.get().max(top ^ _sign(top)))
