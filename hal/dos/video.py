"""The CPU's way into video memory: a byte at a time, or the rest of a REP at one go."""

from collections.abc import Callable

from hal.bus import RAM_END
from hal.dos.engine import Engine
from hal.dos.memory import Memory
from hal.dos.pace import Pace
from hal.dos.state import DOWNWARDS, State
from hal.machine import Machine
from hal.registers import linear

START, END = RAM_END, 0xC0000

_WAIT_STATES = 3  # a byte on the card takes as long as this many instructions
# Looking for a REP costs as much as a few accesses, and stopping for one as much as a dozen.
_ACCESSES_BEFORE_A_LOOK, _SHORTEST_SPAN = 4, 8
_BYTES_ANYWAY = 160  # of a span, even if an IRQ is due
_MOVS, _STOS, _REPS = 0xA4, 0xAA, b"\xf2\xf3"
_OVERRIDES = {0x26: "es", 0x2E: "cs", 0x36: "ss", 0x3E: "ds"}


class Video:
    def __init__(
        self,
        pc: Machine,
        engine: Engine,
        memory: Memory,
        pace: Pace,
        on_lost_write: Callable[[], None],
    ) -> None:
        """`on_lost_write` is called for a write outside the card's window."""
        self._ega, self._ram = pc.ega, pc.bus.ram
        self._engine, self._memory, self._pace = engine, memory, pace
        self._count, self._on_lost_write = engine.count, on_lost_write
        self.span: tuple[int, str] | None = None  # the REP at which the CPU has been stopped
        # Pictures are drawn row by row, so after one REP the next write probably starts another.
        self._expects_span = False
        self._last_read = self._last_write = 0
        self._in_a_row = 0  # accesses, each next to the one before
        self._has_written = False  # since the last read
        engine.map_device(START, END - START, self._read, self._write)

    def finish_span(self, regs: State) -> None:
        """Do the remaining rounds of the REP MOVS or REP STOS at CS:IP, if they are plain ones."""
        assert self.span
        (opcode, segment), self.span = self.span, None
        size, is_move = 1 + (opcode & 1), opcode & ~1 == _MOVS
        step = -size if regs.flags & DOWNWARDS else size
        other = regs.si if is_move else regs.di
        room = 0x10000 - max(regs.di, other) if step > 0 else min(regs.di, other)  # in the segment
        rounds = min(regs.cx, room // size)
        in_time = self._pace.rounds_in_time(rounds, _WAIT_STATES * size)
        rounds = min(rounds, max(in_time, _BYTES_ANYWAY // size))
        count = rounds * size
        back = count - size if step < 0 else 0
        target = linear(regs.es, regs.di) - back
        source = linear(getattr(regs, segment), regs.si) - back
        if rounds < 2 or not self._move_or_store(regs, is_move, step, target, source, count):
            return
        self._expects_span = True
        regs.cx -= rounds
        regs.di = regs.di + rounds * step & 0xFFFF
        regs.si = regs.si + rounds * step * is_move & 0xFFFF
        self._pace.charge_at_full_speed(count * _WAIT_STATES)

    def _move_or_store(
        self, regs: State, is_move: bool, step: int, target: int, source: int, count: int
    ) -> bool:
        """False if the order of the single accesses could matter, and the CPU must make them."""
        ega, graphics, (start, end) = self._ega, self._ega.graphics, self._ega.window
        to_card, from_card = start <= target <= end - count, start <= source <= end - count
        if not is_move and to_card:
            pattern = regs.ax.to_bytes(2, "little")[: abs(step)]
            ega.write(target - start, pattern * (count // len(pattern)))
        elif is_move and to_card and source + count <= RAM_END:
            ega.write(target - start, bytes(self._ram[source : source + count]))
        elif is_move and from_card and target + count <= RAM_END and step > 0:
            self._memory.write(target, ega.read(source - start, count))
        elif is_move and to_card and from_card:
            if 0 < (target - source) * step < count * abs(step):
                return False  # it reads what it has just written
            if graphics.ignores_latches and abs(target - source) > 1:
                ega.write(target - start, ega.read(source - start, count))
            elif abs(step) == 2 or not ega.copy_span(target - start, source - start, count):
                return False
            if step < 0:
                ega.read_byte(source - start + abs(step) - 1)  # the latches keep the last byte
        else:
            return False
        return True

    def _repeated_at(self, address: int) -> tuple[int, str] | None:
        """The opcode and the source's segment, if a REP MOVS or REP STOS is there."""
        repeats, segment = False, "ds"
        for byte in self._ram[address : address + 3]:
            if byte in _REPS:
                repeats = True
            elif byte in _OVERRIDES:
                segment = _OVERRIDES[byte]
            else:
                return (byte, segment) if repeats and byte & ~1 in (_MOVS, _STOS) else None
        return None

    def _look_for_span(self) -> None:
        self._expects_span = False
        rounds, address = self._engine.rounds_and_place()
        if rounds > _SHORTEST_SPAN and not self.span:
            self.span = self._repeated_at(address)
            if self.span:
                self._engine.end_run()

    def _read(self, offset: int, size: int) -> int:
        ega = self._ega
        start, end = ega.window
        self._count.value += _WAIT_STATES * size
        if not self._has_written:
            self._in_a_row = self._in_a_row + 1 if abs(offset - self._last_read) == size else 0
            if self._in_a_row & 63 == _ACCESSES_BEFORE_A_LOOK:
                self._look_for_span()
        self._last_read, self._has_written = offset, False
        offset += START - start
        if not 0 <= offset < end - start:
            return (1 << 8 * size) - 1
        if size == 1:
            return ega.read_byte(offset)
        if size == 2:
            return ega.read_byte(offset) | ega.read_byte(offset + 1) << 8
        return int.from_bytes(bytes(map(ega.read_byte, range(offset, offset + size))), "little")

    def _write(self, offset: int, size: int, value: int) -> None:
        ega = self._ega
        start, end = ega.window
        self._count.value += _WAIT_STATES * size
        self._in_a_row = self._in_a_row + 1 if abs(offset - self._last_write) == size else 0
        if self._expects_span or self._in_a_row & 63 == _ACCESSES_BEFORE_A_LOOK:
            self._look_for_span()
        self._last_write, self._has_written = offset, True
        offset += START - start
        if not 0 <= offset < end - start:
            return self._on_lost_write()
        ega.write_byte(offset, value & 0xFF)
        while size := size - 1:
            offset, value = offset + 1, value >> 8
            ega.write_byte(offset, value & 0xFF)
