"""INT 9: scan codes become shift flags and keystrokes. Left out: Pause, SysReq, Ctrl-Alt-Del."""

from collections.abc import Callable

from hal import scancodes
from hal.bios import bda
from hal.bios.key_buffer import KeyBuffer
from hal.bios.vectors import Vectors
from hal.bus import Bus
from hal.chips.keyboard import ACK, BREAK, ECHO, RESEND, Scan
from hal.chips.keyboard_controller import KeyboardController
from hal.chips.pic import Pic
from hal.device import Device
from hal.events import Event, Key
from hal.registers import Registers
from hal.scancodes import ALT, CTRL, GREY, INSERT

_AFTER_E1, _AFTER_E0, _RIGHT_CTRL, _RIGHT_ALT, _ENHANCED_KEYBOARD = 0x01, 0x02, 0x04, 0x08, 0x10
# Where each modifier is noted while it is down.
_MODIFIERS = {
    0x36: (bda.SHIFT_FLAGS, 0x01),
    0x2A: (bda.SHIFT_FLAGS, scancodes.SHIFT),
    0x1D: (bda.KEYS_HELD, 0x01),
    0x38: (bda.KEYS_HELD, 0x02),
    0xE01D: (bda.KEYBOARD_TYPE, _RIGHT_CTRL),
    0xE038: (bda.KEYBOARD_TYPE, _RIGHT_ALT),
}
_LOCKS = {0x46: 0x10, 0x45: scancodes.NUM_LOCK, 0x3A: scancodes.CAPS_LOCK}
_INSERT_WORDS = (0x5200, 0x52E0)
_CTRL_BREAK, _PRINT_SCREEN = 0xE046, 0xE037
_INTERCEPT = 0x4F


