"""Sharing modes and record locks, within one node and between two processes."""

import subprocess
import sys
from contextlib import contextmanager

import pytest

from hal.dos.disk.drive import Drive
from hal.dos.disk.files import Files
from hal.dos.errors import DosError
from tests.hal.dos.running import build, run_code
from tests.support.programs import RETRO, running

DENY_ALL, DENY_WRITE, DENY_READ, DENY_NONE = 0x10, 0x20, 0x30, 0x40
MODES = [sharing | access for sharing in (0x10, 0x20, 0x30, 0x40) for access in (0, 1, 2)]
# The table of the MS-DOS reference: for each first mode, which second modes may join it.
TABLE = """
    ... ... ... ...     ... ... ... ...     ... ... ... ...
    ... Y.. ... Y..     ... ... Y.. Y..     ... ... ... Y..
    ... .Y. ... .Y.     ... ... .Y. .Y.     ... ... ... .Y.
    ... YYY ... YYY     ... ... YYY YYY     ... ... ... YYY
"""
LOCK = "mov si, 0\nmov di, {count}\nDOS {call}, bx, 0, {start}\n"


def opening(name, mode):
    return f'NAMED {0x3D00 | mode}, "{name}"\n'


@contextmanager
def holder(folder, code):
    """Another node runs the code, and then waits."""
    build(folder / "HOLD.COM", f'{code}\nSEE "held"\nDOS 0800h')
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with running(*RETRO, "run", folder / "HOLD.COM", **pipes) as child:
        assert child.stdout.readline() == b"held\r\n"
        yield child


@pytest.mark.parametrize("in_another_process", [False, True])
def test_a_second_open_succeeds_only_where_the_table_says_so(tmp_path, in_another_process):
    for mode in MODES:
        (tmp_path / f"F{mode}").touch()
    hold = "".join(opening(f"F{mode}", mode) for mode in MODES)
    attempt = "call try\n".join(opening(f"F{one}", other) for one in MODES for other in MODES)
    code = f"""
        {attempt}
        call try
        DOS 4C00h
try:    mov dl, "."
        jc .show
        mov bx, ax
        DOS 3E00h
        mov dl, "Y"
.show:  jmp print_character
    """
    if in_another_process:
        with holder(tmp_path, hold):
            seen = run_code(tmp_path, code).output
    else:
        seen = run_code(tmp_path, hold + code).output

    assert seen == "".join(TABLE.split())


def test_a_record_lock_holds_between_nodes_and_dies_with_its_node(tmp_path):
    (tmp_path / "DATA").write_bytes(bytes(100))
    start = opening("DATA", DENY_NONE | 2) + "mov bx, ax\n"
    code = start + "".join(
        f"{step}\nTRY ''\n"
        for step in (
            LOCK.format(call="5C00h", start=19, count=5),
            LOCK.format(call="5C00h", start=20, count=5),
            "DOS 3F00h, bx, 10, buffer",
            "DOS 4000h, bx, 1, buffer",
            LOCK.format(call="5C01h", start=10, count=10),
        )
    )
    # The holder opens and closes the file once more, which on Unix would drop a plain lock.
    hold = start + LOCK.format(call="5C00h", start=10, count=10) + start + "DOS 3E00h"
    with holder(tmp_path, hold) as child:
        held = run_code(tmp_path, code).output.split("\n")
        child.kill()
        child.wait()
        freed = run_code(tmp_path, start + LOCK.format(call="5C00h", start=0, count=99) + "TRY ''")

    assert held == [" failed 0021", " ok", " ok", " failed 0005", " failed 0021", ""]
    assert freed.output == " ok\n"


def test_a_denied_file_is_not_emptied_or_deleted_and_the_reason_can_be_asked_for(tmp_path):
    (tmp_path / "DATA").write_text("kept")
    code = "".join(
        f"NAMED {it}, 'DATA'\nTRY ''\nDOS 5900h, 0\nSEE '', ax\n" for it in ("3C00h", "4100h")
    )

    with holder(tmp_path, opening("DATA", DENY_WRITE)):
        assert run_code(tmp_path, code).output.split() == ["failed", "0005", "0020"] * 2

    assert (tmp_path / "DATA").read_text() == "kept"


def test_closing_a_file_frees_it_while_another_handle_stays_open(tmp_path):
    (tmp_path / "DATA").touch()
    files = Files(Drive(tmp_path))
    files.open(("DATA",), DENY_NONE)
    files.open(("DATA",), DENY_WRITE).close()
    code = opening("DATA", DENY_NONE | 2) + "jnc short $ + 4\nint 20h"

    with holder(tmp_path, code) as child:
        assert child.poll() is None
    files.close_all()


HOLDER = """
import sys
from hal.dos.disk.drive import Drive
from hal.dos.disk.files import Files
file = Files(Drive(sys.argv[1])).open(("DATA",), 0x32)
file.shared.lock(file, 10, 10)
print(flush=True)
input()
"""


def test_the_hosts_own_locks_carry_modes_and_records(tmp_path):
    """It needs no assembler, and so also runs on Windows, whose locks are of another kind."""
    (tmp_path / "DATA").write_bytes(bytes(100))
    files, pipes = Files(Drive(tmp_path)), dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    with running(sys.executable, "-c", HOLDER, tmp_path, **pipes) as child:
        assert child.stdout.readline()
        with pytest.raises(DosError, match="sharing violation"):
            files.open(("DATA",), DENY_NONE)
        file = files.open(("DATA",), DENY_NONE | 1)
        assert file.write(bytes(10)) == 10
        with pytest.raises(DosError, match="lock violation"):
            file.shared.lock(file, 19, 5)
    files.close_all()
