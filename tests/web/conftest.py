import os

import pytest

from tests.web.harness import NO_BROWSER, address_of, find_browser, running_browser, running_server
from tests.web.relay import running_relay


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "secret.txt").write_text("3 Secret\n4 Other\n")
    with running_server(folder, XDG_DATA_HOME=str(folder / "data")) as address:
        yield address
    assert (folder / "errors.txt").read_text() == ""
    assert sorted(path.name for path in folder.iterdir()) == ["errors.txt", "secret.txt"]


@pytest.fixture
def relay(server):
    with running_relay(server) as relay:
        yield relay


@pytest.fixture(scope="module")
def browser():
    if not find_browser():
        if os.environ.get("DECKODDS_REQUIRE_BROWSER"):
            pytest.fail(NO_BROWSER)
        pytest.skip(f"the browser tests were skipped: {NO_BROWSER}")
    with running_browser() as browser:
        yield browser


@pytest.fixture
def visit(browser, server):
    """Opens the page, or a link to a question or model, in a new tab; with `options`, in another browser's window.

    No script may fail, and nothing may be fetched from elsewhere.
    """
    windows, faults = [], []

    def visit(what=None, at=server, **options):
        if options or not windows:
            windows.append(browser.new_context(reduced_motion="reduce", **options))
        page = windows[-1 if options else 0].new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on(
            "console",
            lambda it: it.type == "error" and "ws://" not in it.text and faults.append((it.text, it.location)),
        )
        page.on("request", lambda it: it.url.startswith((at, "blob:", "data:")) or faults.append(it.url))
        page.goto(at if what is None else what if isinstance(what, str) else address_of(at, what))
        return page

    yield visit
    seen = list(faults)
    for window in windows:
        window.close()
    assert seen == []
