"""Pictures of the planes, of all video memory and of the palette.

Each is scanned out of a copy of the card, whose registers are set to show what is wanted.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from hal.bios import fonts
from hal.ega import attributes, crtc
from hal.ega.adapter import PLANE_SIZE, Ega
from hal.ega.scanout import addresses, scan_out
from hal.ega.sequencer import CHARACTER_MAP_SELECT, FONT_BLOCK_SIZE, GLYPH_STRIDE
from hal.inspector import registers
from hal.inspector.datasheet import dots
from hal.inspector.drawing import PAPER, YELLOW, Size, scale_to_fit, scaled, sheet
from hal.inspector.ega_registers import ATTRIBUTES
from hal.inspector.ports import EGA_CHIPS
from hal.machine import Machine

Dots = NDArray[np.uint8]

_TINTS = "#7788ff", "#55ff55", "#ff6666", "#ffffff"
_IN_GRAPHICS = "bit 0", "bit 1", "bit 2", "bit 3"
_IN_CGA_MODES = "even bytes", "odd bytes", "even bytes", "odd bytes"
_IN_TEXT = "characters", "attributes", "fonts", "not used"
_SQUARE = 0xFE  # a character that shows both colours of an attribute
_MOST_COLUMNS, _MOST_LINES = 256, 511  # that the CRTC's registers can ask for
_MARK_WIDTH = 4


def planes(pc: Machine, within: Size | None = None) -> Image.Image:
    ega, panels = pc.ega, []
    uses = _IN_CGA_MODES if ega.graphics.shifts_pairs else _IN_GRAPHICS
    for plane, latch in enumerate(registers.latches(pc)):
        use = (uses if ega.attributes.graphics else _IN_TEXT)[plane]
        writes = "on" if ega.sequencer.map_mask >> plane & 1 else "OFF"
        caption = f"Plane {plane}: {use}\nLatch {latch:02X}h {dots(latch)}  Writes {writes}"
        panels.append((caption, _with_square_dots(_plane(ega, plane))))
    heading = f"Write mode {ega.graphics.write_mode}, Map Mask {ega.sequencer.map_mask:02X}h"
    return sheet(heading, panels, 2, within)


def memory(pc: Machine, within: Size | None = None) -> Image.Image:
    """It is laid out in rows as wide as the CRTC's, and cut into strips that stand side by side."""
    ega, step = pc.ega, 2 if pc.ega.crtc.word_mode else 1
    pitch = ega.crtc.row_pitch or ega.crtc.columns
    rows = -(-PLANE_SIZE // step // pitch)
    height = 1 if ega.attributes.graphics else ega.crtc.row_height
    count = max(
        range(1, 7), key=lambda n: scale_to_fit((n * pitch * 8, rows * height // n + 1), (5, 3))
    )
    rows = -(-rows // count)  # of each strip
    is_shown = np.zeros(PLANE_SIZE + count * rows * pitch * step, bool)
    is_shown[addresses(ega)] = True
    panels = []
    for first in range(0, count * rows * pitch, rows * pitch):
        offsets = (first + np.arange(rows * pitch).reshape(rows, pitch)) * step
        shown, beyond = (
            it.repeat(height, 0).repeat(8, 1) for it in (is_shown[offsets], offsets >= PLANE_SIZE)
        )
        strip = _marked(_rows_from(ega, first, rows, pitch, height), _colours(ega), shown, beyond)
        panels.append((f"From {first * step:04X}h", strip))
    start = int(addresses(ega)[0, 0])
    heading = f"The screen, in yellow, starts at {start:04X}h of each plane."
    return sheet(f"{heading} A row is {pitch * step} bytes.", panels, count, within)


def palette(pc: Machine, within: Size | None = None) -> Image.Image:
    ega, panels = pc.ega, []
    for index, colour in [*enumerate(_colours(ega)), (attributes.OVERSCAN, ega.border)]:
        value, name = ega.attributes.registers[index], str(index) if index < 16 else "Overscan"
        wires, look = ATTRIBUTES[index].meaning(value), bytes(colour).hex().upper()
        caption = f"{name}\n{value:02X}h {wires}\n#{look}"
        panels.append((caption, Image.new("RGB", (100, 72), colour)))
    heading = "Each colour's register, its bits on the monitor's wires, and how it looks."
    if not ega.attributes.video_enabled:
        heading = "Palette access is on, so the screen shows only the overscan colour."
    return sheet(heading, panels, 6, within)


def screen(pc: Machine, within: Size | None = None) -> Image.Image:
    picture = _with_square_dots(Image.fromarray(pc.frame().rgb()))
    return scaled(picture, scale_to_fit(picture.size, within or picture.size))


def _copy(ega: Ega) -> Ega:
    """The same card, with all planes shown and the display on."""
    card = Ega()
    for plane, original in zip(card.planes, ega.planes, strict=True):
        plane[:] = original
    for chip in EGA_CHIPS:
        chip.of(card).load(bytes(chip.of(ega).registers))
    card.set_miscellaneous(ega.miscellaneous)
    card.crtc.set_address(crtc.START_ADDRESS, ega.crtc.start_address)
    card.attributes.registers[attributes.COLOUR_PLANE_ENABLE] = 0x0F
    return card


def _colours(ega: Ega) -> list[tuple[int, int, int]]:
    return _copy(ega).colours()


def _scanned(card: Ega) -> Dots:
    return scan_out(card, cursor_lit=False, text_lit=True).indices


def _plane(ega: Ega, number: int) -> Image.Image:
    card = _copy(ega)
    if ega.attributes.graphics or number == 3:
        card.attributes.registers[attributes.MODE_CONTROL] |= 0x01  # graphics
        for other in {0, 1, 2, 3} - {number}:
            card.planes[other][:] = bytes(PLANE_SIZE)
        return _tinted(_scanned(card), _TINTS[number])
    if number == 2:
        return _tinted(_font_blocks(ega), _TINTS[3])
    _load_rom_font(card)  # the program's may be what is wrong
    card.planes[1 - number][:] = bytes([_SQUARE if number else 0x07]) * PLANE_SIZE
    return Image.fromarray(scan_out(card, cursor_lit=False, text_lit=True).rgb())


def _load_rom_font(card: Ega) -> None:
    height = 14 if card.crtc.row_height >= 14 else 8
    glyphs = np.frombuffer(fonts.load(height), np.uint8).reshape(256, height)
    card.planes[2][: 256 * GLYPH_STRIDE] = np.pad(
        glyphs, ((0, 0), (0, GLYPH_STRIDE - height))
    ).tobytes()
    card.sequencer.registers[CHARACTER_MAP_SELECT] = 0


def _font_blocks(ega: Ega) -> Dots:
    """The four blocks, one under another, in rows of glyphs as wide as the screen."""
    (width, lines), columns, height = ega.size, ega.crtc.columns, ega.crtc.row_height
    blocks = np.frombuffer(bytes(ega.planes[2]), np.uint8).reshape(
        4, FONT_BLOCK_SIZE // GLYPH_STRIDE, -1
    )
    glyphs = np.pad(blocks[:, :256, :height], ((0, 0), (0, -256 % columns), (0, 0)))
    rows = glyphs.reshape(-1, columns, height).transpose(0, 2, 1).reshape(-1, columns)[:lines]
    picture = np.zeros((lines, width), np.uint8)
    picture[: len(rows)] = np.unpackbits(rows, axis=1)
    return picture


def _tinted(lit: Dots, tint: str) -> Image.Image:
    colours = np.array([(0, 0, 0), ImageColor.getrgb(tint)], np.uint8)
    return Image.fromarray(colours.take(lit.clip(0, 1), axis=0))


def _with_square_dots(image: Image.Image) -> Image.Image:
    """Double the dots of the 320-wide and 200-line modes, as the monitor about does."""
    width, height = image.size
    size = width * (2 if width <= 320 else 1), height * (2 if height <= 200 else 1)
    return image.resize(size, Image.Resampling.NEAREST)


def _rows_from(ega: Ega, first: int, rows: int, pitch: int, height: int) -> Dots:
    """Rows of `height` lines from an address on, scanned in pieces that the CRTC can show."""
    card, rows_a_piece = _copy(ega), _MOST_LINES // height
    chip = card.crtc
    card.attributes.registers[attributes.PEL_PANNING] = chip.registers[crtc.PRESET_ROW_SCAN] = 0
    chip.registers[crtc.MAXIMUM_SCAN_LINE] = height - 1
    chip.registers[crtc.OFFSET] = pitch // 2
    chip.registers[crtc.MODE_CONTROL] |= 0x03  # no CGA banks
    chip.set_scan_line(crtc.LINE_COMPARE, _MOST_LINES)

    def piece(row: int, column: int) -> Dots:
        chip.set_address(crtc.START_ADDRESS, first + row * pitch + column)
        chip.set_scan_line(crtc.VERTICAL_DISPLAY_END, min(rows_a_piece, rows - row) * height - 1)
        chip.registers[crtc.HORIZONTAL_DISPLAY_END] = min(_MOST_COLUMNS, pitch - column) - 1
        return _scanned(card)

    columns = range(0, pitch, _MOST_COLUMNS)
    return np.block([[piece(row, at) for at in columns] for row in range(0, rows, rows_a_piece)])


def _marked(
    indices: Dots,
    colours: list[tuple[int, int, int]],
    shown: NDArray[np.bool_],
    beyond: NDArray[np.bool_],
) -> Image.Image:
    """A line goes round what is shown, outside it, so that it hides no pixel of the screen."""
    paper, mark = 16, 17
    marked = np.pad(np.where(beyond, np.uint8(paper), indices), _MARK_WIDTH, constant_values=paper)
    near = inside = np.pad(shown, _MARK_WIDTH)
    for axis in 0, 1:
        near = near | np.roll(near, _MARK_WIDTH, axis) | np.roll(near, -_MARK_WIDTH, axis)
    marked[near & ~inside] = mark
    image = Image.fromarray(marked)
    image.putpalette(b"".join(map(bytes, [*colours, *map(ImageColor.getrgb, (PAPER, YELLOW))])))
    return image.convert("RGB")
