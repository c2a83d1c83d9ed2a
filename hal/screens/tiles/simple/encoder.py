"""Tells a small terminal which of its slots each cell is to show, and sends the tiles it lacks."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from hal.screens.tiles.pictures import TILE_BYTES, TILE_WIDTH, Picture
from hal.screens.tiles.simple.bits import Bits, new_lists
from hal.screens.tiles.simple.modes import MODES, FarMode, fit
from hal.screens.tiles.simple.rows import RowCoder

KEEP, NEW, SLOT, NEXT_SLOT, COPY, COPY_FROM = range(6)
FEWEST_SLOTS, MOST_SLOTS = 2, 4096

# The map has the slot that each cell shows, and from _BEFORE on, the one that it showed before.
_BEFORE, _MAP_SIZE = 2048, 4096
_NUMBER_BITS = 12
_PLACES_TRIED = 16
_LONGEST_IDLE_TAIL = 40  # unchanged cells at a copy's end; they save a KEEP, but take time
_BLANK = bytes(TILE_BYTES)


class SimpleEncoder:
    """It keeps a copy of all that the terminal has, and so knows what each code would do there."""

    def __init__(self, slots: int) -> None:
        self._slots = [_BLANK] * min(slots, MOST_SLOTS)  # slot 0 stays blank
        self._slot_of = {_BLANK: 0}
        self._newest = self._named = 0
        self._mode: FarMode | None = None
        self._registers: list[int] = []
        self._codes, self._rows = new_lists(COPY_FROM + 1), RowCoder()
        self.stretch = 1

    def encode(self, picture: Picture) -> bytes:
        """The update, or nothing if the terminal has this picture already."""
        mode, self.stretch, registers, self._wanted = fit(picture)
        bits, is_new_mode = Bits(), mode != self._mode
        bits.number(MODES.index(mode) + 1 if is_new_mode else 0, 2)
        if is_new_mode:
            self._clear(mode)
        elif registers == self._registers and self._wanted == self._shown:
            return b""
        bits.number(registers != self._registers, 1)
        for value in registers if registers != self._registers else ():
            bits.number(value, 6)
        self._registers = registers
        self._describe(bits)
        return bits.finish()

    def _clear(self, mode: FarMode) -> None:
        self._mode, self._registers, self._columns = mode, [], mode.width // TILE_WIDTH
        self._map, self._offsets = [0] * _MAP_SIZE, [0] * self._columns
        # A cell keeps its pixels when its slot is given to another tile, so these are kept apart.
        self._shown = [_BLANK] * len(self._wanted)

    def _describe(self, bits: Bits) -> None:
        self._places: dict[tuple[int, int], list[int]] = defaultdict(list)
        for place, pair in enumerate(pairwise(self._map)):
            self._places[pair].append(place)
        cell, code = 0, KEEP
        while cell < len(self._wanted):
            recent = self._codes[code]
            code, offset, run = self._choose(cell)
            bits.choice(recent, code)
            if code == NEW:
                run = [self._add_tile(bits, cell)]
            elif code in (SLOT, NEXT_SLOT):
                self._named = run[0]
                if code == SLOT:
                    bits.number(self._named, _NUMBER_BITS)
            else:
                if code == COPY_FROM:
                    bits.number(offset, _NUMBER_BITS)
                    for column in range(cell, cell + min(len(run), self._columns)):
                        self._offsets[column % self._columns] = offset
                bits.length(len(run))
            for at, slot in enumerate(run if code != KEEP else (), cell):
                self._put(at, slot)
            cell += len(run)

    def _choose(self, cell: int) -> tuple[int, int, Sequence[int]]:
        """The code for this cell, its offset, and the slots that it gives to a run of cells."""
        wanted, shown, end = self._wanted, self._shown, cell
        while end < len(wanted) and wanted[end] == shown[end]:
            end += 1
        if end > cell:
            return KEEP, 0, self._map[cell:end]
        if (slot := self._slot_of.get(wanted[cell])) is None:
            return NEW, 0, ()
        # A code's worth is the cells that it puts right, and more if it needs no number.
        gain, run = self._try_copy(cell, self._offsets)
        best: tuple[float, int, int, Sequence[int]] = gain + 1.2 * bool(gain), COPY, 0, run
        alone = (2.1, NEXT_SLOT) if slot == self._named + 1 else (1.1, SLOT)
        best = max(best, (*alone, 0, [slot]))
        following = self._slot_of.get(wanted[(cell + 1) % len(wanted)], -1)
        places = self._places.get((slot, following), [])[-_PLACES_TRIED:]
        for place in (cell - 1, cell - self._columns, cell + _BEFORE, *places):
            offset = (place - cell) % _MAP_SIZE
            if self._map[place] == slot:
                gain, run = self._try_copy(cell, [offset])
                best = max(best, (gain, COPY_FROM, offset, run))
        return best[1:]

    def _try_copy(self, first: int, offsets: list[int]) -> tuple[int, list[int]]:
        """How many cells a copy would put right before it goes wrong, and the slots it gives."""
        written: dict[int, int] = {}  # a copy may read what it has just written
        run: list[int] = []
        gain = useful = 0
        for cell in range(first, len(self._wanted)):
            source = (cell + offsets[cell % len(offsets)]) % _MAP_SIZE
            slot, held = written.get(source, self._map[source]), self._map[cell]
            result = self._shown[cell] if slot == held else self._slots[slot]
            if result != self._wanted[cell]:
                break
            written[cell], written[cell + _BEFORE] = slot, held
            run.append(slot)
            if result != self._shown[cell]:
                gain, useful = gain + 1, len(run)
        return gain, run[: useful + _LONGEST_IDLE_TAIL] if gain else []

    def _add_tile(self, bits: Bits, cell: int) -> int:
        tile, slots = self._wanted[cell], self._slots
        around = (slots[self._map[at]] for at in (cell, cell - 1, cell - self._columns))
        self._rows.code(bits, tile, *around)
        slot = self._newest = self._newest % (len(slots) - 1) + 1
        if slots[slot] != _BLANK:
            del self._slot_of[slots[slot]]
        slots[slot], self._slot_of[tile] = tile, slot
        return slot

    def _put(self, cell: int, slot: int) -> None:
        self._map[cell + _BEFORE], self._map[cell] = self._map[cell], slot
        self._shown[cell] = self._wanted[cell]
        self._places[self._map[cell - 1], slot].append(cell - 1)
