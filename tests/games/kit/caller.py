"""A scripted caller at the far end of a null modem, with an 80x24 terminal."""

import re
from datetime import datetime

import pyte

from games.kit.call import Call
from hal import Machine, Quit, null_modem
from hal.clock import VirtualClock
from hal.host import Watcher
from hal.screens.terminal import Terminal as KnownTerminal

SUITS = str.maketrans("\x03\x04\x05\x06", "♥♦♣♠")
HANG_UP = object()
SYNCTERM = KnownTerminal(True, "cp437", mouse=True, music=True)
XTERM = KnownTerminal(True, "utf8", mouse=True, bright_codes=True)


def click(row, column, button=0):
    """xterm's SGR reports of a press and a release."""
    return f"\x1b[<{button};{column};{row}M\x1b[<{button};{column};{row}m"


class Terminal(pyte.Screen):
    """Remembers what would spoil the picture on the least forgiving of terminals."""

    def __init__(self):
        super().__init__(80, 24)
        self.widest = 0
        self.scrolled = 0

    def draw(self, data):
        self.widest = max(self.widest, self.cursor.x + len(data))
        super().draw(data)

    def index(self):
        self.scrolled += self.cursor.y == self.lines - 1
        super().index()


def terminal(data):
    screen = Terminal()
    pyte.Stream(screen).feed(data.decode("cp437").translate(SUITS))
    return screen


def shown(data):
    return "\n".join(line.rstrip() for line in terminal(data).display)


class Caller:
    """Takes one step each time the line has been quiet for `patience` seconds.

    A step is text or bytes to type, seconds to sit still, or a function to call. After the last
    step the caller hangs up. `moments` holds all that had been received before each step.
    """

    def __init__(self, *steps, patience=2.0, day="1991-09-01", baud=None, kind=None, **call):
        near, self.line = null_modem(baud)
        self.pc = Machine(line=near, clock=VirtualClock(datetime.fromisoformat(day)))
        Call(**call).connect(self.pc)
        self.pc.resident[KnownTerminal] = kind
        self.pc.scheduler.attach(Watcher(self._watch))
        self.received = b""
        self.moments = []
        self.ended_by = None
        self._steps = [*steps, HANG_UP]
        self._patience = self._next_at = patience

    def run(self, program, *arguments):
        self.result = None
        try:
            self.result = program(self.pc, *arguments)
        except Quit as ending:
            self.ended_by = ending
        finally:
            self._collect()
        return self

    @property
    def text(self):
        """All that was received, without escape sequences."""
        return re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", self.received.decode("cp437"))

    @property
    def screens(self):
        return [shown(moment) for moment in self.moments]

    def _collect(self):
        while data := self.line.read():
            self.received += data
            self._next_at = max(self._next_at, self.pc.now + self._patience)

    def _watch(self):
        self._collect()
        if self.pc.now < self._next_at or not self._steps:
            return
        self.moments.append(self.received)
        step = self._steps.pop(0)
        self._next_at = self.pc.now + (step if isinstance(step, int | float) else self._patience)
        if step is HANG_UP:
            self.line.close()
        elif callable(step):
            step()
        elif isinstance(step, str | bytes):
            self.line.write(step.encode("cp437") if isinstance(step, str) else step)
