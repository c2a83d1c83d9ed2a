"""The register values that the BIOS loads for each mode."""

from typing import NamedTuple


class Mode(NamedTuple):
    columns: int
    character_height: int
    page_size: int
    miscellaneous: int
    sequencer: bytes
    crtc: bytes
    attributes: bytes
    graphics: bytes

    @property
    def is_text(self) -> bool:
        return not self.attributes[0x10] & 1


_hex = bytes.fromhex
_ENHANCED_PALETTE = "00 01 02 03 04 05 14 07 38 39 3A 3B 3C 3D 3E 3F"
_RGBI_PALETTE = "00 01 02 03 04 05 06 07 10 11 12 13 14 15 16 17"

_TEXT_80 = Mode(
    columns=80,
    character_height=14,
    page_size=0x1000,
    miscellaneous=0xA7,
    sequencer=_hex("03 01 03 00 03"),
    crtc=_hex("5B 4F 53 37 51 5B 6C 1F 00 0D 0B 0D 00 00 00 00 5E 2B 5D 28 0F 5E 0A A3 FF"),
    attributes=_hex(_ENHANCED_PALETTE + " 08 00 0F 00"),
    graphics=_hex("00 00 00 00 00 10 0E 00 FF"),
)
_TEXT_40 = _TEXT_80._replace(
    columns=40,
    page_size=0x0800,
    sequencer=_hex("03 0B 03 00 03"),
    crtc=_hex("2D 27 2B 2D 28 6D 6C 1F 00 0D 0B 0D 00 00 00 00 5E 2B 5D 14 0F 5E 0A A3 FF"),
)
_640_BY_350 = _TEXT_80._replace(
    page_size=0x8000,
    sequencer=_hex("03 01 0F 00 06"),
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
    sequencer=_hex("03 0B 0F 00 06"),
    crtc=_hex("37 27 2D 37 30 14 04 11 00 00 00 00 00 00 00 00 E1 24 C7 14 00 E0 F0 E3 FF"),
)

MODES = {
    0x00: _TEXT_40,
    0x01: _TEXT_40,
    0x02: _TEXT_80,
    0x03: _TEXT_80,
    0x0D: _320_BY_200,
    0x0E: _640_BY_200,
    0x10: _640_BY_350,
}
