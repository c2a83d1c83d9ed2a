"""SHARE's rules, within one node and between two. The values are from the source of MS-DOS 4."""

import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from hal.dos.disk.drive import Drive
from hal.dos.disk.files import Files
from hal.dos.disk.sharing import hold_alone, hold_shared
from hal.dos.errors import DosError, Error
from tests.hal.dos.running import build, run_batch, run_code
from tests.support.programs import running

COMPATIBLE, DENY_ALL, DENY_WRITE, DENY_READ, DENY_NONE = range(0, 0x50, 0x10)
MODES = [sharing | access for sharing in range(0, 0x50, 0x10) for access in (0, 1, 2)]
# For each first mode, what a second open meets: Y it succeeds, N it fails, C a critical error.
TABLE = """
    YYY NNN NNN NNN NNN     YYY NNN NNN NNN NNN     YYY NNN NNN NNN NNN
    CCC NNN NNN NNN NNN     CCC NNN NNN NNN NNN     CCC NNN NNN NNN NNN
    CCC NNN YNN NNN YNN     CCC NNN NNN YNN YNN     CCC NNN NNN NNN YNN
    CCC NNN NYN NNN NYN     CCC NNN NNN NYN NYN     CCC NNN NNN NNN NYN
    CCC NNN YYY NNN YYY     CCC NNN NNN YYY YYY     CCC NNN NNN NNN YYY
"""
DATA = ("DATA",)
PRELUDE = """
from hal.dos.disk.drive import Drive
from hal.dos.disk.files import Files
files = Files(Drive(folder))
DATA = ("DATA",)
"""


@pytest.fixture(params=["another process", "this process"])
def other_node(request, tmp_path):
    """It runs some Python with `files`, and keeps what that has opened."""

    @contextmanager
    def holding(code):
        code = f"folder = {str(tmp_path)!r}\n{PRELUDE}\n{code}\n"
        if request.param == "this process":
            exec(code, names := {})
            yield
            names["files"].close_all()
            return
        pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
        with running(sys.executable, "-c", f"{code}print(flush=True)\ninput()", **pipes) as child:
            assert child.stdout.readline()
            yield
            child.kill()
            child.wait()

    return holding


@pytest.fixture
def files(tmp_path):
    (tmp_path / "DATA").write_bytes(bytes(100))
    files = Files(Drive(tmp_path))
    yield files
    files.close_all()


def outcome(action, *arguments):
    try:
        result = action(*arguments)
    except DosError as error:
        assert error.code in (Error.SHARING_VIOLATION, Error.LOCK_VIOLATION)
        return "C" if getattr(error, "is_critical", False) else "N"
    getattr(result, "close", str)()
    return "Y"


def test_a_second_open_succeeds_only_where_the_table_says_so(tmp_path, files, other_node):
    for mode in MODES:
        (tmp_path / f"F{mode}").touch()

    with other_node(f"for mode in {MODES}: files.open((f'F{{mode}}',), mode)"):
        seen = [outcome(files.open, (f"F{one}",), other) for one in MODES for other in MODES]

    assert "".join(seen) == "".join(TABLE.split())


def test_compatibility_mode_on_a_read_only_file_denies_only_writing(tmp_path, files, other_node):
    (tmp_path / "DATA").chmod(0o444)

    with other_node("files.open(DATA)"):
        seen = [outcome(files.open, DATA, mode) for mode in MODES[::3]]
        assert outcome(files.set_attributes, DATA, 0) == "C"

    assert "".join(seen) == "YNYNY"


@pytest.mark.parametrize("mode", [COMPATIBLE, DENY_NONE | 2])
def test_an_open_file_is_not_deleted_renamed_or_given_attributes(files, other_node, mode):
    with other_node(f"files.open(DATA, {mode})"):
        assert outcome(files.delete, DATA) == "C"
        assert outcome(files.rename, DATA, ("NEW",)) == "C"
        assert outcome(files.set_attributes, DATA, 1) == "C"

    assert outcome(files.delete, DATA) == "Y"


def test_a_file_open_in_a_sharing_mode_is_not_emptied_but_can_be_run(tmp_path, files, other_node):
    with other_node(f"files.open(DATA, {DENY_NONE})"):
        assert outcome(files.create, DATA) == "C"
        assert files.contents(DATA, 999) == bytes(100)


