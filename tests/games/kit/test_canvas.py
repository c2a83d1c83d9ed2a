"""The canvas, seen through the adapter's own picture. Pillow draws the expected shapes."""

import inspect
import io
import math
import random
import struct

import numpy as np
import pytest
from PIL import Image, ImageDraw

from games.kit.cards import Card
from games.kit.local import (
    TRANSPARENT,
    Canvas,
    CardArt,
    Controls,
    PictureError,
    TextScreen,
    play,
    sprite,
)
from hal import Key, Machine

SIZES = {0x0D: (320, 200), 0x0E: (640, 200), 0x10: (640, 350)}


@pytest.fixture(params=SIZES, ids=hex)
def canvas(request):
    pc = Machine()
    canvas = Canvas(pc, request.param)
    canvas.seen = lambda: canvas.show() or pc.frame().indices
    canvas.pc = pc
    assert (canvas.width, canvas.height) == SIZES[request.param]
    return canvas


def expected(canvas):
    image = Image.new("P", (canvas.width, canvas.height))
    return image, ImageDraw.Draw(image)


def test_lines_and_boxes_are_pillows_and_are_cut_at_the_edges(canvas):
    (image, draw), chance = expected(canvas), random.Random(1)
    for colour in list(range(1, 16)) * 4:
        x, y = chance.randrange(-50, 690), chance.randrange(-50, 400)
        # With an odd length no pixel lies exactly between two, where the two may differ.
        across, down = (chance.randrange(-301, 301, 2) for _ in range(2))
        canvas.line(x, y, x + across, y + down, colour)
        draw.line((x, y, x + across, y + down), colour)
        canvas.outline(x, y, 40, 30, colour)
        draw.rectangle((x, y, x + 39, y + 29), outline=colour)
        canvas.fill(y, x, 9, 5, colour)
        draw.rectangle((y, x, y + 8, x + 4), colour)

    assert (canvas.seen() == np.asarray(image)).all()


def test_a_circle_is_round_on_a_monitor_of_4_by_3_and_holds_a_flood(canvas):
    canvas.circle(100, 100, 60, 4)
    canvas.flood(100, 100, 4)
    flooded = canvas.seen().copy()
    rows, columns = flooded.nonzero()
    canvas.clear()
    canvas.circle(100, 100, 60, 4, filled=True)

    assert (columns.min(), columns.max()) == (40, 160)
    assert np.ptp(rows) * 3 / canvas.height == pytest.approx(120 * 4 / canvas.width, rel=0.02)
    assert len(rows) == pytest.approx(np.pi / 4 * 121 * (np.ptp(rows) + 1), rel=0.01)
    assert (canvas.seen() == flooded).all()


def test_a_flood_is_pillows(canvas):
    canvas.pixels[:40, :60] = np.random.default_rng(1).random((40, 60)) < 0.35
    canvas.outline(0, 0, 60, 40, 2)
    canvas.plot(30, 20, 0)
    image = Image.fromarray(canvas.pixels.copy()).copy()
    ImageDraw.floodfill(image, (30, 20), 9)
    canvas.flood(30, 20, 9)

    assert (canvas.seen() == 9).sum() > 100
    assert (canvas.seen() == np.asarray(image)).all()


def test_a_sprite_keeps_what_is_behind_it_and_may_leave_the_screen(canvas):
    arrow = sprite(".F. 4.c")
    canvas.clear(1)
    for x, y in (10.2, 10), (-1, -1), (canvas.width - 1, canvas.height - 2), (9999, -9999):
        canvas.blit(arrow, x, y)
    seen = canvas.seen()

    assert seen[10:12, 10:13].tolist() == [[1, 15, 1], [4, 1, 12]]
    assert (seen[0, 1], seen[-1, -1], (seen != 1).sum()) == (12, 4, 5)


def test_text_is_what_the_bios_writes_even_after_the_program_has_set_registers(canvas):
    canvas.pc.interrupt(0x10, ah=0x0E, al=ord("R"), bl=14)
    by_bios = canvas.pc.frame().indices[:, :8].copy()
    canvas.pc.outw(0x3CE, 0x0205)
    canvas.text(16, 0, "R", 14)

    assert by_bios.any() and (canvas.seen()[:, 16:24] == by_bios).all()


def test_cards_are_drawn_in_monte_carlos_colours_on_baize():
    canvas = Canvas(pc := Machine())
    art = CardArt(canvas)
    canvas.clear(art.baize)
    art.draw("10h", 0, 0)
    art.draw(Card(10, "S"), 100, 0)
    art.draw_back(200, 0, design=11)
    canvas.show()
    hearts, spades, back, table = (
        {tuple(dot) for dot in pc.frame().rgb()[8:56, x + 8 : x + 64].reshape(-1, 3).tolist()}
        for x in (0, 100, 200, 300)
    )

    assert (255, 0, 0) in hearts - spades and (0, 0, 0) in spades and len(back) > 2
    assert table == {(0, 85, 0)}


def planar_pcx(rows, palette):
    """As PC Paintbrush saved an EGA picture: four planes of one bit."""
    height, width = rows.shape
    header = struct.pack(
        "<4B6H48sxBH", 10, 5, 1, 1, 0, 0, width - 1, height - 1, 640, 350, palette, 4, 2
    )
    planes = b"".join(np.packbits(row >> plane & 1).tobytes() for row in rows for plane in range(4))
    return header.ljust(128, b"\0") + b"".join(bytes([0xC1, byte]) for byte in planes)


