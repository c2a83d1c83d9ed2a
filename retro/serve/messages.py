"""How a caller's process talks to the server, over a socket pair.

The process sends each message as a line of JSON. The server's only answer is the byte `GO`, which
lets the process hash one password.
"""

import json
import queue
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum, auto

GO = b"y"
ANY_SECRET = "\0"  # Guesses at the boards' secrets count as guesses at this one name.


class Notice(StrEnum):
    WANTS_TURN = auto()  # It has a password to hash. The text is the name, or empty if it is new.
    ENDS_TURN = auto()  # It has finished hashing.
    VOUCHED_FOR = auto()  # The text names the trusted board that has sent the caller.
    LOGGED_IN = auto()  # The text is the caller's name.
    PLAYS = auto()  # The text names the program that the caller has chosen.
    IN_MENU = auto()
    REMARK = auto()  # The text is for the log.
    ENDED = auto()  # The text says why the call ended.


def decode(line: bytes) -> tuple[Notice, str]:
    message, text = json.loads(line)
    return Notice(message), text


class ServerChannel:
    """The process's end of the socket pair. If the server closes its end, the process stops."""

    def __init__(self, channel: socket.socket) -> None:
        self._channel = channel
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        channel.setblocking(True)
        threading.Thread(target=self._listen, daemon=True).start()

    def tell(self, message: Notice, text: str = "") -> None:
        with suppress(OSError):  # The server has gone, and `_listen` will stop the process.
            self._channel.sendall(json.dumps([message, text]).encode() + b"\n")

    @contextmanager
    def turn(self, name: str, wait: Callable[[float], object]) -> Iterator[None]:
        """Wait until the server lets this process hash a password. Only a few may at once."""
        self.tell(Notice.WANTS_TURN, name)
        while self._answers.empty():
            wait(0.02)
        self._answers.get()
        try:
            yield
        finally:
            self.tell(Notice.ENDS_TURN)

    def _listen(self) -> None:
        with suppress(OSError):
            while answer := self._channel.recv(1):
                self._answers.put(answer)
        # The process signals itself, because the server cannot on Windows, or if it was killed.
        signal.raise_signal(signal.SIGTERM)
