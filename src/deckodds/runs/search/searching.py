"""Runs a search from start to end."""

from concurrent.futures import Executor

from deckodds.control import Control
from deckodds.errors import LimitError
from deckodds.results import Interrupted
from deckodds.runs.search.climb import EXPECTED, Climb
from deckodds.runs.search.goals import Request
from deckodds.runs.search.plans import Plan
from deckodds.runs.search.race import Race
from deckodds.runs.search.ranking import Ranking
from deckodds.runs.search.rounds import Rounds
from deckodds.runs.source import Source
from deckodds.solve.options import Options

_MOST_CONFIRMED = 5


def search(
    source: Source,
    plan: Plan,
    request: Request,
    top: int,
    options: Options,
    control: Control,
    executor: Executor | None,
) -> Ranking:
    rounds = Rounds(source, plan.ranges, options, control, executor)
    race = Race(request, rounds.answer)
    try:
        if plan.space:
            rounds.expected = min(EXPECTED, plan.space.size)
            Climb(plan.space, race, rounds.seed).run(plan.start)
        else:
            race.enter(plan.points)
            race.check_any()
            race.narrow()
        race.confirm(min(top, _MOST_CONFIRMED), [0] if plan.swaps else [])
    except KeyboardInterrupt:
        if not race.results:
            raise
        raise Interrupted(_ranking(race, plan, top, "an interrupt")) from None
    except LimitError:
        if not (control.expired and race.results):
            raise
        return _ranking(race, plan, top, "the time limit")
    return _ranking(race, plan, top)


def _ranking(race: Race, plan: Plan, top: int, cut_short: str | None = None) -> Ranking:
    race.check_any(tried_all=not plan.space)
    results = [result for _, result in sorted(race.results.items())]
    skipped = [(race.points[index].shown, error) for index, error in sorted(race.skipped.items())]
    untried = (plan.space.size if plan.space else len(plan.points)) - len(results) - len(skipped)
    return Ranking(race.goal, results, skipped, top, cut_short, untried, race.results.get(0) if plan.swaps else None)