def test_pcx_and_png_files_are_fitted_to_the_palette(canvas, tmp_path):
    palette, colours = canvas.pc.frame().palette, np.arange(16, dtype=np.uint8)[None]
    (tmp_path / "ega.pcx").write_bytes(planar_pcx(15 - colours, palette[::-1].tobytes()))
    nearly = Image.fromarray((palette[None] * 0.95 + 9).astype(np.uint8))
    nearly.save(tmp_path / "true.pcx")
    nearly.quantize(16).save(tmp_path / "indexed.png")
    for name in "ega.pcx", "true.pcx", "indexed.png":
        assert (canvas.load(tmp_path / name) == colours).all(), name

    Image.frombytes("RGBA", (2, 1), bytes([255, 255, 255, 255, 9, 9, 9, 0])).save(
        tmp_path / "a.png"
    )
    assert canvas.load(tmp_path / "a.png").tolist() == [[15, TRANSPARENT]]


def png(size, kind="PNG"):
    Image.effect_noise(size, 50).save(file := io.BytesIO(), kind)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "No such file"),
        (b"", "not a PCX or PNG"),
        (png((8, 8), "GIF"), "not a PCX or PNG"),
        (png((64, 64))[:300], "damaged"),
        (png((64, 64), "PCX")[:300], "damaged"),
        (png((8, 8), "PCX")[:8] + b"\xff\x7f" * 2 + png((8, 8), "PCX")[12:], "more than"),
    ],
    ids=range(6),
)
def test_a_bad_picture_file_gets_one_clear_error(tmp_path, content, words):
    if content is not None:
        (tmp_path / "bad").write_bytes(content)

    with pytest.raises(PictureError, match=f"cannot use .*bad: .*{words}"):
        Canvas(Machine()).load(tmp_path / "bad")


@pytest.mark.parametrize(
    "mistake",
    [
        lambda canvas: Canvas(Machine(), 0x13),
        lambda canvas: canvas.plot(0, 0, 16),
        lambda canvas: canvas.line(0, 0, 9, 9, "red"),
        lambda canvas: canvas.line(0, 0, 1e30, 9, 1),
        lambda canvas: canvas.circle(0, 0, -1, 1),
        lambda canvas: canvas.text(0, 0, "x", 1, scale=0),
        lambda canvas: canvas.set_palette([64] * 16),
        lambda canvas: sprite("FF F"),
        lambda canvas: sprite("FG"),
        lambda canvas: CardArt(canvas).draw("XX", 0, 0),
        lambda canvas: CardArt(canvas).draw(Card(0, "S"), 0, 0),
        lambda canvas: str(Card(1, "X")),
        lambda canvas: (canvas.blit(sprite("F") + 1, 0, 0), canvas.show()),
        lambda canvas: canvas.text(0, 0, "x", 1, scale=1.5),
        lambda canvas: TextScreen(Machine()).text(0, 0, "x", 16),
        lambda canvas: TextScreen(Machine()).text(0, 0, "x", 1, paper=12),
    ],
)
def test_a_bad_argument_is_a_value_error(mistake):
    with pytest.raises(ValueError, match=r"\w+ \w+"):
        mistake(Canvas(Machine()))


@pytest.mark.parametrize(
    "mistake",
    [
        lambda canvas: canvas.text(0, 0, 1200, 1),
        lambda canvas: sprite(["FF", "FF"]),
        lambda canvas: CardArt(Machine()),
        lambda canvas: play(Machine(), None),
        lambda canvas: Controls(Machine()).held(["a", "b"]),
        lambda canvas: Key.of(65),
        lambda canvas: Machine("COM1"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_a_type_error(mistake):
    with pytest.raises(TypeError, match="must be"):
        mistake(Canvas(Machine()))


@pytest.mark.parametrize("wrong", [math.inf, -math.inf, math.nan, None, "3"])
def test_a_place_or_size_that_is_no_finite_number_is_named(wrong):
    canvas, screen = Canvas(Machine()), TextScreen(Machine())
    art, window = CardArt(canvas), screen.window(0, 0, 9, 9)
    others = {"colour": 1, "ink": 1, "text": "a", "picture": sprite("F"), "card": "AS"}
    for method in (
        *(canvas.plot, canvas.fill, canvas.outline, canvas.line, canvas.circle, canvas.flood),
        *(canvas.text, canvas.blit, art.draw, art.draw_back),
        *(screen.text, screen.window, window.move_to, window.goto),
    ):
        parameters = inspect.signature(method).parameters.values()
        good = {it.name: others.get(it.name, 3) for it in parameters if it.default is it.empty}
        for name in good.keys() - others.keys():
            with pytest.raises((TypeError, ValueError), match=f"^{name} must be"):
                method(**good | {name: wrong})


def test_setting_the_palette_leaves_the_programs_buffer_alone():
    pc = Machine()
    pc.write(0x50000, b"a buffer of the program's")
    Canvas(pc).set_palette(range(16))

    assert pc.read(0x50000, 25) == b"a buffer of the program's"
