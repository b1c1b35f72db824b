"""The quick question in a browser: what can be asked, and that no figure is ever for another question."""

from fractions import Fraction
from math import comb

import pytest
from playwright.sync_api import expect

from deckodds.web.state import Group, Question, Wanted
from tests.web.harness import any_of, click, current, expect_fraction, pick, upload

LANDS = "6 Island\n18 Mountain\n4 Bolt\n32 Ogre"


def lands(*wants, **fields):
    return Question(text=LANDS, seen="7", wants=list(wants or [Wanted()]), **fields)


def test_enter_takes_what_was_typed_and_a_group_is_offered_and_can_be_renamed(visit):
    page = visit(lands())
    expect(current(page, "h4")).to_have_text("Chances in 7 cards of 60")
    pick(page, "of these cards", "Land")
    expect(page.locator(".message")).to_contain_text("is 'Land'")
    expect(current(page, ".shown")).to_have_count(0)
    click(page, "Make a group named “Land”")
    expect(page.get_by_role("combobox", name="Its cards")).to_be_focused()
    pick(page, "Its cards", "island")
    pick(page, "Its cards", "Mountain", "Tab")
    expect_fraction(page, any_of(24, 60, 7))

    click(page, "Add a want")
    pick(page, "of these cards", "Bolt", "Tab")
    page.get_by_label("Group name").select_text()
    page.keyboard.type("Bolt fuel")  # On the way it has the name of a card.
    expect(current(page, ".figure .label")).to_have_text(["all wants", "at least 1 of Bolt fuel", "at least 1 of Bolt"])
    page.get_by_label("Deck list").evaluate("box => (box.focus(), box.setSelectionRange(0, 1))")
    page.keyboard.type("0")
    expect(current(page, ".figure .detail > :first-child").nth(1)).to_have_text(str(any_of(18, 54, 7)))


def test_a_name_counts_however_it_is_left(visit):
    page = visit(lands())
    page.get_by_role("combobox", name="of these cards").fill("Bolt")
    expect_fraction(page, any_of(4, 60, 7))
    page.get_by_role("heading", name="Hand").click()
    expect(page.locator(".want .chip")).to_have_text(["Bolt"])
    page.get_by_role("combobox", name="of these cards").click()
    click(page, "Island", "option")
    expect_fraction(page, any_of(10, 60, 7))


def test_quick_picks_on_a_slow_socket_all_count_and_nothing_else_is_ever_fresh(visit, relay):
    page = visit(lands(Wanted([], "between", "2", "4")), at=relay.address)
    expect(current(page, "h4")).to_be_visible()
    page.evaluate("""() => {
        window.wrong = [];
        new MutationObserver(() => {
            const label = document.querySelector(".run[data-fresh=yes] .label")?.textContent;
            const fields = document.querySelectorAll(".chip > span, .picker input");
            const terms = [...fields].map((it) => it.value ?? it.textContent);
            if (label && label !== `2 to 4 of ${terms.filter(Boolean).join(" or ")}`) wrong.push(label);
        }).observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
    }""")
    relay.delay = 0.3
    for name in ("Island", "Mountain"):
        pick(page, "of these cards", name)
    expect_fraction(page, "125902/162545")
    page.keyboard.type("Bolt", delay=150)
    expect(current(page, ".label")).to_contain_text("Bolt")
    assert page.evaluate("wrong") == []


@pytest.mark.parametrize("fault", ["stopped", pytest.param("silent", marks=pytest.mark.slow)])
def test_without_the_server_an_edit_greys_the_answer_at_once_and_is_answered_later(visit, relay, fault):
    page = visit(lands(Wanted(["Bolt"])), at=relay.address)
    expect_fraction(page, any_of(4, 60, 7))
    setattr(relay, fault, True)
    page.get_by_label("Cards drawn").fill("9")
    assert (page.locator(".run").get_attribute("data-fresh"), page.locator(".mark").inner_text()) == (
        "no",
        "Out of date",
    )
    assert page.evaluate("location.hash") == ""
    expect(page.locator(".lost")).to_be_visible()
    click(page, "Share")
    expect(page.locator(".toast")).to_contain_text("needs the server")
    page.get_by_label("Cards drawn").fill("10")
    setattr(relay, fault, False)
    expect_fraction(page, any_of(4, 60, 10))
    expect(page.locator(".lost")).to_have_count(0)
    click(page, "Working", "tab")
    expect(current(page, ".tables")).to_contain_text("C(56,10)")


