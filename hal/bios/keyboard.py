"""INT 16h and the 15-key buffer in the BIOS data area. Left out: port 60h, typematic rates."""

from hal import scancodes
from hal.bios import bda
from hal.bus import Bus
from hal.device import Device
from hal.events import Event, Key
from hal.registers import Registers, log_unknown
from hal.scheduler import Scheduler

_SEGMENT = 0x400
_BUFFER_START, _BUFFER_END = 0x1E, 0x3E
_LAST_SCAN_OF_84_KEYS = 0x84
_ENHANCED_KEYBOARD = 0x10
_ENHANCED_ONLY = 0xF0  # as the character: a combination that the old functions never give
_KEYPAD_SCANS = {0xE00D: 0x1C0D, 0xE00A: 0x1C0A, 0xE02F: 0x352F}  # Enter, Ctrl-Enter and /


class Keyboard(Device):
    irq = 1

    def __init__(self, bus: Bus, scheduler: Scheduler) -> None:
        self._bus, self._scheduler = bus, scheduler
        self.interrupts = {0x16: self.interrupt}
        flags_and_pointers = range(bda.SHIFT_FLAGS, bda.KEY_TAIL + 2)
        self.polled = {flags_and_pointers: lambda: scheduler.idle("key buffer", patience=8)}
        for pointer in (bda.KEY_HEAD, bda.KEY_TAIL, bda.KEY_BUFFER_START):
            bus.set_word(pointer, _BUFFER_START)
        bus.set_word(bda.KEY_BUFFER_END, _BUFFER_END)
        bus.ram[bda.KEYBOARD_TYPE] = _ENHANCED_KEYBOARD

    def is_full_for(self, event: Event) -> bool:
        return isinstance(event, Key) and event.code != 0 and self._is_full

    def take(self, event: Event) -> None:
        if isinstance(event, Key):
            if event.code:
                self._store(event.code)
            self._bus.ram[bda.SHIFT_FLAGS] = event.shift
            self._bus.ram[bda.KEYS_HELD] = event.shift >> 2 & 3  # as the left Ctrl and Alt keys

    @property
    def _is_full(self) -> bool:
        return self._after(self._bus.word(bda.KEY_TAIL)) == self._bus.word(bda.KEY_HEAD)

    def interrupt(self, regs: Registers) -> None:
        function, enhanced = regs.ah & ~0x10, bool(regs.ah & 0x10)
        if function == 0x00:
            regs.ax = self.read(enhanced)
        elif function == 0x01:
            code = self.poll(enhanced)
            regs.zero = code is None
            regs.ax = regs.ax if code is None else code
        elif function == 0x02:
            self._scheduler.idle("shift flags")
            ram = self._bus.ram
            regs.al, held = ram[bda.SHIFT_FLAGS], ram[bda.KEYS_HELD]
            if enhanced:  # SysReq moves to bit 7, to make room for the right Ctrl and Alt
                regs.ah = held & 0x73 | (held & 0x04) << 5 | ram[bda.KEYBOARD_TYPE] & 0x0C
        elif regs.ah == 0x05:
            regs.al = 0 if self._store(regs.cx) else 1
        else:
            log_unknown(0x16, regs)

    def read(self, enhanced: bool) -> int:
        while (code := self.peek(enhanced)) is None:
            self._scheduler.wait(1, or_input=True)
        self.drop()
        self._scheduler.note_progress()
        return code

    def poll(self, enhanced: bool) -> int | None:
        if self.peek(enhanced) is None:
            self._scheduler.idle("keyboard")
        return self.peek(enhanced)

    def peek(self, enhanced: bool) -> int | None:
        """The next key. The old functions discard those that an 84-key keyboard lacks."""
        bus = self._bus
        for _ in range(_BUFFER_END):  # a program may have left the pointers in any state
            if bus.word(bda.KEY_HEAD) == bus.word(bda.KEY_TAIL):
                break
            code = bus.word(_SEGMENT + bus.word(bda.KEY_HEAD))
            scan, character = divmod(code, 256)
            is_marked = scan and character == _ENHANCED_ONLY
            if enhanced:
                return scan << 8 if is_marked else code
            if code in _KEYPAD_SCANS:
                return _KEYPAD_SCANS[code]
            if scan <= _LAST_SCAN_OF_84_KEYS and not is_marked:
                return scan << 8 if scan and character == scancodes.GREY else code
            self.drop()
        return None

    def drop(self) -> None:
        self._bus.set_word(bda.KEY_HEAD, self._after(self._bus.word(bda.KEY_HEAD)))

    def _store(self, code: int) -> bool:
        tail = self._bus.word(bda.KEY_TAIL)
        if self._is_full:
            return False
        self._bus.set_word(_SEGMENT + tail, code)
        self._bus.set_word(bda.KEY_TAIL, self._after(tail))
        return True

    def _after(self, pointer: int) -> int:
        wraps = pointer + 2 >= self._bus.word(bda.KEY_BUFFER_END)
        return self._bus.word(bda.KEY_BUFFER_START) if wraps else pointer + 2
