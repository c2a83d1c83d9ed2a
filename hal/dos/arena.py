"""Conventional memory: the chain of control blocks, kept where programs can see it."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from hal.dos.errors import DosError, Error
from hal.dos.memory import Memory

FIRST_BLOCK, TOP = 0x03C4, 0xA000
FREE = 0
FIRST_FIT, BEST_FIT, LAST_FIT = range(3)


class Block(NamedTuple):
    segment: int  # of the memory itself; its control block is the paragraph before
    owner: int
    size: int  # in paragraphs
    is_last: bool


class TooLittleMemory(DosError):
    def __init__(self, largest: int) -> None:
        super().__init__(Error.INSUFFICIENT_MEMORY)
        self.largest = largest


class Arena:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self.strategy = FIRST_FIT
        self._store(Block(FIRST_BLOCK + 1, FREE, TOP - FIRST_BLOCK - 1, True))

    def largest(self) -> int:
        return max((block.size for block in self._free_blocks()), default=0)

    def allocate(self, size: int, owner: int) -> int:
        fitting = [block for block in self._free_blocks() if block.size >= size]
        if not fitting:
            raise TooLittleMemory(self.largest())
        strategy = self.strategy & 0x3F  # the high bits ask for upper memory, and there is none
        if strategy >= LAST_FIT and (block := fitting[-1]).size > size:
            self._store(block._replace(size=block.size - size - 1, is_last=False))
            segment = block.segment + block.size - size
            self._store(Block(segment, owner, size, block.is_last))
            return segment
        block = fitting[-1 if strategy >= LAST_FIT else 0]
        if strategy == BEST_FIT:
            block = min(fitting, key=lambda it: it.size)
        self._split(block._replace(owner=owner), size)
        return block.segment

    def resize(self, segment: int, size: int) -> None:
        """As in DOS, a block that cannot grow enough is left as large as it could get."""
        block = self._with_free_neighbours(self._block(segment, Error.INVALID_BLOCK))
        self._split(block, min(size, block.size))
        if size > block.size:
            raise TooLittleMemory(block.size)

    def set_owner(self, segment: int, owner: int, name: str | None = None) -> None:
        self._store(self._block(segment, Error.INVALID_BLOCK)._replace(owner=owner))
        if name is not None:
            self._memory.write(segment * 16 - 8, name.encode("cp437").ljust(8, b"\0"))

    def free_all_of(self, owner: int) -> None:
        for block in self._blocks():
            if block.owner == owner:
                self._store(block._replace(owner=FREE))

    def _block(self, segment: int, otherwise: Error = Error.ARENA_TRASHED) -> Block:
        kind, owner, size = struct.unpack("<cHH", self._memory.read(segment * 16 - 16, 5))
        if kind not in b"MZ" or segment + size > TOP:
            raise DosError(otherwise)
        return Block(segment, owner, size, kind == b"Z")

    def _blocks(self) -> Iterator[Block]:
        segment = FIRST_BLOCK + 1
        while True:
            block = self._block(segment)
            if block.owner == FREE:
                self._store(block := self._with_free_neighbours(block))
            yield block
            if block.is_last:
                return
            segment += block.size + 1

    def _free_blocks(self) -> list[Block]:
        return [block for block in self._blocks() if block.owner == FREE]

    def _with_free_neighbours(self, block: Block) -> Block:
        while not block.is_last:
            after = self._block(block.segment + block.size + 1)
            if after.owner != FREE:
                break
            block = block._replace(size=block.size + 1 + after.size, is_last=after.is_last)
        return block

    def _split(self, block: Block, size: int) -> None:
        if size < block.size:
            self._store(Block(block.segment + size + 1, FREE, block.size - size - 1, block.is_last))
            block = block._replace(size=size, is_last=False)
        self._store(block)

    def _store(self, block: Block) -> None:
        header = struct.pack("<cHH", b"Z" if block.is_last else b"M", block.owner, block.size)
        self._memory.write(block.segment * 16 - 16, header)
