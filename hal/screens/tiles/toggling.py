"""Sound made by toggling port 61h, turned into notes that a terminal's timer can play.

A steady tone keeps its pitch. Noise and speech become a rough run of short tones, because their
edges would not fit on a line.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from hal.chips.timer import CLOCK_HZ, Wave

_LONGEST_HALF_CYCLE = 0x8000  # timer clocks; after a longer pause, another sound begins
_SHORTEST_NOTE = CLOCK_HZ // 50  # so that noise takes at most a third of a line at 9600 baud
_CLICK = CLOCK_HZ // 1000
_SAME_PITCH = 0.04

Note = tuple[float, float, int]  # its start and end in timer clocks, and its timer count


def toggled_notes(waves: Sequence[Wave]) -> Iterator[Note]:
    """The first wave only gives the level from which the cone starts."""
    burst: list[float] = []
    for before, wave in pairwise(waves):
        is_edge = not (before.period or wave.period) and before.high != wave.high
        if burst and (not is_edge or wave.start - burst[-1] > _LONGEST_HALF_CYCLE):
            yield from _notes_of(burst)
            burst = []
        if is_edge:
            burst.append(wave.start)
    if burst:
        yield from _notes_of(burst)


def _notes_of(edges: list[float]) -> Iterator[Note]:
    if len(edges) < 3 or edges[-1] == edges[0]:
        yield edges[0], edges[0] + _CLICK, 2 * _CLICK  # half a cycle is one push of the cone
        return
    cycles = edges[::2]  # when each begins
    first = 0
    for last in range(1, len(cycles)):
        length = cycles[last] - cycles[first]
        period = length / (last - first)
        is_last = last == len(cycles) - 1
        is_steady = is_last or abs(cycles[last + 1] - cycles[last] - period) <= _SAME_PITCH * period
        if is_last or (length >= _SHORTEST_NOTE and not is_steady):
            end = edges[-1] + period / 2 if is_last else cycles[last]
            yield cycles[first], end, min(max(round(period), 2), 0xFFFF)
            first = last
