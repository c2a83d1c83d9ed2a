"""Targets for what the kit reads: picture files, and tunes in PLAY notation."""

import io
import tempfile
from contextlib import suppress
from pathlib import Path

from PIL import Image

from games.kit.local import Canvas, PictureError, play
from hal import Machine
from tools.fuzz.harness import Target


def picture_file(data: bytes) -> None:
    canvas = Canvas(Machine(), 0x0D)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "picture").write_bytes(data)
        try:
            canvas.blit(canvas.load(Path(folder, "picture")), 0, 0)
        except PictureError as error:
            assert str(error).isprintable()
    assert canvas.pixels.max() < 16


def _picture_seeds() -> list[bytes]:
    seeds = []
    for kind, mode in [("PCX", it) for it in ("1", "P", "RGB")] + [("PNG", "P"), ("PNG", "RGBA")]:
        Image.linear_gradient("L").resize((9, 5)).convert(mode).save(file := io.BytesIO(), kind)
        seeds.append(file.getvalue())
    return seeds


def tune(data: bytes) -> None:
    pc = Machine()
    with suppress(ValueError):
        assert play(pc, data.decode("latin-1"), repeat=True) >= 0
    pc.wait(1)


TARGETS = {
    "picture": Target(picture_file, _picture_seeds, (b"\xff\x7f", b"\0\0", b"\xc0", b"tRNS")),
    "tune": Target(tune, lambda: [b"T120 O3 L8 MS C#4. >D P4 N33"], (b"L64", b"..", b"N0"), 100),
}
