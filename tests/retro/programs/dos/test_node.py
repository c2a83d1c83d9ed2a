"""Who gets a DOS door's node, and when."""

import stat

import pytest

from retro.data import drives
from retro.failure import Failure
from tests.games.kit import dropfiles
from tests.hal.dos.running import build


@pytest.fixture
def door(tmp_path):
    (tmp_path / "C").mkdir()
    return build(tmp_path / "C" / "DOOR.COM")


@pytest.fixture
def call(start, door):
    def from_board(folder, name):
        path = dropfiles.copy("synchronet-doorsys-31", folder, {4: 3, 10: name})
        return start("run", "--door", f"/P{path}", door, "FOSSIL")

    return from_board


@pytest.mark.parametrize("boards_folder", ["bbs", "C/NODE3"])
def test_a_boards_next_call_on_a_node_takes_it_over_once_the_door_has_saved(
    call, door, tmp_path, boards_folder
):
    left_behind = call(tmp_path / boards_folder, "Ann Lee")

    next_call = call(tmp_path / boards_folder, "Bob Ray")

    next_call.wait_for(">", seconds=0.5)
    assert (door.parent / "SAVED").exists() and left_behind.wait_for_exit(5) == 4
    assert b"Bob Ray" in (door.parent / "NODE3" / "DOOR.SYS").read_bytes()
    next_call.wait(10)
    assert next_call.status is None


def test_a_board_that_writes_into_the_nodes_folder_finds_only_its_own_file_there(call, door):
    call(door.parent / "NODE3", "Ann Lee").hang_up()

    (left,) = (door.parent / "NODE3").glob("[!.]*")
    assert left.name == "DOOR.SYS" and b"MADEUP1" in left.read_bytes()


def test_another_boards_call_with_the_same_number_ends_nobodys(call, tmp_path):
    playing = call(tmp_path / "north", "Ann Lee")

    refused = call(tmp_path / "south", "Bob Ray")

    with pytest.raises(Failure, match="its own --node"):
        refused.wait_for_exit()
    assert playing.status is None and b"Please wait" in refused.sent


def test_a_caller_waits_while_somebody_has_the_drive_alone(call, door, tmp_path):
    with drives.alone(door.parent, pytest.fail):
        caller = call(tmp_path / "bbs", "Ann Lee")
        caller.wait_for("Please wait")
        assert not (door.parent / "NODE3").exists()

    caller.wait_for(">", seconds=0.5)


@pytest.mark.posix("mode bits")
def test_all_that_a_call_makes_on_a_group_writable_drive_is_the_groups(call, door, tmp_path):
    door.parent.chmod(0o2775)

    call(tmp_path / "bbs", "Ann Lee").hang_up()

    made = [path for path in door.parent.rglob("*") if path.stem != "DOOR" or path.suffix == ".SYS"]
    assert len(made) > 6 and all(path.stat().st_mode & stat.S_IWGRP for path in made)
