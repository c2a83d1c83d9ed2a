"""The adapter to unicorn, which executes the 8086 code."""

import ctypes
import struct
from collections.abc import Callable
from ctypes import byref, c_int, c_size_t, c_uint32, c_uint64, c_void_p

from hal.dos import opcodes
from hal.dos import unicorn_library as unicorn
from hal.dos.errors import CannotRun
from hal.dos.state import ORDER
from hal.dos.unicorn_library import REGISTERS, library

DIVIDE_ERROR, INVALID_OPCODE, GENERAL_PROTECTION = 0x00, 0x06, 0x0D
HALTED, LOST = 0x100, 0x101  # by HLT, and at an address where there is no memory

_CODE_CACHE_BYTES = 16 << 20  # left alone, it grows past 100 MB
_FAULTS = (DIVIDE_ERROR, 0x08, 0x0A, 0x0B, 0x0C, GENERAL_PROTECTION)
_WORDS = struct.Struct("<" + "H6x" * len(ORDER))
_FEW_WORDS = struct.Struct("<" + "H6x" * 3)
_CS, _IP = ORDER.index("cs"), ORDER.index("ip")

Reader = Callable[[int, int], int]  # takes a port or an offset, and a size in bytes
Writer = Callable[[int, int, int], None]  # takes the same, and the value


