"""A real server, and callers who misbehave."""

import os
import socket
from contextlib import closing

import pytest

from retro.serve.web.handshake import LONGEST_MESSAGE
from tests.retro.serve.callers import serving
from tools.browsers import Client


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    options = "--web", 0, "--proxy", "127.0.0.1", "--max-per-address", 1
    with serving(tmp_path_factory.mktemp("data"), *options) as server:
        yield server


def call(server, address):
    return closing(Client(server.port_of("http"), headers={"X-Forwarded-For": address}))


def test_a_caller_past_a_limit_can_read_why_and_a_silent_visitor_delays_nobody(server):
    with (
        socket.create_connection(("127.0.0.1", server.port_of("http"))),
        call(server, "192.0.2.1") as first,
    ):
        first.expect("Name:")
        with call(server, "192.0.2.200, 192.0.2.1") as second:
            second.until(lambda: second.is_cut_off)

    assert "busy" in second.told["end"][0]
    server.logs(r"192\.0\.2\.1 .* turned away")


@pytest.mark.parametrize(
    ("address", "messages", "code", "logged"),
    [
        ("192.0.2.2", [["dance"]], 1008, "malformed"),
        ("192.0.2.3", [["text", "a" * LONGEST_MESSAGE]], 1009, "oversized"),
        ("192.0.2.4", [["up", os.urandom(500).hex()] for _ in range(400)], None, "too much input"),
        ("192.0.2.6", [["text", "a" * 9000]] * 30, None, "too much input"),
    ],
    ids=["malformed", "oversized", "bytes", "inflated"],
)
def test_bad_input_ends_the_call(server, address, messages, code, logged):
    with call(server, address) as client:
        client.expect("Name:")
        for message in messages:
            client.send(*message)
        client.until(lambda: client.is_cut_off)

    assert not code or client.protocol.close_rcvd.code == code
    server.logs(rf"{address} .*{logged}")
