"""Starts a process for each call, decides which may hash a password, and logs how calls end."""

import socket
from collections.abc import Sequence

from hal.clock import RealClock
from retro.serve.line_call import LineCall
from retro.serve.messages import GO, Notice
from retro.serve.plug import Arrival, Listener, Reply
from retro.serve.server.address import Address
from retro.serve.server.caller_process import CallerProcess
from retro.serve.server.guesses import Guesses
from retro.serve.server.lobby import Lobby
from retro.serve.server.log import Log
from retro.serve.server.places import lack_of_room
from retro.serve.settings import Origin, ServeSettings

HASHES_AT_ONCE = 2  # Each takes 16 MiB and a core.
SLICE = 0.1  # how late a signal, a dead process or a fallen DCD may be noticed
_BUSY = "All lines are busy. Please call again later."


class Server:
    def __init__(self, settings: ServeSettings, log: Log, clock: RealClock) -> None:
        self.log, self.clock = log, clock
        self.processes: list[CallerProcess] = []
        self._settings = settings
        self._lobby = Lobby(clock.now, self.connect, self._log_refusal)
        self._guesses = Guesses()
        self._queue: dict[CallerProcess, str] = {}  # those waiting to hash, and the names they try
        self._hashing: set[CallerProcess] = set()

    def listen(self, address: Address, listener: Listener) -> None:
        self.log.say(f"Listening on {listener.scheme}://{self._lobby.listen(address, listener)}")

    def connect(
        self, connection: socket.socket, origin: Origin, arrival: Arrival
    ) -> CallerProcess | None:
        """Give the call a process, or else turn it away. The socket is ours to close."""
        settings = self._settings
        origin = origin.behind(settings.proxies, arrival.forwarded_for)
        if isinstance(arrival, LineCall):
            origin = origin._replace(baud=arrival.port.baud)
        reason = lack_of_room(settings, origin, [process.origin for process in self.processes])
        if not reason:
            try:
                process = CallerProcess(connection, settings, origin, arrival, self.clock.now())
            except OSError as error:
                reason = f"no process could be started: {error.strerror}"
            else:
                connection.close()
                self.processes.append(process)
                return process
        self._lobby.send_off(connection, origin, Reply(arrival.refusal(_BUSY), reason))
        return None

    def wait(self, seconds: float = SLICE, readable: Sequence[int] = ()) -> None:
        """Sleep until there is something to do, and then attend to every socket and process."""
        reading, writing = self._lobby.descriptors()
        reading += [descriptor for it in self.processes for descriptor in it.descriptors()]
        self.clock.sleep_until(self.clock.now() + seconds, [*readable, *reading], writing)
        for process in list(self.processes):
            self._see_to(process)
        for process, name in list(self._queue.items()):
            if len(self._hashing) >= HASHES_AT_ONCE:
                break
            if not name or self._guesses.allow(process.origin.source, name, self.clock.now()):
                del self._queue[process]
                self._hashing.add(process)
                process.answer(GO)
        self._lobby.attend()

    def close(self) -> None:
        """End every call, and wait until the processes are gone."""
        self._lobby.close()
        for process in self.processes:
            process.dismiss("the server stopped", self.clock.now())
        while self.processes:
            self.wait()

    def _log_refusal(self, origin: Origin, reason: str) -> None:
        self.log.call(origin, None, 0, f"turned away: {reason}")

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
