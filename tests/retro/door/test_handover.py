"""How a door takes a caller from the BBS, and how it gives them back."""

import json
import os
import re
import socket
import struct
import sys
import tempfile

import pytest

from tests.games.kit.dropfiles import EXPECTED, GOOD
from tests.retro.door.board import DOOR32, Board, caller_at, finish, reach_menu, reach_wager
from tests.support.programs import RETRO, environment, eventually, retro
from tests.support.terminal import PtyTerminal

TELLS_ITS_CALL = """
import json, retro
from games.kit.call import Call
from games.kit.door import Door

def main(pc):
    with Door(pc) as door:
        fields = "user", "alias", "minutes", "idle_seconds", "ansi"
        door.write(json.dumps([getattr(Call.of(pc), field) for field in fields]))

retro.run(main, fossil=True)
"""
USES_THE_SCREEN = """
import retro

def main(pc):
    for code in b"Hello \\xc4\\xc4":
        pc.interrupt(0x10, ax=0x0E00 | code)
    while pc.interrupt(0x16, ax=0).al != ord("q"):
        pass

retro.run(main)
"""
CRASHES = """
import sys, retro

def main(pc):
    print("a library's warning", file=sys.stderr)
    raise KeyError("a bug")

retro.run(main, fossil=True)
"""


@pytest.fixture
def board(tmp_path):
    return Board(tmp_path)


def script(source):
    return sys.executable, "-c", source


def call_told(sent):
    return json.loads(sent[sent.index(b'["') : sent.index(b"]") + 1])


@pytest.mark.parametrize("case", GOOD)
def test_each_boards_caller_is_welcomed_and_the_drop_file_is_left_alone(board, case):
    path, expected = board.drop(case), EXPECTED[case]
    content = path.read_bytes()

    result = board.run(*["--line", "stdio"] * (expected["link"] == "socket"))

    assert (result.returncode, result.stderr, board.log) == (0, b"", "")
    assert f"Welcome, {expected['alias'] or expected['name']}.".encode("cp437") in result.stdout
    assert (b"\x1b" in result.stdout) == expected["ansi"]
    assert path.read_bytes() == content


def test_a_library_program_is_a_door_and_learns_the_call(board):
    board.drop("enigma-doorsys")
    program = script(TELLS_ITS_CALL)

    told = call_told(board.run("--user", "nobody", program=program).stdout)
    assert told == ["Tobias Wrenfield", "quillon", 256, 200, True]
    assert call_told(board.run("--idle", 0, program=program).stdout)[3] is None


def test_a_program_that_uses_the_screen_is_mirrored_to_the_caller_in_cp437(board):
    with board.on_pty(program=script(USES_THE_SCREEN)) as (caller, door):
        caller.expect("Hello ──")
        caller.send("q")
        assert caller.exit_status(door) == 0


def test_monte_carlo_is_a_door(board):
    with board.on_pty("--deal", 1, "--idle", 0, program=(*RETRO, "mc")) as (caller, door):
        caller.expect("112 min")
        assert "moth" in caller.text and "MONTE CARLO" in caller.text
        caller.hang_up()
        assert (door.wait(30), board.log) == (0, "")


def test_the_launcher_is_a_door_and_passes_the_caller_on(board):
    with board.on_pty("--idle", 0, program=RETRO) as (caller, door):
        caller.expect("Quit")
        caller.send("2")
        reach_menu(caller)
        assert "Welcome, moth." in caller.text
        caller.hang_up()
        assert (door.wait(30), board.log) == (0, "")


def test_bbsdev_drp_alone_makes_a_door_in_its_character_set(board):
    path = board.drop("enigma-bbsdev", {12: "UTF-8"})
    env = environment(BBSDEV_DRP=str(path))

    result = retro("rob", "--data", board.data, input=" q", env=env, encoding="utf-8")

    assert "Welcome, Åsa Fen." in result.stdout


def test_charset_overrides_cp437(board):
    assert "█".encode() in board.run("--charset", "utf8").stdout


def test_ctrl_c_is_an_ordinary_key(board):
    with board.on_pty(raw=False) as (caller, door):
        caller.expect("any key")
        caller.send("\x03")
        caller.expect("Welcome, moth.")
        finish(caller, door)


def test_a_caller_with_no_time_left_is_told_so(board):
    board.drop(DOOR32, {9: 0})

    result = board.run(keys=" p100\rr q")

    assert (result.returncode, board.rows("SELECT * FROM coups")) == (0, [])
    assert b"Your time is up." in result.stdout


@pytest.mark.parametrize(
    ("case", "handle_lines"),
    [
        (DOOR32, None),
        ("enigma-doorsys", lambda handle: {1: f"COM0:SOCKET{handle}"}),
        ("enigma-bbsdev", lambda handle: {2: "socket", 3: handle}),
    ],
)
@pytest.mark.posix("an inherited socket or descriptor")
def test_an_inherited_socket_goes_back_open_and_blocking(board, case, handle_lines):
    with board.on_inherited_socket(case=case, handle_lines=handle_lines) as (caller, door, kept):
        reach_menu(caller)
        finish(caller, door)

        assert os.get_blocking(kept.fileno())
        kept.sendall(b"Back at the BBS")
        caller.expect("Back at the BBS")
        caller.send("!")
        assert b"!" in kept.recv(10)


