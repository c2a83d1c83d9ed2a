"""What a program can set in the mouse driver, and the block in which function 16h saves it."""

import struct

from hal.drivers.pointer import ARROW, Shape

BUTTONS = 3
Range = tuple[int, int]  # lowest and highest

_SIGNATURE = b"HM\x01"  # the last byte is the version of the layout
_BLOCK = struct.Struct("<3s 2h 4h h ?4h 64s2h ?2H 2H 3H H 18H")
STATE_SIZE = _BLOCK.size


class Transitions:
    """How often a button went down (or up) since the program asked, and where it last did."""

    count = x = y = 0


class MouseState:
    """As it is after a reset, on a virtual screen with these ranges."""

    def __init__(self, ranges: list[Range]) -> None:
        self.ranges = ranges
        self.x, self.y = ((last + 1) // 2 for _, last in ranges)
        self.show_counter = -1  # the pointer is shown at 0
        self.exclusion: tuple[int, int, int, int] | None = None  # left, top, right, bottom
        self.shape = ARROW
        self.text_masks: tuple[int, int] | None = 0x77FF, 0x7700  # None for the hardware cursor
        self.mickey_ratio = 8, 16
        self.call_mask, self.handler = 0, (0, 0)
        self.page = 0
        self.presses = [Transitions() for _ in range(BUTTONS)]
        self.releases = [Transitions() for _ in range(BUTTONS)]

    def pack(self) -> bytes:
        return _BLOCK.pack(
            _SIGNATURE,
            *(self.x, self.y, *self.ranges[0], *self.ranges[1], max(self.show_counter, -0x8000)),
            *(bool(self.exclusion), *(self.exclusion or (0, 0, 0, 0))),
            *self.shape,
            *(bool(self.text_masks), *(self.text_masks or (0, 0))),
            *(*self.mickey_ratio, self.call_mask, *self.handler, self.page),
            *(n for it in self.presses + self.releases for n in (it.count, it.x, it.y)),
        )

    @classmethod
    def unpack(cls, block: bytes) -> "MouseState | None":
        """Gives None for a block that `pack` did not make."""
        if not block.startswith(_SIGNATURE):
            return None
        take = iter(_BLOCK.unpack(block)[1:]).__next__
        x, y = take(), take()
        state = cls([(take(), take()), (take(), take())])
        state.x, state.y, state.show_counter = x, y, min(take(), 0)
        excludes, region = take(), (take(), take(), take(), take())
        state.exclusion = region if excludes else None
        state.shape = Shape(take(), take(), take())
        has_masks, masks = take(), (take(), take())
        state.text_masks = masks if has_masks else None
        state.mickey_ratio = take(), take()
        state.call_mask, state.handler, state.page = take(), (take(), take()), take()
        for record in state.presses + state.releases:
            record.count, record.x, record.y = take(), take(), take()
        return state
