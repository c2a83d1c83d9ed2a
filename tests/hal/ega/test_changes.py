"""A scan-out that makes only the changed lines again, and the boxes that hosts then redraw."""

import random

import numpy as np
import pytest

from hal import Machine
from hal.ega import crtc
from hal.ega.changes import changed_boxes
from hal.ega.scanout import addresses, scan_out
from tests.hal.ega import slow_scanout

SIZE_REGISTERS = crtc.HORIZONTAL_DISPLAY_END, crtc.OVERFLOW, crtc.VERTICAL_DISPLAY_END


def change_something(ega, chance):
    shown = int(chance.choice(addresses(ega).ravel()))
    match chance.randrange(10):
        case 0:
            index = chance.choice([n for n in range(0x19) if n not in SIZE_REGISTERS])
            ega.crtc.registers[index] = chance.randrange(chance.choice([16, 256]))
        case 1:
            ega.attributes.registers[chance.choice([0x10, 0x12, 0x13])] = chance.randrange(16)
        case 2:
            ega.sequencer.registers[3] = chance.randrange(16)
        case 3:
            ega.graphics.registers[5] ^= 0x20
        case 4:
            ega.crtc.set_address(crtc.CURSOR_LOCATION, shown // 2)
        case 5:
            ega.planes[2][:] = chance.randbytes(0x10000)
        case _:
            chance.choice(ega.planes)[shown] = chance.randrange(256)


@pytest.mark.parametrize("mode", [0x01, 0x03, 0x04, 0x06, 0x07, 0x0D, 0x10])
def test_after_any_changes_the_picture_is_that_of_the_slow_scan_out(mode):
    pc, chance = Machine(), random.Random(mode)
    pc.interrupt(0x10, ax=mode)
    ega = pc.ega
    for plane in ega.planes:
        plane[:] = chance.randbytes(0x10000)
    ega.crtc.registers[crtc.HORIZONTAL_DISPLAY_END] = 10  # a small picture keeps the test quick
    ega.crtc.set_scan_line(crtc.VERTICAL_DISPLAY_END, 29)
    for _ in range(200):
        change_something(ega, chance)
        lit = chance.random() < 0.8, chance.random() < 0.8

        assert scan_out(ega, *lit).indices.tolist() == slow_scanout.scan_out(ega, *lit)


def test_drawing_on_a_frame_leaves_the_next_one_alone():
    pc = Machine()
    pc.interrupt(0x10, ax=0x10)
    pc.frame().indices[:] = 5

    assert not pc.frame().indices.any()


def test_changes_far_apart_get_a_box_each_and_a_new_palette_gets_the_whole_frame():
    pc = Machine()
    pc.interrupt(0x10, ax=0x10)
    before = pc.frame()
    for x, y in (3, 10), (40, 12), (600, 300):
        pc.interrupt(0x10, ax=0x0C01, cx=x, dx=y)
    drawn = pc.frame()
    pc.interrupt(0x10, ax=0x1000, bx=0x3F01)

    assert changed_boxes(drawn, drawn) == []
    assert changed_boxes(before, drawn) == [np.s_[10:13, 3:41], np.s_[300:301, 600:601]]
    assert changed_boxes(drawn, pc.frame()) == changed_boxes(None, drawn) == [np.s_[0:350, 0:640]]