@pytest.mark.posix("an inherited socket or descriptor")
def test_an_inherited_port_is_played_on(board):
    with PtyTerminal() as caller:
        board.drop(DOOR32, {1: 1, 2: caller.slave})
        with board.apart(pass_fds=[caller.slave]) as door:
            reach_menu(caller)
            finish(caller, door)


@pytest.mark.posix("an inherited socket or descriptor")
def test_the_end_of_an_inherited_socket_is_a_hang_up(board):
    with board.on_inherited_socket("--idle", 0) as (caller, door, _):
        reach_wager(caller)
        caller.hang_up()
        assert (door.wait(30), board.log) == (0, "")


def test_a_reset_of_a_connect_back_socket_is_a_hang_up(board):
    board.drop("enigma-door32")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"socket://127.0.0.1:{server.getsockname()[1]}"
        with board.apart("--line", address, "--idle", 0) as door:
            connection = server.accept()[0]
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            with caller_at(connection) as caller:
                reach_wager(caller)
            assert (door.wait(30), board.log) == (0, "")


@pytest.mark.posix("a Unix socket")
def test_a_door_connects_back_to_a_unix_socket(board):
    with tempfile.TemporaryDirectory() as short, socket.socket(socket.AF_UNIX) as server:
        server.bind(f"{short}/node1")
        server.listen()
        with (
            board.apart("--line", f"unix://{short}/node1") as door,
            caller_at(server.accept()[0]) as caller,
        ):
            reach_menu(caller)
            finish(caller, door)


def test_a_pipe_that_ends_is_a_hang_up(board):
    result = board.run("--idle", 0, keys=" p10")

    assert (result.returncode, result.stderr, board.log) == (0, b"", "")


def assert_refused_and_logged(board, result, words):
    [complaint] = result.stderr.decode().splitlines()
    [entry] = board.log.splitlines()
    assert (result.returncode, result.stdout) == (1, b"")
    assert words in complaint
    assert entry.endswith(complaint.removeprefix("retro: "))


def test_a_broken_drop_file_is_logged_without_its_password(board):
    path = board.drop("synchronet-doorsys-31", {19: "MADEUP1"})

    assert_refused_and_logged(board, board.run(), f"{path}: line 19")
    assert "MADEUP1" not in board.log


def test_a_line_that_cannot_be_opened_is_logged(board):
    result = board.run("--line", board.folder / "ttyS9")

    assert_refused_and_logged(board, result, "ttyS9 does not exist")


@pytest.mark.posix("an inherited socket or descriptor")
def test_a_handle_that_is_some_file_is_not_written_to(board):
    with open(board.folder / "bbs.log", "w+b") as other:
        board.drop(DOOR32, {1: 2, 2: other.fileno()})
        result = retro("rob", *board.arguments(), pass_fds=[other.fileno()])

    assert (result.returncode, (board.folder / "bbs.log").read_bytes()) == (1, b"")
    assert "did not inherit" in board.log


def test_a_crash_reaches_the_log_and_not_the_caller(board):
    result = board.run(program=script(CRASHES))

    assert (result.returncode, result.stderr) == (1, b"")
    assert (
        result.stdout == b"\r\nSorry: this program does not work. Please tell the sysop.\x1b[K\r\n"
    )
    assert re.search(r"KeyError: 'a bug'\n    Traceback.*\n      File .*, line \d+, in ", board.log)


def test_data_damaged_during_a_call_is_logged_once_and_only_there(board):
    with board.on_pty() as (caller, door):
        reach_menu(caller)
        (board.data / "ROB.DAT").write_bytes(b"not a database" * 100)
        caller.send("s")

        assert caller.exit_status(door) == 1
        assert "Please tell the sysop" in caller.text
        assert b"ROB.DAT" not in caller.received
    assert len(board.log.splitlines()) == 1


def test_a_door_loads_neither_numpy_nor_pygame(board):
    program = script(
        "import sys; from retro.cli import main; main(); print(*sys.modules, file=sys.stderr)"
    )
    result = board.run(program=(*program, "rob"), keys=" p10\rr s h    q")

    loaded = set(result.stderr.decode().split())
    assert "games.redorblack.play" in loaded
    assert not loaded & {"numpy", "pygame", "serial", "platformdirs"}


def test_local_screen_shows_the_sysop_the_callers_table(board, desktop):
    with board.on_pty("--local-screen", "--monitor", "sharp", env=desktop.env) as (caller, door):
        reach_menu(caller)
        window = desktop.window("Red Or Black")

        def status_bar_is_blue():
            return tuple(window.native()[23 * 14 + 7, 320]) == (0, 0, 170)

        eventually(status_bar_is_blue)
        assert b"pygame" not in caller.received
        finish(caller, door)


def test_local_screen_without_a_display_costs_the_caller_nothing(board):
    assert board.run("--local-screen").stdout == Board(board.folder / "twin").run().stdout
