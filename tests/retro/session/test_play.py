"""Both games as real processes: in a window, on a pty, in picocom and in one's own terminal."""

import re
import signal
import threading
from contextlib import ExitStack, closing

import numpy as np
import pytest

from games.montecarlo import store
from hal import Key, clock
from hal.screens.terminal import Terminal
from retro.testing import start
from tests.games.montecarlo.player import Player, spelt, winning_moves, without_clock
from tests.support.desktop import picture_in
from tests.support.lines import in_tmux, pty_pair
from tests.support.programs import RETRO, eventually, need, retro, running
from tests.support.terminal import PtyTerminal

MOVES = winning_moves(1)
ROB_KEYS = " d50\rp100\rrp25\rcp1\riq"


def results(folder):
    with closing(store.open_store(folder)) as file:
        return store.PlayerRecord(file, "Player").statistics().scores


def test_a_whole_game_of_monte_carlo_by_real_clicks_in_a_real_window(desktop, tmp_path):
    shot = tmp_path / "last.png"
    with Player(tmp_path / "headless", deal=1) as headless:
        first_table = headless.picture
        headless.make(*MOVES)
        headless.wait()
        command = *RETRO, "mc", "--deal", 1, "--data", tmp_path, "--screenshot", shot
        with running(*command, "--monitor", "sharp", env=desktop.env) as game:
            window = desktop.window("Monte Carlo")
            window.point(1279, 959)  # the arrow is then all but off the picture
            eventually(lambda: not without_clock(window.native() != first_table)[:340].any())
            for move in MOVES:
                for place in move or ():
                    window.click(place % 5 * 80 + 40, place // 5 * 70 + 35)
                if not move:
                    window.click(570, 70)
            window.point(1279, 959)
            eventually(lambda: (window.native()[:340] == headless.picture[:340]).all())
            game.terminate()

            assert game.wait(20) == 0
        assert (picture_in(shot) == headless.picture).all()
    assert results(tmp_path) == [52]


@pytest.mark.parametrize("screen", ["auto", "ascii"])
def test_monte_carlo_is_won_through_pyserial_over_a_pty(tmp_path, screen):
    with PtyTerminal("utf8", answers=screen == "auto") as terminal:
        options = "--deal", 1, "--data", tmp_path, "--line", terminal.path, "--screen", screen
        with running(*RETRO, "mc", *options) as game:
            terminal.expect("27 left")
            terminal.send(spelt(MOVES))
            terminal.expect("You Win!")
            terminal.send("q ")

            assert terminal.exit_status(game) == 0
    assert results(tmp_path) == [52]
    assert (b"\x1b" in terminal.received) == (screen == "auto")


def test_monte_carlo_takes_a_terminals_mouse_reports(tmp_path):
    with PtyTerminal("utf8") as terminal:
        options = "--deal", 1, "--data", tmp_path, "--line", terminal.path
        with running(*RETRO, "mc", *options):
            terminal.expect("27 left")
            for row, line in enumerate(terminal.screen.display, 1):
                for eight in re.finditer("8[♥♦]", line):
                    terminal.send("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m".format(eight.end(), row))
            terminal.expect("Score 2")


def test_red_or_black_sends_the_same_bytes_to_the_windows_terminal_and_to_a_pty(tmp_path):
    def without_abilities(pc):  # Like the pty, it then has no clicks, music or iCE colours.
        pc.kept = lambda kind, kept=pc.kept: None if kind is Terminal else kept(kind)

    options = "--user", "Ann", "--seed", 7, "--data", tmp_path / "window", "--date", clock.today()
    with start("rob", *options, before=without_abilities) as game:
        game.post(*map(Key.of, ROB_KEYS))
        game.wait_for_exit()
    to_window = game.sent

    with PtyTerminal() as terminal:
        options = "--user", "Ann", "--seed", 7, "--data", tmp_path / "pty", "--charset", "cp437"
        with running(*RETRO, "rob", "--line", terminal.path, *options) as game:
            terminal.expect("any key")
            terminal.send(ROB_KEYS)
            assert terminal.exit_status(game) == 0

    assert to_window.count(b"wager") == 3
    assert terminal.received == to_window
    scores = [retro("scores", "--json", "--data", tmp_path / to).stdout for to in ("window", "pty")]
    assert scores[0] == scores[1]
    assert '"coups": 3' in scores[0]


def test_red_or_black_shows_the_same_last_screen_in_a_real_window_and_from_a_pipe(
    desktop, tmp_path
):
    def options(name):
        shot = tmp_path / f"{name}.png"
        return "rob", "--user", "Ann", "--seed", 7, "--data", tmp_path / name, "--screenshot", shot

    with running(*RETRO, *options("window"), env=desktop.env) as game:
        desktop.window("Red Or Black").press(
            *({" ": "space", "\r": "Return"}.get(k, k) for k in ROB_KEYS)
        )
        assert game.wait(60) == 0
    retro(
        *options("pipe"), "--line", "stdio", "--charset", "cp437", input=ROB_KEYS, encoding="cp437"
    )

    window, pipe = (picture_in(tmp_path / f"{name}.png") for name in ("window", "pipe"))
    assert (window[: 8 * 14] == pipe[: 8 * 14]).all()  # below that, the cursor blinks
    assert len(np.unique(window.reshape(-1, 3), axis=0)) > 5


def test_the_baud_rate_sets_the_pace():
    with start("rob", "--user", "Ann", "--baud", 2400, "--screen", "ansi") as game:
        game.post(*map(Key.of, " q "))  # The last key cuts the goodbye short.
        game.wait_for_exit(60)

    assert game.pc.now == pytest.approx(len(game.sent) / 240, rel=0.03)


@pytest.mark.parametrize("first", ["game", "picocom"])
def test_both_games_are_played_from_the_menu_in_picocom_over_socat(tmp_path, first):
    need("picocom")
    with pty_pair(tmp_path) as (near, far), ExitStack() as programs:
        command = *RETRO, "--line", near, "--baud", 115_200, "--data", tmp_path, "--user", "Player"
        if first == "game":
            programs.enter_context(running(*command))
            with open(far, "rb", buffering=0) as unattended:
                seen = bytearray()
                eventually(lambda: seen.extend(unattended.read(999)) or b"first letter" in seen)
        picocom = programs.enter_context(in_tmux(tmp_path, "picocom", "-b", 115_200, far))
        picocom.expect("Terminal ready")
        if first == "game":
            picocom.type("z")
        else:
            programs.enter_context(running(*command))
        picocom.expect("♠ ♥  Card games")
        picocom.type("1")
        picocom.expect("27 left")
        picocom.type("#1\r" + spelt(MOVES))
        picocom.expect("You Win!")
        picocom.type("q ")
        picocom.expect("Card games")
        picocom.type("2")
        picocom.expect("any key")
        picocom.type(" p10\rr")
        picocom.expect("Turns 4")

    assert results(tmp_path) == [52]


@pytest.mark.parametrize("game", ["mc", "rob"])
@pytest.mark.parametrize("stop", ["ctrl-c", signal.SIGTERM, signal.SIGINT])
@pytest.mark.posix("a pty or termios")
def test_with_no_display_it_plays_in_the_terminal_and_restores_it(tmp_path, game, stop):
    import termios

    with PtyTerminal("utf8", raw=False) as terminal:
        found = termios.tcgetattr(terminal.slave)
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal.slave)
        with running(*RETRO, game, "--data", tmp_path, **streams) as child:
            terminal.expect("recreation")
            assert termios.tcgetattr(terminal.slave) != found
            terminal.send("\x03") if stop == "ctrl-c" else child.send_signal(stop)

            assert terminal.exit_status(child) == 0
        assert termios.tcgetattr(terminal.slave) == found
    cursor = terminal.screen.cursor
    assert (cursor.hidden, cursor.attrs.bg, cursor.attrs.bold) == (False, "default", False)
    assert terminal.received.count(b"?1000h") == terminal.received.count(b"?1000l")
    assert b"Traceback" not in terminal.received


