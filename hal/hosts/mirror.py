"""Puts a local program on a line: its screen goes out, and keys and clicks come back.

The program is never held up. The newest frame is sent once the line has drained, so a slow line
skips frames instead of falling behind.
"""

from contextlib import suppress

from hal.ansi.keys import encode_key
from hal.bios import bda
from hal.events import Hangup, Key, Quit
from hal.lines.buffers import LineBuffers
from hal.lines.line import Line
from hal.machine import Machine
from hal.scheduler import BACKLOG, POLL_SLICE
from hal.screens.probe import Terminal
from hal.screens.screen import Screen
from hal.screens.second_chance import TerminalArrived

SLOWEST_FOR_TILES, SLOWEST_FOR_SIXEL = 2400, 19200
_INPUT_BITE = 256
_NEXT_KEY_SECONDS, _LAST_KEY_SECONDS = 5.0, 0.5


def best_screen(terminal: Terminal, baud: int | None) -> str:
    if terminal.tiles and (baud or SLOWEST_FOR_TILES) >= SLOWEST_FOR_TILES:
        return "tiles"
    if terminal.sixel and (baud or SLOWEST_FOR_SIXEL) >= SLOWEST_FOR_SIXEL:
        return "sixel"
    return "ansi" if terminal.answers else "ascii"


def _screen_class(name: str) -> type[Screen]:
    if name == "tiles":
        from hal.screens.tiles.sender import TilesScreen

        return TilesScreen
    if name == "sixel":
        from hal.screens.sixel import SixelScreen

        return SixelScreen
    from hal.screens.text import AnsiScreen, AsciiScreen

    return AnsiScreen if name == "ansi" else AsciiScreen


class Mirror:
    def __init__(self, pc: Machine, line: Line, screen: str, terminal: Terminal) -> None:
        self._pc = pc
        self.port = LineBuffers(line, pc.clock)
        self.screen = _screen_class(screen)(pc, terminal, line.byte_time)
        self._outbox = bytearray()
        self._closing = False
        self._taken, self._taken_at = (0, 0), 0.0
        line.set_dtr(True)
        self.port.watch_carrier()
        pc.scheduler.ports.append(self.port)
        pc.scheduler.before_input.append(self._listen)
        pc.scheduler.after_input.append(self._speak)

    def close(self, show_last_frame: bool) -> None:
        """Queue what restores the terminal. The caller drains the port."""
        if show_last_frame:
            with suppress(Quit):
                self._send_last_frame()
        self._closing = True
        self.port.purge_output()
        self._outbox.clear()
        self.port.send(self.screen.finish())

    def watch_for_another_terminal(self) -> None:
        if self.screen.has_wrong_terminal:
            raise TerminalArrived

    def unread_keys(self) -> bytes:
        """What was typed and never taken, as a terminal would send it to the next program."""
        keyboard, codes = self._pc.keyboard, []
        while (code := keyboard.peek(enhanced=True)) is not None:
            codes.append(code)
            keyboard.drop()
        codes += [event.code for event in self._pc.scheduler.events if isinstance(event, Key)]
        return b"".join(map(encode_key, codes))

    def _send_last_frame(self) -> None:
        pc, port = self._pc, self.port
        sent, moved_at = -1, pc.now
        while self._outbox or not (port.drained and self.screen.settled):
            if sent != self.screen.progress(port.line):
                sent, moved_at = self.screen.progress(port.line), pc.now
            if pc.now - moved_at > 2 + 500 * port.line.byte_time:
                return
            pc.wait(POLL_SLICE)

    def _listen(self) -> float | None:
        if self._closing:
            while self.port.received and not self.screen.is_parted:
                self.screen.receive(self.port.receive(1))
            return None
        events = self._pc.scheduler.events
        if len(events) < BACKLOG:
            self._pc.post(*self.screen.receive(self.port.receive(_INPUT_BITE)))
        if self.port.carrier_lost and not (self.port.line.lingers and self._is_still_playing()):
            raise Hangup("the carrier has gone")
        return 0.001 if self.port.received and len(events) < BACKLOG else None

    def _is_still_playing(self) -> bool:
        """Keys from a pipe that has ended count for as long as the program goes on taking them."""
        pc = self._pc
        taken = pc.scheduler.delivered, pc.bus.word(bda.KEY_HEAD)
        if taken != self._taken:
            self._taken, self._taken_at = taken, pc.now
        has_more = pc.scheduler.events or pc.keyboard.peek(enhanced=True)
        return pc.now - self._taken_at < (_NEXT_KEY_SECONDS if has_more else _LAST_KEY_SECONDS)

    def _speak(self) -> float | None:
        if self._closing:
            return None
        if not self._outbox and self.port.drained:
            self._outbox += self.screen.update()
        while self._outbox and (taken := self.port.send(bytes(self._outbox[:4096]))):
            del self._outbox[:taken]
        return None if self.screen.settled and not self._outbox else POLL_SLICE
