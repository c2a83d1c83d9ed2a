"""The program's end of `tiles`: the session, the input that comes, and when to send a picture."""

import numpy as np

from hal import scancodes
from hal.drivers.pointer import Pointer
from hal.ega.scanout import scan_out
from hal.events import Event, Key, KeyDown, KeyUp, Mouse
from hal.lines.line import Line, LineError
from hal.machine import Machine
from hal.screens.screen import Screen
from hal.screens.terminal import Terminal
from hal.screens.tiles import VERSION, Ability, ProtocolError, messages, packets
from hal.screens.tiles.codings import Coding, ModelledCoding, coding_for
from hal.screens.tiles.link import MESSAGES, Link
from hal.screens.tiles.messages import US_LAYOUT, Message, pack
from hal.screens.tiles.packets import NO_SESSION, Greeting, Kind, Sealed
from hal.screens.tiles.pictures import TALLEST, Picture
from hal.screens.tiles.tones import ToneSender

FRAME_SECONDS = 1 / 12
STILL_SECONDS = 0.06  # a picture that stays this long is not part of an animation
ANIMATION_SHARE = 0.5  # of a paced line
_OFFER_SECONDS, _QUIET_SECONDS = 1.0, 2.0
SESSION_SECONDS = 1.0  # between the first pictures of two sessions, as each is a whole picture
_MOST_QUEUED_MESSAGES = 32
_LONGEST_WAIT_OF_A_NOTE, _SHORT_PIECE = 0.1, 85  # seconds; bytes, a third of a packet
_ABILITIES = Ability.MODELLED | Ability.SIMPLE | Ability.HELD_KEYS | Ability.RECALL


