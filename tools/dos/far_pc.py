"""A DOS PC in DOSBox, with our programs on its disk and a null-modem cable to a socket of ours."""

import select
import shutil
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tools.cable import Relay
from tools.dos.build import PACKAGED
from tools.dosbox.launch import PATIENCE, EmulatorError, configuration, started

XT_CYCLES = 315  # instructions a millisecond: about a 4.77 MHz 8088


@contextmanager
def far_pc(
    folder: Path,
    *commands: str,
    display: str | None = None,
    cycles: int = XT_CYCLES,
    machine: str = "ega",
) -> Iterator[socket.socket]:
    """Run the commands with `folder` as C:, and give the other end of COM1's cable.

    The cable closes when the commands have ended. DOSBox shows only on an X `display`.
    """
    for program in PACKAGED.glob("*.COM"):
        shutil.copy(program, folder)
    video = {"SDL_VIDEODRIVER": "dummy"}
    if display:
        video = {"SDL_VIDEODRIVER": "x11", "DISPLAY": display, "SDL_VIDEO_WINDOW_POS": "0,0"}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        cable = f"nullmodem server:127.0.0.1 port:{port} transparent:1"
        ours = f"[dosbox]\nmachine={machine}\n[serial]\nserial1={cable}\n"
        settings = folder / "dosbox.conf"
        settings.write_text(configuration(folder, commands, f"fixed {cycles}", "normal") + ours)
        command = ["dosbox", "-conf", str(settings)]
        with started(command, HOME=str(folder), SDL_AUDIODRIVER="dummy", **video):
            listener.settimeout(PATIENCE)
            try:
                connection, _ = listener.accept()
            except TimeoutError:
                raise EmulatorError("DOSBox did not connect its serial port") from None
            with connection:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                yield connection


class Cable:
    """Joins the PC's socket to one for a program, and counts or damages what passes."""

    def __init__(self, far: socket.socket, relay: Relay = bytes) -> None:
        self._far, self._relay = far, relay
        self._near, self.program_end = socket.socketpair()
        self.bytes_down = 0
        self.first_byte_at: float | None = None
        self._thread = threading.Thread(target=self._carry, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self.program_end.close()
        with suppress(OSError):
            self._near.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._near.close()

    def _carry(self) -> None:
        with suppress(OSError):
            while True:
                for source in select.select([self._near, self._far], [], [])[0]:
                    if not (data := source.recv(4096)):
                        return
                    if source is self._near:
                        self.bytes_down += len(data)
                        self.first_byte_at = self.first_byte_at or time.monotonic()
                    (self._far if source is self._near else self._near).sendall(self._relay(data))
