"""From the planes to a picture, as the CRTC addresses them."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from hal.ega import crtc
from hal.ega.adapter import PLANE_SIZE, Ega
from hal.ega.frame import Frame
from hal.ega.sequencer import FONT_BLOCK_SIZE, GLYPH_STRIDE

Bytes = NDArray[np.uint8]
Places = NDArray[np.intp]

# For each byte, its eight dots as eight bytes in one word, with 1 where a dot is lit.
_DOTS = np.unpackbits(np.arange(256, dtype=np.uint8)).view(np.uint64)
_EIGHT_TIMES = np.uint64(0x0101010101010101)
_PAIRS = (np.arange(256)[:, None] >> np.array([6, 4, 2, 0]) & 3).astype(np.uint8)


def scan_out(ega: Ega, cursor_lit: bool, text_lit: bool) -> Frame:
    chip, panning = ega.crtc, ega.attributes.pel_panning
    counter, row_scan, contiguous = _addressing(
        chip.start_address,
        chip.row_pitch,
        chip.columns + bool(panning),  # panning pulls in dots of the next byte
        chip.lines,
        chip.row_height,
        chip.registers[crtc.PRESET_ROW_SCAN] & 0x1F,
        chip.scan_line(crtc.LINE_COMPARE),
    )
    planes = [np.frombuffer(plane, np.uint8) for plane in ega.planes]
    places = counter * 2 % PLANE_SIZE if chip.word_mode else counter
    if chip.interleave:
        places = places & ~chip.interleave | row_scan << 13 & chip.interleave
    if not ega.attributes.graphics:
        dots = _text(ega, planes, counter, places, row_scan, cursor_lit, text_lit)
    elif ega.graphics.shifts_pairs:
        dots = _pairs([plane.take(places) for plane in planes])
    elif contiguous and not (chip.word_mode or chip.interleave):
        first = int(counter[0, 0])
        dots = _graphics([plane[first : first + counter.size] for plane in planes])
    else:
        dots = _graphics([plane.take(places) for plane in planes])
    indices = dots.reshape(chip.lines, -1)
    if panning:
        indices = np.ascontiguousarray(indices[:, panning : panning + chip.columns * 8])
    if ega.attributes.plane_enable != 0x0F:
        indices &= ega.attributes.plane_enable
    return Frame(indices, np.array(ega.colours(), np.uint8), ega.border)


@lru_cache(maxsize=8)
def _addressing(
    start: int, pitch: int, columns: int, lines: int, row_height: int, preset: int, split: int
) -> tuple[Places, Places, bool]:
    """The address of each byte shown, each line's place in its row, and whether no gap occurs."""
    line = np.arange(lines)
    below = line > split  # after the Line Compare line, the counters start again from zero
    row, row_scan = np.divmod(np.where(below, line - split - 1, line + preset), row_height)
    row_start = np.where(below, 0, start) + row * pitch
    counter = (row_start[:, None] + np.arange(columns)) % PLANE_SIZE
    return counter, row_scan[:, None], bool((np.diff(counter.ravel()) == 1).all())


def _graphics(planes: list[Bytes]) -> Bytes:
    dots = np.unpackbits(planes[3])
    for plane in planes[2::-1]:
        dots += dots  # a shift by one, which numpy does faster this way
        dots |= np.unpackbits(plane)
    return dots


def _pairs(planes: list[Bytes]) -> Bytes:
    """The CGA's layout: plane 0 gives four pixels of two bits each, then plane 1 gives four.

    Planes 2 and 3 give the upper two bits of the same pixels.
    """
    low, high = (_PAIRS[np.stack(pair, axis=-1)] for pair in (planes[:2], planes[2:]))
    dots: Bytes = low | high << 2
    return dots


def _text(
    ega: Ega,
    planes: list[Bytes],
    counter: Places,
    places: Places,
    row_scan: Places,
    cursor_lit: bool,
    text_lit: bool,
) -> Bytes:
    character, attribute = planes[0].take(places), planes[1].take(places)
    glyph = character.astype(np.intp) * GLYPH_STRIDE + row_scan
    plain_block, bright_block = ega.sequencer.font_blocks
    glyph += np.where(attribute & 0x08, bright_block, plain_block) * FONT_BLOCK_SIZE
    dots = planes[2].take(glyph)
    underline = row_scan == ega.crtc.registers[crtc.UNDERLINE_LOCATION] & 0x1F
    if underline.any():
        dots[underline & (attribute & 0x77 == 0x01)] = 0xFF
    foreground, background = attribute & 0x0F, attribute >> 4
    if ega.attributes.blinks:
        background &= 0x07
        if not text_lit:
            dots[attribute >= 0x80] = 0
    if cursor_lit:
        at_cursor = counter == ega.crtc.address(crtc.CURSOR_LOCATION)
        dots[at_cursor & np.isin(row_scan, ega.crtc.cursor_lines)] = 0xFF
    words: NDArray[np.uint64] = _DOTS.take(dots) * (foreground ^ background)
    words ^= background.astype(np.uint64) * _EIGHT_TIMES
    return words.view(np.uint8)
