"""Another package's game, made of public names alone."""

from games.kit.call import Call
from games.kit.local import Canvas, Controls, TextScreen
from games.kit.storage import DataFile
from retro import Program

SCORES = DataFile(
    "TWIN.DAT",
    int.from_bytes(b"TWIN"),
    [["CREATE TABLE scores (player TEXT PRIMARY KEY, score INTEGER)"]],
    players=["scores.player"],
)


def main(pc):
    call = Call.of(pc)
    screen = Canvas(pc) if call.graphics else TextScreen(pc)
    controls, player = Controls(pc), call.user.casefold()
    with SCORES.open(call.data) as store:
        while "q" not in (keys := controls.events()):
            with store.transaction() as db:
                db.execute("INSERT OR IGNORE INTO scores VALUES (?, 0)", [player])
                db.execute("UPDATE scores SET score = score + ?", [2 * keys.count("5")])
                (score,) = db.execute("SELECT score FROM scores").fetchone()
            if call.graphics:
                screen.clear()
            screen.text(0, 0, f"Score {score}", 15)
            screen.show()
            pc.wait(60, or_input=True)


TWIN = Program(main, title="Twin", files=[SCORES], has_text_view=True, edition=4)
