"""A quick, seeded share of `make fuzz`."""

import pytest

from tests.fuzz import targets


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("target", targets.TARGETS)
def test_damaged_input_is_answered_or_refused(target):
    accepted = [targets.attempt(target, targets.make(target, seed)) for seed in range(100)]
    assert set(accepted) == {True, False}
