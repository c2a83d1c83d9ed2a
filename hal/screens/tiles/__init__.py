"""`tiles`: exact pixels, the pointer and tones for `retro term`. See docs/tiles.md."""

VERSION = 1


class ProtocolError(ValueError):
    """The far end sent something that is whole, but wrong."""
