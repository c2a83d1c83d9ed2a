import codecs
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.kit.door.dropfile import DropFileError, kind_of, read_drop_file
from tests.games.kit.dropfiles import EXPECTED, GOOD, copy, sample

NOON = datetime(1991, 9, 16, 12, tzinfo=UTC)
DOOR32, GAP, DOORWAY = "mystic-door32-linux", "enigma-doorsys", "doorway-doorsys"
DORINFO, CHAIN, BBSDEV = "synchronet-dorinfo-node10", "wwiv-chain", "enigma-bbsdev"


def read(path):
    return read_drop_file(path, kind_of(path.name), NOON)


def refusal(path):
    with pytest.raises(DropFileError) as caught:
        read(path)
    return str(caught.value)


def lines_of(case):
    content = sample(case).read_bytes().rstrip(b"\x1a")
    return content.decode("utf-8" if case == BBSDEV else "cp437").splitlines()


def saved(lines, end="\r\n", encoding="utf-8"):
    return "".join(line + end for line in lines).encode(encoding)


SAVED_AS = {
    "LF": lambda lines: saved(lines, "\n"),
    "CR LF": saved,
    "CR": lambda lines: saved(lines, "\r"),
    "CR CR LF": lambda lines: saved(lines, "\r\r\n"),
    "no last line end": lambda lines: saved(lines).rstrip(),
    "Ctrl-Z": lambda lines: saved(lines).rstrip() + b"\x1a" * 40,
    "NUL to a sector": lambda lines: saved(lines).ljust(1024, b"\0"),
    "more lines": lambda lines: saved(lines) + b"\r\n" * 60 + b"extra\r\n",
    "padded": lambda lines: saved(f" \t{line:<40}" for line in lines),
    "CP437": lambda lines: saved(lines, encoding="cp437"),
    "UTF-8 BOM": lambda lines: saved(lines, encoding="utf-8-sig"),
    "UTF-16 BOM": lambda lines: codecs.BOM_UTF16_LE + saved(lines, encoding="utf-16-le"),
    "UTF-16BE BOM": lambda lines: codecs.BOM_UTF16_BE + saved(lines, encoding="utf-16-be"),
    "UTF-16": lambda lines: saved(lines, encoding="utf-16-le"),
    "UTF-16BE": lambda lines: saved(lines, encoding="utf-16-be"),
    "UTF-32 BOM": lambda lines: saved(lines, encoding="utf-32"),
}


@pytest.mark.parametrize("case", GOOD)
def test_each_boards_file_reads_right_however_it_was_saved(case, tmp_path):
    expected = dict(EXPECTED[case])
    path = tmp_path / expected.pop("file")
    original = read(sample(case))
    assert {key: getattr(original, key) for key in expected} == expected

    for how, save in SAVED_AS.items():
        path.write_bytes(save(lines_of(case)))
        assert read(path) == original, how


@pytest.mark.parametrize("case", GOOD)
def test_the_letter_case_of_the_content_changes_only_the_names(case, tmp_path):
    path = tmp_path / sample(case).name.swapcase()
    path.write_bytes(saved(line.lower() for line in lines_of(case)))

    original = read(sample(case))
    assert read(path) == tuple(v.lower() if isinstance(v, str) else v for v in original)


