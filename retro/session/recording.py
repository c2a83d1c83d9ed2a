"""What a journal holds besides input, so that a replay starts just as the game did."""

import argparse
import base64
import sqlite3
import tempfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from games.kit.call import Call, Replay
from games.kit.storage import files as data_files
from hal import Line, Machine, Quit
from hal.clock import RealClock, VirtualClock
from hal.host import Watcher
from hal.hosts.journal import JournalEntry, JournalError, Playback, Recorder, read_journal
from retro.failure import Failure
from retro.programs import catalogue
from retro.programs.program import Option, Program
from retro.session.connection import Connection, connect
from retro.session.local import fitted_locally
from retro.session.outputs import cannot_write, check_writable, save_screenshot
from retro.session.session import Session, Wrapper

MOST_SAVED_BYTES = 128 << 20  # in all the files, once inflated
LONGEST_UNSEEN_SECONDS = 600  # of real time, for a replay that shows nothing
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
}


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


def recorder(path: Path) -> Wrapper:
    @contextmanager
    def record(pc: Machine, call: Call, program: Program) -> Iterator[Call]:
        saved = {path.name.upper(): path for path in sorted(call.data.glob("*"), reverse=True)}
        saved = {name: saved[name.upper()] for name in program.files if name.upper() in saved}
        start = {
            "program": program.name,
            "edition": program.edition,
            "settings": {name: _as_saved(it) for name, it in program.settings.items()},
            "typed": dict(program.typed),
            "call": {name: getattr(call, name) for name in _CALL_FIELDS},
            "mouse": pc.mouse.is_installed,
            "started": pc.clock.calendar().isoformat(timespec="seconds"),
            "files": {name: _packed(file) for name, file in saved.items() if file.is_file()},
        }
        with ExitStack() as open_files:
            try:
                file = open_files.enter_context(path.open("wb", buffering=0))
            except OSError as error:
                raise cannot_write(path, error.strerror) from None
            journal = Recorder(file, pc, start, from_line=program.fossil)
            try:
                yield call
            finally:
                journal.close()
                if journal.fault:
                    raise cannot_write(path, journal.fault.strerror)

    return record


def _as_saved(setting: object) -> object:
    return setting if isinstance(setting, str | int | float | None) else str(setting)


def _packed(path: Path) -> str:
    data = path.read_bytes()
    if data.startswith(_SQLITE_MAGIC):  # Other nodes may be writing to it, so SQLite copies it.
        with suppress(sqlite3.Error), tempfile.TemporaryDirectory() as folder:
            snapshot = Path(folder, path.name)
            snapshot.touch()
            with (
                closing(data_files.connect(path)) as live,
                closing(data_files.connect(snapshot)) as copy,
            ):
                data_files.copy(live, copy, path)
            data = snapshot.read_bytes()
    return base64.b64encode(zlib.compress(data)).decode()


def _unpacked(texts: Mapping[str, str]) -> dict[str, bytes]:
    files, room = {}, MOST_SAVED_BYTES
    for name, text in texts.items():
        inflater = zlib.decompressobj()
        files[name] = inflater.decompress(base64.b64decode(text), room + 1)
        room -= len(files[name])
        if room < 0 or not inflater.eof:
            raise ValueError("cut short, or too large")
    return files


def load(path: Path) -> Recording:
    try:
        with path.open("rb") as file:
            return understand(*read_journal(file))
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}; check the name") from None


def understand(start: Mapping[str, Any], entries: list[JournalEntry]) -> Recording:
    try:
        saved = {"animates": True, "at_console": False, **start["call"]}  # old journals lack them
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
            files = _unpacked(start["files"])
            program, settings = str(start["program"]), dict(start["settings"])
            mouse, typed = bool(start["mouse"]), start.get("typed", {})
            return Recording(
                program, settings, Call(**call), mouse, started, files, entries, edition, typed
            )
    except (KeyError, TypeError, ValueError, AttributeError, zlib.error):
        pass
    raise JournalError("line 1 is damaged")


