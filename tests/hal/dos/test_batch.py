"""Batch files, by the MS-DOS 5 user's guide. Some are also compared with DOSBox."""

from datetime import datetime

import pytest

from hal.dos.errors import CannotRun
from tests.hal.dos.running import build, run, run_batch

CAPITALS = """
more:   DOS 3F00h, 0, 1, buffer
        test ax, ax
        jz done
        DOS 6521h, 0, 1, buffer
        DOS 4000h, 1, 1, buffer
        jmp more
done:
"""


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ("echo %1-%2-%3 100%%", "one-two- 100%"),
        ("echo.\necho  two spaces\necho", "\n two spaces\nECHO is off"),
        ("for %%f in (a b,c) do echo %%f!", "a!\nb!\nc!"),
        ("for %%f in (*.bat) do echo %%f", "TEST.BAT"),
        ("goto LongLabel1\necho no\n:longlabel2 remark\necho yes", "yes"),
        ("goto nowhere\necho no", "Label not found"),
        ("set A=1\nset a=%a%2\nset b=\necho %A%", "12"),
        ('if "%1"=="one" if not "%2" == "" echo both', "both"),
        (
            "md d\nif exist d\\nul echo folder\nif exist d echo file\nif exist e\\nul echo e",
            "folder",
        ),
        ("rem a > b\n:: d > e\nrem | echo c\ndir /b", "c\nB\nTEST.BAT"),
        ('if not "Ann Lee"=="" echo named\nif not not a==a echo twice', "named\ntwice"),
        ("if a==a;echo yes\nif a,b==a echo first word", "yes\nfirst word"),
        ("if errorlevel 256 echo a byte\nif errorlevel==1 echo no", "a byte"),
        ("lh /L:1,4096;2 /S echo high\nloadhigh/l:0 echo too", "high\ntoo"),
        ("verify on\nverify\nbreak\nchcp", "VERIFY is on\nBREAK is off\nActive code page: 437"),
        ("truename a\\..\\b.c", "\nC:\\B.C"),
        (
            "date 3/17/94\necho.|date",
            "Current date is Thu 03-17-1994\nEnter new date (mm-dd-yy): \r",
        ),
        ("echo.|date 2-30-94", "\nInvalid date\nEnter new date (mm-dd-yy): \r"),
        ("echo a>1\necho b>2\necho ny|del ?. /p>nul\ndir /b *.", "1"),
        ("md d\ncd\\d\ncd\ncd..\nrd d\ncd d", "C:\\D\nInvalid directory"),
        ("echo a>1\necho b>2\ncopy 1+2 3>nul\ncopy 3+1>nul\ntype 3", "a\nb\na"),
        ("echo a>1.a\ncopy 1.a *.b>nul\nren *.b *.c\ndel *.a\ndir 1.* /b", "1.C"),
        (
            "echo a>1\ncopy 1 1\ntype 1",
            "File cannot be copied onto itself\n        0 file(s) copied\na",
        ),
        ("echo a>1\ntype 1>>1\ntype 1", "a\na"),
        ("echo echo added>>test.bat", "added"),
        ("command /c set A=inner\necho [%A%]\n%COMSPEC% /Cecho inner", "[]\ninner"),
        ("d:\nc:\nnothing", "Invalid drive specification\nBad command or file name"),
        ("echo a |\necho a >\nif\nfor x", "Syntax error\n" * 3 + "Syntax error"),
        ("echo on\necho a\n@echo b", "\nC:\\>echo a\na\nb"),
        ("echo a>c:\\\\1\ntype \\\\1", "a"),
        ("md d\ndir /b d\necho end", "end"),
        ("echo a\nexit\necho b", "a"),
        ("echo a\n\x1aecho b", "a"),
    ],
)
def test_a_batch_file_says_what_command_com_would(tmp_path, text, output):
    assert run_batch(tmp_path, f"{text}\n", "one", "two").output == f"{output}\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp437"])
def test_a_batch_file_runs_as_notepad_saves_it(tmp_path, encoding):
    text = "@echo off\r\ngoto on\r\necho no\r\n:on\r\necho café"
    (tmp_path / "A.BAT").write_bytes(text.encode(encoding))

    assert run(tmp_path / "A.BAT").output == "café\n"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("copy a c", b"a\x1aA"),
        ("copy a /a c /b", b"a"),
        ("copy b c /a", b"b\x1a"),
        ("copy a+b c", b"ab\x1a"),
        ("copy /b a + b c", b"a\x1aAb"),
        ("copy a+b c /b", b"a\x1aAb"),
        ("copy a /a + a /b c", b"aa\x1aA"),
        ("copy a c\ncopy c+b", b"ab\x1a"),
        ("copy a c\ncopy /b c+,,", b"a\x1aA"),
        ("copy a c.1\ncopy b c.2\ncopy b d.1\ncopy /b *.1+*.2 *.", b"a\x1aAb"),
    ],
)
def test_copy_minds_the_end_of_file_mark_where_it_is_told_to(tmp_path, line, expected):
    (tmp_path / "A").write_bytes(b"a\x1aA")
    (tmp_path / "B").write_bytes(b"b")

    run_batch(tmp_path, line)

    assert (tmp_path / "C").read_bytes() == expected


