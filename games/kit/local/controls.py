"""The keyboard and the mouse as a game wants them: what has happened, and which keys are down."""

from functools import cache
from itertools import product

from games.kit.local.reader import Keystroke, Reader
from hal import Key, KeyDown, Machine, Mouse, Registers

# A terminal sends no releases, so each of its keys is released at once. This long a hold joins up
# its repeats, and lets a game that looks once a frame see a tap. It is counted in time spent
# waiting, so that a replay agrees; the limit by the clock is for a game that hardly waits.
_TAP_SECONDS, _LONGEST_TAP_SECONDS = 0.08, 0.25
_KEYBOARD_INTERRUPT, _KEYBOARD_DATA, _RELEASED = 0x09, 0x60, 0x80
_PREFIXES = 0xE0, 0xE1
_PAUSE, _FALSE_SHIFTS = 0xE11D, (0xE02A, 0xE036)
_ON_THE_KEYPAD_TOO = range(0xE047, 0xE054)  # the arrows, and Insert to Page Down
_MODE_AND_COLUMNS, _LAST_TEXT_MODE = 0x449, 3
_NAMED = (
    *("up", "down", "left", "right", "home", "end", "pageup", "pagedown", "insert", "delete"),
    *(f"f{number}" for number in range(1, 13)),
)


class _HeldKeys:
    """An INT 9 handler that notes which keys are down."""

    def __init__(self, pc: Machine) -> None:
        self._pc = pc
        self._down: set[int] = set()
        self._pressed_at: dict[int, tuple[float, float]] = {}
        self._prefix = 0
        self._bios_handler = pc.hook(_KEYBOARD_INTERRUPT, self._on_key)
        self._vector = pc.read(4 * _KEYBOARD_INTERRUPT, 4)

    @classmethod
    def of(cls, pc: Machine) -> "_HeldKeys":
        """A game may make new controls for each screen, and must not pile up handlers."""
        keys = pc.kept(cls)
        if keys is None or keys._vector != pc.read(4 * _KEYBOARD_INTERRUPT, 4):
            pc.keep(keys := cls(pc))
        return keys

    def __contains__(self, scan: int) -> bool:
        if scan in self._down or scan not in self._pressed_at:
            return scan in self._down
        pc, (waited, now) = self._pc, self._pressed_at[scan]
        return pc.waited < waited + _TAP_SECONDS and pc.now < now + _LONGEST_TAP_SECONDS

    def _on_key(self, regs: Registers) -> None:
        byte = self._pc.inb(_KEYBOARD_DATA)
        scan, self._prefix = self._prefix << 8 | byte & ~_RELEASED, byte * (byte in _PREFIXES)
        if scan == _PAUSE:
            self._prefix = _PAUSE  # Its next byte is not Num Lock's.
        if byte & _RELEASED:
            self._down.discard(scan)
        elif scan not in _FALSE_SHIFTS:  # A real keyboard sends these around an arrow key.
            self._down.add(scan)
            self._pressed_at[scan] = self._pc.waited, self._pc.now
        self._bios_handler(regs)


class Controls(Reader[Mouse]):
    def __init__(self, pc: Machine) -> None:
        super().__init__(pc)
        self._held = _HeldKeys.of(pc)

    def held(self, *names: str) -> bool:
        """Whether any of these keys is down. The keypad's arrows count as the arrows."""
        scans = [KeyDown.of(name).scan for name in names]
        scans += [scan & 0xFF for scan in scans if scan in _ON_THE_KEYPAD_TOO]
        return any(scan in self._held for scan in scans)

    def events(self) -> list[str | Mouse]:
        """What has happened since the last call, in order. It does not wait."""
        self._take_keys()
        events = [self._queue.popleft() for _ in range(len(self._queue))]
        return [it if isinstance(it, Mouse) else it.character.strip() or str(it) for it in events]

    def _take_key(self) -> bool:
        """Use the enhanced functions, because the old ones drop F11 and F12."""
        if self._pc.interrupt(0x16, ah=0x11).zero:
            return False
        key = self._pc.interrupt(0x16, ah=0x10)
        name = _names().get(_plain(key.ax))
        self._queue.append(Keystroke(name) if name else Keystroke.of(key.ah, key.al))
        return True

    def _mouse_input(self, regs: Registers) -> Mouse:
        mode, columns = self._pc.read(_MODE_AND_COLUMNS, 2)
        x, y = regs.cx * columns // 80, regs.dx
        return Mouse(*((x // 8, y // 8) if mode <= _LAST_TEXT_MODE else (x, y)), regs.bx)


def _plain(code: int) -> int:
    """A grey key's word as its twin on the keypad gives it."""
    return code & 0xFF00 if code >> 8 and code & 0xFF == 0xE0 else code


@cache
def _names() -> dict[int, str]:
    """`Key.of`'s names for the keys that type no character."""
    names = [*map("".join, product(("alt+", "ctrl+", "shift+", ""), _NAMED))]
    names += [f"alt+{key}" for key in "abcdefghijklmnopqrstuvwxyz0123456789"]
    codes = {_plain(Key.of(name).code): name for name in names}  # The last, plainest name wins.
    return {code: name for code, name in codes.items() if not code & 0xFF}
