"""The console beside ANSI.SYS's habits, and beside pyte where a VT does the same."""

import pyte
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hal import Machine

TEXT_MEMORY = 0xB8000
PYTE_COLOURS = ["black", "blue", "green", "cyan", "red", "magenta", "brown", "white"]  # PC order


class Shown:
    def __init__(self, data):
        self.pc = Machine()
        self.replies = self.pc.console.feed(data)
        memory = self.pc.read(TEXT_MEMORY, 4000)
        self.rows = [memory[at : at + 160 : 2].rstrip() for at in range(0, 4000, 160)]
        self.attributes = memory[1::2]
        regs = self.pc.interrupt(0x10, ah=0x03)
        self.cursor = regs.dh, regs.dl


def test_clearing_the_screen_homes_the_cursor_and_paints_the_background():
    shown = Shown(b"\x1b[9;9Hold\x1b[44m\x1b[2J")

    assert (shown.cursor, set(shown.rows), set(shown.attributes)) == ((0, 0), {b""}, {0x17})


def test_column_80_wraps_at_once_so_a_full_line_and_cr_lf_skip_a_row():
    assert Shown(b"x" * 80).cursor == (1, 0)
    assert Shown(b"x" * 80 + b"\r\ny").rows[:3] == [b"x" * 80, b"", b"y"]


def test_with_wrapping_off_the_last_column_is_written_over():
    assert Shown(b"\x1b[?7l" + b"x" * 85 + b"y").rows[:2] == [b"x" * 79 + b"y", b""]


@pytest.mark.parametrize(
    ("parameters", "attribute"),
    [
        (b"", 0x07),
        (b"1", 0x0F),
        (b"33", 0x06),
        (b"1;33", 0x0E),
        (b"31;44", 0x14),
        (b"36;41", 0x43),
        (b"5", 0x87),
        (b"7", 0x70),
        (b"8;42", 0x22),
        (b"1;5;31;0", 0x07),
        (b"1;22;32;39", 0x07),
        (b"91", 0x0C),
        (b"38;5;1;44", 0x17),
        (b"48;2;5;1;7;32", 0x02),
        (b"31;4:3", 0x04),
    ],
)
def test_a_rendition_gives_the_pcs_attribute(parameters, attribute):
    assert Shown(b"\x1b[" + parameters + b"mx").attributes[0] == attribute


@pytest.mark.parametrize(
    ("mode", "bright"), [(b"", False), (b"\x1b[?33h", True), (b"\x1b[?33h\x1bc", False)]
)
def test_blink_is_a_bright_background_only_in_ice_mode(mode, bright):
    paper = Shown(mode + b"\x1b[5;44m ").pc.frame().rgb()[0, 0]

    assert list(paper) == ([0x55, 0x55, 0xFF] if bright else [0, 0, 0xAA])


def test_save_and_restore_keep_the_position_and_not_the_colour():
    shown = Shown(b"\x1b[1;3H\x1b[s\x1b[9;9H\x1b[31m\x1b[ux")

    assert (shown.rows[0], shown.attributes[2]) == (b"  x", 0x04)


def test_a_form_feed_clears_the_screen_and_homes_the_cursor():
    assert Shown(b"one\r\ntwo\x0cx").rows[:2] == [b"x", b""]


def test_suits_and_high_bytes_each_fill_one_cell():
    glyphs = b"\x03\x04\x05\x06\x9b\xdb\xffx"

    assert Shown(glyphs).rows[0] == glyphs


