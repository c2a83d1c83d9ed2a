import sys

import pytest

from games.kit.door.dropfile import BBSDEV, DOOR_SYS, DropFileError
from games.kit.door.dropfolder import find_drop_file

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a system without drives")


def chosen(folder, names, **options):
    for name in names.split():
        (folder / name).touch()
    return find_drop_file(str(folder), **options)[0].name


@pytest.mark.parametrize(
    ("names", "options", "expected"),
    [
        ("DOOR.SYS door32.sys DORINFO1.DEF CHAIN.TXT", {}, "DORINFO1.DEF"),
        ("door.sys door32.sys DORINFO1.DEF", {"only": DOOR_SYS}, "door.sys"),
        ("door.sys door32.sys chain.txt", {}, "door32.sys"),
        ("Door.Sys chain.txt", {}, "Door.Sys"),
        ("chain.txt DORINFO1.BAK notes.txt", {}, "chain.txt"),
        ("bbsdev.drp", {}, "bbsdev.drp"),
        ("dorinfo7.def", {}, "dorinfo7.def"),
        ("DORINFO1.DEF DORINFO2.DEF", {"node": 2}, "DORINFO2.DEF"),
        ("DORINFO1.DEF", {"node": 5}, "DORINFO1.DEF"),
        # Synchronet, OpenDoors, ENiGMA½, and plain decimal.
        ("DORINFOA.DEF DORINFOB.DEF DORINFO10.DEF", {"node": 10}, "DORINFOA.DEF"),
        ("dorinfoa.def dorinfob.def dorinfo10.def", {"node": 11}, "dorinfob.def"),
        ("DORINFOA.DEF DORINFOB.DEF DORINFO10.DEF", {"node": 16}, "DORINFO10.DEF"),
        ("DORINFOA.DEF DORINFOG.DEF", {"node": 16}, "DORINFOG.DEF"),
        ("DORINFO0.DEF DORINFOa.DEF DORINFOf.DEF", {"node": 10}, "DORINFO0.DEF"),
        ("DORINFO0.DEF DORINFOa.DEF DORINFOb.DEF", {"node": 11}, "DORINFOa.DEF"),
        ("DORINFO0.DEF DORINFOa.DEF DORINFOf.DEF", {"node": 16}, "DORINFOf.DEF"),
        ("DORINFO1.DEF DORINFO12.DEF", {"node": 12}, "DORINFO12.DEF"),
    ],
)
def test_the_right_file_is_taken_from_a_folder(names, options, expected, tmp_path):
    assert chosen(tmp_path, names, **options) == expected


@pytest.mark.parametrize(
    ("names", "options", "words"),
    [
        ("DORINFO1.DEF DORINFO2.DEF DOOR.SYS", {}, "DORINFO1.DEF, DORINFO2.DEF.*--node"),
        ("DORINFO1.DEF DORINFO2.DEF", {"node": 3}, "for node 3"),
        ("DORINFO2.DEF", {"node": 3}, "for node 3"),
        ("DORINFO10.DEF DORINFO16.DEF", {"node": 16}, "several.*give /P"),
        ("DORINFO1.DEF", {"only": DOOR_SYS}, "no DOOR.SYS, only DORINFO1.DEF.*leave out /D"),
        ("notes.txt", {}, "no drop file"),
    ],
)
def test_no_file_is_guessed(names, options, words, tmp_path):
    with pytest.raises(DropFileError, match=words):
        chosen(tmp_path, names, **options)


@pytest.mark.parametrize(
    "place",
    ["RA", "RA/", "RA\\", ".\\RA\\", "ra\\dorinfo1.def", "RA/DORINFO1.DEF", 'RA"', "RA\\..\\ra"],
)
def test_a_path_is_found_as_dos_would_find_it(place, tmp_path, monkeypatch):
    (tmp_path / "RA").mkdir()
    (tmp_path / "RA" / "DORINFO1.DEF").touch()
    monkeypatch.chdir(tmp_path)

    assert find_drop_file(place)[0].samefile("RA/DORINFO1.DEF")


def test_a_file_with_a_strange_name_is_read_only_as_a_stated_kind(tmp_path):
    path = tmp_path / "node3.tmp"
    path.touch()

    assert find_drop_file(str(path), only=BBSDEV) == (path, BBSDEV)
    with pytest.raises(DropFileError, match="not named as a drop file"):
        find_drop_file(str(path))


def test_a_missing_place_is_named(tmp_path):
    with pytest.raises(DropFileError, match="node9 does not exist"):
        find_drop_file(str(tmp_path / "node9"))


@posix_only
def test_a_drive_letter_is_explained():
    with pytest.raises(DropFileError, match=r"C:\\RA\\ is a DOS path.*no drive letters"):
        find_drop_file("C:\\RA\\")
