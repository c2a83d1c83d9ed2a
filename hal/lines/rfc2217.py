"""A COM port on another computer, by RFC 2217.

pyserial's client is not used: its thread queues input without limit, its writes and signal
changes block, and it drops what came just before a hang-up.
"""

from hal.clock import RealClock
from hal.lines import sockets
from hal.lines.line import Framing, Line, LineError
from hal.lines.settings import FASTEST_BAUD, SLOWEST_BAUD, PortSettings
from hal.lines.telnet import COM_PORT, IAC, SB, SE, WILL, Role, Telnet

SET_BAUDRATE, SET_DATASIZE, SET_PARITY, SET_STOPSIZE, SET_CONTROL = range(1, 6)
NOTIFY_MODEMSTATE, FLOWCONTROL_SUSPEND, FLOWCONTROL_RESUME, SET_MODEMSTATE_MASK = 7, 8, 9, 11
FROM_SERVER = 100  # is added to a command's number
ASK = 0  # as a value, it asks for the present one
FLOW_CONTROL = {"none": 1, "xonxoff": 2, "rtscts": 3}
PARITY = {"N": 1, "O": 2, "E": 3}
BREAK_ON, DTR_ON, RTS_ON = 5, 8, 11  # each "off" is the next number
CTS, DCD = 0x10, 0x80
ANSWER_SECONDS = 5.0
_MOST_EARLY_INPUT = 1 << 16
MOST_UNSENT_REQUESTS = 1 << 16  # bytes; a server that leaves so many has stopped reading


class RemotePort(Telnet):
    _suspended = False  # the server has asked us to send nothing

    def __init__(self, inner: Line) -> None:
        super().__init__(inner, Role.PORT_CLIENT)
        self._modem_state: int | None = None
        self._has_answered = False

    def shake_hands(self, settings: PortSettings) -> bool:
        """Set the port up, and say whether the server answered as RFC 2217 has it."""
        if settings.flow:
            self.flow = settings.flow
            self._request(SET_CONTROL, FLOW_CONTROL[settings.flow])
        self._request(SET_MODEMSTATE_MASK, 0xFF)
        self.set_dtr(True)
        self.set_rts(True)
        # The speed goes last, so that its reply shows that the others have come too.
        self.framing = settings.framing or self.framing
        self._request_framing(settings.framing)
        self._request(SET_BAUDRATE, *(settings.baud or ASK).to_bytes(4))
        clock, fd = RealClock(), self.fileno()
        while not self._has_answered and (WILL, COM_PORT) in self._enabled:
            room = _MOST_EARLY_INPUT - len(self._incoming)
            if self.inner.ended or not room or clock.now() >= ANSWER_SECONDS:
                break
            clock.sleep_until(ANSWER_SECONDS, [] if fd is None else [fd])
            self._incoming += self.decode(self.inner.read(room))
        return self._has_answered

    @property
    def ended(self) -> bool:
        """Input that came during the handshake can still be read after a hang-up."""
        return self.inner.ended and not self._incoming

    @property
    def has_modem_signals(self) -> bool:
        return self._modem_state is not None

    @property
    def carrier(self) -> bool:
        return not self.ended and bool((self._modem_state or 0) & DCD)

    @property
    def cts(self) -> bool:
        return self._modem_state is None or bool(self._modem_state & CTS)

    def configure(self, baud: int, framing: Framing) -> None:
        super().configure(baud, framing)
        self._request(SET_BAUDRATE, *baud.to_bytes(4))
        self._request_framing(framing)

    def _request_framing(self, framing: Framing | None) -> None:
        self._request(SET_DATASIZE, framing.data_bits if framing else ASK)
        self._request(SET_PARITY, PARITY[framing.parity] if framing else ASK)
        self._request(SET_STOPSIZE, framing.stop_bits if framing else ASK)

    def set_dtr(self, on: bool) -> None:
        self._request(SET_CONTROL, DTR_ON + (not on))

    def set_rts(self, on: bool) -> None:
        self._request(SET_CONTROL, RTS_ON + (not on))

    def set_break(self, on: bool) -> None:
        self._request(SET_CONTROL, BREAK_ON + (not on))

    def _request(self, command: int, *value: int) -> None:
        """No answer is awaited: many servers, ser2net on a pty among them, give none for DTR."""
        escaped = bytes(value).replace(b"\xff", b"\xff\xff")
        if self.unsent < MOST_UNSENT_REQUESTS:
            self.send_raw(bytes([IAC, SB, COM_PORT, command, *escaped, IAC, SE]))

    def _flush(self) -> None:
        if not self._suspended or self.inner.ended:  # a suspension holds commands as well as data
            super()._flush()

    def _subnegotiate(self, message: bytes) -> None:
        if len(message) < 2 or message[0] != COM_PORT:
            return
        command, value = message[1] - FROM_SERVER, int.from_bytes(message[2:6])
        if command in (FLOWCONTROL_SUSPEND, FLOWCONTROL_RESUME):
            self._suspended = command == FLOWCONTROL_SUSPEND
        elif command == NOTIFY_MODEMSTATE and len(message) > 2:
            self._modem_state = message[2]
        elif command == SET_BAUDRATE:
            self._has_answered = True
            if SLOWEST_BAUD <= value <= FASTEST_BAUD:
                self.baud = self.inner.baud = value
        else:
            self._note_framing(command, value)

    def _note_framing(self, command: int, value: int) -> None:
        """A reply gives the value in use, which need not be the one that was asked for."""
        parities = {code: letter for letter, code in PARITY.items()}
        if command == SET_DATASIZE and 5 <= value <= 8:
            self.framing = self.framing._replace(data_bits=value)
        elif command == SET_PARITY and value in parities:
            self.framing = self.framing._replace(parity=parities[value])
        elif command == SET_STOPSIZE and value in (1, 2):
            self.framing = self.framing._replace(stop_bits=value)


def connect(url: str, settings: PortSettings, shared: bool) -> RemotePort:
    """A `shared` port keeps the flow control that its server gives it."""
    port = RemotePort(sockets.connect(url, settings.baud))
    try:
        if not port.shake_hands(
            settings._replace(flow=settings.flow or (None if shared else "none"))
        ):
            raise LineError(
                f"{url} does not answer in RFC 2217; check that its port is free, "
                "or try socket:// or telnet://"
            )
        settings.check_taken(url, port.baud or 0, port.framing)
    except LineError:
        port.close()
        raise
    return port
