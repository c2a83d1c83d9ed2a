"""The modelled coding: a picture as 8x14 tiles, described by the tiles that the far end has."""

import io
import struct
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hal.screens.tiles import ProtocolError
from hal.screens.tiles.pixel_model import PixelModel
from hal.screens.tiles.range_coder import RangeCoder

TILE_WIDTH, TILE_HEIGHT = 8, 14
TILE_BYTES = TILE_WIDTH * TILE_HEIGHT // 2
CACHE_TILES = 8192
WIDEST, TALLEST, MOST_LAYERS = 2048, 512, 3
LARGEST_UPDATE = 2 << 20  # before and after inflating; the largest picture takes 1.7 MB

# What becomes of each cell.
KEEP, NEW, CACHED, REVERT, COPY, COPY_FROM, AFTER_LEFT, UNDER_ABOVE = range(8)
RECOLOURED, MODELLED = 1, 2
MOST_MODELLED = 2500  # tiles in one update: modelling takes a fifth of a second a thousand

_HEADER = struct.Struct("<BHHB")  # layers, height, width, flags
_PALETTE_BYTES = 48
_SYNC_MARK = b"\0\0\xff\xff"  # Every flush ends with this, so it need not be sent.
_BLANK = bytes(TILE_BYTES)
_OFFSETS_TRIED, _LOOK_AHEAD, _LONG_RUN = 6, 12, 3

Shape = tuple[int, ...]


class Picture(NamedTuple):
    """In text modes, two more layers show the cursor dark, and blinking text dark."""

    layers: NDArray[np.uint8]  # layer, row, column
    palette: bytes


