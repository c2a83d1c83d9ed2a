"""A door's first question to the terminal, sent early so that the answer travels while we load."""

from typing import NamedTuple

from hal.lines.line import Line

WHERE = b"\x1b[6n"
# The cursor moves only if 06h is drawn as a spade. A club would not do, because PuTTY answers it.
SUIT_TEST = b"\r\x06" + WHERE
WHO = b"\x1b[c\x1b[>c"  # the primary and secondary device attributes
GLANCE = SUIT_TEST + WHO + WHERE + b"\r\x1b[K"


class HeadStart(NamedTuple):
    """What was done on a line before any machine had it. `probe.glance` goes on from there."""

    received: bytes = b""
    sent: int = 0  # bytes of the question


def begin_glance(line: Line) -> HeadStart:
    if line.baud or line.has_modem_signals:  # Only a machine can pace output and watch the wires.
        return HeadStart()
    # The first read takes what was typed ahead, and the second finds the end of a file or a pipe.
    received = line.read(1024) + line.read(1024)
    return HeadStart(received, 0 if line.ended else line.write(GLANCE))
