"""Hooks, the 8259 and the tick, as a DOS programmer would use them."""

import io
import struct
from itertools import pairwise

import pytest

from hal import Key, Machine, Quit, Registers
from hal.bios.vectors import entry
from hal.clock import RealClock
from hal.host import Watcher
from hal.hosts.journal import Playback, Recorder, read_journal
from hal.scheduler import POLL_SLICE

TICK = 65536 / 1_193_182
IRET = 0xCF


def vector(pc, number):
    offset, segment = struct.unpack("<HH", pc.read(4 * number, 4))
    return segment * 16 + offset


def ticks(pc):
    return int.from_bytes(pc.read(0x46C, 4), "little")


def plot(pc):
    pc.write(0xB8000, b"a")


def program_counter_0(pc, control, count):
    for port, value in (0x43, control), (0x40, count & 0xFF), (0x40, count >> 8):
        pc.outb(port, value)


def test_every_vector_leads_to_an_iret_in_rom():
    pc = Machine()
    for number in set(range(256)) - {0x1F, 0x43}:  # those two point at fonts
        code = pc.read(vector(pc, number), 3)
        assert code[0] == IRET or code == bytes([0xCD, number, IRET])


@pytest.mark.parametrize("mouse", [True, False])
def test_the_mouse_is_found_by_its_vector(mouse):
    pc = Machine(mouse=mouse)

    assert (pc.read(vector(pc, 0x33), 1)[0] != IRET) == mouse


def test_a_far_pointer_in_the_table_is_called_and_can_chain_by_a_spare_vector():
    pc = Machine()
    pc.copy(0x60 * 4, 0x12 * 4, 4)
    segment, offset = pc.far_pointer(lambda regs: setattr(regs, "ax", pc.interrupt(0x60).ax - 1))
    pc.write(0x12 * 4, struct.pack("<HH", offset, segment))

    assert pc.interrupt(0x12).ax == 639


def test_hooks_chain_in_order_and_can_be_taken_out():
    pc, calls = Machine(), []
    bios = pc.hook(0x12, lambda regs: (calls.append("first"), bios(regs)))
    first = pc.hook(0x12, lambda regs: (calls.append("second"), first(regs)))
    assert pc.interrupt(0x12).ax == 640
    pc.hook(0x12, bios)

    assert pc.interrupt(0x12).ax == 640
    assert calls == ["second", "first"]


def test_a_program_that_uses_address_0_as_a_buffer_keeps_its_bios():
    pc = Machine()
    pc.write(0, b"x" * 1024)
    pc.wait(1)

    assert (pc.interrupt(0x12).ax, ticks(pc)) == (640, 18)


def test_int_8_follows_counter_0_and_the_bios_calls_int_1c():
    pc, fast, slow = Machine(), [], []

    def every_fourth_goes_on(regs):
        fast.append(pc.now)
        pc.outb(0x20, 0x20) if len(fast) % 4 else bios(regs)

    bios = pc.hook(0x08, every_fourth_goes_on)
    pc.hook(0x1C, slow.append)
    program_counter_0(pc, 0x36, 0x4000)
    pc.wait(1)

    assert fast == pytest.approx([n * TICK / 4 for n in range(1, 73)], abs=2e-5)
    assert len(slow) == ticks(pc) == 18


@pytest.mark.parametrize("control", [0x30, 0x38], ids=["mode 0", "mode 4"])
def test_a_one_shot_interrupts_once(control):
    pc, calls = Machine(), []
    pc.hook(0x1C, lambda regs: calls.append(pc.now))
    program_counter_0(pc, control, 11932)
    pc.wait(1)

    assert calls == pytest.approx([0.01], abs=1e-4)


def test_without_an_eoi_the_tick_and_the_keyboard_stop():
    pc, calls = Machine(), []
    pc.hook(0x08, calls.append)
    pc.wait(1)
    pc.post(Key.of("a"))
    pc.wait(1)
    assert len(calls) == 1 and pc.interrupt(0x16, ah=1).zero

    pc.hook(0x08, lambda regs: pc.outb(0x20, 0x20))
    pc.outb(0x20, 0x20)

    assert pc.interrupt(0x16, ah=0).al == ord("a")


