"""A test's hands and eyes on one running program."""

from __future__ import annotations

import math
import random
import re
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, time
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hal import Frame, Hangup, Key, KeyDown, KeyUp, Line, Machine, Mouse, Quit, null_modem
from hal.clock import VirtualClock
from hal.events import Event
from hal.hosts.local_terminal import LocalTerminal, Tap
from retro.session.connection import StandIn
from retro.session.start import play
from retro.testing import reading, terminals
from retro.testing.plans import plan_for
from retro.testing.turns import Turns

REACTION_SECONDS = 0.25  # after each key or click; long enough to tell Esc from a sequence
STILL_SECONDS = 300  # A screen that has not changed for this long is waiting for a key.

_STEP_SECONDS, _PICTURE_STEP_SECONDS = 0.05, 0.25  # between looks; reading a picture takes longer
_CLOSING_SECONDS = 60
_BUTTONS = {"left": 1, "right": 2, "middle": 4}

_running: list[Driver] = []


def start(*words: object, before: Callable[[Machine], object] | None = None) -> Driver:
    """Start a program, and let it draw its first screen. Use the result in a `with`.

    Give the words of a command line, or a `Program` or a `main` and then its options. With
    --screen, --baud, --line or a drop file, the player is at a terminal on a line. `before` gets
    each new machine before its program does.
    """
    return start_in(None, words, before)


def start_in(
    data: Path | None, words: Sequence[object], before: Callable[[Machine], object] | None = None
) -> Driver:
    driver = Driver(data, words, before)
    try:
        driver.wait(REACTION_SECONDS)
    except BaseException:
        driver.close()
        raise
    return driver


