"""Which picture is chosen, and that it is drawn whole."""

import sys
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from deckodds import Answer, InputError, Model, Sweep
from deckodds.ir.types import BOOL
from deckodds.render.plot.choose import panels
from deckodds.render.plot.panels import Bars, Converging, Curves, HeatMap, Histogram
from tests.front.made import chance, evenly, one, run


def svg_texts(results, tmp_path):
    results.plot(tmp_path / "plot.svg")
    return [node.text for node in ElementTree.parse(tmp_path / "plot.svg").iter("{http://www.w3.org/2000/svg}text")]


def test_each_kind_of_question_gets_its_picture():
    results = one(chance("yes", "1/3"), evenly("number", [1, 2, 4]), evenly("text", ["a", "b"]))

    assert [type(panel) for panel in panels(results)] == [Bars, Histogram, Bars]
    assert len(results.plot().axes) == 3


def test_labels_that_differ_in_a_number_make_a_curve():
    (curves,) = panels(one(*(chance(f"2 lands by turn {n}", Fraction(n, 10)) for n in (3, 1, 2))))

    assert (type(curves), curves.across) == (Curves, "turn")
    assert [(turn, mark.value) for turn, mark in curves.lines[0].points] == [(1, 0.1), (2, 0.2), (3, 0.3)]


def test_one_parameter_makes_a_curve_and_two_a_heat_map():
    (curves,) = panels(Sweep(run(chance("q", Fraction(1, n)), n=n) for n in (4, 2)))
    grid = Sweep(run(chance("q", Fraction(a, b)), a=a, b=b) for a in (1, 2) for b in (4, 5))

    assert [(n, mark.value) for n, mark in curves.lines[0].points] == [(2, 0.5), (4, 0.25)]
    assert panels(grid) == [HeatMap("q", True, "a", "b", ["1", "2"], ["4", "5"], [[0.25, 0.2], [0.5, 0.4]])]
    assert grid.plot().axes[0].get_xlabel() == "b"


def test_convergence_has_its_band_and_the_exact_value(tmp_path):
    result = Model.example("same_hand").run(trials=1000, seed=1, convergence=True)
    (panel,) = panels(Sweep([result]))

    assert (type(panel), panel.exact.value) == (Converging, 16 / 63)
    assert {"95% interval", "exact: 25.3968%", "trials"} <= set(svg_texts(result, tmp_path))


def test_a_wide_distribution_keeps_all_its_chance():
    (histogram,) = panels(one(evenly("q", [*range(1000), 10**6])))

    assert len(histogram.bars) <= 121
    assert sum(mark.value for _, mark in histogram.bars) == pytest.approx(1)


def test_names_are_text_not_formulas(tmp_path):
    names = ["$5 or $\\nope{", "_hidden", "<b>&\\$"]
    sweep = Sweep(run(*(chance(name, Fraction(1, n)) for name in names), n=n) for n in (2, 3))

    assert set(names) <= set(svg_texts(sweep, tmp_path))
    assert {*names, "\\x1b山"} <= set(svg_texts(one(evenly("card", [*names, "\x1b山"])), tmp_path))


def test_long_names_stay_on_the_page():
    figure = one(evenly("title " * 40, ["W" * 150, "a long name " * 12])).plot()
    figure.draw_without_rendering()
    drawn, (width, height) = figure.get_tightbbox(), figure.get_size_inches()

    assert 0 <= drawn.x0 < drawn.x1 <= width
    assert 0 <= drawn.y0 < drawn.y1 <= height


def test_numbers_too_big_for_an_axis_become_names():
    assert [type(panel) for panel in panels(one(evenly("q", [0, 10**400])))] == [Bars]


@pytest.mark.parametrize(("name", "mark"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF")])
def test_the_command_saves_a_plot_and_still_prints(cli, tmp_path, name, mark):
    assert "16/63" in cli("run", "example:same_hand", "--plot", name).out
    assert (tmp_path / name).read_bytes().startswith(mark)


def test_refusals(cli, monkeypatch):
    with pytest.raises(InputError, match="nothing to plot"):
        one(Answer("q", BOOL, {})).plot()
    assert cli("run", "example:same_hand", "--plot", "a.gif")[:2] == (2, "")

    monkeypatch.setitem(sys.modules, "matplotlib", None)
    status, out, err = cli("run", "example:same_hand", "--plot", "a.png")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "[plot]" in err


def test_letters_that_the_usual_font_lacks_come_from_another_or_are_owned_up_to(monkeypatch):
    from matplotlib import font_manager

    def drawn():
        figure = Model('ask("ᶁ", roll(2) == 1)').run().plot()
        return figure.axes[0].get_yticklabels()[0].get_fontfamily(), figure.get_supxlabel()

    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    assert "no installed font" in drawn()[1]
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [font_manager.findfont("STIXGeneral")])
    fonts, caption = drawn()
    assert "STIXGeneral" in fonts and "no installed font" not in caption