def test_a_record_lock_stops_others_until_its_node_ends(files, other_node):
    # The second open and close would, on Unix, drop a plain lock.
    hold = "f = files.open(DATA, 0x42); f.lock(10, 10); f.lock(100, 50)\n"
    hold += "files.open(DATA, 0x40).close()"
    file = files.open(DATA, DENY_NONE | 2)

    with other_node(hold):
        assert [outcome(file.lock, start, 5) for start in (19, 20)] == ["N", "Y"]
        file.position = 20
        assert len(file.read(5)) == 5  # its own lock is no obstacle
        file.position = 0
        assert len(file.read(10)) == 10
        assert [outcome(file.read, 1), outcome(file.write, b"x")] == ["N", "N"]
        assert outcome(file.unlock, 10, 10) == "N"
        file.position = 25
        assert len(file.read(512)) == 75  # it is cut to the file's end before locks count
        assert outcome(file.write, b"x") == "N"
        file.position = 25
        assert outcome(file.write, b"") == "N"

    assert outcome(file.lock, 0, 20) == "Y"


def test_a_lock_is_refused_if_it_is_empty_wraps_round_or_overlaps_ones_own(files):
    file = files.open(DATA, DENY_NONE)
    ranges = [(5, 0), (0xFFFFFFFF, 2), (0xFFFFFFFF, 1), (0, 9), (0, 9)]

    assert "".join(outcome(file.lock, *it) for it in ranges) == "NNYYN"


def test_closing_one_open_frees_what_only_it_denied(files, other_node):
    with other_node("files.open(DATA, 0x40); files.open(DATA, 0x20).close()"):
        assert outcome(files.open, DATA, DENY_NONE | 2) == "Y"


def test_a_clash_is_tried_three_times_and_ends_well_if_the_other_has_gone(tmp_path, files):
    held, pauses = Files(Drive(tmp_path)).open(DATA, DENY_ALL), []
    files.caller.wait = pauses.append
    assert (outcome(files.open, DATA, DENY_NONE), len(pauses)) == ("N", 3)

    files.caller.wait = lambda seconds: held.close()
    assert outcome(files.open, DATA, DENY_NONE) == "Y"


@pytest.mark.parametrize("first", [COMPATIBLE, DENY_NONE])
def test_a_door_reads_beside_any_other_reader_as_in_dos_7(files, other_node, first):
    files.caller.is_door = True
    modes = [COMPATIBLE, DENY_WRITE, DENY_NONE, DENY_READ, DENY_ALL]

    with other_node(f"files.open(DATA, {first})"):
        seen = "".join(outcome(files.open, DATA, mode) for mode in modes)
        mixed_writer = outcome(files.open, DATA, (DENY_NONE - first) | 2)

    assert (seen, mixed_writer) == ("YYYNN", "N" if first == COMPATIBLE else "C")


def test_a_door_waits_five_seconds_for_another_node_before_a_critical_error(files, other_node):
    pauses = []
    files.caller.is_door, files.caller.wait = True, pauses.append

    def seconds(action, *arguments):
        pauses.clear()
        return outcome(action, *arguments), round(sum(pauses))

    with other_node("files.open(DATA, 0x40)"):
        assert seconds(files.delete, DATA) == ("C", 5)
        assert seconds(files.open, DATA, DENY_ALL) == ("N", 0)
    files.open(DATA, DENY_NONE)
    assert seconds(files.delete, DATA) == ("C", 0)


def test_a_host_file_is_held_by_one_alone_or_by_many(tmp_path):
    with closing(hold_shared(tmp_path / "A")), closing(hold_shared(tmp_path / "A")):
        assert hold_alone(tmp_path / "A") is None
    with closing(hold_alone(tmp_path / "A")):
        assert (hold_alone(tmp_path / "A"), hold_shared(tmp_path / "A")) == (None, None)


COUNTING = """
from hal.dos.errors import DosError
done = 0
while done < 50:
    try:  # a file's name is the lock, which only one node can take at a time
        files.create((name,)).close()
        files.rename((name,), ("TURN",))
    except DosError:
        continue
    file = files.open(DATA, 0x42)
    count = int(file.read(9))
    file.position = 0
    file.write(b"%9d" % (count + 1))
    file.close()
    files.delete(("TURN",))
    done += 1
"""


def test_threads_and_processes_that_take_turns_by_renaming_lose_no_update(tmp_path):
    (tmp_path / "DATA").write_text("0")

    def node(name):
        code = f"folder, name = {str(tmp_path)!r}, {name!r}\n{PRELUDE}{COUNTING}"
        if name[0] == "T":
            return exec(code, {})
        return subprocess.run([sys.executable, "-c", code], check=True, timeout=100)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(node, ["T1", "T2", "P1", "P2"]))

    assert int((tmp_path / "DATA").read_text()) == 200


