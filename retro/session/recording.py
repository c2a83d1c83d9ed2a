"""What a journal holds besides input, so that a replay starts just as the game did."""

import base64
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from games.kit.call import Call
from games.kit.paths import in_any_case
from games.kit.storage import files as data_files
from games.kit.storage.journals import log_is_stale
from hal import Machine, Quit
from hal.hosts.journal import JournalEntry, JournalError, Recorder, read_journal
from retro.data import files
from retro.failure import Failure
from retro.programs.dos import snapshot
from retro.programs.invocation import Invocation
from retro.session.outputs import cannot_write
from retro.session.session import Journal

MOST_SAVED_BYTES = 128 << 20  # in all the files, once inflated
_SQLITE_MAGIC = b"SQLite format 3\0"
_NONE = type(None)
_CALL_FIELDS: dict[str, tuple[type, ...]] = {
    "user": (str, _NONE),
    "alias": (str, _NONE),
    "minutes": (int, float, _NONE),
    "idle_seconds": (int, float, _NONE),
    "ansi": (bool,),
    "graphics": (bool,),
    "baud": (int, _NONE),
    "seed": (int,),
    "animates": (bool,),
    "at_console": (bool,),
    "node": (int, _NONE),
    "restarted": (bool,),
}
_OLDER_CALL = {"animates": True, "at_console": False, "node": None, "restarted": False}


class Recording(NamedTuple):
    program: str
    settings: dict[str, Any]
    call: Call
    has_mouse: bool
    started: datetime
    files: dict[str, bytes]
    entries: list[JournalEntry]
    edition: int = 1
    typed: Mapping[str, str] = {}  # the options as they were typed; older journals lack them
    dos: object = None  # a DOS program's snapshot


def recorder(path: Path) -> Journal:
    @contextmanager
    def record(pc: Machine, call: Call, game: Invocation) -> Iterator[Call]:
        program, started = game.program, pc.clock.calendar().replace(microsecond=0)
        if (launch := snapshot.launch_of(program)) and launch.is_door:
            call.log(f"{program.name} was not recorded, because a DOS door cannot be replayed")
            yield call
            return
        saved = {name: in_any_case(call.data / name) for name in files.names(program.files)}
        start = {
            "program": program.name,
            "edition": program.edition,
            "settings": {name: as_saved(it) for name, it in game.settings.items()},
            "typed": dict(game.typed),
            "call": {name: getattr(call, name) for name in _CALL_FIELDS},
            "mouse": pc.mouse.is_installed,
            "started": started.isoformat(),
            "files": {name: _packed(file) for name, file in saved.items() if file.is_file()},
        }
        if launch:
            start["dos"] = snapshot.pack(launch)
        pc.scheduler.keep_in_step(started)
        with ExitStack() as open_files:
            try:
                file = open_files.enter_context(path.open("wb", buffering=0))
            except OSError as error:
                raise cannot_write(path, error.strerror) from None
            journal = Recorder(file, pc, start, from_line=program.fossil)
            was_stopped = False
            try:
                yield call
            except Quit:
                was_stopped = not program.fossil  # A door's time also goes by its line's speed.
                raise
            finally:
                journal.close(was_stopped)
                if journal.fault:
                    raise cannot_write(path, journal.fault.strerror)

    return record


def as_saved(setting: object) -> object:
    return setting if isinstance(setting, str | int | float | None) else str(setting)


def _packed(path: Path) -> str:
    data = path.read_bytes()
    if data.startswith(_SQLITE_MAGIC):  # Other nodes may be writing to it, so SQLite copies it.
        with suppress(sqlite3.Error), tempfile.TemporaryDirectory() as folder:
            draft = Path(folder, path.name)
            draft.touch()
            with (
                closing(data_files.connect_to_read(path, log_is_stale(path))) as live,
                closing(data_files.connect(draft)) as copy,
            ):
                data_files.copy(live, copy, path)
            data = draft.read_bytes()
    return base64.b64encode(zlib.compress(data)).decode()


def _unpacked(texts: Mapping[str, str]) -> dict[str, bytes]:
    unpacked, room = {}, MOST_SAVED_BYTES
    for name, text in texts.items():
        inflater = zlib.decompressobj()
        unpacked[name] = inflater.decompress(base64.b64decode(text), room + 1)
        room -= len(unpacked[name])
        if room < 0 or not inflater.eof:
            raise ValueError("cut short, or too large")
    return unpacked


def load(path: Path) -> Recording:
    try:
        with path.open("rb") as file:
            return understand(*read_journal(file))
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}; check the name") from None


def understand(start: Mapping[str, Any], entries: list[JournalEntry]) -> Recording:
    try:
        saved = {**_OLDER_CALL, **start["call"]}
        call = {name: saved[name] for name in _CALL_FIELDS}
        started = datetime.fromisoformat(start["started"]).replace(tzinfo=None)
        sound = (
            all(type(call[name]) in kinds for name, kinds in _CALL_FIELDS.items())
            and all(0 <= (call[name] or 0) < 1e9 for name in ("minutes", "idle_seconds", "baud"))
            and 1900 <= started.year < 9999
            and len(start["files"]) <= 64
            and type(edition := start.get("edition", 1)) is int
            and edition >= 1
            and all(type(text) is str for text in start.get("typed", {}).values())
        )
        if sound:
            copies = _unpacked(start["files"])
            program, settings = str(start["program"]), dict(start["settings"])
            mouse, typed = bool(start["mouse"]), start.get("typed", {})
            return Recording(
                program,
                settings,
                Call(**call),
                mouse,
                started,
                copies,
                entries,
                edition,
                typed,
                start.get("dos"),
            )
    except (KeyError, TypeError, ValueError, AttributeError, zlib.error):
        pass
    raise JournalError("line 1 is damaged")