def program_of(recording: Recording, script: Program | None = None) -> Program:
    """The program that was recorded, or else `script`, with the journal's settings."""
    if not (program := script or catalogue.find(recording.program)):
        raise JournalError("it is another program's; give it to that with --replay")
    if recording.edition > program.edition:
        raise JournalError("it is from a later release; play it with a newer retro-hal")
    options = {option.name: option for option in program.options}
    try:
        settings = {
            name: _restored(options[name], saved, recording.typed.get(name))
            for name, saved in recording.settings.items()
        }
    except (KeyError, TypeError, ValueError):
        raise JournalError("line 1 is damaged") from None
    return replace(program, settings=settings)


def _restored(option: Option, saved: object, typed: str | None) -> object:
    """Return the setting if a command line could have given it. It may be saved as text."""
    if typed is not None:
        return option.value_of(typed)
    if _as_saved(option.default) is not option.default:
        return option.default  # its text may differ from run to run, as a function's does
    if callable(option.type) and str(saved) != str(option.default):
        allowed = [option.type(str(saved))]
    else:
        allowed = (
            [*option.type.values()]
            if isinstance(option.type, Mapping)
            else [True] * (not option.type)
        )
    for value in (option.default, *allowed):
        if str(value) == str(saved):
            return value
    raise ValueError(f"no command line gives {option.name} that value")


@contextmanager
def _scratch_folder(recording: Recording, program: Program) -> Iterator[Path]:
    """A temporary data folder with the journal's files, so that a replay changes no real data."""
    with tempfile.TemporaryDirectory(prefix="retro-replay-") as name:
        for file in recording.files.keys() & set(program.files):
            Path(name, file).write_bytes(recording.files[file])
        yield Path(name)


def _playback(recording: Recording) -> Wrapper:
    @contextmanager
    def replay(pc: Machine, call: Call, program: Program) -> Iterator[Call]:
        Playback(pc, recording.entries)
        had_graphics = recording.call.graphics
        yield replace(
            recording.call,
            data=call.data,
            graphics=call.graphics and had_graphics,
            replay=Replay(recording.edition, had_graphics),
        )

    return replay


def replay_unseen(
    recording: Recording, program: Program, inspect: Callable[[Machine], None] = lambda pc: None
) -> Machine:
    """Replay on the virtual clock. `inspect` gets the machine before the program starts."""
    clock, stopwatch = VirtualClock(recording.started), RealClock()

    def watch_time() -> None:
        if stopwatch.now() > LONGEST_UNSEEN_SECONDS:
            raise Failure(
                f"the replay has run for {LONGEST_UNSEEN_SECONDS // 60} minutes, "
                "which is the limit with --headless; replay it without"
            )

    def new_machine(line: Line | None) -> Machine:
        return Machine(line, mouse=recording.has_mouse, clock=clock)

    with _scratch_folder(recording, program) as folder:
        connection = Connection(None, Call(data=folder))
        with (
            suppress(Quit),
            fitted_locally(program, connection, recording.call.baud, new_machine) as (pc, call),
            _playback(recording)(pc, call, program) as call,
        ):
            call.connect(pc)
            pc.scheduler.attach(Watcher(watch_time))
            inspect(pc)
            program.start(pc)
    return pc


def replay(path: Path, script: Program | None, args: argparse.Namespace) -> int:
    """Replay a journal in a window or on a line, or at once and unseen with `--headless`."""
    try:
        program = program_of(recording := load(path), script)
    except JournalError as error:
        raise Failure(f"cannot replay {path}: {error}") from None
    check_writable(args.screenshot)
    if args.headless:
        pc = replay_unseen(recording, program)
        if args.screenshot:
            save_screenshot(pc.frame(pointer=False), args.screenshot)
        return 0
    with (
        _scratch_folder(recording, program) as folder,
        Session(
            connect(args, Call(data=folder)),
            baud=args.baud or recording.call.baud,
            day=recording.started.date(),
            screenshot=args.screenshot,
            full_screen=args.fullscreen,
            mouse=recording.has_mouse,
        ) as session,
    ):
        session.run(program, _playback(recording))
    return 0
