"""The real-time clock and the second 8259, against the MC146818's data sheet and the AT's BIOS."""

import pytest

from hal import Machine


def read(pc, index):
    pc.outb(0x70, index)
    return pc.inb(0x71)


def write(pc, index, *values):
    for at, value in enumerate(values, index):
        pc.outw(0x70, value << 8 | at)


def listening(pc, reads_flags=True, ends=(0xA0, 0x20)):
    """The moment and register C of each IRQ 8."""
    heard = []

    def handler(regs):
        heard.append((pc.now, read(pc, 0x0C) if reads_flags else None))
        for port in ends:
            pc.outb(port, 0x20)

    pc.hook(0x70, handler)
    pc.outb(0xA1, pc.inb(0xA1) & ~1)
    return heard


@pytest.mark.parametrize(("rate", "hertz"), [(15, 2), (10, 64), (6, 1024), (1, 256), (0, 0)])
def test_the_periodic_interrupt_comes_at_its_rate(rate, hertz):
    pc = Machine()
    heard = listening(pc)
    write(pc, 0x0A, 0x20 | rate, 0x42)
    pc.wait(1)

    assert len(heard) == hertz and all(flags & 0xC0 == 0xC0 for _, flags in heard)


@pytest.mark.parametrize("handler", [{"reads_flags": False}, {"ends": [0x20]}, {"ends": [0xA0]}])
def test_there_is_no_second_interrupt_without_register_c_and_both_eois(handler):
    pc = Machine()
    heard = listening(pc, **handler)
    write(pc, 0x0B, 0x42)
    pc.wait(0.1)

    assert len(heard) == 1


@pytest.mark.parametrize(("port", "bit"), [(0x21, 4), (0xA1, 1)])
def test_either_mask_holds_irq_8_back(port, bit):
    pc = Machine()
    heard = listening(pc)
    pc.outb(port, pc.inb(port) | bit)
    write(pc, 0x0B, 0x42)
    pc.wait(0.1)

    assert not heard and pc.inb(0xA0) == 1


def test_the_update_interrupt_and_an_alarm_for_any_minute():
    pc = Machine()
    heard = listening(pc)
    write(pc, 0, 0, 0x02, 0, 0xFF, 0, 0xFF)
    write(pc, 0x0A, 0x20, 0x32)
    read(pc, 0x0C)
    pc.wait(3.5)

    assert [(round(at, 3), flags & 0x30) for at, flags in heard] == [(1, 16), (2, 48), (3, 16)]


def test_update_in_progress_is_set_just_before_the_second_changes():
    pc = Machine()
    while not read(pc, 0x0A) & 0x80:
        pass
    assert pc.now == pytest.approx(0.998, abs=0.001)
    while read(pc, 0x0A) & 0x80:
        pass

    assert read(pc, 0) == 1


def test_a_time_that_is_set_stands_while_set_is_high_and_then_runs_on():
    pc = Machine()
    write(pc, 0x0B, 0x84)  # binary, 12 hours
    write(pc, 0, 59, 0, 59, 0, 0x80 | 11, 0, 1, 28, 2, 92)
    pc.wait(5)
    write(pc, 0x0B, 0x04)
    pc.wait(1)

    assert [read(pc, index) for index in (0, 2, 4, 7, 8, 9)] == [0, 0, 12, 29, 2, 92]


def test_the_memory_keeps_bytes_and_starts_with_a_right_checksum():
    pc = Machine()
    write(pc, 0x38, 0x5A)
    total = sum(read(pc, index) for index in range(0x10, 0x2E))

    assert (read(pc, 0xB8), read(pc, 0x2E) << 8 | read(pc, 0x2F)) == (0x5A, total)


def test_the_bios_sets_the_clock_and_one_alarm_which_calls_int_4ah():
    pc, rings = Machine(), []
    pc.hook(0x4A, lambda regs: rings.append(round(pc.now)))
    pc.interrupt(0x1A, ah=5, cx=0x1999, dx=0x1231)
    pc.interrupt(0x1A, ah=3, cx=0x2359, dx=0x5800)
    refused = [pc.interrupt(0x1A, ah=6, dh=1).carry for _ in range(2)]
    pc.wait(10.5)
    date, time = pc.interrupt(0x1A, ah=4), pc.interrupt(0x1A, ah=2)
    pc.interrupt(0x1A, ah=7)

    assert (refused, rings) == ([False, True], [3])
    assert (date.cx, date.dx, time.cx, time.dh) == (0x2000, 0x0101, 0, 8)
    assert not pc.interrupt(0x1A, ah=6).carry
