"""What a mouse driver of version 8 tells about its set-up: functions 2Bh to 34h, 4Dh and 6Dh.

The pointer follows the host's, so the acceleration profiles are all flat and cannot be changed.
"""

from collections.abc import Callable

from hal.bios.vectors import BIOS_SEGMENT
from hal.bus import Bus
from hal.registers import Registers, linear

VERSION, PS2_MOUSE, RATE = 0x0805, 4, 3  # the rate is 100 reports a second

_NAME_SIZE, _FIRST_NAME = 16, 0x104
_PROFILES = b"\x01" * 4 + b"\x7f" * 128 + b"\x10" * 128 + b"Unaccelerated".ljust(_NAME_SIZE) * 4
_TEXTS = {0x34: b"MOUSE.INI\0", 0x4D: b"retro-hal mouse\0", 0x6D: VERSION.to_bytes(2, "big")}
_PROFILES_AT, _TEXTS_AT = 0xCC00, 0xCD50
_REFUSED, _NONE = 0xFFFE, 0xFFFF
_FUNCTIONS_25_TO_34 = 0xFFBF  # a bit for each; 2Eh came with a later version


class MouseSetup:
    def __init__(self, bus: Bus) -> None:
        self._bus, self._profile = bus, 1
        self.sensitivity = (50, 50, 50)  # across, down, and the double-speed threshold
        self._text_places = {it: _TEXTS_AT + 16 * place for place, it in enumerate(_TEXTS)}
        self.roms = {linear(BIOS_SEGMENT, at): _TEXTS[it] for it, at in self._text_places.items()}
        self.roms[linear(BIOS_SEGMENT, _PROFILES_AT)] = _PROFILES
        self.functions: dict[int, Callable[[Registers], None]] = {
            0x1A: self._set_sensitivity,
            0x1B: self._get_sensitivity,
            0x2B: self._select_profile,
            0x2C: self._get_profiles,
            0x2D: self._select_profile,
            0x2F: lambda regs: setattr(regs, "ax", 0xFFFF),  # the mouse itself has been reset
            0x30: lambda regs: setattr(regs, "ax", _NONE),  # it is no BallPoint
            0x32: self._list_functions,
            0x33: self._get_settings,
            **dict.fromkeys(_TEXTS, self._point_at_text),
        }

    def _set_sensitivity(self, regs: Registers) -> None:
        self.sensitivity = min(regs.bx, 100), min(regs.cx, 100), min(regs.dx, 100)

    def _get_sensitivity(self, regs: Registers) -> None:
        regs.bx, regs.cx, regs.dx = self.sensitivity

    def _get_profiles(self, regs: Registers) -> None:
        regs.ax, regs.bx, regs.es, regs.si = 0, self._profile, BIOS_SEGMENT, _PROFILES_AT

    def _select_profile(self, regs: Registers) -> None:
        function, is_valid = regs.ax, regs.bx in (1, 2, 3, 4, _NONE)
        if is_valid and regs.bx != _NONE:
            self._profile = regs.bx
        regs.ax = 0 if is_valid else _REFUSED
        if function == 0x2D:
            name = _PROFILES_AT + _FIRST_NAME + _NAME_SIZE * (self._profile - 1)
            regs.bx, regs.es, regs.si = self._profile, BIOS_SEGMENT, name

    def _list_functions(self, regs: Registers) -> None:
        regs.ax, regs.bx, regs.cx, regs.dx = _FUNCTIONS_25_TO_34, 0, 0, 0

    def _get_settings(self, regs: Registers) -> None:
        buttons = bytes([1, 3, 0])  # the primary, the secondary, and no click lock
        switches = bytes([PS2_MOUSE, 0, *self.sensitivity, self._profile, RATE]).ljust(13, b"\0")
        settings = switches + buttons + _PROFILES
        self._bus.write(linear(regs.es, regs.dx), settings[: regs.cx])
        regs.ax, regs.cx = 0, min(regs.cx or len(settings), len(settings))

    def _point_at_text(self, regs: Registers) -> None:
        regs.es, offset = BIOS_SEGMENT, self._text_places[regs.ax]
        if regs.ax == 0x34:
            regs.ax, regs.dx = 0, offset
        else:
            regs.di = offset
