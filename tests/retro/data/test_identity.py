"""One player, one character in each DOS door, whatever the sysop does and whoever signs up."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from games.kit.storage import DamagedStore, StoreError
from retro.data import pending
from retro.data.accounts import Accounts
from retro.data.identity import in_dos
from tests.retro.data.board import GAMES, TESTS, TODAY, caller, data, sign_up

# What release 0.2.0 wrote into DOOR.SYS for these callers.
UNDER_0_2_0 = {
    "Bob": ("Bob", 23105),
    "Ann": ("Ann", 31348),
    "José de Sá": ("José de Sá", 9313),
    "Weiß": ("Weiß", 29168),
    "Bob&x": ("Bobx-C65101", 19970),
    "Боб": ("Player-91B0AE", 9391),
    "A Name Of More Than 25 Letters": ("A Name Of More Tha-5C0645", 24390),
    "back\\slash": ("backslash-A00B74", 14453),
}
BOB = UNDER_0_2_0["Bob"]


@pytest.fixture
def dos(tmp_path):
    return lambda name, **how: in_dos(tmp_path, caller(tmp_path, name, **how).user)[:2]


def sysop(folder, *words):
    status, output = data(folder, *words)
    assert status == 0, output
    return output


def share_nothing(one, other):
    return one[0].lower() != other[0].lower() and one[1] != other[1]


@pytest.mark.parametrize("name", UNDER_0_2_0)
@pytest.mark.parametrize("is_known_by_key", [False, True])
def test_a_player_of_0_2_0_meets_the_same_character(tmp_path, dos, name, is_known_by_key):
    if is_known_by_key:  # Their name and number are held for them before they call.
        caller(tmp_path, name.lower(), "Lucky", may_have_namesakes=True)
        dos("Somebody Else")

    assert dos(name) == dos(name.upper()) == UNDER_0_2_0[name]


@pytest.mark.parametrize("has_called_since_0_2_0", [False, True])
@pytest.mark.parametrize("change", ["rename Bob Robert", "remove Bob", "merge Bob Ann"])
def test_a_stranger_who_takes_a_freed_name_does_not_get_its_character(
    tmp_path, dos, change, has_called_since_0_2_0
):
    assert sign_up(tmp_path, "Bob") and sign_up(tmp_path, "Ann")
    if has_called_since_0_2_0:
        dos("Bob"), dos("Ann")

    sysop(tmp_path, *change.split())

    assert sign_up(tmp_path, "BOB") and share_nothing(dos("BOB"), BOB)
    assert (dos("Robert") == BOB) == change.startswith("rename")
    assert dos("Ann") == UNDER_0_2_0["Ann"]


@pytest.mark.parametrize("change", ["rename Bob Robert", "merge Bob Ann", "rename Bob BOB"])
def test_a_change_holds_on_a_board_that_gives_the_name_as_the_alias_too(tmp_path, dos, change):
    def by_door_sys(name):
        return dos(name, alias=name, may_have_namesakes=True)

    action, _, new_name = change.split()
    ann, bob = by_door_sys("Ann"), by_door_sys("Bob")

    sysop(tmp_path, *change.split())

    assert by_door_sys(new_name) == (bob if action == "rename" else ann)
    if new_name != "BOB":
        assert all(share_nothing(by_door_sys("Bob"), other) for other in (ann, bob))


def test_a_player_with_no_account_and_no_score_is_listed_renamed_and_safe_from_sign_ups(
    tmp_path, dos
):
    dos("Bob")

    assert not sign_up(tmp_path, "bob")
    assert f"in DOS doors Bob, user {BOB[1]}" in sysop(tmp_path, "list")
    assert "DOS doors know Robert as Bob" in sysop(tmp_path, "rename", "Bob", "Robert")
    assert dos("Robert") == BOB


def test_in_a_merge_a_character_goes_to_the_one_who_stays_if_they_have_none(tmp_path, dos):
    dos("Bob")
    sign_up(tmp_path, "Robert")

    sysop(tmp_path, "merge", "Bob", "Robert")

    assert dos("Robert") == BOB


def test_of_two_with_one_number_the_earlier_account_keeps_it_whoever_calls_first(tmp_path, dos):
    sign_up(tmp_path, "Sam King"), sign_up(tmp_path, "Sam Green")

    assert [dos("Sam Green"), dos("Sam King")] == [("Sam Green", 32767), ("Sam King", 15797)]


def test_first_calls_on_many_nodes_at_once_get_a_number_each(tmp_path):
    names = ["Sam King", "Sam Green", "Bob"] * 2
    with ThreadPoolExecutor(len(names)) as nodes:
        numbers = [user.number for user in nodes.map(lambda it: in_dos(tmp_path, it), names)]

    assert numbers[:3] == numbers[3:] and len(set(numbers)) == 3


@pytest.mark.parametrize("loss", [Path.unlink, lambda path: path.write_bytes(b"")])
def test_a_lost_or_damaged_file_comes_back_with_its_latest_change(tmp_path, dos, loss):
    dos("Bob")
    sysop(tmp_path, "rename", "Bob", "Robert")
    stranger = dos("Bob")

    loss(tmp_path / "IDENTITY.DAT")

    assert not sign_up(tmp_path, "Robert")
    assert [dos("Bob"), dos("Robert")] == [stranger, BOB]


def test_a_damaged_file_with_no_backup_closes_the_dos_doors_and_no_other_game(tmp_path, dos):
    dos("Bob")
    shutil.rmtree(tmp_path / "backups")
    with closing(sqlite3.connect(tmp_path / "IDENTITY.DAT")) as db, db:
        db.execute("DELETE FROM dos_users")

    assert caller(tmp_path, "Bob").user == "Bob"
    with pytest.raises(DamagedStore, match="move it away"):
        dos("Bob")


@pytest.mark.parametrize("is_damaged", [False, True])
def test_an_old_backup_undoes_a_rename_and_frees_nothing_given_since(tmp_path, dos, is_damaged):
    dos("Bob")
    backup = sysop(tmp_path, "backup").strip()
    king, ann = dos("Sam King"), dos("Ann")
    sysop(tmp_path, "remove", "Ann")
    sysop(tmp_path, "rename", "Bob", "Robert")
    if is_damaged:
        (tmp_path / "IDENTITY.DAT").write_bytes(b"junk")

    sysop(tmp_path, "restore", backup)

    assert share_nothing(dos("Sam Green"), king) and share_nothing(dos("Ann"), ann)
    assert [dos("Bob"), dos("Sam King")] == [BOB, king]


def test_a_folder_that_cannot_be_made_stops_no_dos_door(tmp_path):
    (tmp_path / "file").touch()

    assert in_dos(tmp_path / "file" / "data", "Bob")[:2] == BOB


@pytest.mark.parametrize("name", ["Sysop", "SYSOP", "jo boss", "player"])
def test_nobody_signs_up_as_the_sysop(tmp_path, name):
    assert Accounts(tmp_path, GAMES, sysop="Jo Boss").is_the_sysops(name)
    assert sign_up(tmp_path, name) == (name == "jo boss")


def test_namesakes_of_two_boards_are_two_players_and_neither_is_a_local_one(tmp_path, dos):
    sign_up(tmp_path, "Bob (North)")

    users = [caller(tmp_path, "Bob", board=board).user for board in ("North", "South", "NORTH")]

    assert users == ["Bob (North 2)", "Bob (South)", "Bob (North 2)"]
    assert sign_up(tmp_path, "Bob") and not sign_up(tmp_path, "bob (south)")
    assert share_nothing(dos("Bob", board="South"), dos("Bob (South)"))
    with pytest.raises(StoreError, match="another board's caller"):
        accounts = Accounts(tmp_path, GAMES)
        accounts.set_password(accounts.find("Bob")._replace(name="Bob (South)"))


def test_long_names_of_one_board_stay_apart_on_a_scoreboard(tmp_path):
    users = {caller(tmp_path, "B" * 40 + end, board="A Board" * 9).user for end in "12"}

    assert len(users) == 2 and all(len(user) <= 30 for user in users)


def test_another_boards_caller_follows_a_rename_and_a_merge(tmp_path, dos):
    before = dos("Bob", board="South")
    sign_up(tmp_path, "Ann")

    sysop(tmp_path, "rename", "Bob (South)", "Robert")
    assert (caller(tmp_path, "Bob", board="South").user, dos("Bob", board="South")) == (
        "Robert",
        before,
    )
    sysop(tmp_path, "merge", "Robert", "Ann")
    assert caller(tmp_path, "Bob", board="South").user == caller(tmp_path, "Ann").user == "Ann"


def test_the_names_of_a_change_that_was_cut_short_are_not_free(tmp_path, dos):
    sign_up(tmp_path, "Bob"), dos("Bob")
    pending.write(tmp_path, pending.Change("rename", TODAY, "bob", "Robert"))

    assert not sign_up(tmp_path, "Robert")
    with pytest.raises(StoreError, match="during a retro data rename"):
        caller(tmp_path, "Bob")
    assert dos("Robert") == BOB


def test_the_version_1_samples_open(tmp_path, dos):
    shutil.copy(TESTS / "games/kit/samples/version-1/ALIASES.DAT", tmp_path)
    shutil.copytree(Path(__file__).parent / "samples/version-1", tmp_path, dirs_exist_ok=True)

    assert caller(tmp_path, "Ann Lee", "MOTH", may_have_namesakes=True).user == "Ann Lee (Moth)"
    assert dos("Rob") == BOB  # Bob was renamed Robert, and a rename to Rob was cut short.
    assert dos("Sam Green") == ("Sam Green", 32767)
    assert caller(tmp_path, "Cy", board="Far").user == "Cy (Far)"
