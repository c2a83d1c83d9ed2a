from pathlib import Path

import pytest

from games.kit.local import lcd
from games.kit.local.card_art import load_art
from games.kit.local.palette import BACKGROUNDS, Paint, registers

EVERY_PALETTE = [
    *(pytest.param(registers(n, False), id=cloth.name) for n, cloth in enumerate(BACKGROUNDS)),
    pytest.param(registers(0, True), id="LCD"),
]


def rgb(value):
    r, g, b, big_r, big_g, big_b = map(int, f"{value:06b}")
    return big_r * 0xAA + r * 0x55, big_g * 0xAA + g * 0x55, big_b * 0xAA + b * 0x55


def luminance(value):
    linear = {level: ((level / 255 + 0.055) / 1.055) ** 2.4 for level in (0x55, 0xAA, 0xFF)}
    red, green, blue = (linear.get(level, 0) for level in rgb(value))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(palette, one, other):
    """The WCAG contrast ratio, from 1 to 21."""
    dark, light = sorted(luminance(palette[colour]) for colour in (one, other))
    return (light + 0.05) / (dark + 0.05)


def test_the_default_palette_is_the_one_the_art_is_drawn_in():
    shown = " ".join(bytes(rgb(value)).hex() for value in registers(0, False))

    assert shown == (
        "000000 0000aa 00aa00 55aaff ff0000 aa0000 aa5500 aaaaaa "
        "555555 0055ff 005500 000000 ffaaaa ffaa00 ffff55 ffffff"
    )


def test_there_are_at_least_eight_different_cloths_each_with_a_darker_shade():
    assert len({cloth.baize for cloth in BACKGROUNDS}) == len(BACKGROUNDS) >= 8
    assert len({cloth.name for cloth in BACKGROUNDS}) == len(BACKGROUNDS)
    assert all(luminance(cloth.shade) < luminance(cloth.baize) for cloth in BACKGROUNDS)


def test_a_background_changes_only_the_two_cloth_registers():
    for number, background in enumerate(BACKGROUNDS):
        expected = registers(0, False)
        expected[10:12] = background.baize, background.shade

        assert registers(number, False) == expected


@pytest.mark.parametrize("palette", EVERY_PALETTE)
def test_text_reads(palette):
    for ink in (Paint.WHITE, Paint.YELLOW):
        for paper in (Paint.BAIZE, Paint.BAIZE_SHADE, Paint.NAVY):
            assert contrast(palette, ink, paper) >= 4.5
    assert contrast(palette, Paint.BLACK, Paint.LIGHT_GREY) >= 7


@pytest.mark.parametrize("palette", EVERY_PALETTE)
def test_cards_and_selection_outlines_stand_out(palette):
    assert contrast(palette, Paint.WHITE, Paint.BAIZE) >= 7
    for outline in (Paint.YELLOW, Paint.SKY):
        assert contrast(palette, outline, Paint.BAIZE) >= 2.9
        assert contrast(palette, outline, Paint.BLACK) >= 7


def test_the_lcd_palette_is_all_grey_whatever_the_background():
    for number in range(len(BACKGROUNDS)):
        assert all(len(set(rgb(value))) == 1 for value in registers(number, True))


@pytest.mark.parametrize("red", ["AD", "AH", "5D", "9H"])
def test_on_an_lcd_red_suits_are_outlined_in_black_and_black_suits_are_solid(red):
    pictures, palette = load_art(Path("nowhere"))[0], registers(0, True)
    card = lcd.hollowed(pictures[red], is_court=False)
    marks = card[pictures[red] == Paint.RED]

    assert {contrast(palette, colour, Paint.BLACK) for colour in set(marks)} == {1, 21}
    assert (marks == Paint.WHITE).mean() > 0.3
