"""Puts our programs on a DOS PC that has nothing but a serial port, after `CTTY COM1` there.

We type at its prompt. One ECHO command makes a small program, which then takes each file in
letters and checks it. tools/dos/bootstrap/ has that program's source.
"""

from collections.abc import Iterator, Mapping

from hal import Machine
from retro.failure import Failure

_LOADER = b"_RT.COM"
_READY, _SAVED, _NOT_SAVED, _PROMPT = b"!", b"+", b"-", b">"
_NAME_SIZE = 13
_ANSWER_SECONDS, _DISK_SECONDS, _QUIET_SECONDS = 3.0, 30.0, 0.3
_SPELLINGS = {
    (10 * first + second) % 256: bytes([first, second])
    for first in b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    for second in b"0123456789"
}


def spelt(data: bytes) -> bytes:
    """A letter and a digit for each byte, which the instruction AAD joins again."""
    return b"".join(map(_SPELLINGS.__getitem__, data))


def _parcel(name: str, content: bytes) -> bytes:
    data, total = name.encode().ljust(_NAME_SIZE, b"\0") + content, 0
    for byte in data:
        total = (total << 1 | total >> 15) + byte & 0xFFFF
    return spelt(data + total.to_bytes(2, "little"))


class DosPrompt:
    def __init__(self, pc: Machine) -> None:
        self._pc, self._buffers = pc, pc.buffers
        pc.buffers.set_dtr(True)

    def install(self, bootstrap: bytes, files: Mapping[str, bytes]) -> Iterator[str]:
        """Yield each name as its file is about to go. The PC gets its keyboard back at the end."""
        program, saver = bootstrap.splitlines()
        self._send(b"\r")
        if not self._wait_for(_PROMPT, _ANSWER_SECONDS):
            baud = self._buffers.line.baud
            raise Failure(
                f"no DOS prompt answers; on the PC, type MODE COM1:{baud},N,8,1 and CTTY COM1, "
                "and use a cable that has the handshake wires"
            )
        self._command(b"ECHO " + program + b">" + _LOADER)
        self._expect(_PROMPT)
        for name, content in files.items():
            yield name
            self._command(_LOADER.removesuffix(b".COM"))
            if self._expect(_READY + _PROMPT) != _READY:
                self._leave()
                raise Failure("the PC could not make a file; change to a disk that can be written")
            self._send(saver + _parcel(name, content) + b"\r")
            verdict = self._expect(_SAVED + _NOT_SAVED)
            self._expect(_PROMPT)
            if verdict != _SAVED:
                self._leave()
                raise Failure(f"{name} came damaged, or the disk is full; try a lower --baud")
        self._leave()

    def _leave(self) -> None:
        self._command(b"DEL " + _LOADER)
        self._expect(_PROMPT)
        self._command(b"CTTY CON")

    def _command(self, text: bytes) -> None:
        """DOS has no buffer on the port, so each character waits for the echo of the last."""
        self._pc.wait(_QUIET_SECONDS)  # for the rest of the prompt
        self._buffers.receive()
        for character in text:
            self._send(bytes([character]))
            self._expect(bytes([character]))
        self._send(b"\r")
        self._expect(b"\n")

    def _send(self, data: bytes) -> None:
        while (data or not self._buffers.drained) and not self._buffers.line.ended:
            data = data[self._buffers.send(data) :]
            self._pc.wait(0.005)

    def _expect(self, characters: bytes) -> bytes:
        if found := self._wait_for(characters, _DISK_SECONDS):
            return found
        raise Failure("the PC has stopped answering; restart it, and try a lower --baud")

    def _wait_for(self, characters: bytes, seconds: float) -> bytes:
        """Drop what comes up to the first of the characters, and return it, or else nothing."""
        deadline = self._pc.now + seconds
        while True:
            while came := self._buffers.receive(1):
                if came in characters:
                    return came
            if self._pc.now >= deadline or self._buffers.line.ended:
                return b""
            self._pc.wait(deadline - self._pc.now, or_input=True)
