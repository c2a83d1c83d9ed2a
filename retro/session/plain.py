"""Runs a DOS program with no screen, as a script would: on standard input and output."""

import argparse
from collections.abc import Callable
from contextlib import ExitStack, suppress

from hal import Key, Machine, Quit
from hal.clock import RealClock
from hal.dos.unattended import end_waits_when
from hal.host import Host, Watcher
from hal.lines import open_stdio
from hal.lines.line import Line
from hal.scheduler import BACKLOG
from retro.session.outputs import check_writable, save_screenshot
from retro.session.signals import StopRequest


class _Typist(Host):
    def __init__(self, pc: Machine, line: Line) -> None:
        self._pc, self._line, self._last = pc, line, 0

    def poll(self) -> None:
        for byte in self._line.read(BACKLOG - len(self._pc.scheduler.events)):
            if (self._last, byte) != (13, 10):
                self._pc.post(_key_for(13 if byte == 10 else byte))
            self._last = byte

    def descriptors(self) -> list[int]:
        has_room = len(self._pc.scheduler.events) < BACKLOG
        fd = self._line.fileno()
        return [fd] if fd is not None and has_room and not self._line.ended else []

    def has_finished(self) -> bool:
        self._pc.wait(0.002)
        is_empty = self._pc.keyboard.peek(enhanced=True) is None and not self._pc.scheduler.events
        return self._line.ended and is_empty


def _key_for(byte: int) -> Key:
    with suppress(ValueError, KeyError):
        if (key := Key.of(bytes([byte]).decode("cp437"))).code & 0xFF == byte:
            return key
    return Key(byte)


def run_plainly(
    args: argparse.Namespace, main: Callable[[Machine, Callable[[bytes], object]], object]
) -> None:
    """`main` takes the machine, and what to call with the console's output."""
    check_writable(args.screenshot)
    pc, stop = Machine(clock=RealClock(args.date)), StopRequest()
    with ExitStack() as cleanup:
        cleanup.enter_context(stop.listening())
        line = cleanup.enter_context(open_stdio(None, ctrl_c_ends=True))
        cleanup.enter_context(suppress(Quit))

        def copy(data: bytes) -> None:
            while data := data[line.write(data) :]:
                pc.wait(0.01)

        typist = _Typist(pc, line)
        pc.scheduler.attach(Watcher(stop.watch))
        pc.scheduler.attach(typist)
        end_waits_when(pc, typist.has_finished)
        main(pc, copy)
    if args.screenshot:
        save_screenshot(pc.frame(pointer=False), args.screenshot)
