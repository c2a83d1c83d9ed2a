"""The drop files that a DOS door reads. They hold no password, and only harmless names."""

from collections.abc import Sequence
from datetime import datetime

from games.kit.call import Call
from games.kit.log import one_line
from games.kit.names import player_key
from retro.data.dos_names import SYSOP, dos_name
from retro.data.identity_file import DosUser

MINUTES_WITHOUT_LIMIT = 480
_MOST_MINUTES = 540  # doors keep the seconds in 16 bits with a sign
_LONGEST_BOARD = 40
_BOARD, _PLACE, _SECURITY = "retro-hal", "Unknown", 50


def drop_files(
    call: Call,
    user: DosUser,
    node: int,
    baud: int,
    seconds: float,
    now: datetime,
    *,
    board: str = "",
    sysop: str = "",
) -> dict[str, bytes]:
    """By their names. `seconds` is the time that the caller has left."""
    name, number, alias = user.name, user.number, _alias(call, user)
    board, sysop = one_line(board)[:_LONGEST_BOARD].strip() or _BOARD, dos_name(sysop or SYSOP)
    seconds = int(min(max(seconds, 60), _MOST_MINUTES * 60))
    minutes, today, time = round(seconds / 60), f"{now:%m/%d/%y}", f"{now:%H:%M}"
    sysops_first, _, sysops_last = sysop.partition(" ")
    first, _, last = name.partition(" ")
    folder, phone = f"C:\\NODE{node}\\", "000-000-0000"
    door_sys = [
        *("COM1:", baud, 8, node, baud, "Y", "N", "N", "N"),
        *(name, _PLACE, phone, phone, "", _SECURITY, 1, today),
        *(seconds, minutes, "GR" if call.ansi else "NG", 24, "N"),
        *("1", 1, "12/31/99", number, "Z", 0, 0, 0, 9999),
        *("01/01/70", folder, folder, sysop, alias, "00:00", "Y", "N", "Y", 7),
        *(0, today, time, time, 9999, 0, 0, 0, "", 0, 0),
    ]
    dorinfo = [
        *(board, sysops_first, sysops_last, "COM1", f"{baud} BAUD,N,8,1", 0),
        *(first, last, _PLACE, int(call.ansi), _SECURITY, minutes, -1),
    ]
    chain = [
        *(number, alias, name, "", 21, "M", "0.00", today, 80, 24, _SECURITY, 0, 0),
        *(int(call.ansi), 1, f"{seconds}.00", folder, folder, "BBS.LOG", baud, 1, board, sysop),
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
        file: "".join(f"{line}\r\n" for line in lines).encode("cp437", "replace")
        for file, lines in files.items()
    }


def _alias(call: Call, user: DosUser) -> str:
    """Some doors go by the alias, so it must not lead back to a name that was another player's."""
    if not call.alias or user.is_spare or player_key(call.alias) == player_key(call.user or ""):
        return user.name
    return dos_name(call.alias)
