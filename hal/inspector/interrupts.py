"""The names of interrupts and of their functions."""

from hal.registers import Registers


def _numbered(names: str) -> dict[int, str]:
    """From a list such as "00 reset, 01 show"."""
    return {int(entry[:2], 16): entry[3:] for entry in names.split(", ")}


_VIDEO = _numbered(
    "00 set mode, 01 set cursor type, 02 set cursor position, 03 read cursor position, "
    "04 read light pen, 05 select page, 06 scroll up, 07 scroll down, 08 read character, "
    "09 write character and attribute, 0A write character, 0B set CGA palette, 0C write dot, "
    "0D read dot, 0E write teletype, 0F get mode, 10 set palette registers, "
    "11 character generator, 12 alternate select, 13 write string, 1A get VGA display code, "
    "1B get VGA state"
)
_FOSSIL = _numbered(
    "00 set baud rate, 01 transmit, 02 receive, 03 status, 04 initialize, 05 deinitialize, "
    "06 raise or lower DTR, 07 timer parameters, 08 flush output, 09 purge output, "
    "0A purge input, 0B transmit without waiting, 0C peek, 0D peek at keyboard, "
    "0E read keyboard, 0F flow control, 10 Ctrl-C checking, 11 set cursor, 12 read cursor, "
    "13 write ANSI, 14 watchdog, 15 write by BIOS, 16 timer chain, 17 reboot, 18 read block, "
    "19 write block, 1A break, 1B driver information"
)
_SYSTEM = _numbered(
    "4F keyboard intercept, 83 event wait, 84 joystick, 86 wait, 87 move block, "
    "88 extended memory size, C0 configuration"
)
_KEYBOARD = _numbered(
    "00 read key, 01 key status, 02 shift status, 03 set typematic rate, 05 store key, "
    "10 read extended key, 11 extended key status, 12 extended shift status"
)
_TIME = _numbered(
    "00 read ticks, 01 set ticks, 02 read time, 03 set time, 04 read date, 05 set date"
)
_DOS = _numbered(
    "00 end program, 01 read with echo, 02 write character, 06 direct console, 07 direct read, "
    "08 read without echo, 09 write string, 0A read line, 0B input status, 0C flush and read, "
    "0D reset disk, 0E select drive, 0F open FCB, 10 close FCB, 19 get drive, 1A set DTA, "
    "25 set vector, 29 parse name, 2A get date, 2C get time, 2F get DTA, 30 get version, "
    "31 stay resident, 33 Ctrl-Break checking, 35 get vector, 36 free space, 38 country, "
    "39 make directory, 3A remove directory, 3B change directory, 3C create, 3D open, 3E close, "
    "3F read, 40 write, 41 delete, 42 seek, 43 attributes, 44 IOCTL, 45 duplicate handle, "
    "46 force handle, 47 get directory, 48 allocate, 49 free, 4A resize, 4B execute, "
    "4C end program, 4D get return code, 4E find first, 4F find next, 56 rename, 57 file time, "
    "59 extended error, 5A create temporary, 5B create new, 5C lock, 62 get PSP, 6C extended open"
)
_MOUSE = _numbered(
    "00 reset, 01 show, 02 hide, 03 position and buttons, 04 set position, 05 presses, "
    "06 releases, 07 horizontal range, 08 vertical range, 09 graphics cursor, 0A text cursor, "
    "0B motion counters, 0C set handler, 0F mickeys a pixel, 10 exclusion area, "
    "14 swap handlers, 21 software reset, 24 version"
)

# By number: the device, as a filter names it; the interrupt's name; and its functions.
_INTERRUPTS: dict[int, tuple[str, str, dict[int, str]]] = {
    0x00: ("other", "Divide error", {}),
    0x05: ("keyboard", "Print Screen", {}),
    0x08: ("timer", "Timer", {}),
    0x09: ("keyboard", "Keyboard", {}),
    0x0A: ("ega", "Vertical retrace", {}),
    0x0C: ("uart", "COM1", {}),
    0x10: ("ega", "Video", _VIDEO),
    0x11: ("other", "Equipment", {}),
    0x12: ("other", "Memory size", {}),
    0x13: ("other", "Disk", {}),
    0x14: ("uart", "FOSSIL", _FOSSIL),
    0x15: ("other", "System", _SYSTEM),
    0x16: ("keyboard", "Keyboard", _KEYBOARD),
    0x17: ("other", "Printer", {}),
    0x1A: ("timer", "Time of day", _TIME),
    0x1B: ("keyboard", "Ctrl-Break", {}),
    0x1C: ("timer", "User tick", {}),
    0x20: ("dos", "End program", {}),
    0x21: ("dos", "DOS", _DOS),
    0x27: ("dos", "Stay resident", {}),
    0x28: ("dos", "DOS idle", {}),
    0x29: ("dos", "Fast console output", {}),
    0x2F: ("dos", "Multiplex", {}),
    0x33: ("mouse", "Mouse", _MOUSE),
    **{number: ("other", "Floating-point emulator", {}) for number in range(0x34, 0x3F)},
    0x3F: ("other", "Overlay manager", {}),
    0x67: ("dos", "Expanded memory", {}),
    0x70: ("timer", "Real-time clock", {}),
}


def describe(number: int, regs: Registers, is_irq: bool) -> tuple[str, str]:
    """The device that an interrupt belongs to, and what is asked of it."""
    device, name, functions = _INTERRUPTS.get(number, ("other", "", {}))
    if is_irq or number in (0x1B, 0x1C):  # these are passed nothing
        return device, name
    function = functions.get(regs.ax if number == 0x33 else regs.ah)
    words = f"AX={regs.ax:04X} BX={regs.bx:04X} CX={regs.cx:04X} DX={regs.dx:04X}"
    return device, (f"{name}: {function}  " if function else name and f"{name}  ") + words
