"""What goes to the sound card, and when, on a machine whose clock may wake it late."""

import numpy as np
import pytest

from games.kit.local.tones import play, sound
from hal import Machine
from hal.clock import VirtualClock
from hal.host import Host
from hal.hosts.audio import Audio
from hal.hosts.sound_card import RATE
from hal.hosts.view import WindowView
from hal.hosts.window_settings import Choices


class LateClock(VirtualClock):
    late = 0.0

    def sleep_until(self, moment, readable=(), writable=()):
        super().sleep_until(moment + self.late)


class Listener(Host):
    """A window that only sounds, and its card, which keeps each sample at the time it is heard."""

    def __init__(self, in_hand=WindowView.sound_in_hand, **choices):
        self.pc = Machine(clock=LateClock())
        self.heard = np.zeros(0, np.float32)
        view = WindowView(self.pc)
        view.sound_in_hand = in_hand
        self._audio = Audio(view, self, Choices(**{"speaker": "pure"} | choices))
        self.pc.scheduler.attach(self)
        self.pc.wait(0.1)

    def poll(self):
        self._audio.feed()

    def longest_sleep(self):
        return 0.008

    def open(self):
        return True

    @property
    def queued(self):
        return max(len(self.heard) - int(self.pc.now * RATE), 0)

    def queue(self, samples):
        gap = max(int(self.pc.now * RATE) - len(self.heard), 0)
        self.heard = np.concatenate([self.heard, np.zeros(gap, np.float32), samples])

    def sounds(self):
        """The start and the length of each, in milliseconds."""
        self.pc.clock.late = 0
        self.pc.wait(0.5)
        loud = np.flatnonzero(abs(self.heard) > 0.06) * 1000 / RATE
        runs = np.split(loud, np.flatnonzero(np.diff(loud) > 3) + 1)
        return [(run[0], run[-1] - run[0]) for run in runs if run.size]


def tick_by_waiting(pc):
    sound(pc, 2349)
    pc.wait(0.008)
    sound(pc, 0)


def tick_in_the_background(pc):
    play(pc, "ML T255 L64 O4 D")  # 14.7 ms


@pytest.mark.parametrize("late", [0, 0.003, 0.04, 0.15])
@pytest.mark.parametrize(("tick", "length"), [(tick_by_waiting, 8), (tick_in_the_background, 14.7)])
def test_a_tick_keeps_its_length_however_late_the_program_wakes(tick, length, late):
    listener = Listener()
    listener.pc.clock.late = late
    for _ in range(3):
        tick(listener.pc)
        listener.pc.wait(0.2)

    assert [it for _, it in listener.sounds()] == pytest.approx([length] * 3, abs=0.5)


def test_a_tone_is_heard_within_30_ms():
    listener = Listener()
    tick_by_waiting(listener.pc)

    assert listener.sounds()[0][0] - 100 < 30


@pytest.mark.parametrize("late", [0, 0.002, 0.01])
def test_notes_that_follow_each_other_have_no_gap(late):
    listener = Listener()
    listener.pc.clock.late = late
    for hertz in range(500, 1500, 50):
        sound(listener.pc, hertz)
        listener.pc.wait(0.02)
    sound(listener.pc, 0)

    assert len(listener.sounds()) == 1


def test_a_long_tone_has_no_jump_and_only_the_first_late_turn_makes_a_gap():
    listener = Listener()
    sound(listener.pc, 441)
    for late in [0] * 20 + [0.06, 0, 0, 0, 0, 0] * 10:
        listener.pc.clock.late = late
        listener.pc.wait(0.01)
    sound(listener.pc, 0)

    _, (start, length) = listener.sounds()
    samples = listener.heard[int(start * RATE / 1000) :][100 : int(length * RATE / 1000) - 100]
    rising = np.flatnonzero((samples[:-1] < 0) & (samples[1:] >= 0))
    assert len(rising) > 400 and set(np.diff(rising)) <= {100, 101}


def test_with_more_in_hand_a_tune_keeps_its_rests_through_long_stalls():
    listener = Listener(in_hand=0.12)
    listener.pc.tune.start([(880, 0.3), (0, 0.1)] * 4, repeat=False)
    for late in ([0] * 15 + [0.08]) * 8:
        listener.pc.clock.late = late
        listener.pc.wait(0.01)

    starts, lengths = zip(*listener.sounds(), strict=True)
    assert [*np.diff(starts), *lengths] == pytest.approx([400] * 3 + [300] * 4, abs=2)


def loudness(hertz, **choices):
    """Of a tone's fundamental, in decibels."""
    listener = Listener(**choices)
    sound(listener.pc, hertz)
    listener.pc.wait(0.3)
    spectrum = abs(np.fft.rfft(listener.heard[-RATE // 5 :] * np.hanning(RATE // 5)))
    return 20 * np.log10(np.linalg.norm(spectrum[hertz // 5 - 4 :][:9]))


@pytest.mark.parametrize(
    ("hertz", "least", "most"), [(100, -30, -18), (1000, -2, 3), (2700, 3, 7), (12_000, -24, -12)]
)
def test_the_cone_has_no_bass_rings_in_the_middle_and_is_dull_at_the_top(hertz, least, most):
    assert least < loudness(hertz, speaker="cone") - loudness(hertz, speaker="pure") < most


def test_a_step_of_volume_is_three_decibels_and_the_loudest_is_not_clipped():
    assert loudness(1000, volume=4) - loudness(1000, volume=3) == pytest.approx(3, abs=0.01)
    for hertz in 110, 380, 900, 2700:
        listener = Listener(volume=10, speaker="cone")
        sound(listener.pc, hertz)
        listener.pc.wait(0.1)
        assert 0.3 < abs(listener.heard).max() <= 1


def test_nothing_goes_to_the_card_while_muted():
    listener = Listener(is_muted=True)
    tick_by_waiting(listener.pc)

    assert listener.sounds() == [] and not listener.heard.size
