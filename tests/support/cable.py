"""A mirrored program and our own terminal on one virtual clock, with a cable that can be bad."""

from hal import Line, Machine
from hal.hosts.mirror import Mirror
from hal.hosts.terminal import TerminalHost
from hal.screens.probe import Terminal


class End(Line):
    needs_polling = True
    carrier = True

    def __init__(self, baud, relay):
        super().__init__(baud)
        self.arrived, self.sent, self._relay = bytearray(), bytearray(), relay

    def read(self, limit=4096):
        data = bytes(self.arrived[:limit])
        del self.arrived[:limit]
        return data

    def write(self, data):
        self.sent += data
        self.bytes_sent += len(data)
        self.peer.arrived += self._relay(data)
        return len(data)


class Cable:
    """The terminal runs whenever the program's machine waits."""

    def __init__(self, pc, baud=None, relay=bytes):
        self.pc = pc
        self.near, self.far = End(baud, relay), End(baud, relay)
        self.near.peer, self.far.peer = self.far, self.near
        self.terminal = self.mirror = None
        pc.scheduler.before_input.append(self._run_terminal)

    def start_mirror(self, screen="tiles"):
        self.near.arrived.clear()
        self.mirror = Mirror(
            self.pc, self.near, screen, Terminal(True, "cp437", rows=25, mouse=True)
        )
        return self

    def open_terminal(self):
        self.far.arrived.clear()
        self.far_pc = Machine(self.far, mouse=False, clock=self.pc.clock)
        self.terminal = TerminalHost(self.far_pc, "cable")
        return self

    def close_terminal(self):
        self.terminal = None

    def _run_terminal(self):
        if self.terminal:
            self.far_pc.wait(0)
        return 0.005

    @property
    def is_exact(self):
        here, there = self.pc.frame(pointer=False).rgb(), self.terminal.frame(pointer=False).rgb()
        return here.shape == there.shape and (here == there).all()
