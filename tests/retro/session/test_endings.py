"""How a library program ends, whatever it leaves running and whatever lies beside it."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from games.kit.door import Door
from hal.clock import VirtualClock
from retro import Program
from retro.session.connection import StandIn
from retro.session.start import play
from retro.testing import start
from retro.testing.plans import plan_for
from tests.support.programs import environment


@pytest.mark.parametrize("name", ["fonts", "games"])
def test_a_module_of_the_scripts_own_hides_none_of_ours(tmp_path, name):
    (tmp_path / f"{name}.py").write_text("WORD = 'mine'")
    (tmp_path / "script.py").write_text(
        f"import {name}\nfrom retro import run\nfrom games.kit.door import Door\n"
        f"run(lambda pc: Door(pc).write({name}.WORD), fossil=True)"
    )
    command = sys.executable, tmp_path / "script.py", "--line", "stdio", "--screen", "ascii"
    result = subprocess.run(command, env=environment(), input="", capture_output=True, text=True)

    assert (result.stdout, result.stderr) == ("mine", "")


def leaves_after(text):
    def main(pc):
        Door(pc).write(text)
        raise SystemExit(3)

    return Program(main, fossil=True)


def test_output_is_drained_after_system_exit():
    with start(leaves_after("x" * 2000), "--baud", 2400) as game:
        assert (game.wait_for_exit(), game.sent.count(b"x")) == (3, 2000)


def test_the_last_screen_is_sent_after_system_exit():
    def main(pc):
        pc.write(0xB8000, b"B\x07y\x07e\x07")
        raise SystemExit(3)

    with start(main, "--baud", 2400, "--screen", "ansi") as game:
        assert (game.wait_for_exit(), game.text) == (3, "Bye")


def test_the_local_terminal_is_paced_and_drained_after_system_exit():
    plan = plan_for([leaves_after("Bye" * 20), "--baud", 300], Path())
    machines = []
    with pytest.raises(SystemExit):
        play(replace(plan, stand_in=StandIn(machines.append, VirtualClock())))

    assert machines[0].read(0xB8000, 120)[::2] == b"Bye" * 20
    assert machines[0].now == pytest.approx(2, abs=0.2)


@pytest.mark.parametrize(
    ("typed", "ends_at"),
    [
        (b"", 15),
        (b"\x1b[1;1R", 15),
        (b"\x1b[?1;0c", 15),
        (b"a", 45),
        (b"\x1b[A", 45),
        (b"\x1b", 45),
    ],
)
@pytest.mark.parametrize("size", [1, 9], ids=["a byte at a time", "whole"])
def test_only_the_callers_own_input_is_activity(typed, ends_at, size):
    def clock(pc):
        while True:
            for at in range(0, len(typed) * (pc.now < 30.5), size):
                pc.scheduler.note_input(typed[at : at + size])
            pc.wait(1)

    with start(Program(clock, fossil=True), "--screen", "ascii", "--idle", 5) as game:
        game.wait_for_exit(99)

    assert game.pc.now == pytest.approx(ends_at, abs=1)  # the limit, and ten seconds' grace


@pytest.mark.parametrize("from_ticks", [True, False], ids=["a tick routine", "a tone left on"])
def test_a_program_that_leaves_the_speaker_playing_still_ends(from_ticks):
    def main(pc):
        def next_note(regs=None):
            pc.outb(0x43, 0xB6)
            pc.outb(0x42, 0)
            pc.outb(0x42, 5 + round(pc.now * 18) % 7)
            pc.outb(0x61, 3)

        next_note()
        segment, offset = pc.far_pointer(next_note)
        pc.interrupt(0x14, ah=0x16, al=from_ticks, es=segment, dx=offset)
        pc.wait(3)

    with start(main, "--screen", "tiles", "--baud", 38400) as game:
        assert game.wait_for_exit(6) == 0 and game.sound(3).any()


@pytest.mark.parametrize("status", [0, 1])
def test_what_a_full_screen_program_prints_as_it_ends_is_not_wiped(status):
    def main(pc):
        pc.interrupt(0x10, ah=1, cx=0x2000)  # no cursor
        pc.interrupt(0x16, ah=0)
        for letter in b"No DATA.DAT\r\n":
            pc.interrupt(0x10, ah=0x0E, al=letter)
        raise SystemExit(status)

    with start(main, "--screen", "ansi") as game:
        game.press("x")

        assert (game.wait_for_exit(), game.text) == (status, "No DATA.DAT")
