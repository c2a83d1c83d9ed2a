"""What DOSBox cannot witness, or gets wrong. The values are from the MS-DOS 5 reference."""

import os
from datetime import date, datetime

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


def test_dos_7s_access_mode_writes_as_lordcfg_expects_but_not_to_a_read_only_file(tmp_path):
    (tmp_path / "A").write_text("old")
    write = 'NAMED 3D44h, "A"\nmov bx, ax\nTEXT dx, "new"\nDOS 4000h, bx, 3\nTRY ""\nDOS 3E00h\n'

    done = run_code(tmp_path, write + 'NAMED 4301h, "A", 1\n' + write)

    assert (done.output.split(), (tmp_path / "A").read_text()) == (["ok", "failed", "0005"], "new")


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


def test_a_call_that_dos_5_has_and_we_lack_is_logged_once(tmp_path):
    done = run_code(tmp_path, "DOS 5300h\nint 0E5h\n" * 2)

    assert done.log == [
        "TEST.COM called INT 21h function 53h, which this DOS lacks",
        "TEST.COM called INT E5h, which nothing serves",
    ]


def test_looking_for_netware_long_names_or_dr_dos_fails_as_in_dos_5_and_is_not_logged(tmp_path):
    probes = "".join(f"DOS {ax}\nSEE '', ax\n" for ax in ("0DC01h", "0E401h", "714Eh", "4452h"))

    done = run_code(tmp_path, probes)

    assert (done.output.split(), done.log) == (["DC00", "E400", "7100", "0001"], [])


def test_a_written_file_is_dated_by_dos_unless_it_is_given_a_time_after_its_last_write(tmp_path):
    code = """
        DOS 2B00h, 0, 1994, 0311h
        NAMED 3C00h, "A"
        mov bx, ax
        DOS 5701h, bx, 6000h, 1730h
        DOS 4000h, bx, 1
        DOS 5700h
        SEE "open", dx
        DOS 3E00h
        NAMED 3900h, "D"
    """
    assert run_code(tmp_path, code).output == "open 1C71\n"
    for name in "AD":
        assert date.fromtimestamp((tmp_path / name).stat().st_mtime) == date(1994, 3, 17)


def test_an_fcb_gives_its_size_to_the_file_that_it_closes(tmp_path):
    code = """
        TEXT si, 0, "A          ", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
        DOS 1600h, 0, 0, si
        DOS 1500h
        mov word [si + 10h], 100
        DOS 1000h
    """
    run_code(tmp_path, code)

    assert (tmp_path / "A").stat().st_size == 100


def test_dos_tables_lead_to_the_devices_the_current_folder_and_open_files(tmp_path):
    code = """
        NAMED 3900h, "D"
        NAMED 3B00h, "D"
        DOS 5200h
        NAMED 3C00h, "A.B"
        push bx
        mov bx, ax
        DOS 4000h, bx, 7
        pop bx
        lds si, [es:bx + 4]
        add si, 6 + 3 * 3Bh
        SEE "file", word [si], word [si + 11h], word [si + 15h], word [si + 20h], word [si + 28h]
        lds si, [es:bx + 16h]
        SEE "folder", word [si + 2 * 58h], word [si + 2 * 58h + 2]
        lds si, [es:bx + 22h]
        xor cx, cx
more:   inc cx
        lds si, [si]
        cmp si, -1
        jne more
        lds si, [es:bx + 0Ch]
        SEE "devices", cx, word [si + 0Ah]
    """
    assert run_code(tmp_path, code).output.splitlines() == [
        "file 0001 0007 0007 2041 2042",
        "folder 3A43 445C",
        "devices 000D 4F43",
    ]


def test_the_disk_bios_remembers_its_last_status(tmp_path):
    calls = (("0201h", "80h"), ("0100h", "80h"), ("0100h", "0"), ("0", "80h"), ("0100h", "80h"))
    code = "".join(f"mov ax, {ax}\nmov dx, {dx}\nint 13h\nSEE '', ax\n" for ax, dx in calls)

    assert [it[:2] for it in run_code(tmp_path, code).output.split()] == [
        "80",
        "80",
        "00",
        "00",
        "00",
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
