"""Starts a process for each call, decides which may hash a password, and logs how calls end."""

import socket
from collections.abc import Callable, Sequence
from datetime import timedelta

from hal.clock import RealClock
from retro.serve.line_call import LineCall
from retro.serve.messages import GO, Notice
from retro.serve.plug import Arrival, Listener, Reply
from retro.serve.presence import Online, Presence
from retro.serve.server.address import Address
from retro.serve.server.caller_process import CallerProcess
from retro.serve.server.guesses import Guesses
from retro.serve.server.lobby import Lobby
from retro.serve.server.log import Log
from retro.serve.server.places import lack_of_room
from retro.serve.settings import BANNED, Origin, ServeSettings

HASHES_AT_ONCE = 2  # Each takes 16 MiB and a core.
SLICE = 0.1  # how late a signal, a dead process or a fallen DCD may be noticed
_SYSOP_SECONDS = 0.5  # how late a changed setting or a request to end a call may be noticed
_BUSY = "All lines are busy. Please call again later."


class Server:
    def __init__(
        self,
        settings: ServeSettings,
        log: Log,
        clock: RealClock,
        new_settings: Callable[[], ServeSettings | None] = lambda: None,
    ) -> None:
        """`new_settings` is asked now and then, and gives None if nothing has changed."""
        self.log, self.clock = log, clock
        self.processes: list[CallerProcess] = []
        self._settings, self._new_settings = settings, new_settings
        self._lobby = Lobby(clock.now, self.connect, self._log_refusal)
        self._kinds: list[Callable[[ServeSettings], Listener]] = []
        self._presence, self._heeded_at = Presence(settings.data), 0.0
        self._started = clock.calendar() - timedelta(seconds=clock.now())
        self._guesses = Guesses()
        self._queue: dict[CallerProcess, str] = {}  # those waiting to hash, and the names they try
        self._hashing: set[CallerProcess] = set()

    def listen(self, address: Address, kind: Callable[[ServeSettings], Listener]) -> None:
        listener = kind(self._settings)
        self._kinds.append(kind)
        self.log.say(f"Listening on {listener.scheme}://{self._lobby.listen(address, listener)}")

    def connect(
        self, connection: socket.socket, origin: Origin, arrival: Arrival
    ) -> CallerProcess | None:
        """Give the call a process, or else turn it away. The socket is ours to close."""
        settings = self._settings
        origin = origin.behind(settings.proxies, arrival.forwarded_for)
        if isinstance(arrival, LineCall):
            origin = origin._replace(baud=arrival.port.baud)
        strangers = [process.origin for process in self.processes if not process.board]
        words, reason = _BUSY, lack_of_room(settings, origin, strangers, len(self.processes))
        if origin.is_in(settings.banned_addresses):
            words, reason = BANNED, "the address is banned"
        if not reason:
            try:
                process = CallerProcess(connection, settings, origin, arrival, self.clock.now())
            except OSError as error:
                reason = f"no process could be started: {error.strerror}"
            else:
                connection.close()
                self.processes.append(process)
                return process
        self._lobby.send_off(connection, origin, Reply(arrival.refusal(words), reason))
        return None

    def wait(self, seconds: float = SLICE, readable: Sequence[int] = ()) -> None:
        """Sleep until there is something to do, and then attend to every socket and process."""
        reading, writing = self._lobby.descriptors()
        reading += [descriptor for it in self.processes for descriptor in it.descriptors()]
        self.clock.sleep_until(self.clock.now() + seconds, [*readable, *reading], writing)
        for process in list(self.processes):
            self._see_to(process)
        self._give_turns()
        self._lobby.attend()
        if self.clock.now() >= self._heeded_at + _SYSOP_SECONDS:
            self._heed_sysop()

    def close(self) -> None:
        """End every call, and wait until the processes are gone."""
        self._lobby.close()
        for process in self.processes:
            process.dismiss("the server stopped", self.clock.now())
        while self.processes:
            self.wait()
        self._presence.close()

    def _see_to(self, process: CallerProcess) -> None:
        now, source = self.clock.now(), process.origin.source
        is_alive = process.is_alive  # Ask first, so that its last messages are read below.
        for message, text in process.messages():
            if message is Notice.WANTS_TURN:
                self._queue[process] = text
            elif message is Notice.ENDS_TURN:
                self._end_turn(process)
            elif message is Notice.PLAYS:
                self._log_call(process, f"plays {text}")
            elif message is Notice.REMARK:
                self._log_call(process, text)
            elif message is Notice.VOUCHED_FOR:
                for name in process.tries:
                    self._guesses.take_back(source, name)
            elif message is Notice.LOGGED_IN and process.tries[-1:] == [text]:
                self._guesses.forgive(source, text)
        if is_alive:
            process.enforce_limits(now, is_kept_waiting=process in self._queue)
        else:
            self._end_turn(process)
            self.processes.remove(process)
            self._log_call(process, process.release())

    def _give_turns(self) -> None:
        for process, name in list(self._queue.items()):
            if len(self._hashing) >= HASHES_AT_ONCE:
                break
            if not name or self._guesses.allow(process.origin.source, name, self.clock.now()):
                del self._queue[process]
                self._hashing.add(process)
                process.tries.append(name)
                process.answer(GO)

    def _end_turn(self, process: CallerProcess) -> None:
        self._hashing.discard(process)
        self._queue.pop(process, None)

    def _heed_sysop(self) -> None:
        self._heeded_at = now = self.clock.now()
        if settings := self._new_settings():
            self._adopt(settings)
        self._presence.show([self._as_online(process) for process in self.processes])
        unwanted = self._presence.take_requests([process.number for process in self.processes])
        for process in self.processes:
            if process.number in unwanted:
                process.dismiss("the sysop ended the call", now)

    def _adopt(self, settings: ServeSettings) -> None:
        """A call keeps the terms on which it began, unless its caller is now banned."""
        self._settings = settings
        for kind in self._kinds:
            self._lobby.renew(kind(settings))
        for process in self.processes:
            if process.origin.is_in(settings.banned_addresses) or (
                process.name and settings.bans(process.name)
            ):
                process.dismiss("banned during the call", self.clock.now())

    def _as_online(self, process: CallerProcess) -> Online:
        since = (self._started + timedelta(seconds=process.started)).isoformat(" ", "seconds")
        origin = process.origin
        return Online(process.number, since, origin.way, origin.place, process.name, process.doing)

    def _log_call(self, process: CallerProcess, text: str) -> None:
        self.log.call(process.origin, process.name, self.clock.now() - process.started, text)

    def _log_refusal(self, origin: Origin, reason: str) -> None:
        self.log.call(origin, None, 0, f"turned away: {reason}")
