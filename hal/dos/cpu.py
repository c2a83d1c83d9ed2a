"""Joins the CPU to the machine: its memory, its ports, and interrupts in both directions."""

import struct
from collections import deque
from collections.abc import Callable

from hal.bios import bda
from hal.bios.equipment import COPROCESSOR
from hal.bios.vectors import BARE_IRET, BIOS_SEGMENT
from hal.dos import engine
from hal.dos.beyond import MissingHardware
from hal.dos.boundaries import is_in_shadow, run_length
from hal.dos.errors import Crash
from hal.dos.memory import MEGABYTE, PAGE_FRAME, PAGE_FRAME_SIZE, Memory
from hal.dos.pace import Pace
from hal.dos.state import INTERRUPTS_ON, ORDER, TRAP, State
from hal.dos.video import END, Video
from hal.events import Quit
from hal.machine import Machine
from hal.registers import WORDS, FarPointer, Registers, linear

_ROMS = ((END, PAGE_FRAME), (PAGE_FRAME + PAGE_FRAME_SIZE, MEGABYTE))
_RETURN, _RESET = (BIOS_SEGMENT, 0xCF00), (0xFFFF, 0)
_TRAP_CODE = b"\xcd\x03"
_SERVICE_COST, _PORT_COST = 60, 3  # in instructions
# Code that rewrites itself can take a millisecond an instruction, and signals wait meanwhile.
_LONGEST_RUN = 2000
# Drawing code is often long and straight, and is translated again from each place where it stops.
_LONGEST_RUN_WHILE_DRAWING = 16_000
_EMPTY_MEMORY = bytes(32)
_DEEPEST = 40  # calls from Python into 8086 code, one inside another
_HANDLER_CREDIT = 20_000  # instructions for which a handler need not rest
# The BIOS may count a tick at a rest, which would upset a program that reads the time after CLI.
# So while interrupts are disabled, a rest is put off for up to this many instructions.
_MOST_OVERRUN = 40
_END_OF_INTERRUPT_PORT, _TIMER_CONTROL_PORT = 0x20, 0x43
_CX, _CS, _IP, _FLAGS = map(ORDER.index, ("cx", "cs", "ip", "flags"))
# A bad file looks just like code that relies on the prefetch queue, so neither is blamed.
_NO_KNOWN_CAUSE = "the cause is not known, so try it in another emulator"

Service = Callable[[State], object]


class _Unwind(BaseException):
    """Leave the calls that are deeper than `depth`, and go on there with these registers."""

    def __init__(self, depth: int, words: tuple[int, ...]) -> None:
        self.depth, self.words = depth, words


