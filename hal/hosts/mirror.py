"""Puts a local program on a line: its screen goes out, and keys and clicks come back.

The program is never held up. The newest frame is sent once the line has drained, so a slow line
skips frames instead of falling behind.
"""

import math
from contextlib import suppress

from hal.ansi.keys import encode_key
from hal.bios import bda
from hal.events import Hangup, Key, KeyDown, Quit
from hal.host import Host
from hal.lines.buffers import LineBuffers
from hal.lines.line import Line
from hal.machine import Machine
from hal.scheduler import BACKLOG, POLL_SLICE
from hal.screens.kinds import ScreenKind
from hal.screens.screen import PICTURE_KEY
from hal.screens.terminal import Terminal

_INPUT_BITE = 256
_NEXT_KEY_SECONDS, _LAST_KEY_SECONDS = 5.0, 0.5


class Mirror(Host):
    def __init__(self, pc: Machine, line: Line, kind: ScreenKind, terminal: Terminal) -> None:
        self._pc = pc
        self.buffers = LineBuffers(line, pc.clock)
        self.screen = kind.load()(pc, terminal, line.byte_time)
        self.picture_keys = 0  # presses of Ctrl-T that have not been obeyed yet
        self.has_had_input = False
        self._outbox = bytearray()
        self._closing = False
        self._taken, self._taken_at = (0, 0), 0.0
        line.set_dtr(True)
        self.buffers.watch_carrier()
        pc.scheduler.attach(self.buffers)
        pc.scheduler.attach(self)

    def offer_picture_key(self) -> None:
        """Count Ctrl-T in `picture_keys` instead of giving it to the program, and say so."""
        self.screen.caption = b"Ctrl-T changes between graphics and text."

    def change_screen(self, kind: ScreenKind, terminal: Terminal) -> None:
        """Drop what is still unsent, and show the same machine in another way."""
        old = self.screen
        self.screen = kind.load()(self._pc, terminal, self.buffers.line.byte_time)
        self.screen.caption = old.caption
        self.buffers.purge_output()
        self._outbox[:] = old.finish() + old.wipe

    def close(self, show_last_frame: bool, wipe: bool = False) -> None:
        """Queue the bytes that restore the terminal. Whoever calls this must drain the line."""
        if show_last_frame:
            with suppress(Quit):
                self._send_last_frame()
        self._closing = True
        self.buffers.purge_output()
        self._outbox.clear()
        self.buffers.send(self.screen.finish() + self.screen.wipe * wipe)

    def unread_keys(self) -> bytes:
        """The keys that the program never read, as bytes for the next program's line."""
        keyboard, codes = self._pc.keyboard, []
        while (code := keyboard.peek(enhanced=True)) is not None:
            codes.append(code)
            keyboard.drop()
        codes += [event.code for event in self._pc.scheduler.events if isinstance(event, Key)]
        return b"".join(map(encode_key, codes))

    def _send_last_frame(self) -> None:
        pc, buffers = self._pc, self.buffers
        sent, moved_at = -1, pc.now
        while self._outbox or not (buffers.drained and self.screen.settled):
            if sent != self.screen.progress(buffers.line):
                sent, moved_at = self.screen.progress(buffers.line), pc.now
            if pc.now - moved_at > 2 + 500 * buffers.line.byte_time:
                return
            pc.wait(POLL_SLICE)

    def poll(self) -> None:
        if self._closing:
            while self.buffers.received and not self.screen.is_parted:
                self.screen.receive(self.buffers.receive(1))
            return
        if len(self._pc.scheduler.events) < BACKLOG:
            for event in self.screen.receive(self.buffers.receive(_INPUT_BITE)):
                self.has_had_input = True
                code = event.code if isinstance(event, Key | KeyDown) else None
                if self.screen.caption and code == PICTURE_KEY.code:
                    self.picture_keys += 1
                else:
                    self._pc.post(event)
        if self.buffers.carrier_lost and not (
            self.buffers.line.lingers and self._is_still_playing()
        ):
            raise Hangup("the carrier has gone")

    def _is_still_playing(self) -> bool:
        """After a pipe has ended, the program runs on for as long as it is taking its keys."""
        pc = self._pc
        taken = pc.scheduler.delivered, pc.bus.word(bda.KEY_HEAD)
        if taken != self._taken:
            self._taken, self._taken_at = taken, pc.now
        has_more = pc.scheduler.events or pc.keyboard.peek(enhanced=True)
        return pc.now - self._taken_at < (_NEXT_KEY_SECONDS if has_more else _LAST_KEY_SECONDS)

    def present(self) -> None:
        if self._closing:
            return
        if not self._outbox and self.buffers.drained:
            self._outbox += self.screen.update()
        while self._outbox and (taken := self.buffers.send(bytes(self._outbox[:4096]))):
            del self._outbox[:taken]

    def longest_sleep(self) -> float:
        if self._closing:
            return math.inf
        if self.buffers.received and len(self._pc.scheduler.events) < BACKLOG:
            return 0.001
        return math.inf if self.screen.settled and not self._outbox else POLL_SLICE
