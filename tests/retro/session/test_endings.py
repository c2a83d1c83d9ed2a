"""How a library program ends, whatever it leaves running and whatever lies beside it."""

import subprocess
import sys
from contextlib import suppress

import pytest

from games.kit.call import Call
from games.kit.door import Door
from hal import Hangup, Machine, null_modem
from hal.host import Host
from hal.hosts.terminal import TerminalHost
from retro import Program
from retro.session.connection import Connection
from retro.session.far_end import FarEnd
from retro.session.local import fitted_locally
from tests.support.programs import environment


class Onlooker(Host):
    def __init__(self, pc, each_slice):
        self._pc, self._each_slice = pc, each_slice

    def poll(self):
        assert self._pc.now < 100, "it does not end"
        self._each_slice(self._pc)


def on_a_line(program, near, screen="ansi", each_slice=lambda pc: None, **call):
    """The program's machine, after its end. The clock is virtual."""
    far_end = FarEnd(Connection(near, Call(**call), screen, "cp437"), Machine)
    with suppress(Hangup, SystemExit), far_end.fitted(program, shown_locally=False) as (pc, fitted):
        pc.scheduler.attach(Onlooker(pc, each_slice))
        fitted.connect(pc)
        program.start(pc)
    return pc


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


def test_output_is_drained_after_system_exit():
    def main(pc):
        Door(pc).write("x" * 2000)
        raise SystemExit(3)

    near, far = null_modem(2400)
    on_a_line(Program(main, fossil=True), near)

    assert far.read().count(b"x") == 2000


def test_the_last_screen_is_sent_after_system_exit():
    def main(pc):
        pc.write(0xB8000, b"B\x07y\x07e\x07")
        raise SystemExit(3)

    near, far = null_modem(2400)
    on_a_line(Program(main), near)

    assert b"Bye" in far.read()


def test_the_local_terminal_is_drained_after_system_exit():
    program, connection = Program(print, fossil=True), Connection(None, Call())
    with suppress(SystemExit), fitted_locally(program, connection, 300, Machine) as (pc, _):
        Door(pc).write("Bye")
        raise SystemExit(3)

    assert pc.read(0xB8000, 6)[::2] == b"Bye"


@pytest.mark.parametrize(("typed", "ends_at"), [(b"", 15), (b"\x1b[1;1R", 15), (b"a", 45)])
def test_only_the_callers_own_input_is_activity(typed, ends_at):
    def clock(pc):
        door = Door(pc)
        while True:
            door.write(f"\r{pc.now:.0f}")
            far.write(typed * (pc.now < 30.5))
            pc.wait(1)

    near, far = null_modem()
    pc = on_a_line(Program(clock, fossil=True), near, idle_seconds=5)

    assert pc.now == pytest.approx(ends_at, abs=1)  # the limit, and ten seconds' grace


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

    def run_terminal(pc):
        if not terminals:
            terminals.append(TerminalHost(Machine(far, mouse=False, clock=pc.clock), "cable"))
        terminals[0].pc.wait(0)

    (near, far), terminals = null_modem(38400), []
    pc = on_a_line(Program(main), near, "tiles", run_terminal)

    assert terminals[0].tiles.pictures
    assert pc.now < 6
