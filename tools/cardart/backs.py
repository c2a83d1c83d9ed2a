"""The backs. `backs/03-art-deco.txt` becomes the third, "back:Art Deco".

Its [pattern] is repeated to fill the panel (a scene is a pattern as large as the panel), and its
[emblem], if it has one, goes in the centre.
"""

from pathlib import Path

from games.kit.local.cardfile import Picture
from tools.cardart.canvas import paste_centred, tiled
from tools.cardart.faces import blank_card
from tools.cardart.grids import Grids, read_grid

PANEL_SIZE = (64, 58)


def build_backs(art: Path) -> dict[str, Picture]:
    border = read_grid(art / "border.txt", PANEL_SIZE)
    backs = {}
    for path in sorted((art / "backs").glob("*.txt")):
        grids = Grids(path)
        panel = tiled(grids["pattern"], *PANEL_SIZE)
        if "emblem" in grids:
            paste_centred(panel, grids["emblem"])
        paste_centred(panel, border)
        back = blank_card(art)
        paste_centred(back, panel)
        _, *words = path.stem.split("-")
        backs["back:" + " ".join(words).title()] = back
    return backs
