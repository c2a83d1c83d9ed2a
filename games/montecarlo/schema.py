"""MC.DAT's tables, and the check of what they hold."""

from sqlite3 import Connection

from games.kit.storage.audit import COUNT, DAY, SHOWN_NAME, TEXT, number, require
from games.montecarlo.rules import WINNING_SCORE

_FLAG = number(0, 1)

MIGRATIONS = [
    [
        """CREATE TABLE players (
            player TEXT PRIMARY KEY, sound INTEGER NOT NULL, session_statistics INTEGER NOT NULL,
            winnable INTEGER NOT NULL, background TEXT NOT NULL, back TEXT NOT NULL)""",
        """CREATE TABLE games (
            ticket TEXT UNIQUE NOT NULL, player TEXT NOT NULL, deal INTEGER NOT NULL,
            moves TEXT NOT NULL)""",
        """CREATE TABLE results (
            ticket TEXT UNIQUE NOT NULL, player TEXT NOT NULL, deal INTEGER NOT NULL,
            score INTEGER NOT NULL, day TEXT NOT NULL)""",
        "CREATE INDEX results_by_player ON results (player)",
    ],
    [
        "ALTER TABLE games ADD COLUMN seconds INTEGER",
        "ALTER TABLE results ADD COLUMN seconds INTEGER",
        "ALTER TABLE results ADD COLUMN counts INTEGER NOT NULL DEFAULT 1",
        "CREATE INDEX results_by_deal ON results (deal, player)",
        """CREATE TABLE names (
            player TEXT PRIMARY KEY, name TEXT NOT NULL, chosen INTEGER NOT NULL)""",
    ],
    [
        "ALTER TABLE players ADD COLUMN strict INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE players ADD COLUMN speed TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE games ADD COLUMN assisted INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE results ADD COLUMN assisted INTEGER NOT NULL DEFAULT 0",
        "CREATE TABLE bookmarks (player TEXT PRIMARY KEY, mark TEXT NOT NULL)",
    ],
]


def audit(db: Connection) -> None:
    """Raise `ValueError` for a value that the game could not have written.

    It covers every column but a game in play's own and a bookmark's, where damage costs only that.
    """
    flags = dict.fromkeys(("sound", "session_statistics", "winnable", "strict"), _FLAG)
    require(db, "players", player=TEXT, background=TEXT, back=TEXT, speed=TEXT, **flags)
    require(db, "games", player=TEXT, ticket=TEXT)
    require(db, "names", player=TEXT, name=SHOWN_NAME, chosen=_FLAG)
    require(db, "results", player=TEXT, deal=COUNT, score=number(0, WINNING_SCORE), day=DAY)
    require(db, "results", seconds=COUNT.or_null(), counts=_FLAG, assisted=_FLAG)
    require(db, "bookmarks", player=TEXT)
