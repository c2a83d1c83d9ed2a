"""`retro run`, and the list that puts DOS programs in the menu."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from retro.cli import main
from retro.failure import Failure
from retro.programs import catalogue
from tests.hal.dos.running import build
from tests.retro.serve.callers import MENU, enrol, serving
from tests.support.programs import RETRO, environment, retro, running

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
