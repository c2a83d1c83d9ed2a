"""A BBS for tests: it writes a drop file, and starts a real door on a pty, a socket or a port."""

import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

from tests.games.kit import dropfiles
from tests.support.programs import RETRO, environment, running
from tests.support.terminal import PtyTerminal

DOOR32 = "mystic-door32-linux"  # its caller is moth, with 112 minutes
MENU = "P/D/H/S/Q)?"

# A pty has no modem signals, so this door is started with a stand-in for their three ioctls.
_WITH_MODEM_SIGNALS = """
import fcntl, struct, sys, termios
from pathlib import Path
from retro.cli import main

wires, real_ioctl = Path(sys.argv.pop(1)), fcntl.ioctl

def ioctl(fd, request, *arguments):
    if request == termios.TIOCMGET:
        return struct.pack("I", termios.TIOCM_CTS | termios.TIOCM_CD * (wires / "DCD").exists())
    if request not in (termios.TIOCMBIS, termios.TIOCMBIC):
        return real_ioctl(fd, request, *arguments)
    if struct.unpack("I", arguments[0])[0] & termios.TIOCM_DTR:
        with open(wires / "DTR", "a") as changes:
            print("up" if request == termios.TIOCMBIS else "down", file=changes)

fcntl.ioctl = ioctl
sys.exit(main())
"""


class Board:
    def __init__(self, folder):
        self.folder, self.node, self.data = folder, folder / "node1", folder / "data"
        self.drop(DOOR32)

    def drop(self, case, changes=None):
        for old in self.node.glob("*"):
            old.unlink()
        return dropfiles.copy(case, self.node, changes)

    def arguments(self, *more):
        return [f"/P{self.node}", "--data", self.data, "--seed", 1, *more]

    @contextmanager
    def on_pty(self, *more, program=(*RETRO, "rob"), raw=True, charset="cp437", **options):
        """As a BBS does it: the pty is all three standard streams."""
        with PtyTerminal(charset, raw=raw) as caller:
            streams = dict.fromkeys(["stdin", "stdout", "stderr"], caller.slave)
            with running(*program, *self.arguments(*more), **streams, **options) as door:
                yield caller, door

    @contextmanager
    def apart(self, *more, program=(*RETRO, "rob"), **options):
        """A door whose line is not its standard streams, where it must write nothing."""
        with open(self.folder / "console", "w+b") as console:
            streams = {"stdout": console, "stderr": subprocess.STDOUT}
            with running(*program, *self.arguments(*more), **streams, **options) as door:
                yield door
            console.seek(0)
            assert console.read() == b""

    @contextmanager
    def on_inherited_socket(self, *more, case=DOOR32, handle_lines=None):
        """Also gives the BBS's own copy of the door's end."""
        import socket

        far, near = socket.socketpair()
        self.drop(case, handle_lines(near.fileno()) if handle_lines else {1: 2, 2: near.fileno()})
        with near, caller_at(far) as caller, self.apart(*more, pass_fds=[near.fileno()]) as door:
            yield caller, door, near

    @contextmanager
    def on_port(self, *more, caller):
        """DCD is high while the file DCD exists, and DTR's changes are listed in the file DTR."""
        program = sys.executable, "-c", _WITH_MODEM_SIGNALS, self.folder, "rob"
        with self.apart("--line", caller.path, *more, program=program) as door:
            yield door

    def run(self, *more, keys=" q", program=(*RETRO, "rob"), env=None):
        """A whole call over pipes."""
        command = list(map(str, [*program, *self.arguments(*more)]))
        env = env or environment()
        return subprocess.run(command, input=keys.encode(), capture_output=True, env=env)

    def rows(self, query):
        with closing(sqlite3.connect(self.data / "ROB.DAT")) as db:
            return db.execute(query).fetchall()

    @property
    def log(self):
        path = self.data / "ROB.LOG"
        return path.read_text(encoding="utf-8") if path.exists() else ""


def caller_at(connection):
    """A terminal that takes the socket over."""
    caller = PtyTerminal()
    caller.hang_up()
    caller.master = connection.detach()
    return caller


def reach_menu(caller):
    caller.expect("any key")
    caller.send(" ")
    caller.expect(MENU)


def reach_wager(caller):
    reach_menu(caller)
    caller.send("p")
    caller.expect("wager")


def finish(caller, door):
    """Quit from the menu or the bet prompt."""
    caller.send("qq")
    assert caller.exit_status(door) == 0
    assert "Au revoir" in caller.text
