"""The running value of each kind of fold. A value holds no more than the rest of the deck can still make matter."""

import itertools
from collections.abc import Hashable, Sequence

from deckodds.ir.meaning import longest_run
from deckodds.ir.types import Value, zero
from deckodds.solve.folds.cells import Effect
from deckodds.solve.folds.fold import ENDLESS, Fold, Window
from deckodds.solve.folds.formula import Range

IMPOSSIBLE = object()
"""The running value of a deal that is not to be counted."""


class Runner:
    """One fold, on its way through one deck. No running value is None."""

    start: Value = 0
    filters = False
    """Whether the running value can become IMPOSSIBLE."""

    def __init__(self, fold: Fold, effects: Sequence[Effect], wanted: Range) -> None:
        self.fold = fold
        self.effects = effects
        """By step."""
        self.keys: list[Value] = [effect and effect[0] for effect in effects]
        self.last = max([at for at, effect in enumerate(effects) if effect], default=-1)
        self.low, self.high = wanted

    def step(self, value: Value, at: int, amount: int) -> Value:
        """The running value after step `at`, in which the fold met `amount` cards, or that much weight."""
        raise NotImplementedError

    def phase(self, at: int) -> Hashable:
        """Steps with the same phase do the same to a value. None is a phase of its own."""
        return None

    def final(self, value: Value) -> Value:
        """The fold's value, clamped to the range that is read."""
        return self.clamped(value)

    def is_decided(self, value: Value, at: int) -> bool:
        """Whether no step after this one can change the fold's value."""
        return at >= self.last

    def clamped(self, number: int) -> int:
        return int(self.low if number < self.low else self.high if number > self.high else number)

    def group_ends(self) -> dict[Value, int]:
        """The last step of each key, in the order of those steps."""
        ends = {effect[0]: at for at, effect in enumerate(self.effects) if effect}
        return dict(sorted(ends.items(), key=lambda item: item[1]))


class Sum(Runner):
    """Once past a bound of the range that is read, a sum that can never come back stays at the bound."""

    def __init__(self, fold: Fold, effects: Sequence[Effect], wanted: Range) -> None:
        super().__init__(fold, effects, wanted)
        steps = [(at, effect[1]) for at, effect in enumerate(effects) if effect]
        self.last_fall = max([at for at, weights in steps if min(weights) < 0], default=-1)
        self.last_rise = max([at for at, weights in steps if max(weights) > 0], default=-1)

    def step(self, value: int, at: int, amount: int) -> Value:
        value += amount
        if value > self.high and at >= self.last_fall:
            return self.high
        return self.low if value < self.low and at >= self.last_rise else value

    def is_decided(self, value: int, at: int) -> bool:
        can_fall = at < self.last_fall and (value > self.low or at < self.last_rise)
        can_rise = at < self.last_rise and value < self.high
        return not (can_fall or can_rise)


class _Timeless(Runner):
    def phase(self, at: int) -> Hashable:
        return 0


class _Rising(_Timeless):
    def is_decided(self, value: int, at: int) -> bool:
        return at >= self.last or value >= self.high


class Largest(_Rising):
    def step(self, value: int, at: int, amount: int) -> Value:
        return self.clamped(max(value, amount))


class Distinct(_Rising):
    def step(self, value: int, at: int, amount: int) -> Value:
        return value + 1 if amount and value < self.high else value


class Groups(_Timeless):
    start = ()

    def step(self, value: tuple[int, ...], at: int, amount: int) -> Value:
        return tuple(sorted((*value, amount), reverse=True)) if amount else value

    def final(self, value: Value) -> Value:
        return value


class Run(Runner):
    """(the longest run, the run that reaches this key), where the keys come in order."""

    start = (0, 0)

    def __init__(self, fold: Fold, effects: Sequence[Effect], wanted: Range) -> None:
        super().__init__(fold, effects, wanted)
        self.reach: dict[int, int] = {}
        """By step, how many more keys follow without a gap."""
        following, reach = None, 0
        for key, at in reversed(self.group_ends().items()):
            reach = reach + 1 if following in (key - 1, key + 1) else 0
            following, self.reach[at] = key, reach

    def step(self, value: tuple[int, int], at: int, amount: int) -> Value:
        best, run = value
        run = run + 1 if amount else 0
        if run > best:
            best = run
        if best >= self.high:
            return self.high, 0
        best = max(best, self.low)
        return best, run if run + self.reach[at] > best else 0

    def final(self, value: tuple[int, int]) -> Value:
        return self.clamped(value[0])

    def is_decided(self, value: tuple[int, int], at: int) -> bool:
        return at >= self.last or value[0] >= self.high


class ScatteredRun(Runner):
    """The keys that are present, where another fold decides their order."""

    start: frozenset[int] = frozenset()

    def step(self, value: frozenset[int], at: int, amount: int) -> Value:
        return value | {self.keys[at]} if amount else value

    def final(self, value: frozenset[int]) -> Value:
        return self.clamped(longest_run(value))


