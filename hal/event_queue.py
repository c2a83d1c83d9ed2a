"""Keys and mouse events that wait for the program, and the order in which it gets them."""

from collections import deque
from collections.abc import Callable

from hal.events import Event, Key, Mouse

_UNREAD_SECONDS = 2.0  # keys that stay unread for this long no longer hold up the mouse


class EventQueue(deque[Event]):
    _buttons = 0
    _last_key_at = 0.0

    def post(self, event: Event) -> None:
        """Of a run of mouse moves, only the last is kept."""
        if isinstance(event, Mouse) and len(self) > 1:
            last, earlier = self[-1], self[-2]
            both_mouse = isinstance(last, Mouse) and isinstance(earlier, Mouse)
            if both_mouse and last[-1] == earlier[-1] == event.buttons:
                self.pop()
        self.append(event)

    def hand_over(self, now: float, deliver: Callable[[Event], bool]) -> bool:
        """Deliver one change of the buttons, or one run of keys. Returns whether to pause then.

        A program that polls therefore sees every click, and sees clicks and keys in order.
        `deliver` returns False if there is no room for a key yet.
        """
        typed, pauses, place = False, False, 0
        while place < len(self):
            event = self[place]
            if isinstance(event, Mouse):
                clicks = event.buttons != self._buttons
                if clicks and typed:
                    break
                del self[place]
                self._buttons = event.buttons
                deliver(event)
                if clicks:
                    return True
            elif place == 0 and deliver(event):
                self.popleft()
                typed, self._last_key_at = True, now
                pauses = pauses or isinstance(event, Key)
            elif now - self._last_key_at < _UNREAD_SECONDS:
                break
            else:  # the program reads no keys, and its mouse must not wait behind them
                place += 1
        return pauses
