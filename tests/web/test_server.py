"""The server stays local, and says in one line why it cannot start."""

import http.client
import socket
import sys
from urllib.parse import urlsplit

import pytest
from starlette.datastructures import Headers

from deckodds.web.guard import Guard

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def get(server, path, headers):
    connection = http.client.HTTPConnection(urlsplit(server).netloc, timeout=30)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [("/", {}, 200), ("/static/page.js", {}, 200), ("/socket", UPGRADE, 101)],
)
def test_foreign_hosts_and_origins_are_refused_on_the_page_and_its_socket(server, path, headers, status):
    assert get(server, path, headers | {"Origin": server.rstrip("/")}).status == status
    for foreign in (
        {"Host": "other.test"},
        {"Host": "other.test", "Origin": "http://other.test"},
        {"Host": "localhost.other.test"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert get(server, path, headers | foreign).status == 403


def test_it_listens_on_loopback_and_cannot_be_framed(server):
    assert urlsplit(server).hostname == "127.0.0.1"
    assert "frame-ancestors 'none'" in get(server, "/", {}).getheader("Content-Security-Policy")


def test_a_huge_upload_is_refused_before_it_is_read(server):
    assert get(server, "/", {"Content-Length": str(10**9)}).status == 413


@pytest.mark.parametrize(
    ("host", "on_loopback", "on_all"),
    [
        ("localhost:8052", True, True),
        ("[::1]:8052", True, True),
        ("192.0.2.7:8052", False, True),
        ("other.test", False, False),
        ("127.0.0.1.other.test", False, False),
        ("localhost:80@other.test", False, False),
        ("", False, False),
    ],
)
def test_addresses_pass_only_where_the_server_listens_beyond_loopback(host, on_loopback, on_all):
    guards = Guard(None, "127.0.0.1", loopback=True), Guard(None, "0.0.0.0", loopback=False)
    assert [guard._refusal(Headers({"host": host})) is None for guard in guards] == [on_loopback, on_all]


def test_a_busy_port_gets_one_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = cli("serve", "--port", port)
    assert done == (2, "", f"error: port {port} is in use: stop what uses it, or choose another with --port\n")


def test_a_missing_extra_gets_one_line(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "nicegui", None)
    done = cli("serve", "--port", 0)
    assert done.status == 2
    assert '".[web]"' in done.err
    assert done.err.count("\n") == 1
