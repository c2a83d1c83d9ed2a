import struct

import pytest

from hal import Machine
from hal.bios import fonts

BUFFER = 0x50000


def follow(pc, address):
    offset, segment = struct.unpack("<HH", pc.read(address, 4))
    return segment * 16 + offset


def with_save_pointer(entry, data):
    """A machine whose save pointer table is in RAM, with one entry that leads to `data`."""
    pc = Machine()
    pc.write(BUFFER, pc.read(follow(pc, 0x4A8), 28))
    pc.write(BUFFER + 4 * entry, struct.pack("<HH", 0, 0x5100))
    pc.write(0x51000, data)
    pc.write(0x4A8, struct.pack("<HH", 0, 0x5000))
    return pc


def test_the_rom_is_an_option_rom_that_adds_up():
    pc = Machine()
    rom = pc.read(0xC0000, 512 * pc.read(0xC0002, 1)[0])

    assert (rom[:2], sum(rom) % 256) == (b"\x55\xaa", 0)


def test_the_cga_font_is_where_the_pc_has_it():
    assert Machine().read(0xFFA6E, 1024) == fonts.load(8)[:1024]


@pytest.mark.parametrize("mode", [0x11, 0x12, 0x13])
def test_a_vga_mode_changes_nothing_and_is_reported_once(mode, caplog):
    pc = Machine()
    pc.write(0xB8000, b"x")
    pc.interrupt(0x10, ax=mode)
    pc.interrupt(0x10, ax=mode | 0x80)

    assert (pc.interrupt(0x10, ah=0x0F).al, pc.read(0xB8000, 1)) == (3, b"x")
    assert pc.video.refused_modes == [mode]
    (record,) = caplog.records
    assert record.levelname == "WARNING"
    assert f"mode {mode:02X}h needs a VGA" in record.message


def test_the_save_area_keeps_the_palette_and_the_border():
    pc = with_save_pointer(1, bytes(256))
    pc.interrupt(0x10, ax=0x0010)
    pc.interrupt(0x10, ax=0x1000, bl=2, bh=0x2A)
    pc.interrupt(0x10, ax=0x1001, bh=0x09)

    assert pc.read(0x51000, 17).hex() == "00012a030405140738393a3b3c3d3e3f09"


def test_a_mode_set_reads_the_programs_own_parameter_table():
    first = Machine()
    table = bytearray(first.read(follow(first, follow(first, 0x4A8)), 23 * 64))
    table[0x12 * 64 + 0x23] = 0x04  # palette register 0 of mode 10h
    pc = with_save_pointer(0, table)
    pc.interrupt(0x10, ax=0x0010)

    assert list(pc.frame().rgb()[0, 0]) == [0xAA, 0, 0]


@pytest.mark.parametrize(("mode", "rows"), [(3, 35), (2, 25)])
def test_a_text_font_override_applies_to_the_modes_that_it_lists(mode, rows):
    record = struct.pack("<BBHHHHB", 10, 0, 1, 0x20, 0, 0x5200, 0xFF) + b"\x03\xff"
    pc = with_save_pointer(2, record)
    pc.write(0x52000, b"\xff" * 10)
    pc.interrupt(0x10, ax=mode)

    assert pc.interrupt(0x10, ax=0x1130).dl == rows - 1
    assert pc.frame().indices[0].all() == (mode == 3)


def test_a_graphics_font_override_sets_the_vector_and_the_rows():
    pc = with_save_pointer(3, struct.pack("<BHHH", 43, 8, 0x10, 0x5200) + b"\x10\xff")
    pc.interrupt(0x10, ax=0x0010)
    regs = pc.interrupt(0x10, ax=0x1130, bh=1)

    assert (regs.es, regs.bp, regs.cx, regs.dl) == (0x5200, 0x10, 8, 42)


def test_with_the_switches_of_a_cga_monitor_text_has_200_lines():
    pc = Machine()
    pc.write(0x488, b"\x08")
    pc.interrupt(0x10, ax=3)

    assert pc.frame().indices.shape == (200, 640)


@pytest.mark.parametrize(
    ("mode", "call", "colour"),
    [
        (0x03, {"ax": 0x1001, "bh": 0x24}, (0xFF, 0, 0)),
        (0x0D, {"ax": 0x1001, "bh": 0x11}, (0x55, 0x55, 0xFF)),
        (0x04, {"ah": 0x0B, "bl": 2}, (0, 0xAA, 0)),
    ],
)
def test_the_frame_carries_the_border_colour(mode, call, colour):
    pc = Machine()
    pc.interrupt(0x10, ax=mode)
    assert pc.frame().border == (0, 0, 0)
    changes = pc.ega.changes

    pc.interrupt(0x10, **call)

    assert pc.frame().border == colour
    assert pc.ega.changes != changes


@pytest.mark.parametrize("mode", [4, 5, 6])
@pytest.mark.parametrize("character", [0x41, 0xE1])
def test_a_character_in_a_cga_mode_can_be_read_back(mode, character):
    pc = Machine()
    pc.interrupt(0x10, ax=mode)
    pc.interrupt(0x10, ah=0x02, dh=24, dl=39)
    pc.interrupt(0x10, ah=0x09, al=character, bl=1, cx=1)

    assert pc.interrupt(0x10, ah=0x08).al == character


def test_mode_0f_is_black_grey_and_white_and_has_its_status_at_3ba():
    pc = Machine()
    assert pc.inb(0x3BA) == 0xFF
    pc.interrupt(0x10, ax=0x000F)
    for x, colour in enumerate([0, 1, 5]):
        pc.interrupt(0x10, ah=0x0C, al=colour, cx=x)

    assert pc.frame().rgb()[0, :3].tobytes().hex() == "000000aaaaaaffffff"
    assert {pc.inb(0x3BA) & 8 for _ in range(20)} == {0, 8}


def test_the_register_interface_reverts_to_the_defaults():
    pc = Machine()
    pc.interrupt(0x10, ax=0x0010)
    pc.interrupt(0x10, ah=0xF1, dx=0x10, bl=8, bh=0x0F)
    pc.write(BUFFER, bytes([3, 1, 0x02, 0, 6]))
    pc.interrupt(0x10, ah=0xF7, dx=0x08, es=0x5000)

    pc.interrupt(0x10, ah=0xF6)
    pc.write(0xA0000, b"\xff")

    assert list(pc.frame().indices[0, :8]) == [2] * 8


def test_without_a_mouse_driver_there_is_no_register_interface():
    assert Machine(mouse=False).interrupt(0x10, ah=0xFA).bx == 0
    assert Machine().interrupt(0x10, ah=0xFA).bx != 0