@pytest.mark.slow
def test_another_hand_seen_cards_and_a_mulligan_by_keyboard(visit):
    def press(name):
        page.get_by_role("button", name=name, exact=True).press("Enter")

    page = visit(lands(Wanted(["Bolt"])))
    press("Or another hand")
    page.keyboard.type("Island\n")
    expect_fraction(page, any_of(10, 60, 7))
    press("Cards already seen")
    page.keyboard.type("2 Island, Ogre")
    expect_fraction(page, any_of(8, 57, 7))
    press("Mulligan")
    page.keyboard.press("ArrowUp")
    chance = 100 * (1 - (1 - any_of(8, 57, 7)) ** 3)
    expect(current(page, ".value").first).to_have_text(f"{float(chance):.2f}%")
    page.wait_for_url("**/#2.*")
    expect(current(visit(page.url), ".value").first).to_have_text(f"{float(chance):.2f}%")


@pytest.mark.slow
def test_a_changed_count_and_a_pin_show_their_differences(visit):
    page = visit(lands(Wanted(["Bolt"])))
    expect(current(page, ".chart")).to_be_visible()
    click(page, "Pin")
    page.get_by_label("Cards drawn").fill("8")
    page.get_by_text("Change a count").click()
    click(page, "One more Bolt")
    now = any_of(5, 61, 8)
    expect_fraction(page, now)
    changes = [f"+{float(100 * (now - any_of(4, 60, drawn))):.4f}" for drawn in (8, 7)]
    expect(current(page, ".comparison td:nth-child(3)")).to_have_text([*changes, ""])
    expect(current(page, ".legend > div")).to_have_text(["as listed", "Pin 1", "now"])
    click(page, "Go back to it")
    expect_fraction(page, any_of(4, 60, 7))


def test_the_samples_and_reading_options_go_with_their_deck(visit):
    page = visit()
    click(page, "52 playing cards")
    expect(current(page, ".label").last).to_have_text("at least 1 of aces")
    click(page, "My deck")
    page.get_by_text("see how it was read").click()
    page.get_by_label("Section").fill("sideboard")
    expect(page.locator(".problem")).to_contain_text("Deck list: there are no cards in the section")
    page.get_by_label("Deck list").fill("20 Land\n20 Rat")
    expect(current(page, "h4")).to_have_text("Chances in 7 cards of 40")
    expect(page.get_by_label("Section")).to_have_value("")

    click(page, "PNG")
    expect(page.locator(".toast")).to_contain_text("has no chart")
    click(page, "Sample play", "tab")
    expect(current(page, "h4")).to_have_text("A hand of 7 cards, dealt at random")
    assert sum(map(int, current(page, "td:first-child").all_inner_texts())) == 7


@pytest.mark.slow
def test_like_cards_and_ranges_are_offered(visit):
    page = visit(Question(standard=True, seen="2", wants=[Wanted(count="2")], groups=[Group("low", ["rank<=3"])]))
    page.get_by_role("combobox", name="of these cards").fill("rank")
    expect(page.get_by_role("option", name="rank:2..8")).to_be_visible()
    click(page, "same:rank", "option")
    expect_fraction(page, "1/17")
    page.keyboard.press("Backspace")
    page.keyboard.type("low")
    expect_fraction(page, Fraction(comb(8, 2), comb(52, 2)))


def test_a_refused_file_leaves_the_deck_unless_it_is_to_be_corrected(visit):
    page = visit(lands(Wanted(["Bolt"])))
    expect_fraction(page, any_of(4, 60, 7))
    upload(page, "mine.csv", b"name,qty,count\nBolt,1,2\nRat,9,18\n")
    expect(page.locator(".toast")).to_contain_text("mine.csv")
    expect(page.get_by_label("Deck list")).to_have_value(LANDS)
    click(page, "Open it and correct it")
    page.get_by_text("correct how it is read").click()
    page.get_by_label("Quantity column").fill("count")
    expect_fraction(page, any_of(2, 20, 7))
