"""The far end: an ANSI-BBS terminal on a machine's own screen, which takes `tiles` if offered."""

from hal.ansi.keys import encode_click, encode_key
from hal.drivers.console import MOUSE_BUTTONS, SGR_MOUSE, Console
from hal.ega.frame import Frame
from hal.events import Event, Key, KeyDown, KeyUp, Mouse, Quit
from hal.host import LONGEST_SLICE, Host
from hal.hosts.terminal_keys import CLOSE, HANG_UP, TerminalKeys, own_key
from hal.hosts.view import WindowView
from hal.machine import Machine
from hal.scheduler import POLL_SLICE
from hal.screens.terminal import TILES_IDENTITY
from hal.screens.tiles import VERSION
from hal.screens.tiles.blocks import BlockStore
from hal.screens.tiles.receiver import Receiver

_DTR_LOW_SECONDS = 0.6
_BITE = 256
_LAST_LOOK_SECONDS, _LAST_WORDS_SECONDS = 3.0, 0.3
_WORTH_A_PROGRESS_BAR = 1000  # bytes
# A program that waits for a key sends nothing, so on a silent line we say "terminal ready".
_READY, _READY_AT = b"\x1b[0n", (0.4, 2.0, 6.0)


class TerminalHost(Host, WindowView):
    """`pc` has the line as its FOSSIL port. All the work is done as `pc` waits."""

    sound_in_hand = 0.12  # decoding a picture can hold the terminal up for a tenth of a second

    def __init__(self, pc: Machine, name: str, store: BlockStore | None = None) -> None:
        super().__init__(pc)
        self._buffers, self._name = pc.buffers, name
        identity = b"\x1b[=%d;%d;%d;%d;%dc" % (*TILES_IDENTITY, VERSION)
        self._console = Console(pc.video, pc.mouse, pc.tune, identity)
        self.tiles = Receiver(pc, pc.buffers.line.byte_time, self._show_text, store)
        self._keys, self._told_shift = TerminalKeys(), 0
        self._greetings = [pc.now + delay for delay in _READY_AT]
        self._buttons = 0
        self._hanging_up = False
        self._ends_at: float | None = None
        pc.interrupt(0x14, ah=0x04)
        pc.scheduler.attach(self)

    def frame(self, pointer: bool = True) -> Frame:
        picture = self.tiles.picture
        return self.tiles.frame(picture, pointer) if picture else self.pc.frame()

    def appearance(self) -> object:
        picture, pc = self.tiles.picture, self.pc
        blink = pc.beam.blink_phases() if picture is None or len(picture.layers) > 1 else None
        return picture is None, self.tiles.pictures, self.tiles.pointer, pc.ega.changes, blink

    @property
    def draws_pointer(self) -> bool:
        return self.tiles.pointer is not None

    @property
    def status(self) -> str:
        arrived, size = self.tiles.progress
        if self._buffers.carrier_lost or self._hanging_up:
            state = "NO CARRIER"
        elif self.tiles.refusal:
            return " " + self.tiles.refusal
        elif size >= _WORTH_A_PROGRESS_BAR:
            state = ("█" * (12 * arrived // size)).ljust(12, "░") + f" {arrived / size:4.0%}"
        else:
            state = "Tiles" if self.tiles.is_active else "ANSI-BBS"
        baud = self._buffers.line.baud
        prefix = "Ctrl+Alt" if self.tiles.is_active else "Alt"
        keys = f"{prefix}+H hang up  {prefix}+X exit"
        room = 54 - len(keys)
        line = f"{self._name} {baud}" if baud else self._name
        return f" {line[-room:]:<{room}} │ {state:<17} │ {keys}"

    def _show_text(self, data: bytes) -> None:
        self._buffers.send(self._console.feed(data))

    def present(self) -> None:
        pc, buffers = self.pc, self._buffers
        while pc.keyboard.peek(enhanced=True) is not None:
            pc.keyboard.drop()
        if arrived := len(buffers.received):
            self._heard(bytes(buffers.received))
            self._take_output(arrived)
        elif self._greetings and pc.now >= self._greetings[0]:
            del self._greetings[0]
            self._buffers.send(_READY)
        while buffers.drained and (packet := self.tiles.output()):
            self._buffers.send(packet)
        if buffers.line.ended and not arrived and self._ends_at is None:
            self._ends_at = pc.now + _LAST_LOOK_SECONDS
        if self._ends_at is not None and pc.now >= self._ends_at:
            self.tiles.keep_picture()
            raise Quit("the call has ended")

    def longest_sleep(self) -> float:
        if self._buffers.received:
            return 0.001
        return POLL_SLICE if self.tiles.is_busy else LONGEST_SLICE

    def _take_output(self, count: int) -> None:
        """Decode at most one picture, so that the keys still work when many are waiting."""
        pictures = self.tiles.pictures
        for _ in range(0, count, _BITE):
            self.tiles.feed(self._buffers.receive(_BITE))
            if self.tiles.pictures != pictures:
                break

    def _heard(self, data: bytes) -> None:
        """A game that sends plain text down a cable may not know of us, so it is told again."""
        if b"\x1b" in data or "://" in self._name:
            self._greetings.clear()
        elif self._greetings:
            # The later ones are kept: this may be the end of a handshake, which ignores the first.
            soon = self.pc.now + _READY_AT[0]
            self._greetings = [soon, *(at for at in self._greetings[1:] if at > soon)]

    def note_input(self, event: Event | bytes) -> None:
        if isinstance(event, bytes):
            return
        if not isinstance(event, Mouse):
            self._take_key(event)
        elif self.tiles.is_active:
            self.tiles.take_input(event)
        else:
            self._report_mouse(event)

    def _take_key(self, event: Key | KeyDown | KeyUp) -> None:
        key, tiles = self._keys.keystroke(event), self.tiles
        own, is_repeat = own_key(key, tiles.is_active), getattr(event, "is_repeat", False)
        if key.code:
            self._greetings.clear()
        if own == CLOSE or (key.code and not is_repeat and self._buffers.line.ended):
            self._close()
        elif own == HANG_UP:
            self._hang_up()
        elif not tiles.is_active:
            self._buffers.send(encode_key(key.code))
        elif tiles.takes_held_keys:
            if not is_repeat:  # the host repeats a held key by itself
                tiles.take_input(event)
        elif key.code or key.shift != self._told_shift:
            self._told_shift = key.shift
            tiles.take_input(key)

    def _close(self) -> None:
        """On a cable the program goes on without us, so it is first told that the keys are up."""
        held = self._keys.held if self.tiles.is_active and self.tiles.takes_held_keys else set()
        for scan in sorted(held):
            self.tiles.take_input(KeyUp(scan))
        if self._ends_at is None or self._buffers.line.ended:
            self._ends_at = self.pc.now + _LAST_WORDS_SECONDS * bool(held)

    def _report_mouse(self, event: Mouse) -> None:
        before, self._buttons = self._buttons, event.buttons
        if {MOUSE_BUTTONS, SGR_MOUSE} <= self._console.modes:
            self._buffers.send(encode_click(event.x // 8, event.y // 14, before, event.buttons))

    def _hang_up(self) -> None:
        """A modem is left ready for another call. Any other line is simply closed."""
        line = self._buffers.line
        self._hanging_up = True
        if not line.has_modem_signals:
            self._ends_at = self.pc.now
            return

        def raise_dtr() -> None:
            self._hanging_up = False
            line.set_dtr(True)

        self._buffers.purge_output()
        line.set_dtr(False)
        self.pc.scheduler.call_at(self.pc.now + _DTR_LOW_SECONDS, raise_dtr)
