"""DOS-style busy loops must let time pass: by sleeping, not by spinning."""

import pytest

from hal import Key, Machine, Mouse, null_modem
from hal.clock import RealClock

STATUS, RETRACE = 0x3DA, 0x08


def polls_until(condition, most=100_000):
    for count in range(most):
        if condition():
            return count
    pytest.fail("the loop would never end")


def ticks(pc):
    return pc.interrupt(0x1A, ah=0).dx


IDLE_POLLS = {
    "keyboard": lambda pc: pc.interrupt(0x16, ah=0x01),
    "shift flags": lambda pc: pc.interrupt(0x16, ah=0x02),
    "shift flags in memory": lambda pc: pc.read(0x417, 1),
    "key buffer in memory": lambda pc: pc.read(0x41A, 4),
    "mouse position": lambda pc: pc.interrupt(0x33, ax=0x03),
    "mouse presses": lambda pc: pc.interrupt(0x33, ax=0x05),
    "mouse releases": lambda pc: pc.interrupt(0x33, ax=0x06),
    "mouse motion": lambda pc: pc.interrupt(0x33, ax=0x0B),
    "ticks": ticks,
    "ticks in memory": lambda pc: pc.read(0x46C, 4),
    "the whole data area": lambda pc: pc.read(0x400, 256),
    "calendar": lambda pc: pc.interrupt(0x1A, ah=0x02),
    "retrace": lambda pc: pc.inb(STATUS),
    **{
        f"FOSSIL {function:02X}h": lambda pc, ah=function: pc.interrupt(
            0x14, ah=ah, al=1, cx=1, es=0x5000
        )
        for function in (0x03, 0x0C, 0x0D, 0x10, 0x18, 0x1B)
    },
}


@pytest.mark.parametrize("name", IDLE_POLLS)
def test_a_second_of_polling_is_about_a_thousand_polls_at_most(name):
    pc = Machine(null_modem()[0])

    assert polls_until(lambda: (IDLE_POLLS[name](pc), pc.now >= 1)[1]) < 1200


@pytest.mark.parametrize("name", IDLE_POLLS)
def test_on_the_real_clock_the_time_goes_to_sleeping(name, monkeypatch):
    time = [0.0]  # a clock that moves only in its sleeps, so a spinning loop never ends
    monkeypatch.setattr(RealClock, "now", lambda clock: time[-1])
    monkeypatch.setattr(RealClock, "sleep_until", lambda clock, moment, *_: time.append(moment))
    pc = Machine(null_modem()[0], clock=RealClock())

    assert polls_until(lambda: (IDLE_POLLS[name](pc), pc.now >= 1)[1]) < 1200


def test_one_poll_takes_no_time():
    pc = Machine(null_modem()[0])
    for name in "keyboard", "mouse position", "ticks", "retrace", "FOSSIL 03h":
        IDLE_POLLS[name](pc)

    assert pc.now == 0


@pytest.mark.parametrize(("mode", "hertz"), [(0x10, 60.03), (0x0D, 60.38)])
def test_counting_retraces_gives_the_frame_rate(mode, hertz):
    pc = Machine()
    pc.interrupt(0x10, ax=mode)
    moments = []
    for _ in range(61):
        polls_until(lambda: not pc.inb(STATUS) & RETRACE)
        polls_until(lambda: pc.inb(STATUS) & RETRACE)
        moments.append(pc.now)

    assert 60 / (moments[-1] - moments[0]) == pytest.approx(hertz, abs=0.5)


def test_waiting_out_snow_before_each_character_is_quick():
    pc = Machine()
    for cell in range(2000):
        polls_until(lambda: not pc.inb(STATUS) & 1)
        polls_until(lambda: pc.inb(STATUS) & 1)
        pc.write(0xB8000 + 2 * cell, b"a")

    assert pc.now < 0.1


def test_drawing_until_the_retrace_ends():
    pc = Machine()

    polls_until(lambda: (pc.write(0xB8000, b"a"), pc.inb(STATUS) & RETRACE)[1])

    assert 0 < pc.now < 1 / 60


@pytest.mark.parametrize(
    "work", [lambda pc: pc.outb(0x61, pc.inb(0x61) ^ 2), lambda pc: pc.interrupt(0x14, ah=0x0B)]
)
@pytest.mark.parametrize("clock", [lambda: None, RealClock])
def test_working_until_the_tick_changes_ends(work, clock):
    pc = Machine(clock=clock())
    first = ticks(pc)

    polls_until(lambda: (work(pc), ticks(pc) != first)[1], most=10_000_000)

    assert pc.now > 0.05


def test_a_delay_by_the_refresh_bit_is_15_microseconds_a_toggle():
    pc = Machine()
    for toggle in range(1000):
        polls_until(lambda toggle=toggle: bool(pc.inb(0x61) & 0x10) != toggle % 2)

    assert pc.now == pytest.approx(0.015085, rel=0.01)


def test_a_delay_by_counter_2_ends_when_its_output_rises():
    pc = Machine()
    for port, value in (0x61, 1), (0x43, 0xB0), (0x42, 0x9C), (0x42, 0x2E):
        pc.outb(port, value)

    polls_until(lambda: pc.inb(0x61) & 0x20)

    assert pc.now == pytest.approx(0.01, rel=0.01)


def test_a_handler_can_wait_on_the_timer_too():
    pc, toggles = Machine(), []

    def handler(regs):
        first = pc.inb(0x61)
        toggles.append(polls_until(lambda: pc.inb(0x61) != first))

    segment, offset = pc.far_pointer(handler)
    pc.interrupt(0x14, ah=0x16, al=1, es=segment, dx=offset)
    pc.wait(1)

    assert len(toggles) == 18


def test_a_delay_by_latching_counter_0_ends():
    pc = Machine()

    def count():
        pc.outb(0x43, 0)
        return pc.inb(0x40) | pc.inb(0x40) << 8

    polls_until(lambda: 0 < count() < 0x8000)

    assert pc.now == pytest.approx(0x4000 / 1_193_182, rel=0.02)


def test_a_polling_program_sees_every_click_and_key_of_a_burst_in_order():
    pc = Machine()
    pc.post(Mouse(8, 0, 1), Mouse(8, 0), Key.of("a"), Mouse(16, 0, 2), Mouse(16, 0), Key.of("b"))
    seen, buttons = [], 0
    while pc.now < 1:
        mouse = pc.interrupt(0x33, ax=0x03)
        if mouse.bx != buttons:
            seen.append(buttons := mouse.bx)
        if not pc.interrupt(0x16, ah=0x01).zero:
            seen.append(chr(pc.interrupt(0x16, ah=0x00).al))

    assert seen == [1, 0, "a", 2, 0, "b"]


def test_a_loop_that_sets_the_speaker_as_it_polls_the_keyboard_still_sleeps():
    pc = Machine()
    for _ in range(101):
        pc.interrupt(0x16, ah=0x01)
        pc.outb(0x61, pc.inb(0x61) & 0xFC)

    assert pc.now == pytest.approx(100 * 0.01)


@pytest.mark.parametrize("name", [*sorted(set(IDLE_POLLS) - {"retrace"}), 0x60, 0x64, 0x3FD])
def test_a_loop_that_draws_between_its_polls_does_not_sleep(name):
    pc = Machine(null_modem()[0])
    for count in range(200):
        IDLE_POLLS[name](pc) if name in IDLE_POLLS else pc.inb(name)
        pc.write(0xB8000, bytes([count]))

    assert pc.now < 0.01
