"""Held keys, the terminal's own keys, toggled sound and the CGA's sizes, through `tiles`."""

import numpy as np
import pytest

from hal import Key, LineError, Machine, Quit
from hal.chips.timer import CLOCK_HZ
from hal.events import KeyDown, KeyUp
from hal.host import Host
from hal.screens.tiles import VERSION, Ability, packets, sender
from tools.cable import Cable


def connected(baud=9600, mode=0x10, relay=bytes):
    pc = Machine()
    pc.interrupt(0x10, ax=mode)
    cable = Cable(pc, baud, relay).start_mirror().open_terminal()
    pc.wait(1.5)
    arrived, listener = [], Host()
    listener.note_input = arrived.append
    pc.scheduler.attach(listener)
    return pc, cable, arrived


def test_a_held_key_is_down_at_the_host_until_it_is_released():
    pc, cable, arrived = connected()
    cable.far_pc.post(KeyDown.of("shift"), KeyDown(0x1E, 0x1E8E))
    pc.wait(2)
    assert pc.interrupt(0x16, ah=2).al & 2
    cable.far.sent.clear()
    pc.wait(1)
    assert not cable.far.sent  # the host makes the repeats

    cable.far_pc.post(KeyUp(0x1E), KeyUp.of("shift"))
    pc.wait(1)
    assert [event for event in arrived if not getattr(event, "is_repeat", False)] == [
        *(KeyDown.of("shift"), KeyDown(0x1E, 0x1E8E), KeyUp(0x1E), KeyUp.of("shift"))
    ]


def test_losing_the_packet_of_a_release_does_not_make_the_key_repeat():
    lose = []
    pc, cable, arrived = connected(relay=lambda data: lose.pop() + data[1:] if lose else data)
    cable.far_pc.post(KeyDown.of("d"))
    pc.wait(0.2)
    lose.append(b"?")
    cable.far_pc.post(KeyUp.of("d"))
    pc.wait(2)

    assert not lose
    assert arrived == [KeyDown.of("d"), KeyUp.of("d")]


def test_a_new_terminal_releases_the_keys_that_the_last_one_held():
    pc, cable, _ = connected()
    cable.far_pc.post(KeyDown.of("ctrl"))
    pc.wait(0.3)
    assert pc.interrupt(0x16, ah=2).al & 4
    cable.open_terminal()
    pc.wait(4)

    assert not pc.interrupt(0x16, ah=2).al & 4


def test_a_host_that_knows_no_held_keys_gets_keystrokes(monkeypatch):
    monkeypatch.setattr(sender, "_ABILITIES", Ability.MODELLED)
    pc, cable, arrived = connected()
    cable.far_pc.post(KeyDown.of("shift"), KeyDown.of("a"), KeyUp.of("a"), KeyUp.of("shift"))
    pc.wait(1)

    assert arrived == [Key(0, 2), Key.of("A"), Key(0, 0)]


@pytest.mark.parametrize("letter", "xh")
def test_the_program_gets_alt_x_and_alt_h(letter):
    pc, cable, _ = connected()
    cable.far_pc.post(Key.of(f"alt+{letter}"), KeyDown.of("alt"), KeyDown.of(letter))

    assert [pc.interrupt(0x16, ah=0).ax for _ in range(2)] == [Key.of(f"alt+{letter}").code] * 2
    assert "Ctrl+Alt+H hang up  Ctrl+Alt+X exit" in cable.terminal.status
    assert len(cable.terminal.status) <= 80


def test_ctrl_alt_x_exits_and_leaves_no_key_down():
    pc, cable, arrived = connected()
    cable.far_pc.post(*map(KeyDown.of, ["ctrl", "alt", "x"]))
    with pytest.raises(Quit):
        pc.wait(1)

    assert KeyDown.of("x") not in arrived
    assert {KeyUp.of("ctrl"), KeyUp.of("alt")} <= set(arrived)


def test_a_terminal_that_can_decode_nothing_of_ours_gets_one_line():
    pc, cable, _ = connected()
    cable.near.arrived += packets.greeting(packets.Kind.HELLO, VERSION, 5, Ability(0x40))
    with pytest.raises(LineError, match="--screen ansi"):
        pc.wait(0.1)


def toggle(pc, half_cycles):
    for number, seconds in enumerate(half_cycles):
        pc.outb(0x61, 0 if number % 2 else 2)
        pc.clock.sleep_until(pc.now + seconds, [])
        if number % 16 == 0:
            pc.wait(0)
    pc.outb(0x61, 0)


def test_tones_made_by_toggling_port_61h_keep_their_pitch_and_length():
    pc, cable, _ = connected()
    toggle(pc, [1 / 880] * 440 + [1 / 2000] * 600)
    pc.wait(2)

    waves = cable.far_pc.speaker.waves(0, pc.now * CLOCK_HZ)
    heard = {440: 0.0, 1000: 0.0}
    for wave, after in zip(waves, waves[1:], strict=False):  # noqa: RUF007
        for hertz in heard:
            if wave.period and abs(CLOCK_HZ / wave.period / hertz - 1) < 0.01:
                heard[hertz] += (after.start - wave.start) / CLOCK_HZ
    assert heard == pytest.approx({440: 0.5, 1000: 0.3}, abs=0.02)


def test_toggled_noise_is_heard_and_leaves_most_of_the_line_free():
    pc, cable, _ = connected()
    cable.near.sent.clear()
    toggle(pc, np.random.default_rng(0).uniform(0.0001, 0.0009, 4000))
    pc.wait(1)

    assert len(cable.near.sent) < 2 * 960 * 0.6
    assert len(cable.far_pc.speaker.waves(0, pc.now * CLOCK_HZ)) > 50


@pytest.mark.parametrize("mode", [0, 4, 5, 6])
def test_the_cga_modes_are_exact(mode):
    pc, cable, _ = connected(None, mode)
    for address in (0xB8000, 0xB9E00, 0xBBE00):
        pc.write(address, np.random.default_rng(address).bytes(320))
    pc.wait(1)

    assert cable.is_exact
    assert cable.terminal.frame().indices.shape[1] == (640 if mode == 6 else 320)
