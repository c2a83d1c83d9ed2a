"""What a listener must do: telnet, RLogin and the web are each one of these.

The server accepts a socket, and shows the listener the first bytes. The listener answers them
itself, which costs no process, or says that a caller has arrived. That `Arrival` is pickled and
sent to a new process, where it turns the socket into a session's `Connection`.
"""

import socket
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from retro.serve.settings import Origin
from retro.session.connection import Connection

LONGEST_HEAD = 16_384  # bytes


class Reply(NamedTuple):
    """The server sends this as fast as it is taken, and then hangs up."""

    data: bytes
    complaint: str = ""  # for the log, if it is a refusal


class Link(NamedTuple):
    """A caller, as their own process sees them."""

    connection: Connection
    say_last: Callable[[str], object]  # shows one line after the last program has ended
    has_flooded: Callable[[], bool]  # whether the call was ended for too much input


@dataclass(frozen=True)
class Claim:
    """Who a caller says they are, before any prompt."""

    name: str
    password: str = field(repr=False)  # their own, or the secret of their board


@dataclass(frozen=True, kw_only=True)
class Arrival(ABC):
    """A caller who wants a process. These are only wishes, which the server checks."""

    forwarded_for: str = ""  # X-Forwarded-For, which counts only if a named proxy has sent it
    program: str = ""  # the name of the one program to play, in place of the menu
    is_guest: bool = False
    ticket: str = field(default="", repr=False)  # With the same one, a guest resumes their games.
    claim: Claim | None = None

    def refusal(self, words: str) -> bytes:
        """What to send if the caller is turned away."""
        return f"\r\n{words}\r\n".encode()

    @abstractmethod
    def link(
        self, caller: socket.socket, origin: Origin, blank: Connection
    ) -> AbstractContextManager[Link]:
        """Runs in the caller's process. `blank` lacks only a `line`, or else an `attach`."""


class Listener(Protocol):
    scheme: str  # as in a URL

    def greet(self, head: bytes) -> Reply | Arrival | None:
        """Judge all the bytes that have come so far, at first none. None waits for more.

        It runs in the server, so it must not wait. The bytes are not in the socket any more.
        """
