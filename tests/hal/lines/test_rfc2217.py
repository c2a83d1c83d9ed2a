import os
import socket
import threading
from contextlib import contextmanager, suppress

import pytest

from hal import Hangup, LineError, null_modem, open_line
from hal.lines import rfc2217
from tests.hal.lines.driver import EVERY_BYTE, collect, fossil, has_carrier, receive, send, started
from tests.hal.lines.peers import Uart, listening, port_server, pty, read_now
from tests.support.programs import environment, eventually, need, running

SPEED_IS_9600 = b"\xff\xfa\x2c\x65\x00\x00\x25\x80\xff\xf0"


@pytest.fixture
def remote():
    uart = Uart()
    with port_server(uart) as url, open_line(url) as line:
        yield started(line), uart


@contextmanager
def scripted(script):
    """A server that does only this with its one client."""

    def serve():
        with suppress(OSError), server.accept()[0] as client:
            script(client)

    with listening("rfc2217") as (server, url):
        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        yield url
        thread.join(30)


def test_ser2net_passes_all_256_bytes_and_sets_the_speed(tmp_path):
    need("ser2net")
    termios = pytest.importorskip("termios")
    with listening("rfc2217") as (server, url):
        number = server.getsockname()[1]

    def connect():
        with suppress(LineError):
            return open_line(url)

    with pty() as (master, slave, path):
        (tmp_path / "ser2net.yaml").write_text(
            "connection: &port\n"
            f"  accepter: telnet(rfc2217),tcp,127.0.0.1,{number}\n"
            f"  connector: serialdev,{path},2400n81,local\n"
        )
        command = "ser2net", "-n", "-u", "-c", tmp_path / "ser2net.yaml"
        env = environment(PATH=os.environ["PATH"] + ":/usr/sbin")
        with running(*command, env=env), eventually(connect) as line:
            pc = started(line)
            assert termios.tcgetattr(slave)[5] == termios.B2400

            send(pc, EVERY_BYTE)
            os.write(master, EVERY_BYTE)
            assert collect(lambda: receive(pc), len(EVERY_BYTE)) == EVERY_BYTE
            fossil(pc, 0x08)  # output is paced at the 2400 baud that ser2net reported
            assert collect(lambda: read_now(master), len(EVERY_BYTE)) == EVERY_BYTE

            fossil(pc, 0x00, al=0x23)
            eventually(lambda: termios.tcgetattr(slave)[5] == termios.B38400)


def test_the_speed_is_kept_until_the_program_sets_it(remote):
    pc, uart = remote
    assert uart.baudrate == 2400

    fossil(pc, 0x00, al=0xDE)

    eventually(lambda: uart.stopbits == 2)
    assert (uart.baudrate, uart.bytesize, uart.parity) == (4800, 7, "E")


def test_a_speed_with_ffh_in_it_arrives():
    uart = Uart()
    with port_server(uart) as url, open_line(url + "?ign_set_control", baud=0xFFFF):
        assert uart.baudrate == 0xFFFF


@pytest.mark.parametrize(("function", "signal"), [(0x06, "dtr"), (0x1A, "break_condition")])
def test_dtr_and_break_reach_the_port(remote, function, signal):
    pc, uart = remote
    for level in 1, 0, 1:
        fossil(pc, function, al=level)

        assert eventually(lambda level=level: getattr(uart, signal) == level)


def test_carrier_is_lost_only_after_it_was_high(remote):
    pc, uart = remote
    uart.arrived += b"x"
    assert fossil(pc, 0x02).al == ord("x")
    assert not has_carrier(pc)

    uart.peer.dtr = True
    eventually(lambda: has_carrier(pc))
    uart.peer.dtr = False

    with pytest.raises(Hangup):
        fossil(pc, 0x02)


def test_cts_holds_output_and_a_full_buffer_lowers_rts(remote):
    pc, uart = remote
    fossil(pc, 0x0F, al=0x02)
    send(pc, b"a")
    uart.arrived += bytes(4000)
    eventually(lambda: (pc.wait(0.01), not uart.rts)[1])
    assert uart.peer.arrived == b""

    uart.peer.rts = True
    collect(lambda: receive(pc), 4000)
    fossil(pc, 0x08)

    assert eventually(lambda: uart.rts and uart.peer.arrived == b"a")


def test_what_came_before_a_hang_up_is_read(remote):
    pc, uart = remote
    uart.arrived += b"bye"
    uart.hung_up = True

    assert bytes(fossil(pc, 0x02).al for _ in range(3)) == b"bye"
    with pytest.raises(Hangup):
        fossil(pc, 0x02)


def test_a_flood_stalls_the_sender_instead_of_filling_our_memory():
    stalled = threading.Event()

    def flood(client):
        client.sendall(SPEED_IS_9600)
        client.settimeout(0.3)
        with suppress(socket.timeout):
            for _ in range(1024):  # 64 MB, far more than the system's buffers hold
                client.sendall(b"x" * 65536)
            return
        stalled.set()

    with scripted(flood) as url, open_line(url) as line:
        pc = started(line)

        assert eventually(lambda: (pc.wait(0.05), stalled.is_set())[1])
        assert receive(pc) == b"x" * 4096


@pytest.mark.parametrize("answer", [b"", b"login: ", b"\xff\xfe\x2c", b"x" * 100_000], ids=len)
def test_a_server_of_another_kind_is_explained(answer, monkeypatch):
    monkeypatch.setattr(rfc2217, "ANSWER_SECONDS", 0.2)

    def mumble(client):
        client.sendall(answer)
        while client.recv(4096):
            pass

    with scripted(mumble) as url, pytest.raises(LineError, match="does not answer in RFC 2217"):
        open_line(url)


def test_the_speed_and_framing_that_the_server_reports_are_the_lines():
    uart = Uart()
    uart.bytesize, uart.parity = 7, "O"
    with port_server(uart) as url, open_line(url) as line:
        assert (line.baud, str(line.framing)) == (2400, "7O1")


@pytest.mark.parametrize("flow", ["rtscts", "xonxoff"])
def test_framing_and_flow_control_reach_the_port(flow):
    uart = Uart()
    with port_server(uart) as url, open_line(url, framing="7e2", flow=flow):
        assert (uart.bytesize, uart.parity, uart.stopbits) == (7, "E", 2)
        assert getattr(uart, flow)


def test_a_server_that_sets_another_speed_is_named():
    def stay_at_9600(client):
        client.sendall(SPEED_IS_9600)
        while client.recv(4096):
            pass

    with scripted(stay_at_9600) as url, pytest.raises(LineError, match=r"at 9600 .* for 38400"):
        open_line(url, 38400)


def test_neither_data_nor_commands_are_sent_between_suspend_and_resume():
    near, far = null_modem()
    line = rfc2217.RemotePort(near)
    far.write(b"\xff\xfa\x2c\x6c\xff\xf0")
    far.read(), line.read()
    line.write(b"a")
    line.set_dtr(False)
    assert (far.read(), line.write(b"b")) == (b"", 0)

    far.write(b"\xff\xfa\x2c\x6d\xff\xf0")
    line.read(), line.read()

    assert far.read() == b"a\xff\xfa\x2c\x05\x09\xff\xf0"
