"""CARDS.CD1 and CARDS.CD2: the installed pair, or a player's own in the current folder."""

from pathlib import Path

from games.kit.cards import PACK
from games.montecarlo.cardfile import MAX_FILE_SIZE, CardFileError, Picture, decode

CARD_SHAPE = 64, 72
BACK_PREFIX = "back:"
MOST_BACKS = 12  # what the gallery holds

_INSTALLED = Path(__file__).parent / "data"
_SHAPES = {
    "CARDS.CD1": dict.fromkeys(map(str, PACK), CARD_SHAPE),
    "CARDS.CD2": {"logo": (42, 208), "trophy": (70, 96), "title": (350, 640)},
}


def load_art(folder: Path) -> tuple[dict[str, Picture], list[str]]:
    """The pictures by name, and a sentence about each file that could not be used."""
    pictures: dict[str, Picture] = {}
    complaints = []
    for name in _SHAPES:
        own = next((p for p in (folder / name, folder / name.lower()) if p.exists()), None)
        try:
            pictures |= _read(own or _INSTALLED / name, name)
        except (CardFileError, OSError) as error:
            if own is None:
                raise
            cause = error.strerror if isinstance(error, OSError) else error
            complaints.append(f"{own.name} in this folder was not used: {cause}.")
            pictures |= _read(_INSTALLED / name, name)
    return pictures, complaints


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