class _Windowed(Runner):
    def __init__(self, fold: Fold, effects: Sequence[Effect], wanted: Range) -> None:
        super().__init__(fold, effects, wanted)
        self.window: Window = fold.detail
        if self.window.stop - self.window.start == 1 and fold.type.sort == "int":
            self.keys = [effect and self.clamped(effect[0]) for effect in effects]


class Best(_Windowed):
    """The best keys so far, best first."""

    start = ()

    def __init__(self, fold: Fold, effects: Sequence[Effect], wanted: Range) -> None:
        super().__init__(fold, effects, wanted)
        self.in_order = _in_order(effects, self.window.high)

    def step(self, value: tuple[Value, ...], at: int, amount: int) -> Value:
        high, stop = self.window.high, self.window.stop
        return tuple(sorted(value + (self.keys[at],) * min(amount, stop), reverse=high)[:stop]) if amount else value

    def final(self, value: tuple[Value, ...]) -> Value:
        kept = value[self.window.start :]
        return sum(kept, zero(self.fold.type)) if self.window.summed else kept

    def is_decided(self, value: tuple[Value, ...], at: int) -> bool:
        return at >= self.last or (self.in_order and len(value) == self.window.stop)


class BestSum(_Windowed):
    """(cards seen, the sum of those in the window), where the best keys come first."""

    start = (0, 0)

    def step(self, value: tuple[int, Value], at: int, amount: int) -> Value:
        seen, total = value
        start, stop = self.window.start, self.window.stop
        now_seen = min(seen + amount, stop)
        total += self.keys[at] * max(now_seen - max(seen, start), 0)
        return min(now_seen, start) if stop == ENDLESS else now_seen, total

    def final(self, value: tuple[int, Value]) -> Value:
        return zero(self.fold.type) + value[1]

    def is_decided(self, value: tuple[int, Value], at: int) -> bool:
        return at >= self.last or value[0] == self.window.stop


class Gathering(Runner):
    """Serves a fold that must meet all the cards of a key at once, where they come in several steps.

    The value is (the fold's own, the counts of the keys that are under way). Each such key has a lane in the counts.
    """

    def __init__(self, inner: Runner) -> None:
        super().__init__(inner.fold, inner.effects, (inner.low, inner.high))
        self.inner = inner
        self.most = {"distinct": 1, "run": 1, "groups": float("inf")}.get(inner.fold.op, max(inner.high, 1))
        self.ends = set(self.group_ends().values())
        self.lanes: dict[int, int] = {}
        in_use: dict[Value, int] = {}
        for at, effect in enumerate(self.effects):
            if effect:
                free = next(lane for lane in itertools.count() if lane not in in_use.values())
                self.lanes[at] = in_use.setdefault(effect[0], free)
                if at in self.ends:
                    del in_use[effect[0]]
        self.start = inner.start, (0,) * (max(self.lanes.values()) + 1)

    def step(self, value: tuple[Value, tuple[int, ...]], at: int, amount: int) -> Value:
        inner, counts = value
        lane = self.lanes[at]
        count = min(counts[lane] + amount, self.most)
        if at in self.ends or (count >= self.most and self.fold.op == "largest"):
            inner, count = self.inner.step(inner, at, int(count)), 0
            if self.inner.is_decided(inner, -1):
                return inner, self.start[1]
        return inner, (*counts[:lane], count, *counts[lane + 1 :])

    def final(self, value: tuple[Value, tuple[int, ...]]) -> Value:
        return self.inner.final(value[0])

    def is_decided(self, value: tuple[Value, tuple[int, ...]], at: int) -> bool:
        return self.inner.is_decided(value[0], at)


GROUPINGS: dict[str, type[Runner]] = {"largest": Largest, "distinct": Distinct, "groups": Groups}


def runner(fold: Fold, effects: Sequence[Effect], wanted: Range) -> Runner:
    """The cheapest runner that is right for this order of the deck."""
    if fold.op == "sum":
        return Sum(fold, effects, wanted)
    if fold.op == "best":
        for window in (fold.detail, fold.detail.mirrored()):
            if window and window.summed and _in_order(effects, window.high):
                return BestSum(fold._replace(detail=window), effects, wanted)
        return Best(fold, effects, wanted)
    if fold.op == "run" and not _in_order(effects, True) and not _in_order(effects, False):
        return ScatteredRun(fold, effects, wanted)
    whole = GROUPINGS.get(fold.op, Run)(fold, effects, wanted)
    return whole if len(whole.group_ends()) == sum(map(bool, effects)) else Gathering(whole)


def _in_order(effects: Sequence[Effect], descending: bool) -> bool:
    keys = [effect[0] for effect in effects if effect]
    return keys == sorted(keys, reverse=descending)
