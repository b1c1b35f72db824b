"""The main paths in the system's Firefox, with real keys and clicks. Playwright cannot drive a stock Firefox."""

import json
import re
import shutil
import subprocess
import time

import pytest
from websockets.sync.client import connect

from deckodds.web.state import Draft
from tests.web.harness import address_of, any_of
from tests.web.models import ACE

pytestmark = pytest.mark.slow

ENTER, TAB, CONTROL = "\ue007", "\ue004", "\ue009"
FRESH = ".run[data-fresh=yes]"


class Firefox:
    """One tab, over WebDriver BiDi."""

    def __init__(self, socket):
        self.socket, self.faults = socket, []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.tab = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(60)))["type"] == "event":
            self.faults += [message["params"]["text"]] * (message["params"]["level"] == "error")
        assert message["type"] == "success", message
        return message["result"]

    def go(self, url):
        self.call("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def find(self, selector, text=""):
        """Waits for the last such element that is shown and holds the text."""
        script = f"""[...document.querySelectorAll({json.dumps(selector)})]
            .findLast((it) => it.checkVisibility() && it.textContent.includes({json.dumps(str(text))}))"""
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            found = self.call("script.evaluate", expression=script, target={"context": self.tab}, awaitPromise=False)
            if "sharedId" in found["result"]:
                return {"sharedId": found["result"]["sharedId"]}
            time.sleep(0.05)
        pytest.fail(f"no {selector} holds {text!r}")

    def click(self, selector, text=""):
        element = self.find(selector, text)
        reach = {"functionDeclaration": "(it) => it.scrollIntoView({ block: 'center' })", "arguments": [element]}
        self.call("script.callFunction", **reach, target={"context": self.tab}, awaitPromise=False)
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": element}}
        self._act("pointer", [move, *({"type": step, "button": 0} for step in ("pointerDown", "pointerUp"))])

    def type(self, keys, holding=""):
        steps = [(step, key) for key in keys for step in ("keyDown", "keyUp")]
        steps = [("keyDown", holding), *steps, ("keyUp", holding)] if holding else steps
        self._act("key", [{"type": step, "value": key} for step, key in steps])

    def _act(self, kind, actions):
        self.call("input.performActions", context=self.tab, actions=[{"type": kind, "id": kind, "actions": actions}])


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox") or shutil.which("firefox-esr")):
        pytest.skip("no Firefox is on PATH")
    (profile := tmp_path / "profile").mkdir()
    saving = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    (profile / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in saving.items()))
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield (tab := Firefox(socket))
                assert tab.faults == []
        finally:
            process.terminate()


def test_a_question_is_asked_kept_and_explained_over_a_bad_socket(firefox, relay, tmp_path):
    firefox.go(relay.address)
    firefox.find(f"{FRESH} .value", "50.69%")
    (deck := tmp_path / "mine.txt").write_text("6 Island\n18 Mountain\n36 Ogre\n")
    firefox.call("input.setFiles", context=firefox.tab, element=_upload_field(firefox), files=[str(deck)])
    firefox.find(f"{FRESH} h4", "Chances in 7 cards of 60")

    relay.delay = 0.3
    firefox.click(".picker input")
    firefox.type(f"island{ENTER}Mountain{TAB}")
    firefox.find(f"{FRESH} .detail", any_of(24, 60, 7))
    relay.delay, relay.silent = 0, True
    firefox.click(".count.wide input")
    firefox.type("a", holding=CONTROL)
    firefox.type("9")
    firefox.find(".mark", "Out of date")
    firefox.find(".lost")
    relay.silent = False
    firefox.find(f"{FRESH} .detail", any_of(24, 60, 9))

    firefox.call("browsingContext.reload", context=firefox.tab, wait="complete")
    firefox.find(f"{FRESH} .chart svg", "9 drawn")
    firefox.click("button", "PNG")
    firefox.click("[role=tab]", "Working")
    firefox.find(f"{FRESH} td", "C(36,9)")
    firefox.click("button", "Share")
    firefox.find("dialog .share")
    assert (tmp_path / "odds.png").read_bytes().startswith(b"\x89PNG")


def _upload_field(firefox):
    script = {"expression": "document.querySelector('[type=file]')", "awaitPromise": False}
    return {
        "sharedId": firefox.call("script.evaluate", **script, target={"context": firefox.tab})["result"]["sharedId"]
    }


def test_a_linked_model_is_edited_replaced_and_brought_back(firefox, server):
    firefox.go(address_of(server, Draft(ACE, params={"n": "2"})))
    firefox.find(f"{FRESH} .detail", "33/221")
    firefox.click(".cm-content")
    firefox.type("\ue010", holding=CONTROL)
    firefox.type("oops")
    firefox.find(".wrong", "oops")
    firefox.type("\ue003" * 4)
    firefox.find(f"{FRESH} .detail", "33/221")
    firefox.click("[aria-label='Raise n']")
    firefox.find(f"{FRESH} .detail", any_of(4, 52, 3))
    firefox.type("z", holding=CONTROL)
    firefox.find(f"{FRESH} .detail", "33/221")
    firefox.click("button", "Examples")
    firefox.click(".example", "Monty hall")
    firefox.click("[role=tab]", "Strategy")
    firefox.find(f"{FRESH} h4", "Strategy: you")
    firefox.click("button", "Recent")
    firefox.click(".recent .example", "n = 2")
    firefox.find(f"{FRESH} .detail", "33/221")