def test_masked_irqs_are_remembered_once_and_served_by_priority():
    pc, order = Machine(), []
    for number in 0x0C, 0x09, 0x08:
        pc.hook(number, lambda regs, n=number: (order.append(n), pc.outb(0x20, 0x20)))
    pc.outb(0x21, 0xFF)
    pc.outb(0x3FC, 0x08)
    pc.outb(0x3F9, 0x02)
    pc.post(Key.of("a"))
    pc.wait(1)
    assert order == []

    pc.outb(0x21, 0x00)

    assert order == [0x08, 0x09, 0x0C]


def test_an_exception_in_a_handler_does_not_stop_the_tick():
    pc = Machine()
    bios = pc.hook(0x1C, lambda regs: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        pc.wait(1)
    pc.hook(0x1C, bios)
    pc.wait(1)

    assert ticks(pc) == 19


@pytest.fixture
def slow_host(monkeypatch):
    """A real clock that moves in its sleeps, and by what the test adds."""
    time = [0.0]
    monkeypatch.setattr(RealClock, "now", lambda clock: time[0])
    monkeypatch.setattr(
        RealClock, "sleep_until", lambda clock, at, *_: time.__setitem__(0, max(time[0], at))
    )
    return time


def test_ticks_come_evenly_while_a_program_draws(slow_host):
    pc, calls = Machine(clock=RealClock()), []
    pc.hook(0x1C, lambda regs: calls.append(pc.now))
    while pc.now < 1:
        plot(pc)
        slow_host[0] += 0.0003

    assert len(calls) == 18
    assert all(b - a == pytest.approx(TICK, abs=0.001) for a, b in pairwise(calls))


def test_a_handler_that_is_slower_than_the_tick_still_lets_a_wait_end():
    pc = Machine()
    pc.hook(0x1C, lambda regs: pc.wait(0.2))
    pc.wait(1)

    assert 1 <= pc.now < 1.5


@pytest.mark.parametrize("number", [0x1C, 0x09])
def test_a_loop_that_draws_until_a_handler_sets_a_flag_ends(number):
    pc, flag = Machine(), []
    pc.hook(number, flag.append)
    pc.post(Key.of("a"))

    assert any(plot(pc) or flag for _ in range(100_000))
    assert pc.now < 0.06


def passes_until_a_key(pc):
    passes = 0
    while pc.interrupt(0x16, ah=1).zero:
        plot(pc)
        passes += 1
    return passes


def test_a_loop_that_draws_as_it_polls_the_keyboard_never_sleeps(slow_host):
    pc = Machine(clock=RealClock())
    for _ in range(1000):
        pc.interrupt(0x16, ah=1)
        plot(pc)

    assert pc.now == 0


def test_such_a_loop_replays_to_the_same_pass():
    pc, file = Machine(), io.BytesIO()
    Recorder(file, pc, {}, from_line=False)
    pc.scheduler.call_at(0.035, lambda: pc.post(Key.of("a")))
    passes = passes_until_a_key(pc)

    pc = Machine(clock=RealClock())
    Playback(pc, read_journal(io.BytesIO(file.getvalue())).entries)

    assert passes_until_a_key(pc) == passes > 1000


def test_a_version_1_journal_replays_such_a_loop_at_its_old_pace():
    journal = (
        b'{"format":"retro-hal journal","version":1,"start":{}}\n{"at":0.995,"key":[7777,0]}\n'
    )
    pc = Machine()
    Playback(pc, read_journal(io.BytesIO(journal)).entries)

    assert passes_until_a_key(pc) == 1 / POLL_SLICE


def test_when_a_program_ends_its_hooks_are_not_called_and_the_chips_are_put_back():
    pc, calls = Machine(), []
    for number in 0x08, 0x09, 0x0C, 0x16, 0x1C:
        pc.hook(number, calls.append)
    program_counter_0(pc, 0x34, 100)
    pc.outb(0x21, 0xFF)
    pc.scheduler.end_program()
    pc.post(Key.of("a"))
    pc.wait(1)

    assert (calls, ticks(pc), pc.interrupt(0x16, ah=0).al) == ([], 18, ord("a"))


def test_int_15_waits_for_microseconds():
    pc = Machine()

    assert not pc.interrupt(0x15, ah=0x86, cx=0x0F, dx=0x4240).carry
    assert pc.now == 1


def test_a_loop_that_reads_int_15s_event_flag_ends_on_time():
    pc = Machine()
    pc.interrupt(0x15, ax=0x8300, dx=20_000, es=0x5000, bx=2)

    assert any(pc.read(0x50002, 1) == b"\x80" for _ in range(100_000))
    assert pc.now == pytest.approx(0.02, abs=0.001)


class NotingCpu:
    interrupts_enabled = True

    def __init__(self):
        self.calls = []

    def seconds_run(self):
        return 0

    def end_slice(self):
        pass

    def call(self, pointer, regs, as_interrupt):
        self.calls.append((pointer, as_interrupt))
        if len(self.calls) == 3:
            raise Quit


def test_a_blocking_call_runs_the_cpus_tick_routine():
    pc, cpu = Machine(), NotingCpu()
    pc.bus.set_vector(0x1C, 0x1234, 0x10)
    segment, offset = entry(0x16)
    with pytest.raises(Quit), pc.joined_by(cpu):
        pc.routines.at(segment * 16 + offset)(Registers(ah=0))

    assert cpu.calls == [((0x1234, 0x10), True)] * 3


def test_with_interrupts_off_the_irq_waits_for_the_cpu_to_take_it():
    pc, cpu = Machine(), NotingCpu()
    cpu.interrupts_enabled = False
    pc.bus.set_vector(0x08, 0x1234, 0x10)
    with pc.joined_by(cpu):
        pc.wait(1)

    assert pc.now == pytest.approx(65536 / 1_193_182)
    assert (cpu.calls, pc.pic.pending, pc.pic.acknowledge(), pc.pic.pending) == ([], 0, 8, None)


def test_a_fast_counter_behind_the_mask_wakes_nobody():
    pc, turns = Machine(), []
    pc.outb(0x21, 0x01)
    program_counter_0(pc, 0x34, 1000)
    pc.scheduler.attach(Watcher(lambda: turns.append(pc.now)))
    pc.wait(1)

    assert len(turns) < 20


def test_a_routine_too_many_is_refused_and_changes_no_vector():
    pc, called = Machine(), []
    for number in range(0xFFFF):
        pc.hook(0x60, lambda regs, number=number: called.append(number))

    with pytest.raises(ValueError, match="65,535 routines"):
        pc.hook(0x60, lambda regs: None)
    pc.interrupt(0x60)
    assert called == [0xFFFE]


@pytest.mark.parametrize("stop", [(0x43, 0x30), (0x40, 0xFF)], ids=["control word", "half a count"])
def test_a_counter_that_is_stopped_keeps_its_count(stop):
    pc = Machine()
    program_counter_0(pc, 0x30, 50_000)
    pc.wait(10_000.5 / 1_193_182)
    pc.outb(*stop)
    pc.wait(0.01)

    assert pc.inb(0x40) | pc.inb(0x40) << 8 == 40_000


def test_the_8042_gives_its_input_port_and_keeps_its_memory_and_the_a20_bit():
    pc = Machine()

    def ask(command):
        pc.outb(0x64, command)
        assert pc.inb(0x64) & 1
        return pc.inb(0x60)

    pc.outb(0x64, 0x65)
    pc.outb(0x60, 0x5A)
    pc.outb(0x64, 0xDD)

    assert (ask(0xC0) & 0x80, ask(0x25), ask(0xD0) & 2, ask(0xE0) & 0xFC) == (0x80, 0x5A, 0, 0)
