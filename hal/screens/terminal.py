"""What is known of the terminal at the far end of a line."""

from typing import NamedTuple

from hal.lines.charset import LETTER_SUITS
from hal.machine import Machine

WHERE = b"\x1b[6n"  # Every ANSI terminal answers this with the cursor's position.
TILES_IDENTITY = (82, 72, 65, 76)  # "RHAL", in the manner of SyncTERM's "CTerm"
RTERM_IDENTITY = (82, 84, 82, 77)  # "RTRM", our terminal for DOS
CTERM_IDENTITY = (67, 84, 101, 114, 109)


class Terminal(NamedTuple):
    """What the far end can do."""

    answers: bool = False
    charset: str = "ascii"
    rows: int = 24
    columns: int = 80
    mouse: bool = False  # it reports clicks, once xterm's modes 1000 and 1006 are set
    tiles: bool = False
    is_dos_pc: bool = False  # RTERM, which may take a second to draw a frame
    sixel: bool = False  # and it has room for the whole picture
    cell: tuple[int, int] = (8, 16)  # in pixels
    area: tuple[int, int] = (640, 354)  # the pixels that a picture can fill without scrolling
    pixel_mouse: bool = False
    overlays: bool = True  # a transparent sixel image leaves the image under it in view
    music: bool = False  # it plays ESC [ |, notes and 0Eh; other terminals print the notes
    suits: bool = True  # in CP437, it draws the bytes 03h to 06h
    bright_codes: bool = False  # it has the colours 90 to 97, and its bold may not be bright
    alt_is_eighth_bit: bool = False  # xterm sends Alt+X as ø until it is told to send ESC x
    plain: bool = False  # the player has asked for nothing but ASCII characters

    @staticmethod
    def of(pc: Machine) -> "Terminal":
        """The terminal that this machine's program is shown on, as far as it is known."""
        return pc.kept(Terminal) or Terminal()

    @property
    def is_like_vt100(self) -> bool:
        """Whether it moves its cursor as DEC's terminals do, and not as ANSI.SYS does."""
        return self.bright_codes or self.charset == "utf8"

    @property
    def glyph_set(self) -> str:
        """What to send text in. Keys still come in `charset`."""
        if self.plain:
            return "ascii"
        return LETTER_SUITS if self.charset == "cp437" and not self.suits else self.charset
