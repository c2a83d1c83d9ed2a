"""Players' names. Callers choose them and other callers see them, so they must hold no codes."""

import re
import unicodedata

from games.kit import ansi

MAX_NAME_LENGTH = 30
NAMELESS = "Nameless"
_MAX_SCANNED = 400

# The patterns are compiled on first use, because a door loads this file before its first byte.
_CODES = r"""(?x)
      (?:\x1b\[|\x9b) [0-?]* [ -/]* [@-~]?      # a control sequence
    | \x1b [\]P^_X] [^\x07\x1b]*                # a control string, such as a window title
    | \x1b [ -/]* [0-~]?                        # any other escape sequence
    | \x01 .                                    # Synchronet
    | [\x03♥] [0-9]                             # WWIV
    | \| (?:[0-9]{2} | \#[0-9])                 # Mystic, Renegade, WWIV
    | @[Xx][0-9A-Fa-f]{2} | @[0-9A-F]{2}@       # PCBoard, Wildcat
"""
# These could start a code too. In CP437 the suits are control bytes, and ¢ is 9Bh, which is CSI.
_LOOKALIKES = str.maketrans("|@`¢♥♦♣♠", "/a'c****")
_MACRO_STARTS = r"[%^~]+(?=[0-9A-Z]|[a-z][0-9])"


def clean_name(text: str) -> str:
    """The name as it may be shown: never empty, and with nothing a terminal or a BBS obeys."""
    text = re.sub(_CODES, "", unicodedata.normalize("NFC", text[:_MAX_SCANNED]))
    text = "".join(char for char in text if char.isprintable() or char.isspace())
    text = _without_macros(text.translate(_LOOKALIKES))
    text = " ".join(text.split())
    return text[:MAX_NAME_LENGTH].rstrip() or NAMELESS


def _without_macros(text: str) -> str:
    """Look for macros in the text as it is sent, where `%Ánn` has lost its accent."""
    starts = re.finditer(_MACRO_STARTS, _as_sent(text))
    dropped = {at for start in starts for at in range(*start.span())}
    return "".join(char for at, char in enumerate(text) if at not in dropped)


def _as_sent(text: str) -> str:
    return ansi.encode(text).decode("cp437")


def appearance(name: str) -> str:
    """Two names with the same appearance cannot be told apart on a scoreboard, except by case."""
    return _as_sent(clean_name(name)).casefold()


def player_key(name: str) -> str:
    """The key of a player's data. Only case and padding are ignored, so `|04Bob` is not Bob."""
    folded = unicodedata.normalize("NFC", unicodedata.normalize("NFD", name.strip()).casefold())
    return "".join(
        char if char.isprintable() and char != "\\" else char.encode("unicode_escape").decode()
        for char in folded
    )