def test_a_game_resumes_after_sigkill(tmp_path):
    for keys, words in ((spelt(MOVES[:2]), "Score 4"), ("u", "Score 2")):
        with PtyTerminal("utf8") as terminal:
            options = "--deal", 1, "--data", tmp_path, "--line", terminal.path
            with running(*RETRO, "mc", *options) as game:
                terminal.expect("27 left")
                terminal.send(keys)
                terminal.expect(words)
                game.kill()


def test_copies_that_play_at_once_lose_no_result(tmp_path):
    def play(deal):
        options = "--data", tmp_path, "--line", "stdio", "--screen", "ascii"
        retro("mc", "--deal", deal, *options, input=spelt(winning_moves(deal)) + "q ")

    copies = [threading.Thread(target=play, args=[deal]) for deal in (1, 3, 4, 5, 6, 7)]
    for copy in copies:
        copy.start()
    for copy in copies:
        copy.join()

    assert results(tmp_path).count(52) == 6


def test_the_menu_opens_a_game_by_a_click_in_the_same_window(desktop, tmp_path):
    with running(*RETRO, "--data", tmp_path, env=desktop.env) as menu:
        window = desktop.window("retro-hal")
        eventually(lambda: window.pixels().any())
        window.click(300, 8 * 14 + 7)
        assert desktop.window("Monte Carlo").number == window.number
        window.press("space", "q")
        desktop.window("retro-hal").press("q")

        assert menu.wait(20) == 0
