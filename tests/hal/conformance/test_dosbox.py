import json

import pytest

from hal.conformance.runner import first_mismatch
from hal.conformance.vectors import load
from tests.support.programs import need
from tools.dosbox import compare, record
from tools.dosbox.programs import KINDS, random_case


@pytest.fixture(autouse=True)
def emulator():
    need("dosbox")


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("kind", KINDS)
def test_a_random_program_reads_the_same_on_dosbox(kind, seed):
    assert first_mismatch(random_case(kind, seed)), "blank readings should not match"
    assert compare.difference(kind, seed) is None


def test_the_recorder_fills_in_what_dosbox_saw(tmp_path):
    ops = [["int", 16, {"ax": 0x0F00}, {"ax": [0, 0xFF00]}], ["read", 0x449, "00"]]
    path = tmp_path / "mine.jsonl"
    path.write_text(json.dumps({"name": "mode", "oracle": ["dosbox-ega"], "ops": ops}))

    assert record.main([str(path)]) == 1
    assert record.main([str(path), "--write"]) == 0

    (case,) = load(path)
    assert (case.ops[0][3], case.ops[1][2]) == ({"ax": (0x5000, 0xFF00)}, b"\x03")


def test_a_frame_records_as_it_is_installed():
    need("Xvfb", "xdotool")

    assert record.main(["--only", "text-frames/forty-columns"]) == 0


def test_the_recorder_refuses_what_the_probe_cannot_do(tmp_path, capsys):
    path = tmp_path / "mine.jsonl"
    path.write_text(json.dumps({"name": "a", "oracle": ["dosbox-ega"], "ops": [["key", "a"]]}))

    assert record.main([str(path)]) == 1
    assert "cannot do this key" in capsys.readouterr().err
