"""Standard input and output as a DOS program's keyboard and console, for use in a script."""

from contextlib import suppress

from hal import Key, Machine
from hal.host import Host
from hal.lines import open_stdio
from hal.scheduler import BACKLOG


class Pipes(Host):
    def __init__(self) -> None:
        self._line, self._last = open_stdio(None, ctrl_c_ends=True), 0

    def attach(self, pc: Machine) -> None:
        self._pc = pc
        pc.scheduler.attach(self)

    def close(self) -> None:
        self._line.close()

    def write(self, data: bytes) -> None:
        while data := data[self._line.write(data) :]:
            self._pc.wait(0.01)

    def poll(self) -> None:
        for byte in self._line.read(BACKLOG - len(self._pc.scheduler.events)):
            if (self._last, byte) != (13, 10):
                self._pc.post(_key_for(13 if byte == 10 else byte))
            self._last = byte

    def descriptors(self) -> list[int]:
        has_room = len(self._pc.scheduler.events) < BACKLOG
        fd = self._line.fileno()
        return [fd] if fd is not None and has_room and not self._line.ended else []

    def keys_have_ended(self) -> bool:
        self._pc.wait(0.002)
        is_empty = self._pc.keyboard.peek(enhanced=True) is None and not self._pc.scheduler.events
        return self._line.ended and is_empty


def _key_for(byte: int) -> Key:
    with suppress(ValueError, KeyError):
        if (key := Key.of(bytes([byte]).decode("cp437"))).code & 0xFF == byte:
            return key
    return Key(byte)
