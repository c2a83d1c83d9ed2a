"""On a bare machine, a wait that can never end fails, and any other is left alone."""

import math
import threading

import pytest

from hal import Key, Machine, endless_wait, null_modem
from hal.host import Watcher

WAITS = {
    "key": lambda pc: pc.interrupt(0x16, ah=0),
    "for ever": lambda pc: pc.wait(math.inf, or_input=True),
    "byte": lambda pc: pc.interrupt(0x14, ah=0x02),
    "FOSSIL's key": lambda pc: pc.interrupt(0x14, ah=0x0E),
}


@pytest.fixture(autouse=True)
def no_other_threads(monkeypatch):
    others = threading.active_count() - 1
    count = threading.active_count
    monkeypatch.setattr(threading, "active_count", lambda: count() - others)


@pytest.mark.parametrize("has_cable", [False, True])
@pytest.mark.parametrize("wait", WAITS)
def test_it_fails_at_once_and_shows_the_screen(wait, has_cable):
    pc = Machine(null_modem()[0] if has_cable else None)
    pc.hook(0x09, pc.hook(0x09, print))
    pc.console.feed(b"Your name?")

    with pytest.raises(TimeoutError, match=r"nothing can end this wait.*\nYour name\?$"):
        WAITS[wait](pc)
    assert pc.now < 5


def by_alarm(pc, press):
    pc.scheduler.call_at(100, press)


def by_hook(pc, press):
    pc.hook(0x1C, lambda regs: pc.now > 100 and press())


def by_host(pc, press):
    pc.scheduler.attach(Watcher(lambda: pc.now > 100 and press()))


def by_thread(pc, press):
    threading.Timer(0.05, press).start()


@pytest.mark.parametrize("supply", [by_alarm, by_hook, by_host, by_thread])
def test_a_key_that_may_still_come_is_waited_for(supply):
    pc = Machine()
    supply(pc, lambda: pc.post(Key.of("k")))

    assert pc.interrupt(0x16, ah=0).al == ord("k")


def test_a_slow_cable_is_waited_for():
    near, far = null_modem(300)
    pc, other = Machine(near), Machine(far)
    other.buffers.send(b"x" * 300)
    pc.buffers.send(b"y" * 600)

    assert all(pc.interrupt(0x14, ah=0x02).al == ord("x") for _ in range(300))
    pc.interrupt(0x14, ah=0x08)
    assert pc.now == pytest.approx(20, abs=0.1)


def test_a_hook_that_never_gives_the_key_fails_in_the_end(monkeypatch):
    monkeypatch.setattr(endless_wait, "_MOST_SECONDS", 60)
    monkeypatch.setattr(endless_wait, "_MOST_REAL_SECONDS", 0)
    pc = Machine()
    pc.hook(0x1C, lambda regs: None)

    with pytest.raises(TimeoutError, match="nothing has ended this wait in 6"):
        pc.interrupt(0x16, ah=0)
