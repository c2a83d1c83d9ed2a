"""`retro ports`, and what the commands do with a serial line's options and troubles."""

import re
import socket
import subprocess
import sys

import pytest
from serial.tools.list_ports_common import ListPortInfo

from hal import LineError, open_line
from hal.lines import port_list
from retro.cli import main, parser_for
from retro.programs.catalogue import COMMANDS
from tests.hal.lines.driver import collect
from tests.hal.lines.peers import listening, read_now
from tests.retro.door.board import _WITH_MODEM_SIGNALS, Board, reach_wager
from tests.retro.serve.callers import serving
from tests.support.lines import pty_pair
from tests.support.programs import RETRO, eventually, retro, running
from tests.support.terminal import PtyTerminal

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")


@pytest.fixture
def plugged_in(tmp_path, monkeypatch):
    """A made-up computer with one UART, an empty slot for another, and two adapters."""
    found = []
    for name, description, kind in (
        ("ttyUSB10", "CP2102", None),
        ("ttyUSB2", "FT232R USB UART", None),
        ("ttyS0", "n/a", "4"),
        ("ttyS1", "n/a", "0"),
    ):
        (tmp_path / name).touch()
        found.append(ListPortInfo(str(tmp_path / name)))
        found[-1].description = description
        if kind:
            (tmp_path / "sys" / name).mkdir(parents=True)
            (tmp_path / "sys" / name / "type").write_text(f"{kind}\n")
    monkeypatch.setattr(port_list, "comports", lambda: found)
    monkeypatch.setattr(port_list, "SYSFS", tmp_path / "sys")
    monkeypatch.setattr(port_list, "LASTING_NAMES", tmp_path / "by-id")
    return found


def test_ports_are_listed_in_natural_order_without_empty_slots(plugged_in, tmp_path, capsys):
    assert main(["ports"]) == 0

    assert [row.split(None, 1) for row in capsys.readouterr().out.splitlines()] == [
        [str(tmp_path / "ttyS0"), "serial port"],
        [str(tmp_path / "ttyUSB2"), "FT232R USB UART"],
        [str(tmp_path / "ttyUSB10"), "CP2102"],
    ]


@posix_only
def test_a_ports_lasting_name_and_its_user_are_listed(plugged_in, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("hal.lines.port_lock.LOCK_FOLDER", tmp_path)
    (tmp_path / "by-id").mkdir()
    with PtyTerminal() as pty, open_line(pty.path):
        (tmp_path / "by-id/usb-FTDI").symlink_to(pty.path)
        plugged_in[:] = [ListPortInfo(pty.path)]
        main(["ports"])

    first, second = capsys.readouterr().out.splitlines()
    assert "in use by" in first
    assert second.split() == ["also", str(tmp_path / "by-id/usb-FTDI")]


def test_no_ports_is_no_failure(plugged_in, capsys):
    plugged_in.clear()

    assert main(["ports"]) == 0
    assert "No serial ports" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "meant"),
    [
        ("ttyusb2", "ttyUSB2"),
        ("USB10", "ttyUSB10"),
        pytest.param("COM1", "ttyS0", marks=posix_only),
    ],
)
def test_a_wrong_name_suggests_the_right_one(plugged_in, tmp_path, monkeypatch, wrong, meant):
    monkeypatch.chdir(tmp_path / "sys")
    with pytest.raises(LineError) as refusal:
        open_line(wrong)

    assert f"does not exist; did you mean {tmp_path / meant}?" in str(refusal.value)
    assert "ttyS1" not in str(refusal.value)


def test_an_address_without_its_scheme_suggests_one():
    with pytest.raises(LineError, match="give telnet://localhost:23"):
        open_line("localhost:23")


# dos-tools talks to a bare DOS prompt, whose framing it prescribes.
@pytest.mark.parametrize("command", ["", "mc", "rob", *sorted(set(COMMANDS) - {"dos-tools"})])
def test_framing_and_flow_go_wherever_baud_does(command):
    usage = parser_for(command).format_help()

    assert ("--baud N" in usage) == ("--framing 8N1" in usage) == ("--flow {" in usage)


def test_a_wrong_framing_is_a_usage_error(capsys):
    assert main(["rob", "--framing", "9Z3"]) == 2
    assert "as in 8N1 or 7E1" in capsys.readouterr().err


def test_xoff_holds_a_sockets_output_until_xon():
    with (
        listening("socket") as (server, url),
        open_line(url, flow="xonxoff") as line,
        server.accept()[0] as far,
    ):
        far.sendall(b"\x13a")
        assert (collect(line.read, 1), line.write(b"b")) == (b"a", 0)
        far.sendall(b"\x11c")
        assert (collect(line.read, 1), line.write(b"d")) == (b"c", 1)
        assert collect(lambda: read_now(far.fileno()), 1) == b"d"