class TilesScreen(Screen):
    def __init__(self, pc: Machine, terminal: Terminal, byte_time: float) -> None:
        super().__init__(pc, terminal, byte_time)
        self._splitter = packets.Splitter()
        self._offered_at = self._greeted_at = self._first_picture_at = float("-inf")
        self._mouse, self._heard_at = Mouse(-1, -1), pc.now
        self._held_keys: set[int] = set()
        self._begin(NO_SESSION, ModelledCoding(pc.clock, recalls=False))

    def _begin(self, session: int, coding: Coding) -> None:
        packet_seconds = packets.LONGEST_TEXT * self._byte_time
        self._session, self._link, self._coding = session, Link(packet_seconds), coding
        # A note may wait behind a packet, and is played that much late. So while notes are being
        # sent on a slow line, the pictures go in short packets.
        is_slow = packet_seconds > _LONGEST_WAIT_OF_A_NOTE
        self._piece_with_tones = _SHORT_PIECE if is_slow else packets.LONGEST_BODY
        share = self._piece_with_tones / packets.LONGEST_BODY
        self._tones = ToneSender(self._pc, packet_seconds * share)
        self._owes_offer = False
        self._pointer: Pointer | None = None
        self._pointer_shown = False
        self._sent_changes = self._seen_changes = -1
        self._changed_at = self._next_frame_at = self._pc.now

    def receive(self, data: bytes) -> list[Event]:
        if self._session:
            self._tones.listen()
        events: list[Event] = []
        for item in self._splitter.feed(data):
            if not isinstance(item, Sealed):  # perhaps a terminal that has just been opened
                self._owes_offer |= bool(item.strip(b"\0\r\n\x11\x13"))
                # A lone Enter on a quiet line means that someone is at a plain terminal.
                is_quiet = self._pc.now - self._heard_at > _QUIET_SECONDS
                self.has_wrong_terminal |= is_quiet and item in (b"\r", b"\r\n", b"\r\0")
            elif self._session and (body := packets.unseal(item, self._session, from_host=False)):
                self._heard_at = self._pc.now
                try:
                    events += self._events(body)
                except ProtocolError as error:
                    raise LineError(f"the terminal is broken: {error}; try --screen ansi") from None
            elif hello := packets.read_greeting(item, Kind.HELLO):
                events += self._greeted(hello)
        return events

    def _greeted(self, hello: Greeting) -> list[Event]:
        if hello.version != VERSION:
            raise LineError(
                f"the terminal speaks tiles version {hello.version}, and this is {VERSION}; "
                "upgrade retro-hal at the older end"
            )
        if hello.session == self._session:
            return []
        self._begin(hello.session, coding_for(hello, self._pc.clock))
        self._first_picture_at, self._greeted_at = self._greeted_at + SESSION_SECONDS, self._pc.now
        return self._let_go()

    def _let_go(self) -> list[Event]:
        """Release the keys and buttons that a terminal was holding when it went away."""
        events: list[Event] = [KeyUp(scan) for scan in sorted(self._held_keys)]
        self._held_keys.clear()
        held, self._mouse = self._mouse.buttons, self._mouse._replace(buttons=0)
        return [*events, self._mouse] if held else events

    def _events(self, body: bytes) -> list[Event]:
        events: list[Event] = []
        self.is_parted |= body[0] == Kind.BYE
        if body[0] == Kind.MOVE and len(body) == messages.MOVE.size:
            _, sent_before, x, y = messages.MOVE.unpack(body)
            if sent_before == self._link.wanted % 256:  # If not, an earlier click is missing.
                events.append(self._move(x, y, self._mouse.buttons))
        for channel, data in self._link.receive(body):
            for message in messages.unpack(data) if channel == MESSAGES else [()]:
                match message:
                    case Message.KEY, int(code), int(shift):
                        events.append(Key(code, shift))
                    case Message.KEY_DOWN, int(scan), int(code) if scancodes.is_make_code(scan):
                        self._held_keys.add(scan)
                        events.append(KeyDown(scan, None if code == US_LAYOUT else code))
                    case Message.KEY_UP, int(scan) if scancodes.is_make_code(scan):
                        self._held_keys.discard(scan)
                        events.append(KeyUp(scan))
                    case Message.RECALLED, int(found):
                        self._queue(self._coding.take_answer(found))
                    case Message.MOUSE, int(x), int(y), int(buttons):
                        events.append(self._move(x, y, buttons & 7))
                    case _:
                        raise ProtocolError("it sent something other than input")
        return events

    def _move(self, x: int, y: int, buttons: int) -> Mouse:
        width, height = self._pc.ega.size
        x //= self._coding.stretch
        self._mouse = Mouse(min(x, width - 1), min(y, height - 1), buttons)
        return self._mouse

    def update(self) -> bytes:
        now, link = self._pc.now, self._link
        unheard = not self._session or self._owes_offer or link.polls_unanswered > 2
        if unheard and now - self._offered_at >= _OFFER_SECONDS + 100 * self._byte_time:
            self._offered_at, self._owes_offer = now, False
            return packets.greeting(Kind.OFFER, VERSION, self._session, _ABILITIES)
        if not self._session:
            return b""
        if self._picture_is_due():
            self._send_picture()
        tones = self._tones.messages(self._owes_picture)
        if link.backlog < _MOST_QUEUED_MESSAGES:
            for message in *tones, *self._pointer_messages():
                link.send_message(message)
        out, piece = b"", self._piece_with_tones if self._tones.is_playing else packets.LONGEST_BODY
        while not (out and self._byte_time) and (body := link.next_body(now, piece)):
            out += packets.seal(body, self._session, from_host=True)
        return out

    def _picture_is_due(self) -> bool:
        now, changes = self._pc.now, self._pc.ega.changes
        if changes != self._seen_changes:
            self._seen_changes, self._changed_at = changes, now
        is_busy = self._link.is_sending_picture or self._coding.awaits_answer
        if changes == self._sent_changes or is_busy or now < self._first_picture_at:
            return False
        return now >= self._next_frame_at or now - self._changed_at >= STILL_SECONDS

    def _send_picture(self) -> None:
        ega = self._pc.ega
        phases = [(True, True)] + [(False, True), (True, False)] * (not ega.attributes.graphics)
        frames = [scan_out(ega, *phase) for phase in phases]
        layers = np.stack([frame.indices[:TALLEST] for frame in frames])
        self._sent_changes = ega.changes
        self._queue(self._coding.update(Picture(layers, frames[0].palette.tobytes())))

    def _queue(self, update: bytes) -> None:
        on_the_wire = 1.3 * len(update) * self._byte_time
        if not self._coding.awaits_answer:
            self._tones.note_picture(on_the_wire)
        if update:
            self._link.send_picture(update, self._coding.is_streamed)
            self._next_frame_at = self._pc.now + max(FRAME_SECONDS, on_the_wire / ANIMATION_SHARE)

    def _pointer_messages(self) -> list[bytes]:
        pointer, before, found = self._pc.mouse.pointer, self._pointer, []
        if pointer and not self._pc.scheduler.events:
            shape, self._pointer = pointer.shape, pointer
            if before is None or shape != before.shape:
                found.append(pack(Message.POINTER_SHAPE, shape.hot_x, shape.hot_y, shape.masks))
            if before is None or pointer[1:] not in (before[1:], self._mouse[:2]):
                x = pointer.x * self._coding.stretch
                found.append(pack(Message.POINTER_PLACE, x, pointer.y))  # the program moved it
        if bool(pointer) != self._pointer_shown:
            self._pointer_shown = bool(pointer)
            found.append(pack(Message.POINTER_SHOWN, self._pointer_shown))
        return found

    @property
    def _owes_picture(self) -> bool:
        return self._sent_changes != self._pc.ega.changes or self._coding.awaits_answer

    @property
    def settled(self) -> bool:
        has_more = self._owes_picture or self._tones.is_pending or not self._link.is_idle
        return not (self._session and has_more)

    def progress(self, line: Line) -> int:
        return self._link.answered

    def finish(self) -> bytes:
        self.is_parted = not self._session
        self._pc.post(*self._let_go())  # the program may go on, on another kind of screen
        return b"\x1b\\" + packets.seal(bytes([Kind.BYE]), self._session, from_host=True)
