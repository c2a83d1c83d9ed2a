"""Targets for journals: reading one, and playing a game from one."""

import base64
import io
import json
import zlib
from contextlib import suppress
from typing import Any

from games.kit.storage import StoreError
from hal import Machine, Quit
from hal.host import Watcher
from hal.hosts.journal import FORMAT, UNREAD_SECONDS, VERSION, JournalError, read_journal
from hal.lines.buffers import BUFFER_SIZE
from hal.scheduler import BACKLOG
from retro.session import recording
from retro.session.replay import game_of, replay_unseen
from tools.fuzz.files import JSON_WORDS
from tools.fuzz.harness import Target

_LONGEST_PLAYED = 5  # emulated seconds; waiting finds nothing new
_SETTINGS: dict[str, dict[str, object]] = {
    "mc": {"lcd": False, "deal": 1, "winnable": False},
    "rob": {"turns": 3, "max_bet": 500, "make_up_days": 1, "casino_odds": False},
}
_CALL = {"user": "Ann", "alias": None, "minutes": 9, "idle_seconds": None, "baud": None, "seed": 1}
_ODD_VALUES: tuple[object, ...] = (
    *(None, True, 0, -1, 1, 0.5, 1e-300, 99_999_999, 2**31, 2**64, -(10**40), 10**400),
    *("", " ", "\ud800", "\0", "x" * 999, "9998-12-31T23:59:59", "1900-01-01", [], {}, [[0, 0]]),
)


def start_of(program: str) -> dict[str, Any]:
    return {
        "program": program,
        "settings": dict(_SETTINGS[program]),
        "call": {**_CALL, "ansi": True, "graphics": False},
        "mouse": True,
        "started": "1991-09-16T12:00:00",
        "files": {},
    }


def journal_of(start: dict[str, Any], *entries: dict[str, object]) -> bytes:
    header = {"format": FORMAT, "version": VERSION, "start": start}
    return b"".join(json.dumps(record).encode() + b"\n" for record in (header, *entries))


def packed(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content)).decode()


def journal(data: bytes) -> None:
    try:
        recorded = recording.understand(*read_journal(io.BytesIO(data)))
    except JournalError as error:
        assert str(error).isprintable()
        return
    assert len(recorded.entries) <= data.count(b"\n")
    for _, given, _ in recorded.entries:
        if isinstance(given, bytes):
            assert len(given) <= BUFFER_SIZE
        elif given is not None:
            Machine().post(given)


def _watch(pc: Machine) -> None:
    def check() -> None:
        assert len(pc.scheduler.events) <= BACKLOG and len(pc.buffers.received) <= BUFFER_SIZE
        assert pc.now < _LONGEST_PLAYED + UNREAD_SECONDS, "it does not end"

    pc.scheduler.attach(Watcher(check))


def replay(data: bytes) -> None:
    """Three bytes choose the game and put an odd value in its start. The rest are typed."""
    game, place, value = data[:3].ljust(3, b"\0")
    start = start_of("rob" if game & 1 else "mc")
    if game & 2:
        start["files"] = dict.fromkeys(["ROB.HLP", "ROBOPEN.ANS"], packed(data))
    places = [(part, name) for part in (start["settings"], start["call"], start) for name in part]
    if place < len(places):
        part, name = places[place]
        part[name] = _ODD_VALUES[value % len(_ODD_VALUES)]
    entries: list[dict[str, object]] = []
    for number, byte in enumerate(data[3:]):
        click = {"mouse": [byte * 37 % 700, byte * 11 % 400, number % 2]}
        key: dict[str, Any] = {"key": [byte, 0]} if byte < 0x80 else click
        at = min(number / 10, _LONGEST_PLAYED)
        entries.append({"at": at, **({"line": f"{byte:02x}"} if game & 1 else key)})
    try:
        recorded = recording.understand(*read_journal(io.BytesIO(journal_of(start, *entries))))
        game_of(recorded)
    except (KeyError, TypeError, ValueError):  # the command reports each of these in a line
        return
    with suppress(Quit, StoreError):
        replay_unseen(recorded, inspect=_watch)


def _journal_seeds() -> list[bytes]:
    entries: list[dict[str, object]] = [
        {"at": 0.5, "key": [7777, 0]},
        {"at": 1, "mouse": [10, 20, 1]},
        {"at": 2, "line": "0d0a"},
        {"at": 3, "end": True},
    ]
    return [journal_of(start_of("rob") | {"files": {"ROB.HLP": packed(b"help")}}, *entries)]


TARGETS = {
    "journal": Target(journal, _journal_seeds, JSON_WORDS),
    "replay": Target(
        replay,
        lambda: [b"\0\xff\x001112duhn", b"\1\xff\0 p10\rr sqq", b"\3\xff\0 h  q"],
        (b"\r", b"\x1b", b" p", b"99999"),
        longest=40,
    ),
}
