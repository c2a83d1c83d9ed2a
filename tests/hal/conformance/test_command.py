import json
import re

import pytest

from hal.conformance import vectors
from retro.cli import main
from tests.support.programs import retro

GOOD = {"name": "mine/blank", "oracle": ["my card"], "ops": [["read", 0xB8000, "2007"]]}


def with_ops(*ops):
    return json.dumps({"name": "a", "ops": ops})


def test_the_long_report_goes_by_device_with_each_authority(tmp_path):
    (tmp_path / "mine.jsonl").write_text(json.dumps(GOOD) + "\r\n\r\n")

    done = retro("conformance", "mine.jsonl", "--verbose", cwd=tmp_path)

    assert (done.returncode, done.stderr) == (0, "")
    assert re.search(r"^Mouse\n  ok +mouse/", done.stdout, re.M)
    assert re.search(r"^  ok +mine/blank +my card$", done.stdout, re.M)
    assert re.search(r"^FOSSIL +(\d+) of \1 +FSC-0015 \d+, .*our choice \d+", done.stdout, re.M)
    assert re.search(r"\n(\d+) of \1 cases match(, \d+ skipped)?\n$", done.stdout)


def test_a_mismatch_is_shown_and_fails_the_run(tmp_path, capsys):
    (tmp_path / "mine.jsonl").write_text(with_ops(["read", 0xB8000, "2008"]))

    assert main(["conformance", str(tmp_path / "mine.jsonl"), "--only", "EGA"]) == 1
    out, err = capsys.readouterr()
    assert "  ok" not in out
    assert "FAIL a: op 0, read: B8000h, from byte 1, gave 07, expected 08" in out
    assert err.count("\n") == 1


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("{", "not JSON"),
        ("\udcff", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("1" * 5000, "not JSON"),
        (" " * vectors.LONGEST_LINE + "1", "longer than 1 MB"),
        ("[]", "a JSON object"),
        ('{"ops": [["wait", 0]]}', '"name"'),
        ('{"name": "\\u001b[2J", "ops": [["wait", 0]]}', '"name"'),
        ('{"name": "a", "oracle": "x", "ops": [["wait", 0]]}', '"oracle"'),
        ('{"name": "a", "ops": [["wait", 0]], "rgb_sha256": "00"}', '"shape"'),
        (with_ops(), '"ops"'),
        (with_ops(5), "op 0: 5 is not an op"),
        (with_ops([["out"]]), "is not one of"),
        (with_ops(["wait", 0], ["jump", 1]), 'op 1: "jump" is not one of'),
        (with_ops(["out", 1]), "takes 2 arguments"),
        (with_ops(["out", 1, 256]), "256 is not a number from 0 to 255"),
        (with_ops(["out", 1, 1.5]), "1.5 is not a number"),
        (with_ops(["out", -1, True]), "-1 is not a number"),
        (with_ops(["write", 0, "abc"]), "pairs of hex digits"),
        (with_ops(["read", 0, "00" * (vectors.LONGEST_SPAN + 1)]), "up to 128 KB"),
        (with_ops(["int", 16, {"eax": 1}, {}]), '"eax" is not one of'),
        (with_ops(["int", 16, {}, {"ax": [1]}]), "is not a number"),
        (with_ops(["int", 16, [], {}]), "a set of registers"),
        (with_ops(["wait", float("nan")]), "from 0 to 120"),
        (with_ops(["key", "any"]), "no key on a PC"),
        ('{"version": 2}', "another version"),
        (with_ops(["ends", "Quit", ["ends"]]), "cannot hold another"),
    ],
    ids=lambda text: text[:30].encode("ascii", "replace").decode(),
)
def test_a_broken_file_is_refused_in_one_line_that_says_where(tmp_path, capsys, line, words):
    path = tmp_path / "mine.jsonl"
    path.write_text(f"{json.dumps(GOOD)}\n\n{line}\n", errors="surrogateescape")

    assert main(["conformance", str(path)]) == 1
    out, err = capsys.readouterr()
    assert out == ""
    assert err.startswith(f"retro: {path}, line 3: ") and words in err
    assert err.count("\n") == 1


@pytest.mark.parametrize(
    ("size", "words"),
    [(None, "cannot read"), (0, "holds no cases"), (vectors.LARGEST_FILE + 1, "larger than 16 MB")],
)
def test_a_missing_empty_or_huge_file_is_refused(tmp_path, capsys, size, words):
    if size is not None:
        (tmp_path / "mine.jsonl").write_bytes(b"\n" * size)

    assert main(["conformance", str(tmp_path / "mine.jsonl")]) == 1
    assert words in capsys.readouterr().err


@pytest.mark.parametrize(
    "words", ["--line COM1", "--peer COM1", "--baud 300", "--line stdio --peer COM1"]
)
def test_a_cable_needs_two_proper_ends(words):
    assert main(["conformance", *words.split()]) == 2
