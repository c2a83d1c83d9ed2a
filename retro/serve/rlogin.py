"""RLogin (RFC 1282), as boards use it to send their callers to a door server.

The client sends a NUL and three fields, each ended by a NUL. Boards put a password in the first, a
name in the second, and in the third the terminal's type or `xtrn=PROGRAM`. We answer with a NUL,
and the rest is the call. We never ask for the window's size, so no more protocol follows.
"""

import re
from dataclasses import dataclass, field

from games.kit.text import decode
from hal import Line
from hal.lines.filter import Filter
from retro.serve.line_call import LineCall
from retro.serve.plug import Arrival, Claim, Reply
from retro.serve.settings import ServeSettings

LONGEST_FIELD = 256

_ACCEPTED, _REFUSED = b"\0", b"\1"
# ENiGMA½ has no setting for the first field, but puts the sysop's tag before the name.
_TAGGED = re.compile(r"\[([ -\\^-~]{8,})\](.*)", re.DOTALL)
_PROGRAM = re.compile(r"xtrn=([^/;]*)", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class RloginCall(LineCall):
    typed_ahead: bytes = field(default=b"", repr=False)

    def refusal(self, words: str) -> bytes:
        return _ACCEPTED + super().refusal(words)  # A gateway shows nothing without the NUL.

    def speak(self, line: Line) -> Line:
        return _Accepted(line, self.typed_ahead)


class _Accepted(Filter):
    def __init__(self, inner: Line, typed_ahead: bytes) -> None:
        super().__init__(inner)
        self._incoming += typed_ahead
        self.send_raw(_ACCEPTED)


class RloginListener:
    scheme = "rlogin"

    def __init__(self, settings: ServeSettings) -> None:
        self._port = settings.port

    def greet(self, head: bytes) -> Reply | Arrival | None:
        before, *fields = head.split(b"\0", 4)
        if before:
            return _refuse("this port takes only RLogin")
        if any(len(it) > LONGEST_FIELD for it in fields[:3]):
            return _refuse(f"an RLogin field has at most {LONGEST_FIELD} bytes")
        if len(fields) < 4:
            return None
        password, name, terminal, typed_ahead = fields
        program = _PROGRAM.match(terminal.decode("cp437"))
        return RloginCall(
            port=self._port,
            claim=_claim(password.decode("cp437"), decode(name)),
            program=program[1].strip() if program else "",
            typed_ahead=typed_ahead,
        )


def _claim(password: str, name: str) -> Claim | None:
    tagged = _TAGGED.fullmatch(name)
    # ENiGMA½ repeats the name in the first field. Anyone else's name may begin with a bracket.
    if tagged and tagged[2] == password:
        password, name = tagged[1], tagged[2]
    name = name.strip()
    # A control code could hide the name of the board, which is shown after the caller's.
    return Claim(name, password) if name and name.isprintable() else None


def _refuse(reason: str) -> Reply:
    return Reply(_REFUSED + f"Sorry: {reason}.\r\n".encode(), reason)
