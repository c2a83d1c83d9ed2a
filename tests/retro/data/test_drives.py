"""Backing up and restoring a DOS door's drive."""

import os
import shutil
import zipfile
from pathlib import Path

import pytest

from retro.data import drives
from tests.retro.data.board import data

THEN = 684_979_200  # in September 1991, and even, as DOS's seconds are


@pytest.fixture
def drive(tmp_path, monkeypatch):
    monkeypatch.setattr(drives, "PATIENCE_SECONDS", 0.1)
    (tmp_path / "data").mkdir()
    (drive := tmp_path / "lord" / "MAIL").mkdir(parents=True)
    (drive / "Zoë.TXT").write_text("hello")
    (drive.parent / "PLAYER.DAT").write_text("then")
    os.utime(drive.parent / "PLAYER.DAT", (THEN, THEN))
    return drive.parent


def contents(drive):
    found = (path for path in drive.rglob("*") if not path.name.startswith("."))
    return {path.relative_to(drive): path.is_dir() or path.read_bytes() for path in found}


def back_up(drive, folder):
    status, output = data(folder, "backup", "--drive", drive)
    assert status == 0, output
    return Path(output.splitlines()[-1])


def test_a_restore_brings_back_names_dates_and_contents_and_can_be_undone(drive, tmp_path):
    folder, then = tmp_path / "data", contents(drive)
    backup = back_up(drive, folder)
    shutil.rmtree(drive / "MAIL")
    (drive / "PLAYER.DAT").write_text("now")
    (drive / "NEW.DAT").touch()
    now = contents(drive)
    assert backup.name in data(folder, "restore")[1]

    status, output = data(folder, "restore", backup.name)

    assert (status, contents(drive), (drive / "PLAYER.DAT").stat().st_mtime) == (0, then, THEN)
    data(folder, "restore", output.splitlines()[0].partition(" is in ")[2])
    assert contents(drive) == now


def test_a_drive_from_before_todays_daily_command_gets_that_command_again(drive, tmp_path, start):
    def call(day):
        start("lord", "--date", day).wait_for_exit()
        return (drive / "DAYS").read_text().count("day")

    (tmp_path / "data" / "DOS.TOML").write_text(
        "version = 1\n[[program]]\nname = 'lord'\nrun = '../lord/go'\ndoor = true\ndaily = 'day'"
    )
    (drive / "GO.BAT").write_text("echo hello>COM1")
    (drive / "DAY.BAT").write_text("echo day>>DAYS")
    call("1991-09-15")
    backup = back_up(drive, tmp_path / "data")
    assert call("1991-09-16") == 2

    data(tmp_path / "data", "restore", backup.name)

    assert (call("1991-09-15"), call("1991-09-16")) == (1, 2)


@pytest.mark.parametrize("doors_drive", [".", "MAIL", ".."])
def test_nothing_is_copied_or_replaced_while_a_node_is_on_any_of_it(drive, tmp_path, doors_drive):
    backup = back_up(drive, tmp_path / "data")

    with drives.inside((drive / doors_drive).resolve(), pytest.fail):
        for words in (["backup", "--drive", drive], ["restore", backup]):
            status, output = data(tmp_path / "data", *words)
            assert status == 1 and "somebody is still in a door" in output

    assert list(backup.parent.iterdir()) == [backup]


def test_a_drive_in_the_data_folder_moves_with_it_and_may_have_been_lost(drive, tmp_path):
    then = contents(drive)
    backup = back_up(drive.rename(tmp_path / "data" / "lord"), tmp_path / "data")
    moved = (tmp_path / "data").rename(tmp_path / "moved")
    shutil.rmtree(moved / "lord")

    assert data(moved, "restore", backup.name)[0] == 0

    assert contents(moved / "lord") == then


def test_a_data_folder_on_the_drive_is_neither_copied_nor_deleted(drive):
    (folder := drive / "MAIL" / "data").mkdir()
    backup = back_up(drive, folder)

    assert data(folder, "restore", backup)[0] == 0

    with zipfile.ZipFile(backup) as archive:
        assert archive.namelist() == ["MAIL/", "MAIL/Zoë.TXT", "PLAYER.DAT"]


@pytest.mark.parametrize("harm", ["cut", "flipped", "../OUT.DAT", "/OUT.DAT", "not ours"])
def test_a_bad_backup_gets_one_line_and_the_drive_is_untouched(drive, tmp_path, harm):
    backup = back_up(drive, tmp_path / "data")
    whole = backup.read_bytes()
    at = whole.index(b"PLAYER.DAT") + len("PLAYER.DAT")
    if harm in ("cut", "flipped"):
        backup.write_bytes(whole[:at] + (b"\xff\xff" + whole[at + 2 :]) * (harm == "flipped"))
    else:
        with zipfile.ZipFile(backup, "a") as archive:
            archive.writestr(zipfile.ZipInfo(harm), "x")
            archive.comment *= harm != "not ours"
    (drive / "PLAYER.DAT").write_text("now")
    now = contents(tmp_path)

    status, output = data(tmp_path / "data", "restore", backup)

    assert (status, output.count("\n"), contents(tmp_path)) == (1, 1, now)


def test_the_version_1_sample_is_restored_to_another_drive(tmp_path):
    (sample,) = Path(__file__).parent.glob("samples/*.ZIP")

    assert data(tmp_path, "restore", sample, "--drive", tmp_path / "new")[0] == 0

    assert contents(tmp_path / "new") == {Path("MAIL"): True, Path("MAIL/1.TXT"): b"hello"}
