from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from hal import Machine
from hal.bios import fonts

CRTC_INDEX, ATTRIBUTES, STATUS = 0x3D4, 0x3C0, 0x3DA


def lit(pc, x, y, height):
    """A cell's dots, as a font holds them."""
    cell = pc.frame().indices[y : y + height, x : x + 8]
    return bytes(int("".join("01"[bool(dot)] for dot in row), 2) for row in cell)


def test_text_is_drawn_in_the_rom_font():
    pc = Machine()
    pc.write(0xB8000 + 24 * 160 + 158, b"g\x07")

    assert lit(pc, 632, 336, 14) == fonts.load(14)[ord("g") * 14 :][:14]


def test_43_lines_use_the_8x8_font_down_to_the_last_row():
    pc = Machine()
    pc.interrupt(0x10, ax=0x1112)
    pc.write(0xB8000 + 42 * 160, b"g\x07")

    assert pc.frame().rgb().shape == (344, 640, 3)
    assert lit(pc, 0, 336, 8) == fonts.load(8)[ord("g") * 8 :][:8]


def test_the_bios_points_at_its_fonts():
    pc = Machine()
    for which, font in (2, fonts.load(14)), (3, fonts.load(8)), (4, fonts.load(8)[1024:]):
        regs = pc.interrupt(0x10, ax=0x1130, bh=which)

        assert pc.read(regs.es * 16 + regs.bp, len(font)) == font


def test_the_cursor_blinks_twice_as_fast_as_text():
    pc = Machine()
    pc.write(0xB8002, b"\xdb\x87")
    seen = []
    for _ in range(64):
        row = pc.frame().indices[11]
        seen.append((bool(row[0]), bool(row[8])))
        pc.wait(1 / 60)

    cursor, text = (sum(a[n] != b[n] for a, b in pairwise(seen)) for n in (0, 1))
    assert (cursor, text) == (7, 3)


def set_attribute(pc, index, value):
    pc.inb(STATUS)
    pc.outw(ATTRIBUTES, value << 8 | index | 0x20)


def full_of_text():
    pc = Machine()
    pc.interrupt(0x10, ah=0x01, cx=0x2000)
    pc.write(0xB8000, bytes(range(251)) * 20)
    return pc, pc.frame().indices


def test_pel_panning_moves_text_to_the_left():
    pc, before = full_of_text()

    set_attribute(pc, 0x13, 3)

    assert (pc.frame().indices[:, :-3] == before[:, 3:]).all()


def test_colour_plane_enable_masks_text_colours():
    pc, before = full_of_text()

    set_attribute(pc, 0x12, 0x05)

    assert (pc.frame().indices == before & 0x05).all()


def test_below_line_compare_text_starts_again_from_the_top():
    pc, before = full_of_text()

    for word in 0x500D, 0x8B18, 0x0F07:  # start at row 1, and split after line 139
        pc.outw(CRTC_INDEX, word)

    assert (pc.frame().indices[:140] == before[14:154]).all()
    assert (pc.frame().indices[140:] == before[:210]).all()


def test_blue_on_black_is_underlined_once_the_underline_is_in_the_cell():
    pc = Machine()
    pc.write(0xB8002, b" \x01 \x02")

    pc.outw(CRTC_INDEX, 0x0D14)

    assert (lit(pc, 8, 0, 14), lit(pc, 16, 0, 14)) == (bytes(13) + b"\xff", bytes(14))


def test_the_counter_wraps_at_the_end_of_the_planes():
    pc = Machine()
    pc.interrupt(0x10, ax=0x0010)
    pc.write(0xAFFFF, b"\x01")
    pc.write(0xA0000, b"\x80")
    pc.outw(CRTC_INDEX, 0xFF0C)
    pc.outw(CRTC_INDEX, 0xFF0D)

    assert list(pc.frame().indices[0, 6:10]) == [0, 15, 15, 0]


@given(
    st.sampled_from([0x01, 0x03, 0x0D, 0x10]),
    st.lists(st.tuples(st.integers(0, 0x18), st.integers(0, 255)), max_size=12),
    st.lists(st.tuples(st.integers(0x10, 0x13), st.integers(0, 255)), max_size=3),
)
def test_any_register_values_give_a_picture_and_a_retrace(mode, crtc, attributes):
    pc = Machine()
    pc.interrupt(0x10, ax=mode)
    pc.interrupt(0x33, ax=1)
    for index, value in crtc:
        pc.outw(CRTC_INDEX, value << 8 | index)
    for index, value in attributes:
        pc.outw(ATTRIBUTES, value << 8 | index | 0x20)

    assert pc.frame().rgb().shape[2] == 3
    assert any(pc.inb(STATUS) & 8 for _ in range(30))
