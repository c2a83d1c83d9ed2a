"""The registers' meanings are from Ralf Brown's Ports List and Interrupt List."""

import pytest

from hal.conformance.probe.equipment import ProbedHardware
from hal.conformance.probe.guard import why_not
from hal.conformance.probe.reasons import Reason
from hal.conformance.vectors import parse

PUT_BACK = (("wait", 0),)
ON_COM2 = ProbedHardware(0x2F8, has_scratch=True, mouse_as_found=PUT_BACK, com1_as_found=PUT_BACK)
BARE_XT = ProbedHardware(0x3F8, has_scratch=False, mouse_as_found=(), com1_as_found=())


def reason(ops, equipment=ON_COM2, **fields):
    refusal = why_not(parse({"name": "harmless", "ops": ops, **fields}), equipment)
    return refusal and refusal[0]


def indexed(port, index, value=0):
    return [["out", port, index], ["out", port + 1, value]]


def call(number, **registers):
    return [["int", number, registers, {}]]


@pytest.mark.parametrize(
    ("port", "harmless"),
    [
        (0x3D4, [0x08, 0x09, 0x0A, 0x0B, 0x0C, 0x0D, 0x0E, 0x0F, 0x13, 0x14, 0x18]),
        (0x3C4, [2, 3, 4]),
        (0x3CE, [0, 1, 2, 3, 4, 5, 6, 7, 8]),
        (0x3B4, []),
        (0x3D0, []),  # a CGA's CRTC answers here too
    ],
)
def test_only_registers_that_leave_the_sync_alone_are_written(port, harmless):
    verdicts = {index: reason(indexed(port, index)) for index in range(256)}

    assert verdicts == dict.fromkeys(range(256), Reason.MONITOR) | dict.fromkeys(harmless)


def test_only_an_egas_colour_modes_are_set():
    modes = [mode for mode in range(256) if not reason(call(0x10, al=mode))]

    assert modes == [keep | mode for keep in (0, 0x80) for mode in (*range(7), 0x0D, 0x0E, 0x10)]


@pytest.mark.parametrize(
    ("expected", "ops"),
    [
        (Reason.MONITOR, [["out", 0x3C2, 0xA7]]),
        (Reason.MONITOR, [["out", 0x3D5, 0]]),
        (Reason.MONITOR, [["out", 0x3D4, 0x0C], *call(0x10, ax=3), ["out", 0x3D5, 0]]),
        (Reason.MONITOR, [["out", 0x3D4, 0x0C], ["wait", 1], ["out", 0x3D5, 0]]),
        (Reason.MONITOR, [["out", 0x3CE, 0x08], ["out", 0x3D5, 0]]),
        (Reason.MONITOR, call(0x10, ah=0xF1)),
        (Reason.MONITOR, call(0x10, ax=0x4F02, bx=0x105)),
        (Reason.MONITOR, call(0x10, ax=0x1200, bl=0x30)),
        (Reason.MONITOR, call(0x10, ax=0x1110, bh=0)),
        (Reason.MEMORY, [["write", 0x488, "00"]]),  # the EGA's switches
        (Reason.MEMORY, call(0x10, ah=2, bh=0x1C)),  # the same, as the cursor of page 1Ch
        (Reason.MEMORY, [["copy", 0x4A8, 0x50000, 4]]),  # the pointer to the modes' timings
        (Reason.MEMORY, [["write", 0x30, "00000000"]]),
        (Reason.MEMORY, [["write", 0x5FFFF, "0000"]]),
        (Reason.MEMORY, [["read", 0xFFFFF, "0000"]]),
        (Reason.MEMORY, [["copy", 0x50000, 0x100000, 1]]),
        (Reason.MEMORY, call(0x10, ah=0x1B)),
        (Reason.OWN_PORT, [["out", 0x2FB, 0x80]]),
        (Reason.OWN_PORT, [["in", 0x2F8, 0, 0]]),
        (Reason.OWN_PORT, call(0x14, dx=1)),
        (Reason.OWN_PORT, [["out", 0x20, 0x11]]),
        (Reason.OWN_PORT, [["out", 0x20, 0x0C]]),
        (Reason.OWN_PORT, [["far-write", "00"]]),
        (Reason.TIMER, [["out", 0x43, 0x54]]),
        (Reason.TIMER, [["out", 0x41, 0]]),
        (Reason.TIMER, [["out", 0x43, 0x36]]),
        (Reason.KEYS, [["out", 0x64, 0xFE]]),
        (Reason.KEYS, [["out", 0x64, 0xD2], ["out", 0x60, 0x53]]),
        (Reason.KEYS, [["out", 0x60, 0xF5]]),
        (Reason.HANDLER, call(0x33, ax=0x0C, cx=1, es=0x5000)),
        (Reason.HANDLER, call(0x33, ax=0x0C, routine=1)),
        (Reason.UNKNOWN, call(0x13, ax=0x0301, dx=0x80)),
        (Reason.UNKNOWN, call(0x21, ah=0x41)),
        (Reason.UNKNOWN, [["out", 0x1F7, 0x30]]),
        (Reason.UNKNOWN, [["out", 0x71, 0]]),
        (Reason.CALENDAR, call(0x1A, ah=5)),
        (Reason.INPUT, [["key", "a"]]),
        (Reason.SENSES, [["pitch", 440]]),
        (Reason.TOO_LARGE, [["read", 0xA0000, "00" * 0x10000]]),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_case_is_judged_by_its_ops_wherever_they_stand(expected, ops):
    assert reason([*call(0x10, ax=0x10), *ops, ["read", 0xA0000, "00"]]) is expected


@pytest.mark.parametrize(
    ("expected", "ops"),
    [
        (Reason.OWN_PORT, [["out", 0x3FF, 0]]),
        (Reason.NO_MOUSE, call(0x33)),
        (Reason.NO_SCRATCH, [["write", 0x50000, "00"]]),
        (Reason.NO_SCRATCH, call(0x10, ah=0x1B, es=0x5000)),
    ],
)
def test_what_runs_depends_on_the_pc(expected, ops):
    assert (reason(ops), reason(ops, BARE_XT)) == (None, expected)


def test_a_frame_cannot_be_seen():
    assert reason(call(0x10), shape=[350, 640, 3], rgb_sha256="00" * 32) is Reason.SENSES
