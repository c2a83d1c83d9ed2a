"""What xterm, the Linux console, SyncTERM and telnet clients send."""

import pytest

from hal import Key
from hal.ansi.keys import InputDecoder, MouseReport, encode_click, encode_key, escape_timeout
from hal.ansi.parser import Csi

LEFT, RIGHT, MIDDLE = 1, 2, 4
FORMS = {
    "up": [b"\x1b[A", b"\x1bOA", b"\x1b[1;5A"],
    "down": [b"\x1b[B", b"\x1bOB"],
    "right": [b"\x1b[C", b"\x1bOC"],
    "left": [b"\x1b[D", b"\x1bOD"],
    "home": [b"\x1b[H", b"\x1bOH", b"\x1b[1~", b"\x1b[7~"],
    "end": [b"\x1b[K", b"\x1b[F", b"\x1bOF", b"\x1b[4~", b"\x1b[8~"],
    "pageup": [b"\x1b[V", b"\x1b[5~"],
    "pagedown": [b"\x1b[U", b"\x1b[6~"],
    "insert": [b"\x1b[@", b"\x1b[2~"],
    "delete": [b"\x1b[3~"],
    "shift+tab": [b"\x1b[Z"],
    "f1": [b"\x1b[11~", b"\x1bOP", b"\x1b[[A"],
    "f4": [b"\x1b[14~", b"\x1bOS", b"\x1b[[D"],
    "f5": [b"\x1b[15~", b"\x1b[[E"],
    "f6": [b"\x1b[17~"],
    "f10": [b"\x1b[21~"],
    "f12": [b"\x1b[24~"],
    "backspace": [b"\x08", b"\x7f"],
    "enter": [b"\r", b"\n", b"\r\n", b"\r\0", b"\x1bOM"],
}


def decoded(data, charset="cp437"):
    """Byte by byte, as on a slow line."""
    decoder = InputDecoder(charset)
    return [item for byte in data for item in decoder.feed(bytes([byte]))] + decoder.flush()


def keys(*names):
    return list(map(Key.of, names))


@pytest.mark.parametrize(("name", "sent"), [(name, it) for name in FORMS for it in FORMS[name]])
def test_each_form_of_a_key_is_that_key_once(name, sent):
    assert decoded(sent + sent + b"x") == keys(name, name, "x")


@pytest.mark.parametrize("name", FORMS)
def test_our_terminal_sends_the_ansi_bbs_form(name):
    assert encode_key(Key.of(name).code) == FORMS[name][0]


def test_a_key_with_no_form_sends_nothing():
    assert encode_key(Key.of("alt+q").code) == b""


def test_a_line_feed_is_part_of_enter_only_straight_after_it():
    assert decoded(b"\r\x1b[A\n") == keys("enter", "up", "enter")


@pytest.mark.parametrize(
    ("charset", "sent", "typed"),
    [("cp437", b"\x82", "é"), ("utf8", "é€".encode() + b"\xff", "é"), ("ascii", b"\x82", "")],
)
def test_text_is_read_in_the_terminals_charset_as_far_as_cp437_goes(charset, sent, typed):
    assert decoded(sent + b"x", charset) == keys(*typed, "x")


def test_escape_is_a_key_only_once_nothing_has_followed():
    decoder = InputDecoder("cp437")

    assert decoder.feed(b"\x1b") == [] and decoder.holding
    assert decoder.flush() == keys("escape")
    assert decoded(b"\x1bq\x1b\x1b[B") == keys("escape", "q", "escape", "down")


@pytest.mark.parametrize(("baud", "seconds"), [(300, 0.133), (9600, 0.1)])
def test_the_wait_after_escape_is_four_bytes_and_at_least_100_ms(baud, seconds):
    assert escape_timeout(10 / baud) == pytest.approx(seconds, abs=0.001)


@pytest.mark.parametrize("noise", [b"\x1b[1;", b"\x1b[M ", b"\x1b[" + b"12;" * 500 + b"R"], ids=len)
def test_half_a_sequence_or_an_endless_one_types_nothing(noise):
    assert decoded(noise) == []


@pytest.mark.parametrize(
    ("sent", "answer"),
    [
        (b"\x1b[24;80R", Csi("", (24, 80), "R")),
        (b"\x1b[?1;2c", Csi("?", (1, 2), "c")),
        (b"\x1b[?2;0;800;480S", Csi("?", (2, 0, 800, 480), "S")),
        (b"\x1b[?1016;1$y", Csi("?", (1016, 1), "$y")),
        (b"\x1b[~", Csi("", (), "~")),
    ],
)
def test_an_answer_is_no_key(sent, answer):
    assert decoded(sent) == [answer]


@pytest.mark.parametrize(("number", "button"), [(0, LEFT), (1, MIDDLE), (2, RIGHT)])
def test_a_click_is_read_in_both_forms_and_sent_in_the_newer(number, button):
    newer = b"\x1b[<%d;12;5M\x1b[<%d;12;5m" % (number, number)
    older = b"\x1b[M%c,%%\x1b[M#,%%" % (32 + number)

    assert decoded(newer) == decoded(older) == [MouseReport(11, 4, button), MouseReport(11, 4, 0)]
    assert encode_click(11, 4, 0, button) + encode_click(11, 4, button, 0) == newer


def test_buttons_stay_down_through_a_drag_and_come_up_one_by_one():
    reports = decoded(b"\x1b[<0;1;1M\x1b[<18;1;1M\x1b[<32;640;350M\x1b[<0;640;350m")

    assert reports == [(0, 0, LEFT), (0, 0, LEFT | RIGHT), (639, 349, 3), (639, 349, RIGHT)]


def test_the_wheel_is_no_click():
    assert decoded(b"\x1b[<64;1;1M\x1b[<65;1;1M") == []


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        (b"\x1bx", 0x2D00),
        (b"\x1bX", 0x2D00),
        (b"\x1bO", 0x1800),
        (b"\x1b1", 0x7800),
        (b"\x1b[1;5D", 0x73E0),
        (b"\x1b[1;5C", 0x74E0),
        (b"\x1b[1;5F", 0x75E0),
        (b"\x1b[5;5~", 0x84E0),
        (b"\x1b[1;3A", 0x9800),
        (b"\x1b[1;2P", 0x5400),
        (b"\x1b[21;3~", 0x7100),
        (b"\x1b[1;2Z", 0x0F00),
    ],
)
def test_xterms_modifiers_give_the_codes_of_int_16h(sent, code):
    decoder = InputDecoder("utf8", modifiers=True)
    found = [item for byte in sent for item in decoder.feed(bytes([byte]))] + decoder.flush()

    assert [key.code for key in found] == [code]
