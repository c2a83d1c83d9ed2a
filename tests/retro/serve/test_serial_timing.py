"""When the server speaks to a modem, and when it counts a caller's input."""

from hal import null_modem
from hal.clock import VirtualClock
from hal.lines.telnet import Role, Telnet
from retro.serve.flood import BURST, FloodGuard
from retro.serve.serial.modem import HayesModem
from retro.serve.serial.served_line import ServedLine
from retro.session.signals import StopRequest


def test_ata_comes_no_sooner_than_125_ms_after_ring():  # ITU-T V.250
    clock, (near, far) = VirtualClock(), null_modem()
    asked_at = []

    def wait(seconds, descriptors):
        if far.read() == b"ATA\r":
            asked_at.append(clock.now())
            far.write(b"\r\nCONNECT 2400\r\n")
        clock.sleep_until(clock.now() + seconds)

    far.write(b"\r\nRING\r\n")
    HayesModem(ServedLine("COM1", near, clock, wait), "ATZ", print).answer(StopRequest())

    assert 0.125 <= asked_at[0] < 1


def test_a_flood_is_noticed_while_the_program_reads_nothing():
    near, far = null_modem()
    line = Telnet(FloodGuard(near), Role.SERVER)
    far.write(b"x" * (BURST + 1))

    line.read(0)  # as a driver whose buffer is full does

    assert line.ended


def test_input_that_came_slowly_is_no_flood_when_it_is_read_at_once():
    near, far = null_modem()
    line = FloodGuard(near)
    for second in range(10):
        line.now = lambda second=second: second
        far.write(b"x" * 1000)
        line.read(0)

    assert (line.read(1 << 16), line.ended) == (b"x" * 10_000, False)
