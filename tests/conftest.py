"""What all tests share."""

from typing import NamedTuple

import pytest
from click.testing import CliRunner

from deckodds.cli import deckodds


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the known answers that take seconds each")


def pytest_collection_modifyitems(config, items):
    slow = [item for item in items if item.get_closest_marker("slow") and not config.getoption("--slow")]
    items[:] = [item for item in items if item not in slow]
    config.hook.pytest_deselected(items=slow)


class Done(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs `deckodds` in this process, in an empty folder. A `model` is first saved there as model.odds."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")

    def run(*words, model=None, stdin=None):
        if model is not None:
            (tmp_path / "model.odds").write_text(model, encoding="utf-8")
        result = CliRunner().invoke(deckodds, [str(word) for word in words], input=stdin, catch_exceptions=False)
        return Done(result.exit_code, result.stdout, result.stderr)

    return run
