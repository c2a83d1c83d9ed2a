"""A browser as the monitor, keyboard, mouse and speaker of a machine."""

import math

from hal import Machine, Mouse
from hal.drivers.console import MOUSE_BUTTONS
from hal.ega.scanout import scan_out
from hal.events import Event, KeyUp
from hal.host import Host
from hal.scheduler import BACKLOG
from hal.screens.text import read_page
from retro.serve.web.channel import Channel
from retro.serve.web.events import Input
from retro.serve.web.pictures import Pictures
from retro.serve.web.sound import CONE, PIECE_SECONDS, Sound

# With more bytes than this on their way, frames are skipped, and with four times more, sound.
MOST_BACKLOG = 16_384
_FRAME_SECONDS = 1 / 60
_MOST_KEYS_WAITING, _MOST_EVENTS_WAITING = 16 * BACKLOG, 32 * BACKLOG
_BLINK_FRAMES = 8


class Browser(Host):
    def __init__(self, channel: Channel) -> None:
        self._channel, self._pictures = channel, Pictures()
        self._pc: Machine
        self._programs = 0
        self._told: dict[str, object] = {}
        channel.tell("cone", *CONE)

    def attach(self, pc: Machine) -> None:
        """Each program has a new machine."""
        self._pc, self._input, self._sound = pc, Input(), Sound(pc.speaker)
        self._programs += 1
        self._mouse: Mouse | None = None  # the last that the program was given
        self._changes = -1  # the adapter's count, when the picture was last sent
        self._blink: object = None
        self._sent_at = -math.inf
        self._has_cursor = False
        pc.scheduler.attach(self)

    def say_last(self, words: str) -> None:
        if self._programs and not self._channel.is_blocked:
            self._show_picture()
        self._channel.last_words = words

    def poll(self) -> None:
        waiting = self._pc.scheduler.events
        for message in self._channel.receive():
            if len(waiting) >= _MOST_EVENTS_WAITING:
                self._channel.refuse("sent too much input")
            try:
                events = self._input.feed(message)
            except ValueError:
                self._channel.refuse("sent a malformed or oversized message")
            for event in events:
                if isinstance(event, Mouse | KeyUp) or len(waiting) < _MOST_KEYS_WAITING:
                    self._pc.post(event)

    def note_input(self, given: Event | bytes) -> None:
        if isinstance(given, Mouse):
            self._mouse = given

    def present(self) -> None:
        channel = self._channel
        if (piece := self._sound.update()) and channel.backlog < 4 * MOST_BACKLOG:
            channel.send(piece)
        if channel.backlog < MOST_BACKLOG:
            if self._is_stale and self._pc.now - self._sent_at >= _FRAME_SECONDS:
                self._show_picture()
            self._tell_state()

    def longest_sleep(self) -> float:
        pc, channel = self._pc, self._channel
        if channel.is_blocked or (self._is_stale and channel.backlog < MOST_BACKLOG):
            return _FRAME_SECONDS / 2
        if self._sound.is_under_way:
            return PIECE_SECONDS / 3
        if pc.ega.attributes.graphics:
            return math.inf
        blink = _BLINK_FRAMES * pc.beam.frame_seconds
        return blink - pc.now % blink + 0.001

    def descriptors(self) -> list[int]:
        return self._channel.descriptors()

    @property
    def _is_stale(self) -> bool:
        pc = self._pc
        is_blinking = not pc.ega.attributes.graphics and pc.beam.blink_phases() != self._blink
        return is_blinking or pc.ega.changes != self._changes

    def _show_picture(self) -> None:
        """The graphics pointer is left out. The page lays it over, so that it does not lag."""
        pc = self._pc
        if pc.ega.changes != self._changes:
            self._has_cursor = read_page(pc).cursor is not None
        self._changes, self._blink = pc.ega.changes, pc.beam.blink_phases()
        if message := self._pictures.update(scan_out(pc.ega, *self._blink)):
            self._channel.send(message)
            self._sent_at = pc.now

    def _tell_state(self) -> None:
        mouse, pointer = self._pc.mouse, self._pc.mouse.pointer
        takes_clicks = mouse.shown or mouse.wants_motion or MOUSE_BUTTONS in self._pc.console.modes
        is_following = pointer and self._mouse and pointer[1:] == self._mouse[:2]
        state: dict[str, object] = {
            "program": self._programs,
            "shape": pointer and (pointer.shape.masks.hex(), *pointer.shape[1:]),
            "place": None if is_following else pointer and pointer[1:],
            "drawsPointer": mouse.shown,
            "wantsMotion": mouse.wants_motion,
            "takesClicks": takes_clicks,
            "hasCursor": self._has_cursor,
        }
        if state != self._told:
            self._channel.tell("state", dict(state.items() - self._told.items()))
            self._told = state
