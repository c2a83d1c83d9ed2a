import json
import shutil
from pathlib import Path

import pytest

from retro.cli import main
from retro.serve import boards
from retro.serve.plug import Claim, Reply
from retro.serve.rlogin import LONGEST_FIELD, RloginListener
from retro.serve.settings import ServeSettings
from tests.retro.serve.callers import MENU, PASSWORD, enrol, serving, trust
from tests.support.programs import retro

NORTH, SOUTH = "the north's secret", "the south's secret"
SAMPLE = Path(__file__).with_name("samples") / "version-1" / "BOARDS.DAT"

greet = RloginListener(ServeSettings(Path())).greet


@pytest.mark.parametrize(
    ("head", "claim", "program"),
    [
        (b"\0bostic\0kbostic\0vt100/9600\0", Claim("kbostic", "bostic"), ""),  # from RFC 1282
        (b"\0sesame\0Zo\x89\0syncterm/115200\0", Claim("Zoë", "sesame"), ""),
        (b"\0secret\0Zo\xc3\xab\0xtrn=LORD\0", Claim("Zoë", "secret"), "LORD"),
        (b"\0Ann\0[a long secret]Ann\0/\0", Claim("Ann", "a long secret"), ""),  # from ENiGMA½
        (b"\0secret\0Ann\0xtrn=rob/38400\0", Claim("Ann", "secret"), "rob"),
        (b"\0sesame\0[a long name]Ann\0\0", Claim("[a long name]Ann", "sesame"), ""),
        (b"\0secret\0Ann\x1b]\0ansi\0", None, ""),
        (b"\0\0\0\0", None, ""),
    ],
)
def test_a_handshake_is_read_once_it_is_whole(head, claim, program):
    assert not any(greet(head[:length]) for length in range(len(head)))

    call = greet(head + b"keys\0")

    assert (call.claim, call.program, call.typed_ahead) == (claim, program, b"keys\0")


@pytest.mark.parametrize("head", [b"G", b"\xff\xfb", b"\0a\0" + b"x" * (LONGEST_FIELD + 1)])
def test_anything_else_is_refused_at_its_first_wrong_byte(head):
    reply = greet(head)

    assert isinstance(reply, Reply) and reply.data.startswith(b"\1Sorry")


def test_two_boards_namesakes_and_a_local_one_are_three_players(tmp_path):
    enrol(tmp_path, "Ann")
    trust(tmp_path, "North", NORTH)
    trust(tmp_path, "South", SOUTH)
    with serving(tmp_path, "--rlogin", 0, "--telnet", 0) as server:
        for password, player in (NORTH, "Ann (North)"), (SOUTH, "Ann (South)"), (PASSWORD, "Ann"):
            caller = server.rlogin(password, "Ann", "xtrn=ROB")
            caller.expect("any key", " ")
            caller.expect(f"Welcome, {player}.", "p1\rrq")
            caller.expect_cut_off()
            assert caller.received[:1] == b"\0" and "Name:" not in caller.text
        local = server.call()
        local.expect("Name: ", "Ann (North)\r")
        local.expect("has played here before")
        server.logs(r'"Ann \(South\)" \d+s logged off')

    standings = json.loads(retro("scores", "--json", "--data", tmp_path).stdout)["standings"]
    assert sorted(row["name"] for row in standings) == ["Ann", "Ann (North)", "Ann (South)"]
    assert main(["data", "check", "--data", str(tmp_path)]) == 0
    assert any((tmp_path / "backups").glob("BOARDS.*"))
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert not any(NORTH.encode() in file.read_bytes() for file in files)


def test_a_wrong_secret_leads_to_the_log_in_and_a_wrong_program_is_named_in_the_log(tmp_path):
    enrol(tmp_path, "Ann")
    trust(tmp_path, "North", NORTH)
    with serving(tmp_path, "--rlogin", 0) as server:
        caller = server.rlogin("Ann", f"[{SOUTH}]Ann")
        caller.expect("not known here")
        caller.log_in("Ann")
        server.rlogin(NORTH, "Ann", "xtrn=\x1b[2Jlord").expect("not offered here")
        server.logs(r"asked for '\\x1b\[2Jlord', which is not one of mc, rob")
        server.rlogin(NORTH, "Ann").expect(MENU)

    assert "no board's secret" in server.log and SOUTH not in server.log + caller.text


def test_a_secret_is_read_as_a_password_is_and_belongs_to_one_board(tmp_path):
    trust(tmp_path, "South", SOUTH)

    def set_secret(board, secret):
        return retro("serve", "--trust", board, "--data", tmp_path, input=f"{secret}\r\n")

    assert set_secret("North", NORTH).returncode == 0
    assert "secret of South" in set_secret("West", SOUTH).stderr
    assert "8 to 64" in set_secret("West", "short").stderr
    assert boards.owner_of(NORTH, boards.trusted(tmp_path)) == "North"
    assert [main(["serve", "--distrust", "north", "--data", str(tmp_path)]) for _ in "12"] == [0, 1]
    assert list(boards.trusted(tmp_path)) == ["South"]


def test_boards_of_version_1_are_still_trusted(tmp_path):
    shutil.copy(SAMPLE, tmp_path)

    assert boards.owner_of(SOUTH, boards.trusted(tmp_path)) == "South"
