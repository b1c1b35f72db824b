"""Nothing that is typed or added in a browser is lost."""

import io
import json
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from deckodds.web.state import Draft
from tests.web.harness import any_of, click, current, download, expect_fraction, running_server, type_model, upload
from tests.web.models import ACE, RELEASED_MODEL, RELEASED_QUESTION, RUNAWAY

LOADS = Draft('n = param(1)\nask("A", "A" in load("d.txt").draw(n))', {"d.txt": b"1 A\n3 B"}, {"n": "2"}, "exact")


def expect_all_of_it(page):
    expect_fraction(page, "1/2")
    expect(page.locator("main:visible .chip")).to_have_text(["d.txt"])
    expect(page.get_by_role("textbox", name="n", exact=True)).to_have_value("2")
    expect(page.get_by_label("Method")).to_have_value("Exact")


def open_example(page):
    click(page, "Examples")
    page.get_by_text("Same hand", exact=True).click()
    expect_fraction(page, "16/63")


def test_whatever_replaces_a_model_can_be_undone_whole(visit):
    page = visit(LOADS)
    open_example(page)
    page.locator(".cm-content").press("ControlOrMeta+z")
    expect_all_of_it(page)

    page.reload()
    click(page, "Quick question", "tab")
    click(page, "Open as model")
    expect(page.locator(".cm-content")).to_contain_text("seen = param(7)")
    click(page, "Undo")
    expect_all_of_it(page)
    click(page, "Redo")
    expect(page.locator(".cm-content")).to_contain_text("seen = param(7)")

    page.reload()
    click(page, "Recent")
    page.get_by_role("button", name="n = param(1)").click()
    expect_all_of_it(page)


@pytest.mark.slow
def test_a_saved_model_keeps_its_files_values_and_method(visit):
    page = visit(LOADS)
    saved = download(page, "Save the model")
    open_example(page)
    upload(page, "bad.odds", b"\0\1\0\0\0\2")
    expect(page.locator(".toast")).to_contain_text("Your model is as it was")
    upload(page, "model.zip", saved)
    expect_all_of_it(page)


def test_what_is_typed_without_the_server_outlives_the_tab(visit, relay):
    page = visit(Draft(ACE), at=relay.address)
    expect_fraction(page, "1/13")
    relay.stopped = True
    expect(page.locator(".lost")).to_be_visible()
    upload(page, "d.txt", b"1 A\n3 B")
    expect(page.locator(".chip")).to_have_count(1)
    type_model(page, LOADS.text)
    expect(page.locator(".cm-content")).to_contain_text("d.txt")
    page.close()
    relay.stopped = False
    expect_fraction(visit(at=relay.address), "1/4")


@pytest.mark.slow
def test_the_page_goes_on_when_the_server_is_started_again(visit, tmp_path):
    with running_server(tmp_path) as address:
        page = visit(Draft(ACE), at=address)
        expect_fraction(page, "1/13")
        expect(page.locator(".cm-content")).to_be_visible()
        page.wait_for_load_state("networkidle")
    page.get_by_role("textbox", name="n", exact=True).fill("2")
    with running_server(tmp_path, "--port", str(urlsplit(address).port)):
        expect_fraction(page, "33/221")
        assert json.loads(download(page, "JSON"))["runs"][0]["params"] == {"n": 2}
        page.close()


@pytest.mark.slow
def test_two_tabs_keep_their_own_work(visit):
    first = visit()
    first.get_by_label("Cards drawn").fill("3")
    expect(current(first, ".chart svg")).to_contain_text("3 drawn")
    second = visit()
    expect(second.get_by_label("Cards drawn")).to_have_value("3")
    second.get_by_label("Cards drawn").fill("4")
    for page, drawn in ((second, "4"), (first, "3")):
        page.reload()
        expect(page.get_by_label("Cards drawn")).to_have_value(drawn)


def test_what_the_first_release_stored_opens_whole(visit, server):
    page = visit(f"{server}language")
    expect(page.get_by_role("heading", name="Best play")).to_be_visible()
    stored = {"question": RELEASED_QUESTION, "model": RELEASED_MODEL, "tab": "model", "opened": ""}
    page.evaluate("all => Object.entries(all).forEach(([key, it]) => (sessionStorage[`deckodds.${key}`] = it))", stored)
    page.evaluate("localStorage['deckodds.dark'] = 'yes'")
    page.goto(server)
    expect_all_of_it(page)
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    expect(page.locator("[data-trusted=false]")).to_be_visible()
    page.reload()
    click(page, "Quick question", "tab")
    expect_fraction(page, any_of(10, 20, 5))
    page.goto(f"{server}#{RELEASED_MODEL}")
    expect_all_of_it(page)


def test_a_linked_model_is_not_trusted_until_the_visitor_says_so(visit):
    def expect_trusted(trusted):
        expect(page.locator(".form[data-trusted]")).to_have_attribute("data-trusted", json.dumps(trusted))
        page.evaluate("""() => {
            WebSocket.prototype.plain ??= WebSocket.prototype.send;
            WebSocket.prototype.send = function (text) {
                if (JSON.parse(text).job === "answer") window.sent = JSON.parse(text).model.trusted;
                this.plain(text);
            };
        }""")

    page = visit(Draft(ACE))
    type_model(page, ACE.replace("(1)", "(2)"))
    expect_fraction(page, "33/221")
    page.reload()
    expect_trusted(False)
    open_example(page)
    expect_trusted(True)
    click(page, "Undo")
    expect_trusted(False)
    assert page.evaluate("sent") is False
    page.evaluate("document.querySelector('#page')._vnode.component.refs.model.trust()")
    expect_trusted(True)
    assert page.evaluate("sent") is True
    page.reload()
    expect_trusted(True)
    page.wait_for_url("**/#1.*")
    page = visit(page.url)
    expect_trusted(False)


@pytest.mark.slow
def test_cancel_stops_every_run(visit):
    page = visit(Draft(RUNAWAY, method="exact"))
    expect(current(page, ".mark")).to_have_text("Quick estimate")
    click(page, "Working", "tab")
    click(page, "Cancel")
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    click(page, "Answer", "tab")
    expect(page.get_by_text("Cancelled.")).to_be_visible()


def test_a_point_of_a_sweep_is_picked_and_the_picture_has_the_charts_colours(visit):
    from matplotlib.image import imread

    page = visit(Draft(ACE + 'ask("a six", roll(6) == 6)', params={"n": "53, 1, 2"}))
    expect(current(page, ".chart svg")).to_be_visible()
    pixels = (imread(io.BytesIO(download(page, "PNG")))[:, :, :3] * 255).round()
    assert all((pixels == list(bytes.fromhex(line))).all(axis=2).sum() > 500 for line in ("1f83c6", "e69f00"))
    click(page, "Working", "tab")
    expect(current(page, ".tables")).to_contain_text("1/13")
    page.get_by_label("Point of the sweep").select_option(label="n = 2")
    expect(current(page, ".tables")).to_contain_text("33/221")
    click(page, "Sample play", "tab")
    expect(current(page, ".tables")).to_contain_text("n = 2")
