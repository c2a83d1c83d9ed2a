"""A data folder with something in every kind of file, and ways to see what it holds."""

import io
import shutil
import sqlite3
from contextlib import closing, redirect_stderr, redirect_stdout
from datetime import date
from functools import cache
from pathlib import Path

from games.kit.call import Call
from games.montecarlo.store import MC_DAT
from games.redorblack.store import ROB_DAT
from retro.cli import main
from retro.data.accounts import Account, Accounts
from retro.data.identity import identify, in_dos
from retro.data.passwords import Cost, Hash
from retro.data.picture_store import Choice, remember

TESTS = Path(__file__).parents[2]
TODAY = date(1991, 9, 16)
GAMES = [MC_DAT, ROB_DAT]
# A sample of each version of each game's file, oldest first.
SAMPLES = {
    "MC.DAT": sorted(TESTS.glob("games/montecarlo/samples/MC*version-*.DAT")),
    "ROB.DAT": sorted(TESTS.glob("games/redorblack/samples/version-?/ROB.DAT")),
}


@cache
def _password():
    return Hash.of("open sesame", Cost(2, 1, 1))


def sign_up(folder, name):
    return Accounts(folder, GAMES).claim(Account(name, _password()))


def caller(folder, name, alias=None, **how):
    return identify(Call(user=name, alias=alias, data=folder), lambda: GAMES, **how)


def data(folder, *words):
    """The status and the output of `retro data`."""
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
        status = main(["data", *map(str, words), "--data", str(folder), "--date", str(TODAY)])
    return status, output.getvalue()


def fill(folder):
    """Ann and Bob are in every file. Others are in the games' samples."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("Ann", "Bob"):
        sign_up(folder, name)
        caller(folder, name, f"Lucky {name}", may_have_namesakes=True)
        remember(folder, name, Choice(text=True))
        in_dos(folder, name)
    caller(folder, "Cy", board="Far")
    shutil.copy(TESTS / "games/kit/samples/version-1/NIM.DAT", folder)
    for file in GAMES:
        shutil.copy(SAMPLES[file.name][-1], folder / file.name)
        with file.open(folder) as store, store.transaction() as db:
            columns = [column.split(".") for column in file.players]
            everyone = " UNION ALL ".join(f"SELECT {it} AS key FROM {t}" for t, it in columns)
            query = f"SELECT key FROM ({everyone}) GROUP BY key ORDER BY count(*) DESC"
            keys = [key for (key,) in db.execute(query)]
            for old, new in zip(
                keys, ("ann", "bob") if "bob" not in keys else ["ann"], strict=False
            ):
                for table, column in columns:
                    db.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", (new, old))
    shutil.rmtree(folder / "backups", ignore_errors=True)
    return folder


def rows(path):
    """Everything in a database, or else its bytes."""
    try:
        with closing(sqlite3.connect(path)) as db:
            return [*db.execute("PRAGMA user_version"), *db.iterdump()]
    except sqlite3.DatabaseError:
        return path.read_bytes()


def state(folder):
    return {path.name: rows(path) for path in sorted(folder.glob("*.DAT"))}
