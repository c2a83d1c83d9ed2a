"""The pieces that go to the mixer, against a channel that plays them on the virtual clock."""

import numpy as np

from games.kit.local.tones import sound
from hal import Machine
from hal.hosts import audio


class Channel:
    """As SDL's: one piece playing and one queued, and idle for an instant between the two."""

    def __init__(self, pc):
        self._pc, self._ends_at, self._queued = pc, 0, None
        self.heard, self.starts = [], 0

    def play(self, piece):
        self.starts += 1
        self._queued, self._ends_at = None, self._pc.now
        self._begin(piece)

    def queue(self, piece):
        self._queued = piece

    def get_queue(self):
        return self._queued

    def get_busy(self):
        if self._pc.now < self._ends_at:
            return True
        if self._queued:
            piece, self._queued = self._queued, None
            self._begin(piece)
        return False

    def _begin(self, piece):
        self.heard.append(np.frombuffer(piece, np.int16))
        self._ends_at += len(self.heard[-1]) / audio.RATE


class LateChannel(Channel):
    """On a busy machine the piece in play ends just before the next is queued, which then stays."""

    def get_busy(self):
        return self._pc.now < self._ends_at if self.starts == 1 else super().get_busy()


def playing(monkeypatch, kind):
    pc = Machine()
    speaker, channel = audio.Audio(pc), kind(pc)
    monkeypatch.setattr(speaker, "_open", lambda: channel)
    monkeypatch.setattr(audio.pygame.mixer, "Sound", lambda buffer: buffer)
    sound(pc, 441)
    for _ in range(250):
        pc.wait(0.008)
        speaker.feed()
    return channel


def test_sound_recovers_from_a_piece_that_was_queued_too_late(monkeypatch):
    channel = playing(monkeypatch, LateChannel)

    assert sum(map(len, channel.heard)) > 1.7 * audio.RATE  # of two seconds


def test_a_long_tone_is_played_without_a_gap_or_a_jump(monkeypatch):
    channel = playing(monkeypatch, Channel)

    samples = np.concatenate(channel.heard)[2000:]
    rising = np.flatnonzero((samples[:-1] < 0) & (samples[1:] >= 0))
    assert channel.starts == 1
    assert len(rising) > 800
    assert set(np.diff(rising)) <= {100, 101}
