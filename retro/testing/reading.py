"""The text on a screen. In a picture, it is whatever is drawn in the ROM's font."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from hal import Frame, Machine
from hal.bios import fonts
from hal.cp437 import CP437
from hal.screens.text import read_page

Bytes = NDArray[np.uint8]

_CHARACTERS = [*range(3, 7), *range(0x21, 0x7F), *range(0x80, 0xA9), 0xE1]
_SAMPLED_LINES = {8: (1, 3, 4, 6), 14: (4, 6, 8, 10)}  # enough of a glyph to rule most places out
_HASH_BITS = 20


def text_in_cells(pc: Machine) -> str:
    rows = read_page(pc).rows
    return _joined(["".join(CP437[character] for character, _ in row) for row in rows])


def text_in_picture(frame: Frame) -> str:
    """Each run of words goes to the nearest row and column."""
    height = 14 if len(frame.indices) >= 350 else 8
    lines = [""] * (len(frame.indices) // height + 1)
    # Every other dot of text at twice the size, such as a heading, is the same text at its own.
    large = _Reader(np.ascontiguousarray(frame.indices[::2, ::2]), height).runs()
    runs = [(2 * x, 2 * y + height // 2 - 1, words) for x, y, words in large]
    for x, y, words in sorted([*runs, *_Reader(frame.indices, height).runs()]):
        line = lines[row := (y + height // 2) // height]
        lines[row] = line.ljust(max((x + 4) // 8, len(line) + bool(line))) + words
    return _joined(lines)


def _joined(lines: list[str]) -> str:
    return "\n".join(line.rstrip() for line in lines).rstrip()


class _Reader:
    def __init__(self, picture: Bytes, height: int) -> None:
        self._height, (self._glyphs, self._letters) = height, _font(height)
        self._inks = [_dots(picture == it) for it in np.bincount(picture.ravel()).nonzero()[0]]
        self._taken: set[tuple[int, int]] = set()

    def runs(self) -> Iterator[tuple[int, int, str]]:
        """Where each run starts, and its words. Art is full of dots, so a run needs a letter."""
        for ink in self._inks:
            for y, x in np.argwhere(self._letters[_hashed(ink, self._height)]).tolist():
                if (x, y) not in self._taken and (letter := self._glyph(ink, x, y)).isalnum():
                    before = self._read_from(ink, x, y, -8)[::-1]
                    yield x - 8 * len(before), y, before + letter + self._read_from(ink, x, y, 8)

    def _read_from(self, ink: Bytes, x: int, y: int, step: int) -> str:
        """Read on as far as two spaces, or something that is no character. The ink may change."""
        text = ""
        while 0 <= (x := x + step) < ink.shape[1] and not text.endswith("  "):
            found = (self._glyph(it, x, y).strip() for it in (ink, *self._inks))
            if not (character := next(filter(None, found), self._glyph(ink, x, y))):
                break
            text += character
            self._taken.add((x, y))
        return text.rstrip()

    def _glyph(self, ink: Bytes, x: int, y: int) -> str:
        lines = ink[y : y + self._height, x].tobytes()
        without_underline = lines[:-3] + lines[-3:].replace(b"\xff", b"\0")
        return self._glyphs.get(lines) or self._glyphs.get(without_underline, "")


def _dots(ink: NDArray[np.bool_]) -> Bytes:
    """For each place, the eight dots that start there."""
    packed = np.pad(np.packbits(ink, axis=1), ((0, 0), (0, 1))).astype(np.uint16)
    pairs = packed[:, :-1] << 8 | packed[:, 1:]
    dots = np.stack([pairs >> 8 - shift for shift in range(8)], axis=2)
    return dots.astype(np.uint8).reshape(len(ink), -1)


def _hashed(dots: Bytes, height: int) -> NDArray[np.uint32]:
    """A small number for the glyph whose top left is at each place."""
    rows = len(dots) - height + 1
    key = np.stack([dots[line : line + rows] for line in _SAMPLED_LINES[height]], axis=2)
    return key.view(np.uint32)[..., 0] * np.uint32(0x9E3779B1) >> np.uint32(32 - _HASH_BITS)


@cache
def _font(height: int) -> tuple[dict[bytes, str], NDArray[np.bool_]]:
    """The character of each glyph, and which hashes are those of a letter or a digit."""
    font = np.frombuffer(fonts.load(height), np.uint8).reshape(256, height)
    glyphs = {font[code].tobytes(): CP437[code] for code in reversed([0x20, *_CHARACTERS])}
    letters = np.zeros(1 << _HASH_BITS, bool)
    letters[_hashed(font[[code for code in _CHARACTERS if CP437[code].isalnum()]].T, height)] = True
    return glyphs, letters
