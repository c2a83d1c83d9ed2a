"""Random programs for the CGA's modes 4, 5 and 6."""

from tools.dosbox.program import Program

_MEMORY, _BUFFER = 0xB8000, 0x50000


def _line(y: int) -> int:
    return _MEMORY + y % 2 * 0x2000 + y // 2 * 80


def cga(p: Program) -> None:
    """INT 10h's pixels, characters and scrolling, and direct writes, in a corner of the screen."""
    mode = p.random.choice([4, 5, 6])
    colours = 2 if mode == 6 else 4
    p.call(0x10, mode)
    p.scribble(_BUFFER + ord("a") * 8, 4 * 8)
    p.call(0x10, 0x1121, bx=2, cx=8, es=_BUFFER >> 4)
    for _ in range(100):
        step, colour = p.below(6), 1 + p.below(colours - 1) | p.random.choice([0, 0x80])
        dot = {"cx": p.below(48), "dx": p.below(32)}
        character = ord("a") + p.below(4)
        p.call(0x10, 0x0200, dx=p.below(4) << 8 | p.below(4))
        if step == 0:
            p.call(0x10, 0x0C00 | p.below(colours) | colour & 0x80, **dot)
        elif step == 1:
            p.call(0x10, 0x0D00, "ax", **dot)
        elif step == 2:
            p.call(0x10, 0x0900 | character, bx=colour, cx=1 + p.below(3))
        elif step == 3:
            p.call(0x10, 0x0E00 | character, bx=colour)
        elif step == 4:
            p.scribble(_line(p.below(32)) + p.below(8), 1 + p.below(5))
        else:
            lines, window = p.window(0, 0, 4)
            fill = p.below(4) * 0x5500
            p.call(0x10, p.random.choice([0x0600, 0x0700]) | lines, bx=fill, **window)
    for y in range(33):
        p.read(_line(y), 14)
