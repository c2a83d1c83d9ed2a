import logging
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hal import Key, Machine, Mouse, Quit, null_modem
from hal.registers import WORDS
from tests.support.programs import environment


@pytest.mark.parametrize(
    "misuse",
    [
        lambda pc: pc.outb(0x3C4, 256),
        lambda pc: pc.outb(0x3C4, -1),
        lambda pc: pc.outb(0x10000, 0),
        lambda pc: pc.outw(0x3C4, 0x10000),
        lambda pc: pc.inb(-1),
        lambda pc: pc.write(-1, b"a"),
        lambda pc: pc.read(0, -1),
        lambda pc: pc.copy(0, 0, -1),
        lambda pc: pc.interrupt(256),
        lambda pc: pc.interrupt(0x10, ax=0x10000),
        lambda pc: pc.interrupt(0x10, al=256),
        lambda pc: pc.wait(-1),
        lambda pc: pc.wait(float("nan")),
        lambda pc: pc.post(Key(0x10000)),
        lambda pc: pc.post(Key(0x1E61, 256)),
        lambda pc: Key.of("no such key"),
    ],
)
def test_a_value_that_does_not_fit_is_refused(misuse):
    with pytest.raises(ValueError):
        misuse(Machine())


@pytest.mark.parametrize(
    "misuse",
    [lambda pc: pc.write(0, 5), lambda pc: pc.post("a"), lambda pc: pc.interrupt(0x10, eax=1)],
)
def test_a_thing_of_the_wrong_kind_is_refused(misuse):
    with pytest.raises(TypeError):
        misuse(Machine())


def test_where_nothing_answers_reads_give_ff_and_writes_are_lost():
    pc = Machine()
    pc.outb(0x300, 0)
    pc.write(0xD0000, b"ab")

    assert (pc.inb(0x300), pc.read(0xD0000, 2)) == (0xFF, b"\xff\xff")


@pytest.mark.parametrize("number", [0x10, 0x14, 0x16, 0x33, 0x60])
def test_an_unknown_function_changes_nothing_and_is_logged(number, caplog):
    with caplog.at_level(logging.DEBUG, "hal"):
        regs = Machine().interrupt(number, ax=0x6F00, bx=1, cx=2)

    assert (regs.ax, regs.bx, regs.cx) == (0x6F00, 1, 2)
    assert f"INT {number:02X}h" in caplog.text


words = st.one_of(st.integers(0, 0xFFFF), st.sampled_from([0, 1, 0xFF, 0x100, 0x8000, 0xFFFF]))
functions = st.one_of(
    st.tuples(
        st.just(0x10),
        st.builds(int.__or__, st.sampled_from(range(0, 0x1400, 256)), st.integers(0, 255)),
    ),
    st.tuples(st.just(0x10), st.sampled_from([1, 0x0D, 0x10, 0x1100, 0x1110, 0x1121, 0x1303])),
    st.tuples(st.just(0x33), st.integers(0, 0x24)),
    st.tuples(st.just(0x14), st.integers(0x0300, 0x07FF) | st.integers(0x0F00, 0x1BFF)),
    st.tuples(st.just(0x1A), st.integers(0, 0x04FF)),
)


@settings(max_examples=150)
@given(st.lists(st.tuples(functions, st.lists(words, min_size=8, max_size=8)), max_size=8))
def test_no_register_values_crash_a_driver(calls):
    pc = Machine(null_modem()[0])
    for (number, ax), others in calls:
        given = dict(zip(WORDS, [ax, *others], strict=True))
        if number == 0x10:
            given["cx"] &= 0x1FF  # a count of characters, and only slow when large
        try:
            regs = pc.interrupt(number, **given)
        except Quit:
            assert (number, ax >> 8) == (0x14, 0x17)
            return
        pc.post(Mouse(*others[:2], others[2] & 7))
        pc.wait(0)

        assert all(0 <= getattr(regs, name) <= 0xFFFF for name in WORDS)
    assert pc.frame().rgb().ndim == 3


def test_a_machine_on_a_line_loads_nothing_heavy():
    program = """
import socket, sys
from hal import Machine, open_line
ours, theirs = socket.socketpair()
pc = Machine(open_line(f"fd:{ours.fileno()}"))
pc.interrupt(0x14, ah=4), pc.interrupt(0x14, ah=1), pc.interrupt(0x10, ax=0x0E07), pc.wait(0)
print([name for name in ("numpy", "pygame", "serial", "unicorn") if name in sys.modules])
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], env=environment(), text=True)

    assert loaded.strip() == "[]"


def test_a_wrong_wait_or_mouse_position_is_named_at_once():
    with pytest.raises(TypeError, match="number of seconds"):
        Machine().wait("1")
    with pytest.raises(ValueError, match="x, y and buttons"):
        Machine().post(Mouse(float("inf"), 0))
