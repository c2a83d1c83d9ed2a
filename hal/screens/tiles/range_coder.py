"""A binary range coder. Each question keeps its own estimate of how often the answer is yes."""

from collections.abc import Hashable

_CERTAIN = 1 << 16
_TOP = 1 << 24
_SLOWEST_LEARNING = 40
# A near-certain answer takes almost no data, so a few bytes could keep a reader busy for seconds.
FREE_ANSWERS, ANSWERS_A_BYTE = 2048, 64  # card art takes about 15 a byte

Estimates = dict[Hashable, list[int]]  # the chance of yes, and how much has gone into it


class RangeCoder:
    """Writes if made without data, else reads. One model can then drive both directions."""

    def __init__(self, estimates: Estimates, data: bytes | None = None) -> None:
        self._estimates = estimates
        self._reading = data is not None
        self._data, self._at = bytearray(data or b""), 4
        self._range = 1 << 32
        self._answers = 0
        # Writing, the low end of the range; reading, how far above that the data lies.
        self._value = int.from_bytes(self._data[:4].ljust(4, b"\0"))

    def answer(self, question: Hashable, yes: bool) -> bool:
        """`yes` is ignored when reading."""
        self._answers += 1
        estimate = self._estimates.get(question)
        if estimate is None:
            estimate = self._estimates[question] = [_CERTAIN // 2, 2]
        chance, weight = estimate
        split = (self._range >> 16) * chance
        if self._reading:
            yes = self._value < split
        if yes:
            self._range = split
            estimate[0] = chance + (_CERTAIN - 32 - chance) // weight
        else:
            self._value += -split if self._reading else split
            self._range -= split
            estimate[0] = chance - (chance - 32) // weight
        if weight < _SLOWEST_LEARNING:
            estimate[1] = weight + 1
        while self._range < _TOP:
            self._shift()
        return yes

    @property
    def least_size(self) -> int:
        """The bytes of data that the answers so far must be paid for with, if only by zeros."""
        return -((FREE_ANSWERS - self._answers) // ANSWERS_A_BYTE)

    @property
    def is_overdrawn(self) -> bool:
        return self.least_size > len(self._data)

    def finish(self) -> bytes:
        """The reader supplies zeros after the end, so one more byte settles it."""
        self._value += _TOP - 1
        self._shift()
        return bytes(self._data).rstrip(b"\0").ljust(self.least_size, b"\0")

    def _shift(self) -> None:
        self._range <<= 8
        if self._reading:
            byte = self._data[self._at] if self._at < len(self._data) else 0
            self._value, self._at = (self._value << 8 | byte) & 0xFFFFFFFF, self._at + 1
            return
        if self._value >> 32:  # carry into what has been written
            place = len(self._data) - 1
            while self._data[place] == 0xFF:
                self._data[place] = 0
                place -= 1
            self._data[place] += 1
        self._data.append(self._value >> 24 & 0xFF)
        self._value = (self._value & 0xFFFFFF) << 8
