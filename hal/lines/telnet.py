"""Telnet (RFC 854) over another line: commands are taken out and FFh is doubled."""

import math
from enum import Enum, auto

from hal.lines.filter import Filter
from hal.lines.line import Line

IAC, DONT, DO, WONT, WILL, SB, BREAK, SE = 255, 254, 253, 252, 251, 250, 243, 240
BINARY, ECHO, SUPPRESS_GO_AHEAD, TERMINAL_TYPE, WINDOW_SIZE, COM_PORT = 0, 1, 3, 24, 31, 44
LONGEST_SUBNEGOTIATION = 256  # the rest of a longer one is dropped
_MOST_UNSENT_REPLIES = 4096
_LOWEST_COMMAND = 236  # EOF, of RFC 1184


class Role(Enum):
    CLIENT = auto()
    SERVER = auto()
    PORT_CLIENT = auto()  # RFC 2217
    DOOR = auto()  # the BBS negotiates, if anyone does; we drop commands and send no FFh


_OURS = {
    Role.CLIENT: {BINARY, SUPPRESS_GO_AHEAD, TERMINAL_TYPE, WINDOW_SIZE},
    Role.SERVER: {BINARY, SUPPRESS_GO_AHEAD, ECHO},
    Role.PORT_CLIENT: {BINARY, SUPPRESS_GO_AHEAD, COM_PORT},
}
_THEIRS = {
    Role.CLIENT: {BINARY, SUPPRESS_GO_AHEAD, ECHO},
    Role.SERVER: {BINARY, SUPPRESS_GO_AHEAD},
    Role.PORT_CLIENT: {BINARY, SUPPRESS_GO_AHEAD, ECHO, COM_PORT},
}
_OPENING = {
    Role.CLIENT: [(WILL, BINARY), (DO, BINARY)],
    Role.SERVER: [(WILL, ECHO), (WILL, SUPPRESS_GO_AHEAD), (WILL, BINARY), (DO, BINARY)],
    Role.PORT_CLIENT: [(WILL, BINARY), (DO, BINARY), (WILL, COM_PORT)],
    Role.DOOR: [],
}
# After so much silence, half a command is dropped. A door's line may not be telnet at all, and
# there FFh is more likely to be noise or a key.
_PATIENCE_SECONDS = {Role.DOOR: 0.15, Role.SERVER: 2.0}


class Telnet(Filter):
    def __init__(self, inner: Line, role: Role) -> None:
        super().__init__(inner)
        self._role = role
        self._command = bytearray()  # from IAC on, while it is incomplete
        self._subnegotiation: bytearray | None = None
        self._after_return = False
        # (WILL, option) for our side and (DO, option) for theirs, asked for or agreed.
        self._enabled = set(_OPENING[role])
        self._unanswered = set(_OPENING[role])
        self._heard_at = 0.0
        for verb, option in _OPENING[role]:
            self._reply(verb, option)

    def encode(self, data: bytes) -> bytes:
        if self._role is Role.DOOR:
            return data.replace(b"\xff", b" ")  # the same blank cell in CP437
        if (WILL, BINARY) not in self._enabled:
            data = data.replace(b"\r", b"\r\0").replace(b"\r\0\n", b"\r\n")
        return data.replace(b"\xff", b"\xff\xff")

    def decode(self, data: bytes) -> bytes:
        in_command = self._command or self._subnegotiation is not None
        if data:
            self._heard_at = self.now()
        elif in_command and self._has_waited_too_long():
            self._command, self._subnegotiation = bytearray(), None
        if data and not in_command and IAC not in data and (DO, BINARY) in self._enabled:
            self._after_return = data[-1] == 0x0D
            return data
        text = bytearray()
        for byte in data:
            if self._command or byte == IAC:
                self._command.append(byte)
                if not self._ends_in_data():
                    continue
            if self._subnegotiation is not None:
                if len(self._subnegotiation) < LONGEST_SUBNEGOTIATION:
                    self._subnegotiation.append(byte)
            elif byte or not self._after_return or (DO, BINARY) in self._enabled:
                text.append(byte)
            self._after_return = byte == 0x0D
        return bytes(text)

    def set_break(self, on: bool) -> None:
        if on:
            self._reply(BREAK)

    def _has_waited_too_long(self) -> bool:
        patience = _PATIENCE_SECONDS.get(self._role, math.inf)
        return self.now() - self._heard_at > max(patience, 4 * self.byte_time)

    def _ends_in_data(self) -> bool:
        """Obey the command if it is complete. Say whether its last byte is data after all."""
        command = self._command
        if len(command) < 2 or (len(command) < 3 and WILL <= command[1] <= DONT):
            return False
        self._command = bytearray()
        if len(command) == 3:
            self._negotiate(command[1], command[2])
        elif command[1] == SB:
            self._subnegotiation = bytearray()
        elif command[1] == SE:
            self._subnegotiate(bytes(self._subnegotiation or b""))
            self._subnegotiation = None
        return command[1] == IAC or (self._role is Role.DOOR and command[1] < _LOWEST_COMMAND)

    def _subnegotiate(self, message: bytes) -> None:
        if message == bytes([TERMINAL_TYPE, 1]) and (WILL, TERMINAL_TYPE) in self._enabled:
            self._reply(SB, TERMINAL_TYPE, 0, *b"ansi", IAC, SE)

    def _negotiate(self, verb: int, option: int) -> None:
        """Only a request for a change is answered, or two ends could go on for ever (RFC 1143)."""
        if self._role is Role.DOOR:
            return
        yes, no, accepted = (WILL, WONT, _OURS) if verb in (DO, DONT) else (DO, DONT, _THEIRS)
        enabled = (yes, option) in self._enabled
        is_answer = (yes, option) in self._unanswered
        self._unanswered.discard((yes, option))
        if verb in (DONT, WONT):
            self._enabled.discard((yes, option))
            if enabled and not is_answer:
                self._reply(no, option)
        elif option not in accepted[self._role]:
            self._reply(no, option)
        elif not enabled:
            self._enabled.add((yes, option))
            self._reply(yes, option)
            if (yes, option) == (WILL, WINDOW_SIZE):
                self._reply(SB, WINDOW_SIZE, 0, 80, 0, 25, IAC, SE)

    def _reply(self, *command: int) -> None:
        if self._role is not Role.DOOR and self.unsent < _MOST_UNSENT_REPLIES:
            self.send_raw(bytes([IAC, *command]))
