"""Write an enlarged contact sheet of the ROM fonts, with sample text, as a PNG.

Usage: python -m tools.font_sheet sheet.png [--height {8,14}]
"""

import argparse
from collections.abc import Sequence

from PIL import Image, ImageOps

from hal.bios import fonts
from hal.cp437 import CP437

# A dot of 640x350 on a 4:3 screen is 1.37 times as tall as it is wide.
DOT_WIDTH, DOT_HEIGHT = 3, 4
COLUMNS = 68

SAMPLE = """\
The quick brown fox jumps over the lazy dog. "Sphinx, judge my vow!"
PACK MY BOX WITH FIVE DOZEN LIQUOR JUGS; Waltz, bad nymph (quickly)?
0O 1lI| 5S 8B 2Z 6G  $1,234,567.90 + 8% = #42  a[i] {x<y} C:\\>*.*
A♠ K♥ Q♦ J♣ 10♠  ►Deal◄ ▲▼ ←↑↓→  Señor Müller, déjà vu à Århus & Co.
┌─┬─┐╔═╦═╗╒═╤═╕╓─╥─╖ ░░░▒▒▒▓▓▓███ ▄▄▄ ⌠  Welcome back! You have
├─┼─┤╠═╬═╣╞═╪═╡╟─╫─╢ ░░░▒▒▒▓▓▓███ ▌■▐ ⌡  fifteen minutes remaining.
└─┴─┘╚═╩═╝╘═╧═╛╙─╨─╜ ░░░▒▒▒▓▓▓███ ▀▀▀    New Game  Options  Help
"""


def panel(height: int) -> Image.Image:
    """One font's 256 glyphs above the sample text, a pixel to a dot."""
    font = fonts.load(height)
    pitch = height + 3
    sample = SAMPLE.splitlines()
    sample_top = 8 * pitch + height // 2
    image = Image.new("L", (8 * COLUMNS, sample_top + (len(sample) + 1) * height))

    def draw(code: int, x: int, y: int) -> None:
        image.paste(Image.frombytes("1", (8, height), font[code * height :][:height]), (x, y))

    for code in range(256):
        row, column = divmod(code, 32)
        draw(code, column * (image.width // 32), row * pitch)
    for row, line in enumerate(sample):
        for column, character in enumerate(line):
            draw(CP437.index(character), column * 8, sample_top + row * height)
    return image


def sheet(heights: Sequence[int]) -> Image.Image:
    """The panels of the given fonts, stacked and enlarged to the screen's proportions."""
    panels = [panel(height) for height in heights]
    image = Image.new("L", (8 * COLUMNS, sum(each.height for each in panels)))
    top = 0
    for each in panels:
        image.paste(each, (0, top))
        top += each.height
    image = ImageOps.expand(image, 8)
    size = (image.width * DOT_WIDTH, image.height * DOT_HEIGHT)
    return ImageOps.colorize(image.resize(size, Image.Resampling.NEAREST), "#0000aa", "#ffffff")


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Write a contact sheet of the ROM fonts.")
    parser.add_argument("path", help="the PNG file to write")
    parser.add_argument("--height", type=int, choices=(8, 14), help="show only this font")
    args = parser.parse_args(argv)
    try:
        sheet([args.height] if args.height else [14, 8]).save(args.path, "PNG")
    except OSError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
