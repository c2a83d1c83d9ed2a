"""Build CARDS.CD1, CARDS.CD2 and NIGHT.PIC from the text grids in tools/art/cards."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from games.kit.local.cardfile import CardFileError, Picture, encode
from tools.cardart.backs import build_backs
from tools.cardart.faces import build_faces
from tools.cardart.grids import ArtError, read_grid
from tools.cardart.night import build_night
from tools.cardart.sheet import save_sheet
from tools.cardart.title import build_title

ART = Path(__file__).parent / "art" / "cards"
DATA = Path(__file__).parent.parent / "games" / "kit" / "local" / "data"
LOGO_SIZE = (208, 42)


def build(art: Path = ART) -> dict[str, dict[str, Picture]]:
    """The pictures of each file, by the file's name."""
    return {
        "CARDS.CD1": build_faces(art),
        "CARDS.CD2": {
            **build_backs(art),
            "logo": read_grid(art / "logo.txt", LOGO_SIZE),
            "trophy": read_grid(art / "trophy.txt"),
            "title": build_title(art),
        },
        "NIGHT.PIC": build_night(art),
    }


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.build_cards", description=__doc__)
    parser.add_argument("--art", type=Path, default=ART, metavar="DIR", help="read grids from DIR")
    parser.add_argument("--out", type=Path, default=DATA, metavar="DIR", help="write files to DIR")
    parser.add_argument("--sheet", type=Path, metavar="FILE.png", help="also draw a contact sheet")
    parser.add_argument("--lcd", action="store_true", help="draw the sheet in the /LCD palette")
    options = parser.parse_args(arguments)
    if options.lcd and not options.sheet:
        parser.error("--lcd needs --sheet")
    try:
        files = build(options.art)
        for name, pictures in files.items():
            (options.out / name).write_bytes(encode(pictures))
        if options.sheet:
            everything = [picture for pictures in files.values() for picture in pictures.values()]
            save_sheet(everything, options.sheet, options.lcd)
    except (ArtError, CardFileError, OSError) as error:
        print(f"build_cards: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
