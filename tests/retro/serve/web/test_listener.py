"""What the server answers to a request, before any process is started."""

import gzip
import re
from http.client import parse_headers
from io import BytesIO
from ipaddress import ip_network
from pathlib import Path

import pytest

from retro.serve.plug import LONGEST_HEAD, Reply
from retro.serve.settings import ServeSettings
from retro.serve.web.call import WebCall
from retro.serve.web.listener import WebListener

# The key, and the answer to it, are the example in RFC 6455, section 1.3.
UPGRADE = {
    "Host": "localhost:8080",
    "Origin": "http://localhost:8080",
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}
ACCEPT = b"Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"


def greet(head, **settings):
    return WebListener(ServeSettings(Path(), **{"web_host": "127.0.0.1"} | settings)).greet(head)


def request(line, headers=None):
    lines = [line, *(f"{name}: {value}" for name, value in (headers or {}).items() if value)]
    return "\r\n".join([*lines, "", ""]).encode("latin-1")


def call(changes=None, target="/call", **settings):
    return greet(request(f"GET {target} HTTP/1.1", UPGRADE | (changes or {})), **settings)


def parts(reply):
    answer = BytesIO(reply.data)
    return int(answer.readline().split()[1]), parse_headers(answer), answer.read()


def get(path, headers=None, **settings):
    return parts(greet(request(f"GET {path} HTTP/1.1", headers), **settings))


def test_the_page_names_only_files_of_ours_by_relative_addresses_and_may_load_no_others():
    status, headers, page = get("/?guest=mc")

    assert status == 200 and page.count(b"<canvas") == 1
    policy = headers["Content-Security-Policy"]
    sources = {source for rule in policy.split(";") for source in rule.split()[1:]}
    assert "default-src 'none'" in policy and sources == {"'none'", "'self'", "data:"}
    for name in re.findall(r'(?:src|href)="(.*?)"', page.decode()):
        assert "/" not in name and get(f"/{name}")[0] == 200


def test_a_file_comes_gzipped_if_that_is_wanted_and_not_at_all_if_it_is_known():
    _, headers, plain = get("/page.js")

    assert gzip.decompress(get("/page.js", {"Accept-Encoding": "br, gzip"})[2]) == plain
    assert get("/page.js", {"If-None-Match": headers["ETag"]})[::2] == (304, b"")
    status, head, body = parts(greet(request("HEAD /page.js HTTP/1.0")))
    assert (status, int(head["Content-Length"]), body) == (200, len(plain), b"")


@pytest.mark.parametrize("path", ["/../files.py", "/%2e%2e/files.py", "//page.js", "/index.html"])
def test_nothing_else_is_served(path):
    assert get(path)[0] == 404


def test_the_boards_name_stays_text():
    page = get("/", board='</title><script>"$offer')[2]

    assert b"<title>&lt;/title&gt;&lt;script&gt;&quot;$offer</title>" in page


def test_a_request_may_come_a_byte_at_a_time():
    head, listener = request("GET /call HTTP/1.1", UPGRADE), WebListener(ServeSettings(Path()))

    assert not any(listener.greet(head[:length]) for length in range(len(head)))
    assert ACCEPT in listener.greet(head).refusal("Busy.")


@pytest.mark.parametrize(
    ("head", "status"),
    [
        (b"\x16\x03\x01", 400),  # the start of TLS
        (b"\xff\xfb\x01", 400),  # and of telnet
        (b"GET / HTTP/2.0\r\n", 400),
        (b"GET /\xe9 HTTP/1.1\r\n\r\n", 400),
        (b"GET / HTTP/1.1\r\nno colon\r\n\r\n", 400),
        (b"GET / HTTP/1.1\r\nA: b\n\n", 400),
        (b"GET / HTTP/1.1\r\nContent-Length: 99\r\n\r\n", 400),
        (b"GET / HTTP/1.1\r\n" + b"A: b\r\n" * 200 + b"\r\n", 400),
        (b"POST / HTTP/1.1\r\n\r\n", 405),
        (b"GET /".ljust(LONGEST_HEAD, b"a"), 431),
        (b"GET / HTTP/1.1\r\nA: ".ljust(LONGEST_HEAD, b"a"), 431),
    ],
    ids=range(11),
)
def test_a_bad_request_is_refused_as_soon_as_that_is_plain(head, status):
    assert parts(reply := greet(head))[0] == status and reply.complaint


@pytest.mark.parametrize(
    "changes",
    [{"Upgrade": ""}, {"Sec-WebSocket-Key": "short"}, {"Sec-WebSocket-Version": "8"}],
    ids=range(3),
)
def test_a_bad_handshake_gets_no_process(changes):
    assert parts(call(changes))[0] == 400


@pytest.mark.parametrize(
    "origin",
    ["http://other.example", "http://localhost:8081", "http://localhost", "null"],
)
def test_a_page_of_another_origin_is_refused(origin):
    assert parts(call({"Origin": origin}))[0] == 403


def test_another_name_for_loopback_is_refused_unless_a_proxy_has_brought_the_call():
    named = {"Host": "bbs.example", "Origin": "https://bbs.example"}

    assert isinstance(call(named), Reply)
    assert isinstance(call(named | {"X-Forwarded-For": "192.0.2.7"}), WebCall)
    assert isinstance(call(named, proxies=[ip_network("127.0.0.1")]), WebCall)
    assert isinstance(call(named, web_host="0.0.0.0"), WebCall)
    assert isinstance(call({"Host": "[::1]:80", "Origin": "http://[::1]"}), WebCall)


def test_only_a_board_with_guests_offers_them_games_or_takes_one():
    target = "/call?guest=mc&ticket=1f"

    guest, other = call(target=target, guests=True), call(target=target)

    assert (guest.is_guest, guest.program, guest.ticket) == (True, "mc", "1f")
    assert (other.is_guest, other.program) == (False, "")
    assert b"Monte Carlo" in get("/", guests=True)[2] and b"Monte Carlo" not in get("/")[2]