class Driver:
    """What `start` returns. Its seconds are the machine's, and its places are pixels."""

    def __init__(
        self, data: Path | None, words: Sequence[object], before: Callable[[Machine], object] | None
    ) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="retro-", ignore_cleanup_errors=True)
        try:
            plan = plan_for(words, data or Path(self._folder.name))
        except BaseException:
            self._folder.cleanup()
            raise
        settings = plan.settings
        assert settings.day
        self.data = settings.data
        self._before, self._sent = before, bytearray()
        self._read: tuple[object, str] = None, ""
        nodes = self._nodes()
        noon = datetime.combine(settings.day, time(12))
        moment = nodes[0]._clock.calendar() if nodes else noon
        self._clock: VirtualClock = VirtualClock(datetime.combine(settings.day, moment.time()))
        self._far_end: Line | None = None
        self._terminal: terminals.FarTerminal | None = None
        line = None
        if settings.line or settings.handover or settings.port.baud or settings.screen != "auto":
            line, self._far_end = null_modem(settings.port.baud)
            line = Tap(line, self._sent.extend)
            if settings.screen in ("auto", "tiles") and settings.charset != "utf8":
                self._terminal = terminals.RetroTerm(self._far_end, self._clock)
            else:
                self._terminal = terminals.BbsTerminal(self._far_end, self._clock, settings.charset)
        self.pc = Machine()  # until the program has its own
        plan = replace(plan, stand_in=StandIn(self._attach, self._clock, line))
        random.seed(settings.seed)
        self._turns = Turns(self._clock, lambda: play(plan), self._run_terminal)
        _running.append(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End the program, as closing its window would, and delete a data folder of our making."""
        if self in _running:
            _running.remove(self)
            self._turns.end_with(Quit("the test has ended"))
            self._turns.run_for(_CLOSING_SECONDS)
            self._folder.cleanup()
            self._raise_its_error()

    def press(self, *names: str) -> None:
        """Press and release each key in turn. The names are `Key.of`'s."""
        for key in [Key.of(name) for name in names]:
            self.post(key)

    def type(self, text: str) -> None:
        """Press the key of each character. Either `\\r` or `\\n` is Enter."""
        self.press(*text.replace("\r\n", "\r").replace("\n", "\r"))

    def hold(self, name: str, seconds: float = 1) -> None:
        """Keep a key down, so that it repeats. The names are `KeyDown.of`'s."""
        self.post(KeyDown.of(name), seconds=seconds)
        self._give(KeyUp.of(name))

    def click(self, x: int, y: int, button: str = "left") -> None:
        self.drag(x, y, x, y, button)

    def drag(self, x: int, y: int, to_x: int, to_y: int, button: str = "left") -> None:
        if button not in _BUTTONS:
            raise ValueError(f"button must be one of {', '.join(_BUTTONS)}, not {button!r}")
        down = _BUTTONS[button]
        self.post(Mouse(x, y), Mouse(x, y, down), seconds=0.1)
        if (x, y) != (to_x, to_y):
            self._give(Mouse((x + to_x) // 2, (y + to_y) // 2, down), seconds=0.1)
            self._give(Mouse(to_x, to_y, down), seconds=0.1)
        self._give(Mouse(to_x, to_y))

    def post(self, *events: Event, seconds: float = REACTION_SECONDS) -> None:
        """Give these events at once, and then wait."""
        if self.status is not None:
            raise RuntimeError(self._with_screen(f"the program has ended ({self.status})"))
        self._give(*events, seconds=seconds)

    def _give(self, *events: Event, seconds: float = REACTION_SECONDS) -> None:
        """The program may end in the middle of a gesture, so the rest of one is no error."""
        for event in events:
            (self._terminal or self.pc).post(event)
        self.wait(seconds)

    def hang_up(self) -> None:
        """Drop the carrier, and wait for the program to end."""
        if self._far_end:
            self._far_end.close()
        else:
            self._turns.end_with(Hangup("the carrier has gone"))
        self.wait_for_exit()

    def wait(self, seconds: float) -> None:
        """Let time pass, for every node on this data folder. It stops if the program ends."""
        if not 0 <= seconds < math.inf:
            raise ValueError(f"cannot wait {seconds} seconds")
        nodes = self._nodes()
        steps = math.ceil(seconds / _STEP_SECONDS) if nodes[1:] else 1
        for _ in range(steps):
            for node in nodes:
                node._turns.run_for(seconds / steps)
                if node.status is not None:
                    node._run_terminal()  # for the last bytes
        self._raise_its_error()

    def wait_for(
        self, wanted: str | re.Pattern[str] | Callable[[], object], seconds: float = 30
    ) -> None:
        """Wait until the screen has this text or pattern, or until this function is true."""
        if not (isinstance(wanted, str | re.Pattern) or callable(wanted)):
            raise TypeError(f"`wanted` must be a text, a pattern or a function, not {wanted!r}")

        def has_come() -> object:
            if isinstance(wanted, str):
                return wanted in self.text
            return wanted() if callable(wanted) else wanted.search(self.text)

        __tracebackhide__ = True
        self._wait_until(has_come, repr(wanted), seconds, reads_screen=not callable(wanted))

    def wait_for_exit(self, seconds: float = 30) -> int:
        """Wait until the program has ended, and return its exit status."""
        __tracebackhide__ = True
        self._wait_until(lambda: self.status is not None, "the end", seconds, reads_screen=False)
        assert self.status is not None
        return self.status

    @property
    def status(self) -> int | None:
        """The exit status, or None while the program runs."""
        return self._turns.status

    @property
    def text(self) -> str:
        """The screen that the player sees, as lines of text."""
        if (picture := self._picture()) is None:
            return reading.text_in_cells(self._players_pc)
        if (dots := picture.indices.tobytes()) != self._read[0]:
            self._read = dots, reading.text_in_picture(picture)
        return self._read[1]

    def frame(self) -> Frame:
        """What the player sees, without the mouse pointer."""
        return self._picture() or self._players_pc.frame(pointer=False)

    def sound(self, seconds: float, rate: int = 44_100) -> NDArray[np.float32]:
        """What the player has heard in the last `seconds`."""
        return self._players_pc.sound(seconds, rate)

    @property
    def sent(self) -> bytes:
        """All that has gone down the line to the player."""
        return bytes(self._sent)

    @property
    def _players_pc(self) -> Machine:
        return self._terminal.pc if self._terminal else self.pc

    def _picture(self) -> Frame | None:
        if self._terminal:
            return self._terminal.picture()
        return self.pc.frame(pointer=False) if self.pc.ega.attributes.graphics else None

    def _wait_until(
        self, has_come: Callable[[], object], what: str, seconds: float, reads_screen: bool
    ) -> None:
        __tracebackhide__ = True
        seconds = STILL_SECONDS if seconds == math.inf else seconds  # A clock may tick for ever.
        changed_at, screen = (began := self._clock.now()), None
        while not has_come():
            now, before, screen = self._clock.now(), screen, (self.pc.ega.changes, len(self._sent))
            changed_at = changed_at if screen == before else now
            if self.status is not None:
                raise TimeoutError(self._with_screen(f"the program ended before {what} came"))
            if now - began >= seconds - 1e-9 or now - changed_at > STILL_SECONDS:
                raise TimeoutError(self._with_screen(f"{what} did not come in {now - began:g} s"))
            is_slow = reads_screen and self.pc.ega.attributes.graphics
            step = _PICTURE_STEP_SECONDS if is_slow else _STEP_SECONDS
            # A long wait looks less and less often, above all at a screen that stands still.
            step = max(step, (now - began) / 100, (now - changed_at) / 20)
            self.wait(min(step, began + seconds - now))

    def _with_screen(self, message: str) -> str:
        screen = "".join(f"\n| {line}".rstrip() for line in self.text.splitlines())
        return f"{message}; the screen shows:{screen}" if screen else f"{message}; no text is shown"

    def _nodes(self) -> list[Driver]:
        return [driver for driver in _running if driver.data == self.data]

    def _attach(self, pc: Machine) -> None:
        self.pc = pc
        if isinstance(pc.buffers.line, LocalTerminal):
            pc.buffers.plug_in(Tap(pc.buffers.line, self._sent.extend))
        pc.scheduler.attach(self._turns)
        if self._before:
            self._before(pc)

    def _run_terminal(self) -> None:
        if self._terminal:
            self._terminal.run()

    def _raise_its_error(self) -> None:
        error, self._turns.error = self._turns.error, None
        if error:
            raise error
