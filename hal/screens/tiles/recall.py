"""Before it sends many new tiles, the host asks whether the terminal has their blocks already."""

import struct

from hal.screens.tiles import ProtocolError
from hal.screens.tiles.blocks import NAME_BYTES, BlockStore, block_of, layout, name_of
from hal.screens.tiles.pictures import TILE_BYTES, Decoder, Encoder, Picture, cut, grid, is_allowed

QUESTION_MARK = b"\xff\xff\xff"  # where an update has the length of its modelled pixels
_SIZE, _ASKED = struct.Struct("<HH"), struct.Struct(f"<B{NAME_BYTES}s")
_MOST_ASKED = 64  # the answer has a bit for each
# A question costs a round trip and 9 bytes a block, so it is asked only about this many new tiles.
_NEW_IN_A_BLOCK, _NEW_IN_A_PICTURE, _NEW_WHEN_DISCOURAGED = 3, 12, 200
_MISSES_THAT_DISCOURAGE = 4
_FEWEST_TILES_KEPT = 3  # different ones; a plainer block is never asked about


def _blocks(shape: tuple[int, ...]) -> list[list[int]]:
    """Text screens have none: they are cheap to send, and may hold private words."""
    layers, rows, columns = grid(shape)
    return layout(rows, columns)[:256] if layers == 1 else []


class Asker:
    """The host's side."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._misses = encoder, 0
        self.picture: Picture | None = None  # the one that waits for an answer
        self._asked: list[list[int]] = []

    def question(self, picture: Picture) -> bytes:
        """What to send ahead of the picture, or nothing if it is not worth asking."""
        tiles, blocks = cut(picture.layers), _blocks(picture.layers.shape)
        new = [self._encoder.unknown(tiles[cell] for cell in cells) for cells in blocks]
        numbers = [n for n, found in enumerate(new) if len(found) >= _NEW_IN_A_BLOCK][:_MOST_ASKED]
        is_discouraged = self._misses >= _MISSES_THAT_DISCOURAGE
        enough = _NEW_WHEN_DISCOURAGED if is_discouraged else _NEW_IN_A_PICTURE
        if sum(len(new[number]) for number in numbers) < enough:
            return b""
        self.picture, self._asked = picture, [blocks[number] for number in numbers]
        names = (_ASKED.pack(n, name_of(block_of(tiles, blocks[n]))) for n in numbers)
        return QUESTION_MARK + _SIZE.pack(*picture.layers.shape[1:]) + b"".join(names)

    def take_answer(self, found: int) -> Picture:
        """Note the blocks that the terminal has put in place, and return the picture to send."""
        picture, self.picture = self.picture, None
        if picture is None:
            raise ProtocolError("it answered a question that was not asked")
        tiles = cut(picture.layers)
        cells = [cell for n, block in enumerate(self._asked) if found >> n & 1 for cell in block]
        self._encoder.adopt(picture.layers.shape, {cell: tiles[cell] for cell in cells})
        self._misses = 0 if cells else self._misses + 1
        return picture


def answer(question: bytes, decoder: Decoder, store: BlockStore) -> int:
    """Put the blocks that the store has in place, and return a bit for each of them."""
    body = question.removeprefix(QUESTION_MARK)
    count, excess = divmod(len(body) - _SIZE.size, _ASKED.size)
    if excess or not 0 <= count <= _MOST_ASKED:
        raise ProtocolError("a question about blocks has the wrong length")
    shape = 1, *_SIZE.unpack_from(body)
    blocks = _blocks(shape) if is_allowed(shape) else []
    found, tiles = 0, dict[int, bytes]()
    for place, (number, name) in enumerate(_ASKED.iter_unpack(body[_SIZE.size :])):
        if number >= len(blocks):
            raise ProtocolError("a question is about a block outside the picture")
        block = store.find(name)
        if block and len(block) == TILE_BYTES * len(blocks[number]):
            found |= 1 << place
            for at, cell in enumerate(blocks[number]):
                tiles[cell] = block[at * TILE_BYTES : (at + 1) * TILE_BYTES]
    if blocks:
        decoder.adopt(shape, tiles)
    return found


def keep(picture: Picture, store: BlockStore) -> None:
    tiles = cut(picture.layers)
    for cells in _blocks(picture.layers.shape):
        if len({tiles[cell] for cell in cells}) >= _FEWEST_TILES_KEPT:
            store.keep(block_of(tiles, cells))
