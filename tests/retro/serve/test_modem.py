import pytest

from hal import null_modem
from hal.clock import VirtualClock
from retro.serve.serial.modem import STANDARD_INIT, HayesModem
from retro.serve.serial.served_line import LineDown, ServedLine
from retro.session.signals import StopRequest
from tests.retro.serve.callers import enrol, serving
from tests.retro.serve.hayes import Hayes, on_pty, on_rfc2217
from tests.support.programs import retro


def test_with_all_its_wires_a_modem_is_hung_up_by_dtr_and_watched_by_dcd(tmp_path):
    enrol(tmp_path, "Ann")
    modem = Hayes(announces_loss=False)
    with on_rfc2217(modem) as line, serving(tmp_path, "--line", line, "--modem") as server:
        caller = modem.dial()
        caller.log_in("Ann")
        caller.send("q")
        caller.expect("Goodbye.")
        caller.expect_cut_off()
        caller.hang_up()

        modem.dial("NO CARRIER").hang_up()
        server.logs("rang, but did not connect: NO CARRIER")

        caller = modem.dial("CONNECT 2400")
        caller.expect("Name: ")
        caller.hang_up()
        server.logs(r"2400 - \d+s the carrier has gone")

    assert modem.hang_ups == ["DTR", "caller"]
    assert modem.commands[:3] == [STANDARD_INIT, "ATA", STANDARD_INIT]
    assert "ATH" not in modem.commands
    server.logs(r'38400 "Ann" \d+s logged off')


@pytest.mark.posix("POSIX signals")
def test_with_three_wires_it_is_hung_up_by_ath_and_watched_for_no_carrier(tmp_path):
    enrol(tmp_path, "Ann")
    modem = Hayes()
    options = "--modem", "--modem-init", "ATE0M0", "--baud", 19200
    with on_pty(modem) as line, serving(tmp_path, "--line", line, *options) as server:
        caller = modem.dial()
        caller.log_in("Ann")
        caller.hang_up()
        server.logs(r'19200 "Ann" \d+s the carrier has gone')

        caller = modem.dial()
        caller.expect("Name: ")
        server.process.terminate()
        caller.expect("The sysop has ended the call.")
        caller.expect_cut_off()
        caller.hang_up()

        assert server.exit_status() == 0
    assert modem.hang_ups == ["caller", "ATH"]
    assert modem.commands[:2] == ["ATE0M0", "ATA"]


def test_a_refused_init_string_is_named(tmp_path):
    with on_pty(Hayes()) as line:
        done = retro("serve", "--line", line, "--modem", "--modem-init", "AT?", "--data", tmp_path)

    assert done.returncode == 1
    assert done.stderr == f"retro: the modem on {line} refuses AT?; give another --modem-init\n"


class Script:
    """A modem on the virtual clock. Each step is what it waits to hear, and then says."""

    def __init__(self, *steps):
        self.heard, self.notes = b"", []
        self._steps, self._clock = list(steps), VirtualClock()
        near, self._far = null_modem()
        self.modem = HayesModem(
            ServedLine("COM1", near, self._clock, self._wait), "ATZ", self.notes.append
        )

    def _wait(self, seconds, descriptors):
        self._clock.sleep_until(self._clock.now() + seconds)
        assert self._clock.now() < 600, "the server is stuck"
        self.heard += self._far.read()
        if self._steps and self.heard.endswith(self._steps[0][0]):
            self._far.write(self._steps.pop(0)[1])


@pytest.mark.parametrize(
    ("result", "speed"),
    [
        (b"CONNECT", 300),
        (b"CONNECT 1200/75", 1200),
        (b"PROTOCOL: LAP-M\r\n\r\nCONNECT 14400/ARQ/V32/LAPM", 14400),
        (b"CONNECT 33600 V42bis", 33600),
        (b"\xfe" * 5000 + b"\r\nRING\r\nCONNECT 0", 50),
    ],
    ids=range(5),
)
def test_connect_gives_the_speed(result, speed):
    script = Script((b"", b"\r\nRING\r\n"), (b"ATA\r", b"\r\n" + result + b"\r\n"))

    assert script.modem.answer(StopRequest())[1] == speed


def test_a_handshake_without_a_result_is_given_up_and_the_next_call_is_taken():
    script = Script(
        (b"", b"RING\r"),
        (b"ATH\r", b"OK\r"),
        (b"ATZ\r", b"OK\rRING\r"),
        (b"ATA\r", b"CONNECT 9600\r"),
    )

    assert script.modem.answer(StopRequest())[1] == 9600
    assert script.notes == ["COM1 rang, but did not connect: no result"]


def test_a_modem_that_ignores_dtr_and_is_still_in_an_old_call_is_hung_up_first():
    script = Script((b"+++", b"OK\r"), (b"ATH\r", b"OK\r"), (b"ATZ\r", b"OK\r"))

    script.modem.prepare()

    assert script.heard == b"ATZ\r+++ATH\rATZ\r"


def test_a_modem_that_is_off_is_named_with_the_cure():
    with pytest.raises(LineDown, match="no modem answers on COM1; check its power"):
        Script().modem.prepare()
