"""Play a little of each game and save the README's pictures: python -m tools.readme_pictures"""

import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PIL import Image

from games.kit.call import Call
from hal import Key, Machine, Mouse, Quit
from hal.hosts.monitors import SHARP
from hal.hosts.scaler import enlarged
from retro import Program
from retro.programs.own_games import MONTE_CARLO, RED_OR_BLACK
from retro.session.connection import Connection
from retro.session.local import fitted_locally

FOLDER = Path(__file__).resolve().parent.parent / "docs/pictures"
WIDTH, HEIGHT = 1280, 960
_SETTLED_SECONDS = 60


def _stop() -> None:
    raise Quit


def _picture(program: Program, seed: int, *events: Key | Mouse) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder, suppress(Quit):
        connection = Connection(None, Call(user="Player", data=Path(folder), seed=seed))
        with fitted_locally(program, connection, None, Machine) as (pc, call):
            call.connect(pc)
            pc.post(*events)
            pc.scheduler.call_at(_SETTLED_SECONDS, _stop)
            program.start(pc)
    return Image.fromarray(enlarged(pc.frame(), (WIDTH, HEIGHT), SHARP))


def pictures() -> dict[str, Image.Image]:
    return {
        "monte-carlo.png": _picture(
            replace(MONTE_CARLO, settings={"deal": 1}), 0, *map(Key.of, "141525"), Mouse(340, 40)
        ),
        "red-or-black.png": _picture(RED_OR_BLACK, 3, *map(Key.of, " p250\rb")),
    }


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, picture in pictures().items():
        picture.save(FOLDER / name, optimize=True)
