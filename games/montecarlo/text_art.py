"""The text view's pictures, in CP437 characters."""

from typing import NamedTuple

from games.kit.ansi import Colour


class Back(NamedTuple):
    rows: tuple[str, str, str]
    ink: Colour
    paper: Colour


# Named as in CARDS.CD2, so that a choice made in one view holds in the other.
BACKS = {
    "Crown": Back(("░░░░░░░", "░█▄█▄█░", "░▀▀▀▀▀░"), Colour.YELLOW, Colour.BLUE),
    "Brocade": Back(("╬╬╬╬╬╬╬", "╬╬ ♦ ╬╬", "╬╬╬╬╬╬╬"), Colour.WHITE, Colour.RED),
    "Art Deco": Back((" \\ │ / ", "──▄█▄──", " ═════ "), Colour.YELLOW, Colour.BLACK),
    "Tartan": Back(("▒█▒▒▒█▒", "▀█▀▀▀█▀", "▒█▒▒▒█▒"), Colour.BLUE, Colour.GREEN),
    "Harlequin": Back(("♦ ♦ ♦ ♦", " ♦ ♦ ♦ ", "♦ ♦ ♦ ♦"), Colour.LIGHT_RED, Colour.BLUE),
    "Roulette": Back((" ▄▀▀▀▄ ", " █ ┼ █ ", " ▀▄▄▄▀ "), Colour.RED, Colour.GREEN),
    "Casino Night": Back(("· ▄ ∙ ·", "▐▄███▄▌", "▐█▀█▀█▌"), Colour.WHITE, Colour.BLUE),
    "Regatta": Back(("  ▄▌▄  ", " ██▌██ ", "≈▀███▀≈"), Colour.WHITE, Colour.CYAN),
    "Grand Prix": Back(("▀▄▀▄▀▄▀", "▀▄ 7 ▄▀", "▀▄▀▄▀▄▀"), Colour.WHITE, Colour.BLACK),
    "Wedding Rings": Back(("♥     ♥", " ( () )", "♥     ♥"), Colour.YELLOW, Colour.MAGENTA),
    "Riviera": Back(("─┬─    ", " │ ▄█▄ ", "≈≈≈≈≈≈≈"), Colour.YELLOW, Colour.RED),
    "Lucky Seven": Back(("■  │■ ■", " ■ │   ", "  ■│■ ■"), Colour.LIGHT_RED, Colour.BLACK),
}
# Without colour a back may be shown in plain ASCII, so it is woven from two such characters.
PLAIN_BACKS = dict(
    zip(
        BACKS,
        ("/\\", "+-", "\\/", "|-", "<>", "()", ".'", "~^", "=:", "oO", "~~", "7 "),
        strict=True,
    )
)
COURTS = {1: "Ace", 11: "Jack", 12: "Queen", 13: "King"}

# The dark backgrounds of text mode are too bright for a table, so the felt is dots of a colour on
# black. There is one for each of palette.BACKGROUNDS.
FELTS = (
    ("░", Colour.GREEN),
    ("░", Colour.CYAN),
    ("▒", Colour.BLUE),
    ("░", Colour.BLUE),
    ("▒", Colour.MAGENTA),
    ("░", Colour.MAGENTA),
    ("░", Colour.RED),
    ("▒", Colour.RED),
    ("░", Colour.BROWN),
    ("░", Colour.DARK_GREY),
)
GREY_FELTS = {"Black": " ", "Charcoal": "░", "Speckled": "·", "Dotted": ".", "Pinstripe": "│"}
GREY_FELTS |= {"Ribbed": "─", "Twill": "/", "Tiled": "┼", "Waves": "~", "Stitched": "-"}

TITLE = (
    "██▄   ▄██  ▄█████▄  ██▄   ██ ████████ ███████",
    "████ ████ ██▀   ▀██ ████▄ ██    ██    ██     ",
    "██ ▀█▀ ██ ██     ██ ██ ▀████    ██    █████  ",
    "██     ██ ██▄   ▄██ ██   ▀██    ██    ██     ",
    "██     ██  ▀█████▀  ██    ██    ██    ███████",
    "                                             ",
    " ▄██████  ▄████▄  ██████▄  ██       ▄█████▄  ",
    "██▀      ██▀  ▀██ ██   ▄██ ██      ██▀   ▀██ ",
    "██       ████████ ██████▀  ██      ██     ██ ",
    "██▄      ██    ██ ██  ▀██▄ ██      ██▄   ▄██ ",
    " ▀██████ ██    ██ ██    ██ ███████  ▀█████▀  ",
)
TROPHY = (
    "▄▄████████▄▄",
    "█ ████████ █",
    " ▀▀██████▀▀ ",
    "     ██     ",
    "   ▄████▄   ",
)
PLAIN_TITLE = (
    "",
    "",
    "",
    ".   .   .--.   .   .  --.--  .---      .--    .    .--.   .      .--. ",
    "|\\ /|  |    |  |\\  |    |    |        |      / \\   |   |  |     |    |",
    "| ' |  |    |  | \\ |    |    |--      |     |---|  |--'   |     |    |",
    "|   |  |    |  |  \\|    |    |        |     |   |  |  \\   |     |    |",
    "'   '   '--'   '   '    '    '---      '--  '   '  '   '  '---   '--' ",
)
PLAIN_TROPHY = (
    r"  ________  ",
    r"((        ))",
    r"  \  52  /  ",
    r"   `-..-'   ",
    r"    _||_    ",
    r"   [____]   ",
)
# The casino by night, for the show after a win: its roofs, then its walls and lit windows.
CASINO_ROOFS = (
    "     ▄      ▄▄▄▄▄      ▄     ",
    "    ▄█▄   ▄███████▄   ▄█▄    ",
    "▄▄▄▄███▄▄▄█████████▄▄▄███▄▄▄▄",
)
CASINO_WALLS = (
    " ■ ■ ■ ■ C A S I N O ■ ■ ■ ■ ",
    " ■ ■ ■ ■ ■  ▄███▄  ■ ■ ■ ■ ■ ",
)
LETTERS = {
    "Y": (" ▄   ▄ ", " ▀▄ ▄▀ ", "   █   "),
    "O": ("  ▄▄▄  ", " █   █ ", " ▀▄▄▄▀ "),
    "U": (" ▄   ▄ ", " █   █ ", " ▀▄▄▄▀ "),
    "W": (" ▄   ▄ ", " █ ▄ █ ", " ▀▄▀▄▀ "),
    "I": ("  ▄▄▄  ", "   █   ", "  ▄█▄  "),
    "N": (" ▄   ▄ ", " █▀▄ █ ", " █  ▀█ "),
    "!": ("   ▄   ", "   █   ", "   ▄   "),
}
