"""A journal is refused early or played to an end, and what is recorded can always be read."""

import io
import json
import tracemalloc

import pytest

from hal import Key, Machine, Mouse, Quit
from hal.hosts import journal
from hal.hosts.journal import JournalEntry, JournalError, Playback, Recorder, read_journal
from hal.lines.buffers import BUFFER_SIZE
from hal.scheduler import BACKLOG
from retro.cli import main
from retro.session import recording
from tools.fuzz.journals import journal_of, packed, start_of


def read(content):
    return read_journal(io.BytesIO(content))


def test_a_large_file_of_another_kind_is_refused_from_its_start():
    file = io.BytesIO(bytes(1 << 20))
    with pytest.raises(JournalError, match="not a journal"):
        read_journal(file)

    assert file.tell() <= journal.LONGEST_ENTRY


@pytest.mark.parametrize(
    ("limit", "start", "complaint"),
    [
        ("LARGEST_FILE", {}, "larger than"),
        ("MOST_LINES", {}, "more than 20,000 lines"),
        ("MOST_START_VALUES", {"x": [[]] * 20_000}, "line 1"),
    ],
)
def test_past_a_size_limit_nothing_is_parsed(monkeypatch, limit, start, complaint):
    content = journal_of(start) + b"\n" * 20_000
    monkeypatch.setattr(journal, limit, 20_000)
    monkeypatch.setattr(json, "loads", lambda text: pytest.fail("it was parsed"))

    with pytest.raises(JournalError, match=complaint):
        read(content)


@pytest.mark.parametrize(
    "entry", [{"at": 7 * 86_400, "end": True}, {"at": 0, "line": "20" * (BUFFER_SIZE + 1)}]
)
def test_a_week_of_waiting_or_more_than_the_port_holds_is_refused(entry):
    with pytest.raises(JournalError, match="line 2"):
        read(journal_of({}, entry))


def test_the_saved_files_share_one_limit(monkeypatch):
    monkeypatch.setattr(recording, "MOST_SAVED_BYTES", 1000)
    files = dict.fromkeys("ab", packed(bytes(500)))
    assert len(recording.understand(start_of("rob") | {"files": files}, []).files) == 2

    with pytest.raises(JournalError):
        recording.understand(start_of("rob") | {"files": files | {"c": packed(b"x")}}, [])


@pytest.mark.parametrize(
    ("game", "setting"), [("rob", {"turns": None}), ("rob", {"max_bet": 0}), ("mc", {"deal": -1})]
)
def test_a_setting_that_no_command_line_gives_is_damage(tmp_path, capsys, game, setting):
    path = tmp_path / "journal"
    path.write_bytes(journal_of(start_of(game) | {"settings": setting}))

    assert main(["replay", str(path), "--headless"]) == 1
    assert "line 1 is damaged" in capsys.readouterr().err


@pytest.mark.parametrize("given", [bytes(BUFFER_SIZE), Key.of("a")], ids=["bytes", "keys"])
def test_input_that_the_program_never_takes_neither_piles_up_nor_hangs_it(monkeypatch, given):
    monkeypatch.setattr(journal, "UNREAD_SECONDS", 1)
    pc = Machine()
    Playback(pc, [JournalEntry(0, given)] * 1000)

    with pytest.raises(Quit):
        pc.wait(5)
    assert len(pc.scheduler.events) <= BACKLOG and len(pc.buffers.received) <= BUFFER_SIZE


def recorded(pc, events=(), from_line=False):
    file = io.BytesIO()
    recorder = Recorder(file, pc, {}, from_line)
    for event in events:
        pc.post(event)
        pc.wait(1)
        if isinstance(event, Key):
            pc.interrupt(0x16, ah=0x00)
    recorder.close()
    return [entry.given for entry in read(file.getvalue()).entries]


def test_a_click_far_off_the_screen_can_be_read_back():
    click = Mouse(9998 * 8 + 4, 9998 * 14 + 7, 1)  # the last cell that a terminal can report

    assert recorded(Machine(), [click]) == [click, None]


def test_more_typed_ahead_than_the_port_holds_can_be_read_back():
    pc = Machine()
    pc.buffers.received += bytes(2 * BUFFER_SIZE)

    assert recorded(pc, from_line=True) == [bytes(BUFFER_SIZE), bytes(BUFFER_SIZE), None]


@pytest.mark.parametrize(
    ("limit", "value"),
    [("LONGEST_RUN", 10), ("MOST_LINES", 10), ("LARGEST_FILE", 2 * journal.LONGEST_ENTRY + 400)],
)
def test_at_a_limit_the_recording_ends_and_the_program_goes_on(monkeypatch, limit, value):
    monkeypatch.setattr(journal, limit, value)

    *keys, end = recorded(Machine(), [Key.of("a")] * 30)

    assert 5 < len(keys) < 15 and end is None


def test_a_journal_past_24_hours_is_refused_by_that_limit():
    with pytest.raises(JournalError, match="24 hours"):
        read(journal_of({}, {"at": 86_401, "end": True}))


def test_a_journal_that_is_too_large_is_refused_without_being_held(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "LARGEST_FILE", 16 << 20)
    path = tmp_path / "journal"
    path.write_bytes(journal_of({}).ljust(17 << 20))
    tracemalloc.start()
    with path.open("rb") as file, pytest.raises(JournalError, match="larger than 16 MB"):
        read_journal(file)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert peak < 4 << 20


def test_a_line_past_the_limit_is_refused_by_that_limit():
    data = journal_of(start_of("rob"), {"at": 0, "line": "20" * 9000})

    with pytest.raises(journal.JournalError, match="line 2 is past the limit of 16 KB"):
        journal.read_journal(io.BytesIO(data))
