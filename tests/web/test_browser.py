"""The page as visitors use it, in a headless browser against the real server."""

import json
from dataclasses import replace
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest
from playwright.sync_api import expect

from deckodds.web.catalogue import example
from deckodds.web.state import Draft, Question, Wanted
from tests.web.harness import any_of, click, current, download, expect_fraction, pick, type_model, upload
from tests.web.models import ACE, RUNAWAY

DECKS = Path(__file__).parents[1] / "decks" / "files"


def test_a_first_visit_on_a_phone_shows_a_worked_answer_that_follows_the_form(visit):
    def lands_and_a_spell(drawn):
        ways = (comb(24, n) * (comb(36, drawn - n) - comb(28, drawn - n)) for n in (2, 3, 4))
        return Fraction(sum(ways), comb(60, drawn))

    page = visit(viewport={"width": 360, "height": 700})
    expect_fraction(page, lands_and_a_spell(7))
    expect(current(page, ".mark")).to_have_text("Exact")
    expect(current(page, ".chart svg")).to_contain_text("7 drawn")
    expect(page.locator(".peek")).to_contain_text("50.69%")
    expect(page.locator(".peek")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_label("Cards drawn").fill("9")
    expect_fraction(page, lands_and_a_spell(9))

    click(page, "Open as model")
    expect(page.locator(".cm-content")).to_contain_text("seen = param(9)")
    expect_fraction(page, lands_and_a_spell(9))


def test_from_an_upload_to_an_answer_and_its_link_in_a_new_browser(visit):
    page = visit()
    with page.expect_file_chooser() as chooser:
        click(page, "Open or drop a deck file")
    chooser.value.set_files(DECKS / "sheet-workbook.xlsx")
    expect(page.get_by_text("23 cards, 4 names")).to_be_visible()
    expect(current(page, "h4")).to_have_text("Chances in 7 cards of 23")

    click(page, "Add a group")
    expect(page.get_by_label("Group name")).to_be_focused()
    page.keyboard.type("Events")
    pick(page, "Its cards", "stoker", "ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".group .chip")).to_have_count(1)
    pick(page, "Its cards", "1848")
    expect(page.locator(".group .chip")).to_have_count(2)
    pick(page, "of these cards", "Events")
    expect_fraction(page, any_of(5, 23, 7))

    click(page, "Share")
    other = visit(page.get_by_label("Link", exact=True).input_value(), viewport={"width": 900, "height": 700})
    expect_fraction(other, any_of(5, 23, 7))
    expect(other.get_by_label("Group name")).to_have_value("Events")


def test_a_dropped_list_can_be_corrected(visit):
    page = visit(Question(standard=True, seen="1", wants=[Wanted(["rank:11..13"])]))
    expect_fraction(page, "3/13")
    click(page, "Remove this want")
    listed = "20 Mountain\n40 Bolt\n\nSideboard\n15 Smash\n"
    drop = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "list.txt"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(drop, listed)
    expect(page.get_by_label("Deck list")).to_have_value(listed)
    page.get_by_text("15 in sideboard left out").click()
    page.get_by_label("Section").fill("sideboard")
    expect(current(page, "h4")).to_have_text("Chances in 1 card of 15")


def test_an_error_is_marked_at_its_place_until_it_is_fixed(visit):
    page = visit(Draft(ACE))
    expect_fraction(page, "1/13")
    type_model(page, 'deck = Pile({"🂡": 1, "b": 3})\nask("🂡", dekc.draw().name == "b")')
    expect(page.get_by_role("alert").filter(has_text="Line 2")).to_contain_text("`deck`")
    expect(page.locator(".wrong")).to_have_text("dekc")
    expect(page.locator(".mark:visible")).to_have_text("Out of date")
    page.locator(".wrong").dblclick()
    page.keyboard.insert_text("deck")
    expect_fraction(page, "3/4")
    expect(page.locator(".wrong, .wrong-line, .problem:visible")).to_have_count(0)


def test_a_sweep_is_drawn_downloaded_and_kept_over_a_reload(visit):
    page = visit(Draft(ACE))
    click(page, "Raise n")
    expect_fraction(page, "33/221")
    click(page, "Sweep n")
    expect(current(page, "tbody tr")).to_have_count(6)
    expect(current(page, ".chart svg")).to_be_visible()
    runs = json.loads(download(page, "JSON"))["runs"]
    assert {run["params"]["n"]: run["answers"][0]["exact"] for run in runs} == {
        n: str(any_of(4, 52, n)) for n in range(1, 7)
    }
    assert str(any_of(4, 52, 6)) in download(page, "CSV").decode()
    assert download(page, "PNG").startswith(b"\x89PNG")

    click(page, "Quick question", "tab")
    page.get_by_label("Deck list").fill("1 Half typed\n3")
    click(page, "Model", "tab")
    page.get_by_role("textbox", name="n", exact=True).fill("1..3")
    expect(current(page, "tbody tr")).to_have_count(3)
    page.reload()
    expect(current(page, "tbody tr")).to_have_count(3)
    click(page, "Quick question", "tab")
    expect(page.get_by_label("Deck list")).to_have_value("1 Half typed\n3")


def test_a_runaway_count_shows_an_estimate_leaves_others_working_and_can_be_cancelled(visit):
    page = visit(Draft(RUNAWAY, method="exact"))
    expect(current(page, ".mark")).to_have_text("Quick estimate")
    expect(current(page, ".figure")).to_contain_text("95% interval")
    expect_fraction(visit(Draft(ACE)), "1/13")
    click(page, "Cancel")
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    click(page, "Run again")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    type_model(page, ACE)
    expect_fraction(page, "1/13")
    expect(current(page, ".mark")).to_have_text("Exact")
    expect(page.get_by_role("button", name="Cancel")).to_be_hidden()


def test_a_card_named_like_html_stays_text(visit):
    name = "<img src=x onerror=window.ran=1>"
    page = visit(Question(text=f"4 {name}\n36 Other", seen="5", wants=[Wanted([name])]))
    expect_fraction(page, any_of(4, 40, 5))
    expect(current(page, ".figure .label")).to_contain_text(name)
    page.get_by_text("see how it was read").click()
    expect(page.locator(".deck-table")).to_contain_text(name)
    current(page, ".chart svg").hover()
    expect(page.locator(".chart-tip")).to_contain_text(name)
    assert page.locator("img").count() == 0

    click(page, "Open as model")
    type_model(page, f'ask("{name}", Pile({{"{name}": 9, "b": 1}}).draw())')
    expect(current(page, ".chart svg")).to_contain_text("90.00%")
    current(page, ".chart svg").hover(position={"x": 250, "y": 18})
    expect(page.locator(".chart-tip:visible")).to_contain_text(f"{name}: 90.00%")
    type_model(page, f'ask("x", "{name}" in standard())')
    page.locator(".wrong").first.hover()
    expect(page.locator(".cm-tooltip-hover")).to_contain_text(name)
    assert page.locator("img").count() == 0
    assert page.evaluate("window.ran") is None


def test_load_sees_only_this_visitors_files(visit):
    model = Draft('ask("size", len(load("secret.txt")) == 2 and chance(1 / 7))')
    page = visit(model)
    expect(page.locator(".message")).to_contain_text("no deck file 'secret.txt'")
    upload(page, "secret.txt", b"1 A\n1 B\n")
    expect_fraction(page, "1/7")
    expect(visit(model).locator(".message")).to_contain_text("no deck file 'secret.txt'")


def test_from_a_damaged_link_by_the_gallery_to_the_other_views(visit, server):
    page = visit(f"{server}#1.eNqrVsrNT0nN")
    expect(page.get_by_text("This link is damaged")).to_be_visible()
    click(page, "Model", "tab")
    click(page, "Examples")
    page.get_by_text("Same hand", exact=True).click()
    expect_fraction(page, "16/63")
    click(page, "Convergence", "tab")
    expect(current(page, ".chart svg")).to_contain_text("exact: 25.3968%")
    expect(current(page, ".mark")).to_have_text("Simulated")

    type_model(page, 'me = Player("me")\nwin = me.choose([2, 5]) < roll(6)\nme.maximize(win)\nask("win", win)')
    click(page, "Strategy", "tab")
    expect(current(page, "h4")).to_contain_text("me, on line 2")
    assert "2/3" in download(page, "CSV").decode()
    expect(page.get_by_role("tab", name="Convergence")).to_be_hidden()
    click(page, "Sample play", "tab")
    page.get_by_label("Show").select_option(label="a play where: win")
    expect(current(page, "table")).to_contain_text('"win": True')


def test_an_equilibrium_shows_how_often_to_bluff(visit):
    page = visit(example("le_her"))
    expect(current(page, "table").first).to_contain_text("11327/22100")
    expect(page.get_by_text("in one equilibrium", exact=True)).to_be_visible()
    click(page, "Strategy", "tab")
    expect(current(page, "table").filter(has_text="in private").first).to_contain_text("62.5%")


@pytest.mark.slow
def test_searching_players_get_a_table_by_card_and_are_not_called_best(visit):
    page = visit(replace(example("market_day"), params={"first_plays": "search", "second_plays": "search"}))
    expect(current(page, "table").filter(has_text="Melon").first).to_be_visible(timeout=60_000)
    expect(page.get_by_text("Not best play: first looks ahead").first).to_be_visible()


@pytest.mark.slow
def test_no_column_of_a_blackjack_strategy_is_clipped(visit):
    page = visit(replace(example("blackjack_without_splits"), params={"counts": "[2,2,2,2,2,2,2,2,2,8]"}))
    page.get_by_role("tab", name="Strategy").click(timeout=120_000)
    expect(current(page, "table").first).to_be_visible()
    assert set(current(page, "table").evaluate_all("all => all.map((it) => it.scrollWidth - it.clientWidth)")) == {0}
