"""The speaker as messages, for `page/speaker.js`. They hold its square waves, and not samples."""

import struct

from hal.chips.timer import CLOCK_HZ
from hal.sound.cone import BASS_ENDS, PAPER_RINGS, RING_GAIN, TREBLE_ENDS
from hal.sound.speaker import Speaker

SOUND = 4  # a picture's first byte is less
PIECE_SECONDS = 0.03
CONE = BASS_ENDS, (*PAPER_RINGS, RING_GAIN), TREBLE_ENDS  # the filters that the page applies

# Little-endian, with times in the timer's clocks: SOUND and the moment at which the piece starts.
# Then for each wave: its length, its period, how much of that is high, and how far into one it
# begins. A period of 0 is a steady level, of 0 or 1.
HEADER, WAVE = struct.Struct("<B7xd"), struct.Struct("<4I")
_FURTHEST_BEHIND = CLOCK_HZ // 2


class Sound:
    def __init__(self, speaker: Speaker) -> None:
        self._speaker = speaker
        self._sent_until = int(speaker.known_until * CLOCK_HZ)

    @property
    def is_under_way(self) -> bool:
        return self._speaker.still_since * CLOCK_HZ > self._sent_until

    def update(self) -> bytes:
        """The next piece, or nothing if there is too little to send yet."""
        if not self.is_under_way:
            return b""
        end = int(self._speaker.known_until * CLOCK_HZ)
        start = max(self._sent_until, end - _FURTHEST_BEHIND)
        waves = self._speaker.waves(start, end)
        if len(waves) > 1 and not waves[0].period and waves[0].start < start - _FURTHEST_BEHIND / 8:
            start = int(waves[1].start) - 1  # It has been still for a while, so skip to the sound.
        if end - start < PIECE_SECONDS * CLOCK_HZ or not waves:
            return b""
        self._sent_until = end
        edges = [start, *(max(int(wave.start), start) for wave in waves[1:]), end]
        parts = [HEADER.pack(SOUND, start)]
        for (_, period, high, origin), first, last in zip(waves, edges, edges[1:], strict=False):
            phase = int((first - origin) % period) if period else 0
            parts.append(WAVE.pack(last - first, int(period), int(high), phase))
        return b"".join(parts)