def grid(shape: Shape) -> tuple[int, int, int]:
    layers, height, width = shape
    return layers, -(-height // TILE_HEIGHT), width // TILE_WIDTH


def is_allowed(shape: Shape) -> bool:
    layers, height, width = shape
    fits = 0 < layers <= MOST_LAYERS and 0 < height <= TALLEST and 0 < width <= WIDEST
    return fits and not width % TILE_WIDTH


class _Memory:
    """What the encoder and the decoder both remember. The two copies are always the same."""

    def __init__(self) -> None:
        self.shape: Shape = (0, 0, 0)
        self.palette = b""
        self.cells: list[bytes] = []
        self.before: list[bytes] = []  # what each cell held before its last change
        self.cache: list[bytes] = [_BLANK] * CACHE_TILES
        self.slots: dict[bytes, int] = {}  # where each tile is in the cache
        self.next_slot = 0
        self.after: dict[bytes, bytes] = {}  # the tile last put to the right of each
        self.under: dict[bytes, bytes] = {}
        self.model = PixelModel()

    def fit(self, shape: Shape) -> None:
        if shape != self.shape:
            layers, rows, columns = grid(shape)
            self.shape, self.cells = shape, [_BLANK] * (layers * rows * columns)
            self.before = list(self.cells)

    def neighbours(self, cell: int) -> tuple[bytes, bytes]:
        """The tiles to the left and above. At an edge they wrap round; they only help to guess."""
        return self.cells[cell - 1], self.cells[cell - self.shape[2] // TILE_WIDTH]

    def put(self, cell: int, tile: bytes, is_new: bool) -> None:
        left, above = self.neighbours(cell)
        if len(self.after) + len(self.under) > 2 * CACHE_TILES:
            self.after, self.under = {}, {}
        self.after[left] = self.under[above] = tile
        self.before[cell], self.cells[cell] = self.cells[cell], tile
        if is_new:
            if self.slots.get(self.cache[self.next_slot]) == self.next_slot:
                del self.slots[self.cache[self.next_slot]]
            self.cache[self.next_slot], self.slots[tile] = tile, self.next_slot
            self.next_slot = (self.next_slot + 1) % CACHE_TILES

    def adopt(self, shape: Shape, tiles: dict[int, bytes]) -> None:
        """Give cells the tiles that the terminal had from an earlier call."""
        self.fit(shape)
        for cell, tile in tiles.items():
            if tile != self.cells[cell]:
                self.put(cell, tile, tile not in self.slots)


class Encoder(_Memory):
    def __init__(self) -> None:
        super().__init__()
        self._deflater = zlib.compressobj(9, wbits=-15)
        self.modelled = 0  # how many tiles have gone through the model
        self._owes_update = False

    def unknown(self, tiles: Iterable[bytes]) -> set[bytes]:
        return {tile for tile in tiles if tile not in self.slots}

    def adopt(self, shape: Shape, tiles: dict[int, bytes]) -> None:
        super().adopt(shape, tiles)
        self._owes_update = True  # the terminal shows adopted tiles only with the next update

    def encode(self, picture: Picture, most_modelled: int = MOST_MODELLED) -> bytes:
        """The update, or nothing if the far end has this picture already."""
        tiles, resized = cut(picture.layers), picture.layers.shape != self.shape
        self.fit(picture.layers.shape)
        flags = RECOLOURED * (picture.palette != self.palette)
        if tiles == self.cells and not (flags or resized or self._owes_update):
            return b""
        self.palette, self._owes_update = picture.palette, False
        codes, numbers, new = self._describe(tiles)
        pixels = modelled = b""
        if len(new) <= min(most_modelled, MOST_MODELLED):
            coder, flags = self.model.coder(), flags | MODELLED
            for tile_and_surroundings in new:
                self.model.code(coder, *tile_and_surroundings)
            modelled, self.modelled = coder.finish(), self.modelled + len(new)
        else:
            pixels = b"".join(tile for tile, *_ in new)
        header = _HEADER.pack(*self.shape, flags) + picture.palette * (flags & RECOLOURED)
        words = np.array(numbers, "<u2").view(np.uint8).reshape(-1, 2).T.tobytes()
        deflated = self._deflater.compress(header + codes + words + pixels)
        deflated += self._deflater.flush(zlib.Z_SYNC_FLUSH)
        return len(modelled).to_bytes(3, "little") + modelled + deflated.removesuffix(_SYNC_MARK)

    def _describe(self, tiles: list[bytes]) -> tuple[bytes, list[int], list[tuple[bytes, ...]]]:
        old, count = list(self.cells), len(tiles)
        codes, numbers = bytearray(count), []
        new: list[tuple[bytes, ...]] = []
        places = defaultdict(list)
        for place, tile in enumerate(old):
            places[tile].append(place)
        offsets = [0]  # those used in this update, in order

        def run(cell: int, offset: int) -> int:
            ahead = range(cell, min(cell + _LOOK_AHEAD, count))
            return sum(old[(at + offset) % count] == tiles[at] != old[at] for at in ahead)

        def best_offset(cell: int, tile: bytes) -> tuple[int, int]:
            candidates = offsets[: -_OFFSETS_TRIED - 1 : -1]
            candidates += [(place - cell) % count for place in places.get(tile, ())[:8]]
            usable = (offset for offset in candidates if old[(cell + offset) % count] == tile)
            return max(((it, run(cell, it)) for it in usable), key=lambda it: it[1], default=(0, 0))

        for cell, tile in enumerate(tiles):
            is_copy = tile == old[(cell + offsets[-1]) % count]
            if tile == old[cell]:  # an unbroken run of copies deflates better
                codes[cell] = COPY if is_copy and codes[cell - 1] in (COPY, COPY_FROM) else KEEP
                continue
            left, above = self.neighbours(cell)
            offset, length = (0, 0) if is_copy else best_offset(cell, tile)
            if is_copy:
                codes[cell] = COPY
            elif length >= _LONG_RUN:
                codes[cell] = COPY_FROM
            elif tile == self.under.get(above):
                codes[cell] = UNDER_ABOVE
            elif tile == self.after.get(left):
                codes[cell] = AFTER_LEFT
            elif tile == self.before[cell]:
                codes[cell] = REVERT
            elif length > 1:
                codes[cell] = COPY_FROM
            elif tile in self.slots:
                codes[cell] = CACHED
                numbers.append(self.slots[tile])
            else:
                codes[cell] = NEW
                new.append((tile, old[cell], left, above))
            if codes[cell] == COPY_FROM:
                numbers.append(offset)
                offsets.append(offset)
            self.put(cell, tile, codes[cell] == NEW)
        return bytes(codes), numbers, new


class Decoder(_Memory):
    def __init__(self) -> None:
        super().__init__()
        self._inflater = zlib.decompressobj(wbits=-15)

    def decode(self, update: bytes) -> Picture:
        split = 3 + int.from_bytes(update[:3], "little")
        try:
            data = self._inflater.decompress(update[split:] + _SYNC_MARK, LARGEST_UPDATE)
            layers, height, width, flags = _HEADER.unpack_from(data)
        except (zlib.error, struct.error):
            raise ProtocolError("a picture cannot be inflated") from None
        is_whole = not (self._inflater.unconsumed_tail or self._inflater.eof)
        if not (is_whole and is_allowed((layers, height, width))):
            raise ProtocolError("a picture is too large, or has no size")
        self.fit((layers, height, width))
        at = _HEADER.size + _PALETTE_BYTES * (flags & RECOLOURED)
        self.palette = data[_HEADER.size : at] or self.palette
        codes, rest = data[at : at + len(self.cells)], data[at + len(self.cells) :]
        whole = len(codes) == len(self.cells) and len(self.palette) == _PALETTE_BYTES
        if not whole or max(codes) > UNDER_ABOVE:
            raise ProtocolError("a picture is cut short, or has an unknown code")
        count, new = codes.count(CACHED) + codes.count(COPY_FROM), codes.count(NEW)
        plain = 0 if flags & MODELLED else new
        if len(rest) != 2 * count + TILE_BYTES * plain or new - plain > MOST_MODELLED:
            raise ProtocolError("a picture's length does not match its codes")
        numbers = [low | high << 8 for low, high in zip(rest[:count], rest[count:], strict=False)]
        coder = self.model.coder(update[3:split]) if flags & MODELLED else None
        self._apply(codes, iter(numbers), io.BytesIO(rest[2 * count :]), coder)
        return Picture(_join(self.cells, self.shape), self.palette)

    def _apply(
        self, codes: bytes, numbers: Iterator[int], pixels: io.BytesIO, coder: RangeCoder | None
    ) -> None:
        old, offset = list(self.cells), 0
        for cell, code in enumerate(codes):
            if code == KEEP:
                continue
            left, above = self.neighbours(cell)
            if code == NEW and coder:
                tile = self.model.code(coder, _BLANK, old[cell], left, above)
                if coder.is_overdrawn:
                    raise ProtocolError("a picture takes too much work for its size")
            elif code == NEW:
                tile = pixels.read(TILE_BYTES)
            elif code == CACHED:
                tile = self.cache[next(numbers) % CACHE_TILES]
            elif code == REVERT:
                tile = self.before[cell]
            elif code == AFTER_LEFT:
                tile = self.after.get(left, _BLANK)
            elif code == UNDER_ABOVE:
                tile = self.under.get(above, _BLANK)
            else:
                offset = next(numbers) if code == COPY_FROM else offset
                tile = old[(cell + offset) % len(old)]
            if tile != old[cell] or code != COPY:
                self.put(cell, tile, code == NEW)


def cut(layers: NDArray[np.uint8]) -> list[bytes]:
    count, rows, columns = grid(layers.shape)
    padded = np.zeros((count, rows * TILE_HEIGHT, layers.shape[2] // 2), np.uint8)
    padded[:, : layers.shape[1]] = layers[..., ::2] << 4 | layers[..., 1::2]
    data = padded.reshape(count * rows, TILE_HEIGHT, columns, 4).swapaxes(1, 2).tobytes()
    return [data[at : at + TILE_BYTES] for at in range(0, len(data), TILE_BYTES)]


def _join(tiles: list[bytes], shape: Shape) -> NDArray[np.uint8]:
    count, rows, columns = grid(shape)
    packed = np.frombuffer(b"".join(tiles), np.uint8).reshape(-1, columns, TILE_HEIGHT, 4)
    packed = packed.swapaxes(1, 2).reshape(count, rows * TILE_HEIGHT, -1)[:, : shape[1]]
    return np.stack([packed >> 4, packed & 15], axis=-1).reshape(shape)
