"""The page: the time from a keystroke to the new answer on the screen, and many tabs at once."""

import statistics
import tempfile
import time
from fractions import Fraction
from math import comb
from pathlib import Path

from deckodds.web.state import Draft
from tests.web.harness import NO_BROWSER, address_of, current, find_browser, running_browser, running_server

TARGET_MS = 300
TABS = 20
MODEL = 'deck = Pile({"Out": 4, "Other": 56})\nask("an out", "Out" in deck.draw(%d))'

# Times, by the browser's clock, from the next key press to the frame that shows a new answer, and to the one that also
# shows its charts and tables.
WATCH = """() => {
    const answer = (run) => [...document.querySelectorAll(`${run} .figure`)].find((it) => it.offsetParent)?.textContent;
    const before = answer(".run");
    const time = (run) => new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
        const look = () => answer(run) && answer(run) !== before
            ? setTimeout(() => resolve(performance.now() - timeStamp)) : requestAnimationFrame(look);
        look();
    }, { once: true, capture: true }));
    window.took = Promise.all([time(".run[data-fresh=yes]"), time(".run[data-state=done]")]);
}"""


def an_out(drawn: int) -> str:
    return str(1 - Fraction(comb(56, drawn), comb(60, drawn)))


def answered(page) -> str:
    return current(page, ".figure .detail > :first-child").first.inner_text(timeout=120_000)


def timed_edits(page, select, what: str) -> None:
    """`select` selects one digit, which is then typed over."""
    times = []
    for digit in "345678" * 4:
        select()
        page.wait_for_selector(".run[data-state=done]:visible")
        page.evaluate(WATCH)
        page.keyboard.press(digit)
        times.append(page.evaluate("window.took"))
    warm, whole = zip(*times[4:], strict=True)
    median = statistics.median(warm)
    verdict = "met" if median < TARGET_MS else "MISSED"
    print(f"edit to answer, {what}: median {median:.0f} ms, slowest {max(warm):.0f} ms of {len(warm)}", end="")
    print(f" (target under {TARGET_MS} ms: {verdict}); with charts and tables {statistics.median(whole):.0f} ms")


def edits(context, server: str) -> None:
    page = context.new_page()
    page.goto(address_of(server, Draft(MODEL % 7)))

    def select_cards_drawn() -> None:
        page.locator(".cm-content").focus()
        for key in ("ControlOrMeta+End", "ArrowLeft", "ArrowLeft", "Shift+ArrowLeft"):
            page.keyboard.press(key)

    timed_edits(page, select_cards_drawn, "a small model")
    page.get_by_role("tab", name="Quick question").click()
    timed_edits(page, page.get_by_label("Cards drawn").select_text, "the first quick question")
    page.close()


def tabs(context, server: str) -> None:
    """Each tab asks its own question, and then, with all of them open, another."""
    from playwright.sync_api import expect

    pages = {drawn: context.new_page() for drawn in range(1, TABS + 1)}
    for drawn, page in pages.items():
        page.goto(address_of(server, Draft(f"n = param({drawn})\n" + MODEL.replace("%d", "n"))), wait_until="commit")
    first = [answered(page) == an_out(drawn) for drawn, page in pages.items()]
    start = time.perf_counter()
    for drawn, page in pages.items():
        page.get_by_role("textbox", name="n", exact=True).fill(str(drawn + TABS))
    for drawn, page in pages.items():
        expect(current(page, ".caption")).to_contain_text(f"n = {drawn + TABS}")
    seconds = time.perf_counter() - start
    right = sum(ok and answered(page) == an_out(n + TABS) for ok, (n, page) in zip(first, pages.items(), strict=True))
    print(f"{TABS} open tabs: {right} right on opening and after an edit; editing all took {seconds:.1f} s", end="")
    print(f" (target all right: {'met' if right == TABS else 'MISSED'})")


def main() -> None:
    if not find_browser():
        print(f"skipped: {NO_BROWSER}")
        return
    with tempfile.TemporaryDirectory() as folder, running_server(Path(folder)) as server, running_browser() as browser:
        context = browser.new_context()
        edits(context, server)
        tabs(context, server)


if __name__ == "__main__":
    main()
