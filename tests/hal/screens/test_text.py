"""The `ansi` and `ascii` screens, read by pyte and by our own terminal."""

import pyte
import pytest

from games.kit.cards import Generator
from hal import Hangup, Machine, null_modem
from hal.cp437 import CP437
from hal.hosts.mirror import Mirror
from hal.screens.kinds import SCREENS
from hal.screens.terminal import Terminal
from tools.cable import Cable

PYTE_COLOURS = ("black", "blue", "green", "cyan", "red", "magenta", "brown", "white")


def mirrored(screen="ansi", baud=None, **terminal):
    near, far = null_modem(baud)
    pc = Machine()
    return pc, far, Mirror(pc, near, SCREENS[screen], Terminal(**{"charset": "utf8", **terminal}))


def put(pc, row, column, text, attribute=0x07):
    cells = [(CP437.index(character, 1), attribute) for character in text]
    pc.write(0xB8000 + 160 * row + 2 * column, bytes(byte for cell in cells for byte in cell))


def test_random_changes_leave_the_terminal_with_the_same_characters_and_colours():
    pc, far, _ = mirrored(rows=25)
    screen, chance = pyte.Screen(80, 25), Generator(1)
    stream = pyte.ByteStream(screen)
    for _ in range(200):
        text = "".join(CP437[1 + chance.below(254)] for _ in range(1 + chance.below(90)))
        put(pc, chance.below(23), chance.below(80), text, chance.below(128))
        pc.wait(0.02)
        stream.feed(far.read(1 << 20))

    memory = pc.read(0xB8000, 4000)
    for cell in range(24 * 80):
        character, attribute = memory[2 * cell : 2 * cell + 2]
        shown = screen.buffer[cell // 80][cell % 80]
        assert shown.bg.replace("default", "black") == PYTE_COLOURS[attribute >> 4]
        if attribute & 15 != attribute >> 4 and character != 0x20:
            expected = CP437[character], PYTE_COLOURS[attribute & 7], bool(attribute & 8)
            assert (shown.data, shown.fg, shown.bold) == expected


def test_a_terminal_that_wraps_at_once_gets_column_80_without_scrolling():
    pc = Machine()
    cable = Cable(pc).start_mirror("ansi").open_terminal()
    for row in range(25):
        put(pc, row, 0, chr(ord("A") + row) * (80 if row < 24 else 79), 0x1E)
    pc.wait(1)

    assert cable.far_pc.read(0xB8000, 3998) == pc.read(0xB8000, 3998)


def test_a_24_row_terminal_follows_the_cursor_to_row_25():
    pc, far, _ = mirrored()
    put(pc, 24, 0, "C:>")
    pc.interrupt(0x10, ah=2, dh=24, dl=3)
    pc.wait(0.1)
    screen = pyte.Screen(80, 24)
    pyte.ByteStream(screen).feed(far.read())

    assert screen.display[23].startswith("C:>")
    assert (screen.cursor.y, screen.cursor.x, screen.cursor.hidden) == (23, 3, False)


def test_only_changed_cells_are_sent_until_a_repaint_is_asked_for():
    pc, far, _ = mirrored()
    put(pc, 3, 0, "steady")
    pc.wait(0.1)
    far.read()
    pc.wait(5)
    assert far.read() == b""

    put(pc, 5, 0, "new")
    pc.wait(0.1)
    assert b"steady" not in far.read()
    far.write(b"\x0c")
    pc.wait(0.1)
    assert b"steady" in far.read()


def test_a_slow_line_skips_frames_and_never_holds_the_program_up():
    pc, far, _ = mirrored(baud=2400)
    for frame in range(100):
        put(pc, 0, 0, f"{frame % 10}" * 800)
        pc.wait(0.01)
    assert pc.now == pytest.approx(1)

    pc.wait(20)
    assert len(far.read(1 << 20)) < 2 * 900


@pytest.mark.parametrize(
    ("charset", "expected"), [("cp437", b"\x03\xc4>"), ("utf8", "♥─►".encode()), ("ascii", b"H->")]
)
def test_glyphs_suit_the_terminal(charset, expected):
    pc, far, _ = mirrored(charset=charset)
    put(pc, 0, 0, "♥─►")
    pc.wait(0.1)

    assert expected in far.read()


def test_keys_and_clicks_come_back_and_a_long_burst_loses_none():
    pc, far, _ = mirrored()
    far.write(b"x" * 1000 + b"\x1b[A\x1b[<0;11;6M\x1b")

    keys = [pc.interrupt(0x16, ah=0).ax for _ in range(1002)]
    mouse = pc.interrupt(0x33, ax=3)
    assert keys == [0x2D78] * 1000 + [0x4800, 0x011B]
    assert (mouse.bx, mouse.cx // 8, mouse.dx // 8) == (1, 10, 5)


def test_ascii_reprints_the_screen_once_it_has_settled_with_no_control_but_cr_lf():
    pc, far, _ = mirrored("ascii")
    for count in range(10):
        put(pc, 2, 0, f"╔═ count {count}", 0x4E)
        pc.wait(0.05)
    pc.wait(2)

    assert far.read() == b"\r\n\r\n+= count 9"


def test_a_graphics_screen_is_explained_to_a_text_terminal():
    pc, far, _ = mirrored("ascii")
    pc.interrupt(0x10, ax=0x10)
    pc.wait(1)

    assert b"retro term" in far.read()


def test_a_lost_carrier_is_a_hangup():
    pc, far, _ = mirrored()
    far.close()

    with pytest.raises(Hangup):
        pc.wait(1)
