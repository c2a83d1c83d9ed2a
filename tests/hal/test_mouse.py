import pytest
from hypothesis import given
from hypothesis import strategies as st

from hal import Machine, Mouse

TEXT = 0xB8000


def showing(mode):
    pc = Machine()
    pc.interrupt(0x10, ax=mode)
    pc.interrupt(0x33, ax=0x00)
    pc.interrupt(0x33, ax=0x01)
    pc.post(Mouse(0, 0))
    pc.wait(0)
    return pc


def test_without_a_mouse_reset_answers_zero():
    assert Machine(mouse=False).interrupt(0x33, ax=0x00).ax == 0


def test_the_graphics_pointer_is_in_the_frame_and_not_in_the_planes():
    pc = showing(0x10)

    assert pc.frame().indices[:16, :16].any()
    assert not pc.frame(pointer=False).indices.any()
    assert not any(pc.read(0xA0000, 28_000))


def test_a_look_without_the_text_pointer_changes_nothing():
    pc = showing(0x03)
    changes = pc.ega.changes

    assert not pc.frame(pointer=False).indices[:11, :8].any()
    assert pc.read(TEXT, 2) == b" \x70"
    assert pc.ega.changes == changes


def test_a_look_without_the_text_pointer_keeps_what_was_written_under_it():
    pc = showing(0x03)
    pc.write(TEXT, b"x")

    pc.frame(pointer=False)
    pc.interrupt(0x33, ax=0x02)

    assert pc.read(TEXT, 2) == b"x\x07"


def test_a_handler_may_call_the_driver_and_wait():
    pc, seen = showing(0x10), []

    def handler(regs):
        pc.interrupt(0x33, ax=0x02)
        pc.wait(0.01)
        seen.append((regs.cx, pc.interrupt(0x33, ax=0x03).cx))

    segment, offset = pc.far_pointer(handler)
    pc.interrupt(0x33, ax=0x0C, cx=0x02, es=segment, dx=offset)
    pc.post(Mouse(5, 5, 1), Mouse(5, 5), Mouse(9, 9, 1))
    pc.wait(1)

    assert seen == [(5, 5), (9, 9)]


def test_a_pixel_of_a_320_dot_mode_is_two_units():
    pc = showing(0x0D)
    pc.post(Mouse(319, 199))
    pc.wait(0)
    regs = pc.interrupt(0x33, ax=0x03)

    assert (regs.cx, regs.dx) == (638, 199)


def after(pc, *event):
    pc.post(Mouse(*event))
    pc.wait(0)
    regs = pc.interrupt(0x33, ax=0x03)
    return regs.cx, regs.dx


@pytest.mark.parametrize("calls", [[(0x10, 0x1112), (0x33, 0)], [(0x33, 0), (0x10, 0x1112)]])
def test_the_mouse_reaches_the_last_of_43_rows(calls):
    pc = Machine()
    for number, ax in calls:
        pc.interrupt(number, ax=ax)

    assert after(pc, 0, 343) == (0, 336)


def test_a_new_font_leaves_a_range_that_the_program_set():
    pc = showing(0x03)
    pc.interrupt(0x33, ax=0x08, cx=0, dx=80)
    pc.interrupt(0x10, ax=0x1112)

    assert after(pc, 0, 343) == (0, 80)


