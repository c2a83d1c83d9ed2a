"""The far end: an ANSI-BBS terminal on a machine's own screen, which takes `tiles` if offered."""

from hal.ansi.keys import encode_click, encode_key
from hal.drivers.console import MOUSE_BUTTONS, SGR_MOUSE, Console
from hal.ega.frame import Frame
from hal.events import Event, Key, Mouse, Quit
from hal.host import LONGEST_SLICE, Host
from hal.hosts.view import View
from hal.machine import Machine
from hal.scheduler import POLL_SLICE
from hal.screens.probe import TILES_IDENTITY
from hal.screens.tiles import VERSION
from hal.screens.tiles.receiver import Receiver

HANG_UP, CLOSE = Key.of("alt+h").code, Key.of("alt+x").code
_DTR_LOW_SECONDS = 0.6
_BITE = 256
_LAST_LOOK_SECONDS = 3.0
_WORTH_A_PROGRESS_BAR = 1000  # bytes
# A program that is idle in mid-game sends nothing, so a silent line is told "terminal ready".
_READY, _READY_AT = b"\x1b[0n", (0.4, 2.0, 6.0)


class TerminalHost(Host, View):
    """`pc` has the line as its FOSSIL port. All the work is done as `pc` waits."""

    def __init__(self, pc: Machine, name: str) -> None:
        super().__init__(pc)
        self._buffers, self._name = pc.buffers, name
        identity = b"\x1b[=%d;%d;%d;%d;%dc" % (*TILES_IDENTITY, VERSION)
        self._console = Console(pc.video, pc.mouse, pc.tune, identity)
        self.tiles = Receiver(pc, pc.buffers.line.byte_time, self._show_text)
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
        line = f"{self._name[-20:]} {baud}" if baud else self._name[-27:]
        return f" {line:<27} │ {state:<17} │ Alt+H hang up  Alt+X exit"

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
            raise Quit("the call has ended")

    def longest_sleep(self) -> float:
        if self._buffers.received:
            return 0.001
        return POLL_SLICE if self.tiles.is_busy else LONGEST_SLICE

    def _take_output(self, count: int) -> None:
        """Stop at a picture: the buffer can hold seconds of them, and the keys must still work."""
        pictures = self.tiles.pictures
        for _ in range(0, count, _BITE):
            self.tiles.feed(self._buffers.receive(_BITE))
            if self.tiles.pictures != pictures:
                break

    def _heard(self, data: bytes) -> None:
        """Plain text on a cable may be from a game that found nobody there when it asked."""
        may_be_unaware = self._greetings and b"\x1b" not in data and "://" not in self._name
        self._greetings = [self.pc.now + _READY_AT[0]] if may_be_unaware else []

    def note_input(self, event: Event | bytes) -> None:
        if isinstance(event, bytes):
            return
        code = event.code if isinstance(event, Key) else 0
        if code:
            self._greetings.clear()
        if code == CLOSE or (code and self._buffers.line.ended):
            self._ends_at = self.pc.now
        elif code == HANG_UP:
            self._hang_up()
        elif self.tiles.is_active:
            self.tiles.take_input(event)
        elif isinstance(event, Key):
            self._buffers.send(encode_key(code))
        else:
            self._report_mouse(event)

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
