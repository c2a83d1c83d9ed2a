"""Serial ports. A pty stands in, with modem signals answered in place of the kernel."""

import errno
import os
import struct
import subprocess
import sys

import pytest

from hal import Hangup, LineError, open_line
from hal.lines import open_with
from hal.lines.settings import PortSettings
from tests.hal.lines.driver import collect, fossil, has_carrier, send, started
from tests.hal.lines.peers import pty, read_now
from tests.support.programs import eventually, need, running

fcntl, termios = pytest.importorskip("fcntl"), pytest.importorskip("termios")
INPUT, CONTROL, SPEED = 0, 2, 5


@pytest.fixture
def port():
    """At 2400 baud with HUPCL, as a BBS might hold it."""
    with pty() as (master, slave, path):
        settings = termios.tcgetattr(slave)
        settings[CONTROL] |= termios.HUPCL
        settings[4] = settings[SPEED] = termios.B2400
        termios.tcsetattr(slave, termios.TCSANOW, settings)
        yield master, slave, path


@pytest.fixture
def locks(tmp_path, monkeypatch):
    monkeypatch.setattr("hal.lines.port_lock.LOCK_FOLDER", tmp_path)
    return tmp_path


def change(fd, field, on=0, off=0):
    settings = termios.tcgetattr(fd)
    settings[field] = settings[field] & ~off | on
    termios.tcsetattr(fd, termios.TCSANOW, settings)


def lock_name(path):
    return "LCK.." + path.removeprefix("/dev/").replace("/", "_")


@pytest.fixture
def signals(monkeypatch):
    """The modem bits that are high."""
    high, real_ioctl = set(), fcntl.ioctl

    def ioctl(fd, request, argument=0, *rest):
        if request == termios.TIOCMGET:
            return struct.pack("I", sum(high))
        if request in (termios.TIOCMBIS, termios.TIOCMBIC):
            change = high.add if request == termios.TIOCMBIS else high.discard
            return change(*struct.unpack("I", argument))
        return real_ioctl(fd, request, argument, *rest)

    monkeypatch.setattr(fcntl, "ioctl", ioctl)
    return high


def test_a_port_keeps_its_speed(port, signals):
    _, slave, path = port
    with open_line(path) as line:
        started(line)

        assert termios.tcgetattr(slave)[SPEED] == termios.B2400
        assert line.baud == 2400


def test_a_port_goes_back_as_it_came(port):
    _, slave, path = port
    expected = termios.tcgetattr(slave)

    with open_line(path, baud=9600) as line:
        assert termios.tcgetattr(slave)[SPEED] == termios.B9600
        fossil(started(line), 0x00, al=0x23)
        assert termios.tcgetattr(slave)[SPEED] == termios.B38400

    assert termios.tcgetattr(slave) == expected


def test_every_framing_is_taken_even_where_the_port_refuses_it(port):
    with open_line(port[2]) as line:
        pc = started(line)

        assert {fossil(pc, 0x00, al=code).ax for code in range(0xE0, 0x100)} == {0x60B8}


def test_closing_lets_the_last_bytes_leave(port, signals, monkeypatch):
    monkeypatch.setattr("hal.lines.posix_port.PosixPort.unsent", property(lambda _: queue.pop()))
    calls, queue = [], [0, 1, 2, 3]
    with open_line(port[2]) as line:
        line.write(b"bye")
        for name in "tcdrain", "tcflush":
            monkeypatch.setattr(termios, name, lambda *_, name=name: calls.append(name))

    assert (calls, queue) == (["tcdrain"], [])


def test_dtr_follows_function_06h_and_outlives_the_program(port, signals):
    with open_line(port[2]) as line:
        pc = started(line)
        fossil(pc, 0x06, al=0)
        assert termios.TIOCM_DTR not in signals
        fossil(pc, 0x06, al=1)
        fossil(pc, 0x05)

    assert termios.TIOCM_DTR in signals


