"""What happens when a program waits for a key that nobody will press."""

import math
from collections.abc import Callable

from hal.dos.errors import NoMoreKeys
from hal.host import Host, Watcher
from hal.machine import Machine
from hal.registers import Registers

_ENTER = 0x1C0D
_SECONDS_A_PRESS = 2.0  # meanwhile a door's own interrupt handler may still supply a key
_MOST_ENTERS = 10


def end_waits_when(pc: Machine, keys_have_ended: Callable[[], bool]) -> None:
    """For keys that come from a file or a pipe."""

    def check() -> None:
        if pc.keyboard.is_awaited and keys_have_ended():
            raise NoMoreKeys

    pc.scheduler.attach(Watcher(check))


class AbsentSysop(Host):
    """Presses Enter for a door that has stopped at a message which the caller cannot see."""

    def __init__(self, pc: Machine, tell: Callable[[str], None]) -> None:
        self._pc, self._tell = pc, tell
        self._press_at, self._presses = math.inf, 0

    def poll(self) -> None:
        pc = self._pc
        is_stuck = pc.keyboard.is_awaited and pc.keyboard.peek(enhanced=True) is None
        if not is_stuck or pc.vectors.is_hooked(0x16):
            self._press_at = math.inf
        elif self._press_at == math.inf:
            self._press_at = pc.now + _SECONDS_A_PRESS
        elif pc.now >= self._press_at:
            self._press_at, self._presses = math.inf, self._presses + 1
            if self._presses > _MOST_ENTERS:
                raise NoMoreKeys
            self._tell(f"waited for a key on its own screen, and got Enter: {last_words(pc)}")
            pc.keyboard.interrupt(Registers(ah=0x05, cx=_ENTER))


def last_words(pc: Machine) -> str:
    """The end of the text on the screen."""
    text = pc.video.screen_text()
    return " ".join("".join(char if " " < char <= "~" else " " for char in text).split())[-400:]
