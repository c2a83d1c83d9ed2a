"""RTERM's own machine code, on a bare CPU and the virtual clock. DOSBox is in the next file."""

from pathlib import Path

import numpy as np
import pyte
import pytest

from games.kit.local.tones import sound
from hal import Key, Machine, Mouse
from hal.events import KeyDown, KeyUp
from hal.host import Host
from hal.screens.tiles import packets
from tools.cable import noisy
from tools.dos.bare_cable import BareCable
from tools.dos.bare_pc import TEXT, BarePc

CTRL, ALT = 0x04, 0x08
FAST = 30_000  # instructions a millisecond


def connected(mode=0x10, relay=bytes, baud=9600, **pc_options):
    pc = Machine()
    pc.interrupt(0x10, ax=mode)
    cable = BareCable(pc, BarePc(baud, FAST, **pc_options), relay)
    settle(cable)
    return pc, cable


def settle(cable):
    for seconds in cable.settle():
        cable.pc.wait(seconds)


def scribble(pc, seed, size=160, at=0xA0000):
    for plane in (1, 2, 4, 8):
        pc.outw(0x3C4, plane << 8 | 2)
        pc.write(at + 999 * seed, np.random.default_rng([seed, plane]).bytes(size))


def listen(pc):
    arrived, listener = [], Host()
    listener.note_input = arrived.append
    pc.scheduler.attach(listener)
    return arrived


def terminal(text=b""):
    rterm = BarePc(57600, FAST)
    rterm.run_until(0.02)
    rterm.arriving += text
    rterm.run_until(0.1 + len(text) / 5760)
    return rterm


@pytest.mark.parametrize("mode", [0x04, 0x06, 0x0D, 0x0E, 0x10])
def test_pixels_and_palette_are_exact(mode):
    pc, cable = connected(mode)
    if mode < 0x0D:
        pc.write(0xB8000 + 7000, np.random.default_rng(0).bytes(1500))
    else:
        scribble(pc, 7)
    pc.interrupt(0x10, ax=0x1000, bx=0x1503)
    settle(cable)

    assert len(np.unique(cable.rterm.picture().reshape(-1, 3), axis=0)) > 1


def test_the_first_rterm_still_shows_what_this_host_sends():
    pc, cable = connected(program=Path(__file__).parent / "samples" / "RTERM-version-1.COM")
    for seed in (1, 2):
        scribble(pc, seed)
        for character in b"The same words, the same words":
            pc.interrupt(0x10, ah=0x0E, al=character, bx=seed)
        pc.interrupt(0x10, ax=0x0601, cx=0, dx=0x184F)
        settle(cable)

    assert cable.is_exact


def test_40_column_text_is_drawn_twice_as_wide_and_its_clicks_are_halved():
    pc = Machine()
    pc.interrupt(0x10, ax=0x0001)
    pc.interrupt(0x10, ah=0x01, cx=0x2000)
    pc.write(0xB8000, b"W\x1ei\x2fd\x4fe\x70")
    cable, arrived = BareCable(pc, BarePc(9600, FAST)), listen(pc)
    pc.wait(3)
    cable.rterm.mouse(401, 30, 1)
    pc.wait(0.5)

    assert (cable.rterm.picture() == pc.frame().rgb().repeat(2, axis=1)).all()
    assert arrived == [Mouse(200, 30, 1)]


def test_a_pc_with_fewer_slots_than_the_screen_has_tiles_stays_exact():
    pc, cable = connected(baud=115200, kilobytes=140)
    hello = packets.Sealed(bytes(cable.far.sent).split(b"\x1b_")[1][:-2])
    assert packets.read_greeting(hello, packets.Kind.HELLO).slots < 400

    for seed in (0, 1, 0):
        for row in range(6):
            scribble(pc, seed + 2 * row, size=80)
        settle(cable)
        pc.interrupt(0x10, ax=0x0702, cx=0, dx=0x184F)
        settle(cable)

    assert cable.is_exact


def test_on_a_noisy_line_the_picture_is_exact_and_no_click_is_lost_doubled_or_reordered():
    pc, cable = connected(relay=noisy(1 / 200, 1))
    arrived, clicks = listen(pc), [Mouse(n, n, n % 2) for n in range(1, 61)]
    scribble(pc, 3)
    for click in clicks:
        cable.rterm.mouse(*click)
        pc.wait(0.05)
    pc.wait(10)
    settle(cable)

    assert arrived == clicks


