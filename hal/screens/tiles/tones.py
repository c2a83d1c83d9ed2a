"""Tones travel as finished notes with their times, and are played a little late, in rhythm."""

from hal.chips.timer import CLOCK_HZ
from hal.machine import Machine
from hal.screens.tiles.messages import Message, pack
from hal.screens.tiles.sound_queue import PHRASE_GAP, Batch, Note, SoundQueue
from hal.screens.tiles.toggling import toggled_notes

BATCH_MS = 160
_CLOCKS_A_MS = CLOCK_HZ / 1000
_LONGEST_AGE_MS = 255
_MOST_NOTES_A_BATCH = 40
_DELAY_UNIT_MS = 20
_WRAP_MS = 0x10000
_LONGEST_REST_MS = 700
_MOST_WAITING = 1024
FARTHEST_AHEAD_SECONDS = 30.0  # without a limit, one wrong stamp could delay all tones for hours


class ToneSender:
    def __init__(self, pc: Machine, packet_seconds: float) -> None:
        """`packet_seconds` is for the longest packet that is sent while it `is_playing`."""
        self._pc = pc
        self._from = self._now()
        # A batch may have to wait for one packet of a picture, and then for its own turn.
        self._delay = min(round((BATCH_MS + 60 + 1300 * packet_seconds) / _DELAY_UNIT_MS), 255)
        self._queue = SoundQueue(self._delay * _DELAY_UNIT_MS)
        self._has_new_notes = False
        self._look_at = self._plays_until = 0

    @property
    def is_pending(self) -> bool:
        return self._has_new_notes or bool(self._queue.batches)

    @property
    def is_playing(self) -> bool:
        """Whether a batch has just been sent, so that the next may have to come in time."""
        return self._now() < self._plays_until

    def note_picture(self, seconds: float) -> None:
        """A picture has been taken, and will be on its way for about this long."""
        self._queue.note_picture(self._now(), self._now() + round(seconds * 1000))

    def listen(self) -> None:
        """Call this often, also while the line is busy, so that each batch is made on time."""
        while batch := self._batch():
            self._queue.batches.append(batch)

    def messages(self, owes_picture: bool) -> list[bytes]:
        """A message for each batch that is due."""
        found = []
        while due := self._queue.take(self._now(), owes_picture):
            (stamp, notes), hold = due
            clock = pack(Message.CLOCK, (stamp + hold) % _WRAP_MS, self._delay)
            packed = (
                pack(Message.NOTE, stamp - start, end - start, count & 0xFFFF)
                for start, end, count in notes
            )
            found.append(b"".join([clock, *packed]))
            self._plays_until = self._now() + _LONGEST_REST_MS
        return found

    def _now(self) -> int:
        return round(self._pc.now * 1000)

    def _batch(self) -> Batch | None:
        """The notes since the last batch, once the first of them is old enough."""
        now = self._now()
        if now < self._look_at:  # a toggled sound has too many edges to go through in every slice
            return None
        notes = self._notes(self._from, now)
        self._has_new_notes = bool(notes)
        if not notes:
            self._from = now
            return None
        if now - notes[0][0] < BATCH_MS:
            self._look_at = notes[0][0] + BATCH_MS
            return None
        # A note's age must fit in a byte, so a batch that is overdue gets an earlier stamp.
        stamp = self._from = min(now, notes[0][0] + _LONGEST_AGE_MS)
        begun = (note for note in notes[:_MOST_NOTES_A_BATCH] if note[0] < stamp)
        return Batch(stamp, [Note(start, min(end, stamp), count) for start, end, count in begun])

    def _notes(self, first: int, last: int) -> list[tuple[int, int, int]]:
        """The start, the end and the timer count of each note between two times."""
        waves = self._pc.speaker.waves(first * _CLOCKS_A_MS, last * _CLOCKS_A_MS)
        ends = [*(wave.start for wave in waves[1:]), last * _CLOCKS_A_MS]
        timed = [(it.start, end, it.period) for it, end in zip(waves, ends, strict=False)]
        notes = [
            (max(round(start / _CLOCKS_A_MS), first), round(end / _CLOCKS_A_MS), count)
            for start, end, count in sorted([*timed, *toggled_notes(waves)])
            if count
        ]
        return [(start, end, count) for start, end, count in notes if start < end]


class TonePlayer:
    def __init__(self, pc: Machine) -> None:
        self._pc = pc
        self._stamp = 0
        self._stamp_plays_at = self._busy_until = float("-inf")
        self._sounding = self._waiting = 0
        self._ends_at = 0.0

    def clock(self, stamp: int, delay: int) -> None:
        """Within a phrase, keep the host's rhythm. After a silence, start `delay` late."""
        now = self._pc.now
        if now > self._busy_until + PHRASE_GAP / 1000:
            self._stamp_plays_at = now + delay * _DELAY_UNIT_MS / 1000
        else:
            self._stamp_plays_at += (stamp - self._stamp) % _WRAP_MS / 1000
        self._stamp_plays_at = min(self._stamp_plays_at, now + FARTHEST_AHEAD_SECONDS)
        self._stamp = stamp

    def note(self, age: int, length: int, count: int) -> None:
        now = self._pc.now
        if self._waiting >= _MOST_WAITING:
            return
        self._stamp_plays_at = max(self._stamp_plays_at, now + age / 1000)  # if it came late
        start = self._stamp_plays_at - age / 1000
        end = self._busy_until = start + length / 1000
        self._waiting += 1
        self._pc.scheduler.call_at(start, lambda: self._start(count, end))

    def _start(self, count: int, end: float) -> None:
        pc, self._ends_at = self._pc, end
        self._waiting -= 1
        if self._sounding != (count or 0x10000):  # The pieces of a long note must not restart it.
            self._sounding = count or 0x10000
            for port, value in ((0x43, 0xB6), (0x42, count & 0xFF), (0x42, count >> 8), (0x61, 3)):
                pc.outb(port, value)
        pc.scheduler.call_at(end + 0.0005, lambda: self._stop(end))

    def _stop(self, end: float) -> None:
        if end == self._ends_at:
            self._sounding = 0
            self._pc.outb(0x61, 0)