class KeyInterrupt(Device):
    def __init__(
        self, bus: Bus, pic: Pic, controller: KeyboardController, keys: KeyBuffer, vectors: Vectors
    ) -> None:
        self._ram, self._pic, self._controller = bus.ram, pic, controller
        self._keys, self._vectors = keys, vectors
        self.interrupts = {0x09: self._interrupt}
        self.on_ctrl_c: Callable[[], None] = lambda: None
        self._real_flags: tuple[int, int] | None = None  # as they were before a `Key` set them
        self._typed_flags = 0  # as that `Key` set them
        bus.ram[bda.KEYBOARD_TYPE] = _ENHANCED_KEYBOARD

    def is_full_for(self, event: Event) -> bool:
        if not (isinstance(event, Key) and event.code):
            return False
        return self._keys.is_backed_up if self._controller.is_watched else self._keys.is_full

    def take(self, event: Event) -> None:
        """A `Key` leaves its shift flags for the program to read, until a real key is used."""
        if isinstance(event, Key):
            ram = self._ram
            self._restore_real_flags()
            self._real_flags = ram[bda.SHIFT_FLAGS], ram[bda.KEYS_HELD]
            ram[bda.SHIFT_FLAGS] = self._typed_flags = event.shift
            ram[bda.KEYS_HELD] = event.shift >> 2 & 3  # as the left Ctrl and Alt keys

    def _restore_real_flags(self) -> None:
        """Keep any flag that the program has changed meanwhile, as by turning Num Lock on."""
        if self._real_flags:
            ram, (flags, held), self._real_flags = self._ram, self._real_flags, None
            changed = ram[bda.SHIFT_FLAGS] ^ self._typed_flags
            ram[bda.SHIFT_FLAGS] = flags & ~changed | ram[bda.SHIFT_FLAGS] & changed
            ram[bda.KEYS_HELD] = held

    def _interrupt(self, regs: Registers) -> None:
        scan = self._controller.read()
        is_wanted = True
        if self._vectors.is_hooked(0x15):  # a program may change the byte there, or swallow it
            offer = Registers(ah=_INTERCEPT, al=scan.byte)
            offer.carry = True
            self._vectors.interrupt(0x15, offer)
            is_wanted, scan = offer.carry, scan if offer.al == scan.byte else Scan(offer.al)
        call = self._decode(scan) if is_wanted else None
        self._pic.end_of_interrupt()
        if call:
            self._vectors.interrupt(call, Registers())

    def _decode(self, scan: Scan) -> int | None:
        """Act on one byte, and return the interrupt that it calls for, if any."""
        ram, byte = self._ram, scan.byte
        if byte in (ACK, RESEND, ECHO):
            return None
        prefix = ram[bda.KEYBOARD_TYPE] & (_AFTER_E0 | _AFTER_E1)
        ram[bda.KEYBOARD_TYPE] ^= prefix
        key, is_down = byte & ~BREAK | (GREY << 8 if prefix & _AFTER_E0 else 0), not byte & BREAK
        if byte == GREY:
            ram[bda.KEYBOARD_TYPE] |= _AFTER_E0
        elif byte == 0xE1 or prefix & _AFTER_E1:  # Pause: E1h and two more bytes, twice
            ram[bda.KEYBOARD_TYPE] |= _AFTER_E1 * (key != 0x45)
        elif scan.is_typed:
            self._store(scan.code or 0, scan)
        else:
            self._restore_real_flags()
            return self._use(key, is_down, scan)
        return None

    def _use(self, key: int, is_down: bool, scan: Scan) -> int | None:
        ram, flags = self._ram, self._ram[bda.SHIFT_FLAGS]
        if key in _MODIFIERS:
            self._set_modifier(key, is_down)
        elif key in _LOCKS:
            self._set_lock(_LOCKS[key], is_down)
        elif not is_down:
            if key & 0xFF == 0x52:
                self._set_lock(INSERT, False)
        elif key == _CTRL_BREAK:
            self._keys.clear()
            self._keys.store(0)
            ram[bda.BREAK_FLAG] |= 0x80
            return 0x1B
        elif key == _PRINT_SCREEN and not flags & CTRL:
            return 0x05
        elif flags & ALT and key in scancodes.KEYPAD_DIGITS and not scan.code:
            ram[bda.ALT_NUMBER] = ram[bda.ALT_NUMBER] * 10 + scancodes.KEYPAD_DIGITS[key] & 0xFF
        else:
            code = scancodes.translate(key, flags) if scan.code is None else scan.code
            if code not in _INSERT_WORDS or self._set_lock(INSERT, True):
                self._store(code, scan)
        return None

    def _set_modifier(self, key: int, is_down: bool) -> None:
        ram, (address, bit) = self._ram, _MODIFIERS[key]
        ram[address] = ram[address] & ~bit | bit * is_down
        if address != bda.SHIFT_FLAGS:
            either = (ram[bda.KEYS_HELD] << 2 | ram[bda.KEYBOARD_TYPE]) & (CTRL | ALT)
            ram[bda.SHIFT_FLAGS] = ram[bda.SHIFT_FLAGS] & ~(CTRL | ALT) | either
            if not either & ALT and ram[bda.ALT_NUMBER]:  # a character typed by its number
                self._keys.store_or_queue(ram[bda.ALT_NUMBER])
                ram[bda.ALT_NUMBER] = 0

    def _set_lock(self, bit: int, is_down: bool) -> bool:
        """Toggle a lock, unless its key is only repeating. Returns whether it was toggled."""
        ram = self._ram
        toggles = is_down and not ram[bda.KEYS_HELD] & bit
        ram[bda.KEYS_HELD] = ram[bda.KEYS_HELD] & ~bit | bit * is_down
        ram[bda.SHIFT_FLAGS] ^= bit * toggles
        ram[bda.KEYBOARD_LEDS] = ram[bda.SHIFT_FLAGS] >> 4 & 7
        return toggles

    def _store(self, code: int, scan: Scan) -> None:
        if code & 0xFF == 0x03:
            self.on_ctrl_c()
        if code and not (scan.is_repeat and self._keys.is_full):
            self._keys.store_or_queue(code)
