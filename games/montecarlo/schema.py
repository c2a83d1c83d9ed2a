"""MC.DAT's tables."""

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
]
