"""The adapter to unicorn, which executes the 8086 code. No other module imports it.

unicorn is under the GPL, and so is an optional extra. The busy paths call its C functions
directly, because its Python wrappers cost several microseconds each.
"""

import ctypes
import struct
from collections.abc import Callable
from typing import Any

from unicorn import unicorn_const as unicorn
from unicorn import x86_const
from unicorn.unicorn_py3.unicorn import Uc, uclib

from hal.dos.errors import CannotRun
from hal.dos.state import ORDER

DIVIDE_ERROR, INVALID_OPCODE, GENERAL_PROTECTION = 0x00, 0x06, 0x0D
HALTED, LOST = 0x100, 0x101  # by HLT, and at an address where there is no memory

_CODE_CACHE_BYTES = 8 << 20  # left alone, it grows past 100 MB
_FAULTS = (DIVIDE_ERROR, 0x08, 0x0A, 0x0B, 0x0C, GENERAL_PROTECTION)
_WIDE_REGISTERS = (
    *("EAX", "EBX", "ECX", "EDX", "ESI", "EDI", "EBP", "ESP", "EIP", "EFLAGS"),
    *("CS", "DS", "ES", "SS", "FS", "GS", "CR0", "FPCW", "FPSW", "FPTAG"),
    *(f"FP{number}" for number in range(8)),
)
_WORDS = struct.Struct("<" + "H6x" * len(ORDER))
_FEW_WORDS = struct.Struct("<" + "H6x" * 3)
_CS, _IP = ORDER.index("cs"), ORDER.index("ip")
_REMOVE_CACHE = 1 << 30 | 2 << 26 | unicorn.UC_CTL_TB_REMOVE_CACHE

_POINTER, _U32, _U64, _INT = ctypes.c_void_p, ctypes.c_uint32, ctypes.c_uint64, ctypes.c_int
_ON_INTERRUPT = ctypes.CFUNCTYPE(None, _POINTER, _U32, _POINTER)
_ON_IN = ctypes.CFUNCTYPE(_U32, _POINTER, _U32, _INT, _POINTER)
_ON_OUT = ctypes.CFUNCTYPE(None, _POINTER, _U32, _INT, _U32, _POINTER)
_ON_READ = ctypes.CFUNCTYPE(_U64, _POINTER, _U64, _INT, _POINTER)
_ON_WRITE = ctypes.CFUNCTYPE(None, _POINTER, _U64, _INT, _U64, _POINTER)

Reader = Callable[[int, int], int]  # takes a port or an offset, and a size in bytes
Writer = Callable[[int, int, int], None]  # takes the same, and the value


def _register(name: str) -> int:
    number: int = getattr(x86_const, f"UC_X86_REG_{name.upper()}")
    return number


