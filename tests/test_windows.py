"""What a Windows user meets first. `.ci/wine` runs these under Wine; most also run elsewhere."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from hal import LineError, open_line
from tests.games.montecarlo.player import spelt, winning_moves
from tests.hal.lines.driver import EVERY_BYTE, collect
from tests.retro.door.board import Board, reach_wager
from tests.support.lines import pty_pair
from tests.support.programs import RETRO, ROOT, environment, retro, running
from tests.support.terminal import PtyTerminal

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="is about Windows")


class PortTerminal(PtyTerminal):
    """The same caller, on a port."""

    def __init__(self, line):
        self._line = line
        super().__init__()

    def send(self, keys):
        data = keys.encode()
        while data := data[self._line.write(data) :]:
            pass

    def _read(self, seconds):
        return self._line.read() or super()._read(seconds / 5)  # which only waits


@contextmanager
def on_a_cable(folder, *words):
    with (
        pty_pair(folder) as (near, far),
        open_line(far, 115200) as line,
        PortTerminal(line) as caller,
        running(*RETRO, *words, "--line", near, "--baud", 115200, "--data", folder) as game,
    ):
        yield caller, game


def test_the_conformance_cases_match():
    done = retro("conformance")

    assert done.returncode == 0, done.stdout[-2000:] + done.stderr


def test_all_256_bytes_cross_a_cable(tmp_path):
    with pty_pair(tmp_path) as (a, b), open_line(a, 19200) as near, open_line(b, 19200) as far:
        for sender, receiver in (near, far), (far, near):
            assert sender.write(EVERY_BYTE) == len(EVERY_BYTE)
            assert collect(receiver.read, len(EVERY_BYTE)) == EVERY_BYTE


def test_a_port_that_nobody_reads_blocks_no_write(tmp_path):
    with pty_pair(tmp_path) as (a, b), open_line(a, 115200) as near, open_line(b, 115200) as far:
        sent = sum(near.write(b"x" * 4096) for _ in range(200))

        assert 0 < sent < 200 * 4096
        assert collect(far.read, sent) == b"x" * sent


def test_monte_carlo_is_won_on_a_port(tmp_path):
    with on_a_cable(tmp_path, "mc", "--deal", 1, "--user", "Ann") as (caller, _):
        caller.expect("27 left", seconds=60)
        caller.send(spelt(winning_moves(1)))
        caller.expect("Score 52", seconds=60)


def test_red_or_black_is_played_on_a_port(tmp_path):
    with on_a_cable(tmp_path, "rob", "--user", "Ann", "--framing", "8N2") as (caller, game):
        reach_wager(caller)
        caller.send("100\rr")
        caller.expect("Turns 4")
        caller.send("qq")
        assert caller.exit_status(game) == 0


@pytest.mark.parametrize(("game", "keys"), [("mc", "1415x"), ("rob", " p100\rr q")])
def test_a_game_is_a_door_on_pipes(tmp_path, game, keys):
    board = Board(tmp_path)

    done = board.run(*["--deal", 1] * (game == "mc"), keys=keys, program=(*RETRO, game))

    assert (done.returncode, done.stderr, board.log) == (0, b"", "")
    assert b"moth" in done.stdout and b"\r\r\n" not in done.stdout
    if game == "rob":
        assert board.rows("SELECT wager FROM coups") == [(100,)]


TYPES_IN_ITS_WINDOW = """
import sys, zlib
from hal import Key, Quit
from hal.hosts.window import Window
from retro.cli import main

def stop():
    raise Quit("seen enough")

def stop_once_drawn(pc):
    is_drawn = len(zlib.compress(pc.frame().rgb().tobytes())) > 10_000
    pc.scheduler.call_at(pc.now + 0.5, stop if is_drawn else lambda: stop_once_drawn(pc))

