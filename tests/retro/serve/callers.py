"""A server to test, and callers who ring it."""

import re
import select
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from functools import partial
from unittest import mock

from retro.data.accounts import Account, Accounts
from retro.data.passwords import Cost, Hash
from retro.serve import boards
from tests.support import descriptors
from tests.support.programs import RETRO, eventually, running

PASSWORD = "open sesame"
MENU = "Quit"
CHEAP = Cost(n=16, r=1, p=1)
_CODES = re.compile(rb"\x1b\[[0-?]*[ -/]*[@-~]|\xff[\xfb-\xfe].", re.DOTALL)


def enrol(folder, *names):
    for name in names:
        Accounts(folder).set_password(Account(name, Hash.of(PASSWORD, CHEAP)))


def trust(folder, board, secret):
    with mock.patch.object(Hash, "of", partial(Hash.of, cost=CHEAP)):
        boards.trust(folder, board, secret)


class Caller:
    """Reads a descriptor as a transcript, and answers as an ANSI terminal would."""

    def __init__(self, descriptor, answers=True):
        self.descriptor, self._answers = descriptor, answers
        self.received = b""
        self.is_cut_off = False
        self._questions = self._read_up_to = 0

    @property
    def text(self):
        return _CODES.sub(b"", self.received).decode("cp437")

    def send(self, keys):
        descriptors.write(self.descriptor, keys.encode("cp437") if isinstance(keys, str) else keys)

    def pump(self, seconds=0.05):
        if select.select([self.descriptor], [], [], seconds)[0]:
            data = b""
            with suppress(OSError):
                data = descriptors.read(self.descriptor, 65536)
            self.is_cut_off = not data
            self.received += data
        while self._answers and self._questions < self.received.count(b"\x1b[6n"):
            self._questions += 1
            with suppress(OSError):
                self.send("\x1b[24;80R")

    def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert not self.is_cut_off and time.monotonic() < deadline, f"stuck at:\n{self.text}"
            self.pump()

    def expect(self, words, then=""):
        """Wait for words that come after the last ones expected."""
        self.until(lambda: words in self.text[self._read_up_to :])
        self._read_up_to = self.text.index(words, self._read_up_to) + len(words)
        if then:
            self.send(then)

    def expect_cut_off(self):
        self.until(lambda: self.is_cut_off)

    def log_in(self, name, password=PASSWORD):
        self.expect("Name: ", f"{name}\r")
        self.expect("Password: ", f"{password}\r")
        self.expect(MENU)

    def sign_up(self, name, password=PASSWORD):
        self.expect("Name: ", f"{name}\r")
        self.expect("New password: ", f"{password}\r")
        self.expect("Once more: ", f"{password}\r")
        self.expect(MENU)


class SocketCaller(Caller):
    def __init__(self, connection, answers=True):
        super().__init__(connection.fileno(), answers)
        self.connection = connection

    def hang_up(self):
        self.connection.close()


class Server:
    def __init__(self, process, log):
        self.process, self._log = process, log
        self.callers = []

    @property
    def log(self):
        return self._log.read_text()

    def logs(self, pattern, times=1):
        """Wait until the log matches so many times, and return the last match."""
        deadline = time.monotonic() + 60
        while len(found := list(re.finditer(pattern, self.log, re.MULTILINE))) < times:
            assert time.monotonic() < deadline, f"no {pattern} in:\n{self.log}"
            time.sleep(0.02)
        return found[-1]

    @property
    def port(self):
        return self.port_of("telnet")

    def port_of(self, scheme):
        return int(self.logs(rf"^Listening on {scheme}://127\.0\.0\.1:(\d+)$")[1])

    def call(self, answers=True, by="telnet"):
        connection = socket.create_connection(("127.0.0.1", self.port_of(by)))
        self.callers.append(SocketCaller(connection, answers))
        return self.callers[-1]

    def rlogin(self, password, name, terminal="ansi/38400"):
        caller = self.call(by="rlogin")
        caller.send(f"\0{password}\0{name}\0{terminal}\0")
        return caller

    def nodes(self):
        """The process ids of the calls in progress."""
        listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], text=True)
        rows = [row.split(None, 2) for row in listing.splitlines() if "spawn_main" in row]
        return [int(pid) for pid, parent, _ in rows if int(parent) == self.process.pid]

    def exit_status(self):
        eventually(lambda: self.process.poll() is not None)
        return self.process.returncode


@contextmanager
def serving(folder, *arguments, before=(), env=None):
    log = folder / "server.log"
    command = *before, *RETRO, "serve", "--data", folder, *arguments
    with (
        log.open("w") as output,
        running(*command, env=env, stdout=output, stderr=output, start_new_session=True) as process,
    ):
        server = Server(process, log)
        try:
            yield server
        finally:
            for caller in server.callers:
                caller.hang_up()
    assert "Traceback" not in server.log
