"""A POSIX terminal's settings in a serial port's terms: speed, framing and flow control."""

import sys
from array import array
from typing import Any

from hal.lines.line import Framing

assert sys.platform != "win32"

import fcntl  # noqa: E402
import termios  # noqa: E402

Attributes = list[Any]  # as `termios.tcgetattr` gives them
INPUT, OUTPUT, CONTROL, LOCAL, INPUT_SPEED, OUTPUT_SPEED, CHARACTERS = range(7)
XON_XOFF = termios.IXON | termios.IXOFF

_SIZES = {5: termios.CS5, 6: termios.CS6, 7: termios.CS7, 8: termios.CS8}
_PARITIES = {"N": 0, "E": termios.PARENB, "O": termios.PARENB | termios.PARODD}
_CODES = {
    int(name[1:]): getattr(termios, name)
    for name in dir(termios)
    if name[0] == "B" and name[1:].isdigit()
}
# A speed with no B constant, such as 14400, needs Linux's `struct termios2` or an ioctl of macOS.
_TCGETS2, _TCSETS2, _IOSSIOSPEED = 0x802C542A, 0x402C542B, 0x80045402
_CBAUD, _CIBAUD, _BOTHER = 0o10017, 0o10017 << 16, 0o10000
_TERMIOS2_WORDS, _TERMIOS2_INPUT_SPEED, _TERMIOS2_OUTPUT_SPEED = 11, 9, 10
_STICK_PARITY = 0o10000000000 if sys.platform == "linux" else 0  # CMSPAR


def raw(found: Attributes, kept_input_flags: int = 0) -> Attributes:
    """No echo, signals or rewriting. Speed, framing and modem control stay as they are."""
    characters = list(found[CHARACTERS])
    characters[termios.VMIN], characters[termios.VTIME] = 1, 0
    return [found[INPUT] & kept_input_flags, 0, found[CONTROL], 0, *found[4:6], characters]


def framing_of(attributes: Attributes) -> Framing:
    control = attributes[CONTROL]
    data_bits = next(bits for bits, flag in _SIZES.items() if control & termios.CSIZE == flag)
    parity = "N" if not control & termios.PARENB else "O" if control & termios.PARODD else "E"
    return Framing(data_bits, parity, 2 if control & termios.CSTOPB else 1)


def put_framing(attributes: Attributes, framing: Framing) -> None:
    attributes[CONTROL] &= ~(termios.CSIZE | _PARITIES["O"] | _STICK_PARITY | termios.CSTOPB)
    attributes[CONTROL] |= _SIZES[framing.data_bits] | _PARITIES[framing.parity]
    attributes[CONTROL] |= termios.CSTOPB * (framing.stop_bits == 2)


def flow_of(attributes: Attributes) -> str:
    if attributes[CONTROL] & termios.CRTSCTS:
        return "rtscts"
    return "xonxoff" if attributes[INPUT] & termios.IXON else "none"


def put_flow(attributes: Attributes, flow: str) -> None:
    attributes[CONTROL] &= ~termios.CRTSCTS
    attributes[INPUT] &= ~(XON_XOFF | termios.IXANY)
    if flow == "rtscts":
        attributes[CONTROL] |= termios.CRTSCTS
    elif flow == "xonxoff":
        attributes[INPUT] |= XON_XOFF
        characters = attributes[CHARACTERS]
        characters[termios.VSTART], characters[termios.VSTOP] = b"\x11", b"\x13"


def speed(fd: int) -> int:
    code: int = termios.tcgetattr(fd)[OUTPUT_SPEED]
    for baud, known in _CODES.items():
        if code == known:
            return baud
    # Elsewhere than on Linux, the code is the speed.
    return _termios2(fd)[_TERMIOS2_OUTPUT_SPEED] if sys.platform == "linux" else code


def apply(fd: int, attributes: Attributes, baud: int) -> None:
    """Set the attributes, at that speed. Raises `OSError` if the driver refuses."""
    needs_ioctl = baud not in _CODES and sys.platform in ("linux", "darwin")
    if not needs_ioctl:
        code = _CODES.get(baud, baud)
    elif sys.platform == "linux":
        code = termios.tcgetattr(fd)[OUTPUT_SPEED]  # the speed must not change twice
    else:
        code = termios.B38400
    try:
        termios.tcsetattr(fd, termios.TCSANOW, [*attributes[:4], code, code, attributes[6]])
    except termios.error as error:
        raise OSError(*error.args) from None
    if needs_ioctl and speed(fd) != baud:
        _set_unusual_speed(fd, baud)


def _termios2(fd: int) -> "array[int]":
    words = array("I", [0] * _TERMIOS2_WORDS)
    fcntl.ioctl(fd, _TCGETS2, words)
    return words


def _set_unusual_speed(fd: int, baud: int) -> None:
    if sys.platform == "linux":
        words = _termios2(fd)
        words[CONTROL] = words[CONTROL] & ~(_CBAUD | _CIBAUD) | _BOTHER
        words[_TERMIOS2_INPUT_SPEED] = words[_TERMIOS2_OUTPUT_SPEED] = baud
        fcntl.ioctl(fd, _TCSETS2, words)
    else:
        fcntl.ioctl(fd, _IOSSIOSPEED, array("i", [baud]))