@pytest.mark.parametrize(
    ("case", "changes", "expected"),
    [
        (DOOR32, {}, {"user": "moth"}),
        (DOOR32, {7: ""}, {"user": "Priya Lindqvist", "alias": None}),
        (DOOR32, {6: ""}, {"user": "moth", "name": "moth"}),
        (CHAIN, {}, {"user": "TIN SOLDIER"}),
        (CHAIN, {2: " "}, {"user": "Carl Ibsen", "alias": None}),
        (BBSDEV, {}, {"user": "Åsa Fen"}),
        (GAP, {}, {"user": "Tobias Wrenfield", "alias": "quillon"}),
        (DORINFO, {8: ""}, {"user": "ANNA"}),
        (DOORWAY, {1: "COM1"}, {"user": "COM1", "minutes": 38}),
        (DOOR32, {7: "\x1b[2Jmo\x07\rth\x9b"}, {"alias": "moth"}),
        (DOOR32, {7: "Rene\u0301e\xa0C"}, {"alias": "Renée C"}),
        (GAP, {10: "Renée", 11: b"Orl\x82ans"}, {"user": "Renée"}),
        (DOOR32, {1: 2, 2: 7}, {"link": "socket", "handle": 7}),
        (DOOR32, {1: 1, 2: 7}, {"link": "serial", "handle": 7}),
        (DOOR32, {1: 0, 2: 7}, {"link": "local", "handle": None}),
        (DOOR32, {10: 0}, {"ansi": False}),
        (DOOR32, {10: 4, 11: ""}, {"ansi": True, "node": None}),
        (DOOR32, {9: -5}, {"minutes": 0}),
        (DOOR32, {4: "WWIV 5.9", 9: 119}, {"minutes": 1}),
        (GAP, {1: "COM0:"}, {"link": "local", "handle": None}),
        (GAP, {1: "COM1"}, {"link": "serial", "handle": None}),
        (GAP, {1: "COM0:STDIO"}, {"link": "local", "handle": None}),
        (GAP, {1: "COM0:SOCKET12"}, {"link": "socket", "handle": 12}),
        (GAP, {18: 32767, 19: 1440}, {"minutes": 1440}),
        (GAP, {20: "RIP"}, {"ansi": True, "charset": "cp437"}),
        (GAP, {20: "NG"}, {"ansi": False, "charset": "cp437"}),
        (GAP, {20: "7E"}, {"ansi": False, "charset": "ascii"}),
        (DOORWAY, {2: 0, 5: "M"}, {"link": "local", "ansi": False}),
        (DORINFO, {4: "COM0", 10: 1}, {"link": "local", "ansi": True}),
        (DORINFO, {1: "", 4: 0}, {"link": "local"}),
        (CHAIN, {15: 0}, {"link": "local"}),
        (CHAIN, {20: "KB", 14: 0}, {"link": "local", "ansi": False}),
        (CHAIN, {16: "     119.99"}, {"minutes": 1}),
        (BBSDEV, {}, {"minutes": None, "charset": "cp437"}),
        (BBSDEV, {11: "1991-09-16T12:45:59Z"}, {"minutes": 45}),
        (BBSDEV, {11: "1991-09-16T14:30:00+02:00"}, {"minutes": 30}),
        (BBSDEV, {11: "1991-09-16T11:00:00"}, {"minutes": 0}),
        (BBSDEV, {2: "socket", 3: 9}, {"link": "socket", "handle": 9}),
        (BBSDEV, {2: "fossil", 3: 1}, {"link": "serial", "handle": None}),
        (BBSDEV, {8: "N", 12: "UTF-8"}, {"ansi": False, "charset": "utf8"}),
    ],
)
def test_a_field_means_what_its_format_says(case, changes, expected, tmp_path):
    drop = read(copy(case, tmp_path, changes))

    assert {key: getattr(drop, key) for key in expected} == expected


@pytest.mark.parametrize(
    ("case", "changes", "line"),
    [
        ("broken-doorsys-cut", {}, 12),
        ("broken-door32-time", {}, 9),
        (DOOR32, {1: 3}, 1),
        (DOOR32, {2: "none"}, 2),
        (DOOR32, {6: "", 7: "\x07"}, 6),
        (DOOR32, {9: "9" * 5000}, 9),
        (DOOR32, {9: "1,440"}, 9),
        (GAP, {1: "modem"}, 1),
        (GAP, {10: ""}, 10),
        (GAP, {19: ""}, 19),
        (GAP, {20: "24"}, 20),
        (DOORWAY, {5: "X"}, 5),
        (DORINFO, {1: "\nSLATE RIVER"}, 4),
        (DORINFO, {7: "", 8: ""}, 7),
        (CHAIN, {16: "nan"}, 16),
        (BBSDEV, {1: "2.0"}, 1),
        (BBSDEV, {2: "pigeon"}, 2),
        (BBSDEV, {11: "soon"}, 11),
    ],
)
def test_a_broken_file_is_refused_by_file_and_line(case, changes, line, tmp_path):
    path = copy(case, tmp_path, changes)

    message = refusal(path)
    assert str(path) in message
    assert f"line {line} " in message.replace(",", " ")


def test_no_refusal_quotes_the_password_wherever_it_has_slipped_to(tmp_path):
    for line in (1, 19, 20):
        assert "MADEUP1" not in refusal(copy(GAP, tmp_path, {line: "MADEUP1"}))


def test_64_kb_is_read_and_a_byte_more_is_refused(tmp_path):
    path = copy(DOOR32, tmp_path)
    path.write_bytes(path.read_bytes().ljust(65536, b"x"))
    assert read(path).user == "moth"

    path.write_bytes(path.read_bytes() + b"x")
    assert f"{path}: the file passes 64 KB in line 12" in refusal(path)


@pytest.mark.parametrize("case", GOOD)
def test_a_file_cut_at_any_line_is_refused_or_gives_the_same_caller(case, tmp_path):
    path, lines, whole = tmp_path / sample(case).name, lines_of(case), read(sample(case))
    for count in range(len(lines)):
        path.write_bytes(saved(lines[:count]))
        try:
            drop = read(path)
        except DropFileError as error:
            assert "line" in str(error)
        else:
            assert (drop.user, drop.minutes, drop.ansi) == (whole.user, whole.minutes, whole.ansi)


@given(st.sampled_from(GOOD), st.integers(1, 6) | st.integers(7, 20), st.binary() | st.text())
def test_any_line_gives_a_named_caller_or_a_refusal(tmp_path, case, number, text):
    path = copy(case, tmp_path, {min(number, len(lines_of(case))): text})
    try:
        drop = read(path)
    except DropFileError as error:
        assert str(error).startswith(str(path))
    else:
        assert drop.user and "\x1b" not in drop.user
