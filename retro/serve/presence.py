"""Who is on, for `retro who`: a few passing files in the data folder, and no port to guard.

Each server keeps its calls in ID.json, and holds ID.lock for as long as it lives. An empty file
called end-NUMBER asks it to end that call.
"""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hal.dos.disk.sharing import Opening, hold_alone, hold_shared
from hal.permissions import follow_folder
from retro.failure import Failure

FOLDER = "serving"  # in the data folder
VERSION = 1


class Online(NamedTuple):
    number: int
    since: str  # a local time, as in ISO 8601
    way: str
    place: str
    name: str | None  # None until the log-in is over
    doing: str


class Presence:
    """The server's side. If the files cannot be written, the calls go on unseen."""

    def __init__(self, data: Path) -> None:
        self._folder = data / FOLDER
        self._card = self._folder / f"{os.urandom(8).hex()}.json"
        self._shown: Sequence[Online] | None = None
        self._lock: Opening | None = None
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            follow_folder(self._folder)
            self._lock = hold_alone(self._card.with_suffix(".lock"))
            _living_cards(self._folder)  # This clears away what killed ones left.
        self.show([])

    def show(self, calls: Sequence[Online]) -> None:
        if calls != self._shown:
            draft = self._card.with_suffix(".tmp")
            with suppress(OSError):
                draft.touch(0o600)  # It has the callers' addresses.
                draft.write_text(json.dumps({"version": VERSION, "calls": calls}))
                draft.replace(self._card)
                self._shown = calls

    def take_requests(self, numbers: Sequence[int]) -> list[int]:
        """Those of these calls that the sysop wants ended."""
        wanted = []
        with suppress(OSError):
            names = os.listdir(self._folder)
            for number in numbers:
                if (request := end_request(self._folder.parent, number)).name in names:
                    wanted.append(number)
                    request.unlink()
        return wanted

    def close(self) -> None:
        if self._lock:
            self._lock.close()
        _clear(self._card)


def end_request(data: Path, number: int) -> Path:
    return data / FOLDER / f"end-{number}"


def calls_in(data: Path) -> list[Online]:
    try:
        if not (cards := _living_cards(data / FOLDER)):
            raise Failure(f"no retro serve is running with {data}; check --data")
        records = [json.loads(card.read_bytes()) for card in cards]
    except OSError as error:
        raise Failure(
            f"cannot read {error.filename}: {error.strerror}; run this as the server's user"
        ) from None
    if any(record["version"] != VERSION for record in records):
        raise Failure("the server is of another release; use that release's retro, or restart it")
    calls = [Online(*call) for record in records for call in record["calls"]]
    return sorted(calls, key=lambda call: call.since)


def _living_cards(folder: Path) -> list[Path]:
    living = []
    for card in folder.glob("*.json"):
        if free := hold_shared(card.with_suffix(".lock")):
            free.close()
            _clear(card)
        else:
            living.append(card)
    return living


def _clear(card: Path) -> None:
    for suffix in (".json", ".tmp", ".lock"):
        with suppress(OSError):
            card.with_suffix(suffix).unlink()