def test_carrier_is_lost_only_after_it_was_high(port, signals):
    master, _, path = port
    with open_line(path) as line:
        pc = started(line)
        fossil(pc, 0x14, al=1)
        os.write(master, b"x")
        assert not has_carrier(pc)
        assert fossil(pc, 0x02).al == ord("x")

        signals.add(termios.TIOCM_CD)
        assert has_carrier(pc)
        signals.remove(termios.TIOCM_CD)

        with pytest.raises(Hangup):
            fossil(pc, 0x02)


def test_a_low_cts_holds_output_only_when_asked_to(port, signals):
    master, _, path = port
    with open_line(path, baud=115_200) as line:
        pc = started(line)
        send(pc, b"a")
        fossil(pc, 0x08)
        fossil(pc, 0x0F, al=0x02)
        send(pc, b"b")
        pc.wait(0.05)
        assert collect(lambda: read_now(master), 1) == b"a"

        signals.add(termios.TIOCM_CTS)
        fossil(pc, 0x08)

        assert collect(lambda: read_now(master), 1) == b"b"


def test_a_busy_port_is_explained_and_left_alone(port):
    _, slave, path = port
    with open_line(path):
        with pytest.raises(LineError, match="is busy; close the program"):
            open_line(path, baud=9600)

        assert termios.tcgetattr(slave)[SPEED] == termios.B2400


def test_a_missing_port_is_explained(tmp_path):
    with pytest.raises(LineError, match=r"does not exist; .*ports"):
        open_line(str(tmp_path / "ttyS0"))


def test_a_file_is_not_a_port(tmp_path):
    (tmp_path / "file").touch()
    for path in tmp_path / "file", tmp_path:
        with pytest.raises(LineError, match="is not a working serial port"):
            open_line(str(path))


def test_a_forbidden_port_is_explained(port, monkeypatch):
    def refuse(*_):  # root would get through any file mode
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as patch, pytest.raises(LineError, match=r"no permission.*dialout"):
        patch.setattr(os, "open", refuse)
        open_line(port[2])


@pytest.mark.parametrize("baud", [0, 49, 10**9])
def test_an_impossible_speed_is_explained(port, baud):
    with pytest.raises(LineError, match="not a baud rate"):
        open_line(port[2], baud)


@pytest.mark.parametrize(
    ("options", "words"),
    [({"framing": "7X1"}, "as in 8N1 or 7E1"), ({"flow": "dtr"}, "try rtscts")],
)
def test_an_impossible_framing_or_flow_control_is_explained(port, options, words):
    with pytest.raises(LineError, match=words):
        open_line(port[2], **options)


def test_a_shared_port_keeps_every_setting_of_the_wire_and_the_keys_typed_ahead(port, signals):
    master, slave, path = port
    change(slave, CONTROL, on=termios.CRTSCTS | termios.CSTOPB, off=termios.CLOCAL)
    change(slave, INPUT, on=termios.IXON | termios.IXOFF)
    change(slave, 3, off=termios.ICANON | termios.ECHO)
    found = termios.tcgetattr(slave)
    os.write(master, b"p")

    with open_with(path, PortSettings(), shared=True) as line:
        pc = started(line)
        fossil(pc, 0x00, al=0x23)
        during = termios.tcgetattr(slave)

        assert (during[CONTROL], during[SPEED]) == (found[CONTROL], termios.B2400)
        assert during[INPUT] == termios.IXON | termios.IXOFF
        assert fossil(pc, 0x02).al == ord("p")
    assert termios.tcgetattr(slave) == found


def test_a_shared_port_is_left_to_send_what_its_modem_has_not_taken(port, signals, monkeypatch):
    change(port[1], CONTROL, on=termios.CRTSCTS)
    monkeypatch.setattr("hal.lines.posix_port.PosixPort.unsent", 2447)
    calls = []
    for name in "tcdrain", "tcflush":
        monkeypatch.setattr(termios, name, lambda *_, name=name: calls.append(name))

    open_with(port[2], PortSettings(), shared=True).close()

    assert calls == []


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's termios2")
@pytest.mark.parametrize(("baud", "during"), [(None, 14400), (9600, 9600), (28800, 28800)])
def test_a_speed_without_a_constant_is_kept_set_and_restored(port, signals, baud, during):
    import serial

    def speed():
        return struct.unpack("11I", fcntl.ioctl(port[1], serial.serialposix.TCGETS2, bytes(44)))[10]

    serial.Serial(port[2], 14400).close()
    with open_line(port[2], baud) as line:
        assert speed() == line.baud == during
    assert speed() == 14400


