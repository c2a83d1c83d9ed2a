"""Money as chips, in a casino's colours."""

from games.kit.door import Colour
from games.redorblack.sprites import Pen, Sprite, coloured, placed, plain

WIDTH, HEIGHT = 7, 3

# The least that each colour is worth. White can be read on these three in any terminal's palette.
_COLOURS = {1000: Colour.MAGENTA, 100: Colour.RED, 1: Colour.BLUE}
_UNITS = {10**9: "B", 10**6: "M", 10**3: "K"}


def pen(amount: int) -> Pen:
    return Colour.WHITE, next(colour for worth, colour in _COLOURS.items() if amount >= worth)


def label(amount: int) -> str:
    """At most five characters. A `+` says that it was rounded down."""
    if amount < 100_000:
        return f"${amount}" if amount < 10_000 else str(amount)
    unit = next(unit for unit in _UNITS if amount >= unit)
    return f"{amount // unit}{_UNITS[unit]}{'+' * bool(amount % unit)}"


def stake(amount: int) -> Sprite:
    """A chip with the amount on it."""
    ink, colour = pen(amount)
    return coloured(
        ["▄ ▀ ▀ ▄", f"▌{label(amount):^5}▐", "▀ ▄ ▄ ▀"],
        ["eccccce", "ccccccc", "eccccce"],
        {"c": (ink, colour), "e": (colour, Colour.BLACK)},
    )


def winnings(times: int) -> Sprite:
    """A stack of gold beside the stake, with a layer for each time that the stake is paid."""
    return placed(plain(["════"] * times, (Colour.BLACK, Colour.YELLOW)), HEIGHT - times, 0)
