"""Seeded random register programs, with what they read left blank.

They keep clear of what DOSBox is known to get wrong; docs/internals/hardware.md lists that.
"""

from collections.abc import Callable

from hal.conformance.vectors import Case
from tools.dosbox.cga_programs import cga
from tools.dosbox.chip_programs import pic, priorities, scan_codes, timer, uart
from tools.dosbox.probe import DOSBOX, QEMU
from tools.dosbox.program import CONTROLLER, Program

GRAPHICS, TEXT, BUFFER = 0xA0000, 0xB8000, 0x50000
_SEQUENCER, _CRTC = 0x3C4, 0x3D4
_GRAPHICS_MODES = {0x0D: (40, 8, 0x2000), 0x0E: (80, 8, 0x4000), 0x10: (80, 14, 0x8000)}


def planar(p: Program) -> None:
    """Every write and read mode, under random values in all the registers that bear on them."""
    p.call(0x10, p.random.choice(list(_GRAPHICS_MODES)))
    base = GRAPHICS + p.below(0xFFC0)
    for plane in range(4):
        p.set(_SEQUENCER, 2, 1 << plane)
        p.scribble(base, 48)
    p.read(base, 1)
    values = {0: 16, 1: 16, 2: 16, 3: 32, 4: 4, 7: 16, 8: 256}
    for _ in range(300):
        at, count, step = base + p.below(40), 1 + p.below(8), p.below(9)
        if step == 0:
            p.set(_SEQUENCER, 2, p.below(16))
        elif step == 1:
            p.set(CONTROLLER, 5, p.below(4) | p.below(2) << 3)
        elif step < 5:
            index = p.random.choice(list(values))
            p.set(CONTROLLER, index, p.below(values[index]))
        elif step < 7:
            p.scribble(at, count)
        elif step == 7:
            p.read(at, count)
        else:
            p.ops.append(("copy", at, base + p.below(40), count))
    p.read_planes((base, 48))


def text(p: Program) -> None:
    """INT 10h and direct writes on the pages of a text mode, scrolling at the bottom too."""
    mode = p.below(4)
    columns, page_size = (40, 0x800) if mode < 2 else (80, 0x1000)
    p.call(0x10, mode)
    page = p.below(8)
    p.call(0x10, 0x0500 | page)
    for _ in range(120):
        step, other = p.below(9), p.random.choice([page, p.below(8)])
        row, column = p.below(20), p.random.choice([p.below(columns), columns - 1])
        p.call(0x10, 0x0200, bx=other << 8, dx=row << 8 | column)
        if step < 2:
            function = 0x0900 + 0x100 * step | p.below(256)
            p.call(0x10, function, bx=other << 8 | p.below(256), cx=p.below(100))
        elif step == 2:
            p.call(0x10, 0x0800, "ax", bx=other << 8)
        elif step == 3:  # the last row is left grey, since only there does DOSBox fill as IBM does
            p.call(0x10, 0x0200, bx=page << 8, dx=p.random.choice([row, 24]) << 8 | column)
            for character in p.random.choices(b"\b\n\rab\xdb", k=4):
                p.call(0x10, 0x0E00 | character, bx=page << 8)
        elif step == 4:
            lines, window = p.window(p.below(16), p.below(columns - 7), 8)
            p.call(0x10, p.random.choice([0x0600, 0x0700]) | lines, bx=p.below(256) << 8, **window)
        elif step == 5:
            p.ops.append(("write", BUFFER, bytes(p.random.choices(b"\b\rxyz\x1e\xf0", k=12))))
            where = {"cx": 1 + p.below(6), "dx": row << 8 | column, "es": BUFFER >> 4}
            p.call(0x10, 0x1300 | p.below(4), bx=other << 8 | p.below(256), **where)
        elif step == 6:
            p.scribble(TEXT + other * page_size + p.below(40 * columns), 1 + p.below(20))
        elif step == 7:
            page = p.below(8)
            p.call(0x10, 0x0500 | page)
        else:
            p.call(0x10, 0x0100, cx=p.below(0x28) << 8 | p.below(16))
        p.call(0x10, 0x0300, "cx dx", bx=other << 8)
    for index in range(0x0C, 0x10):
        p.ops += [("out", _CRTC, index), ("in", _CRTC + 1, 0, 0xFF)]
    p.read(0x449, 0x1C)
    p.read(TEXT, 8 * page_size)


