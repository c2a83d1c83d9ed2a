"""Screenshots of the games in real PuTTY, mlterm and xterm."""

import socket
import subprocess
import threading
from contextlib import suppress

import numpy as np

from tests.games.montecarlo.player import Player
from tests.retro.door.board import Board
from tests.support.programs import RETRO, eventually, need, running
from tests.support.sixel import holds

_PUTTY_SETTINGS = "LocalEcho=1\nLocalEdit=1\nFontName=server:10x20\nWindowBorder=0\nScrollBar=0\n"


def has(pixels, *colour):
    return bool((pixels == colour).all(axis=-1).any())


def test_putty_behind_a_board_that_converts_to_utf8_shows_suits_and_is_sent_no_enq(
    desktop, tmp_path
):
    need("putty")
    (tmp_path / ".putty/sessions").mkdir(parents=True)
    (tmp_path / ".putty/sessions/raw").write_text(_PUTTY_SETTINGS)
    board, typed, shown = Board(tmp_path), bytearray(), bytearray()

    def relay(read, write, log, convert=lambda data: data):
        with suppress(OSError, ValueError):
            while data := read(4096):
                log += data
                write(convert(data))

    env = {**desktop.env, "HOME": str(tmp_path), "NO_AT_BRIDGE": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        putty = "putty", "-load", "raw", "-raw", "-P", server.getsockname()[1], "127.0.0.1"
        with (
            running(*putty, env=env, stderr=subprocess.DEVNULL),
            server.accept()[0] as line,
            running(*RETRO, "mc", *board.arguments("--deal", 1), **pipes) as door,
        ):
            window = desktop.window("PuTTY")
            as_enigma = lambda data: data.decode("cp437").encode()  # noqa: E731
            for ends in (
                (line.recv, door.stdin.write, typed),
                (door.stdout.read, line.sendall, shown, as_enigma),
            ):
                threading.Thread(target=relay, args=ends, daemon=True).start()

            def shows_the_red_suits_alone():
                """Each cell of a red suit has red ink, and no other cell on the table has any."""
                cells = np.frombuffer(headless.pc.ega.planes[0], np.uint8)[:3360:2].reshape(21, 80)
                inks = np.frombuffer(headless.pc.ega.planes[1], np.uint8)[:3360:2].reshape(21, 80)
                red = (window.pixels()[:420, :800] == (187, 0, 0)).all(axis=-1)
                seen = red.reshape(21, 20, 80, 10).any(axis=(1, 3))
                suits = np.isin(cells, (3, 4)) & (inks == 0x74)
                assert suits.any()
                return seen[suits].all() and not seen[:, :50][inks[:, :50] != 0x74].any()

            with Player(tmp_path / "headless", graphics=False, deal=1) as headless:
                eventually(shows_the_red_suits_alone)
                window.type("1415")
                headless.press(*"1415")
                eventually(shows_the_red_suits_alone)

    assert b"\x05" not in shown.rpartition(b"\x1b[2J")[2]


def test_mlterm_keeps_the_whole_picture_from_move_to_move(desktop, tmp_path):
    need("mlterm")
    game = *RETRO, "mc", "--deal", 1, "--data", tmp_path, "--line", "stdio"
    mlterm = "mlterm", "-T", "Sixel", "--sb=false", "-g", "100x30+0+0", "-e", *game
    env = {**desktop.env, "HOME": str(tmp_path)}
    with Player(tmp_path / "headless", deal=1) as headless, running(*mlterm, env=env):
        window = desktop.window("Sixel")
        for key in ("Right", "space"):
            eventually(lambda: holds(window.pixels(), headless.picture))
            window.press(key)
            headless.press(key.lower())
        eventually(lambda: holds(window.pixels(), headless.picture))


def test_xterm_changes_to_text_and_back_and_is_left_clean(desktop, tmp_path):
    need("xterm")
    game = *RETRO, "mc", "--deal", 1, "--data", tmp_path, "--line", "stdio"
    options = "-ti", "vt340", "-fn", "10x20", "-geometry", "80x24+0+0", "-bg", "white", "-hold"
    with (
        Player(tmp_path / "headless", deal=1) as headless,
        running("xterm", "-T", "Sixel", *options, "-e", *game, env=desktop.env),
    ):
        window = desktop.window("Sixel")
        eventually(lambda: holds(window.pixels(), headless.picture))
        window.press("ctrl+t")
        eventually(lambda: has(window.pixels(), 205, 0, 0))  # red cards, in xterm's own red
        window.press("ctrl+t", "ctrl+t")
        eventually(lambda: holds(window.pixels(), headless.picture))
        window.press("q")
        eventually(lambda: np.all(window.pixels()[30:470, 5:795] == 255))
