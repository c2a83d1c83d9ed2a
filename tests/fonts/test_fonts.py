"""The ROM fonts are complete, and their line and block characters fit together."""

import re
import string
import unicodedata

import numpy as np
import pytest
from PIL import Image

from hal.bios import fonts
from hal.cp437 import CP437
from tests.support.programs import ROOT
from tools import font_sheet

BLANK = [0x00, 0x20, 0xFF]
BOXES = CP437[0xB3:0xDB]
WEIGHTS = {"LIGHT": 1, "SINGLE": 1, "DOUBLE": 2}
SIDES = {"VERTICAL": ["UP", "DOWN"], "HORIZONTAL": ["LEFT", "RIGHT"]}


@pytest.fixture(params=[14, 8])
def height(request):
    return request.param


def glyph(character, height):
    start = CP437.index(character) * height
    rows = np.frombuffer(fonts.load(height), np.uint8, height, start)
    return np.unpackbits(rows).reshape(height, 8).astype(bool)


def lit(dots):
    return np.flatnonzero(dots).tolist()


def arms(character):
    """How many lines leave each side of a box character, going by its Unicode name."""
    name = unicodedata.name(character).removeprefix("BOX DRAWINGS ")
    lines = dict.fromkeys(["UP", "DOWN", "LEFT", "RIGHT"], 0)
    weight = None
    for clause in name.split(" AND "):
        words = clause.split()
        weight = next((WEIGHTS[word] for word in words if word in WEIGHTS), weight)
        (direction,) = (word for word in words if word not in WEIGHTS)
        for side in SIDES.get(direction, [direction]):
            lines[side] = weight
    return lines


def test_source_holds_256_labelled_glyphs_in_order(height):
    text = (ROOT / f"fonts/cp437-8x{height}.txt").read_text("utf-8")
    blocks = re.sub(r"(?m)^;.*\n", "", text).strip().split("\n\n")
    assert len(blocks) == 256
    for code, block in enumerate(blocks):
        label = ".+" if code in BLANK else re.escape(CP437[code])
        assert re.fullmatch(rf"\[{code:02X}\] {label}(\n[.#]{{8}}){{{height}}}", block)
    assert len(fonts.load(height)) == 256 * height


def test_only_the_three_spaces_are_blank_or_alike(height):
    font = fonts.load(height)
    codes = {}
    for code in range(256):
        codes.setdefault(font[code * height :][:height], []).append(code)
    assert codes.pop(bytes(height)) == BLANK
    assert [alike for alike in codes.values() if len(alike) > 1] == []


@pytest.mark.parametrize("pair", ["0O", "1l", "1I", "lI", "5S", "8B", "2Z"])
def test_lookalikes_differ_by_several_dots(pair, height):
    assert (glyph(pair[0], height) ^ glyph(pair[1], height)).sum() >= 4


def test_letters_and_digits_keep_to_the_metrics(height):
    top, baseline, descent = {14: (2, 10, 12), 8: (0, 6, 7)}[height]
    for character in string.ascii_letters + string.digits:
        dots = glyph(character, height)
        rows = lit(dots.any(axis=1))
        assert not dots[:, 7].any(), character
        assert rows[-1] == (descent if character in "Qgjpqy" else baseline), character
        assert character.islower() or rows[0] == top, character


def test_box_edges_are_what_their_names_say(height):
    middle = height // 2 - 1
    columns = [[], [3, 4], [1, 2, 5, 6]]
    rows = [[], [middle], [middle - 1, middle + 1]]
    for character in BOXES:
        dots, lines = glyph(character, height), arms(character)
        assert lit(dots[0]) == columns[lines["UP"]], character
        assert lit(dots[-1]) == columns[lines["DOWN"]], character
        assert lit(dots[:, 0]) == rows[lines["LEFT"]], character
        assert lit(dots[:, -1]) == rows[lines["RIGHT"]], character


def test_box_lines_have_no_loose_ends(height):
    for character in BOXES:
        dots = np.pad(glyph(character, height), 1, mode="edge").astype(int)
        neighbours = dots[:-2, 1:-1] + dots[2:, 1:-1] + dots[1:-1, :-2] + dots[1:-1, 2:]
        assert (neighbours[glyph(character, height)] >= 2).all(), character


def test_half_blocks_tile_the_cell(height):
    y, x = np.indices((height, 8))
    assert glyph("█", height).all()
    assert (glyph("▀", height) == (y < height // 2)).all()
    assert (glyph("▄", height) == (y >= height // 2)).all()
    assert (glyph("▌", height) == (x < 4)).all()
    assert (glyph("▐", height) == (x >= 4)).all()


@pytest.mark.parametrize(("character", "cover"), [("░", 0.25), ("▒", 0.5), ("▓", 0.75)])
def test_shades_tile_without_a_seam(character, cover, height):
    dots = glyph(character, height)
    assert dots.mean() == cover
    assert (dots == np.roll(dots, 2, axis=0)).all()
    assert (dots == np.roll(dots, 4, axis=1)).all()


def test_integral_halves_join(height):
    assert lit(glyph("⌠", height)[-1]) == lit(glyph("⌡", height)[0]) == [3, 4]


def test_contact_sheet_is_a_two_colour_png(tmp_path):
    font_sheet.main([str(tmp_path / "sheet.png")])
    with Image.open(tmp_path / "sheet.png") as image:
        assert image.format == "PNG"
        assert len(image.getcolors()) == 2
