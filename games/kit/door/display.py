"""Display files (.ANS, .ASC) as editors save them, made fit to send."""

import codecs
import re
import unicodedata

from games.kit.ansi import encode

_SAUCE_SIZE = 128
_SAUCE_COMMENT_COUNT = 104  # offset in the record
_COMMENT_SIZE = 64
_LONGEST_MOVE = 79  # the cursor stops at the right margin
_END_OF_FILE = b"\x1a"
_TYPOGRAPHY = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "…": "..."}
)
_CONTROL_SEQUENCE = re.compile(rb"\x1b(?:\[([0-?]*)[ -/]*([@-~])?)?")


def prepare(content: bytes, *, ansi: bool) -> bytes:
    """The file as CP437 with CR LF, and without its SAUCE record, Ctrl-Z, FFh or form feeds.

    Unless `ansi` is true, escape sequences are taken out too.
    """
    shown = _as_cp437(_without_sauce(content)).partition(_END_OF_FILE)[0]
    if b"\n" not in shown and b"\x1b" not in shown:  # Old Macs end a line with CR alone.
        shown = shown.replace(b"\r", b"\n")
    shown = shown.replace(b"\xff", b" ").replace(b"\f", b"")
    shown = shown.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    return shown if ansi else _CONTROL_SEQUENCE.sub(_as_spaces, shown)


def _as_cp437(content: bytes) -> bytes:
    """Today's editors save UTF-8 or UTF-16."""
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        text = content.decode("utf-32", "replace")
    elif content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = content.decode("utf-16", "replace")
    elif b"\0\n\0" in content + b"\0" and content.count(0) * 8 > len(content):  # UTF-16, no BOM
        is_big_endian = content[::2].count(0) > content[1::2].count(0)
        text = content.decode("utf-16-be" if is_big_endian else "utf-16-le", "replace")
    elif content.startswith(codecs.BOM_UTF8):
        text = content.decode("utf-8-sig", "replace")
    else:
        try:
            text = content.partition(_END_OF_FILE)[0].decode()
        except UnicodeDecodeError:
            return content
        # Some CP437 art is valid UTF-8 by chance, as ─┐ is for Ŀ.
        wide = [char for char in text if not char.isascii()]
        if sum(map(_is_chance, wide)) * 2 > len(wide):
            return content
    return encode(unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY))


def _is_chance(char: str) -> bool:
    """Whether CP437 lacks the character, and has boxes or blocks for all its UTF-8 bytes."""
    return not char.encode("cp437", "ignore") and all(
        0xB0 <= byte <= 0xDF for byte in char.encode()
    )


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
