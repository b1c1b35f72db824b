"""pandas, and a notebook run by a real kernel."""

import sys
from fractions import Fraction

import nbclient
import nbformat
import pandas
import pytest

from deckodds import InputError, Model

DECK = 'deck = param(cards(1, "Bolt", cost=1, tags=["burn"]))\ncard = deck.draw()\nask("cost", card.cost)\n'


def test_results_become_a_data_frame():
    frame = Model.example("same_hand").sweep({"pairs": [2, 5]}).to_pandas()

    assert frame[["pairs", "exact", "probability"]].to_numpy().tolist() == [
        [2, Fraction(2, 3), 2 / 3],
        [5, Fraction(16, 63), 16 / 63],
    ]


def test_without_pandas_one_line_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)

    with pytest.raises(InputError, match=r"^to_pandas\(\) needs pandas.*\[notebook\]\"$"):
        Model.example("same_hand").run().to_pandas()


@pytest.mark.parametrize("index", [None, "name"])
def test_a_data_frame_is_a_deck(index):
    frame = pandas.DataFrame(
        {"name": ["Bolt", "Ox"], "count": [3, 1], "cost": [0.1, 2.5], "tags": [["burn", "fast"], []]}
    )
    result = Model(DECK + 'ask("burn", "burn" in card.tags)').run({"deck": frame.set_index(index) if index else frame})

    assert (result["cost"].mean, result["burn"].probability) == (Fraction(7, 10), Fraction(3, 4))


def test_a_notebook(tmp_path):
    sources = [
        "%load_ext deckodds\ndeck = {'Bolt': 1, 'Ox': {'cost': 4}}",
        f'%%odds costs --use deck\n{DECK}ask("<b>$1</b>", card.cost > 1)',
        "print(costs['cost'].mean)",
        '%%odds --set sides=2..4 --plot\nsides = param(6)\nask("one", roll(sides) == 1)',
        '%%odds\nask("q", standard().draw().rnak)',
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    nbclient.execute(notebook, cwd=tmp_path, timeout=120, allow_errors=True, kernel_name="python3")
    (), (table,), (printed,), (plot,), (error,) = (cell.outputs for cell in notebook.cells)

    assert "<table>" in table.data["text/html"]
    assert "&lt;b&gt;$1&lt;/b&gt;" in table.data["text/html"]
    assert printed.text == "5/2\n"
    assert "image/png" in plot.data
    assert error.traceback[0].startswith("<cell>:2:")
