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
from retro.serve.web.pictures import PHASES, Pictures
from retro.serve.web.sound import CONE, PIECE_SECONDS, Sound

# With more bytes than this on their way, frames are skipped, and with four times more, sound.
MOST_BACKLOG = 16_384
_FRAME_SECONDS, _BLINK_SECONDS = 1 / 60, 8 / 60
_MOST_KEYS_WAITING, _MOST_EVENTS_WAITING = 16 * BACKLOG, 32 * BACKLOG


class Browser(Host):
    def __init__(self, channel: Channel) -> None:
        self._channel, self._pictures = channel, Pictures()
        self._pc: Machine
        self._programs = 0
        self._is_text = self._owes_blinks = self._has_cursor = False
        self._told: dict[str, object] = {}
        channel.tell("cone", *CONE)

    def attach(self, pc: Machine) -> None:
        """Each program has a new machine."""
        self._pc, self._input, self._sound = pc, Input(), Sound(pc.speaker)
        self._programs += 1
        self._mouse: Mouse | None = None  # the last that the program was given
        self._has_used_mouse = False
        self._shown = -1  # the adapter's count of changes, when the picture was last sent
        self._shown_at = self._blinked_at = -math.inf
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
            if self._time_to_picture() <= 0:
                self._show_picture()
            self._tell_state()

    def longest_sleep(self) -> float:
        if self._channel.is_blocked:
            return _FRAME_SECONDS
        to_picture = self._time_to_picture() if self._channel.backlog < MOST_BACKLOG else math.inf
        to_sound = PIECE_SECONDS / 3 if self._sound.is_under_way else math.inf
        return max(min(to_picture, to_sound), 0.001)

    def descriptors(self) -> list[int]:
        return self._channel.descriptors()

    def _time_to_picture(self) -> float:
        pc = self._pc
        if pc.ega.changes != self._shown:
            return self._shown_at + _FRAME_SECONDS - pc.now
        return self._blinked_at + _BLINK_SECONDS - pc.now if self._owes_blinks else math.inf

    def _show_picture(self) -> None:
        """The graphics pointer is left out. The page lays it over, so that it does not lag."""
        pc, ega = self._pc, self._pc.ega
        is_text = not ega.attributes.graphics
        if message := self._pictures.update(scan_out(ega, cursor_lit=True, text_lit=True)):
            self._channel.send(message)
            self._shown_at = pc.now
        self._owes_blinks |= is_text or self._is_text
        self._is_text = is_text
        if self._owes_blinks and pc.now >= self._blinked_at + _BLINK_SECONDS:
            for phase in PHASES[1:]:
                frame = scan_out(ega, cursor_lit=not phase & 1, text_lit=not phase & 2)
                self._channel.send(self._pictures.blink(phase, frame))
            self._has_cursor = read_page(pc).cursor is not None
            self._owes_blinks, self._blinked_at = False, pc.now
        self._shown = ega.changes

    def _tell_state(self) -> None:
        mouse, pointer = self._pc.mouse, self._pc.mouse.pointer
        self._has_used_mouse |= mouse.shown or mouse.wants_motion
        is_following = pointer and self._mouse and pointer[1:] == self._mouse[:2]
        state: dict[str, object] = {
            "program": self._programs,
            "shape": pointer and (pointer.shape.masks.hex(), *pointer.shape[1:]),
            "place": None if is_following else pointer and pointer[1:],
            "drawsPointer": mouse.shown,
            "wantsMotion": mouse.wants_motion,
            "takesClicks": self._has_used_mouse or MOUSE_BUTTONS in self._pc.console.modes,
            "hasCursor": self._has_cursor,
        }
        if state != self._told:
            self._channel.tell("state", dict(state.items() - self._told.items()))
            self._told = state
