"""Our playing cards' pictures: the installed CARDS.CD1 and CARDS.CD2, or a player's own pair."""

from functools import cache
from pathlib import Path

from games.kit.cards import PACK, Card
from games.kit.local.canvas import Canvas
from games.kit.local.cardfile import MAX_FILE_SIZE, CardFileError, Picture, decode
from games.kit.local.palette import Paint, registers
from games.kit.paths import in_any_case

CARD_SHAPE = 64, 72
BACK_PREFIX = "back:"
MOST_BACKS = 12  # what the gallery holds

_INSTALLED = Path(__file__).parent / "data"
_SHAPES = {
    "CARDS.CD1": dict.fromkeys(map(str, PACK), CARD_SHAPE),
    "CARDS.CD2": {"logo": (42, 208), "trophy": (70, 96), "title": (350, 640)},
}


class CardArt:
    """Draws cards of 72x64 pixels on a canvas in mode 10h, and sets the palette of `Paint`."""

    def __init__(self, canvas: Canvas) -> None:
        if not isinstance(canvas, Canvas):
            raise TypeError(f"the cards must be drawn on a Canvas, not {canvas!r}")
        if canvas.height != _SHAPES["CARDS.CD2"]["title"][0]:
            raise ValueError("the cards are drawn for mode 0x10")
        self._canvas, self._pictures = canvas, load_art(_INSTALLED)[0]
        self._backs = [it for name, it in self._pictures.items() if name.startswith(BACK_PREFIX)]
        self.baize = Paint.BAIZE
        canvas.set_palette(registers(0, lcd=False))

    def draw(self, card: Card | str, x: float, y: float) -> None:
        self._canvas.blit(self._pictures[str(Card.parse(str(card)))], x, y)

    def draw_back(self, x: float, y: float, design: int = 0) -> None:
        if design not in range(len(self._backs)):
            raise ValueError(f"the designs are 0 to {len(self._backs) - 1}, not {design!r}")
        self._canvas.blit(self._backs[design], x, y)


def load_art(folder: Path) -> tuple[dict[str, Picture], list[str]]:
    """The pictures by name, and a sentence about each file that could not be used."""
    pictures: dict[str, Picture] = {}
    complaints = []
    for name in _SHAPES:
        own = found if (found := in_any_case(folder / name)).exists() else None
        try:
            pictures |= _read(own or _INSTALLED / name, name)
        except (CardFileError, OSError) as error:
            if own is None:
                raise
            cause = error.strerror if isinstance(error, OSError) else error
            complaints.append(f"{own.name} in this folder was not used: {cause}.")
            pictures |= _read(_INSTALLED / name, name)
    return pictures, complaints


@cache
def load_night() -> dict[str, Picture]:
    """The pictures of the show after a win. They are in the card files' format."""
    return decode((_INSTALLED / "NIGHT.PIC").read_bytes())


def _read(path: Path, name: str) -> dict[str, Picture]:
    if not path.is_file():
        raise CardFileError("it is not a file")
    with path.open("rb") as file:
        pictures = decode(file.read(MAX_FILE_SIZE + 1))
    shapes = dict(_SHAPES[name])
    if name == "CARDS.CD2":
        backs = [picture for picture in pictures if picture.startswith(BACK_PREFIX)]
        shapes |= dict.fromkeys(backs[:MOST_BACKS] or [BACK_PREFIX], CARD_SHAPE)
    for picture, (height, width) in shapes.items():
        if picture not in pictures or pictures[picture].shape != (height, width):
            raise CardFileError(f"it has no picture {picture!r} of {width}x{height}")
    return {picture: pictures[picture] for picture in shapes}
