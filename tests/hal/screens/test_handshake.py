"""Terminals answer as they were seen to in xterm, tmux and DOSBox, or as CTerm's manual says."""

import re

import pytest

from hal import Machine, null_modem
from hal.host import Watcher
from hal.screens.handshake import handshake
from hal.screens.kinds import best_screen

XTERM = {b"c": b"?63;1;2;4;6;9;15;22c", b"?2;1;0S": b"?2;0;800;480S", b"?1016$p": b"?1016;2$y"}
SMALL_XTERM = {**XTERM, b"?2;1;0S": b"?2;0;480;312S"}
TMUX = {b"c": b"?1;2c"}
SYNCTERM = {b"c": b"=67;84;101;114;109;1;316c", b"<c": b"<0;1;2;3;4;5;6;7c", b"=3n": b"=3;16;8n"}
RETRO_TERM = {b"c": b"=82;72;65;76;1c"}


def asked(answers, width_of_test=1, typed=b""):
    near, far = null_modem()
    pc, heard = Machine(near), bytearray()

    def terminal():
        heard.extend(question := far.read())
        for before, asked in re.findall(rb"(?:(?<=(\xa9|H))|)\x1b\[([0-?$]*[A-Za-z])", question):
            place = {b"\xa9": b"1;%dR" % (1 + width_of_test), b"H": b"24;80R"}.get(before, b"1;1R")
            if answers is not None and (reply := place if asked == b"6n" else answers.get(asked)):
                far.write(typed + b"\x1b[" + reply)

    pc.scheduler.attach(Watcher(terminal))
    found = handshake(pc, test_charset=True)
    return found, bytes(heard + far.read()), bytes(pc.buffers.received)


@pytest.mark.parametrize(
    ("answers", "baud", "screen"),
    [
        (RETRO_TERM, 9600, "tiles"),
        (RETRO_TERM, 1200, "ansi"),
        (XTERM, None, "sixel"),
        (XTERM, 9600, "ansi"),
        (SMALL_XTERM, None, "ansi"),
        (SYNCTERM, 115_200, "sixel"),
        (TMUX, None, "ansi"),
        ({}, None, "ansi"),
        (None, None, "ascii"),
    ],
)
def test_auto_picks_the_best_that_the_terminal_and_the_speed_allow(answers, baud, screen):
    assert best_screen(asked(answers)[0], baud).name == screen


@pytest.mark.parametrize(("width", "charset"), [(1, "utf8"), (2, "cp437")])
def test_the_character_set_shows_in_the_width_of_two_bytes(width, charset):
    assert asked(TMUX, width)[0].charset == charset


def test_the_mouse_is_in_pixels_only_where_the_terminal_confirms_it():
    xterm, syncterm = asked(XTERM)[0], asked(SYNCTERM)[0]

    assert (xterm.pixel_mouse, xterm.cell) == (True, (10, 20))
    assert (syncterm.pixel_mouse, syncterm.cell) == (False, (8, 16))


def test_nothing_is_left_on_the_screen():
    assert asked(XTERM)[1].endswith(b"\x1b[2J\x1b[H")

    line, column = [" "] * 10, 0
    for character in asked(None)[1].replace(b"\x1b", b"?").decode():  # as a dumb terminal prints
        column = 0 if character == "\r" else column + 1
        line[column] = character
    assert not "".join(line).strip()


def test_keys_typed_among_the_answers_are_kept():
    assert asked(TMUX, typed=b"k")[2] == b"kkkkk"
