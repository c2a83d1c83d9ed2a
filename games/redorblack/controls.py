"""Esc, Ctrl-L, clicks and held keys, as far as the edition in play has them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

from games.kit.ansi import COLUMNS, ROWS
from games.kit.door import Door, Hotspot
from games.redorblack import editions

ANYWHERE = Hotspot(" ", 1, 1, COLUMNS + 1, ROWS + 1)
_REPAINT = "\f"


class _BackedOut(Exception):
    pass


def offer(door: Door, buttons: Sequence[Hotspot]) -> None:
    if editions.of(door.call).has_controls:
        door.offer(buttons)


def read_key(door: Door, once: str) -> str:
    """The next key, in capitals. A letter of `once` counts only once while it is held down."""
    guarded = list(once) if editions.of(door.call).ignores_held_keys else []
    while (key := door.read_key().upper()) in guarded and door.is_key_held():
        pass
    return key


def repainting(door: Door, draw: Callable[[], object]) -> AbstractContextManager[None]:
    """Within the block, Ctrl-L calls `draw`."""
    return _hot_key(door, _REPAINT, draw)


@contextmanager
def escapable(door: Door) -> Iterator[None]:
    """Esc leaves the block."""

    def back_out() -> None:
        raise _BackedOut

    with suppress(_BackedOut), _hot_key(door, "escape", back_out):
        yield


def _hot_key(door: Door, key: str, action: Callable[[], object]) -> AbstractContextManager[None]:
    return door.hot_key(key, action) if editions.of(door.call).has_controls else nullcontext()
