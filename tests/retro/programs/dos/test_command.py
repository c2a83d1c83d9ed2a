"""`retro run`, and the list that puts DOS programs in the menu."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from retro.cli import main
from retro.failure import Failure
from retro.programs import catalogue
from retro.session import recording
from retro.session.replay import replay_unseen
from retro.testing.reading import text_in_cells
from tests.hal.dos.running import build
from tests.retro.serve.callers import MENU, enrol, serving
from tests.support.desktop import picture_in
from tests.support.programs import RETRO, environment, eventually, retro, running

SAMPLE = Path(__file__).with_name("samples") / "version-1.toml"
TAIL = "mov cl, [80h]\nmov ch, 0\nDOS 4000h, 1, cx, 81h\nDOS 3F00h, 0, 9, buffer\nDOS 4C07h"


def test_all_after_the_program_is_its_own_and_its_status_is_passed_on(tmp_path):
    build(tmp_path / "TAIL.COM", TAIL)

    done = retro("run", "--speed", "max", tmp_path / "tail", "--help", "/P", "-x", "--door")

    assert (done.returncode, done.stdout, done.stderr) == (7, " --help /P -x --door", "")


def test_it_starts_in_the_programs_folder_and_reads_standard_input(tmp_path):
    (tmp_path / "long folder").mkdir()
    (tmp_path / "long folder" / "go.bat").write_bytes(b"@cd\n@copy con \\typed >nul\n")

    done = retro("run", "--drive", tmp_path, tmp_path / "long folder" / "go.bat", input="a\nb\n")

    assert done.stdout.startswith("C:\\LONGFO~1\n")
    assert (tmp_path / "TYPED").read_bytes() == b"a\r\nb\r\n"


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ([], 2, "name the program"),
        (["--speed", "fast", "A.COM"], 2, "not a speed"),
        (["--speed", "nan", "A.COM"], 2, "not a speed"),
        (["--door", "--com", "stdio", "A.COM"], 2, "--line"),
        (["--record", "journal", "--door", "A.COM"], 2, "cannot repeat"),
        (["NONE.COM"], 1, "no program"),
        (["NOTES.TXT"], 1, "not a DOS program"),
        (["--drive", "none", "A.COM"], 1, "not a folder"),
        (["--drive", "sub", "A.COM"], 1, "outside drive C:"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, monkeypatch, capsys, words, status, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sub").mkdir()
    for name in ("A.COM", "NOTES.TXT"):
        (tmp_path / name).write_bytes(b"\xc3")

    assert main(["run", *words]) == status
    assert [said in line for line in capsys.readouterr().err.splitlines()] == [True]


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("db 0Fh, 0FFh", "invalid instruction"),
        ("DOS 0800h", "nobody can press"),
        ("mov ax, 13h\nint 10h\npush 0A000h\npop es\nstosb", "VGA"),
    ],
)
def test_a_program_that_cannot_go_on_gets_one_line(tmp_path, code, said):
    done = retro("run", build(tmp_path / "BAD.COM", code))

    assert done.returncode == 1 and [said in line for line in done.stderr.splitlines()] == [True]


def test_without_unicorn_the_install_command_is_named(tmp_path):
    (tmp_path / "unicorn.py").write_text("raise ImportError")
    path = f"{tmp_path}{';' if sys.platform == 'win32' else ':'}{environment()['PYTHONPATH']}"

    done = retro("run", "A.COM", env=environment(PYTHONPATH=path))

    assert done.returncode == 1 and done.stderr.endswith("pip install 'retro-hal[dos]'\n")


@pytest.mark.skipif(sys.platform == "win32", reason="there SIGTERM cannot be handled")
def test_an_endless_loop_with_interrupts_off_obeys_a_signal(tmp_path):
    program = build(tmp_path / "LOOP.COM", 'SEE "going"\ncli\njmp $')
    pipes = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE)
    with running(*RETRO, "run", program, **pipes) as child:
        assert child.stdout.readline() == b"going\r\n"
        child.send_signal(signal.SIGTERM)

        assert (child.wait(30), child.stderr.read()) == (0, b"")


@pytest.fixture
def data(tmp_path):
    (tmp_path / "dos").mkdir()
    build(tmp_path / "dos" / "DOOR.COM")
    shutil.copy(SAMPLE, tmp_path / catalogue.DOS_LIST)
    return tmp_path


def test_a_list_of_version_1_puts_a_door_in_the_menu(data):
    options = "--data", data, "--line", "stdio", "--screen", "ansi", "--user", "Ann"
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)

    with running(*RETRO, *options, "--charset", "cp437", bufsize=0, **pipes) as child:
        seen = b""
        for awaited, keys in ((b"Echo", b"e"), (b">", b"HAL"), (b"IBM", b"Q"), (b"Echo", b"q")):
            while awaited not in seen:
                more = child.stdout.read(4096)
                assert more
                seen += more
            seen = b""
            child.stdin.write(keys)

        assert child.wait(30) == 0
    assert b"\r\nAnn\r\n" in (data / "dos" / "NODE1" / "DOOR.SYS").read_bytes()


@pytest.mark.skipif(sys.platform == "win32", reason="the test server needs a Unix session")
def test_callers_of_serve_get_the_door_and_still_get_the_games_once_it_has_gone(data):
    enrol(data, "Ann")
    with serving(data, "--telnet", "0") as server:
        first = server.call()
        first.log_in("Ann")
        first.send("e")
        first.expect(">", "HAL")
        first.expect("IBM", "Q")
        first.expect(MENU, "q")
        first.expect_cut_off()

        (data / "dos" / "DOOR.COM").unlink()
        server.call().log_in("Ann")

    assert "no program" in (data / "DOS.LOG").read_text()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("version = 1", "version = 2", "upgrade"),
        ("version = 1", "", "no version"),
        ("[[program]]", "", "under a line"),
        ("[[program]]", "[[", "not TOML"),
        ("door = true", "door = 'yes'", "program 1: make door true or false"),
        ("title", "titel", "no setting 'titel'"),
        ("speed = 2", "speed = 0", "not a speed"),
        ("door.com", "none.com", "no program"),
        ("door.com", "~no-such-user/door.com", "no program"),
    ],
)
def test_a_mistake_in_the_list_is_named(data, old, new, said):
    (data / catalogue.DOS_LIST).write_text(SAMPLE.read_text().replace(old, new))

    with pytest.raises(Failure, match=said):
        catalogue.listed_in(data)


def test_what_a_program_in_a_window_prints_is_also_on_standard_output(tmp_path):
    program = build(tmp_path / "HELLO.COM", 'SEE "hello"')

    done = retro("run", "--data", tmp_path, program, env=environment(SDL_VIDEODRIVER="dummy"))

    assert (done.returncode, done.stdout) == (0, "hello\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_the_list_is_read_however_it_was_saved(data, encoding):
    text = re.sub(r"title = .*", "title = 'Café Ñandú'", SAMPLE.read_text())
    (data / catalogue.DOS_LIST).write_text(text, encoding, newline="\r\n")

    assert [program.title for program in catalogue.listed_in(data)] == ["Café Ñandú"]


def test_a_huge_list_is_refused_by_its_limit(data):
    os.truncate(data / catalogue.DOS_LIST, 20 << 20)

    with pytest.raises(Failure, match="limit of 1 MB"):
        catalogue.listed_in(data)


def test_a_tilde_works_without_a_shell_and_the_call_log_names_the_program(tmp_path):
    (tmp_path / "dos").mkdir()
    build(tmp_path / "dos" / "HELLO.COM", 'SEE "hello"')
    env = environment(HOME=str(tmp_path), USERPROFILE=str(tmp_path))
    options = "--drive", "~/dos", "--data", "~/data", "--call-log", "~/data/calls.log"

    assert retro("run", *options, "~/dos/hello", env=env).stdout == "hello\n"
    assert " HELLO.COM - " in (tmp_path / "data" / "calls.log").read_text()


def test_a_crash_keeps_what_was_printed_and_the_screenshot(tmp_path):
    program = build(tmp_path / "BAD.COM", 'SEE "No DATA.DAT"\ndb 0Fh, 0FFh')
    for line in [], ["--line", "stdio", "--screen", "ansi", "--charset", "cp437"]:
        done = retro("run", *line, "--screenshot", tmp_path / f"{len(line)}.png", program)

        assert done.returncode == 1 and "No DATA.DAT" in done.stdout.rpartition("\x1b[2J")[2]
        assert picture_in(tmp_path / f"{len(line)}.png")[:14, :88].any()


def test_an_error_can_be_read_in_the_window_until_a_key(tmp_path, desktop):
    program = build(tmp_path / "BAD.COM", 'SEE "No DATA.DAT"\nDOS 4C03h')
    command = *RETRO, "run", "--data", tmp_path, "--monitor", "sharp", program
    with running(*command, env=desktop.env, stdout=subprocess.PIPE) as child:
        assert child.stdout.readline() == b"No DATA.DAT\r\n"
        window = desktop.window("BAD.COM")
        eventually(lambda: window.native()[:14, :88].any())
        window.press("space")

        assert child.wait(30) == 3


JUMPY = """
    NAMED 3D02h, "SEEN"
    mov bx, ax
    DOS 3F00h, bx, 2, buffer
    DUMP "file", buffer, 1
    DOS 4000h, bx, 2, 100h
again:
    inc si
    mov ah, 1
    int 16h
    jz again
    DOS 0800h
    DOS 2C00h
    SEE "polls and time", si, cx, dx
    dec byte [keys]
    jnz again
    DOS 4C05h
keys: db 3
"""


def test_a_real_time_run_replays_to_the_instruction_and_leaves_the_drive_alone(tmp_path):
    (drive := tmp_path / "c").mkdir()
    (drive / "SEEN").write_bytes(b"AB")
    program, journal = build(drive / "JUMPY.COM", JUMPY), tmp_path / "journal"
    options = "--line", "stdio", "--screen", "ansi", "--charset", "cp437", "--record", journal
    played = retro("run", *options, program, input="abc")
    (drive / "SEEN").write_bytes(b"later")

    machines = []
    with pytest.raises(SystemExit, match="5"):
        replay_unseen(recording.load(journal), inspect=machines.append)

    lines = text_in_cells(machines[0]).splitlines()
    assert played.returncode == 5 and len(lines) == 4 and lines[0] == "file 4241"
    assert all(line in played.stdout for line in lines)
    assert (drive / "SEEN").read_bytes() == b"later"
