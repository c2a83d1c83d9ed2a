"""From the planes to a picture, as the CRTC addresses them.

Each card's last picture is kept, and only the lines whose bytes have changed are made again.
"""

from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from hal.ega import crtc
from hal.ega.adapter import PLANE_SIZE, Ega
from hal.ega.frame import Frame
from hal.ega.sequencer import FONT_BLOCK_SIZE, GLYPH_STRIDE

Bytes = NDArray[np.uint8]
Places = NDArray[np.intp]
Words = NDArray[np.uint64]  # eight bytes of a plane, or eight dots of the picture

_ATTRIBUTES, _FONT = 1, 2  # the planes that hold them in text modes
_EIGHT_TIMES, _BLINK_BITS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)
# For each byte, its eight dots with 1 where one is lit; and its four dots of two bits each.
_DOTS = np.unpackbits(np.arange(256, dtype=np.uint8)).view(np.uint64)
_PAIRS = (np.arange(256)[:, None] >> np.array([6, 4, 2, 0]) & 3).astype(np.uint8).view(np.uint32)


class _Raster(NamedTuple):
    """Where the CRTC looks. Each array has a row for each line of the picture."""

    counter: Places  # the address counter at each byte shown
    places: Places  # the offset in the planes that it reaches
    row_scan: Places  # the line's place in its row of characters
    span: slice  # of a plane: all those offsets, in whole words
    words: Places  # the words of the span that hold them


class _LastScan:
    def __init__(self) -> None:
        self.raster: _Raster | None = None
        self.mode: object = None
        self.text_lit = True
        self.words: Words = np.empty(0, np.uint64)  # the raster's span of each plane
        self.dots: Words = np.empty(0, np.uint64)


_last_scans: WeakKeyDictionary[Ega, _LastScan] = WeakKeyDictionary()


def scan_out(ega: Ega, cursor_lit: bool, text_lit: bool) -> Frame:
    """The frame is the caller's own, to keep or to draw on."""
    raster, attributes = _raster(ega), ega.attributes
    dots = _brought_up_to_date(ega, raster, text_lit).copy()
    if cursor_lit and not attributes.graphics:
        _draw_cursor(ega, raster, dots)
    indices = dots.view(np.uint8)
    if panning := attributes.pel_panning:
        indices = np.ascontiguousarray(indices[:, panning : panning - 8])
    if attributes.plane_enable != 0x0F:
        indices &= attributes.plane_enable
    return Frame(indices, np.array(ega.colours(), np.uint8), ega.border)


def addresses(ega: Ega) -> Places:
    """The offset in the planes of each byte shown, as (lines, columns). Do not change it."""
    return _raster(ega).places


def _brought_up_to_date(ega: Ega, raster: _Raster, text_lit: bool) -> Words:
    last = _last_scans.get(ega) or _last_scans.setdefault(ega, _LastScan())
    mode, spans = _mode(ega), b"".join([plane[raster.span] for plane in ega.planes])
    words = np.frombuffer(spans, np.uint64).reshape(4, -1)
    if raster is last.raster and mode == last.mode:
        changed = (words != last.words).any(axis=0)
        if text_lit != last.text_lit and not ega.attributes.graphics:
            changed |= words[_ATTRIBUTES] & _BLINK_BITS != 0
        lines = np.flatnonzero(changed.take(raster.words).any(axis=1))
    else:
        lines, last.dots = np.arange(len(raster.places)), np.empty(raster.places.shape, np.uint64)
    last.raster, last.mode, last.text_lit, last.words = raster, mode, text_lit, words
    if lines.size:
        planes = [np.frombuffer(plane, np.uint8) for plane in ega.planes]
        places = raster.places.take(lines, axis=0)
        if not ega.attributes.graphics:
            last.dots[lines] = _text(ega, planes, places, raster.row_scan[lines], text_lit)
        else:
            shift_out = _pairs if ega.graphics.shifts_pairs else _planar
            last.dots[lines] = shift_out([plane.take(places) for plane in planes])
    return last.dots


