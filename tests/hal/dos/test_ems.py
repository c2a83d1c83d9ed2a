"""The parts of LIM 4.0 that DOSBox lacks, against the specification."""

import pytest

from tests.hal.dos.running import run_code

START = """
%macro EMS 1-2 bx
        mov bx, %2
        mov ax, %1
        int 67h
%endmacro
        EMS 4300h, 2
        EMS 4400h, 0
"""
STATUS = "\nmov al, ah\nmov ah, 4Ch\nint 21h\n"
FRAME = 0xD000


def status(folder, code, data=""):
    return run_code(folder, f"{START}\nmov si, data\n{code}{STATUS}data: {data}").status


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("EMS 5200h", 0),
        ("EMS 5201h, 1", 0x91),
        ("EMS 5201h, 2", 0x90),
        ("EMS 5302h", 0x8F),
        ("EMS 5802h", 0x8F),
        ("EMS 5A02h, 1", 0x8F),
        ("EMS 5401h", 0xA1),  # no handle can be found by the empty name
        ("EMS 5301h\nEMS 4300h, 1\nEMS 5301h", 0),  # but many may have it
        ("mov cx, 1\nmov word [si + 2], 0D001h\nEMS 5001h", 0x8B),
        ("mov word [si], 999\nEMS 4E01h", 0xA3),
        ("EMS 5100h, 255\nEMS 5100h, 999\nmov ah, bl", 255),
        ("EMS 5B00h", 0xA4),
        ("EMS 5C00h", 0),
    ],
)
def test_the_status_of_a_call(tmp_path, code, expected):
    assert status(tmp_path, code, "times 16 db 0") == expected


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ((1, 1, 0, 0), (1, 1, 10, 0), 0x92),
        ((0, 0, 0, 0x5000), (0, 0, 10, 0x5000), 0x92),
        ((1, 1, 0, 0), (1, 1, 100, 0), 0),
        ((0, 0, 50, FRAME), (1, 1, 0, 0), 0x94),
        ((0, 0, 100, FRAME), (1, 1, 0, 0), 0),
        ((2, 1, 0, 0), (1, 1, 0, 1), 0x98),
        ((0, 0, 0xFFF0, 0xF000), (1, 1, 0, 1), 0xA2),
        ((1, 1, 0x3FF0, 1), (1, 1, 0, 0), 0x93),
    ],
)
def test_the_status_of_a_move_of_100_bytes(tmp_path, source, target, expected):
    regions = "".join("\ndb {}\ndw {}, {}, {}".format(*it) for it in (source, target))

    assert status(tmp_path, "EMS 5700h", f"dd 100{regions}") == expected


def test_a_call_into_a_page_maps_it_and_then_puts_the_old_one_back(tmp_path):
    code = f"""{START}
        push {FRAME}
        pop es
        mov word [es:0], 1111h
        EMS 4400h, 1
        mov word [es:0], 0CB45h         ; INC BP, RETF
        EMS 4400h, 0
        xor bp, bp
        mov [request + 7], cs
        mov [request + 12], cs
        mov si, request
        EMS 5600h
        SEE "", ax, bp, word [es:0]
        mov word [request], landed
        mov [request + 2], cs
        EMS 5500h
        DOS 4C01h
request: dw 0, {FRAME}
        db 1
        dw new, 0
        db 1
        dw old, 0
new:    dw 1, 0
old:    dw 0, 0
landed: SEE "", word [es:0]
    """
    assert run_code(tmp_path, code).output.split() == ["0000", "0001", "1111", "CB45"]
