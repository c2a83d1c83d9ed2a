"""One journal of a whole game, replayed through the window, `tiles`, `sixel` and `ansi`."""

from pathlib import Path

import pytest

from retro.session import recording
from retro.session.replay import replay_unseen
from tests.games.montecarlo.player import Player, winning_moves, without_clock
from tests.support.desktop import picture_in
from tests.support.lines import pty_pair
from tests.support.programs import RETRO, eventually, need, retro, running
from tests.support.sixel import holds, place_of
from tests.support.terminal import PtyTerminal
from tools.cable import Cable

SAMPLES = Path(__file__).parent / "samples"
MOVES = winning_moves(1)


def win(folder, seconds_a_click, seconds_after=6):
    """A game won by mouse, left at the dialog that says so: its journal and its last picture."""
    journal = folder / "game.journal"
    with Player(folder, words=["--record", journal], deal=1, settle=0.3) as player:
        for move in MOVES:
            player.click(*(move or ["Deal"]), wait=seconds_a_click)
        player.wait(seconds_after)
        return journal, player.picture


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return win(tmp_path_factory.mktemp("game"), 0.06)


def test_through_the_window(game, desktop):
    journal, picture = game
    with running(*RETRO, "replay", journal, "--monitor", "sharp", env=desktop.env) as replay:
        window = desktop.window("Monte Carlo")
        eventually(lambda: (window.native()[56:] == picture[56:]).all())  # the arrow is above

        assert replay.wait(30) == 0


def test_through_tiles_over_a_pty_into_retro_term(game, desktop, tmp_path):
    journal, picture = game
    shot = tmp_path / "term.png"
    with (
        pty_pair(tmp_path) as (near, far),
        running(*RETRO, "term", far, "--screenshot", shot, env=desktop.env) as term,
    ):
        window = desktop.window("retro term")
        assert retro("replay", journal, "--line", near).returncode == 0
        eventually(lambda: (window.native()[56:] == picture[56:]).all())
        window.press("alt+x")

        assert term.wait(30) == 0
    assert (picture_in(shot) == picture).all()


def xterm(desktop, *command):
    need("xterm")
    options = "-ti", "vt340", "-fn", "10x20", "-geometry", "80x24+0+0", "-b", 0, "-bw", 0
    return running("xterm", "-T", "Sixel", *options, "-e", *command, env=desktop.env)


def shows(desktop, picture):
    return holds(desktop.pixels()[:480, :800], picture)


def test_through_sixel_in_xterm(game, desktop):
    journal, picture = game
    with xterm(desktop, *RETRO, "replay", journal, "--line", "stdio"):
        eventually(lambda: shows(desktop, picture))


def test_through_ansi(game):
    with PtyTerminal("utf8") as terminal:
        with running(*RETRO, "replay", game[0], "--line", terminal.path) as replay:
            assert terminal.exit_status(replay) == 0
        assert all(words in terminal.text for words in ("You Win!", "Deal #1", "Games won: 1"))


def test_sixel_takes_real_clicks_in_xterm_and_repaints(desktop, tmp_path):
    options = "--deal", 1, "--data", tmp_path, "--line", "stdio"
    command = "sh", "-c", 'tty >"$0"; exec "$@"', tmp_path / "tty", *RETRO, "mc", *options
    with Player(tmp_path / "headless", deal=1) as headless, xterm(desktop, *command):
        window = desktop.window("Sixel")
        for target, button in [*((place, 1) for place in MOVES[0]), (0, 3), ("Options", 1)]:
            eventually(lambda: shows(desktop, headless.picture))
            (x, y), (left, top, width, height) = (
                headless.point_of(target),
                place_of(window.pixels()),
            )
            window.point(left + x * width / 640, top + y * height / 350)
            desktop.xdotool("click", button)
            headless.click(target) if button == 1 else headless.right_click()
        eventually(lambda: shows(desktop, headless.picture))

        Path((tmp_path / "tty").read_text().strip()).write_bytes(b"\x1b[2J")
        eventually(lambda: not shows(desktop, headless.picture))
        window.press("ctrl+l")
        eventually(lambda: shows(desktop, headless.picture))


