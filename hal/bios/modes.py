"""The register values that the BIOS loads for each mode, and their layout in its ROM."""

import struct
from typing import NamedTuple

_ENTRY = struct.Struct("<BBBH4sB25s20s9s")
ENTRY_SIZE = _ENTRY.size


class Mode(NamedTuple):
    """An entry of the Video Parameter Table, with its fields in the table's order."""

    columns: int
    last_row: int
    character_height: int
    page_size: int
    sequencer: bytes  # from register 1
    miscellaneous: int
    crtc: bytes
    attributes: bytes
    graphics: bytes

    @classmethod
    def unpack(cls, entry: bytes) -> "Mode":
        return cls(*_ENTRY.unpack(entry))


_hex = bytes.fromhex
_ENHANCED_PALETTE = "00 01 02 03 04 05 14 07 38 39 3A 3B 3C 3D 3E 3F"
_RGBI_PALETTE = "00 01 02 03 04 05 06 07 10 11 12 13 14 15 16 17"

_TEXT_80 = Mode(
    columns=80,
    last_row=24,
    character_height=14,
    page_size=0x1000,
    miscellaneous=0xA7,
    sequencer=_hex("01 03 00 03"),
    crtc=_hex("5B 4F 53 37 51 5B 6C 1F 00 0D 0B 0D 00 00 00 00 5E 2B 5D 28 0F 5E 0A A3 FF"),
    attributes=_hex(_ENHANCED_PALETTE + " 08 00 0F 00"),
    graphics=_hex("00 00 00 00 00 10 0E 00 FF"),
)
_TEXT_40 = _TEXT_80._replace(
    columns=40,
    page_size=0x0800,
    sequencer=_hex("0B 03 00 03"),
    crtc=_hex("2D 27 2B 2D 28 6D 6C 1F 00 0D 0B 0D 00 00 00 00 5E 2B 5D 14 0F 5E 0A A3 FF"),
)
_640_BY_350 = _TEXT_80._replace(
    page_size=0x8000,
    sequencer=_hex("01 0F 00 06"),
    crtc=_hex("5B 4F 53 37 52 00 6C 1F 00 00 00 00 00 00 00 00 5E 2B 5D 28 0F 5F 0A E3 FF"),
    attributes=_hex(_ENHANCED_PALETTE + " 01 00 0F 00"),
    graphics=_hex("00 00 00 00 00 00 05 0F FF"),
)
_640_BY_200 = _640_BY_350._replace(
    character_height=8,
    page_size=0x4000,
    miscellaneous=0x23,
    crtc=_hex("70 4F 59 2D 5E 06 04 11 00 00 00 00 00 00 00 00 E0 23 C7 28 00 DF EF E3 FF"),
    attributes=_hex(_RGBI_PALETTE + " 01 00 0F 00"),
)
_320_BY_200 = _640_BY_200._replace(
    columns=40,
    page_size=0x2000,
    sequencer=_hex("0B 0F 00 06"),
    crtc=_hex("37 27 2D 37 30 14 04 11 00 00 00 00 00 00 00 00 E1 24 C7 14 00 E0 F0 E3 FF"),
)
_TEXT_80_IN_200_LINES = _TEXT_80._replace(
    character_height=8,
    miscellaneous=0x23,
    crtc=_hex("70 4F 5C 2F 5F 07 04 11 00 07 06 07 00 00 00 00 E1 24 C7 28 08 E0 F0 A3 FF"),
    attributes=_hex(_RGBI_PALETTE + " 08 00 0F 00"),
)
_TEXT_40_IN_200_LINES = _TEXT_80_IN_200_LINES._replace(
    columns=40,
    page_size=0x0800,
    sequencer=_TEXT_40.sequencer,
    crtc=_hex("37 27 2D 37 31 15 04 11 00 07 06 07 00 00 00 00 E1 24 C7 14 08 E0 F0 A3 FF"),
)
_CGA_320 = _320_BY_200._replace(
    page_size=0x4000,
    sequencer=_hex("0B 03 00 02"),
    crtc=_hex("37 27 2D 37 30 14 04 11 00 01 00 00 00 00 00 00 E1 24 C7 14 00 E0 F0 A2 FF"),
    attributes=_hex("00 13 15 17 02 04 06 07 10 11 12 13 14 15 16 17 01 00 03 00"),
    graphics=_hex("00 00 00 00 00 30 0F 00 FF"),
)
_CGA_640 = _640_BY_200._replace(
    sequencer=_hex("01 01 00 06"),
    crtc=_hex("70 4F 59 2D 5E 06 04 11 00 01 00 00 00 00 00 00 E0 23 C7 28 00 DF EF C2 FF"),
    attributes=_hex("00" + " 17" * 15 + " 01 00 01 00"),
    graphics=_hex("00 00 00 00 00 00 0D 00 FF"),
)
_MONOCHROME_640_BY_350 = _640_BY_350._replace(
    miscellaneous=0xA2,
    attributes=_hex("00 08 00 00 18 18 00 00 00 08 00 00 00 18 00 00 0B 00 05 00"),
)

# The table's entries, by number. Those of mode 7 and of the PCjr's modes 8-0Ch are left empty.
_ENTRIES = {
    0x00: _TEXT_40_IN_200_LINES,
    0x01: _TEXT_40_IN_200_LINES,
    0x02: _TEXT_80_IN_200_LINES,
    0x03: _TEXT_80_IN_200_LINES,
    0x04: _CGA_320,
    0x05: _CGA_320,
    0x06: _CGA_640,
    0x0D: _320_BY_200,
    0x0E: _640_BY_200,
    0x0F: _MONOCHROME_640_BY_350,
    0x10: _640_BY_350,
    0x11: _MONOCHROME_640_BY_350,
    0x12: _640_BY_350,
    0x13: _TEXT_40,
    0x14: _TEXT_40,
    0x15: _TEXT_80,
    0x16: _TEXT_80,
}
PARAMETER_TABLE = b"".join(
    _ENTRY.pack(*_ENTRIES[number]) if number in _ENTRIES else bytes(ENTRY_SIZE)
    for number in range(max(_ENTRIES) + 1)
)

TEXT_MODES, CGA_MODES, PLANAR_MODES = range(4), range(4, 7), range(0x0D, 0x11)


def entry_of(mode: int, enhanced: bool) -> int | None:
    """Which entry of the table sets a mode, or None if this adapter lacks the mode."""
    if mode in TEXT_MODES:
        return mode + 0x13 if enhanced else mode
    if mode in (0x0F, 0x10):
        return mode + 2  # their own entries are for a card with 64 KB
    return mode if mode in CGA_MODES or mode in PLANAR_MODES else None