def test_our_own_port_hangs_up_at_its_last_close(port):
    _, slave, path = port
    change(slave, CONTROL, off=termios.HUPCL)

    with open_line(path):
        assert termios.tcgetattr(slave)[CONTROL] & termios.HUPCL  # in case we are killed
    assert termios.tcgetattr(slave)[CONTROL] & termios.HUPCL


def test_our_own_port_has_a_uucp_lock_file_while_it_is_open(port, locks):
    with open_line(port[2]):
        assert (locks / lock_name(port[2])).read_text() == f"{os.getpid():>10}\n"
    assert not list(locks.iterdir())


def test_another_programs_lock_file_is_obeyed_until_that_program_ends(port, locks):
    with running(sys.executable, "-c", "input()", stdin=subprocess.PIPE) as other:
        (locks / lock_name(port[2])).write_text(f"{other.pid:>10} minicom ann\n")
        with pytest.raises(LineError, match=rf"is busy.*process {other.pid}"):
            open_line(port[2])
        open_with(port[2], PortSettings(), shared=True).close()

    with open_line(port[2]):
        assert int((locks / lock_name(port[2])).read_text()) == os.getpid()


@pytest.mark.parametrize("content", [b"", b"0\n", b"-1", b"\x01\xff", b"9" * 40])
def test_a_lock_file_that_names_no_process_is_replaced(port, locks, content):
    (locks / lock_name(port[2])).write_bytes(content)

    with open_line(port[2]):
        assert int((locks / lock_name(port[2])).read_text()) == os.getpid()


def test_picocom_and_we_keep_each_other_off_a_port(port):
    need("picocom")
    _, slave, path = port
    with open_line(path):
        refused = subprocess.run(["picocom", path], stdin=subprocess.DEVNULL, capture_output=True)
    assert b"cannot lock" in refused.stderr

    # When it is told to stop, picocom passes the signal on to its whole process group.
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "start_new_session": True}
    with running("picocom", "-qb", 300, path, **options):
        eventually(lambda: termios.tcgetattr(slave)[SPEED] == termios.B300)
        with pytest.raises(LineError, match="is busy"):
            open_line(path)


@pytest.mark.parametrize(
    ("flow", "expected"),
    [(None, ""), ("none", ""), ("rtscts", "crtscts"), ("xonxoff", "ixon ixoff")],
)
def test_stty_sees_the_flow_control(port, flow, expected):
    _, slave, path = port
    change(slave, CONTROL, on=termios.CRTSCTS)
    with open_line(path, flow=flow):
        shown = subprocess.check_output(["stty", "-a"], stdin=slave, text=True).split()

    assert {"crtscts", "ixon", "ixoff"} & set(shown) == set(expected.split())


def test_the_driver_is_asked_for_the_framing_and_a_refusal_is_named(port, signals, monkeypatch):
    asked, set_attributes = [], termios.tcsetattr
    monkeypatch.setattr(
        termios,
        "tcsetattr",
        lambda *given: (asked.append(given[2][CONTROL]), set_attributes(*given)),
    )
    found = termios.tcgetattr(port[1])
    if sys.platform == "linux":  # its ptys are like an adapter that has only eight data bits
        with pytest.raises(LineError, match="runs 8N2 when asked for 7O2"):
            open_line(port[2], framing="7O2")
    else:
        open_line(port[2], framing="7O2").close()

    odd = termios.PARENB | termios.PARODD
    assert asked[0] & (termios.CSIZE | odd | termios.CSTOPB) == termios.CS7 | odd | termios.CSTOPB
    assert termios.tcgetattr(port[1]) == found


def test_a_pty_with_seven_data_bits_drops_the_eighth_as_a_uart_would(port):
    master, _, path = port
    with open_line(path, framing="7E1") as line:
        os.write(master, b"\x8d")
        line.write(b"\xe1")

        assert (collect(line.read, 1), collect(lambda: read_now(master), 1)) == (b"\r", b"a")
