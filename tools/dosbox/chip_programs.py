"""Seeded random programs for the chips of the system board.

They keep clear of what each emulator is known to get wrong; docs/internals/chips.md lists that.
"""

from hal import scancodes
from hal.chips.uart import COM1
from tools.dosbox.program import Program

_KEYS = sorted(
    {*scancodes.MAKE_CODES.values()} - {scancodes.PAUSE, 0xE037, 0xE052, 0xE053, 0x52, 0x53}
)
_MODIFIERS = (0x2A, 0x36, 0x1D, 0x38, 0xE01D, 0xE038)
_LOCKS = (0x3A, 0x45, 0x46)


def timer(p: Program) -> None:
    """Counter 2's access modes, and its status by the read-back command."""
    p.out(0x61, 0)
    for _ in range(60):
        access, mode = 1 + p.below(3), p.random.choice([0, 2, 3, 4])
        p.out(0x43, 0x80 | access << 4 | mode << 1 | p.below(2))
        for _ in range(1 + (access == 3)):
            p.out(0x42, 0x22 + p.below(8))
        p.out(0x43, 0xE8)
        p.inp(0x42, 0x3F)


def uart(p: Program) -> None:
    """Registers, the modem wires and bytes through the FIFOs, all in loopback."""
    for port, value in (1, 0), (3, 0x83), (0, 1), (1, 0), (3, 0x03), (2, 0x07), (4, 0x10):
        p.out(COM1 + port, value)
    waiting = 0
    for _ in range(100):
        step = p.below(6)
        if step == 0:
            p.out(COM1 + 7, p.below(256))
            p.inp(COM1 + 7)
        elif step == 1:
            p.out(COM1 + 4, 0x10 | p.below(16))
            p.inp(COM1 + 4, 0x1F)
            p.inp(COM1 + 6, 0xF0)
        elif step == 2:
            p.out(COM1 + 1, p.below(2))
            p.inp(COM1 + 1)
        elif step == 3 and waiting:
            p.inp(COM1)
            waiting -= 1
        elif waiting < 16:
            p.out(COM1, p.below(256))
            waiting += 1
        p.wait(0.002)
        p.inp(COM1 + 5, 0x63)
        p.inp(COM1 + 2, 0xC7)


def pic(p: Program) -> None:
    """The mask, and the request that the UART makes behind it."""
    for _ in range(80):
        p.out(0x21, p.below(256) | 0x10)
        p.inp(0x21)
        p.out(COM1 + 1, 0)
        p.out(COM1 + 4, 0x08)
        p.out(COM1 + 1, 2)
        p.out(0x20, 0x0A | p.below(2))
        p.inp(0x20, 0x10)


def priorities(p: Program) -> None:
    """The keyboard and the UART ask at random; the program polls, masks, rotates and ends them."""
    p.out(0x21, 0xFF)
    p.out(COM1 + 4, 0x08)
    p.out(COM1 + 1, 2)  # QEMU's BIOS leaves this request behind, so make it here too
    special_mask = False
    for _ in range(150):
        step = p.below(8)
        if step == 0:
            p.out(COM1 + 1, 0)
            p.out(COM1 + 1, 2)
        elif step == 1:
            p.inp(0x60, 0)
            p.out(0x64, 0xD2)
            p.out(0x60, 0xFA)
        elif step == 2:
            p.out(0x21, 0xED | p.below(2) << 4)
        elif step == 3:
            non_specific = [] if special_mask else [0x20, 0xA0]
            p.out(0x20, p.random.choice([*non_specific, 0x61, 0x64, 0xE1, 0xE4]))
        elif step == 4:
            special_mask = not p.below(3)
            p.out(0x20, 0x48 | special_mask << 5)
            p.out(0x20, 0xC0 | p.below(8))
        else:
            p.out(0x20, 0x0C)
            p.inp(0x20, 0x87)
        p.out(0x20, 0x0B)
        p.inp(0x20)


def scan_codes(p: Program) -> None:
    """Presses and releases, put into the keyboard controller, as INT 9 decodes them."""
    held: set[int] = set()
    for _ in range(120):
        key = p.random.choice(p.random.choice([_KEYS, _KEYS, _MODIFIERS, [*held] or _LOCKS]))
        if key & 0xFF in (0x1D, 0x38) and key ^ 0xE000 in held:
            continue
        if key in scancodes.KEYPAD_DIGITS and held & {0x38, 0xE038}:
            continue
        if key in _MODIFIERS:
            p.scan(key | 0x80 * (key in held))
            held ^= {key}
        else:
            p.scan(key)
            p.scan(key | 0x80)
        p.call(0x16, 0x1200, "ax")
        p.call(0x16, 0x0500, cx=0xFFFF)  # so that there is always something to read
        p.call(0x16, 0x1000, "ax")
        p.ops.append(("copy", 0x41A, 0x41C, 2))