@pytest.mark.posix("permissions")
def test_what_a_program_makes_on_a_groups_drive_is_the_groups_to_change(tmp_path):
    tmp_path.chmod(0o775)
    before = os.umask(0o022)
    try:
        run_batch(tmp_path, "md d\necho a>d\\a")
        run_code(tmp_path, 'NAMED 3C00h, "B", 1\nmov bx, ax\nDOS 3E00h\nNAMED 4301h, "B"')
    finally:
        os.umask(before)

    modes = [stat.S_IMODE((tmp_path / name).stat().st_mode) for name in ("D", "D/A", "B")]
    assert modes == [0o775, 0o664, 0o664]


def handling(handler, code):
    """DATA is open in a sharing mode, by the handle in [first]."""
    return f"""
        jmp main
first:  dw 0
handler:
        {handler}
main:   DOS 2524h, 0, 0, handler
        NAMED 3D42h, "DATA"
        mov [first], ax
        {code}
    """


def test_the_handler_learns_the_cause_and_failing_gives_access_denied(tmp_path, files):
    handler = 'SEE "asked", ax, di\nDOS 5900h, 0\nSEE "cause", ax\nmov al, 3\niret'
    code = 'NAMED 4100h, "DATA"\nTRY "delete"\nDOS 5900h, 0\nSEE "cause", ax'

    assert run_code(tmp_path, handling(handler, code)).output.splitlines() == [
        *("asked 1C02 000C", "cause 0020", "delete failed 0005", "cause 0053")
    ]


def test_without_a_handler_the_call_fails_and_keeps_its_cause(tmp_path, files):
    code = 'NAMED 3D42h, "DATA"\nNAMED 3C00h, "DATA"\nTRY ""\nDOS 5900h, 0\nSEE "", ax'

    assert run_code(tmp_path, code).output.split() == ["failed", "0005", "0020"]


@pytest.mark.parametrize(
    ("handler", "output"),
    [
        ("DOS 3E00h, [cs:first]\nmov al, 1\niret", " ok\n"),
        ("mov al, 0\niret", " failed 0005\n"),
        ("mov al, 2\niret", ""),
        # As Turbo Pascal's does, it goes straight back to the program with a code of its own.
        (
            "add sp, 8\npop bx\npop cx\npop dx\npop si\npop di\npop bp\npop ds\npop es\n"
            "mov ax, 162\nstc\nretf 2",
            " failed 00A2\n",
        ),
    ],
    ids=["retry", "ignore", "abort", "no return"],
)
def test_the_handlers_answer_is_obeyed(tmp_path, files, handler, output):
    code = 'NAMED 3D00h, "DATA"\nTRY ""'

    assert run_code(tmp_path, handling(handler, code)).output == output


def test_an_fcb_gets_the_critical_error_and_an_extended_open_can_decline_it(tmp_path, files):
    code = """
        TEXT dx, 0, "DATA       ", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
        DOS 0F00h
        SEE "FCB", ax
        TEXT si, "DATA"
        DOS 6C00h, 2002h, 0, 1
        TRY "6Ch"
    """
    done = run_code(tmp_path, handling('SEE "asked"\nmov al, 3\niret', code))

    assert done.output.splitlines() == ["asked", "FCB 0FFF", "6Ch failed 0005"]


def test_deleting_ones_own_file_in_compatibility_mode_closes_it(tmp_path, files):
    code = 'NAMED 3D02h, "DATA"\nmov si, ax\nNAMED 4100h, "DATA"\nTRY ""\nDOS 4000h, si, 1\nTRY ""'

    assert run_code(tmp_path, code).output.split() == ["ok", "failed", "0006"]


def test_a_child_that_inherits_a_handle_does_not_inherit_its_locks(tmp_path, files):
    build(tmp_path / "KID.COM", 'DOS 3F00h, 5, 1, buffer\nTRY "child"')
    code = """
        SHRINK
        NAMED 3D42h, "DATA"
        xor si, si
        mov di, 10
        DOS 5C00h, 5, 0, 0
        TEXT si, 9, "KID.COM  ", 13
        int 2Eh
        DOS 3F00h, 5, 1, buffer
        TRY "parent"
    """
    assert run_code(tmp_path, code).output == "child failed 0005\nparent ok\n"
