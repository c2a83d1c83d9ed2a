"""The monitors that a window can imitate, as plain numbers. `tube.py` has the formulas."""

from typing import NamedTuple


class ScanLines(NamedTuple):
    depth: float = 0.0  # the share of a colour's light that is missing in the middle of a gap
    white: float = 1.0  # the share of white's light that is left; dimmer colours keep more


class Look(NamedTuple):
    fine: ScanLines = ScanLines()  # in modes of 350 lines
    open: ScanLines = ScanLines()  # in modes of 200 lines
    glow: float = 0.0  # the brightness of black amid white, as a share of 255; at most a quarter
    phosphor: tuple[int, int, int] | None = None  # what white looks like on a monochrome tube
    contrast: float = 2.4  # there, a level is this root of the luminance, so that blue can be read

    def scan_lines(self, lines: int) -> ScanLines:
        return self.fine if lines > 275 else self.open


SHARP = Look()
MONITORS = {
    "sharp": SHARP,
    "crt": Look(ScanLines(0.5, 0.86), ScanLines(0.85, 0.76), glow=0.2),
    "amber": Look(ScanLines(0.6, 0.86), ScanLines(0.85, 0.78), 0.24, (255, 184, 24)),
    "green": Look(ScanLines(0.6, 0.86), ScanLines(0.85, 0.78), 0.24, (72, 255, 104)),
}
DEFAULT_MONITOR = "crt"
