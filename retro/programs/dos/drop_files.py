"""The drop files that a DOS door reads. They hold no password, and only harmless names."""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from datetime import datetime

from games.kit.call import Call
from games.kit.names import player_key

NAMELESS = "Player"
MINUTES_WITHOUT_LIMIT = 480
_MOST_MINUTES = 540  # doors keep the seconds in 16 bits with a sign
_LONGEST_NAME = 25
# Doors put names into batch files and into what other callers see. So there is no %, <, >, | or &,
# and nothing that starts a colour code.
_HARMLESS = re.compile(r"[A-Za-z0-9 .'_!#()\[\]\-ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÖÜáíóúñÑß]")
_TAGGED = re.compile(r"-[0-9A-F]{6}$", re.IGNORECASE)  # it could pass for another caller's name
_BOARD, _SYSOP, _PLACE, _SECURITY = "retro-hal", "Sysop", "Unknown", 50


def dos_name(name: str) -> str:
    """A name that had to change gets a tag of its own, so that two callers never become one."""
    name = unicodedata.normalize("NFC", name).strip()
    kept = " ".join("".join(_HARMLESS.findall(name[:400])).split())
    if kept == name and 0 < len(name) <= _LONGEST_NAME and not _TAGGED.search(name):
        return name
    return f"{kept[: _LONGEST_NAME - 7] or NAMELESS}-{_number(name) % 0x1000000:06X}"


def drop_files(call: Call, node: int, baud: int, seconds: float, now: datetime) -> dict[str, bytes]:
    """By their names. `seconds` is the time that the caller has left."""
    name = dos_name(call.user or NAMELESS)
    alias = dos_name(call.alias) if call.alias else name
    seconds = int(min(max(seconds, 60), _MOST_MINUTES * 60))
    minutes, today, time = round(seconds / 60), f"{now:%m/%d/%y}", f"{now:%H:%M}"
    number = _number(call.user or NAMELESS) % 32_000 + 1  # some doors know a player by it
    first, _, last = name.partition(" ")
    folder, phone = f"C:\\NODE{node}\\", "000-000-0000"
    door_sys = [
        *("COM1:", baud, 8, node, baud, "Y", "N", "N", "N"),
        *(name, _PLACE, phone, phone, "", _SECURITY, 1, today),
        *(seconds, minutes, "GR" if call.ansi else "NG", 24, "N"),
        *("1", 1, "12/31/99", number, "Z", 0, 0, 0, 9999),
        *("01/01/70", folder, folder, _SYSOP, alias, "00:00", "Y", "N", "Y", 7),
        *(0, today, time, time, 9999, 0, 0, 0, "", 0, 0),
    ]
    dorinfo = [
        *(_BOARD, _SYSOP, "", "COM1", f"{baud} BAUD,N,8,1", 0),
        *(first, last, _PLACE, int(call.ansi), _SECURITY, minutes, -1),
    ]
    chain = [
        *(number, alias, name, "", 21, "M", "0.00", today, 80, 24, _SECURITY, 0, 0),
        *(int(call.ansi), 1, f"{seconds}.00", folder, folder, "BBS.LOG", baud, 1, _BOARD, _SYSOP),
        *(now.hour * 3600 + now.minute * 60 + now.second, 0, 0, 0, 0, 0, "8N1", baud, 0),
    ]
    files: dict[str, Sequence[object]] = {
        "DOOR.SYS": door_sys,
        "CHAIN.TXT": chain,
        "DORINFO1.DEF": dorinfo,
    }
    if node < 36:  # some doors look for their own node's, and the rest always for the first
        files[f"DORINFO{'0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ'[node]}.DEF"] = dorinfo
    return {
        file: "".join(f"{line}\r\n" for line in lines).encode("cp437")
        for file, lines in files.items()
    }


def _number(name: str) -> int:
    return zlib.crc32(player_key(name).encode(errors="replace"))
