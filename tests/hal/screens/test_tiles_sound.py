"""On a slow line, sound stays with its picture, and a tune stays whole."""

import numpy as np
import pytest

from games.kit.local.tones import sound
from hal import Machine
from hal.chips.timer import CLOCK_HZ
from tools.cable import Cable

TICK, BETWEEN_TICKS = 0.008, 0.05


def connected(baud):
    pc = Machine()
    pc.interrupt(0x10, ax=0x10)
    cable = Cable(pc, baud).start_mirror().open_terminal()
    pc.wait(3)
    return pc, cable


def draw(pc, seed, size):
    pc.write(0xA0000 + seed * 1120, np.random.default_rng(seed).bytes(size))


def play(pc, hertz, seconds):
    sound(pc, hertz)
    pc.wait(seconds)
    sound(pc, 0)


def heard(pc):
    """When each note began, and when it ended."""
    waves = pc.speaker.waves(0, pc.now * CLOCK_HZ)
    pairs = zip(waves, waves[1:], strict=False)  # noqa: RUF007
    return np.array([(it.start, after.start) for it, after in pairs if it.period]) / CLOCK_HZ


def when_exact(pc, cable):
    while not (cable.mirror.screen._link.is_idle and cable.is_exact):
        pc.wait(0.05)
    return pc.now


def deal(pc):
    for card in range(12):
        draw(pc, card, 240)
        play(pc, 2349, TICK)
        pc.wait(BETWEEN_TICKS)


@pytest.mark.parametrize("baud", [9600, 38400, None])
def test_the_last_tick_of_a_deal_is_heard_as_the_last_card_comes(baud):
    pc, cable = connected(baud)
    deal(pc)
    shown = when_exact(pc, cable)
    pc.wait(2)

    ticks = heard(cable.far_pc)
    assert len(ticks) == 12
    assert ticks[-1, 0] == pytest.approx(shown, abs=0.4)


def test_a_click_after_a_long_deal_is_prompt_again():
    pc, cable = connected(9600)
    deal(pc)
    when_exact(pc, cable)
    pc.wait(1.2)
    draw(pc, 20, 2)
    play(pc, 1319, 0.025)
    pc.wait(2)

    assert heard(cable.far_pc)[-1, 0] - heard(pc)[-1, 0] < 0.45


@pytest.mark.parametrize("baud", [2400, 9600])
def test_a_tune_has_no_gaps_and_does_not_wait_for_pictures_that_keep_coming(baud):
    pc, cable = connected(baud)
    for step in range(24):
        draw(pc, step, 400)
        play(pc, (523, 659, 784, 0)[step % 4], 0.15)
    pc.wait(5)

    lateness = heard(cable.far_pc) - heard(pc)
    assert np.ptp(lateness) < 0.011  # the cable has a turn every 5 ms
    assert lateness.max() < 2.5
