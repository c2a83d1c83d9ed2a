"""The bits of an update: plain numbers, lengths, and choices among 16 things."""

_SHORT_RANKS = ("0", "10", "110", "1110")
_RANKS = (*_SHORT_RANKS, *(f"1111{rank:04b}" for rank in range(len(_SHORT_RANKS), 16)))


def new_lists(count: int) -> list[list[int]]:
    """One list of the 16 choices for each context. The likeliest choices drift to the front."""
    return [list(range(16)) for _ in range(count)]


class Bits:
    def __init__(self) -> None:
        self._parts: list[str] = []

    def number(self, value: int, width: int) -> None:
        self._parts.append(f"{value:0{width}b}")

    def length(self, value: int) -> None:
        """Elias's gamma code, for 1 or more: a zero for each digit after the first, then all."""
        self.number(value, 2 * value.bit_length() - 1)

    def choice(self, recent: list[int], chosen: int) -> None:
        """Write its rank in the list. From second place it then moves to first; else to second."""
        rank = recent.index(chosen)
        self._parts.append(_RANKS[rank])
        if rank:
            recent.insert(int(rank > 1), recent.pop(rank))

    def finish(self) -> bytes:
        """The first bit is the highest of the first byte, and zeros fill the last byte."""
        digits = "".join(self._parts)
        digits += "0" * (-len(digits) % 8)
        return int(digits, 2).to_bytes(len(digits) // 8)