@pytest.mark.parametrize(
    ("mode", "right", "bottom", "last"), [(0x10, 639, 349, 1279), (0x0D, 319, 199, 1278)]
)
def test_a_wide_range_is_spread_over_the_window(mode, right, bottom, last):
    pc = showing(mode)
    pc.interrupt(0x33, ax=0x07, cx=0, dx=1279)
    pc.interrupt(0x33, ax=0x08, cx=-500 & 0xFFFF, dx=999)

    assert after(pc, right, bottom) == (last, 999)
    assert after(pc, 0, 0) == (0, -500 & 0xFFFF)
    assert after(pc, right // 2, 50)[0] == pytest.approx(last / 2, abs=3)
    assert pc.mouse.pointer[1:] == (right // 2, 50)


def test_in_a_range_a_little_too_tall_the_pointer_is_at_the_position_reported():
    pc = showing(0x10)
    pc.interrupt(0x33, ax=0x08, cx=0, dx=479)

    assert after(pc, 10, 100) == pc.mouse.pointer[1:]


def steering():
    pc = showing(0x10)
    pc.interrupt(0x33, ax=0x02)
    assert not pc.mouse.wants_motion
    pc.interrupt(0x33, ax=0x0B)
    assert pc.mouse.wants_motion
    return pc


def test_motion_goes_on_beyond_the_edges_and_around_16_bits():
    pc = steering()
    for step in range(1, 100):
        after(pc, step * 1000 & 0xFFFF, -step * 10 & 0xFFFF)
        regs = pc.interrupt(0x33, ax=0x0B)

        assert (regs.cx, regs.dx) == (1000, -20 & 0xFFFF)


def test_from_beyond_the_edge_the_pointer_turns_back_at_once():
    pc = steering()

    assert after(pc, 5000, 0) == (639, 0)
    assert after(pc, 4990, 0) == (629, 0)


def test_showing_the_pointer_puts_it_back_under_the_hand():
    pc = steering()
    after(pc, 5000, 0)
    pc.interrupt(0x33, ax=0x01)

    assert not pc.mouse.wants_motion
    assert after(pc, 20, 30) == (20, 30)


def test_a_program_that_keeps_recentring_the_pointer_gets_motion():
    pc, seen = Machine(), []
    pc.interrupt(0x10, ax=0x0010)
    for step in range(1, 200):
        pc.interrupt(0x33, ax=0x04, cx=320, dx=100)
        seen.append(after(pc, 7 * step, 0))

    assert pc.mouse.wants_motion
    assert set(seen[3:]) == {(327, 100)}


def test_a_saved_state_brings_back_the_pointer_and_the_handler():
    pc, seen = showing(0x10), []
    segment, offset = pc.far_pointer(lambda regs: seen.append(regs.cx))
    pc.interrupt(0x33, ax=0x0C, cx=0x01, es=segment, dx=offset)
    pc.write(0x51000, bytes(range(64)))
    pc.interrupt(0x33, ax=0x09, bx=-2 & 0xFFFF, cx=3, es=0x5100)
    before, size = pc.mouse.pointer, pc.interrupt(0x33, ax=0x15).bx
    pc.write(0x50000 + size, b"end")
    pc.interrupt(0x33, ax=0x16, bx=size, es=0x5000)
    pc.interrupt(0x33, ax=0x00)

    pc.interrupt(0x33, ax=0x17, bx=size, es=0x5000)

    assert (pc.mouse.pointer, pc.read(0x50000 + size, 3)) == (before, b"end")
    after(pc, 9, 9)
    assert seen == [9]


@given(st.sampled_from([0x03, 0x04, 0x10]), st.integers(0, 140), st.binary(min_size=1, max_size=40))
def test_a_damaged_state_does_no_harm(mode, place, damage):
    pc = showing(mode)
    pc.interrupt(0x33, ax=0x16, es=0x5000)
    pc.write(0x50000 + place, damage)
    pc.interrupt(0x33, ax=0x17, es=0x5000)
    after(pc, 5, 5, 1)
    pc.frame()
    pc.interrupt(0x33, ax=0x16, es=0x5000)

    pc.interrupt(0x33, ax=0x00)
    assert after(pc, 0, 0) == (0, 0)


def test_a_disabled_driver_ignores_the_mouse():
    pc = showing(0x10)

    assert pc.interrupt(0x33, ax=0x1F).ax == 0x1F
    assert after(pc, 50, 50) == (0, 0)
    pc.interrupt(0x33, ax=0x20)
    assert after(pc, 60, 60) == (60, 60)


@pytest.mark.parametrize(("mode", "colour"), [(0x04, 3), (0x06, 1), (0x0F, 5)])
def test_with_few_planes_the_pointer_inverts_within_the_modes_colours(mode, colour):
    pc = showing(mode)
    pc.interrupt(0x10, ah=0x0B, bh=1, bl=0)
    pc.interrupt(0x10, ah=0x0C, al=colour, cx=0, dx=0)
    lit = list(pc.frame(pointer=False).rgb()[0, 0])
    pc.write(0x50000, b"\xff" * 64)
    pc.interrupt(0x33, ax=0x09, es=0x5000)

    assert pc.frame().rgb()[0, :2].tolist() == [[0, 0, 0], lit]


def test_a_driver_of_version_8_tells_of_its_cursor_its_modes_and_its_profiles():
    pc = Machine()
    pc.interrupt(0x33, ax=0x0A, bx=0, cx=0x1234, dx=0x5678)
    masks, profile = pc.interrupt(0x33, ax=0x27), pc.interrupt(0x33, ax=0x2D, bx=3)
    version, text_cursor = pc.interrupt(0x33, ax=0x6D), pc.interrupt(0x33, ax=0x25).ah >> 4

    assert (masks.ax, masks.bx, profile.ax, pc.interrupt(0x33, ax=0x2C).bx) == (
        0x1234,
        0x5678,
        0,
        3,
    )
    assert pc.read(profile.es * 16 + profile.si, 16) == b"Unaccelerated   "
    assert pc.read(version.es * 16 + version.di, 2) == b"\x08\x05"
    assert pc.interrupt(0x33, ax=0x2D, bx=5).ax == 0xFFFE
    assert pc.interrupt(0x33, ax=0x33).cx == 0x154
    assert pc.interrupt(0x33, ax=0x28, cx=pc.interrupt(0x33, ax=0x29, cx=0x0E).cx).cl == 0
    assert pc.interrupt(0x10, ah=0x0F).al == 0x10
    assert (text_cursor, pc.interrupt(0x33, ax=0x25).ah >> 4) == (0, 2)


def test_an_alternate_handler_takes_the_clicks_that_are_made_with_its_key():
    pc, calls = Machine(), []
    for function, mask in ((0x0C, 0x02), (0x18, 0x42)):
        es, dx = pc.far_pointer(lambda regs, it=function: calls.append((it, regs.ax)))
        pc.interrupt(0x33, ax=function, cx=mask, es=es, dx=dx)
    for flags in (0x04, 0):
        pc.write(0x417, bytes([flags]))
        pc.post(Mouse(9, 9), Mouse(9, 9, 1), Mouse(9, 9))
        pc.wait(0.2)
    found = pc.interrupt(0x33, ax=0x19, cx=0x42)

    assert calls == [(0x18, 0x42), (0x0C, 0x02)]
    assert (found.cx, found.bx, found.dx) == (0x42, es, dx)
