"""Display files (.ANS, .ASC) as editors save them, made fit to send."""

import re

_SAUCE_SIZE = 128
_SAUCE_COMMENT_COUNT = 104  # offset in the record
_COMMENT_SIZE = 64
_LONGEST_MOVE = 79  # the cursor stops at the right margin
_END_OF_FILE = b"\x1a"
_CONTROL_SEQUENCE = re.compile(rb"\x1b(?:\[([0-?]*)[ -/]*([@-~])?)?")


def prepare(content: bytes, *, ansi: bool) -> bytes:
    """Without SAUCE, Ctrl-Z, FFh or 0Ch, and with CR LF; without escapes too, unless `ansi`."""
    shown = _without_sauce(content).partition(_END_OF_FILE)[0]
    shown = shown.replace(b"\xff", b" ").replace(b"\f", b"")
    shown = shown.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    return shown if ansi else _CONTROL_SEQUENCE.sub(_as_spaces, shown)


def _without_sauce(content: bytes) -> bytes:
    """The record should follow a Ctrl-Z, but not every editor writes one."""
    body, record = content[:-_SAUCE_SIZE], content[-_SAUCE_SIZE:]
    if len(record) < _SAUCE_SIZE or not record.startswith(b"SAUCE00"):
        return content
    comments = len(b"COMNT") + record[_SAUCE_COMMENT_COUNT] * _COMMENT_SIZE
    return body[:-comments] if body[-comments:].startswith(b"COMNT") else body


def _as_spaces(sequence: re.Match[bytes]) -> bytes:
    """Editors write a run of blanks as "cursor forward"."""
    count, command = sequence.groups()
    if command != b"C":
        return b""
    digits = count.lstrip(b"0")[:3]
    return b" " * (min(int(digits), _LONGEST_MOVE) if digits.isdigit() else 1)
