"""Play a little of each game and save the README's pictures: python -m tools.readme_pictures"""

from pathlib import Path

from PIL import Image

from hal import Key, Mouse
from hal.hosts.monitors import SHARP
from hal.hosts.scaler import enlarged
from retro.testing import start
from tools.benchmark.script import middle_of

FOLDER = Path(__file__).resolve().parent.parent / "docs/pictures"
WIDTH, HEIGHT = 1280, 960
_SETTLED_SECONDS = 42


def _picture(command: str, *events: Key | Mouse) -> Image.Image:
    with start(*command.split(), "--user", "Player") as game:
        game.post(*events, seconds=_SETTLED_SECONDS)
        return Image.fromarray(enlarged(game.pc.frame(), (WIDTH, HEIGHT), SHARP))


def _clicks(*places: int) -> list[Mouse]:
    return [Mouse(*middle_of(place), buttons) for place in places for buttons in (1, 0)]


def pictures() -> dict[str, Image.Image]:
    return {
        "monte-carlo.png": _picture("mc --deal 1", *_clicks(3, 4, 9), Mouse(340, 40)),
        "menu.png": _picture("", Mouse(630, 340)),
        "red-or-black.png": _picture("rob --seed 3", *map(Key.of, " p250\rb")),
    }


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, picture in pictures().items():
        picture.save(FOLDER / name, optimize=True)