def test_a_cable_is_tested_with_the_bytes_that_its_settings_carry(tmp_path):
    with pty_pair(tmp_path) as (a, b):
        options = "--baud", 115200, "--flow", "xonxoff"
        done = retro("conformance", "--line", a, "--peer", b, *options)

    assert done.returncode == 0, done.stdout + done.stderr
    assert "ok       all 254 bytes, peer to line" in done.stdout


def test_a_far_end_at_another_speed_is_named_on_standard_error(tmp_path):
    errors = tmp_path / "errors"
    with PtyTerminal(answers=False) as far, errors.open("w") as stderr:
        options = "--line", far.path, "--baud", 38400, "--data", tmp_path, "--user", "Ann"
        with running(*RETRO, "rob", *options, stderr=stderr):
            far.until(lambda: far.received)

            def is_named():
                far.send(b"\x78\x00")  # Enter, at a quarter of the speed
                far.pump(0.2), far.pump(0.2)
                return "at 9600 baud, and this end at 38400" in errors.read_text()

            eventually(is_named)
    assert errors.read_text().count("\n") == 1


@posix_only
@pytest.mark.parametrize("game", ["mc", "rob"])
def test_an_unplugged_adapter_is_one_line_and_status_1(tmp_path, game):
    """Linux hangs the tty up, as it does a pty's whose master closes."""
    with PtyTerminal() as far:
        program = sys.executable, "-c", _WITH_MODEM_SIGNALS, tmp_path, game
        options = "--line", far.path, "--data", tmp_path, "--user", "Ann"
        with running(*program, *options, stderr=subprocess.PIPE, text=True) as child:
            far.until(lambda: len(far.received) > 200)
            far.hang_up()
            complaint = child.communicate(timeout=30)[1]

    assert child.returncode == 1
    assert complaint.startswith(f"retro: port {far.path} has gone; ")
    assert complaint.count("\n") == 1


def test_broken_sequences_at_the_wager_cost_no_digits(tmp_path):
    with Board(tmp_path).on_pty() as (caller, _):
        reach_wager(caller)
        for broken in b"\x1b[", b"\x1bO", b"\xff\xfa", b"\xff", b"\xff\xfb", b"":
            # The 7's echo shows that the door has read the bytes, so its silence has begun.
            caller.send(b"7" + broken)
            caller.expect("? 7")
            for _ in range(10 * bool(broken)):
                caller.pump(0.06)
            caller.send(b"50\r" if broken else b"\xff50\r")
            caller.expect("$750 on Red")
            caller.send("qp")
            caller.until(lambda: "$750 on Red" not in caller.text and "wager" in caller.text)


@posix_only
@pytest.mark.posix("an inherited socket or descriptor")
def test_a_door_whose_bbs_passes_only_a_socket_logs_the_cure_and_the_cure_works(tmp_path):
    board = Board(tmp_path)
    board.drop("synchronet-doorsys-31")
    nowhere = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    with running(*RETRO, "rob", *board.arguments(), **nowhere) as door:
        assert door.wait(30) == 1
    assert "--line fd:%H" in board.log

    far, near = socket.socketpair()
    command = *RETRO, "rob", *board.arguments("--line", f"fd:{near.fileno()}")
    with far, near, running(*command, pass_fds=[near.fileno()], **nowhere):
        assert collect(lambda: read_now(far.fileno()), 100)


@pytest.mark.parametrize("game", ["mc", "rob"])
def test_a_seven_bit_terminal_gets_colours_and_plain_letters(tmp_path, game):
    with PtyTerminal() as far:
        options = "--line", far.path, "--framing", "7E1", "--data", tmp_path, "--user", "Ann"
        with running(*RETRO, game, *options):
            far.expect("any key" if game == "rob" else "Quit")

    picture = far.received.partition(b"\x1b[2J")[2]  # what follows the probe
    assert b"\x1b[0;" in picture
    # Cut to seven bits, CP437's lines and blocks would be runs of D, M or [.
    assert not re.search(rb"[\x03-\x06\x80-\xff]|DDD|MMM|\[\[\[", picture)


def test_telnet_callers_get_the_framing_and_flow_control(tmp_path):
    with serving(tmp_path, "--telnet", 0, "--framing", "7E1", "--flow", "xonxoff") as server:
        caller = server.call()
        caller.expect("Name: ", b"A\xee\x13\x11\xee")  # each n has its parity bit
        caller.expect("Ann")
