"""Where the lines go that a program gives to `Call.log`."""

from collections import deque
from pathlib import Path

from retro.door.log import write_log
from retro.failure import complain
from retro.session.connection import Connection

_MOST_HELD_LINES, _MOST_REMEMBERED_LINES = 5000, 100


class SessionLog:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._held: deque[str] = deque(maxlen=_MOST_HELD_LINES)
        self.said: deque[str] = deque(maxlen=_MOST_REMEMBERED_LINES)

    def add(self, file: Path | None, line: str) -> None:
        """It goes to standard error too, unless that may reach a caller."""
        self.said.append(line)
        if file:
            write_log(file, line)
        if self._connection.is_own_terminal:  # The program has the screen, so it must wait.
            self._held.append(line)
        elif not self._connection.is_unattended:
            complain("retro", line)

    def close(self) -> None:
        for line in self._held:
            complain("retro", line)