class Cpu:
    """A processor in real mode. It stops at every interrupt, and leaves that to its caller."""

    def __init__(self, read_port: Reader, write_port: Writer) -> None:
        self._uc: Any = Uc(unicorn.UC_ARCH_X86, unicorn.UC_MODE_16)
        self._uc.ctl_set_tcg_buffer_size(_CODE_CACHE_BYTES)
        self._uc.ctl_exits_enabled(True)  # with none listed, no address ends a run
        self._handle: Any = self._uc._uch
        self._kept: list[object] = []  # what the C library points to
        self._roms: list[tuple[int, bytearray]] = []
        self._spoilt: list[tuple[bytearray, int, bytes]] = []  # ROM, offset, what was there
        self._interrupt: int | None = None
        self._is_running = False
        self._error: BaseException | None = None
        self._values = (_U64 * len(ORDER))()
        self._numbers = (_INT * len(ORDER))(*map(_register, ORDER))
        self._few_numbers = (_INT * 3)(*map(_register, ("cx", "cs", "ip")))
        start = ctypes.addressof(self._values)
        self._places = (_POINTER * len(ORDER))(*range(start, start + _WORDS.size, 8))
        self._executed, self._limit = self._find_counter()
        self._unfaulted = self._uc.context_save()
        self._hook(unicorn.UC_HOOK_INTR, _ON_INTERRUPT(self._stop_at_interrupt))
        self._hook(unicorn.UC_HOOK_INSN, _ON_IN(self._reading(read_port)), "IN")
        self._hook(unicorn.UC_HOOK_INSN, _ON_OUT(self._writing(write_port)), "OUT")
        self._uc.hook_add(unicorn.UC_HOOK_MEM_WRITE_PROT, self._note_rom_write)

    def map_memory(self, address: int, memory: bytearray, writable: bool = True) -> None:
        """The CPU and Python share `memory`. After a change from Python, call `forget_code`."""
        shared = (ctypes.c_char * len(memory)).from_buffer(memory)
        self._kept.append(shared)
        if not writable:
            self._roms.append((address, memory))
        rights = unicorn.UC_PROT_ALL & ~(0 if writable else unicorn.UC_PROT_WRITE)
        self._uc.mem_map_ptr(address, len(memory), rights, ctypes.addressof(shared))

    def map_device(self, address: int, size: int, read: Reader, write: Writer) -> None:
        on_read, on_write = _ON_READ(self._reading(read)), _ON_WRITE(self._writing(write))
        self._kept += on_read, on_write
        uclib.uc_mmio_map(self._handle, address, size, on_read, None, on_write, None)

    def forget_code(self, address: int, count: int) -> None:
        uclib.uc_ctl(self._handle, _REMOVE_CACHE, _U64(address), _U64(address + count))

    def registers(self) -> tuple[int, ...]:
        """In the order of `state.ORDER`."""
        uclib.uc_reg_read_batch(self._handle, self._numbers, self._places, len(ORDER))
        return _WORDS.unpack(self._values)

    def executed(self) -> int | None:
        """The instructions of this run so far, or None between runs."""
        return self._executed.value if self._is_running else None

    def rounds_and_place(self) -> tuple[int, int]:
        """CX, and the address of the instruction that is being executed."""
        uclib.uc_reg_read_batch(self._handle, self._few_numbers, self._places, 3)
        cx, cs, ip = _FEW_WORDS.unpack_from(self._values)
        return cx, (cs << 4) + ip

    @property
    def is_in_protected_mode(self) -> bool:
        return bool(self._uc.reg_read(x86_const.UC_X86_REG_CR0) & 1)

    def run(self, registers: tuple[int, ...], count: int) -> tuple[int, int | None]:
        """Execute up to `count` instructions, where each round of a REP counts as one.

        Returns how many there were, and the interrupt or `HALTED` if that is what stopped them.
        """
        _WORDS.pack_into(self._values, 0, *registers)
        uclib.uc_reg_write_batch(self._handle, self._numbers, self._places, len(ORDER))
        self._interrupt, self._is_running = None, True
        start = (registers[_CS] << 4) + registers[_IP]
        status = uclib.uc_emu_start(self._handle, start, 0, 0, count)
        executed, self._is_running = self._executed.value, False
        while self._spoilt:
            rom, offset, before = self._spoilt.pop()
            rom[offset : offset + len(before)] = before
        if self._error:
            error, self._error = self._error, None
            raise error
        if status:
            invalid = status == unicorn.UC_ERR_INSN_INVALID
            return executed, INVALID_OPCODE if invalid else LOST
        if self._interrupt is not None:
            if self._interrupt in _FAULTS:
                self._forget_fault()
            return executed, self._interrupt
        return (executed - 1, None) if executed > self._limit.value else (executed, HALTED)

    def end_run(self) -> None:
        """From a port or a device's memory: return from `run` after this instruction."""
        self._limit.value = 0

    def _find_counter(self) -> tuple[ctypes.c_size_t, ctypes.c_size_t]:
        """unicorn's count of instructions and its limit, for which it has no public call.

        Without them a run that an interrupt cuts short could not be paced, and a HLT would look
        like the end of a run. They are two neighbouring words of its engine, found by their values.
        """
        scratch, count, size = 0x1000, 1991, ctypes.sizeof(ctypes.c_size_t)
        self._uc.mem_map(scratch, 0x1000)
        self._uc.mem_write(scratch, b"\xeb\xfe")  # JMP $
        self._uc.emu_start(scratch, 0, count=count)
        self.forget_code(scratch, 2)
        self._uc.mem_unmap(scratch, 0x1000)
        for address in range(self._handle.value, self._handle.value + 4096, size):
            executed, limit = (ctypes.c_size_t.from_address(address + at) for at in (0, size))
            if (executed.value, limit.value) == (count + 1, count):
                return executed, limit
        raise CannotRun(
            "this unicorn does not count instructions as 2.1.4 does; "
            "run: pip install unicorn==2.1.4"
        )

    def _forget_fault(self) -> None:
        """unicorn would take the next fault for a double one, unless its context is renewed."""
        values = {number: self._uc.reg_read(number) for number in map(_register, _WIDE_REGISTERS)}
        self._uc.context_restore(self._unfaulted)
        for number, value in values.items():
            self._uc.reg_write(number, value)

    def _hook(self, kind: int, callback: object, instruction: str = "") -> None:
        self._kept.append(callback)
        extra = [_INT(getattr(x86_const, f"UC_X86_INS_{instruction}"))] if instruction else []
        hook = ctypes.c_size_t()
        uclib.uc_hook_add(self._handle, ctypes.byref(hook), kind, callback, None, 1, 0, *extra)

    def _note_rom_write(self, uc: object, access: int, address: int, size: int, *_: object) -> bool:
        """unicorn can only let the write through or fail, so `run` undoes it afterwards."""
        for start, rom in self._roms:
            if 0 <= (offset := address - start) < len(rom):
                self._spoilt.append((rom, offset, bytes(rom[offset : offset + size])))
        self.end_run()
        return True

    def _stop_at_interrupt(self, handle: int, number: int, _: object) -> None:
        self._interrupt = number
        uclib.uc_emu_stop(handle)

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