def graphics(p: Program) -> None:
    """INT 10h's pixels, characters and scrolling in a corner of a graphics mode."""
    mode = p.random.choice(list(_GRAPHICS_MODES))
    columns, height, page_size = _GRAPHICS_MODES[mode]
    page = p.below(2)
    p.call(0x10, mode)
    p.call(0x10, 0x0500 | page)
    p.scribble(BUFFER + ord("a") * height, 4 * height)
    p.call(0x10, 0x1121, bx=2, cx=height, es=BUFFER >> 4)
    for _ in range(100):
        step, colour = p.below(5), p.below(16) | p.random.choice([0, 0x80])
        dot = {"bx": page << 8, "cx": p.below(48), "dx": p.below(4 * height)}
        character = ord("a") + p.below(4)
        p.call(0x10, 0x0200, bx=page << 8, dx=p.below(4) << 8 | p.below(4))
        if step == 0:
            p.call(0x10, 0x0C00 | colour, **dot)
        elif step == 1:
            p.call(0x10, 0x0D00, "ax", **dot)
        elif step == 2:
            p.call(0x10, 0x0900 | character, bx=page << 8 | colour, cx=1 + p.below(3))
        elif step == 3:
            p.call(0x10, 0x0E00 | character, bx=page << 8 | colour)
        else:
            lines, window = p.window(0, 0, 4)
            p.call(0x10, p.random.choice([0x0600, 0x0700]) | lines, bx=p.below(16) << 8, **window)
    start = GRAPHICS + page * page_size
    p.read_planes(*((start + line * columns, 7) for line in range(4 * height + 1)))


def mouse(p: Program) -> None:
    """Positions, ranges and settings, with the mouse at rest."""
    p.call(0x10, p.random.choice([0x0E, 0x10]))
    p.call(0x33, 0x00, "ax bx")
    for _ in range(150):
        function = p.random.choice([0x04, 0x04, 0x04, 0x07, 0x08, 0x0F, 0x1A, 0x1D, 0x21])
        lowest = -100 if function == 0x04 else 0  # in a negative range DOSBox loses the sign
        cx, dx = (p.random.randrange(lowest, 800) & 0xFFFF for _ in range(2))
        if function in (0x0F, 0x1A):
            cx, dx = 1 + p.below(120), 1 + p.below(120)
        p.call(0x33, function, bx=p.below(2), cx=cx, dx=dx)
        p.call(0x33, p.random.choice([0x03, 0x03, 0x03, 0x0B, 0x1B, 0x1E]), "bx cx dx")


def keyboard(p: Program) -> None:
    """Keys stuffed into the buffer and taken out by the old and the enhanced functions."""
    waiting = 0
    for _ in range(200):
        if waiting and p.below(5) < 2:
            function = p.random.choice([0x00, 0x01, 0x10, 0x11])
            p.call(0x16, function << 8, "ax")
            waiting -= not function & 1
        else:
            p.call(0x16, 0x0500, cx=p.random.choice([0x1E61, 0x3B00, 0x48E0, 0xE00D, 0x00E0]))
            waiting = min(waiting + 1, 15)
    p.call(0x16, 0x1100)
    p.read(0x41A, 4)


KINDS: dict[str, Callable[[Program], None]] = {
    kind.__name__: kind for kind in (planar, text, graphics, cga, mouse, keyboard, timer, uart, pic)
}
# DOSBox has no poll command in its 8259, and no way for a program to put in a scan code.
QEMU_KINDS: dict[str, Callable[[Program], None]] = {
    kind.__name__: kind for kind in (timer, uart, pic, priorities, scan_codes)
}


def random_case(kind: str, seed: int, emulator: str = DOSBOX) -> Case:
    program = Program(f"{kind} {seed}")
    (QEMU_KINDS if emulator == QEMU else KINDS)[kind](program)
    return Case(f"random/{kind}-{seed}", "random", (emulator,), tuple(program.ops))
