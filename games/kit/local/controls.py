"""The keyboard and the mouse as a game wants them: what has happened, and which keys are down."""

from games.kit.local.reader import Reader
from hal import KeyDown, Machine, Mouse, Registers

# A terminal sends no releases, so each of its keys is released at once. This long a hold joins up
# its repeats, and lets a game that looks once a frame see a tap.
_TAP_SECONDS = 0.08
_KEYBOARD_INTERRUPT, _KEYBOARD_DATA, _RELEASED, _PREFIX = 0x09, 0x60, 0x80, 0xE0
_SHIFTS = 0x2A, 0x36
_MODE_AND_COLUMNS, _LAST_TEXT_MODE = 0x449, 3


class Controls(Reader[Mouse]):
    def __init__(self, pc: Machine) -> None:
        super().__init__(pc)
        self._down: set[int] = set()
        self._pressed_at: dict[int, float] = {}
        self._last_byte = 0
        self._bios_handler = pc.hook(_KEYBOARD_INTERRUPT, self._on_key)

    def held(self, *names: str) -> bool:
        """Whether any of these keys is down. The keypad's arrows count as the arrows."""
        scans = {KeyDown.of(name).scan & 0xFF for name in names}
        tapped = (scan for scan, at in self._pressed_at.items() if self._pc.now < at + _TAP_SECONDS)
        return bool(scans & self._down.union(tapped))

    def events(self) -> list[str | Mouse]:
        """What has happened since the last call, in order. It does not wait."""
        self._take_keys()
        events = [self._queue.popleft() for _ in range(len(self._queue))]
        return [it if isinstance(it, Mouse) or len(it) > 1 else it.character for it in events]

    def _on_key(self, regs: Registers) -> None:
        byte = self._pc.inb(_KEYBOARD_DATA)
        scan, is_prefixed, self._last_byte = byte & ~_RELEASED, self._last_byte == _PREFIX, byte
        if is_prefixed and scan in _SHIFTS:
            pass  # the keyboard itself puts these round an arrow key
        elif byte & _RELEASED:
            self._down.discard(scan)
        else:
            self._down.add(scan)
            self._pressed_at[scan] = self._pc.now
        self._bios_handler(regs)

    def _mouse_input(self, regs: Registers) -> Mouse:
        mode, columns = self._pc.read(_MODE_AND_COLUMNS, 2)
        x, y = regs.cx * columns // 80, regs.dx
        return Mouse(*((x // 8, y // 8) if mode <= _LAST_TEXT_MODE else (x, y)), regs.bx)
