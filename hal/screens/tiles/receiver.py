"""The terminal's end of `tiles`. It does no I/O: bytes are fed to it and taken from it."""

import os
from collections.abc import Callable

import numpy as np

from hal.drivers.pointer import ARROW, Pointer, Shape
from hal.ega.frame import Frame
from hal.events import Event, Key, KeyDown, KeyUp, Mouse
from hal.machine import Machine
from hal.screens.tiles import VERSION, Ability, ProtocolError, messages, packets, recall
from hal.screens.tiles.blocks import BlockStore
from hal.screens.tiles.link import MESSAGES, Link
from hal.screens.tiles.messages import US_LAYOUT, Message, pack
from hal.screens.tiles.packets import NO_SESSION, Greeting, Kind, Sealed
from hal.screens.tiles.pictures import CACHE_TILES, LARGEST_UPDATE, Decoder, Picture
from hal.screens.tiles.tones import TonePlayer

_HELLO_SECONDS = 1.0
_KEEP_SECONDS = 0.15  # a picture that stays this long is worth keeping for the next call
_MOST_QUEUED_INPUT = 1024
_MOST_STRAY = 4096
_NEVER_IN_PACKETS = b" [\r\n"  # A few of these between packets mean that text has resumed.
_PLAIN_TEXT_EVIDENCE = 4


