"""The far end: an ANSI-BBS terminal on a machine's own screen, which takes `tiles` if offered."""

from hal.ansi.keys import encode_click, encode_key
from hal.drivers.console import MOUSE_BUTTONS, SGR_MOUSE
from hal.ega.frame import Frame
from hal.events import Event, Key, Mouse, Quit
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


class TerminalHost:
    """`pc` has the line as its FOSSIL port. All the work is done as `pc` waits."""

    def __init__(self, pc: Machine, name: str) -> None:
        self._pc, self._port, self._name = pc, pc.port, name
        self.tiles = Receiver(pc, pc.port.line.byte_time, pc.console.feed)
        self._greetings = [pc.now + delay for delay in _READY_AT]
        self._buttons = 0
        self._hanging_up = False
        self._ends_at: float | None = None
        pc.console.reply = self._send
        pc.console.identity = b"\x1b[=%d;%d;%d;%d;%dc" % (*TILES_IDENTITY, VERSION)
        pc.interrupt(0x14, ah=0x04)
        pc.on_event = self._take_input
        pc.scheduler.after_input.insert(0, self._serve)

    def frame(self, pointer: bool = True) -> Frame:
        picture = self.tiles.picture
        return self.tiles.frame(picture, pointer) if picture else self._pc.frame()

    def appearance(self) -> object:
        picture, pc = self.tiles.picture, self._pc
        blink = pc.beam.blink_phases() if picture is None or len(picture.layers) > 1 else None
        return picture is None, self.tiles.pictures, self.tiles.pointer, pc.ega.changes, blink

    @property
    def status(self) -> str:
        arrived, size = self.tiles.progress
        if self._port.carrier_lost or self._hanging_up:
            state = "NO CARRIER"
        elif self.tiles.refusal:
            return " " + self.tiles.refusal
        elif size >= _WORTH_A_PROGRESS_BAR:
            state = ("█" * (12 * arrived // size)).ljust(12, "░") + f" {arrived / size:4.0%}"
        else:
            state = "Tiles" if self.tiles.is_active else "ANSI-BBS"
        baud = self._port.line.baud
        line = f"{self._name[-20:]} {baud}" if baud else self._name[-27:]
        return f" {line:<27} │ {state:<17} │ Alt+H hang up  Alt+X exit"

    def _send(self, data: bytes) -> None:
        self._port.send(data)

    def _serve(self) -> float | None:
        pc, port = self._pc, self._port
        while pc.keyboard.peek(enhanced=True) is not None:
            pc.keyboard.drop()
        if arrived := len(port.received):
            self._heard(bytes(port.received))
            self._take_output(arrived)
        elif self._greetings and pc.now >= self._greetings[0]:
            del self._greetings[0]
            self._send(_READY)
        while port.drained and (packet := self.tiles.output()):
            self._send(packet)
        if port.line.ended and not arrived and self._ends_at is None:
            self._ends_at = pc.now + _LAST_LOOK_SECONDS
        if self._ends_at is not None and pc.now >= self._ends_at:
            raise Quit("the call has ended")
        return 0.001 if port.received else POLL_SLICE if self.tiles.is_busy else 0.1

    def _take_output(self, count: int) -> None:
        """Stop at a picture: the buffer can hold seconds of them, and the keys must still work."""
        pictures = self.tiles.pictures
        for _ in range(0, count, _BITE):
            self.tiles.feed(self._port.receive(_BITE))
            if self.tiles.pictures != pictures:
                break

    def _heard(self, data: bytes) -> None:
        """Plain text on a cable may be from a game that found nobody there when it asked."""
        may_be_unaware = self._greetings and b"\x1b" not in data and "://" not in self._name
        self._greetings = [self._pc.now + _READY_AT[0]] if may_be_unaware else []

    def _take_input(self, event: Event) -> None:
        code = event.code if isinstance(event, Key) else 0
        if code:
            self._greetings.clear()
        if code == CLOSE or (code and self._port.line.ended):
            self._ends_at = self._pc.now
        elif code == HANG_UP:
            self._hang_up()
        elif self.tiles.is_active:
            self.tiles.take_input(event)
        elif isinstance(event, Key):
            self._send(encode_key(code))
        else:
            self._report_mouse(event)

    def _report_mouse(self, event: Mouse) -> None:
        before, self._buttons = self._buttons, event.buttons
        if {MOUSE_BUTTONS, SGR_MOUSE} <= self._pc.console.modes:
            self._send(encode_click(event.x // 8, event.y // 14, before, event.buttons))

    def _hang_up(self) -> None:
        """A modem is left ready for another call. Any other line is simply closed."""
        line = self._port.line
        self._hanging_up = True
        if not line.has_modem_signals:
            self._ends_at = self._pc.now
            return

        def raise_dtr() -> None:
            self._hanging_up = False
            line.set_dtr(True)

        self._port.purge_output()
        line.set_dtr(False)
        self._pc.scheduler.call_at(self._pc.now + _DTR_LOW_SECONDS, raise_dtr)
