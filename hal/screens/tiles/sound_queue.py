"""Holds sounds back until the picture that they belong to is about to arrive.

On a slow line a picture may take seconds, and notes would overtake it. A sound is put off only
where it starts, so that a tune gets no gaps. All times are in milliseconds.
"""

from collections import deque
from typing import NamedTuple

PHRASE_GAP = 1000  # after this much silence, a note is no part of the tune before it
_LONGEST_CLICK = 20
_MUSIC = 500  # this much sound waits no longer, or a tune that never stops would stay far behind
_SHORTEST_PAUSE = 250  # to catch up, a longer silence is cut to this and a shorter one halved
_MOST_BATCHES = 256  # they pile up only while the line takes nothing


class Note(NamedTuple):
    start: int
    end: int
    timer_count: int


class Batch(NamedTuple):
    stamp: int  # no note ends after this
    notes: list[Note]


class _Picture(NamedTuple):
    taken: int
    arrives: int


class SoundQueue:
    def __init__(self, playing_delay: int) -> None:
        """The terminal plays a note `playing_delay` after its time anyway."""
        self._playing_delay = playing_delay
        self.batches: deque[Batch] = deque(maxlen=_MOST_BATCHES)
        self._pictures = deque([_Picture(0, 0)], maxlen=64)
        self._hold = 0  # for how long the last batch was held
        self._sound_start = self._sound_end = -PHRASE_GAP  # of the last unbroken run of notes

    def note_picture(self, taken: int, arrives: int) -> None:
        self._pictures.append(_Picture(taken, arrives))

    def take(self, now: int, owes_picture: bool) -> tuple[Batch, int] | None:
        """The next batch and for how long it was held, if it is due.

        `owes_picture` says that the screen has changed since the last picture was taken.
        """
        if not self.batches:
            return None
        batch, hold = self.batches[0], self._next_hold(now, owes_picture)
        if hold is None or now < batch.stamp + hold:
            return None
        self._hold = hold
        for note in batch.notes:
            if note.start > self._sound_end:
                self._sound_start = note.start
            self._sound_end = note.end
        return self.batches.popleft(), hold

    def _next_hold(self, now: int, owes_picture: bool) -> int | None:
        stamp, (first, *_) = self.batches[0]
        silence = first.start - self._sound_end
        follows_click = silence > 0 and self._sound_end - self._sound_start < _LONGEST_CLICK
        if silence < PHRASE_GAP and not follows_click:
            return self._hold
        least = max(self._hold - silence + min(silence // 2, _SHORTEST_PAUSE), 0)
        waiting = [note for batch in self.batches for note in batch.notes]
        if sum(note.end - note.start for note in waiting) > _MUSIC:
            return max(now - stamp, least)
        picture = next((it for it in self._pictures if it.taken >= first.start), None)
        if picture is None and owes_picture:
            return None
        taken, arrives = picture or self._pictures[-1]
        # Of the notes that came before the picture was taken, the last is heard as it arrives.
        last = max((note.start for note in waiting if note.start <= taken), default=first.start)
        return max(arrives - last - self._playing_delay, taken - stamp, least)
