"""A host stops the real clock, and with it the program."""

import time

import pytest

from hal import Key, Machine, Quit
from hal.clock import RealClock
from hal.host import Host


class Panel(Host):
    def __init__(self, steps):
        self._steps = steps

    def poll(self):
        next(self._steps, None)

    def longest_sleep(self):
        return 0.001


def test_a_stopped_clock_holds_the_wait_and_its_input():
    pc = Machine(clock=RealClock())

    def steps():
        pc.clock.stop()
        stopped = pc.now
        pc.post(Key.of("a"))
        for _ in range(5):
            yield
        assert pc.now == stopped and pc.keyboard.peek(enhanced=True) is None
        pc.clock.restart()

    pc.scheduler.attach(Panel(steps()))

    assert pc.interrupt(0x16, ah=0).al == ord("a")


def test_a_step_lets_the_program_run_however_slow_the_host_is():
    pc, frames, seen = Machine(clock=RealClock()), [], []

    def steps():
        for _ in range(4):
            pc.clock.stop(after=0.01)
            time.sleep(0.02)
            for _ in range(6):
                yield
            seen.append(len(frames))
        raise Quit

    pc.scheduler.attach(Panel(steps()))
    with pytest.raises(Quit):
        while True:
            frames.append(pc.wait(0.009))

    assert seen == sorted(set(seen)) and len(seen) == 4 and not pc.clock.is_stopped
