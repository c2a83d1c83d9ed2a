"""The name and the number by which a DOS door knows a player, if nobody else has had them.

Release 0.2.0 gave every caller these and kept no record, so they must never be worked out
differently: its players would lose their characters.
"""

import re
import unicodedata
import zlib
from collections.abc import Iterator
from itertools import count

from games.kit.names import player_key

NAMELESS = "Player"
SYSOP = "Sysop"  # whom the drop files name as the sysop, unless they are given a name
LONGEST_NAME = 25
HIGHEST_NUMBER = 32_767  # doors keep it in 16 bits with a sign

_USUAL_NUMBERS = 32_000
# Doors put names into batch files and into what other callers see. So there is no %, <, >, | or &,
# and nothing that starts a colour code.
_HARMLESS = re.compile(r"[A-Za-z0-9 .'_!#()\[\]\-ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÖÜáíóúñÑß]")
_TAGGED = re.compile(r"-[0-9A-F]{6}$", re.IGNORECASE)  # it could pass for another caller's name


def dos_name(name: str, key: str = "") -> str:
    """A name that had to change gets a tag of its own, so that two callers never become one."""
    name = unicodedata.normalize("NFC", name).strip()
    if is_harmless(name) and not _TAGGED.search(name):
        return name
    return _tagged(name, key or player_key(name))


def spare_names(name: str, key: str) -> Iterator[str]:
    return (_tagged(name, f"{key}\n{attempt}") for attempt in count())


def dos_number(key: str) -> int:
    return _checksum(key) % _USUAL_NUMBERS + 1


def spare_numbers() -> Iterator[int]:
    """The first are nobody's usual number, so they cannot be those of a player of 0.2.0."""
    return iter(range(HIGHEST_NUMBER, 1, -1))


def is_harmless(name: str) -> bool:
    return 0 < len(name) <= LONGEST_NAME and _harmless(name) == name


def _harmless(name: str) -> str:
    return " ".join("".join(_HARMLESS.findall(name[:400])).split())


def _tagged(name: str, key: str) -> str:
    return f"{_harmless(name)[: LONGEST_NAME - 7] or NAMELESS}-{_checksum(key) % 0x1000000:06X}"


def _checksum(key: str) -> int:
    return zlib.crc32(key.encode(errors="replace"))
