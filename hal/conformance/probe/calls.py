"""Which calls of the BIOS and the mouse driver are known to be harmless on a real PC."""

from hal.conformance.probe.equipment import SCRATCH
from hal.conformance.probe.reasons import Reason
from hal.registers import Registers, linear

# An EGA's BIOS accepts any mode, and any other may send a sync that harms a colour monitor.
_COLOUR_MODES = {*range(7), 0x0D, 0x0E, 0x10}
_KEEP_SCREEN = 0x80
_PAGES = 8
_PAGE_IN_BH = {0x02, 0x09, 0x0A, 0x0E, 0x13}
_FONT_CALLS = {*range(4), *range(0x10, 0x13), *range(0x20, 0x24), 0x30}
_TALLEST_FONT = 32
_VGA_STATE_SIZE = 64
_PLAIN = {
    0x15: {0x4F, 0x86, 0x88, 0xC0},
    0x16: {0x00, 0x01, 0x02, 0x05, 0x10, 0x11, 0x12},
    0x1A: {0x00, 0x01},
}
_PLAIN_MOUSE = {*range(0x0C), 0x0F, 0x10, 0x13, 0x15, 0x1A, 0x1B, 0x1D, 0x1E, 0x21, 0x23, 0x24}
_PLAIN_MOUSE |= {0x26, 0x2A, 0x31}
_MOUSE_HANDLERS = {0x0C, 0x14, 0x17, 0x18}  # a saved state (17h) has a handler in it


def why_not(number: int, regs: Registers) -> Reason | None:
    if number == 0x10:
        return _video(regs)
    if number == 0x33:
        if regs.ax in _MOUSE_HANDLERS:
            return Reason.HANDLER
        return None if regs.ax in _PLAIN_MOUSE else Reason.UNKNOWN
    if number in (0x11, 0x12) or regs.ah in _PLAIN.get(number, ()):
        return None
    if number == 0x1A and regs.ah < 8:
        return Reason.CALENDAR
    return Reason.HANDLER if (number, regs.ah) == (0x15, 0x83) else Reason.UNKNOWN


def _video(regs: Registers) -> Reason | None:
    function = regs.ah
    if function == 0x00:
        return None if regs.al & ~_KEEP_SCREEN in _COLOUR_MODES else Reason.MONITOR
    # The BIOS keeps a cursor for each page, and behind those the settings for the monitor.
    if (function in _PAGE_IN_BH and regs.bh >= _PAGES) or (function == 0x05 and regs.al >= _PAGES):
        return Reason.MEMORY
    if function == 0x10:
        return None if regs.al <= 3 else Reason.UNKNOWN
    if function == 0x11:
        if regs.al in (0x00, 0x10) and not 0 < regs.bh <= _TALLEST_FONT:
            return Reason.MONITOR  # the height goes into the CRTC
        return None if regs.al in _FONT_CALLS else Reason.UNKNOWN
    if function == 0x12:
        return None if regs.bl == 0x10 else Reason.MONITOR  # the others pick lines and adapters
    if function == 0x1B:
        state = linear(regs.es, regs.di)
        is_inside = regs.di + _VGA_STATE_SIZE <= 0x10000 and state + _VGA_STATE_SIZE in SCRATCH
        return None if is_inside and regs.es << 4 in SCRATCH else Reason.MEMORY
    if function <= 0x13 or regs.ax == 0x1A00:
        return None
    # These set modes, or write registers on the caller's behalf.
    return Reason.MONITOR if function in (0x1A, 0x1C, 0x4F) or function >= 0xF0 else Reason.UNKNOWN