def test_retro_term_takes_real_clicks_and_may_be_reopened_in_mid_game(desktop, tmp_path):
    def shows_the_table(window):
        for x in (1270, 1279):  # the arrow is then all but off the picture
            window.point(x, 959)
        return not without_clock(window.native() != headless.picture)[:340].any()

    with (
        Player(tmp_path / "headless", deal=1) as headless,
        pty_pair(tmp_path) as (near, far),
        running(*RETRO, "mc", "--deal", 1, "--data", tmp_path, "--line", near, "--baud", 115_200),
    ):
        eventually(lambda: (tmp_path / "MC.DAT-wal").exists())  # it has found nobody there
        for move in MOVES[:2]:
            with running(*RETRO, "term", far, env=desktop.env):
                window = desktop.window("retro term")
                for place in (None, *move):
                    if place is not None:
                        window.click(*headless.point_of(place))
                        headless.click(place)
                    eventually(lambda window=window: shows_the_table(window))


def test_a_replay_through_tiles_plays_the_same_tones(tmp_path):
    journal, _ = win(tmp_path, 0.2, 9)  # Each sound ends before the next, and before the end.
    recorded, cables = recording.load(journal), []
    pc = replay_unseen(
        recorded,
        inspect=lambda pc: cables.append(Cable(pc, 9600).start_mirror().open_terminal()),
    )

    here, there = (
        [w.period for w in it.speaker.waves(0, 1e12) if w.period] for it in (pc, cables[0].far_pc)
    )
    assert len(there) > len(MOVES)
    assert there == here[-len(there) :]  # all but those from before the terminal had answered
    assert len(here) - len(there) < 5


def test_a_replay_starts_from_the_data_of_its_day_and_touches_no_players_data(tmp_path):
    data, journal = tmp_path / "data", tmp_path / "rob.journal"
    options = "rob", "--user", "Ann", "--data", data, "--line", "stdio", "--screen", "ascii"
    retro(*options, input=" d50\rp500\rbq")
    played = retro(*options, "--record", journal, input=" p7\rrq").stdout
    retro(*options, input=" p1\rrq")
    files = {path: path.read_bytes() for path in data.rglob("*.*")}

    with PtyTerminal() as terminal:
        with running(
            *RETRO, "replay", journal, "--line", terminal.path, "--screen", "ascii"
        ) as replay:
            assert terminal.exit_status(replay) == 0
        assert terminal.received.decode().replace("\r\n", "\n") == played
    assert "Turns 3" in played
    assert files == {path: path.read_bytes() for path in data.rglob("*.*")}


@pytest.mark.parametrize(("name", "words"), [("mc", "Games won: 1"), ("rob", "Au revoir")])
def test_a_version_1_journal_plays_to_its_end(name, words):
    recorded = recording.load(SAMPLES / f"{name}-version-1.journal")
    pc = replay_unseen(recorded)

    assert words.encode() in pc.read(0xB8000, 4000)[::2]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text.replace('"version":2', '"version":3'), "another version"),
        (lambda text: "hello\n", "not a journal"),
        (lambda text: text.replace('"at"', '"ta"', 1), "line 2"),
        (lambda text: text.replace('"deal"', '"dale"'), "line 1"),
    ],
)
def test_a_bad_journal_gets_one_line(game, tmp_path, spoil, words):
    (tmp_path / "bad").write_text(spoil(game[0].read_text()))
    result = retro("replay", tmp_path / "bad", "--headless")

    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert words in result.stderr


def test_a_key_just_after_the_title_is_the_same_key_in_a_replay(tmp_path):
    """On a host that is slow to draw, the title must not end sooner than the journal says."""
    journal = tmp_path / "journal"

    def slow_down(pc):
        write = pc.write
        pc.write = lambda *arguments: (pc.clock.sleep_until(pc.now + 0.05), write(*arguments))

    with Player(tmp_path, before=slow_down, words=["--record", journal], settle=0.5) as player:
        while player.scene.is_title:
            player.wait(0.01)
        player.press("n", wait=30)
        picture = player.picture

    recorded = recording.load(journal)
    replayed = replay_unseen(recorded)
    assert not without_clock(replayed.frame(pointer=False).rgb() != picture).any()
