"""What a door program says and hears: text, colour and keys, within the call's limits."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Self

from games.kit import ansi
from games.kit.ansi import Colour
from games.kit.call import Call
from games.kit.door import display, strokes
from games.kit.door.abilities import Abilities
from games.kit.door.arguments import (
    list_of,
    require,
    require_colours,
    require_place,
    require_seconds,
    require_text,
)
from games.kit.door.fossil import FossilCalls
from games.kit.door.keys import INSTANT, NAMES, Hotspot, Keys
from games.kit.door.screen_copy import ScreenCopy
from games.kit.door.strokes import Brush, Stroke
from games.kit.limits import LimitReached, Limits
from hal import Machine, Quit
from hal.ansi import writer

ENTER, BACKSPACE = "\r", "\b"

_IDLE_SLICE = 0.25
_SEND_SLICE = 0.02
_STALL_SECONDS = 2.0
_BELL = b"\a"


class Door:
    """The caller's terminal. Use it in a `with`, which leaves the terminal tidy.

    Any method may raise `hal.Quit`: the caller hung up, ran out of time or sat idle. A caller
    without ANSI gets the text alone, with no colour or cursor movement.
    """

    def __init__(self, pc: Machine) -> None:
        require("pc", pc, Machine, "the machine that `main` is given")
        self.call = Call.of(pc)
        self._pc = pc
        self._port = FossilCalls(pc)
        self._limits = Limits.of(pc)
        self._keys = Keys(pc, self._port)
        self._hot_keys: dict[str, Callable[[], object]] = {}
        self._abilities = Abilities(pc, self.call.ansi)
        self._cursor: tuple[int, int] | None = None  # known only straight after `paint`
        self._shows_bright_background = False
        self._unsent = b""
        self._copy = ScreenCopy(self._abilities.terminal.rows)
        self._colour = writer.RESET
        self._sent_colour: bytes | None = None
        # The current line's output. Sending it again puts the cursor back after a warning.
        self._line = bytearray()
        self._status: str | None = None
        self._shown_status = ""
        self._warning: str | None = None  # in the status bar until a key is pressed
        self._held_warning: str | None = None  # it came due while the line was busy, and waits

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        at_limit = isinstance(error, LimitReached)
        is_orderly = at_limit or not isinstance(error, Quit)
        self._unsent += self._abilities.stop_clicks()
        if is_orderly and (ice_off := self._abilities.leave_ice_mode()):
            # Any bright background that is left on the screen would begin to blink.
            wipe = writer.RESET + writer.CLEAR_SCREEN
            self._unsent += wipe * self._shows_bright_background + ice_off
        self._unsent += self._parting(str(error) if at_limit else "")
        with suppress(Quit):
            self._offer_unsent()
            if is_orderly:
                self._drain()

    @property
    def minutes_left(self) -> int | None:
        """None if the call has no time limit."""
        return self._limits.minutes_left

    @property
    def has_mouse(self) -> bool:
        return self._abilities.terminal.mouse

    @property
    def has_suits(self) -> bool:
        """False if the caller sees the four suits as the letters H, D, C and S."""
        terminal = self._abilities.terminal
        return not terminal.answers or terminal.glyph_set in ("cp437", "utf8")

    def write(self, text: str) -> None:
        """`\\n` starts a new line. Box, block and suit characters may be used."""
        require_text(text=text)
        if text:
            self._send(self._colour_change() + ansi.encode(text.replace("\n", "\r\n")))

    def show(self, content: bytes, encoding: str | None = None) -> None:
        """Send the content of an .ANS or .ASC file. Without `encoding`, it is detected."""
        wanted = "a file's bytes, as from Path(name).read_bytes()"
        require("content", content, bytes | bytearray, wanted)
        self.colour(Colour.GREY)
        shown = display.prepare(content, ansi=self.call.ansi, encoding=encoding)
        self._send(self._colour_change() + shown)
        self._sent_colour = None

    def colour(self, foreground: Colour, background: Colour = Colour.BLACK) -> None:
        require_colours(foreground=foreground, background=background)
        if background > Colour.GREY:
            raise ValueError(f"{Colour(background).name} is too bright for a background")
        self._colour = writer.select(foreground, background)

    def move_to(self, column: int, row: int) -> None:
        """The top left is 0, 0. Every terminal has room for 24 rows of 79 columns."""
        require_place(row, column, first=0)
        self.goto(row + 1, column + 1)

    def goto(self, row: int, column: int) -> None:
        """As `move_to`, but in ANSI's way: the row comes first, and the top left is 1, 1."""
        require_place(row, column)
        if self.call.ansi:
            self._start_line(writer.goto(row, column))

    def paint(self, picture: Sequence[Stroke]) -> int:
        """Draw the strokes in order, and return the bytes sent: none to a caller without ANSI."""
        picture = list_of("picture", picture, Stroke)
        if not (picture and self.call.ansi):
            return 0
        before = Brush(self._cursor, self._sent_colour)
        data, after = strokes.encode(picture, before, self._abilities.select)
        self._line[:] = strokes.encode(picture[-1:], Brush(), self._abilities.select)[0]
        self._sent_colour = after.colours
        if any(stroke.background > Colour.GREY for stroke in picture):
            self._shows_bright_background = True
            data = self._abilities.enter_ice_mode() + data
        self._transmit(data)
        self._cursor = after.cursor
        return len(data)

    def size_of(self, picture: Sequence[Stroke]) -> int:
        """The most bytes that `paint` would send for it."""
        picture = list_of("picture", picture, Stroke)
        return len(strokes.encode(picture, Brush(), self._abilities.select)[0]) * self.call.ansi

    def play(self, tune: str) -> int:
        """Play notes in BASIC's notation if the terminal has ANSI music. Return the bytes sent."""
        require_text(tune=tune)
        cursor, data = self._cursor, self._abilities.music(tune)
        self._transmit(data)
        self._cursor = cursor
        return len(data)

    def offer(self, buttons: Sequence[Hotspot]) -> None:
        """Take clicks on these buttons, and on no earlier ones. A right click types Esc."""
        self._keys.buttons = list_of("buttons", buttons, Hotspot)
        self._transmit(self._abilities.ask_for_clicks())

    @contextmanager
    def hot_key(self, key: str, action: Callable[[], object]) -> Iterator[None]:
        """Within the block, any read that meets `key` calls `action` and then goes on.

        The line that the cursor was on is then written again, so `action` may redraw the screen.
        """
        require_text(key=key)
        if not callable(action):
            raise TypeError(f"`action` must be a function, not {action!r:.40}")
        outer, self._hot_keys = self._hot_keys, {**self._hot_keys, NAMES.get(key, key): action}
        try:
            yield
        finally:
            self._hot_keys = outer

    def clear(self) -> None:
        """Blank the screen and go back to grey on black. Without ANSI, start a new line."""
        self._status, self._shows_bright_background = None, False
        self._copy = ScreenCopy(self._abilities.terminal.rows)
        self.colour(Colour.GREY)
        self._send(self._colour_change() + writer.CLEAR_SCREEN if self.call.ansi else b"\r\n")
        self._line.clear()

    def clear_line(self) -> None:
        """Blank the rest of the row and go back to grey on black."""
        self.colour(Colour.GREY)
        if self.call.ansi:
            self._send(self._colour_change() + writer.CLEAR_LINE)

    def status(self, text: str) -> None:
        """Until the next `clear`, keep a bar on row 24 with `text`, the time left and warnings.

        It is for a screen that does not scroll. The cursor goes to row 23.
        """
        require_text(text=text)
        if self.call.ansi:
            self._status, self._shown_status = text, ""
            self.goto(ansi.ROWS - 1, 1)
            self._update_status()

    def next_key(self, seconds: float | None = None) -> str | None:
        """A character, or a name such as `escape`, `enter` or `up`. It is not echoed.

        None if no key comes within `seconds`.
        """
        require_seconds(seconds := math.inf if seconds is None else seconds)
        key = self._read_key(self._keys.waited + seconds)
        return NAMES.get(key, key) or None

    def read_key(self) -> str:
        """As `next_key`, but Esc, Enter, Backspace, Tab and Space are their characters."""
        return self._read_key(math.inf)

    def is_key_held(self) -> bool:
        """Whether the key last read was only a repeat of one that is held down.

        Finding out can take a fifth of a second.
        """
        return self._keys.is_held()

    def choose(self, letters: str) -> str:
        """Wait for one of `letters`, in either case. Echo it and return it as a capital."""
        require_text(letters=letters)
        if not letters:
            raise ValueError("`letters` is empty, so no key could be chosen")
        while (key := self.read_key().upper()) not in list(letters.upper()):
            pass
        self.write(key)
        return key

    def read_line(self, limit: int = 40, *, accepts: Callable[[str], bool] | None = None) -> str:
        """Up to `limit` characters, echoed, with Backspace. `accepts` says which keys count.

        Enter starts a new line, except over a status bar, where nothing may scroll.
        """
        require("limit", limit, int | float, "a number")
        text = ""
        while (key := self.read_key()) != ENTER:
            if key == BACKSPACE and text:
                text = text[:-1]
                del self._line[-1:]
                self._transmit(b"\b \b")
            elif len(key) == 1 and key.isprintable() and len(text) < limit:
                typed = key if accepts is None or accepts(key) else ""
                text += typed
                self.write(typed)
        if self._status is None:
            self.write("\n")
        return text

    def pause(self, prompt: str = "Press any key to go on.") -> None:
        """Wait for a key, then take the prompt away. Use it at the start of a line."""
        require_text(prompt=prompt)
        self.write(prompt)
        self.read_key()
        self._send(b"\r" if self.call.ansi else b"\r\n")
        self.clear_line()

    def wait(self, seconds: float) -> None:
        """Let time pass. A key cuts the wait short, and is kept for the next read."""
        require_seconds(seconds)
        until = self._pc.now + seconds
        self._pc.wait(0)
        while (left := until - self._pc.now) > 0 and not self._keys.is_hurried():
            self._keys.wait(min(left, _IDLE_SLICE))
            self._limits.note_activity()  # time spent in the door's own delay is not idle time
            self._enforce_limits()

    @contextmanager
    def _covering(self, column: int, row: int, width: int, height: int) -> Iterator[None]:
        """After the block, those cells, the cursor and the buttons are as they were."""
        rows, columns = range(row, row + height), range(column, column + width)
        covered = self._copy.strokes(rows, columns, self._shows_bright_background)
        cursor, line, buttons = self._copy.cursor(), bytes(self._line), self._keys.buttons
        yield
        self.paint(covered)
        self.offer(buttons or [])
        self._transmit(writer.goto(*cursor))
        self._line[:] = line

    def _read_key(self, until: float) -> str:
        """Empty if no key comes in time."""
        while action := self._hot_keys.get(NAMES.get(key := self._take_key(until), key)):
            line, colour = bytes(self._line), self._colour
            action()
            self._line[:], self._colour, self._sent_colour = line, colour, None
            self._transmit(line)
        return key

    def _take_key(self, until: float) -> str:
        keys = self._keys
        while not keys.typed:
            self._pc.wait(0)  # A flood of input must not hide a hang-up or a signal.
            self._enforce_limits()
            left = until - keys.waited
            if left < INSTANT and self._port.peek() is None and not keys.is_in_sequence:
                return ""
            keys.listen(max(0, min(left, _IDLE_SLICE) if self._limits.can_end_call else left))
        self._limits.note_activity()
        self._warning = None
        return keys.take()

    def _enforce_limits(self) -> None:
        warning, self._held_warning = self._limits.check() or self._held_warning, None
        if warning and self._status is None:
            self._interrupt(b"\r\n", Colour.YELLOW, Colour.BLACK, f"{warning}\a\r\n")
        elif warning:
            self._warning = warning
            self._transmit(_BELL)
        self._update_status()

    def _update_status(self) -> None:
        if self._status is None:
            return
        minutes = self.minutes_left
        right = "" if minutes is None else f" {minutes} minute{'' if minutes == 1 else 's'} left "
        room = ansi.COLUMNS - len(right)
        text = f" {self._warning or self._status}"[:room].ljust(room) + right
        if text != self._shown_status:
            kept = room if text[:room] == self._shown_status[:room] else 0
            self._shown_status = text
            background = Colour.RED if self._warning else Colour.BLUE
            self._interrupt(writer.goto(ansi.ROWS, 1 + kept), Colour.WHITE, background, text[kept:])

    def _interrupt(self, move: bytes, foreground: Colour, background: Colour, text: str) -> None:
        message = ansi.encode(text)
        if self.call.ansi:
            message = writer.select(foreground, background) + message + writer.RESET
        self._sent_colour = None
        self._transmit(move + message + self._line)

    def _colour_change(self) -> bytes:
        if not self.call.ansi or self._colour == self._sent_colour:
            return b""
        self._sent_colour = self._colour
        return self._colour

    def _start_line(self, move: bytes) -> None:
        self._line[:] = move + (self._sent_colour or b"")
        self._transmit(move)

    def _send(self, data: bytes) -> None:
        _, start_of_line, tail = data.rpartition(b"\r")
        if start_of_line:
            self._line[:] = (self._sent_colour or b"") + tail.removeprefix(b"\n")
        else:
            self._line += data
        self._transmit(data)

    def _transmit(self, data: bytes) -> None:
        self._unsent += data
        self._copy.note(data)
        self._cursor = None
        while not self._offer_unsent():
            self._held_warning = self._limits.check() or self._held_warning
            self._pc.wait(_SEND_SLICE)

    def _offer_unsent(self) -> bool:
        while self._unsent and (taken := self._port.send(self._unsent)):
            self._unsent = self._unsent[taken:]
        return not self._unsent

    def _parting(self, farewell: str) -> bytes:
        """Leave the BBS a plain screen, with no status bar."""
        last_line = ansi.encode(f"{farewell}\r\n") if farewell else b""
        if self._status is None:
            return writer.RESET * self.call.ansi + b"\r\n" * bool(farewell) + last_line
        no_bar = writer.goto(ansi.ROWS, 1) + writer.RESET + writer.CLEAR_LINE
        if not farewell:
            return no_bar
        return no_bar + writer.goto(ansi.ROWS - 1, 1) + writer.CLEAR_LINE + last_line

    def _drain(self) -> None:
        """Wait for a slow line, but not for a caller who has stopped reading."""
        backlog, moved_at = 0, self._pc.now
        while self._pc.now - moved_at < _STALL_SECONDS:
            self._offer_unsent()
            before, backlog = backlog, len(self._unsent) + self._port.backlog()
            if not backlog:
                return
            if backlog != before:
                moved_at = self._pc.now
            self._pc.wait(_SEND_SLICE)
