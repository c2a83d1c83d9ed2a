"""Batch files, by the MS-DOS 5 user's guide. Some are also compared with DOSBox."""

import pytest

from hal.dos.errors import CannotRun
from tests.hal.dos.running import build, run_batch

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
        ("rem a > b | c\n:: d > e\ndir /b", "TEST.BAT"),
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
