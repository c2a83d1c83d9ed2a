"""A journal: everything that a program was given, and when, so that its run can be repeated.

One JSON object a line. Times count what the program spent waiting, and a fixed charge for each
poll or access of a busy loop, so they do not depend on how fast the host is.
"""

import io
import json
from collections import deque
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from hal.events import Event, Key, KeyDown, KeyUp, Mouse, Quit
from hal.host import Host
from hal.lines.buffers import BUFFER_SIZE
from hal.machine import Machine
from hal.scancodes import is_make_code
from hal.scheduler import BACKLOG, POLL_SLICE

FORMAT = "retro-hal journal"
VERSION = 2  # version 1 has no presses or releases, and its times count only waits
LARGEST_FILE = 256 << 20
MOST_LINES = 4_000_000
LONGEST_ENTRY = 4 * BUFFER_SIZE
LONGEST_RUN = 86_400  # seconds; limited because a replay goes through every wait
MOST_START_VALUES = 10_000  # parsed JSON can take thirty times the room of its text
UNREAD_SECONDS = 600  # a replay ends when the program has left its input unread for this long
_FARTHEST = 1 << 24  # a terminal may report a click far outside the screen
_ROUNDING = 1e-6


class JournalError(ValueError):
    """The file is not a journal that can be played; the message says why."""


class JournalEntry(NamedTuple):
    at: float
    given: Event | bytes | None  # bytes are from the line, and None marks the end
    was_stopped: bool = False  # at the end


class Entries(list[JournalEntry]):
    version = VERSION  # the journal's version, which says how the times were counted


class Journal(NamedTuple):
    start: dict[str, Any]  # what the session needs to start the program in the same way
    entries: list[JournalEntry]


class Recorder(Host):
    """At the reader's limits, or on a full disk, the journal ends and the program goes on."""

    def __init__(
        self, file: IO[bytes], pc: Machine, start: dict[str, Any], from_line: bool
    ) -> None:
        self._file, self._pc, self._from_line = file, pc, from_line
        self._size = self._lines = 0
        self._has_ended = False
        self.fault: OSError | None = None
        self._write({"format": FORMAT, "version": VERSION, "start": start})
        for at in range(0, len(pc.buffers.received), BUFFER_SIZE):
            self.note_input(bytes(pc.buffers.received[at : at + BUFFER_SIZE]))
        pc.scheduler.attach(self)

    def note_input(self, given: Event | bytes) -> None:
        if isinstance(given, bytes) and self._from_line:
            self._note(line=given.hex())
        elif not (isinstance(given, bytes) or self._from_line):
            self._note(**{type(given).__name__.lower(): given})

    def close(self, was_stopped: bool = False) -> None:
        """If the program `was_stopped`, and did not end by itself, a replay stops it there too."""
        self._note(end=True, **({"stopped": True} if was_stopped else {}))

    def _note(self, **given: object) -> None:
        if self._has_ended:
            return
        at = round(self._pc.scheduler.waited, 6)
        is_full = self._size + 2 * LONGEST_ENTRY > LARGEST_FILE or self._lines + 1 >= MOST_LINES
        if is_full or at > LONGEST_RUN:
            at, given = min(at, LONGEST_RUN), {"end": True}
        self._has_ended = "end" in given
        self._write({"at": at, **given})

    def _write(self, record: dict[str, object]) -> None:
        line = json.dumps(record, separators=(",", ":"), default=str) + "\n"
        self._size += len(line)
        self._lines += 1
        try:
            self._file.write(line.encode())
            self._file.flush()  # after a crash, the journal then holds everything that led to it
        except OSError as error:
            self.fault, self._has_ended = error, True


def read_journal(file: IO[bytes]) -> Journal:
    lines = _within_limits(file)
    first = lines.readline()
    if sum(map(first.count, b",[{")) > MOST_START_VALUES:
        raise JournalError("line 1 is damaged")
    header = _parse(first)
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise JournalError("it is not a journal; make one with --record")
    if header.get("version") not in (1, VERSION):
        raise JournalError("it is a journal of another version; play it with a newer retro-hal")
    if not isinstance(header.get("start"), dict):
        raise JournalError("line 1 is damaged")
    entries = Entries(_entries(lines))
    entries.version = header["version"]
    return Journal(header["start"], entries)


def _within_limits(file: IO[bytes]) -> IO[bytes]:
    """Check the size of a file or pipe, and return it ready to be read from its start."""
    chunk = file.read(LONGEST_ENTRY)
    if FORMAT.encode() not in chunk:
        return io.BytesIO()
    copy = None if file.seekable() else io.BytesIO()  # only a pipe has to be held in memory
    size = lines = 0
    while chunk:
        size, lines = size + len(chunk), lines + chunk.count(b"\n")
        if size > LARGEST_FILE:
            raise JournalError(f"it is larger than {LARGEST_FILE >> 20} MB")
        if copy:
            copy.write(chunk)
        chunk = file.read(1 << 20)
    if lines > MOST_LINES:
        raise JournalError(f"it has more than {MOST_LINES:,} lines")
    (copy or file).seek(-size, io.SEEK_CUR)
    return copy or file