class Receiver:
    def __init__(
        self,
        pc: Machine,
        byte_time: float,
        show_text: Callable[[bytes], None],
        store: BlockStore | None = None,
    ) -> None:
        self._store = store
        self._pc, self._byte_time, self._show_text = pc, byte_time, show_text
        self._splitter, self._tones = packets.Splitter(), TonePlayer(pc)
        self._stray = b""
        self._mouse = self._told_mouse = Mouse(0, 0)
        self._next_move_at = 0.0
        self.picture: Picture | None = None  # stays up after a session, until text comes
        self.pictures = 0
        self.is_active = False
        self.takes_held_keys = False  # whether the host does
        self.refusal = ""
        self._begin(NO_SESSION)

    def _begin(self, session: int) -> None:
        self._session, self._confirmed = session, False
        self._link, self._decoder = Link(packets.LONGEST_TEXT * self._byte_time), Decoder()
        self._arriving = bytearray()
        self._latest: Picture | None = None
        self._hello_at, self._owes_bye = 0.0, False
        self._pointer, self._pointer_shown = Pointer(ARROW, 0, 0), False

    @property
    def pointer(self) -> Pointer | None:
        return self._pointer if self._pointer_shown and self.is_active else None

    @property
    def progress(self) -> tuple[int, int]:
        """Bytes that have come of the picture now arriving, and its whole size."""
        size = int.from_bytes(self._arriving[:3], "little") if len(self._arriving) >= 3 else 0
        return max(len(self._arriving) - 3, 0), size

    @property
    def is_busy(self) -> bool:
        return self.is_active and not (self._link.is_idle and self._mouse == self._told_mouse)

    def frame(self, picture: Picture, pointer: bool) -> Frame:
        lit, *dark = picture.layers
        indices = lit.copy()
        for layer, is_lit in zip(dark, self._pc.beam.blink_phases(), strict=False):
            if not is_lit:
                np.copyto(indices, layer, where=layer != lit)
        frame = Frame(indices, np.frombuffer(picture.palette, np.uint8).reshape(16, 3))
        if pointer and self.pointer:
            self.pointer.lay_over(frame)
        return frame

    def feed(self, data: bytes) -> None:
        for item in self._splitter.feed(data):
            if not isinstance(item, Sealed):
                self._text(item)
            elif self._session and (body := packets.unseal(item, self._session, from_host=True)):
                self._stray, self._confirmed, self.is_active = b"", True, True
                try:
                    self._obey(body)
                except ProtocolError as error:
                    self._refuse(f"Refused the far end's tiles: {error}")
            elif offer := packets.read_greeting(item, Kind.OFFER):
                self._offered(offer)

    def take_input(self, event: Event) -> None:
        if isinstance(event, Key):
            message = pack(Message.KEY, *event)
        elif isinstance(event, KeyDown):
            code = US_LAYOUT if event.code is None else event.code
            message = pack(Message.KEY_DOWN, event.scan, code)
        elif isinstance(event, KeyUp):
            message = pack(Message.KEY_UP, event.scan)
        else:
            clicked, self._mouse = event.buttons != self._mouse.buttons, event
            self._pointer = self._pointer._replace(x=event.x, y=event.y)
            if not clicked:
                return
            message, self._told_mouse = pack(Message.MOUSE, *event), event
        if self._link.backlog < _MOST_QUEUED_INPUT:
            # While a lost release was being sent again, the host would repeat its key.
            self._link.send_message(message, twice=isinstance(event, KeyUp))

    def keep_picture(self) -> None:
        """Put the picture that is up in the store, for later calls."""
        if self._store and self.picture:
            recall.keep(self.picture, self._store)

    def output(self) -> bytes:
        """What to send, now that the line has drained."""
        now, link = self._pc.now, self._link
        if self._owes_bye:
            self._owes_bye = False
            return packets.seal(bytes([Kind.BYE]), self._session, from_host=False)
        if self._session and not self._confirmed and now >= self._hello_at:
            self._hello_at = now + _HELLO_SECONDS + 400 * self._byte_time
            self._session *= self.is_active  # after a refusal, HELLO goes only once
            abilities = Ability.MODELLED | Ability.HELD_KEYS
            if self._store and not self._store.is_empty:
                abilities |= Ability.RECALL
            return packets.greeting(Kind.HELLO, VERSION, self._session, abilities, CACHE_TILES)
        if not (self.is_active and self._confirmed):
            return b""
        body = link.next_body(now)
        # A move is not acknowledged: if it is lost, the next one gives the place anyway.
        if (
            not (body or link.backlog)
            and self._mouse != self._told_mouse
            and now >= self._next_move_at
        ):
            self._told_mouse, self._next_move_at = self._mouse, now + 0.02 + 40 * self._byte_time
            body = messages.MOVE.pack(Kind.MOVE, link.sent % 256, *self._mouse[:2])
        return packets.seal(body, self._session, from_host=False) if body else b""

    def _offered(self, offer: Greeting) -> None:
        version, session, self._stray = offer.version, offer.session, b""
        if version != VERSION:
            self._refuse(f"The far end has tiles version {version}; this is {VERSION}. Upgrade.")
            self._session = 1  # so that one HELLO tells the host our version
        elif self.refusal and session:
            pass  # The host that we refused is offering its old session again.
        elif not self.is_active or (self._confirmed and session != self._session):
            self._begin(int.from_bytes(os.urandom(4)) >> 1 or 1)
            self.is_active, self.refusal = True, ""
            self.takes_held_keys = Ability.HELD_KEYS in offer.abilities

    def _refuse(self, reason: str) -> None:
        self._begin(NO_SESSION)
        self.is_active, self.refusal = False, reason

    def _text(self, text: bytes) -> None:
        if self.is_active:  # It is most likely the remains of a damaged packet.
            text = self._stray = (self._stray + text)[-_MOST_STRAY:]
            if sum(map(text.count, _NEVER_IN_PACKETS)) < _PLAIN_TEXT_EVIDENCE:
                return
            self.is_active, self._stray = False, b""
        self.picture = None
        self._show_text(text)

    def _obey(self, body: bytes) -> None:
        if body[0] == Kind.BYE:
            self.is_active, self._owes_bye = False, True
            self.keep_picture()
        for channel, data in self._link.receive(body):
            if channel == MESSAGES:
                self._messages(data)
                continue
            self._arriving += data
            arrived, size = self.progress
            if size > LARGEST_UPDATE or arrived > size:
                raise ProtocolError("a picture is too large")
            if size and arrived == size:
                self._take_update(bytes(self._arriving[3:]))
                self._arriving.clear()
        self.picture = self._latest or self.picture

    def _take_update(self, update: bytes) -> None:
        if self._store and update.startswith(recall.QUESTION_MARK):
            found = recall.answer(update, self._decoder, self._store)
            self._link.send_message(pack(Message.RECALLED, found))
            return
        self._latest = self._decoder.decode(update)
        number = self.pictures = self.pictures + 1

        def keep_if_still_up() -> None:
            if self.pictures == number:
                self.keep_picture()

        if self._store:
            self._pc.scheduler.call_at(self._pc.now + _KEEP_SECONDS, keep_if_still_up)

    def _messages(self, data: bytes) -> None:
        for message in messages.unpack(data):
            match message:
                case Message.POINTER_SHAPE, int(x), int(y), bytes(masks):
                    self._pointer = self._pointer._replace(shape=Shape(masks, x, y))
                case Message.POINTER_SHOWN, bool(shown):
                    self._pointer_shown = shown
                case Message.POINTER_PLACE, int(x), int(y):
                    self._pointer = self._pointer._replace(x=x, y=y)
                case Message.CLOCK, int(stamp), int(delay):
                    self._tones.clock(stamp, delay)
                case Message.NOTE, int(age), int(length), int(count):
                    self._tones.note(age, length, count)
                case _:
                    raise ProtocolError("it sent input")
