"""A Hayes modem to test against: on a pty, with no control wires, or by RFC 2217, with them."""

import select
import socket
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace

from serial.rfc2217 import PortManager

from tests.retro.serve.callers import SocketCaller
from tests.support import descriptors
from tests.support.programs import eventually
from tests.support.terminal import PtyTerminal

GUARD_SECONDS = 1.0


class Hayes:
    """It also has what `PortManager` needs of a pyserial port."""

    def __init__(self, announces_loss=True):
        self.baudrate, self.bytesize, self.parity, self.stopbits = 57600, 8, "N", 1
        self.cts, self.dsr, self.ri, self.rts, self.dtr = True, True, False, True, True
        self.xonxoff = self.rtscts = self.break_condition = False
        self.commands, self.hang_ups = [], []
        self.to_computer = bytearray()
        self._announces_loss = announces_loss
        self._ringing = self._far = None
        self._is_ready, self._is_online, self._echoes = False, False, True
        self._typed = self._since_silence = b""
        self._heard_at = 0.0

    @property
    def cd(self):
        return self._far is not None

    def reset_input_buffer(self):
        self.to_computer.clear()

    def reset_output_buffer(self):
        self._typed = b""

    def dial(self, result="CONNECT 38400/ARQ"):
        """Ring once the computer has sent its init string."""
        eventually(lambda: self._is_ready)
        self._is_ready = not result.startswith("CONNECT")
        near, far = socket.socketpair()
        self._ringing = far, result
        self._say("RING")
        self._say("NMBR = 5550100")
        return SocketCaller(near)

    def hear(self, data):
        if time.monotonic() - self._heard_at > GUARD_SECONDS:
            self._since_silence = b""
        self._since_silence, self._heard_at = (self._since_silence + data)[:4], time.monotonic()
        if self._is_online:
            try:
                self._far.sendall(data)
            except OSError:
                self._lose_carrier()
            return
        self.to_computer += data * self._echoes
        *lines, self._typed = (self._typed + data).split(b"\r")
        for line in lines:
            if b"AT" in line:
                self._obey(line[line.index(b"AT") :].decode("cp437"))

    def step(self):
        if self.cd and not self.dtr:
            self._hang_up("DTR")
        is_silent = time.monotonic() - self._heard_at > GUARD_SECONDS
        if self._is_online and is_silent and self._since_silence == b"+++":
            self._is_online = False
            self._say("OK")
        if self._is_online and select.select([self._far], [], [], 0)[0]:
            try:
                data = self._far.recv(4096)
            except OSError:
                data = b""
            self.to_computer += data
            if not data:
                self._lose_carrier()

    def _obey(self, command):
        self._echoes &= "E0" not in command
        if command == "ATA":
            (far, result), self._ringing = self._ringing, None
            if result.startswith("CONNECT"):
                self._say("CARRIER 14400")
                self._far, self._is_online = far, True
            else:
                far.close()
            self._say(result)
        else:
            if command == "ATH" and self.cd:
                self._hang_up("ATH")
            self._say("ERROR" if "?" in command else "OK")
        self.commands.append(command)
        self._is_ready |= command.startswith("ATE0")

    def _lose_carrier(self):
        self._hang_up("caller")
        if self._announces_loss:
            self._say("NO CARRIER")

    def _hang_up(self, cause):
        self.hang_ups.append(cause)
        self._far.close()
        self._far, self._is_online = None, False

    def _say(self, result):
        self.to_computer += f"\r\n{result}\r\n".encode()

    def take_output(self):
        data = bytes(self.to_computer)
        del self.to_computer[: len(data)]
        return data


@contextmanager
def _repeating(step):
    done = threading.Event()

    def repeat():
        while not done.is_set():
            step()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


@contextmanager
def on_pty(modem):
    """Yields the line's name."""

    def step():
        if select.select([pty.master], [], [], 0.005)[0]:
            modem.hear(descriptors.read(pty.master, 4096))
        modem.step()
        descriptors.write(pty.master, modem.take_output())

    with PtyTerminal() as pty, _repeating(step):
        yield pty.path


@contextmanager
def on_rfc2217(modem):
    """Yields the line's name."""
    computer = manager = None

    def step():
        nonlocal computer, manager
        if select.select([computer or listener], [], [], 0.005)[0]:
            if not computer:
                computer = cleanup.enter_context(listener.accept()[0])
                manager = PortManager(modem, SimpleNamespace(write=send))
            elif data := b"".join(manager.filter(receive())):
                modem.hear(data)
        modem.step()
        if manager:
            manager.check_modem_lines()
            send(b"".join(manager.escape(modem.take_output())))

    def send(data):
        with suppress(OSError):
            computer.sendall(data)

    def receive():
        with suppress(OSError):
            return computer.recv(4096)
        return b""

    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        ExitStack() as cleanup,
        _repeating(step),
    ):
        yield f"rfc2217://127.0.0.1:{listener.getsockname()[1]}"