def test_a_copy_keeps_its_date_and_a_touched_file_gets_todays(tmp_path):
    run_batch(tmp_path, "echo a>a\necho b>b\ndate 3-17-94\ncopy a c\ncopy /b b +,,")

    years = [datetime.fromtimestamp((tmp_path / name).stat().st_mtime).year for name in "ABC"]
    assert years == [1991, 1994, 1991]


@pytest.mark.parametrize(
    ("switches", "expected"),
    [
        ("", "A.TXT B.DAT SUB"),
        ("/ad", "SUB"),
        ("/a:-d /l", "a.txt b.dat"),
        ("/o", "SUB A.TXT B.DAT"),
        ("/o:-s", "B.DAT A.TXT SUB"),
        ("/oe", "SUB B.DAT A.TXT"),
        ("/o-n /-o", "A.TXT B.DAT SUB"),
        (".txt /s", r"C:\D\A.TXT C:\D\SUB\C.TXT"),
        ("*.", "SUB"),
        ("/ah", "File not found"),
        ("/x", "Invalid switch - /X"),
    ],
)
def test_dir_chooses_and_orders_by_its_switches(tmp_path, switches, expected):
    (tmp_path / "D" / "SUB").mkdir(parents=True)
    for size, name in enumerate(["A.TXT", "B.DAT", "SUB/C.TXT"], 1):
        (tmp_path / "D" / name).write_bytes(bytes(size))

    done = run_batch(tmp_path, f"cd d\nset dircmd=/b\ndir {switches}")

    assert done.output.split() == expected.split()


def test_dir_has_the_columns_that_programs_cut_up(tmp_path):
    done = run_batch(tmp_path, "time 1:05p\nmd d\necho abc>d\\a.txt\ndir d\\a\ndir d /w")

    lines = done.output.splitlines()
    assert lines[3:7] == [
        " Directory of C:\\D",
        "",
        "A        TXT         5 09-16-91   1:05p",
        "        1 file(s)          5 bytes",
    ]
    assert lines[-3] == "[.]             [..]            A.TXT"


def test_int_2eh_runs_a_line_that_changes_the_master_environment(tmp_path):
    build(tmp_path / "SETS.COM", 'SHRINK\nTEXT si, 9, "SET A=one", 13\nint 2Eh\nSEE "back", ax')

    assert run_batch(tmp_path, "sets\necho %A%").output == "back 0000\none\n"


def test_another_batch_file_returns_only_if_it_was_called(tmp_path):
    (tmp_path / "other.bat").write_bytes(b"echo %0 %1\n")

    done = run_batch(tmp_path, "call other 1\ncommand /c other 2\nother 3\necho never")

    assert [it for it in done.output.splitlines() if it[:5] == "other"] == [
        f"other {n}" for n in (1, 2, 3)
    ]
    assert "never" not in done.output


def test_pipes_and_input_reach_a_program_that_is_found_on_the_path(tmp_path):
    (tmp_path / "bin").mkdir()
    build(tmp_path / "bin" / "up.com", CAPITALS)

    done = run_batch(
        tmp_path, "path c:\\none;c:\\bin\\\necho one|up|up\necho two>a\nup<a>b\ntype b"
    )

    assert done.output == "ONE\nTWO\n"


def test_the_status_is_the_last_programs_and_a_bad_program_does_not_end_the_batch(tmp_path):
    build(tmp_path / "SEVEN.COM", "DOS 4C07h")
    (tmp_path / "BAD.EXE").write_bytes(b"MZ")

    done = run_batch(tmp_path, "seven\nbad\necho on we go")

    assert (done.status, done.output) == (7, "Error in EXE file\non we go\n")
    assert "cannot run BAD.EXE" in done.log[0]


def test_pause_waits_for_a_key_and_ctrl_c_ends_the_batch(tmp_path):
    done = run_batch(tmp_path, "pause\necho a\n:again\ngoto again", keys=["x", "ctrl+c"])

    assert done.output.startswith("Press any key")


@pytest.mark.parametrize("line", ["call test", "command /c test"])
def test_a_batch_file_that_runs_itself_is_stopped(tmp_path, line):
    with pytest.raises(CannotRun, match="one inside another"):
        run_batch(tmp_path, line)


def test_a_batch_file_that_loops_for_ever_lets_the_hosts_end_it(tmp_path):
    with pytest.raises(AssertionError, match="has not ended"):
        run_batch(tmp_path, ":again\ngoto again", seconds=0.2)
