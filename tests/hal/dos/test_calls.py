"""What DOSBox cannot witness, or gets wrong. The values are from the MS-DOS 5 reference."""

import os
from datetime import datetime

import pytest

from hal import Machine
from hal.clock import VirtualClock
from hal.dos.errors import CannotRun
from tests.hal.dos.running import build, run, run_code

LINE = """
        mov byte [buffer], 5
        DOS 0A00h, 0, 0, buffer
        DUMP {10, "line"}, buffer, 3
"""


def test_the_line_editor_rubs_out_and_refuses_what_does_not_fit(tmp_path):
    done = run_code(tmp_path, LINE, keys=["a", "x", "backspace", "b", "c", "d", "e", "enter"])

    assert done.output == "ax\b \bbcd\a\nline 0405 6261 6463\n"


def test_a_function_key_is_a_zero_and_then_its_scan_code(tmp_path):
    done = run_code(tmp_path, 'DOS 0800h\nSEE "", ax\n' * 2, keys=["f1"])

    assert done.output.split() == ["0800", "083B"]


def test_the_console_obeys_ansi_sequences_and_answers_where_the_cursor_is(tmp_path):
    code = """
        TEXT dx, 27, "[5;10H", 27, "[1;31mX", 27, "[6n$"
        DOS 0900h
        DOS 0800h
%rep 7
        DOS 0100h
%endrep
    """
    done = run_code(tmp_path, code)

    assert done.pc.read(0xB8000 + 2 * (4 * 80 + 9), 2) == b"X\x0c"
    assert done.output.endswith("[6n[5;11R\r")


@pytest.mark.parametrize(
    ("handler", "ending"),
    [("iret", "read 0878\n"), ("clc\nretf", "read 0878\n"), ("stc\nretf", ""), (None, "")],
)
def test_ctrl_c_ends_a_program_unless_its_handler_says_otherwise(tmp_path, handler, ending):
    hook = f"jmp hook\nhandler: {handler}\nhook: DOS 2523h, 0, 0, handler" if handler else ""

    done = run_code(tmp_path, f'{hook}\nDOS 0800h\nSEE "read", ax', keys=["ctrl+c", "x"])

    assert done.output == f"^C\n{ending}"


def test_ctrl_c_ends_a_program_that_only_writes_to_a_handle(tmp_path):
    code = 'again: TEXT dx, "x"\nDOS 4000h, 1, 1\njmp again'

    assert run_code(tmp_path, code, keys=["ctrl+c"], seconds=1).output.endswith("^C\n")


def test_setting_the_date_and_time_changes_only_what_dos_tells(tmp_path):
    code = """
        DOS 2A00h
        SEE "today", ax, cx, dx
        DOS 2B00h, 0, 1991, 021Eh
        SEE "30 February", ax
        DOS 2B00h, 0, 1999, 0C1Fh
        DOS 2D00h, 0, 173Bh, 3B00h
        mov ah, 86h
        mov cx, 20h
        int 15h
        DOS 2A00h
        SEE "after midnight", ax, cx, dx
        DOS 2C00h
        SEE "time", cx
    """
    pc = Machine(clock=VirtualClock(datetime(1991, 9, 16, 12)))

    assert run_code(tmp_path, code, pc=pc).output.splitlines() == [
        "today 2A01 07C7 0910",
        "30 February 2BFF",
        "after midnight 2A06 07D0 0101",
        "time 0000",
    ]


def test_a_file_keeps_the_time_that_it_is_given(tmp_path):
    run_code(tmp_path, 'NAMED 3C00h, "A"\nmov bx, ax\nDOS 5701h, bx, 6000h, 1730h')

    assert datetime.fromtimestamp((tmp_path / "A").stat().st_mtime) == datetime(1991, 9, 16, 12)


@pytest.mark.skipif(os.utime not in os.supports_fd, reason="Windows renames no open file")
def test_a_file_that_is_renamed_while_open_keeps_the_time_that_it_was_given(tmp_path):
    code = 'NAMED 3C00h, "A"\nmov bx, ax\nDOS 5701h, bx, 6000h, 1730h\n'

    run_code(tmp_path, code + 'TEXT di, "B"\nNAMED 5600h, "A"')

    assert datetime.fromtimestamp((tmp_path / "B").stat().st_mtime) == datetime(1991, 9, 16, 12)


def test_a_read_only_file_is_neither_written_nor_deleted(tmp_path):
    (tmp_path / "A").write_text("kept")
    calls = ("3D01h", "3C00h", "4100h", "3D03h")
    code = 'NAMED 4301h, "A", 1\n' + "".join(f'NAMED {it}, "A"\nTRY ""\n' for it in calls)

    assert run_code(tmp_path, code).output.split()[1::2] == ["0005", "0005", "0005", "000C"]
    assert (tmp_path / "A").read_text() == "kept"


def test_more_handles_can_be_asked_for_but_open_files_are_bounded(tmp_path):
    code = """
        SHRINK
        DOS 6700h, 1000
        xor si, si
more:   NAMED 3D00h, "TEST.COM"
        inc si
        jnc more
        SEE "", si, ax
    """
    count, error = (int(word, 16) for word in run_code(tmp_path, code).output.split())

    assert 100 < count < 256 and error == 4


def test_an_unknown_call_returns_zero_and_is_logged_once(tmp_path):
    done = run_code(tmp_path, 'DOS 7EFFh\nSEE "", ax\n' * 2 + "int 0E5h\n" * 2)

    assert done.output.split() == ["7E00", "7E00"]
    assert done.log == [
        "TEST.COM called INT 21h function 7Eh, which this DOS lacks",
        "TEST.COM called INT E5h, which nothing serves",
    ]


def test_a_trace_names_the_file_and_the_error(tmp_path):
    lines = []
    run_code(tmp_path, 'NAMED 3D00h, "NONE.CFG"', trace=lines.append)

    assert lines[0].endswith("open NONE.CFG") and "error 02h" in lines[1]


@pytest.mark.parametrize("size", [0, 2, 27, 32])
def test_a_cut_off_exe_is_refused(tmp_path, size):
    program = build(tmp_path / "RELOCATE.EXE")
    os.truncate(program, size)

    with pytest.raises(CannotRun, match=r"cannot run RELOCATE\.EXE: .*; unpack it again"):
        run(program)
