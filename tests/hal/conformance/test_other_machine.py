"""`--machine`, with what a CI needs round it: a filter, known failures and JUnit XML."""

import sys
from xml.etree import ElementTree

import pytest

from retro.cli import main
from retro.commands.conformance import other_machine

THEIRS = '''
import time
import hal

class Public:
    """It has none of our attributes."""
    def __init__(self, line=None):
        pc = hal.Machine(line)
        for name in "outb inb write read copy interrupt far_pointer wait post frame sound".split():
            if not hasattr(self, name):
                setattr(self, name, getattr(pc, name))

class Deaf(Public):
    def sound(self, seconds, rate):
        raise NotImplementedError("no <sound>\\0")

class Sleepy(Public):
    def interrupt(self, number, **registers):
        while True:
            try:
                time.sleep(0.05)
            except Exception:
                pass

def broken(line):
    return 1 / 0
'''


@pytest.fixture
def judge(tmp_path, monkeypatch, capsys):
    (tmp_path / "theirs.py").write_text(THEIRS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield lambda words: (main(["conformance", "--machine", *words.split()]), *capsys.readouterr())
    sys.modules.pop("theirs", None)


def test_a_machine_with_only_the_public_methods_matches_every_case(judge):
    status, out, _ = judge("theirs:Public")

    matched, _, ran, *_ = out.splitlines()[-1].split()
    assert status == 0 and matched == ran and int(ran) >= 600


def test_failures_are_listed_and_written_as_junit(judge):
    status, out, err = judge("theirs:Deaf --only speaker --only 8259 --junit out/j.xml")

    assert (status, err.count("\n")) == (1, 1)
    assert "8259          8 of 8" in out and "raised NotImplementedError" in out
    root = ElementTree.parse("out/j.xml").getroot()
    assert [(it.get("name"), it.get("tests")) for it in root] == [("Speaker", "8"), ("8259", "8")]
    assert int(root.get("failures")) == out.count("FAIL") == len(root.findall(".//failure")) > 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_known_failures_keep_it_green_and_a_mended_one_is_told_of(judge, tmp_path, encoding):
    known, options = tmp_path / "known.txt", "--only speaker --known known.txt"
    assert judge(f"theirs:Deaf {options} --update-known")[0] == 0
    _, *names = known.read_text().splitlines()
    lines = ["# ours", "", "mouse/other", *(f" {name}\t# no sound yet" for name in names)]
    known.write_text("\n".join(lines), encoding, newline="\r\n")

    status, out, _ = judge(f"theirs:Deaf {options} --junit j.xml")
    assert (status, "FAIL" in out) == (0, False) and f"{len(names)} known to fail" in out
    assert ElementTree.parse("j.xml").getroot().get("failures") == "0"

    status, out, _ = judge(f"theirs:Public {options}")
    assert (status, out.count("FIXED")) == (0, len(names))

    judge(f"theirs:Public {options} --update-known")
    assert known.read_text() == "# ours\n\nmouse/other\n"
    assert judge(f"theirs:Deaf {options}")[0] == 1


def test_a_machine_that_never_answers_fails_the_case_and_the_run_goes_on(judge, monkeypatch):
    monkeypatch.setattr(other_machine, "SPARE_SECONDS", 0.1)

    status, out, _ = judge("theirs:Sleepy --only int10-unknown/*")

    assert (status, out.count("int: still running after")) == (1, 2)


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("theirs", 2, "takes MODULE:NAME"),
        ("nobody:Machine", 2, "No module named 'nobody'"),
        ("theirs:Nothing", 2, "no attribute 'Nothing'"),
        ("theirs:time", 2, "not callable"),
        ("theirs:broken", 1, "theirs.py, line"),
        ("theirs:Public --only SHARE", 2, "no case here matches 'SHARE'"),
        ("theirs:Public --known none.txt", 1, "cannot read none.txt"),
        ("theirs:Public --update-known", 2, "give --known FILE too"),
        ("theirs:Public --probe COM1", 2, "one or the other"),
        ("theirs:Public --only 8259 --junit theirs.py/j.xml", 1, "cannot write"),
    ],
)
def test_a_mistake_gets_one_line_with_its_cause(judge, words, status, cause):
    got, _, err = judge(words)

    assert (got, err.count("\n")) == (status, 1) and cause in err
