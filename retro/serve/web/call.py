"""A caller with a browser."""

import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

from hal.lines.sockets import SocketLine
from retro.serve.plug import Arrival, Link
from retro.serve.settings import Origin
from retro.serve.web.channel import Channel, say_and_close
from retro.serve.web.handshake import Handshake
from retro.session.connection import Connection


@dataclass(frozen=True, kw_only=True)
class WebCall(Arrival):
    head: bytes  # of its request, which is still to be answered

    def refusal(self, words: str) -> bytes:
        """A page cannot read why a handshake has failed, so it succeeds, and the words follow."""
        handshake = Handshake(self.head)
        handshake.answer()
        say_and_close(handshake.protocol, words)
        return b"".join(handshake.protocol.data_to_send())

    @contextmanager
    def link(self, caller: socket.socket, origin: Origin, blank: Connection) -> Iterator[Link]:
        from retro.serve.web.browser import Browser  # The server itself needs no numpy.

        handshake = Handshake(self.head)
        handshake.answer()
        with closing(Channel(SocketLine(caller, None), handshake.protocol, blank.clock)) as channel:
            browser = Browser(channel)
            connection = replace(blank, attach=browser.attach)
            yield Link(connection, browser.say_last, lambda: channel.has_flooded)
