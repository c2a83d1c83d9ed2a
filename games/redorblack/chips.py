"""Money as chips, in a casino's colours."""

from games.kit.door import Colour
from games.redorblack.sprites import Pen, Sprite, coloured, placed, plain

WIDTH, HEIGHT = 7, 3
BAIZE = "▒"  # of a field, in green on black

# The least that each colour is worth. White can be read on these three in any terminal's palette.
_COLOURS = {1000: Colour.MAGENTA, 100: Colour.RED, 1: Colour.BLUE}
_RAKE, _RAKE_STEP = (Colour.YELLOW, Colour.BLACK), 4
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


def raking(amount: int, offset: int) -> list[Sprite]:
    """The frames in which a rake pulls the chip off its field, to the left.

    The field begins at column 0, and the chip lies `offset` columns into it.
    """
    frames = []
    for column in range(offset, -WIDTH - _RAKE_STEP - 1, -_RAKE_STEP):
        head = column + WIDTH
        frame = [
            *placed(stake(amount), 0, column),
            *placed(plain(["─" * max(0, column)], _RAKE), 1, 0),
            *placed(plain(["▐", "▐", "▐"], _RAKE), 0, head),
            *placed(
                plain([BAIZE * _RAKE_STEP] * HEIGHT, (Colour.GREEN, Colour.BLACK)), 0, head + 1
            ),
        ]
        frames.append(
            [
                it._replace(column=max(0, it.column), text=text)
                for it in frame
                if (text := it.text[max(0, -it.column) :])
            ]
        )
    return frames


def winnings(times: int) -> Sprite:
    """A stack of gold beside the stake, with a layer for each time that the stake is paid."""
    return placed(plain(["════"] * times, (Colour.BLACK, Colour.YELLOW)), HEIGHT - times, 0)
