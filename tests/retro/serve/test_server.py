"""The server in this process, with real processes for its callers."""

import io
import os
import select
import signal
import socket
from contextlib import contextmanager
from multiprocessing import active_children

import pytest

from hal.clock import RealClock
from retro.serve.line_call import LineCall
from retro.serve.plug import Claim
from retro.serve.server.guesses import FREE_GUESSES
from retro.serve.server.log import Log
from retro.serve.server.server import HASHES_AT_ONCE, Server
from retro.serve.settings import Origin, ServeSettings
from tests.retro.serve.callers import MENU, PASSWORD, SocketCaller, enrol, trust
from tests.support.programs import eventually


class HurriedClock(RealClock):
    skipped = 0

    def now(self):
        return super().now() + self.skipped


class Board(Server):
    def __init__(self, terms):
        self.output, self.callers = io.StringIO(), []
        clock = HurriedClock()
        super().__init__(terms, Log(self.output, clock), clock)

    def call(self, **wishes):
        near, far = socket.socketpair()
        self.connect(far, Origin("127.0.0.1"), LineCall(**wishes))
        caller = SocketCaller(near)
        caller.pump = lambda: (self.wait(0.01), SocketCaller.pump(caller, 0))
        self.callers.append(caller)
        return caller

    def settle(self):
        eventually(lambda: self.wait() or not self.processes)
        return self.output.getvalue()


@contextmanager
def server(folder, **terms):
    enrol(folder, "Ann")
    board = Board(ServeSettings(folder, **terms))
    try:
        yield board
    finally:
        board.close()
        for caller in board.callers:
            caller.hang_up()


def test_a_call_ends_when_its_time_is_up(tmp_path):
    with server(tmp_path, minutes=0.02) as board:
        board.call().expect("Your time is up.")

        assert "Your time is up." in board.settle()


@pytest.mark.posix("POSIX signals")
def test_a_process_that_hangs_is_killed(tmp_path):
    with server(tmp_path) as board:
        board.call().expect("Name: ")
        (process,) = active_children()
        os.kill(process.pid, signal.SIGSTOP)

        board.clock.skipped += 200
        board.wait()
        board.clock.skipped += 10

        assert "overran its time limit" in board.settle()


@pytest.mark.posix("POSIX signals")
def test_passwords_are_hashed_a_few_at_a_time_and_a_dead_process_gives_up_its_turn(tmp_path):
    with server(tmp_path) as board:
        callers = []
        for _ in range(HASHES_AT_ONCE + 1):
            callers.append(board.call())
            callers[-1].expect("Name: ", "Ann\r")
            callers[-1].expect("Password: ")
        *first, last = callers
        for caller in first:
            caller.send(f"{PASSWORD}\r")
        # They have asked for their turns, and are frozen before they get them.
        channels = [
            descriptor for node in board.processes[:-1] for descriptor in node.descriptors()
        ]
        eventually(lambda: len(select.select(channels, [], [], 0)[0]) == len(first))
        frozen = sorted(active_children(), key=lambda child: int(child.name.split("-")[1]))[:-1]
        for process in frozen:
            os.kill(process.pid, signal.SIGSTOP)

        last.send(f"{PASSWORD}\r")
        for _ in range(100):
            last.pump()
        assert MENU not in last.text

        for process in frozen:
            process.kill()
        last.expect(MENU)


def test_calling_again_buys_no_faster_guesses_and_the_owner_still_gets_in(tmp_path):
    with server(tmp_path) as board:
        for _ in range(FREE_GUESSES // 2):
            caller = board.call()
            caller.expect("Name: ", "Ann\rguess 1\rguess 2\r")
        for caller in board.callers:
            caller.expect("not the password")
            caller.expect("not the password")

        board.clock.skipped -= 1000  # However slow this machine is, the next try is not yet due.
        caller = board.call()
        caller.expect("Name: ", f"Ann\r{PASSWORD}\r")
        caller.expect("Please wait")
        assert MENU not in caller.text

        # The server does not hold the wait against the caller, though it is past every limit.
        for process in board.processes[:-1]:
            process.dismiss("", board.clock.now())
        board.clock.skipped += 1000 + 1000
        caller.expect(MENU)


def test_guesses_at_a_secret_are_slowed_whatever_the_name_but_a_boards_callers_are_not(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("retro.serve.server.guesses.FREE_GUESSES", 2)
    monkeypatch.setattr("retro.serve.server.guesses.SLOWED_SECONDS", 500)
    trust(tmp_path, "North", "the right one")
    with server(tmp_path, most_per_address=3) as board:
        board.call(claim=Claim("Bob", "a first guess")).expect("not known")
        for name in ("Ann", "Cleo", "Dan"):  # They take up none of their address's places either.
            board.call(claim=Claim(name, "the right one")).expect(MENU)
        board.call(claim=Claim("Eve", "a second guess")).expect("not known")

        caller = board.call(claim=Claim("Fay", "the right one"))

        caller.expect("Please wait")
        board.clock.skipped += 500
        caller.expect(MENU)


def test_a_guest_plays_at_once_and_leaves_nothing(tmp_path):
    (tmp_path / "ROBOPEN.ANS").write_text("The sysop's own art")
    with server(tmp_path, guests=True) as board:
        before = set(tmp_path.iterdir())
        caller = board.call(is_guest=True, program="rob")
        caller.expect("The sysop's own art")
        caller.expect("any key", " ")
        caller.expect("Welcome, Guest.", "p1\rrq")
        caller.expect("Goodbye.")

        assert '"(guest)"' in board.settle()
        assert set(tmp_path.iterdir()) == before and not any(tmp_path.rglob("ROB.DAT"))


def test_a_wish_to_be_a_guest_is_nothing_without_the_option(tmp_path):
    with server(tmp_path) as board:
        board.call(is_guest=True, program="rob").expect("Name: ")
