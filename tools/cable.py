"""A mirrored program and our own terminal on one virtual clock, with a cable that can be bad.

The tests and the benchmark both use it.
"""

import random
from collections.abc import Callable
from typing import Self

from hal import Line, Machine
from hal.host import Host
from hal.hosts.mirror import Mirror
from hal.hosts.terminal import TerminalHost
from hal.screens.kinds import SCREENS
from hal.screens.terminal import Terminal
from hal.screens.tiles.blocks import BlockStore

TERMINAL = Terminal(True, "cp437", rows=25, mouse=True)

Relay = Callable[[bytes], bytes]  # what the cable makes of the bytes that it carries


def noisy(share: float, seed: int) -> Relay:
    """Corrupts, drops or inserts that share of the bytes."""
    chance = random.Random(seed)

    def relay(data: bytes) -> bytes:
        sent = bytearray()
        for byte in data:
            if chance.random() < share:
                wrong = byte ^ chance.randrange(1, 256)
                sent.extend(chance.choice([[wrong], [], [wrong, byte]]))
            else:
                sent.append(byte)
        return bytes(sent)

    return relay


class End(Line):
    needs_polling = True
    carrier = True
    peer: "End"

    def __init__(self, baud: int | None, relay: Relay) -> None:
        super().__init__(baud)
        self.arrived, self.sent, self._relay = bytearray(), bytearray(), relay

    def read(self, limit: int = 4096) -> bytes:
        data = bytes(self.arrived[:limit])
        del self.arrived[:limit]
        return data

    def write(self, data: bytes) -> int:
        self.sent += data
        self.bytes_sent += len(data)
        self.peer.arrived += self._relay(data)
        return len(data)


class Cable(Host):
    """The terminal runs whenever the program's machine waits."""

    def __init__(self, pc: Machine, baud: int | None = None, relay: Relay = bytes) -> None:
        self.pc, self._terminal_is_open = pc, False
        self.near, self.far = End(baud, relay), End(baud, relay)
        self.near.peer, self.far.peer = self.far, self.near
        pc.scheduler.attach(self)

    def start_mirror(self, screen: str = "tiles") -> Self:
        self.near.arrived.clear()
        self.mirror = Mirror(self.pc, self.near, SCREENS[screen], TERMINAL)
        return self

    def open_terminal(self, store: BlockStore | None = None) -> Self:
        self.far.arrived.clear()
        self.far_pc = Machine(self.far, mouse=False, clock=self.pc.clock)
        self.terminal, self._terminal_is_open = TerminalHost(self.far_pc, "cable", store), True
        return self

    def close_terminal(self) -> None:
        self._terminal_is_open = False

    def poll(self) -> None:
        if self._terminal_is_open:
            self.far_pc.wait(0)

    def longest_sleep(self) -> float:
        return 0.005

    @property
    def is_exact(self) -> bool:
        here, there = self.pc.frame(pointer=False).rgb(), self.terminal.frame(pointer=False).rgb()
        return here.shape == there.shape and bool((here == there).all())
