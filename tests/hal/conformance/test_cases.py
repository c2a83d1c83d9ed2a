import pytest

from hal.conformance import dos_cases
from hal.conformance.report import DEVICES, device
from hal.conformance.runner import first_mismatch
from hal.conformance.vectors import installed_files, load, parse

CASES = [case for path in installed_files() for case in load(path)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_hardware_matches(case):
    assert first_mismatch(case) is None


def test_every_case_has_a_name_of_its_own_and_an_authority():
    assert len({case.name for case in CASES}) == len(CASES)
    assert all(case.oracle for case in CASES)


def test_every_device_has_cases():
    assert set(map(device, CASES + dos_cases.installed())) == set(DEVICES)


@pytest.mark.parametrize(
    ("number", "register", "functions"),
    [
        (0x10, "ah", [*range(0x14)]),
        (0x14, "ah", [*range(0x1C), 0x7E, 0x7F]),
        (0x16, "ah", [0x00, 0x01, 0x02, 0x10, 0x11, 0x12]),
        (0x1A, "ah", [0x00, 0x01, 0x02, 0x04]),
        (0x33, "ax", [*range(0x0D), 0x0F, 0x10, 0x1A, 0x1B, 0x1D, 0x1E, 0x21, 0x24]),
    ],
)
def test_every_function_is_called(number, register, functions):
    ops = [op[2] if op[0] == "ends" else op for case in CASES for op in case.ops]
    calls = [op[2] for op in ops if op[:2] == ("int", number)]
    called = {call.get("ah", call.get("ax", 0) >> 8 * (register == "ah")) for call in calls}

    assert called >= set(functions)


@pytest.mark.parametrize(
    "op",
    [
        ["in", "300h", 0, 1],
        ["read", "B8000h", "2008"],
        ["int", "10h", {"ah": 15}, {"al": 4}],
        ["int", "16h", {"ah": 1}, {"zero": 0}],
        ["int", "16h", {"ah": 0}, {}],
        ["called", [{}]],
        ["pixels", 20, 20, "ffffff"],
        ["pixels", 0, 999, "000000"],
        ["pitch", 440],
        ["far-read", "00"],
        ["far-sees", "dcd", 1],
        ["ends", "Hangup", ["wait", 0]],
        ["ends", "Hangup", ["int", "14h", {"ah": "17h"}, {}]],
        ["int", "14h", {"ah": "17h"}, {}],
    ],
    ids=str,
)
def test_every_kind_of_op_can_fail(op):
    assert first_mismatch(parse({"name": "wrong", "ops": [op]})).startswith(f"op 0, {op[0]}: ")


def test_a_wrong_frame_fails():
    frame = {"shape": [350, 640, 3], "rgb_sha256": "00" * 32}

    assert "last frame" in first_mismatch(parse({"name": "wrong", "ops": [["wait", 0]], **frame}))
