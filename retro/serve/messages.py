"""How a caller's process talks to the server: lines of JSON one way, single bytes back."""

import json
import queue
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum, auto

GO, REFUSED = b"y", b"n"


class Message(StrEnum):
    WANTS_TURN = auto()  # with the name being tried, or nothing for a new account
    ENDS_TURN = auto()
    LOGGED_IN = auto()  # with the name
    ENDED = auto()  # with the reason


class TooManyGuesses(Exception):
    """The server lets this caller try no more passwords for this name just now."""


def decode(line: bytes) -> tuple[Message, str]:
    message, text = json.loads(line)
    return Message(message), text


class ServerChannel:
    """The caller's end. When the server's end closes, the process is told to stop."""

    def __init__(self, channel: socket.socket) -> None:
        self._channel = channel
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        channel.setblocking(True)
        threading.Thread(target=self._listen, daemon=True).start()

    def tell(self, message: Message, text: str = "") -> None:
        with suppress(OSError):  # the server has gone, and `_listen` knows
            self._channel.sendall(json.dumps([message, text]).encode() + b"\n")

    @contextmanager
    def turn(self, name: str, wait: Callable[[float], object]) -> Iterator[None]:
        """Leave to hash a password, which only a few processes may do at once."""
        self.tell(Message.WANTS_TURN, name)
        while self._answers.empty():
            wait(0.02)
        if self._answers.get() == REFUSED:
            raise TooManyGuesses
        try:
            yield
        finally:
            self.tell(Message.ENDS_TURN)

    def _listen(self) -> None:
        with suppress(OSError):
            while answer := self._channel.recv(1):
                self._answers.put(answer)
        # This works where a signal from outside cannot: on Windows, and if the server was killed.
        signal.raise_signal(signal.SIGTERM)