def show_and_type(window, view, title, show=Window.show):
    show(window, view, title)
    view.pc.outb(0x61, 3)  # the speaker sounds
    view.pc.post(*map(Key.of, "1415"))
    stop_once_drawn(view.pc)

Window.show = show_and_type
sys.exit(main())
"""


@pytest.mark.parametrize("sound", ["dummy", *[""] * (sys.platform == "win32")])
def test_monte_carlo_plays_in_a_window_with_any_sound_device(tmp_path, sound):
    """With no driver named, Wine has no device."""
    words = "mc", "--deal", "1", "--data", tmp_path, "--screenshot", tmp_path / "last.png"
    env = environment(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER=sound)

    subprocess.run(
        [sys.executable, "-c", TYPES_IN_ITS_WINDOW, *words], env=env, timeout=120, check=True
    )

    assert (tmp_path / "last.png").stat().st_size > 2000


def test_a_reader_that_has_gone_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    with running(*RETRO, "solve", "--deal", 1, stdout=writer, stderr=subprocess.PIPE) as child:
        os.close(writer)

        assert (child.stderr.read(), child.wait(60)) == (b"", 0)


@windows_only
def test_a_missing_com_port_is_explained():
    with pytest.raises(LineError, match="port COM250 does not exist; "):
        open_line("COM250")


@windows_only
def test_without_standard_streams_there_is_one_line_in_the_doors_log(tmp_path):
    board = Board(tmp_path)
    command = map(str, [*RETRO, "rob", *board.arguments()])

    done = subprocess.run(command, env=environment(), creationflags=subprocess.DETACHED_PROCESS)

    assert done.returncode == 1
    assert "--line fd:%H" in board.log and board.log.count("\n") == 1


@windows_only
def test_without_standard_streams_a_game_plays_on_a_line(tmp_path):
    with PtyTerminal() as caller:
        command = [*RETRO, "rob", "--line", caller.path, "--data", tmp_path, "--user", "Ann"]
        flags = subprocess.DETACHED_PROCESS
        with running(*command, stdin=None, creationflags=flags) as game:
            reach_wager(caller)
            caller.hang_up()
            assert game.wait(30) == 0


READS_ITS_CONSOLE = """
import contextlib, ctypes, msvcrt, sys, retro
from ctypes import wintypes
from games.kit.door import Door

def main(pc):
    with Door(pc) as door:
        door.write("<╔═╗>")

with contextlib.suppress(SystemExit):
    retro.run(main, fossil=True, argv=["--line", "stdio"])
cells, output = ctypes.create_unicode_buffer(4000), wintypes.HANDLE(msvcrt.get_osfhandle(1))
count = ctypes.byref(wintypes.DWORD())
ctypes.windll.kernel32.ReadConsoleOutputCharacterW(output, cells, 4000, 0, count)
open(sys.argv[1], "w", encoding="utf-8").write(cells.value)
"""


@windows_only
def test_a_console_shows_box_characters(tmp_path):
    command = [sys.executable, "-c", READS_ITS_CONSOLE, tmp_path / "console"]

    subprocess.run(command, env=environment(), creationflags=subprocess.CREATE_NO_WINDOW)

    assert "<╔═╗>" in (tmp_path / "console").read_text(encoding="utf-8")


INTERRUPTS_DEV = """
import signal, subprocess, sys
from pathlib import Path
from tools import dev

wait = subprocess.Popen.wait
subprocess.Popen.wait = lambda *given: (signal.raise_signal(signal.SIGINT), wait(*given))[1]
dev.prepare, dev.PYTHON = lambda with_tools: None, Path(sys.executable)
sys.exit(dev.main(["play", "--version"]))
"""


@windows_only
def test_dev_py_leaves_ctrl_c_to_the_game():
    command = [sys.executable, "-c", INTERRUPTS_DEV]

    done = subprocess.run(command, cwd=ROOT, env=environment(), input=b"", capture_output=True)

    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.startswith(b"retro-hal ")
