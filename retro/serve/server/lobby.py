"""The sockets that have no process: those that listen, and those whose first bytes are awaited.

Nothing here waits, so a visitor who stalls holds up nobody.
"""

import socket
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from retro.serve.plug import LONGEST_HEAD, Arrival, Listener, Reply
from retro.serve.server.address import Address, bind
from retro.serve.settings import Origin

HEAD_SECONDS = 10.0
REPLY_SECONDS = 30.0
MOST_VISITORS = 200
# Closing with unread input resets a connection, which loses the reply. So the visitor closes first.
_PARTING_SECONDS = 1.0
_ACCEPTS_AT_ONCE = 16


@dataclass(eq=False)
class _Visitor:
    connection: socket.socket
    origin: Origin
    listener: Listener | None  # None once there is a reply
    deadline: float
    head: bytes = b""
    unsent: memoryview = memoryview(b"")  # noqa: RUF009


class Lobby:
    def __init__(
        self,
        now: Callable[[], float],
        admit: Callable[[socket.socket, Origin, Arrival], object],
        complain: Callable[[Origin, str], None],
    ) -> None:
        """`admit` takes over the socket of a caller."""
        self._now, self._admit, self._complain = now, admit, complain
        self._listeners: dict[socket.socket, Listener] = {}
        self._visitors: list[_Visitor] = []

    def listen(self, address: Address, listener: Listener) -> Address:
        """Return the address with its true port."""
        entrance = bind(address)
        entrance.setblocking(False)
        self._listeners[entrance] = listener
        return Address(*entrance.getsockname()[:2])

    def renew(self, listener: Listener) -> None:
        """Let it take the place of the listener with its scheme."""
        for entrance, old in self._listeners.items():
            if old.scheme == listener.scheme:
                self._listeners[entrance] = listener

    def descriptors(self) -> tuple[list[int], list[int]]:
        """Those to read, and those to write."""
        reading = [*self._listeners, *(it.connection for it in self._visitors if not it.unsent)]
        writing = [it.connection for it in self._visitors if it.unsent]
        return [it.fileno() for it in reading], [it.fileno() for it in writing]

    def attend(self) -> None:
        for entrance, listener in self._listeners.items():
            with suppress(OSError):  # Nobody else is waiting, or they have left already.
                for _ in range(_ACCEPTS_AT_ONCE):
                    connection, (host, *_) = entrance.accept()
                    origin = Origin(host, way=listener.scheme)
                    self._add(_Visitor(connection, origin, listener, self._now() + HEAD_SECONDS))
        for visitor in list(self._visitors):
            if visitor in self._visitors:
                self._see_to(visitor)

    def send_off(self, connection: socket.socket, origin: Origin, reply: Reply) -> None:
        self._add(visitor := _Visitor(connection, origin, None, 0))
        self._answer(visitor, reply)

    def close(self) -> None:
        for connection in [*self._listeners, *(it.connection for it in self._visitors)]:
            connection.close()
        self._listeners, self._visitors = {}, []

    def _add(self, visitor: _Visitor) -> None:
        if len(self._visitors) >= MOST_VISITORS:  # Whoever takes the most room gives some up.
            ((source, _),) = Counter(it.origin.source for it in self._visitors).most_common(1)
            self._drop(next(it for it in self._visitors if it.origin.source == source))
        self._visitors.append(visitor)
        visitor.connection.setblocking(False)
        self._greet(visitor)

    def _see_to(self, visitor: _Visitor) -> None:
        if self._now() > visitor.deadline:
            self._drop(visitor)
        elif visitor.unsent:
            self._send(visitor)
        else:
            self._receive(visitor)

    def _receive(self, visitor: _Visitor) -> None:
        try:
            data = visitor.connection.recv(LONGEST_HEAD - len(visitor.head))
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:
            self._drop(visitor)
        elif visitor.listener:
            visitor.head += data
            self._greet(visitor)

    def _greet(self, visitor: _Visitor) -> None:
        try:
            verdict = visitor.listener and visitor.listener.greet(visitor.head)
        except Exception as error:  # No stranger's bytes may end everybody's calls.
            verdict = Reply(b"", f"internal error: {type(error).__name__}; please report it")
        if isinstance(verdict, Arrival):
            self._visitors.remove(visitor)
            self._admit(visitor.connection, visitor.origin, verdict)
        elif verdict:
            self._answer(visitor, verdict)
        elif len(visitor.head) >= LONGEST_HEAD:
            self._answer(visitor, Reply(b"", "its request is too long"))

    def _answer(self, visitor: _Visitor, reply: Reply) -> None:
        if reply.complaint:
            self._complain(visitor.origin, reply.complaint)
        visitor.listener, visitor.head, visitor.unsent = None, b"", memoryview(reply.data)
        visitor.deadline = self._now() + REPLY_SECONDS
        self._send(visitor)

    def _send(self, visitor: _Visitor) -> None:
        try:
            visitor.unsent = visitor.unsent[visitor.connection.send(visitor.unsent) :]
            if not visitor.unsent:
                visitor.connection.shutdown(socket.SHUT_WR)
                visitor.deadline = self._now() + _PARTING_SECONDS
        except BlockingIOError:
            pass
        except OSError:
            self._drop(visitor)

    def _drop(self, visitor: _Visitor) -> None:
        self._visitors.remove(visitor)
        visitor.connection.close()