class Cpu:
    """It keeps the contract in `hal/cpu_socket.py`."""

    def __init__(
        self, pc: Machine, speed: float, is_attended: bool, missing: MissingHardware
    ) -> None:
        self._pc, self._pic, self._ram = pc, pc.pic, pc.bus.ram
        self._readers, self._writers = pc.bus.readers, pc.bus.writers
        self._engine = engine.Engine(self._ram, self._read_port, self._write_port)
        self.memory = Memory(pc.bus, self._engine.forget_code)
        self.pace = pace = Pace(pc, self._engine, speed, is_attended)
        self.seconds_run, self.end_slice = pace.seconds_run, pace.end_slice
        self.note_poll, self.note_progress = pace.note_poll, pace.note_progress
        self.video = Video(pc, self._engine, self.memory, pace, missing.note_lost_write)
        self.depth = 0
        self.on_unserved: Callable[[int, State], None] = lambda number, regs: None
        self._serving: State | None = None  # the caller's registers, while Python serves it
        self._traps: dict[int, Service] = {}
        self._put_off: deque[tuple[FarPointer, Registers]] = deque(maxlen=64)
        self._owes_catch_up = False
        self._roms = {start: bytearray(pc.bus.read(start, end - start)) for start, end in _ROMS}
        self._engine.map_memory(PAGE_FRAME, self.memory.page_frame)
        for start, rom in self._roms.items():
            self._engine.map_memory(start, rom, writable=False)
        self._engine.map_device(MEGABYTE, 0x10000, self._read_wrapped, self._write_wrapped)
        self.trap(_RETURN, self._return)
        self.trap(_RESET, self._reboot)
        self._ram[bda.EQUIPMENT] |= COPROCESSOR
        pc.vectors.install(0x19, self._reboot)

    @property
    def speed(self) -> float:
        return self.pace.speed

    @speed.setter
    def speed(self, speed: float) -> None:
        if not self._pc.scheduler.clock.is_in_step:  # a journal does not hold the change
            self.pace.speed = speed

    @property
    def place(self) -> FarPointer:
        words = self._engine.registers()
        return words[_CS], words[_IP]

    def trap(self, pointer: FarPointer, service: Service) -> None:
        """Call `service` when execution gets there. It then goes on two bytes later."""
        address = linear(*pointer)
        self._traps[address] = service
        if (offset := address - _ROMS[1][0]) >= 0:
            self._roms[_ROMS[1][0]][offset : offset + 2] = _TRAP_CODE
        else:
            self.memory.write(address, _TRAP_CODE)

    def run(self, regs: State) -> None:
        """Until a service or a host raises an exception."""
        with self._pc.joined_by(self):
            self._execute(regs.words())

    def return_to_depth(self, depth: int, regs: State) -> None:
        """A program has ended. If it did so inside a handler, that handler will never return."""
        if depth < self.depth:
            self._pc.second_pic.end_all()
            self._pic.end_all()
            raise _Unwind(depth, regs.words())

    @property
    def interrupts_enabled(self) -> bool:
        """Only for a service that waits. At other times `_execute` takes the IRQs itself."""
        return self._serving is not None

    def call(self, pointer: FarPointer, regs: Registers, as_interrupt: bool) -> None:
        caller = self._serving
        if pointer == (0, 0):
            return
        if caller is None:  # a mouse handler, which must wait until interrupts are enabled
            self._put_off.append((pointer, regs))
            return
        if self.depth >= _DEEPEST:
            raise Crash(f"has interrupt handlers that never return; {_NO_KNOWN_CAUSE}")
        inner = State(caller.words())
        _copy(regs, inner)
        self.push(inner, *[inner.words()[_FLAGS]] * as_interrupt, *_RETURN)
        inner.cs, inner.ip = pointer
        inner.flags &= ~(INTERRUPTS_ON | TRAP)
        self._serving = None
        self.depth += 1
        try:
            self._execute(inner.words(), _HANDLER_CREDIT)
        except _Unwind as unwind:
            if unwind.depth != -1:
                raise
            _copy(State(unwind.words), regs)
        finally:
            self.depth -= 1
            self._serving = caller

    def push(self, regs: State, *words: int) -> None:
        regs.sp = regs.sp - 2 * len(words) & 0xFFFF
        address, count = (regs.ss << 4) + regs.sp, 2 * len(words)
        if regs.sp + count <= 0x10000 and address + count <= len(self._ram):
            self._ram[address : address + count] = struct.pack(f"<{len(words)}H", *words[::-1])
            return
        for place, word in enumerate(words[::-1]):
            self.memory.set_word(linear(regs.ss, regs.sp + 2 * place & 0xFFFF), word)

    def pop(self, regs: State) -> int:
        word = self.memory.word((regs.ss << 4) + regs.sp)
        regs.sp = regs.sp + 2 & 0xFFFF
        return word

    def pop_frame(self, regs: State) -> None:
        """IRET."""
        regs.ip, regs.cs = self.pop(regs), self.pop(regs)
        regs.set_flags(self.pop(regs))

    def _execute(self, words: tuple[int, ...], credit: int = 0) -> None:
        run, registers, pace, pic = self._engine.run, self._engine.registers, self.pace, self._pic
        attempts = 0  # runs since an IRQ began to wait for the interrupt flag
        overrun = 0  # instructions for which a rest has been put off
        may_be_shadowed = False
        ega, drawn = self._pc.ega, self._pc.ega.changes
        while True:
            try:
                if pace.left <= -credit:
                    overrun += 1
                    if words[_FLAGS] & INTERRUPTS_ON or overrun > _MOST_OVERRUN:
                        credit = overrun = 0
                        self._check_real_mode()
                        pace.rest()
                elif self._owes_catch_up and not pic.isr:
                    self._owes_catch_up = False
                    pace.catch_up()
                longest = _LONGEST_RUN if drawn == ega.changes else _LONGEST_RUN_WHILE_DRAWING
                count, is_past_shadow, drawn = min(pace.left + credit, longest), False, ega.changes
                address = (words[_CS] << 4) + words[_IP]
                if pic.pending is None and not self._put_off:
                    attempts = 0
                elif not words[_FLAGS] & INTERRUPTS_ON:
                    attempts += 1
                    count = min(count, run_length(self.memory, address, words[_CX], attempts))
                elif may_be_shadowed and is_in_shadow(self.memory, address):
                    count, is_past_shadow = 1, True
                else:
                    words, attempts = self._take_irq(State(words)), 0
                    continue
                executed, stop = run(words, max(count, 1))
                words = registers()
                pace.left -= executed
                may_be_shadowed = stop is None and not is_past_shadow
                if stop is not None:
                    self.video.span = None
                    words = self._after_stop(stop, State(words))
                elif self.video.span:
                    self.video.finish_span(regs := State(words))
                    words = regs.words()
                elif executed >= _LONGEST_RUN:
                    self._check_long_run(words)
            except _Unwind as unwind:
                if unwind.depth != self.depth:
                    raise
                words = unwind.words

    def _check_long_run(self, words: tuple[int, ...]) -> None:
        if self._ram.startswith(_EMPTY_MEMORY, (words[_CS] << 4) + words[_IP]):
            raise self._crash("ran into empty memory", State(words))
        self.pace.end_slice_if_late()

    def _take_irq(self, regs: State) -> tuple[int, ...]:
        if self._pic.pending is not None:
            self._owes_catch_up = True
            self._interrupt(self._pic.acknowledge(), regs, is_irq=True)
        else:
            pointer, given = self._put_off.popleft()
            self._serve(lambda _: self.call(pointer, given, False), regs)
        return regs.words()

    def _after_stop(self, stop: int, regs: State) -> tuple[int, ...]:
        address = (regs.cs << 4) + regs.ip - 2
        if stop == engine.HALTED:
            if not regs.flags & INTERRUPTS_ON:
                raise self._crash("halted the CPU with interrupts disabled", regs)
            self.pace.halt()
        elif stop == engine.LOST:
            raise self._crash("went beyond the first megabyte", regs)
        elif service := self._traps.get(address):
            self._serve(service, regs)
        elif service := self._pc.routines.at(address):  # a program has chained to a service
            self.pop_frame(regs)
            self._serve(service, regs)
        else:
            if stop <= engine.GENERAL_PROTECTION:
                self._check_real_mode()
            if stop in (engine.INVALID_OPCODE, engine.GENERAL_PROTECTION):
                self._check_fault(stop, regs)
            self._interrupt(stop, regs)
        return regs.words()

    def _interrupt(self, number: int, regs: State, is_irq: bool = False) -> None:
        for observer in self._pc.bus.observers:
            observer.interrupt(number, regs, is_irq)
        offset, segment = struct.unpack_from("<HH", self._ram, 4 * number)
        if service := self._pc.routines.at((segment << 4) + offset):
            self._serve(service, regs)
        elif (segment, offset) in (BARE_IRET, (0, 0)):
            self.on_unserved(number, regs)
        else:
            self.push(regs, regs.words()[_FLAGS], regs.cs, regs.ip)
            regs.cs, regs.ip = segment, offset
            regs.flags &= ~(INTERRUPTS_ON | TRAP)

    def _serve(self, service: Service, regs: State) -> None:
        self.pace.left -= _SERVICE_COST
        before, self._serving = self._serving, regs
        try:
            service(regs)
        finally:
            self._serving = before

    def _check_fault(self, number: int, regs: State) -> None:
        """The fault would come back for ever, unless the program has a handler for it."""
        instruction = bytes([0xCD, number])
        code = self.memory.read(linear(regs.cs, regs.ip) - 2, 4)
        if code.endswith(instruction):
            regs.ip = regs.ip + 2 & 0xFFFF  # unicorn takes INT 6 for the fault itself
        elif code[:2] != instruction and self._pc.bus.vector(number)[0] in (0, BIOS_SEGMENT):
            raise self._crash("reached an invalid instruction", regs)

    def _check_real_mode(self) -> None:
        if self._engine.is_in_protected_mode:
            raise Crash("needs protected mode, which is not emulated; run it in DOSBox")

    def _crash(self, what: str, regs: State) -> Crash:
        self._check_real_mode()
        place = f"{regs.cs:04X}:{regs.ip:04X}"
        return Crash(f"{what} at {place}; {_NO_KNOWN_CAUSE}")

    def _return(self, regs: State) -> None:
        if not self.depth:
            raise self._crash("ran into the BIOS", regs)
        raise _Unwind(-1, regs.words())

    def _reboot(self, regs: Registers) -> None:
        raise Quit("the program asked for a reboot")

    def _read_port(self, port: int, size: int) -> int:
        self._engine.count.value += _PORT_COST
        value = self._readers[port]()
        if size > 1:
            return value | self._read_port(port + 1, size - 1) << 8
        if self._pic.pending is not None:
            self._engine.end_run()
        return value

    def _write_port(self, port: int, size: int, value: int) -> None:
        self._engine.count.value += _PORT_COST * size
        if port == _TIMER_CONTROL_PORT:
            self.pace.note_timer_latch()
        elif port != _END_OF_INTERRUPT_PORT:
            self.pace.note_port_write()
        self._writers[port](value & 0xFF)
        for step in range(1, size):
            self._writers[port + step & 0xFFFF](value >> 8 * step & 0xFF)
        if self._pic.pending is not None or port == _END_OF_INTERRUPT_PORT:
            self._engine.end_run()

    def _read_wrapped(self, offset: int, size: int) -> int:
        return int.from_bytes(self._ram[offset : offset + size], "little")

    def _write_wrapped(self, offset: int, size: int, value: int) -> None:
        self._ram[offset : offset + size] = value.to_bytes(8, "little")[:size]


def _copy(source: Registers, target: Registers) -> None:
    for name in (*WORDS, "zero", "carry"):
        setattr(target, name, getattr(source, name))
