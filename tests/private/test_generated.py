"""Generated games with secrets have the value that a naive solver finds. `--slow` tries many more."""

from fractions import Fraction

import pytest

from deckodds import Model
from tests.private import naive
from tests.private.games import game

BATCHES = [range(24), *(pytest.param(range(n, n + 100), marks=pytest.mark.slow) for n in range(100, 1100, 100))]


@pytest.mark.parametrize("seeds", BATCHES, ids=str)
def test_the_value_is_the_naive_one(seeds, monkeypatch):
    monkeypatch.setattr("deckodds.solve.private.equilibrium._AT_ONCE", 0)
    compared = 0
    for seed in seeds:
        try:
            expected = naive.value(text := game(seed))
        except naive.TooLarge:
            continue
        model = Model(text)
        exact = model.run(method="exact")["won"]
        assert exact.mean == pytest.approx(expected, abs=1e-6), text
        assert (exact.reached, exact.in_one_equilibrium) == (1, False)
        if seed % 3 == 0:
            low, high = model.run(method="numeric", precision=1e-3)["won"].interval
            assert Fraction(low) <= exact.mean <= Fraction(high) <= low + 2e-3, text
        elif seed % 3 == 1:
            assert exact[model.play(seed=seed).answers["won"]] is not None, text
        compared += 1
    assert compared > len(seeds) / 2
