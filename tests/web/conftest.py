import os

import pytest

from tests.web.harness import NO_BROWSER, address_of, find_browser, running_browser, running_server


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "secret.txt").write_text("3 Secret\n4 Other\n")
    with running_server(folder) as address:
        yield address
    assert (folder / "errors.txt").read_text() == ""
    assert sorted(path.name for path in folder.iterdir()) == ["errors.txt", "secret.txt"]


@pytest.fixture(scope="module")
def browser():
    if not find_browser():
        if os.environ.get("DECKODDS_REQUIRE_BROWSER"):
            pytest.fail(NO_BROWSER)
        pytest.skip(f"the browser tests were skipped: {NO_BROWSER}")
    with running_browser() as browser:
        yield browser


@pytest.fixture(scope="module")
def window(browser):
    """Tabs of one window share its cache, and so open much faster."""
    return browser.new_context(reduced_motion="reduce")


@pytest.fixture
def visit(browser, window, server):
    """Opens the page, or a link to a question or model, in a new tab; with `options`, in a new browser context.

    No script may fail, and nothing may be fetched from elsewhere.
    """
    pages, faults = [], []

    def visit(what=None, **options):
        pages.append(page := browser.new_page(reduced_motion="reduce", **options) if options else window.new_page())
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith((server, "blob:")) or faults.append(request.url))
        page.goto(server if what is None else what if isinstance(what, str) else address_of(server, what))
        return page

    yield visit
    seen = list(faults)
    for page in pages:
        page.close()
    assert seen == []
