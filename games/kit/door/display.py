"""Display files (.ANS, .ASC) as editors save them, made fit to send."""

import re
import unicodedata
from collections.abc import Iterable

from games.kit.ansi import Colour, encode
from games.kit.text import decode
from hal.ansi import writer

_SAUCE_SIZE = 128
_SAUCE_COMMENT_COUNT = 104  # offset in the record
_COMMENT_SIZE = 64
_LONGEST_MOVE = 79  # the cursor stops at the right margin
_END_OF_FILE = "\x1a"
_TYPOGRAPHY = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "…": "..."}
)
_CONTROL_SEQUENCE = re.compile(rb"\x1b(?:\[([0-?]*)[ -/]*([@-~])?)?")


def prepare(content: bytes, *, ansi: bool, encoding: str | None = None) -> bytes:
    """The file as CP437 with CR LF, and without its SAUCE record, Ctrl-Z, FFh or form feeds.

    Unless `ansi` is true, escape sequences are taken out too. Without `encoding`, it is detected.
    """
    body = _without_sauce(content)
    text = body.decode(encoding, "replace") if encoding else decode(body)
    text = text.partition(_END_OF_FILE)[0].replace("\f", "")
    shown = encode(unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY))
    if b"\n" not in shown and b"\x1b" not in shown:  # Old Macs end a line with CR alone.
        shown = shown.replace(b"\r", b"\n")
    shown = shown.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    return shown if ansi else _CONTROL_SEQUENCE.sub(_as_spaces, shown)


def bulletin(lines: Iterable[tuple[Colour, str]]) -> bytes:
    """An .ANS file of coloured lines, for a BBS to show."""
    body = b"".join(writer.select(colour) + encode(text) + b"\r\n" for colour, text in lines)
    return writer.RESET + writer.CLEAR_SCREEN + b"\r\n" + body + writer.RESET


def _without_sauce(content: bytes) -> bytes:
    """Cut off a SAUCE record. It should follow a Ctrl-Z, but not every editor writes one."""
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
