"""A socat pty pair, and a terminal program in a private tmux."""

import os
import shlex
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.support.programs import environment, eventually, need, running


@contextmanager
def pty_pair(folder):
    """The two ends of a null-modem cable. On Windows, RETRO_TEST_CABLE names two joined ports."""
    if sys.platform == "win32":
        if not (ports := os.environ.get("RETRO_TEST_CABLE")):
            pytest.skip("needs two joined ports, as in RETRO_TEST_CABLE=COM5,COM6")
        yield tuple(ports.split(","))
        return
    need("socat")
    ends = folder / "ttyA", folder / "ttyB"
    with running("socat", *(f"pty,raw,echo=0,link={end}" for end in ends)):
        eventually(lambda: all(end.exists() for end in ends))
        yield tuple(map(str, ends))


class Tmux:
    def __init__(self, socket):
        self._command = "tmux", "-u", "-f", "/dev/null", "-S", socket

    def run(self, *arguments):
        command = list(map(str, [*self._command, *arguments]))
        env = environment(LANG="C.UTF-8")
        return subprocess.run(command, env=env, capture_output=True, encoding="utf-8").stdout

    @property
    def text(self):
        return self.run("capture-pane", "-p")

    def type(self, keys):
        self.run("send-keys", "-l", keys)

    def expect(self, words):
        try:
            eventually(lambda: words in self.text)
        except AssertionError:
            raise AssertionError(f"no {words!r} in:\n{self.text}") from None


@contextmanager
def in_tmux(folder, *command):
    need("tmux")
    tmux = Tmux(folder / "tmux")
    tmux.run("new-session", "-d", "-x", 80, "-y", 24, shlex.join(map(str, command)))
    try:
        yield tmux
    finally:
        tmux.run("kill-server")
