"""The same binaries run here and in DOSBox, and must print the same."""

import shutil
import subprocess

import pytest

from tests.hal.dos.running import PROGRAMS, build, run
from tests.support.programs import need
from tools.dosbox.launch import PATIENCE, dosbox

NAMES = ["HANDLES", "FOLDERS", "FCBS", "MEMORY", "EMS", "CPU", "EXEC"]


@pytest.fixture(scope="module")
def drives(tmp_path_factory):
    need("nasm", "bcc", "dosbox")
    ours, theirs = tmp_path_factory.mktemp("ours"), tmp_path_factory.mktemp("theirs")
    for name in [f"{name}.COM" for name in NAMES] + ["RELOCATE.EXE"]:
        build(ours / name)
    subprocess.run(["bcc", "-Md", "-o", ours / "STDIO.COM", PROGRAMS / "stdio.c"], check=True)
    lines = [f"{name}>{name}.OUT" for name in NAMES] + ["STDIO a b/c >STDIO.OUT", "CALL BATCH"]
    (ours / "ALL.BAT").write_text("\n".join(["@ECHO OFF", *lines, ""]), newline="\r\n")
    (ours / "BATCH.BAT").write_text((PROGRAMS / "batch.bat").read_text(), newline="\r\n")
    shutil.copytree(ours, theirs, dirs_exist_ok=True)
    with dosbox(theirs, "CALL ALL", overrides="[dosbox]\nmemsize=4\n") as child:  # for EMS
        run(ours / "ALL.BAT")
        child.wait(PATIENCE)
    return ours, theirs


@pytest.mark.parametrize("name", [*NAMES, "STDIO", "BATCH"])
def test_a_program_prints_what_it_does_in_dosbox(drives, name):
    ours, theirs = ((drive / f"{name}.OUT").read_text("cp437").splitlines() for drive in drives)

    assert len(theirs) >= 7
    assert ours == theirs