class Engine:
    """A processor in real mode. It stops at every interrupt, and leaves that to its caller."""

    def __init__(self, ram: bytearray, read_port: Reader, write_port: Writer) -> None:
        self._ram = ram
        self._exits: set[int] = set()  # it stops before these, and does not translate them
        self._handle, self._unfaulted = c_void_p(), c_void_p()
        _check(library.uc_open(unicorn.X86, unicorn.MODE_16, byref(self._handle)))
        _check(library.uc_ctl(self._handle, unicorn.CODE_CACHE_SIZE, c_uint32(_CODE_CACHE_BYTES)))
        _check(library.uc_ctl(self._handle, unicorn.USE_EXITS, 1))  # so no address ends a run
        self._kept: list[object] = []  # what the C library points to
        self._roms: list[tuple[int, bytearray]] = []
        self._spoilt: list[tuple[bytearray, int, bytes]] = []  # ROM, offset, what was there
        self._interrupt: int | None = None
        self.is_running = False
        self._error: BaseException | None = None
        self._values = (c_uint64 * len(ORDER))()
        self._numbers = (c_int * len(ORDER))(*(REGISTERS[name] for name in ORDER))
        self._few_numbers = (c_int * 3)(*(REGISTERS[name] for name in ("cx", "cs", "ip")))
        start = ctypes.addressof(self._values)
        self._places = (c_void_p * len(ORDER))(*range(start, start + _WORDS.size, 8))
        # A port or a device's memory adds its wait states to `count`.
        self.count, self._limit = self._find_counter()
        self.map_memory(0, ram)
        _check(library.uc_context_alloc(self._handle, byref(self._unfaulted)))
        _check(library.uc_context_save(self._handle, self._unfaulted))
        self._hook(unicorn.HOOK_INTERRUPT, unicorn.ON_INTERRUPT(self._stop_at_interrupt))
        self._hook(unicorn.HOOK_INSTRUCTION, unicorn.ON_IN(self._reading(read_port)), unicorn.IN)
        self._hook(unicorn.HOOK_INSTRUCTION, unicorn.ON_OUT(self._writing(write_port)), unicorn.OUT)
        self._hook(unicorn.HOOK_PROTECTED_WRITE, unicorn.ON_PROTECTED_WRITE(self._note_rom_write))

    def __del__(self) -> None:
        if self._unfaulted:
            library.uc_context_free(self._unfaulted)
            library.uc_close(self._handle)

    def map_memory(self, address: int, memory: bytearray, writable: bool = True) -> None:
        """The CPU and Python share `memory`. After a change from Python, call `forget_code`."""
        shared = (ctypes.c_char * len(memory)).from_buffer(memory)
        self._kept.append(shared)
        if not writable:
            self._roms.append((address, memory))
        rights = unicorn.READ_WRITE_AND_RUN if writable else unicorn.READ_AND_RUN
        _check(library.uc_mem_map_ptr(self._handle, address, len(memory), rights, shared))

    def map_device(self, address: int, size: int, read: Reader, write: Writer) -> None:
        on_read = unicorn.ON_READ(self._reading(read))
        on_write = unicorn.ON_WRITE(self._writing(write))
        self._kept += on_read, on_write
        _check(library.uc_mmio_map(self._handle, address, size, on_read, None, on_write, None))

    def forget_code(self, address: int, count: int) -> None:
        start, end = c_uint64(address), c_uint64(address + count)
        library.uc_ctl(self._handle, unicorn.REMOVE_CACHE, start, end)
        if found := opcodes.locked_bit_tests(self._ram, address, address + count):
            self._set_exits({*filter(self._is_locked_bit_test, self._exits), *found})

    def _set_exits(self, exits: set[int]) -> None:
        self._exits, array = exits, (c_uint64 * len(exits))(*exits)
        _check(library.uc_ctl(self._handle, unicorn.SET_EXITS, array, c_size_t(len(exits))))

    def _is_locked_bit_test(self, address: int) -> bool:
        return address in opcodes.locked_bit_tests(self._ram, address, address)

    def registers(self) -> tuple[int, ...]:
        """In the order of `state.ORDER`."""
        library.uc_reg_read_batch(self._handle, self._numbers, self._places, len(ORDER))
        return _WORDS.unpack(self._values)

    def executed(self) -> int:
        """The instructions of this run so far, or 0 between runs."""
        return self.count.value if self.is_running else 0

    def rounds_and_place(self) -> tuple[int, int]:
        """CX, and the address of the instruction that is being executed."""
        library.uc_reg_read_batch(self._handle, self._few_numbers, self._places, 3)
        cx, cs, ip = _FEW_WORDS.unpack_from(self._values)
        return cx, (cs << 4) + ip

    @property
    def is_in_protected_mode(self) -> bool:
        library.uc_reg_read(self._handle, REGISTERS["cr0"], self._values)
        return bool(self._values[0] & 1)

    def run(self, registers: tuple[int, ...], count: int) -> tuple[int, int | None]:
        """Execute up to `count` instructions, where each round of a REP counts as one.

        Returns how many there were, and the interrupt or `HALTED` if that is what stopped them.
        """
        _WORDS.pack_into(self._values, 0, *registers)
        library.uc_reg_write_batch(self._handle, self._numbers, self._places, len(ORDER))
        self._interrupt, self.is_running = None, True
        start = (registers[_CS] << 4) + registers[_IP]
        status = library.uc_emu_start(self._handle, start, 0, 0, count)
        executed, self.is_running = self.count.value, False
        while self._spoilt:
            rom, offset, before = self._spoilt.pop()
            rom[offset : offset + len(before)] = before
        if self._error:
            error, self._error = self._error, None
            raise error
        if status == unicorn.INVALID_INSTRUCTION:
            return self._after_invalid_instruction(executed)
        if status:
            return executed, LOST
        if self._interrupt is not None:
            if self._interrupt in _FAULTS:
                self._forget_fault()
            return executed, self._interrupt
        if executed > self._limit.value:
            return executed - 1, None
        if self._exits and (address := self.rounds_and_place()[1]) in self._exits:
            if self._is_locked_bit_test(address):
                return executed, INVALID_OPCODE
            self._set_exits(self._exits - {address})  # the program has put other code there
            self.forget_code(address - 1, 2)
            return executed, None
        return executed, HALTED

    def _after_invalid_instruction(self, executed: int) -> tuple[int, int | None]:
        """The undocumented TEST is run as the documented one, and then put back."""
        place = opcodes.operand_byte_of_test(self._ram, self.rounds_and_place()[1])
        if place is None:
            return executed, INVALID_OPCODE
        try:
            self._flip_test_bit(place)
            return executed, self.run(self.registers(), 1)[1]
        finally:
            self._flip_test_bit(place)

    def _flip_test_bit(self, place: int) -> None:
        self._ram[place] ^= opcodes.TEST_BIT
        self.forget_code(place, 1)

    def end_run(self) -> None:
        """From a port or a device's memory: return from `run` after this instruction."""
        self._limit.value = 0

    def _find_counter(self) -> tuple[c_size_t, c_size_t]:
        """unicorn's count of instructions and its limit, for which it has no public call.

        Without them a run that an interrupt cuts short could not be paced, and a HLT would look
        like the end of a run. They are two neighbouring words of its engine, found by their values.
        """
        scratch, count, size = 0x1000, 1991, ctypes.sizeof(c_size_t)
        self.map_memory(scratch, bytearray(b"\xeb\xfe" * 0x800))  # JMP $
        _check(library.uc_emu_start(self._handle, scratch, 0, 0, count))
        self.forget_code(scratch, 2)
        _check(library.uc_mem_unmap(self._handle, scratch, 0x1000))
        engine = self._handle.value or 0
        for address in range(engine, engine + 4096, size):
            executed, limit = (c_size_t.from_address(address + at) for at in (0, size))
            if (executed.value, limit.value) == (count + 1, count):
                return executed, limit
        raise CannotRun(
            "this unicorn does not count instructions as 2.1.4 does; "
            "run: pip install unicorn==2.1.4"
        )

    def _forget_fault(self) -> None:
        """unicorn would take the next fault for a double one, unless its context is renewed."""
        values = {number: (c_uint64 * 2)() for number in REGISTERS.values()}
        for number, value in values.items():
            library.uc_reg_read(self._handle, number, value)
        library.uc_context_restore(self._handle, self._unfaulted)
        for number, value in values.items():
            library.uc_reg_write(self._handle, number, value)

    def _hook(self, kind: int, callback: object, *instruction: int) -> None:
        self._kept.append(callback)
        hook = byref(c_size_t())
        _check(library.uc_hook_add(self._handle, hook, kind, callback, None, 1, 0, *instruction))

    def _note_rom_write(self, uc: object, access: int, address: int, size: int, *_: object) -> bool:
        """unicorn can only let the write through or fail, so `run` undoes it afterwards."""
        for start, rom in self._roms:
            if 0 <= (offset := address - start) < len(rom):
                self._spoilt.append((rom, offset, bytes(rom[offset : offset + size])))
        self.end_run()
        return True

    def _stop_at_interrupt(self, handle: int, number: int, _: object) -> None:
        self._interrupt = number
        library.uc_emu_stop(handle)

    def _reading(self, read: Reader) -> Callable[..., int]:
        def callback(handle: int, place: int, size: int, _: object) -> int:
            try:
                return read(place, size)
            except BaseException as error:  # it cannot pass through C, so `run` raises it
                self._error, self._limit.value = error, 0
                return 0

        return callback

    def _writing(self, write: Writer) -> Callable[..., None]:
        def callback(handle: int, place: int, size: int, value: int, _: object) -> None:
            try:
                write(place, size, value)
            except BaseException as error:
                self._error, self._limit.value = error, 0

        return callback


def _check(status: int) -> None:
    if status:
        raise CannotRun(f"unicorn does not start (error {status}); check the limits on memory")
