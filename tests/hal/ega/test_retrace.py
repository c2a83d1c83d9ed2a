from itertools import pairwise

import pytest

from hal import Machine
from hal.clock import RealClock
from hal.host import Watcher
from hal.screens.text import read_page

CRTC, ATTRIBUTES, STATUS = 0x3D4, 0x3C0, 0x3DA


def await_retrace(pc):
    while pc.inb(STATUS) & 8:
        pass
    while not pc.inb(STATUS) & 8:
        pass


def set_start(pc, address):
    pc.outw(CRTC, address & 0xFF00 | 0x0C)
    pc.outw(CRTC, address << 8 & 0xFF00 | 0x0D)


def with_a_dot(clock=None):
    pc = Machine(clock=clock)
    pc.interrupt(0x10, ax=0x0010)
    pc.write(0xA0000 + 50, b"\x80")
    return pc


def dot(pc):
    return int(pc.frame().indices[0].argmax())


@pytest.mark.parametrize("clock", [lambda: None, RealClock], ids=["virtual", "real"])
def test_a_smooth_scroll_never_jumps_backwards(clock):
    pc, seen = with_a_dot(clock()), []
    pc.scheduler.attach(Watcher(lambda: seen.append(dot(pc))))

    for x in range(40):
        set_start(pc, x // 8)
        await_retrace(pc)
        pc.outw(ATTRIBUTES, x % 8 << 8 | 0x33)
    pc.wait(0)

    assert {before - after for before, after in pairwise(seen)} == {0, 1}
    assert (seen[0], seen[-1]) == (400, 361)


def test_the_address_shows_at_the_next_retrace_and_counts_as_a_change():
    pc = with_a_dot()
    await_retrace(pc)
    set_start(pc, 1)
    changes = pc.ega.changes

    pc.wait(0.016)
    assert (dot(pc), pc.ega.changes) == (400, changes)
    pc.wait(0.001)
    assert (dot(pc), pc.ega.changes) == (392, changes + 1)


def test_a_host_gets_a_turn_at_the_retrace_within_a_long_wait():
    pc, seen = with_a_dot(), {}
    await_retrace(pc)
    began = pc.now
    pc.scheduler.attach(Watcher(lambda: seen.setdefault(dot(pc), pc.now - began)))
    set_start(pc, 1)
    pc.wait(1)

    assert seen[392] == pytest.approx(1 / 60, abs=0.001)


def test_a_program_that_ignores_the_retrace_sees_its_address_at_once():
    pc = with_a_dot()
    set_start(pc, 1)

    assert dot(pc) == 392


def test_a_text_mirror_shows_the_page_that_the_bios_selects():
    pc = Machine()
    await_retrace(pc)
    pc.write(0xB9000, b"x\x07")
    pc.interrupt(0x10, ax=0x0501)

    assert read_page(pc).rows[0][0] == (ord("x"), 0x07)


def interrupted(clears):
    pc, calls = with_a_dot(), []

    def handler(regs):
        calls.append((pc.now, pc.inb(0x3C2) & 0x80))
        if clears:
            pc.outw(CRTC, 0x0B11)
            pc.outw(CRTC, 0x1B11)
        pc.outb(0x20, 0x20)

    segment, offset = pc.far_pointer(handler)
    pc.write(0x0A * 4, offset.to_bytes(2, "little") + segment.to_bytes(2, "little"))
    pc.outw(CRTC, 0x1B11)
    return pc, calls


def test_irq_2_comes_at_each_retrace():
    pc, calls = interrupted(clears=True)
    pc.wait(1)

    assert len(calls) == 60
    assert all(pending for _, pending in calls)
    assert all(b - a == pytest.approx(1 / 60, rel=0.01) for (a, _), (b, _) in pairwise(calls))


def test_irq_2_comes_while_the_program_polls_for_the_retrace():
    pc, calls = interrupted(clears=True)
    for _ in range(10):
        await_retrace(pc)
    pc.wait(0)

    assert len(calls) == 10


def test_irq_2_comes_only_once_if_nobody_clears_it():
    pc, calls = interrupted(clears=False)
    pc.wait(1)

    assert len(calls) == 1


@pytest.mark.parametrize(
    "stop",
    [
        lambda pc: pc.outw(CRTC, 0x3B11),
        lambda pc: pc.outb(0x21, 0x04),
        lambda pc: pc.interrupt(0x10, ax=3),
    ],
    ids=["disabled", "masked", "mode set"],
)
def test_irq_2_can_be_stopped(stop):
    pc, calls = interrupted(clears=True)
    stop(pc)
    pc.wait(1)

    assert not calls
