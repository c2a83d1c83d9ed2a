"""Real games, whose caller floods the line and reads nothing."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from hal.screens.tiles import VERSION, packets
from hal.screens.tiles.packets import Kind
from tests.support.programs import RETRO, eventually, running

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads memory use from /proc")

SESSION = 7
HELLO = packets.greeting(Kind.HELLO, VERSION, SESSION)
KEY_PACKETS = b"".join(
    packets.seal(bytes([number]) + b"\1?\0\0\1\x1b\1\0" * 30, SESSION, from_host=False)
    for number in range(64)
)
# Keys that draw a new screen each time and never quit.
KEYS = {"rob": b"h    s ", "mc": b"?\x1b[A\x0c\x1b[<0;9999;9999M\x1b[<0;9999;9999m"}
NO_KEYS = b"\x1b[24;80R\x1b[" + b"1;" * 200 + b"c"
NODES = [
    ("rob", "ansi", "pty"),
    ("rob", "ascii", "socket"),
    ("mc", "ansi", "socket"),
    ("mc", "ascii", "pty"),
    ("mc", "sixel", "pty"),
    ("mc", "tiles", "socket"),
]


class Caller:
    def __init__(self, fd, node):
        self.fd, self.node, self._rest = fd, node, b""

    def wait_for_output(self):
        def has_output():
            with suppress(BlockingIOError):
                return os.read(self.fd, 1)

        eventually(has_output)

    def flood(self, pattern, rounds=25):
        """Offer a megabyte a round, until the line takes no more or the node has ended."""
        block = pattern * ((1 << 20) // len(pattern))
        for _ in range(rounds):
            self._rest = self._rest or memoryview(block)
            with suppress(OSError):
                while self._rest:
                    self._rest = self._rest[os.write(self.fd, self._rest) :]
            if self.node.poll() is not None:
                return
            time.sleep(0.02)

    def hang_up(self):
        fd, self.fd = self.fd, None
        if fd is not None:
            os.close(fd)

    @property
    def peak_megabytes(self):
        status = Path(f"/proc/{self.node.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024


@contextmanager
def call(folder, game, screen, kind, *more):
    if kind == "pty":
        import tty

        far, near = os.openpty()
        tty.setraw(near)
    else:
        ends = socket.socketpair()
        ends[1].setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)  # so that it soon fills
        far, near = (end.detach() for end in ends)
    os.set_blocking(far, False)
    options = "--screen", screen, "--charset", "cp437", "--user", "Ann", "--seed", 1, *more
    command = *RETRO, game, "--line", f"fd:{near}", "--data", folder, *options
    with running(*command, pass_fds=[near], stderr=subprocess.PIPE) as node:
        os.close(near)
        caller = Caller(far, node)
        try:
            caller.wait_for_output()
            if screen == "tiles":
                os.write(far, HELLO)
            yield caller
            assert (node.wait(30), node.stderr.read()) == (0, b"")
        finally:
            caller.hang_up()


@pytest.mark.parametrize("ending", ["signal", "hang-up"])
@pytest.mark.parametrize(("game", "screen", "kind"), NODES)
def test_a_flooded_node_does_not_grow_and_still_ends(tmp_path, game, screen, kind, ending):
    keys = KEY_PACKETS if screen == "tiles" else KEYS[game]
    with call(tmp_path, game, screen, kind) as caller:
        caller.flood(keys)

        assert caller.node.poll() is None
        # An idle node takes 20 MB, or 40 with numpy. Keeping the flood would add 25.
        assert caller.peak_megabytes < (60 if screen in ("sixel", "tiles") else 38)
        if ending == "signal":
            caller.node.send_signal(signal.SIGTERM)
        else:
            caller.hang_up()


@pytest.mark.parametrize(
    ("game", "screen", "kind", "pattern"),
    [
        ("rob", "ascii", "pty", NO_KEYS),
        ("mc", "ascii", "socket", NO_KEYS),
        ("rob", "ansi", "socket", KEYS["rob"]),  # it is stuck sending, and so takes no more keys
        ("mc", "tiles", "socket", HELLO + packets.greeting(Kind.HELLO, VERSION, SESSION + 1)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_flood_does_not_hold_off_the_idle_limit(tmp_path, game, screen, kind, pattern):
    with call(tmp_path, game, screen, kind, "--idle", 1) as caller:
        caller.flood(pattern, rounds=1000)

        assert caller.node.poll() == 0
