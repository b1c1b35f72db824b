"""A real server and a real browser, for the tests and the benchmark."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from fractions import Fraction
from math import comb
from pathlib import Path

from deckodds.web import link

NO_BROWSER = "no Chromium or Chrome is on PATH, and DECKODDS_BROWSER names none"


def find_browser():
    names = os.environ.get("DECKODDS_BROWSER", "chromium"), "chromium-browser", "google-chrome", "chrome"
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def running_server(folder, *flags, **environment):
    """Gives the address of `deckodds serve`, started in the folder. Its standard error goes to `errors.txt` there."""
    command = [sys.executable, "-m", "deckodds", "serve", "--no-browser", "--port", "0", *flags]
    options = {"cwd": folder, "env": os.environ | environment, "text": True}
    with (
        open(folder / "errors.txt", "w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, **options) as process,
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


def any_of(copies, size, drawn):
    return 1 - Fraction(comb(size - copies, drawn), comb(size, drawn))


def expect_fraction(page, fraction):
    from playwright.sync_api import expect

    expect(current(page, ".figure .detail > :first-child").first).to_have_text(str(fraction))


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def pick(page, label, text, key="Enter"):
    page.get_by_role("combobox", name=label).last.focus()
    page.keyboard.type(text)
    page.keyboard.press(key)


def download(page, name):
    with page.expect_download() as started:
        click(page, name)
    return Path(started.value.path()).read_bytes()


def upload(page, name, data):
    page.locator("main:visible input[type=file]").first.set_input_files(
        {"name": name, "mimeType": "x/y", "buffer": data}
    )
