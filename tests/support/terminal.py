"""A caller at the master end of a pty, with pyte for a screen."""

import os
import select
import sys
import time

import pyte

from hal.cp437 import CP437
from tests.support import descriptors


class _Pty:
    def __init__(self, raw):
        import tty

        self.master, self.slave = os.openpty()
        if raw:
            tty.setraw(self.slave)
        self.path = os.ttyname(self.slave)

    def close(self):
        os.close(self.slave)


class PtyTerminal:
    """Give `path` to --line, or `slave` to a child as its standard input and output.

    On Windows, `path` is a socket's address and `slave` is a pipe.
    """

    slave = property(lambda self: self._pty.slave)
    path = property(lambda self: self._pty.path)

    def __init__(self, charset="cp437", answers=True, raw=True):
        if sys.platform == "win32":
            from tests.support.windows import PtyStandIn

            self._pty = PtyStandIn()
        else:
            self._pty = _Pty(raw)
        self.master = self._pty.master
        self.received = bytearray()
        self.screen = pyte.Screen(80, 24)
        if answers:
            self.screen.write_process_input = self.send
        self._charset = charset
        self._stream = (pyte.ByteStream if charset == "utf8" else pyte.Stream)(self.screen)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.hang_up()
        self._pty.close()

    def hang_up(self):
        if self.master is not None:
            descriptors.close(self.master)
            self.master = None

    def send(self, keys):
        descriptors.write(self.master, keys.encode() if isinstance(keys, str) else keys)

    def _read(self, seconds):
        is_ready = select.select([self.master], [], [], seconds)[0]
        return descriptors.read(self.master, 65536) if is_ready else b""

    def pump(self, seconds=0.05):
        """Take what arrives within that time, and return it."""
        if not (data := self._read(seconds)):
            return b""
        self.received += data
        if self._charset == "utf8":
            self._stream.feed(data)
        else:
            self._stream.feed("".join(CP437[b] if b > 127 or 2 < b < 7 else chr(b) for b in data))
        return data

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def until(self, condition, seconds=30):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting at:\n{self.text}"
            self.pump()

    def expect(self, words, seconds=30):
        self.until(lambda: words in self.text, seconds)

    def exit_status(self, child):
        self.until(lambda: child.poll() is not None)
        while self.pump():
            pass
        return child.returncode