def test_keys_go_down_and_up_once_however_the_pc_repeats_them():
    pc, cable = connected()
    arrived = listen(pc)
    for typed in (
        *[(0xE0,), (0x2A,), (0xE0,), (0x4B, 0x4BE0)],  # Left, after the keyboard's false Shift
        *[(0xE0,), (0x4B, 0x4BE0), (0xE0,), (0xCB,)],
        *[(0x38, 0, ALT), (0x2D, 0x2D00, ALT), (0xAD, 0, ALT), (0xB8,)],
    ):
        cable.rterm.key(*typed)
    pc.wait(1)

    assert arrived == [
        *(KeyDown(0xE04B, Key.of("left").code), KeyUp(0xE04B)),
        *(KeyDown(0x38, 0), KeyDown(0x2D, Key.of("alt+x").code), KeyUp(0x2D), KeyUp(0x38)),
    ]
    assert not cable.rterm.has_ended


def test_ctrl_alt_x_releases_the_keys_and_exits():
    pc, cable = connected()
    for typed in (0x1D, 0, CTRL), (0x38, 0, CTRL | ALT), (0x2D, 0x2D00, CTRL | ALT):
        cable.rterm.key(*typed)
    pc.wait(1)

    assert cable.rterm.has_ended
    assert pc.interrupt(0x16, ah=2).al & (CTRL | ALT) == 0
    assert pc.interrupt(0x16, ah=0x11).zero


def test_tones_keep_their_pitch_and_rhythm_on_an_xt_that_is_busy_with_a_picture():
    pc = Machine()
    pc.interrupt(0x10, ax=0x10)
    cable = BareCable(pc, BarePc())
    settle(cable)
    scribble(pc, 1, size=500)
    tune = [(440, 0.1), (0, 0.05), (523, 0.6), (659, 0.03), (0, 0.3), (784, 0.2), (0, 3)]
    for hertz, seconds in tune:
        sound(pc, hertz)
        pc.wait(seconds)

    times, counts = zip(*cable.rterm.tones, strict=True)
    assert [count and round(1_193_182 / count) for count in counts] == [it for it, _ in tune]
    assert np.diff(times) == pytest.approx([seconds for _, seconds in tune[:-1]], abs=0.01)


@pytest.mark.parametrize("ending", ["ends", "dies"])
def test_it_is_a_text_terminal_again_when_the_program(ending):
    pc, cable = connected()
    if ending == "ends":
        cable.mirror.close(show_last_frame=False)
        pc.wait(0.5)
        assert cable.mirror.screen.is_parted
    cable.far.arrived += b"\r\nBack at the BBS"
    pc.wait(0.3)

    assert cable.rterm.text()[1] == "Back at the BBS"


def test_a_host_without_the_simple_coding_gets_one_message_that_names_the_cure():
    offer = packets.seal(bytes([packets.Kind.OFFER, 1, 0, 0, 0, 0]), 0, from_host=True)

    assert " ".join(terminal(offer * 3).text()).count("--screen ansi") == 1


def test_text_stands_where_another_terminal_puts_it():
    text = b"".join(b"line %d\r\n" % number for number in range(30))
    text += b"\x1b[5;10Hab\x1b[2Ac\x1b[3Bd\x1b[4De\x1b[9Cf\tg\bh\x1b[20Gi\x1b[10;3H\x1b[K"
    text += (
        b"\x1b[11;3H\x1b[1K\x1b[12;3H\x1b[2K\x1b7\x1b[99;70Hj\x1b8k\x1b[2;2H\x1b[1J\x1b[20;4H\x1b[J"
    )
    screen = pyte.Screen(80, 24)
    pyte.ByteStream(screen).feed(text)

    assert terminal(text).text()[:24] == [line.rstrip() for line in screen.display]


def test_colours_are_those_of_ansi_sys_and_music_is_not_printed():
    text = b"a\x1b[1;33;44mb\x1b[0;5;31mc\x1b[0;7md\x1b[MFO2CDE\x0e\x1b[m\x03\x1b[38;5;1mf"

    assert terminal(text).cpu.mem_read(TEXT, 12) == b"a\x07b\x1ec\x84d\x70\x03\x07f\x07"


def test_it_answers_questions_and_sends_keys_and_clicks_as_a_bbs_expects():
    rterm = terminal(b"\x1b[255;255H\x1b[6n\x1b[?1000;1006h")
    for typed in (0x1E, 0x1E61), (0x9E,), (0x48, 0x4800), (0x44, 0x4400), (0x1C, 0x1C0D):
        rterm.key(*typed)
    rterm.run_until(0.2)
    rterm.mouse(20, 20, 2)
    rterm.mouse(20, 20, 0)
    rterm.run_until(0.3)

    assert rterm.sent == b"\x1b[24;80Ra\x1b[A\x1b[21~\r\x1b[<2;3;3M\x1b[<2;3;3m"
