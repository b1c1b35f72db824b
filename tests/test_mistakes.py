"""Models that must be refused, with the line and the cause."""

import tomllib
from pathlib import Path

import pytest

MISTAKES = tomllib.loads((Path(__file__).parent / "cases" / "mistakes.toml").read_text("utf-8"))


@pytest.mark.parametrize("name", [pytest.param(n, marks=[pytest.mark.slow] * (n == "endless_play")) for n in MISTAKES])
def test_mistake_is_refused(cli, name):
    mistake = MISTAKES[name]
    status, out, err = cli("run", "model.odds", model=mistake["model"])

    assert (status, out) == (mistake.get("exit", 2), "")
    if "line" in mistake:
        assert err.startswith(f"model.odds:{mistake['line']}:")
    for word in mistake.get("says", []):
        assert word in err