def _mode(ega: Ega) -> object:
    """All else that says how bytes become dots."""
    if ega.attributes.graphics:
        return ega.graphics.shifts_pairs
    underline = ega.crtc.registers[crtc.UNDERLINE_LOCATION]
    return ega.sequencer.font_blocks, ega.attributes.blinks, underline, bytes(ega.planes[_FONT])


def _raster(ega: Ega) -> _Raster:
    chip = ega.crtc
    return _addressing(
        chip.start_address,
        chip.row_pitch,
        chip.columns + bool(ega.attributes.pel_panning),  # panning pulls in dots of the next byte
        chip.lines,
        chip.row_height,
        chip.registers[crtc.PRESET_ROW_SCAN] & 0x1F,
        chip.scan_line(crtc.LINE_COMPARE),
        chip.word_mode,
        chip.interleave,
    )


@lru_cache(maxsize=8)
def _addressing(
    start: int,
    pitch: int,
    columns: int,
    lines: int,
    row_height: int,
    preset: int,
    split: int,
    word_mode: bool,
    interleave: int,
) -> _Raster:
    line = np.arange(lines)[:, None]
    below = line > split  # after the Line Compare line, the counters start again from zero
    row, row_scan = np.divmod(np.where(below, line - split - 1, line + preset), row_height)
    counter = np.where(below, 0, start) + row * pitch + np.arange(columns) & PLANE_SIZE - 1
    places = counter * 2 & PLANE_SIZE - 1 if word_mode else counter
    if interleave:
        places = places & ~interleave | row_scan << 13 & interleave
    # A word holds at least four of a line's bytes, so every fourth and the last meet them all.
    words = np.hstack([places[:, ::4], places[:, -1:]]) >> 3
    first, last = int(words.min()), int(words.max())
    return _Raster(counter, places, row_scan, slice(8 * first, 8 * last + 8), words - first)


def _planar(planes: list[Bytes]) -> Words:
    dots = np.unpackbits(planes[3])
    for plane in planes[2::-1]:
        dots += dots  # a shift by one, which numpy does faster this way
        dots |= np.unpackbits(plane)
    return dots.view(np.uint64).reshape(planes[0].shape)


def _pairs(planes: list[Bytes]) -> Words:
    """The CGA's layout: plane 0 gives four pixels of two bits each, then plane 1 gives four.

    Planes 2 and 3 give the upper two bits of the same pixels.
    """
    halves = [_PAIRS.take(planes[n]) | _PAIRS.take(planes[n + 2]) << 2 for n in (0, 1)]
    return np.stack(halves, axis=-1).view(np.uint64)[..., 0]


def _text(ega: Ega, planes: list[Bytes], places: Places, row_scan: Places, text_lit: bool) -> Words:
    character, attribute = planes[0].take(places), planes[_ATTRIBUTES].take(places)
    glyph = character.astype(np.intp) * GLYPH_STRIDE + row_scan
    plain_block, bright_block = ega.sequencer.font_blocks
    glyph += np.where(attribute & 0x08, bright_block, plain_block) * FONT_BLOCK_SIZE
    dots = planes[_FONT].take(glyph)
    underline = row_scan == ega.crtc.registers[crtc.UNDERLINE_LOCATION] & 0x1F
    if underline.any():
        dots[underline & (attribute & 0x77 == 0x01)] = 0xFF
    foreground, background = attribute & 0x0F, attribute >> 4
    if ega.attributes.blinks:
        background &= 0x07
        if not text_lit:
            dots[attribute >= 0x80] = 0
    words: Words = _DOTS.take(dots) * (foreground ^ background)
    words ^= background.astype(np.uint64) * _EIGHT_TIMES
    return words


def _draw_cursor(ega: Ega, raster: _Raster, dots: Words) -> None:
    column = ega.crtc.address(crtc.CURSOR_LOCATION) - raster.counter[:, 0] & PLANE_SIZE - 1
    cursor_lines = ega.crtc.cursor_lines
    for line in (column < dots.shape[1]).nonzero()[0]:
        if raster.row_scan[line, 0] in cursor_lines:
            attribute = ega.planes[_ATTRIBUTES][raster.places[line, column[line]]]
            dots[line, column[line]] = np.uint64(attribute & 0x0F) * _EIGHT_TIMES
