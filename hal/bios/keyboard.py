"""INT 16h, by which a program reads keystrokes and the shift flags."""

from hal.bios import bda
from hal.bios.key_buffer import KeyBuffer
from hal.bus import Bus
from hal.chips.keyboard import Keyboard
from hal.device import TimedDevice
from hal.registers import Registers, log_unknown
from hal.scheduler import Scheduler

_SET_TYPEMATIC, _GET_TYPEMATIC = 0x0305, 0x0306


class KeyboardBios(TimedDevice):
    def __init__(self, bus: Bus, keyboard: Keyboard, keys: KeyBuffer, scheduler: Scheduler) -> None:
        self._bus, self._keyboard, self._keys, self._scheduler = bus, keyboard, keys, scheduler
        self.peek, self.drop = keys.peek, keys.drop
        self.is_awaited = False  # the program is blocked until a key comes
        self.interrupts = {0x16: self.interrupt}
        self.polled = {range(bda.SHIFT_FLAGS, bda.KEY_TAIL + 2): self._note_poll}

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
        elif regs.ax == _SET_TYPEMATIC and regs.bh < 4 and regs.bl < 32:
            self._keyboard.typematic = regs.bh << 5 | regs.bl
        elif regs.ax == _GET_TYPEMATIC:
            regs.bh, regs.bl = divmod(self._keyboard.typematic, 32)
        elif regs.ah == 0x05:
            regs.al = 0 if self._keys.store(regs.cx) else 1
        else:
            log_unknown(0x16, regs)

    def read(self, enhanced: bool) -> int:
        self.is_awaited = True
        try:
            self._scheduler.wait_until(lambda: self.peek(enhanced) is not None, lambda: 1)
        finally:
            self.is_awaited = False
        code = self.peek(enhanced) or 0
        self.drop()
        self._scheduler.note_progress()
        return code

    def has_new_input(self) -> bool:
        """A handler may have stored a key, without any event."""
        return self.is_awaited and self.peek(enhanced=True) is not None

    def poll(self, enhanced: bool) -> int | None:
        if self.peek(enhanced) is None:
            self._scheduler.idle("keyboard")
        return self.peek(enhanced)

    def _note_poll(self) -> None:
        self._keys.refill()
        self._scheduler.idle("key buffer", patience=8)
