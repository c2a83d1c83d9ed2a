"""Sockets that have no process yet, on a clock that the test moves."""

import socket
from contextlib import ExitStack, closing
from ipaddress import ip_network

import pytest

from retro.serve.line_call import LineCall
from retro.serve.plug import LONGEST_HEAD, Reply
from retro.serve.server import lobby
from retro.serve.server.address import Address
from retro.serve.settings import Origin
from tests.support.programs import eventually

LARGE = bytes(32 << 20)  # more than the system's buffers take


class Hall:
    scheme = "test"

    def __init__(self, cleanup):
        self.now, self.admitted, self.complaints, self._cleanup = 0, [], [], cleanup
        self.lobby = lobby.Lobby(lambda: self.now, self._admit, self._complain)
        cleanup.enter_context(closing(self.lobby))
        self._address = self.lobby.listen(Address("127.0.0.1", 0), self)

    def greet(self, head):
        if head == b"fault":
            raise ValueError
        return {b"call": LineCall(), b"small": Reply(b"hello"), b"large": Reply(LARGE)}.get(head)

    def _admit(self, connection, origin, arrival):
        self.admitted.append(origin)
        connection.close()

    def _complain(self, origin, reason):
        self.complaints.append(reason)

    def visit(self, head):
        visitor = self._cleanup.enter_context(socket.create_connection(self._address, 30))
        visitor.sendall(head)
        return visitor

    def until(self, condition):
        eventually(lambda: self.lobby.attend() or condition())

    @property
    def counts(self):
        """Of visitors who are being read, and written to."""
        reading, writing = self.lobby.descriptors()
        return len(reading) - 1, len(writing)


@pytest.fixture
def hall():
    with ExitStack() as cleanup:
        yield Hall(cleanup)


def test_those_who_stall_hold_up_nobody_and_are_let_go_in_time(hall):
    hall.visit(b"ca"), hall.visit(b"large")
    hall.until(lambda: hall.counts == (1, 1))

    reader, _ = hall.visit(b"small"), hall.visit(b"call")
    hall.until(lambda: hall.admitted)

    assert (reader.recv(99), reader.recv(99)) == (b"hello", b"")
    assert hall.admitted == [Origin("127.0.0.1", way="test")]
    hall.now = lobby.HEAD_SECONDS + 1
    hall.until(lambda: hall.counts == (0, 1))
    hall.now = lobby.REPLY_SECONDS + 1
    hall.until(lambda: hall.counts == (0, 0))


@pytest.mark.parametrize(
    ("head", "words"),
    [(b"x" * LONGEST_HEAD, "too long"), (b"fault", "internal error")],
    ids=["long", "fault"],
)
def test_a_head_that_cannot_be_judged_is_refused_at_once(hall, head, words):
    visitor = hall.visit(head)

    hall.until(lambda: hall.complaints)

    assert words in hall.complaints[0] and visitor.recv(99) == b""


def test_a_full_lobby_lets_its_oldest_visitor_go(hall, monkeypatch):
    monkeypatch.setattr(lobby, "MOST_VISITORS", 3)
    oldest, *_ = (hall.visit(b"") for _ in range(3))
    hall.until(lambda: hall.counts == (3, 0))

    hall.visit(b"call")

    hall.until(lambda: hall.admitted)
    assert oldest.recv(99) == b""


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "place"),
    [
        ("10.0.0.1", "192.0.2.7", "192.0.2.7"),
        ("::ffff:10.0.0.1", "2001:db8::7", "2001:db8::7"),
        ("192.0.2.9", "192.0.2.7", "192.0.2.9"),  # no proxy of ours
        ("10.0.0.1", "198.51.100.1, 192.0.2.7", "192.0.2.7"),  # The caller forged the first.
        ("10.0.0.1", "192.0.2.7, 10.0.0.2", "192.0.2.7"),  # two proxies
        ("10.0.0.1", "192.0.2.7, unknown", "10.0.0.1"),
        ("10.0.0.1", "::1%\x1b[2J", "::1"),
        ("10.0.0.1", "", "10.0.0.1"),
    ],
)
def test_only_a_named_proxy_is_believed(peer, forwarded_for, place):
    assert Origin(peer).behind([ip_network("10.0.0.0/24")], forwarded_for).place == place
