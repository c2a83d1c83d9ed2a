"""Far ends for a line: a pty, a listening socket, and pyserial's RFC 2217 server."""

import os
import select
import socket
import threading
from contextlib import contextmanager, suppress
from types import SimpleNamespace

from serial.rfc2217 import PortManager

from tests.support import descriptors


def read_now(fd):
    return descriptors.read(fd, 65536) if select.select([fd], [], [], 0)[0] else b""


@contextmanager
def pty():
    """The master, the slave and the slave's path."""
    master, slave = os.openpty()
    try:
        yield master, slave, os.ttyname(slave)
    finally:
        for fd in master, slave:
            with suppress(OSError):  # the test may have hung up
                os.close(fd)


@contextmanager
def listening(scheme):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        yield server, f"{scheme}://127.0.0.1:{server.getsockname()[1]}"


class Uart:
    """A port for PortManager to serve. Its peer's outputs are its inputs, as on a null modem."""

    baudrate, bytesize, parity, stopbits = 2400, 8, "N", 1
    xonxoff = rtscts = dtr = rts = ri = dsr = _break = False

    def __init__(self):
        self.peer = SimpleNamespace(dtr=False, rts=False, arrived=bytearray())
        self.arrived = bytearray()  # and not yet sent to the client
        self.hung_up = False

    cd = property(lambda self: self.peer.dtr)
    cts = property(lambda self: self.peer.rts)

    @property
    def break_condition(self):
        return self._break

    @break_condition.setter
    def break_condition(self, on):
        self._break = on
        self.peer.arrived += b"\0" * on


@contextmanager
def port_server(uart):
    def serve(server):
        with suppress(OSError), server.accept()[0] as client:
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            manager = PortManager(uart, SimpleNamespace(write=client.sendall))
            while uart.arrived or not uart.hung_up:
                if select.select([client], [], [], 0.002)[0]:
                    if not (data := client.recv(4096)):
                        return
                    uart.peer.arrived.extend(b"".join(manager.filter(data)))
                if data := bytes(uart.arrived):
                    del uart.arrived[: len(data)]
                    client.sendall(b"".join(manager.escape(data)))
                manager.check_modem_lines()

    with listening("rfc2217") as (server, url):
        thread = threading.Thread(target=serve, args=[server], daemon=True)
        thread.start()
        try:
            yield url
        finally:
            uart.hung_up = True
            thread.join(30)