def test_tab_backspace_and_nul_draw_nothing():
    assert Shown(b"\bab\b\0c\td").rows[0] == b"ac      d"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (b"\x1b[3;7H\x1b[6n", b"\x1b[3;7R"),
        (b"\x1b[255;255H\x1b[6n", b"\x1b[25;80R"),
        (b"\x1b[H\xc3\xa9\x1b[6n", b"\x1b[1;3R"),
        (b"\x1b[255n", b"\x1b[25;80R"),
        (b"\x1b[5n", b"\x1b[0n"),
        (b"\x1b[c", b"\x1b[?1;0c"),
        (b"\x1b[0n\x1b[?1;0c\x1b[3;7R", b""),  # or an echo would go round for ever
    ],
)
def test_questions_are_answered_and_answers_are_not(question, answer):
    assert Shown(question).replies == answer


def test_clearing_the_scrollback_leaves_the_screen():
    assert Shown(b"kept\x1b[3J\x1b[3K").rows[0] == b"kept"


def test_a_scrolling_region_below_the_screen_is_ignored():
    assert Shown(b"\x1b[99;200r\x1b[25Ha\r\nb").rows[23:] == [b"a", b"b"]


def test_lines_are_not_inserted_above_the_scrolling_region():
    assert Shown(b"title\x1b[5;9r\x1b[L").rows[0] == b"title"


def sequences(form, *ranges):
    return st.tuples(*(st.integers(*limits) for limits in ranges)).map(lambda values: form % values)


PLACES = sequences(b"\x1b[%d;%dH", (0, 30), (0, 70))
# Text starts at a known column and stops short of the margin, where the two differ.
WORDS = st.tuples(PLACES, st.sampled_from([b"word", b"\xc9\xcd\xbb", b"a\r\nb"])).map(b"".join)
COLOURED = st.tuples(sequences(b"\x1b[0;3%d;4%dm", (0, 7), (0, 7)), WORDS).map(b"".join)
EDITS = st.one_of(
    *(sequences(b"\x1b[%d" + bytes([final]), (0, 30)) for final in b"ABCDEFGd@PX"),
    sequences(b"\x1b[%dK", (0, 2)),
    sequences(b"\x1b[%dJ", (0, 1)),
    sequences(b"\x1b[%dL\r", (1, 30)),  # a VT also goes to the first column
    sequences(b"\x1b[%dM\r", (1, 30)),
    st.sampled_from([b"\r\n", b"\x1bD", b"\x1bM", b"\x1b[25H\n", b"\x1b[2J\x1b[H"]),
)
FULL_SCREEN = b"".join(b"\x1b[%dH%s" % (row, (b"%02d-" % row) * 26) for row in range(1, 26))


@settings(max_examples=80)
@given(st.lists(WORDS | PLACES | EDITS, max_size=12))
def test_moves_and_edits_leave_the_same_text_as_in_pyte(steps):
    screen = pyte.Screen(80, 25)
    stream = pyte.Stream(screen)
    for step in [FULL_SCREEN, *steps]:
        stream.feed(step.decode("cp437"))
        rows = screen.display  # this also makes the rows, and pyte moves only those that exist

    shown = Shown(FULL_SCREEN + b"".join(steps))

    assert [row.decode("cp437") for row in shown.rows] == [row.rstrip() for row in rows]
    assert shown.cursor == (screen.cursor.y, screen.cursor.x)


@settings(max_examples=30)
@given(st.lists(COLOURED, min_size=1, max_size=8))
def test_words_have_the_same_colours_as_in_pyte(words):
    screen = pyte.Screen(80, 25)
    pyte.Stream(screen).feed(b"".join(words).decode("cp437"))
    cells = [screen.buffer[row][column] for row in range(25) for column in range(80)]

    for cell, attribute in zip(cells, Shown(b"".join(words)).attributes, strict=True):
        if cell.data != " ":
            assert (PYTE_COLOURS[attribute & 7], PYTE_COLOURS[attribute >> 4]) == (cell.fg, cell.bg)


def test_only_the_region_scrolls():
    shown = Shown(b"1\r\n2\r\n3\r\n4\r\n5\x1b[2;4r\x1b[4H\nx")

    assert shown.rows[:5] == [b"1", b"3", b"4", b"x", b"5"]
