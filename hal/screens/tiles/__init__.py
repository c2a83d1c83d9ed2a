"""`tiles`: exact pixels, the pointer and tones for `retro term` and RTERM.

See docs/internals/tiles.md.
"""

from enum import IntFlag

VERSION = 1


class Ability(IntFlag):
    """What an end states in its greeting. An end uses only those that the other has stated."""

    MODELLED = 1  # the coding of pictures that takes the fewest bytes
    SIMPLE = 2  # the coding that an 8088 can decode
    HELD_KEYS = 4  # a key's press and release travel apart
    RECALL = 8  # the terminal has blocks of pixels from earlier calls


class ProtocolError(ValueError):
    """The far end sent something that passed the check, but makes no sense."""
