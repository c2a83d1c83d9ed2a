"""What the sysop reads: one line for each call, and for each change in the line's state."""

import json
import os
from typing import TextIO

from games.kit.log import one_line
from games.kit.names import clean_name
from hal.clock import Clock
from retro.serve.settings import Origin


class Log:
    def __init__(self, stream: TextIO, clock: Clock) -> None:
        self._stream, self._clock = stream, clock

    def say(self, text: str) -> None:
        line = one_line(text)
        encoding = self._stream.encoding or "ascii"
        try:
            print(line.encode(encoding, "replace").decode(encoding), file=self._stream, flush=True)
        except BrokenPipeError:  # Nobody reads the log any more, but the calls go on.
            with open(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
        except OSError:
            pass  # The calls go on when the disk is full, too.

    def note(self, text: str) -> None:
        self.say(f"{self._clock.calendar():%Y-%m-%d %H:%M:%S} {text}")

    def call(self, origin: Origin, name: str | None, seconds: float, reason: str) -> None:
        who = "-" if name is None else json.dumps(clean_name(name), ensure_ascii=False)
        self.note(f"{origin.place} {origin.baud or '-'} {who} {seconds:.0f}s {reason}")
