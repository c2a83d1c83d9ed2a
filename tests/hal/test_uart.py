"""The UART on the machine's line. Its registers in loopback are in the conformance cases."""

import socket
from random import Random

import pytest

from hal import Machine, null_modem, open_line
from hal.lines.line import Framing

DATA, IER, IIR, LCR, MCR, LSR, MSR = range(0x3F8, 0x3FF)
FCR = IIR
BYTES = bytes(range(256))


def cabled(baud=None):
    near, far = null_modem(baud)
    return Machine(near), far


def put(pc, byte):
    while not pc.inb(LSR) & 0x20:
        pass
    pc.outb(DATA, byte)


def get(pc):
    while not pc.inb(LSR) & 0x01:
        assert pc.now < 60
    return pc.inb(DATA)


def on_irq_4(pc, handler, enable, fifo=0):
    pc.hook(0x0C, lambda regs: (handler(), pc.outb(0x20, 0x20)))
    for port, value in (FCR, fifo), (MCR, 0x0B), (0x21, pc.inb(0x21) & ~0x10), (IER, enable):
        pc.outb(port, value)


def test_the_divisor_sets_the_speed_and_polled_output_keeps_up_with_it():
    pc, far = cabled(9600)
    for port, value in (LCR, 0x80), (DATA, 48), (IER, 0), (LCR, 0x1A):
        pc.outb(port, value)
    for byte in BYTES[:120]:
        put(pc, byte)
    while not pc.inb(LSR) & 0x40:
        pass

    assert (pc.buffers.line.framing, far.read()) == (Framing(7, "E", 1), BYTES[:120])
    assert pc.now == pytest.approx(120 * 10 / 2400, rel=0.02)


def test_the_registers_show_what_fossil_has_set():
    pc, _ = cabled(9600)
    pc.interrupt(0x14, ah=0x04)
    pc.interrupt(0x14, ah=0x00, al=0x8B)  # 1200 baud, 8 bits, odd parity
    assert (pc.inb(LCR), pc.inb(MCR) & 1) == (0x0B, 1)
    pc.outb(LCR, 0x8B)

    assert (pc.inb(DATA), pc.inb(IER)) == (96, 0)


@pytest.mark.parametrize("baud", [None, 38400])
def test_fossil_and_the_uart_take_turns_without_losing_or_reordering_a_byte(baud):
    (pc, far), random, got = cabled(baud), Random(1), bytearray()
    pc.interrupt(0x14, ah=0x04)
    far.write(BYTES * 4)
    for _ in range(1024):
        if not random.randrange(20):
            pc.outb(FCR, random.randrange(2))
        got.append(get(pc) if random.randrange(2) else pc.interrupt(0x14, ah=0x02).al)
        put(pc, got[-1]) if random.randrange(2) else pc.interrupt(0x14, ah=0x01, al=got[-1])
    pc.wait(1)

    assert got == far.read() == BYTES * 4


@pytest.mark.parametrize("fifo", [0x00, 0x01, 0xC1])
@pytest.mark.parametrize("most", [1, 1000], ids=["one byte a call", "until it is empty"])
def test_a_handler_gets_every_byte_and_no_faster_than_115200_baud(fifo, most):
    (pc, far), got = cabled(), bytearray()

    def handler():
        for _ in range(most):
            if not pc.inb(LSR) & 1:
                break
            got.append(pc.inb(DATA))

    on_irq_4(pc, handler, 0x01, fifo)
    far.write(BYTES * 8 + b"end")
    pc.wait(0.05)
    assert 400 < len(got) <= pc.now * 11_520 + 17
    pc.wait(0.5)

    assert got == BYTES * 8 + b"end"


def test_a_handler_can_feed_the_transmitter_at_the_lines_speed():
    (pc, far), left = cabled(9600), bytearray(BYTES * 4)

    def handler():
        assert pc.inb(IIR) == 0xC2
        for byte in left[:16]:
            pc.outb(DATA, byte)
        del left[:16]

    on_irq_4(pc, handler, 0x02, fifo=1)
    pc.wait(1)
    first = far.read()
    pc.wait(1)

    assert 940 < len(first) <= 960 and first + far.read() == BYTES * 4


def test_without_out2_there_is_no_irq():
    (pc, far), calls = cabled(), []
    on_irq_4(pc, lambda: calls.append(pc.inb(DATA)), 0x01)
    pc.outb(MCR, 0x03)
    far.write(b"a")
    pc.wait(1)
    assert calls == []

    pc.outb(MCR, 0x0B)

    assert calls == [ord("a")]


def test_the_modem_wires_reach_the_far_end_and_its_changes_interrupt():
    (pc, far), statuses = cabled(), []
    on_irq_4(pc, lambda: statuses.append(pc.inb(MSR)), 0x08)
    assert far.carrier and far.cts
    far.set_rts(False)
    pc.wait(0.1)
    far.set_dtr(False)
    pc.wait(0.1)
    pc.outb(MCR, 0x08)

    assert statuses == [0xA1, 0x0A]
    assert not (far.carrier or far.cts)


def test_loopback_leaves_the_line_alone():
    pc, far = cabled()
    pc.outb(MCR, 0x03)
    far.write(b"f")
    pc.outb(MCR, 0x10)
    put(pc, ord("l"))
    assert (get(pc), far.read(), far.carrier) == (ord("l"), b"", True)
    pc.outb(MCR, 0x03)

    assert get(pc) == ord("f")


@pytest.mark.parametrize("port", [LSR, MSR, IIR, 0x60, 0x64])
def test_a_loop_that_polls_a_status_port_sleeps(port):
    pc, _ = cabled()
    for _ in range(110):
        pc.inb(port)

    assert pc.now >= 1


def test_more_input_than_any_buffer_holds_waits_in_the_system():
    ours, theirs = socket.socketpair()
    with ours, theirs, open_line(f"fd:{ours.fileno()}") as line:
        pc = Machine(line)
        theirs.sendall(BYTES * 24)

        assert bytes(get(pc) for _ in range(24 * 256)) == BYTES * 24


def test_no_port_values_crash_a_chip():
    (pc, far), random = cabled(2400), Random(2)
    ports = [0x20, 0x21, *range(0x40, 0x44), 0x60, 0x61, 0x64, *range(DATA, DATA + 8)]
    for _ in range(5000):
        pc.outb(random.choice(ports), random.choice([0, 1, random.randrange(256)]))
        assert 0 <= pc.inb(random.choice(ports)) <= 0xFF
        if not random.randrange(50):
            far.write(b"abc")
            pc.wait(0.001)
