"""Models that must be refused, with the line and the cause."""

import tomllib
from pathlib import Path

import pytest

MISTAKES = tomllib.loads((Path(__file__).parent / "cases" / "mistakes.toml").read_text("utf-8"))
SLOW = {("endless_play", "auto"), ("endless_play", "plain"), ("no_question", "plain")}
CASES = [
    pytest.param(name, engine, marks=[pytest.mark.slow] * ((name, engine) in SLOW))
    for name, mistake in MISTAKES.items()
    for engine in ("auto", "plain")
    if engine == "auto" or "Player" not in mistake["model"]
]


@pytest.mark.parametrize(("name", "engine"), CASES)
def test_mistake_is_refused(cli, name, engine):
    mistake = MISTAKES[name]
    status, out, err = cli("run", "model.odds", "--engine", engine, model=mistake["model"])

    assert (status, out) == (mistake.get("exit", 2), "")
    if "line" in mistake:
        assert err.startswith(f"model.odds:{mistake['line']}:")
    for word in mistake.get("says", []):
        assert word in err
