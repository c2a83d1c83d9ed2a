"""Nothing that a program names lies outside drive C:."""

import os
import sys

import pytest

from tests.hal.dos.running import run_batch, run_code

LINKS = pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege there")
CALLS = ["3D02h", "3C00h", "5B00h", "4100h", "4300h", "4301h", "3900h", "3A00h", "3B00h", "4E00h"]


@pytest.fixture
def drive(tmp_path):
    (tmp_path / "SECRET.TXT").write_text("secret")
    (tmp_path / "C" / "SUB").mkdir(parents=True)
    (tmp_path / "C" / "MINE.TXT").write_text("mine")
    yield tmp_path / "C"
    assert sorted(os.listdir(tmp_path)) == ["C", "SECRET.TXT"]
    assert (tmp_path / "SECRET.TXT").read_text() == "secret"


def everything_fails_on(drive, path):
    code = "".join(f"NAMED {call}, '{path}', 1\nTRY '{call}'\n" for call in CALLS)
    code += f"TEXT di, '{path}'\nNAMED 5600h, 'MINE.TXT'\nTRY 'rename to'\n"
    code += f"TEXT di, 'STOLEN'\nNAMED 5600h, '{path}'\nTRY 'rename from'\n"
    code += f"mov bx, buffer\nNAMED 4B03h, '{path}'\nTRY 'load'\n"
    lines = run_code(drive, code).output.splitlines()
    return len(lines) == len(CALLS) + 3 and all("failed" in line for line in lines)


@pytest.mark.parametrize(
    "path",
    [
        *(r"..\SECRET.TXT", "../SECRET.TXT", r"C:..\SECRET.TXT", r"\..\SECRET.TXT", ".."),
        *(r"SUB\..\..\SECRET.TXT", r"...\SECRET.TXT", r".. \SECRET.TXT", r"..\NEW.TXT"),
        *(r"D:\SECRET.TXT", r"\\HOST\SHARE\A", r"\\?\C:\A", r"NUL\..\..\SECRET.TXT", "A:B:C"),
    ],
)
def test_no_path_leads_out(drive, path):
    assert everything_fails_on(drive, path)


def test_a_path_of_the_host_is_only_a_path_on_the_drive(drive):
    assert everything_fails_on(drive, (drive.parent / "SECRET.TXT").as_posix())


@LINKS
@pytest.mark.parametrize(
    ("target", "path"),
    [
        ("../SECRET.TXT", "LINK"),
        ("..", r"LINK\SECRET.TXT"),
        ("../NEW.TXT", "LINK"),
        ("link", "LINK"),
    ],
)
def test_a_link_that_leads_out_is_not_there_and_cannot_be_replaced(drive, target, path):
    (drive / "link").symlink_to(target)

    assert everything_fails_on(drive, path)
    assert "LINK" not in run_batch(drive, "dir /b").output


@LINKS
def test_a_link_inside_the_drive_works_until_a_move_turns_it_outwards(drive):
    (drive / "SUB" / "LINK").symlink_to("../SECRET.TXT")
    (drive / "SECRET.TXT").write_text("harmless")
    assert run_batch(drive, r"type sub\link").output == "harmless"

    run_code(drive, "TEXT di, 'LINK'\nNAMED 5600h, 'SUB\\LINK'")

    assert "not found" in run_batch(drive, "type link").output


@LINKS
def test_a_pipe_of_the_host_is_not_opened(drive):
    os.mkfifo(drive / "PIPE")

    assert everything_fails_on(drive, "PIPE")


def test_a_device_name_makes_no_file_and_no_host_program_starts(drive):
    (drive / "run.sh").write_text("touch ../RAN")
    (drive / "run.sh").chmod(0o755)

    done = run_batch(
        drive, "echo a>nul.txt\necho a>sub\\lpt1\nmd aux\nren mine.txt con\nrun.sh\nsh"
    )

    assert done.output.count("Bad command") == 2
    assert sorted(os.listdir(drive)) == ["MINE.TXT", "SUB", "TEST.BAT", "run.sh"]
    assert not os.listdir(drive / "SUB")


def test_long_names_get_short_ones_and_any_case_matches(tmp_path):
    for name in (
        "a long name.text",
        "a long number.text",
        "lower.txt",
        "café.txt",
        ".hidden",
        "日本",
    ):
        (tmp_path / name).write_text(name, "utf-8")

    done = run_batch(tmp_path, "dir /b\ntype alongn~2.tex\necho more>>LOWER.TXT")

    assert done.output.splitlines() == [
        *("ALONGN~1.TEX", "ALONGN~2.TEX", "CAFÉ.TXT", "HIDDEN~1", "LOWER.TXT", "TEST.BAT", "__~1"),
        "a long number.text",
    ]
    assert (tmp_path / "lower.txt").read_bytes() == b"lower.txtmore\r\n"
