import os
import signal
import socket
import subprocess

import pytest

from hal import null_modem
from hal.clock import VirtualClock
from retro.serve.serial.cable import Cable
from retro.serve.serial.served_line import ServedLine
from retro.session.signals import StopRequest
from tests.retro.serve.callers import Caller, SocketCaller, enrol, serving
from tests.support.programs import RETRO, running
from tests.support.terminal import PtyTerminal

INVITATION = "Press Enter to log in."


@pytest.fixture(autouse=True)
def accounts(tmp_path):
    enrol(tmp_path, "Ann", "Bob")


@pytest.mark.posix("POSIX signals")
def test_the_line_waits_again_after_a_log_off_a_crash_and_a_caller_who_just_left(tmp_path):
    with PtyTerminal() as pty, serving(tmp_path, "--line", pty.path, "--idle", 3) as server:
        caller = Caller(pty.master)
        caller.expect(INVITATION, "\r")
        caller.log_in("Ann")
        caller.send("q")
        caller.expect("Goodbye.")

        caller.expect(INVITATION, "\r\n")
        caller.expect("Name: ")
        os.kill(*server.nodes(), signal.SIGKILL)

        caller.expect(INVITATION, "\r")
        caller.log_in("Bob")
        caller.expect(INVITATION, "\r")
        caller.expect("Name: ")
        server.process.terminate()
        caller.expect("The sysop has ended the call.")

        assert server.exit_status() == 0
    waiting, *calls = server.log.splitlines()
    endings = ["logged off", "signal 9", "No key was pressed", "the server stopped"]
    assert waiting == f"Waiting on {pty.path}"
    assert all(ending in call for ending, call in zip(endings, calls, strict=True))


def test_a_line_that_goes_away_is_opened_again(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as far_end:
        far_end.settimeout(60)
        line = f"socket://127.0.0.1:{far_end.getsockname()[1]}"
        with serving(tmp_path, "--line", line, "--baud", 57600) as server:
            for name in ("Ann", "Bob"):
                caller = SocketCaller(far_end.accept()[0])
                caller.expect(INVITATION, "\r")
                caller.log_in(name)
                caller.hang_up()
                server.logs(rf'57600 "{name}" \d+s the carrier has gone')

            server.logs("has closed.*trying again")
            assert server.log.count("Waiting on") >= 2


@pytest.mark.posix("an inherited socket or descriptor")
def test_on_stdio_the_log_stays_off_the_line_and_the_server_ends_with_it(tmp_path):
    near, far = socket.socketpair()
    command = *RETRO, "serve", "--line", "stdio", "--data", tmp_path
    with far, running(*command, stdin=far, stdout=far, stderr=subprocess.PIPE) as server:
        caller = SocketCaller(near)
        caller.expect(INVITATION, "\r")
        caller.log_in("Ann")
        caller.hang_up()

        assert b'"Ann"' in server.communicate(timeout=60)[1]
    assert server.returncode == 0
    assert "Waiting on" not in caller.text


def answer_time(far_end):
    """When a cable takes a call, on the virtual clock. The far end acts at every wait."""
    clock, (near, far) = VirtualClock(), null_modem()
    far.set_dtr(False)

    def wait(seconds, descriptors):
        clock.sleep_until(clock.now() + seconds)
        assert clock.now() < 60, "no call was taken"
        far_end(far, clock.now())

    cable = Cable(ServedLine("COM1", near, clock, wait))
    cable.prepare()
    cable.answer(StopRequest())
    return clock.now()


def test_a_rising_dcd_starts_a_call():
    assert answer_time(lambda far, now: far.set_dtr(now > 10)) == pytest.approx(10, abs=0.2)


def test_neither_noise_nor_its_own_echo_starts_a_call():
    def far_end(far, now):
        far.write(far.read() + (b"\r" if now > 10 else b"\0\xfe"))

    assert answer_time(far_end) == pytest.approx(10, abs=0.2)


@pytest.mark.posix("a pty")
def test_a_line_and_the_listeners_are_served_at_once_and_share_the_places(tmp_path):
    ways = "--telnet", 0, "--rlogin", 0, "--max-callers", 2
    with PtyTerminal() as pty, serving(tmp_path, "--line", pty.path, *ways) as server:
        on_line, by_telnet = Caller(pty.master), server.call()
        by_telnet.log_in("Ann")
        on_line.expect(INVITATION, "\r")
        on_line.log_in("Bob")

        server.rlogin("", "").expect("All lines are busy.")

        on_line.send("q")
        on_line.expect(INVITATION)
        server.rlogin("", "").expect("Name: ")
        on_line.send("\r")
        on_line.expect("All lines are busy.")
        on_line.expect(INVITATION)
