"""Esc, Ctrl-L and clicks. A journal of the first edition is replayed without them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

from games.kit.ansi import COLUMNS, ROWS
from games.kit.door import Door, Hotspot

ANYWHERE = [Hotspot(" ", 1, 1, COLUMNS + 1, ROWS + 1)]
_ESCAPE, _REPAINT = "\x1b", "\f"


class _BackedOut(Exception):
    pass


def is_first_edition(door: Door) -> bool:
    return door.call.replay is not None and door.call.replay.edition == 1


def offer(door: Door, buttons: Sequence[Hotspot]) -> None:
    if not is_first_edition(door):
        door.offer(buttons)


def repainting(door: Door, draw: Callable[[], object]) -> AbstractContextManager[None]:
    """Within the block, Ctrl-L calls `draw`."""
    return nullcontext() if is_first_edition(door) else door.hot_key(_REPAINT, draw)


@contextmanager
def escapable(door: Door) -> Iterator[None]:
    """Esc leaves the block."""

    def back_out() -> None:
        raise _BackedOut

    escape = nullcontext() if is_first_edition(door) else door.hot_key(_ESCAPE, back_out)
    with suppress(_BackedOut), escape:
        yield
