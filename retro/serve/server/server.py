"""Starts a process for each call, decides which may hash a password, and logs how calls end."""

import socket
from collections.abc import Sequence

from hal.clock import RealClock
from hal.lines.sockets import SocketLine
from retro.serve.messages import GO, Notice
from retro.serve.server.caller_process import CallerProcess
from retro.serve.server.guesses import Guesses
from retro.serve.server.log import Log
from retro.serve.settings import Origin, ServeSettings

HASHES_AT_ONCE = 2  # Each takes 16 MiB and a core.
SLICE = 0.1  # how late a signal, a dead process or a fallen DCD may be noticed


class Server:
    def __init__(self, settings: ServeSettings, log: Log, clock: RealClock) -> None:
        self.log, self.clock = log, clock
        self.processes: list[CallerProcess] = []
        self._settings = settings
        self._guesses = Guesses()
        self._queue: dict[CallerProcess, str] = {}  # those waiting to hash, and the names they try
        self._hashing: set[CallerProcess] = set()

    def connect(self, connection: socket.socket, origin: Origin) -> CallerProcess | None:
        """Give the call a process, or else turn it away. Our copy of the socket is closed."""
        with connection:
            try:
                process = CallerProcess(connection, self._settings, origin, self.clock.now())
            except OSError as error:
                self.turn_away(connection, origin, f"no process could be started: {error.strerror}")
                return None
        self.processes.append(process)
        return process

    def turn_away(self, connection: socket.socket, origin: Origin, reason: str) -> None:
        with SocketLine(connection, None) as line:
            line.write(b"\r\nAll lines are busy. Please call again later.\r\n")
        self.log.call(origin, None, 0, f"turned away: {reason}")

    def wait(self, seconds: float = SLICE, readable: Sequence[int] = ()) -> None:
        """Sleep until there is something to read, and then attend to every process."""
        ours = [descriptor for process in self.processes for descriptor in process.descriptors()]
        self.clock.sleep_until(self.clock.now() + seconds, [*readable, *ours])
        for process in list(self.processes):
            self._see_to(process)
        for process, name in list(self._queue.items()):
            if len(self._hashing) >= HASHES_AT_ONCE:
                break
            if not name or self._guesses.allow(process.origin.source, name, self.clock.now()):
                del self._queue[process]
                self._hashing.add(process)
                process.answer(GO)

    def close(self) -> None:
        """End every call, and wait until the processes are gone."""
        for process in self.processes:
            process.dismiss("the server stopped", self.clock.now())
        while self.processes:
            self.wait()

    def _see_to(self, process: CallerProcess) -> None:
        now = self.clock.now()
        is_alive = process.is_alive  # Ask first, so that its last messages are read below.
        for message, name in process.messages():
            if message is Notice.WANTS_TURN:
                self._queue[process] = name
            elif message is Notice.ENDS_TURN:
                self._end_turn(process)
            elif message is Notice.PLAYS:
                self.log.call(process.origin, process.name, now - process.started, f"plays {name}")
            elif message is Notice.LOGGED_IN:
                self._guesses.forgive(process.origin.source, name)
        if is_alive:
            process.enforce_limits(now)
        else:
            self._end_turn(process)
            self.processes.remove(process)
            self.log.call(process.origin, process.name, now - process.started, process.release())

    def _end_turn(self, process: CallerProcess) -> None:
        self._hashing.discard(process)
        self._queue.pop(process, None)