def _parse(line: bytes) -> object:
    try:
        return json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None


def _entries(file: IO[bytes]) -> Iterator[JournalEntry]:
    for number, line in enumerate(iter(lambda: file.readline(LONGEST_ENTRY), b""), 2):
        if len(line) == LONGEST_ENTRY and not line.endswith(b"\n"):
            raise JournalError(f"line {number} is past the limit of {LONGEST_ENTRY >> 10} KB")
        if entry := _entry(_parse(line)):
            if entry.at > LONGEST_RUN:
                raise JournalError(
                    f"line {number} is past the limit of {LONGEST_RUN // 3600} hours; "
                    "delete the lines from there on"
                )
            yield entry
        # A last line without its end is not damage, because a crash may have cut it short.
        elif line.strip() and line.endswith(b"\n"):
            raise JournalError(f"line {number} is damaged")


def _entry(record: object) -> JournalEntry | None:
    match record:
        case {"at": int(at) | float(at), **given} if at >= 0:
            match given:
                case {"key": [int(code), int(shift)]} if not (code >> 16 or shift >> 8):
                    return JournalEntry(at, Key(code, shift))
                case {"keydown": [int(scan), int() | None as code, bool(is_repeat)]} if (
                    is_make_code(scan) and not (code or 0) >> 16
                ):
                    return JournalEntry(at, KeyDown(scan, code, is_repeat))
                case {"keyup": [int(scan)]} if is_make_code(scan):
                    return JournalEntry(at, KeyUp(scan))
                case {"mouse": [int(x), int(y), int(buttons)]} if (
                    max(abs(x), abs(y)) < _FARTHEST and not buttons >> 3
                ):
                    return JournalEntry(at, Mouse(x, y, buttons))
                case {"line": str(digits)} if len(digits) <= 2 * BUFFER_SIZE:
                    try:
                        return JournalEntry(at, bytes.fromhex(digits))
                    except ValueError:
                        return None
                case {"end": True}:
                    return JournalEntry(at, None, given.get("stopped") is True)
    return None


class Playback(Host):
    """Gives a machine the journal's input, and ends the program where the journal ends."""

    def __init__(self, pc: Machine, entries: list[JournalEntry]) -> None:
        self._pc, self._entries = pc, deque(entries)
        last = entries[-1] if entries else JournalEntry(0, None)
        # Otherwise the program gets a second more, in which to answer its last input and end.
        self._end = last.at - _ROUNDING if last.was_stopped else last.at + 1
        self._given_at = 0.0
        pc.scheduler.attach(self)
        is_version_1 = isinstance(entries, Entries) and entries.version == 1
        pc.scheduler.start_replay(charges_work=not is_version_1)
        self._note_next_entry()
        pc.buffers.replay(b"")
        pc.buffers.purge_input()

    def longest_sleep(self) -> float:
        left = (self._entries[0].at if self._entries else self._end) - self._pc.scheduler.waited
        return left if left > _ROUNDING else POLL_SLICE if self._entries else _ROUNDING

    def poll(self) -> None:
        pc, entries, waited = self._pc, self._entries, self._pc.scheduler.waited
        while entries and entries[0].at <= waited + _ROUNDING:
            given = entries[0].given
            if not self._has_room_for(given):
                pc.scheduler.expect_replay(waited + POLL_SLICE)
                if waited > max(self._given_at, entries[0].at) + UNREAD_SECONDS:
                    raise Quit("the program does not take the journal's input")
                return
            self._given_at = self._given_at if given is None else waited
            if isinstance(given, bytes):
                pc.buffers.replay(given)
            elif given is not None:
                pc.scheduler.replay(given)
            entries.popleft()
        self._note_next_entry()
        if pc.buffers.unsent:  # the line is slower than in the recording, so give it more time
            self._end = max(self._end, waited + 1)
        if not entries and waited >= self._end and waited > self._given_at:
            raise Quit("the journal has ended")

    def _note_next_entry(self) -> None:
        due = self._entries[0].at - _ROUNDING if self._entries else self._end
        self._pc.scheduler.expect_replay(due)

    def _has_room_for(self, given: Event | bytes | None) -> bool:
        if isinstance(given, bytes):
            return len(self._pc.buffers.received) + len(given) <= BUFFER_SIZE
        return len(self._pc.scheduler.events) < BACKLOG
