import hashlib
import shutil
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from games.kit.storage import DamagedStore, ForeignStore
from games.redorblack import store as red_or_black
from games.redorblack.tournament import House
from retro.data.accounts import DATA_FILE, Account, Accounts
from retro.data.passwords import Hash, is_acceptable
from retro.programs import catalogue
from tests.retro.serve.callers import CHEAP, PASSWORD, enrol

SAMPLE = Path(__file__).parent / "samples" / "version-1" / DATA_FILE


def test_the_version_1_sample_opens_and_knows_its_passwords(tmp_path):
    shutil.copy(SAMPLE, tmp_path)

    account = Accounts(tmp_path).find("RENÉE")

    assert account.name == "Renée"
    assert account.password.matches("trente et quarante")
    assert not account.password.matches("Trente et quarante")


def test_the_file_holds_a_salted_scrypt_hash_and_its_parameters(tmp_path):
    for name in ("Ann", "Bob"):
        assert Accounts(tmp_path).claim(Account(name, Hash.of(PASSWORD)))

    with closing(sqlite3.connect(tmp_path / DATA_FILE)) as db:
        ann, bob = db.execute("SELECT salt, n, r, p, digest FROM accounts")
    salt, n, r, p, digest = ann
    assert (n, r, p) == (16384, 8, 5)
    assert digest == hashlib.scrypt(PASSWORD.encode(), salt=salt, n=n, r=r, p=p, dklen=32)
    assert salt != bob[0] and digest != bob[-1]
    assert PASSWORD.encode() not in (tmp_path / DATA_FILE).read_bytes()


@pytest.mark.posix("POSIX file modes")
def test_only_its_owner_can_read_the_file_even_after_a_careless_restore(tmp_path):
    path = tmp_path / "new" / DATA_FILE
    Accounts(path.parent).check()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600

    path.chmod(0o644)
    Accounts(path.parent).check()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_another_programs_file_is_left_as_it_is(tmp_path):
    path = tmp_path / DATA_FILE
    path.write_bytes(b"ledger of 1991" * 100)
    before = path.read_bytes(), path.stat().st_mode

    with pytest.raises(ForeignStore):
        Accounts(tmp_path).check()

    assert (path.read_bytes(), path.stat().st_mode) == before


def test_of_many_who_race_for_a_name_one_gets_it(tmp_path):
    def claim(number):
        name = "Ann" if number % 2 else "ANN"
        return Accounts(tmp_path).claim(Account(name, Hash.of(f"password {number}", CHEAP)))

    with ThreadPoolExecutor(8) as pool:
        won = list(pool.map(claim, range(8)))

    assert won.count(True) == 1
    assert Accounts(tmp_path).find("ann").password.matches(f"password {won.index(True)}")


def test_a_name_with_games_on_record_is_the_sysops_to_give(tmp_path):
    with red_or_black.open_store(tmp_path) as store:
        red_or_black.Entrant(store, House(), lambda: date(1991, 9, 16), "Ann Lee", None).visit()
    accounts = Accounts(tmp_path, catalogue.data_files())
    account = Account("ANN LEE", Hash.of(PASSWORD, CHEAP))

    assert not accounts.claim(account)
    assert accounts.find("Ann Lee") is None
    accounts.set_password(account)
    assert accounts.find("Ann Lee") == account


def test_a_new_password_keeps_the_names_spelling(tmp_path):
    enrol(tmp_path, "Ann")

    Accounts(tmp_path).set_password(Account("ANN", Hash.of("another one", CHEAP)))

    name, password = Accounts(tmp_path).find("ann")
    assert (name, password.matches("another one"), password.matches(PASSWORD)) == (
        "Ann",
        True,
        False,
    )


@pytest.mark.parametrize(
    "damage",
    [
        "n = 3",
        "n = 1",
        "n = 1 << 30",
        "n = 1 << 16",
        "p = 1 << 40",
        "r = 'x'",
        "salt = 'x'",
        "r = 0",
    ],
)
def test_parameters_that_scrypt_should_not_be_given_are_refused(tmp_path, damage):
    enrol(tmp_path, "Ann")
    with closing(sqlite3.connect(tmp_path / DATA_FILE)) as db, db:
        db.execute(f"UPDATE accounts SET {damage}")

    with pytest.raises(DamagedStore, match="--set-password"):
        Accounts(tmp_path).find("Ann")


def test_a_password_is_8_to_64_characters_that_any_terminal_can_send():
    assert all(map(is_acceptable, ["x" * 8, "x" * 64, "a b ~!@#"]))
    assert not any(map(is_acceptable, ["x" * 7, "x" * 65, "passwörter", "tab\tinside"]))
