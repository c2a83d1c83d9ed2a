"""COM1 through the FOSSIL driver, INT 14h. No call here waits."""

import struct

from hal import Machine

_INIT, _PEEK, _WATCHDOG, _READ_BLOCK, _WRITE_BLOCK, _INFO = 0x04, 0x0C, 0x14, 0x18, 0x19, 0x1B
_OUTPUT_SIZE_AND_FREE = struct.Struct("<12xHH")  # in the driver's info block
_NOTHING = 0xFFFF
_BUFFER_SEGMENT = 0x5000
_BUFFER = _BUFFER_SEGMENT << 4
_BLOCK_SIZE = 4096


class FossilCalls:
    def __init__(self, pc: Machine) -> None:
        self._pc = pc
        self._call(_INIT)
        self._call(_WATCHDOG, al=1)  # so that any wait ends when the carrier goes

    def send(self, data: bytes) -> int:
        """How many bytes the driver took."""
        block = data[:_BLOCK_SIZE]
        self._pc.write(_BUFFER, block)
        return self._call(_WRITE_BLOCK, cx=len(block))

    def receive(self) -> int | None:
        """One byte. The rest stay with the driver until they are needed."""
        return self._pc.read(_BUFFER, 1)[0] if self._call(_READ_BLOCK, cx=1) else None

    def peek(self) -> int | None:
        byte = self._call(_PEEK)
        return None if byte == _NOTHING else byte

    def backlog(self) -> int:
        """How many bytes the driver has yet to send."""
        length = self._call(_INFO, cx=_OUTPUT_SIZE_AND_FREE.size)
        size, free = _OUTPUT_SIZE_AND_FREE.unpack(self._pc.read(_BUFFER, length))
        return int(size - free)

    def _call(self, function: int, al: int = 0, cx: int = 0) -> int:
        return self._pc.interrupt(0x14, ax=function << 8 | al, cx=cx, dx=0, es=_BUFFER_SEGMENT).ax
