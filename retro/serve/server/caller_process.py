"""One caller's process, as the server sees it."""

import math
import multiprocessing
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from games.kit.call import Call
from games.kit.limits import LimitReached, Limits
from hal.lines.sockets import SocketLine
from retro.serve import messages
from retro.serve.messages import Notice
from retro.serve.plug import Arrival
from retro.serve.settings import Origin, ServeSettings

PARTING_SECONDS = 5.0  # A process that is told to end has this long to save and say goodbye.
OVERRUN_SECONDS = 30.0  # The server steps in this long after a limit that the process missed.


class CallerProcess:
    def __init__(
        self,
        connection: socket.socket,
        settings: ServeSettings,
        origin: Origin,
        arrival: Arrival,
        now: float,
    ) -> None:
        """Start the process, which gets its own copy of `connection`."""
        self.origin, self.started = origin, now
        self.name: str | None = None
        self.board = ""  # the trusted one that has sent the caller
        self.doing = "logs in"
        self.tries: list[str] = []  # the names for which it has hashed a password
        self._seconds, self._counted_at = 0.0, now  # the caller's own time, without our delays
        self._limits = Limits(
            lambda: self._seconds, Call(minutes=settings.minutes), OVERRUN_SECONDS
        )
        self._limits.set_deadline(settings.login_seconds, "")
        self._reason: str | None = None
        self._dismissed_at = math.inf
        self._heard = b""
        self._socket, theirs = socket.socketpair()
        with theirs, ExitStack() as on_failure, _terminal_signals_blocked():
            on_failure.enter_context(self._socket)
            # Spawning is the same on every system, and no caller inherits another's socket.
            self._process = multiprocessing.get_context("spawn").Process(
                target=_enter, args=(connection, theirs, settings, origin, arrival), daemon=True
            )
            self._process.start()
            on_failure.pop_all()
        self.number = self._process.pid or 0  # No other server's call has the same.
        self._channel = SocketLine(self._socket, None)

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def descriptors(self) -> list[int]:
        return [] if self._channel.ended else [self._channel.fileno()]

    def messages(self) -> Iterator[tuple[Notice, str]]:
        while data := self._channel.read():
            *lines, self._heard = (self._heard + data).split(b"\n")
            for message, text in map(messages.decode, lines):
                if message is Notice.LOGGED_IN:
                    self.name = text
                    self._limits.set_deadline(math.inf, "")
                elif message is Notice.VOUCHED_FOR:
                    self.board = text
                elif message is Notice.PLAYS:
                    self.doing = f"plays {text}"
                elif message is Notice.IN_MENU:
                    self.doing = "is at the menu"
                elif message is Notice.ENDED:
                    self._reason = self._reason or text
                yield message, text

    def answer(self, verdict: bytes) -> None:
        if self._dismissed_at == math.inf:
            self._channel.write(verdict)

    def dismiss(self, reason: str, now: float) -> None:
        """Ask the process to end. If it does not, `enforce_limits` kills it."""
        self._reason = self._reason or reason
        self._dismissed_at = min(self._dismissed_at, now)
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)

    def enforce_limits(self, now: float, is_kept_waiting: bool) -> None:
        self._seconds += 0 if is_kept_waiting else now - self._counted_at
        self._counted_at = now
        if now > self._dismissed_at + PARTING_SECONDS:
            self._process.kill()
        try:
            self._limits.check()
        except LimitReached:
            self.dismiss("overran its time limit", now)

    def release(self) -> str:
        """Free what the finished process held, and return why the call ended."""
        status = self._process.exitcode or 0
        self._process.close()
        self._channel.close()
        cause = f"signal {-status}" if status < 0 else f"status {status}"
        return self._reason or f"its process died with {cause}"


def _enter(
    connection: socket.socket,
    channel: socket.socket,
    settings: ServeSettings,
    origin: Origin,
    arrival: Arrival,
) -> None:
    from retro.serve.caller.main import take_call  # The server itself needs no games.

    take_call(connection, channel, settings, origin, arrival)


@contextmanager
def _terminal_signals_blocked() -> Iterator[None]:
    """A process started in this block never gets Ctrl-C, which is the server's to handle."""
    if sys.platform == "win32":
        yield
    else:
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # If it started later, it would unblock SIGINT.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
