"""Chooses how a program is shown on a line, from the options, the BBS and the terminal."""

import locale
import sys
from collections.abc import Callable

from hal.screens.kinds import ASCII, SCREENS, ScreenKind, best_screen
from hal.screens.probe import Terminal
from retro.failure import Failure
from retro.session.connection import Connection


def choose_screen(
    connection: Connection,
    fossil: bool,
    known: Terminal | None,
    ask_terminal: Callable[[], Terminal],
) -> tuple[Terminal, ScreenKind]:
    """The terminal is asked only if it is not `known` yet, and the options leave something open."""
    assert connection.line
    named, charset = SCREENS.get(connection.screen), connection.charset
    if (framing := connection.line.framing).data_bits < 7:
        raise Failure(f"{framing} cannot carry letters; give --framing 8N1 or 7E1")
    if not named and (not connection.call.ansi or (fossil and charset == "ascii")):
        named = ASCII
    if named and not named.colour:
        return Terminal(charset="ascii" if charset == "auto" else charset), named
    needs_size = not fossil and (not named or named.asks_size)
    needs_charset = charset == "auto" and (not named or named.has_charset)
    # A BBS says that its caller has CP437 even when it converts that, and loses the suits.
    needs_asking = needs_size or needs_charset or connection.is_door
    terminal = known or (ask_terminal() if needs_asking else Terminal())
    if not terminal.answers and (named or connection.is_door or (fossil and charset != "auto")):
        # A door asks no unknown terminal for clicks, because an old one may print the request.
        terminal = Terminal(answers=True, charset=_likely_charset(connection), mouse=not fossil)
    if connection.is_own_terminal and (terminal.columns < 79 or terminal.rows < 23):
        size = f"{terminal.columns}x{terminal.rows}"  # tmux keeps one of 24 rows for itself
        raise Failure(f"this terminal is {size}; enlarge it to 80x24, or give --screen ascii")
    if framing.data_bits == 7:
        terminal = terminal._replace(charset="ascii")
    elif charset != "auto":
        terminal = terminal._replace(charset=charset)
    return terminal, named or best_screen(terminal, connection.line.baud)


def _likely_charset(connection: Connection) -> str:
    is_utf8 = sys.platform == "win32" or "utf" in locale.getpreferredencoding().lower()
    return "utf8" if connection.is_own_terminal and is_utf8 else "cp437"
