"""`retro term` as a plain ANSI-BBS terminal."""

import numpy as np
import pytest

from hal import Key, Machine, Mouse, Quit, null_modem
from hal.hosts.terminal import TerminalHost


@pytest.fixture
def call():
    near, board = null_modem(9600)
    pc = Machine(near, mouse=False)
    return pc, TerminalHost(pc, "COM1"), board


def test_it_shows_cp437_plays_music_and_keeps_its_status_off_the_screen(call):
    pc, terminal, board = call
    board.write(b"\x1b[25;1H\x1b[1;31m\xdb\x1b[MFO2L4A\x0e")
    pc.wait(0.2)

    assert pc.read(0xB8000 + 24 * 160, 4) == b"\xdb\x0c \x07"
    assert abs(np.fft.rfft(pc.sound(0.1))).argmax() * 10 == 440
    assert all(word in terminal.status for word in ("COM1 9600", "ANSI-BBS", "Alt+H"))
    assert len(terminal.status) <= 80


def test_keys_go_out_as_a_bbs_expects_and_clicks_only_when_asked_for(call):
    pc, _, board = call
    board.write(b"\0")
    pc.post(*map(Key.of, ["é", "enter", "backspace", "up", "end"]), Mouse(20, 20, 1), Mouse(20, 20))
    pc.wait(1)
    assert board.read() == b"\x82\r\b\x1b[A\x1b[K"

    board.write(b"\x1b[?1000;1006h")
    pc.wait(0.1)
    pc.post(Mouse(20, 20, 2), Mouse(20, 20))
    pc.wait(1)
    assert board.read() == b"\x1b[<2;3;2M\x1b[<2;3;2m"


def test_alt_h_drops_dtr_for_a_moment(call):
    pc, terminal, board = call
    pc.post(Key.of("alt+h"))
    pc.wait(0.3)
    assert not board.carrier
    assert "NO CARRIER" in terminal.status

    pc.wait(1)
    assert board.carrier


def test_the_last_screen_stays_a_moment_after_the_far_end_hangs_up(call):
    pc, terminal, board = call
    board.write(b"Goodbye")
    board.close()
    pc.wait(1)
    assert "NO CARRIER" in terminal.status

    with pytest.raises(Quit):
        pc.wait(5)
    assert pc.read(0xB8000, 14)[::2] == b"Goodbye"


def test_opened_in_the_middle_of_a_handshake_it_greets_again_once_that_has_given_up(call):
    pc, _, board = call
    board.write(b"6n\r    \r")  # what is left of the question where the cursor is
    pc.wait(1)
    assert board.read() == b"\x1b[0n"  # the handshake passes over this

    board.write(b"This program needs graphics.")
    pc.wait(1)
    assert board.read() == b"\x1b[0n"


def test_a_host_that_answers_each_greeting_in_plain_text_gets_three_at_most(call):
    pc, _, board = call
    heard = b""
    for _ in range(200):
        pc.wait(0.1)
        if said := board.read():
            heard += said
            board.write(b"?")

    assert heard == b"\x1b[0n" * 3
