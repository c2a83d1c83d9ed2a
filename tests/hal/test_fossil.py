"""What the vectors cannot say: two machines on one cable, and the driver's bytes in memory."""

import random
import socket
import struct
from itertools import accumulate

import pytest

from hal import Hangup, LineError, Machine, null_modem, open_line
from tests.hal.lines.driver import OVERRUN, fossil, receive, send, started


def two_machines(baud=None):
    return tuple(started(end) for end in null_modem(baud))


def test_the_driver_is_found_without_calling_it():
    pc = Machine()
    offset, segment = struct.unpack("<HH", pc.read(0x14 * 4, 4))

    assert pc.read(segment * 16 + offset + 6, 3) == b"\x54\x19\x1b"


def test_the_info_block_points_at_a_name():
    pc = Machine()
    fossil(pc, 0x1B, cx=19, es=0x5000)
    offset, segment = struct.unpack("<HH", pc.read(0x50004, 4))

    assert pc.read(segment * 16 + offset, 17) == b"retro-hal FOSSIL\0"


@pytest.mark.parametrize("baud", [None, 38_400])
@pytest.mark.parametrize("mask", [0x02, 0x09], ids=["RTS/CTS", "XON/XOFF"])
def test_flow_control_saves_a_slow_reader(mask, baud):
    a, b = two_machines(baud)
    for pc in a, b:
        fossil(pc, 0x0F, al=mask)
    data, got, sent = bytes(random.Random(1).choices(range(32, 256), k=20_000)), b"", 0

    for _ in range(100):
        sent += send(a, data[sent:])
        a.wait(0.5)
        assert not fossil(b, 0x03).ax & OVERRUN
        got += receive(b, 500)

    assert got == data


def test_without_flow_control_a_slow_reader_overruns():
    a, b = two_machines()
    send(a, bytes(4096))
    send(a, b"lost")

    assert fossil(b, 0x03).ax & OVERRUN
    assert receive(b) == bytes(4096)


def test_a_paced_cable_takes_ten_bits_a_byte():
    a, b = two_machines(2400)
    send(a, bytes(480))

    fossil(a, 0x08)

    assert a.now == pytest.approx(2, abs=0.011)
    assert len(receive(b)) == 480


def test_a_waiting_machine_gets_what_the_other_has_queued():
    a, b = two_machines(300)
    send(a, b"x")

    assert fossil(b, 0x02).al == ord("x")


@pytest.mark.parametrize("function", [0x02, 0x0E])
def test_closing_the_far_end_is_a_hang_up(function):
    near, far = null_modem()
    pc = started(near)
    far.close()

    with pytest.raises(Hangup):
        fossil(pc, function)


def test_a_carrier_that_was_never_there_is_not_lost():
    near, far = null_modem()
    far.set_dtr(False)
    pc = started(near)
    fossil(pc, 0x14, al=1)
    pc.scheduler.call_at(5, lambda: far.write(b"x"))

    assert fossil(pc, 0x02).al == ord("x")


def test_a_cable_needs_a_speed_above_zero():
    with pytest.raises(LineError, match="not a baud rate"):
        null_modem(0)


@pytest.mark.parametrize("port", [0, 1, 3])
def test_the_line_is_on_whichever_port_is_opened(port):
    near, far = null_modem()
    pc = Machine(near)
    far.write(b"k")

    assert pc.interrupt(0x14, ah=0x04, dx=port).ax == 0x1954
    pc.interrupt(0x14, ah=0x01, al=pc.interrupt(0x14, ah=0x02, dx=port).al, dx=port)
    pc.interrupt(0x14, ah=0x01, al=ord("x"), dx=2)
    assert far.read() == b"k"


def test_a_second_port_opens_beside_the_first_and_keeps_what_was_typed():
    near, far = null_modem()
    pc = Machine(near)
    pc.interrupt(0x14, ah=0x04, dx=0)
    far.write(b"ab")

    assert pc.interrupt(0x14, ah=0x04, dx=1).ax == 0x1954
    assert bytes(pc.interrupt(0x14, ah=0x02, dx=port).al for port in (1, 0)) == b"ab"


def test_the_status_of_a_live_line_has_dsr_and_the_far_ends_cts():
    near, far = null_modem()
    pc = Machine(near)

    assert pc.interrupt(0x14, ah=0x03).al & 0xB0 == 0xB0
    far.set_rts(False)
    assert pc.interrupt(0x14, ah=0x03).al & 0xB0 == 0xA0


def test_purging_input_empties_the_systems_queue_too():
    ours, theirs = socket.socketpair()
    with ours, theirs, open_line(f"fd:{ours.fileno()}") as line:
        pc = Machine(line)
        theirs.sendall(bytes(7000))
        pc.interrupt(0x14, ah=0x0A)
        theirs.sendall(b"a")

        assert pc.interrupt(0x14, ah=0x02).al == ord("a")


def test_pacing_keeps_characters_and_escape_sequences_whole_and_the_speed_true():
    near, far = null_modem(9600)
    pc, units = Machine(near), ["\x1b[1;37;42m", "♠", "a", "é", "\x1b(B", "═", "\x1b[12;40H"] * 30
    data = "".join(units).encode()
    pc.write(0x50000, data)
    pc.interrupt(0x14, ah=0x19, cx=len(data), es=0x5000)
    ends, got = {0, *accumulate(len(unit.encode()) for unit in units)}, b""
    while got != data:
        pc.wait(0.001)
        got += far.read()
        assert len(got) in ends

    assert pc.now == pytest.approx(len(data) / 960, abs=0.002)
