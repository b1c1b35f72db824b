"""A real server and a real browser, for the tests and the benchmark."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from deckodds.web import link

NO_BROWSER = "no Chromium or Chrome is on PATH, and DECKODDS_BROWSER names none"


def find_browser():
    names = os.environ.get("DECKODDS_BROWSER", "chromium"), "chromium-browser", "google-chrome", "chrome"
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def running_server(folder, *flags):
    """Gives the address of `deckodds serve`, started in the folder. Its standard error goes to `errors.txt` there."""
    command = [sys.executable, "-m", "deckodds", "serve", "--no-browser", "--port", "0", *flags]
    with (
        open(folder / "errors.txt", "w") as errors,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        try:
            address = re.search(r"http://\S+", process.stdout.readline())
            assert address, (folder / "errors.txt").read_text()
            yield address[0]
        finally:
            process.terminate()


@contextmanager
def running_browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=["--disable-gpu", "--disable-quic"])


def address_of(server, request):
    return f"{server}#{link.encode(request)}"


def current(page, selector):
    """Parts of the results in view, only while they belong to what is typed."""
    return page.locator(f".run[data-fresh=yes]:visible {selector}")


def type_model(page, text):
    page.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)
