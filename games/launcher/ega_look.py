"""The menu in mode 10h. numpy is imported where it is used, so that text mode never loads it."""

from collections.abc import Mapping

from games.kit.local import TRANSPARENT, Box, Canvas, Paint
from games.kit.local.pictures import Pixels
from games.launcher.layout import FOOT_ROW, SIGN, SUBTITLE_ROW, Entry

_CELL_WIDTH, _CELL_HEIGHT = 8, 14
_BACKS = ("back:Casino Night", "back:Roulette", "back:Lucky Seven")  # for the tall entries
_GOLD_LEAF = (Paint.WHITE, Paint.WHITE, *[Paint.YELLOW] * 4, *[Paint.GOLD] * 4)
_FOLD = (Paint.BLACK, *[Paint.MAROON] * 3, *[Paint.RED] * 2, *[Paint.MAROON] * 2)
_CORD = (Paint.GOLD, Paint.YELLOW, Paint.GOLD, Paint.BROWN)
_CHIPS = (Paint.MAROON, Paint.NAVY, Paint.BLACK, Paint.BROWN)
_CURTAIN_WIDTH, _TIE_WIDTH, _TIE_Y, _FOLDS = 72, 18, 200, 5


class EgaLook:
    def __init__(self, pictures: Mapping[str, Pixels]) -> None:
        # A player's own card files may have other backs.
        backs = [name for name in (*_BACKS, *pictures) if name.startswith("back:")]
        self._backs = [pictures[name] for name in backs if name in pictures]
        self._foyer: Pixels | None = None

    def foyer(self, heading: str, subtitle: str, canvas: Canvas) -> None:
        if self._foyer is None:
            letters = _large_letters(canvas, heading)
            _room(canvas)
            _sign(canvas, letters)
            subtitle = f"♠ ♥  {subtitle}  ♦ ♣"
            x, y = (canvas.width - 8 * len(subtitle)) // 2, SUBTITLE_ROW * _CELL_HEIGHT
            _shadowed(canvas, x, y, subtitle, Paint.WHITE)
            self._foyer = canvas.pixels.copy()
        canvas.pixels[:] = self._foyer

    def entry(self, entry: Entry, is_lit: bool, canvas: Canvas) -> None:
        x, y, width, height = _in_pixels(entry.box)
        left, ink = entry.title_at[0] * _CELL_WIDTH, Paint.YELLOW if is_lit else Paint.WHITE
        summary_x, summary_y = entry.summary_at[0] * _CELL_WIDTH, entry.summary_at[1] * _CELL_HEIGHT
        canvas.fill(x, y, width, height, Paint.NAVY if is_lit else Paint.BLACK)
        _frame(canvas, entry.box, is_lit)
        if entry.is_tall:
            back = self._backs[(entry.number - 1) % len(self._backs)]
            canvas.blit(back, x + 10, y + (height - len(back)) // 2)
            _chip(canvas, x + 80, y + height // 2 + 18, entry.number)
            scale = 2 if 2 * _CELL_WIDTH * len(entry.title) < x + width - left - 4 else 1
            top = y + (height - _CELL_HEIGHT * (scale + len(entry.summary))) // 2
            _shadowed(canvas, left, top, entry.title, ink, scale)
            summary_y = top + _CELL_HEIGHT * scale
        else:
            if entry.box.height == 2:
                _chip(canvas, x + 30, y + 13, entry.number)
            else:
                canvas.text(x + 8, y, f"{'►' * is_lit:1}{entry.number:>3}", Paint.GOLD)
            canvas.text(left, y, entry.title, ink)
        for down, line in enumerate(entry.summary):
            canvas.text(summary_x, summary_y + down * _CELL_HEIGHT, line, Paint.SKY)


def _in_pixels(box: Box) -> tuple[int, int, int, int]:
    column, row, width, height = box
    return column * _CELL_WIDTH, row * _CELL_HEIGHT, width * _CELL_WIDTH, height * _CELL_HEIGHT


def _shadowed(canvas: Canvas, x: int, y: int, text: str, ink: Paint, scale: int = 1) -> None:
    canvas.text(x + scale, y + 1, text, Paint.BLACK, scale)
    canvas.text(x, y, text, ink, scale)


def _room(canvas: Canvas) -> None:
    """A papered wall and a floor, between two curtains that gold cords tie back."""
    import numpy as np

    ys, xs = np.indices(canvas.pixels.shape)
    is_trellis = (abs(xs % 32 - 16) // 2 + abs(ys % 14 - 7) == 7) & (xs % 2 == 0)
    canvas.pixels[:] = np.where(is_trellis, Paint.BAIZE_SHADE, Paint.BAIZE)
    floor = FOOT_ROW * _CELL_HEIGHT
    canvas.fill(0, floor - 1, canvas.width, canvas.height, Paint.BLACK)
    canvas.fill(0, floor - 2, canvas.width, 1, Paint.GOLD)
    for y in range(canvas.height):
        if y < _TIE_Y:
            width = _TIE_WIDTH + (_CURTAIN_WIDTH - _TIE_WIDTH) * (1 - (y / _TIE_Y) ** 2)
        else:
            width = _TIE_WIDTH + 22 * ((y - _TIE_Y) / (canvas.height - _TIE_Y)) ** 0.5
        across = np.arange(round(width))
        cloth = np.take(_FOLD, (across * len(_FOLD) * _FOLDS / width).astype(int), mode="wrap")
        if abs(y - _TIE_Y) <= 3:
            cloth = np.take(_CORD, across + y, mode="wrap")
        cloth[-1] = Paint.BLACK
        canvas.pixels[y, across] = canvas.pixels[y, -1 - across] = cloth


def _sign(canvas: Canvas, letters: Pixels) -> None:
    """The heading in gold, in a border of light bulbs."""
    import numpy as np

    x, y, width, height = _in_pixels(SIGN)
    y, height = y + 2, height - 5
    canvas.fill(x, y, width, height, Paint.MAROON)
    canvas.outline(x, y, width, height, Paint.YELLOW, Paint.BROWN)
    canvas.fill(x + 16, y + 12, width - 32, height - 24, Paint.NAVY)
    canvas.outline(x + 16, y + 12, width - 32, height - 24, Paint.BROWN, Paint.YELLOW)
    across, down = range(x + 8, x + width, 16), range(y + 6, y + height, 11)
    for bulb_x in across:
        for bulb_y in down if bulb_x in (across[0], across[-1]) else (down[0], down[-1]):
            canvas.circle(bulb_x, bulb_y, 4, Paint.GOLD, filled=True)
            canvas.circle(bulb_x, bulb_y, 3, Paint.YELLOW, filled=True)
            canvas.fill(bulb_x - 1, bulb_y - 1, 2, 2, Paint.WHITE)
    rows, columns = letters.shape
    left, top = x + (width - columns) // 2, y + (height - rows) // 2
    leaf = np.take(_GOLD_LEAF, np.arange(rows) * len(_GOLD_LEAF) // rows)[:, None]
    depth = rows // _CELL_HEIGHT - 1
    for shift in range(depth, -1, -1):
        ink = leaf if not shift else Paint.BLACK if shift == depth else Paint.MAROON
        canvas.blit(np.where(letters, ink, TRANSPARENT), left + shift, top + shift)


def _large_letters(canvas: Canvas, text: str) -> Pixels:
    """The ROM's letters, as large as fit the sign, with their steps rounded off. 1 is ink."""
    import numpy as np

    text = text[: SIGN.width - 6]
    canvas.clear(0)
    canvas.text(0, 0, text, 1)
    dots = canvas.pixels[:_CELL_HEIGHT, : _CELL_WIDTH * len(text)].copy()
    scale = min(4, (SIGN.width - 6) // len(text))
    if scale == 1:
        return dots
    # Each dot is enlarged, and then takes the side of most of its neighbours.
    large = np.pad(dots.repeat(scale, 0).repeat(scale, 1), scale // 2)
    side = scale // 2 * 2 + 1
    windows = np.lib.stride_tricks.sliding_window_view(large, (side, side))
    rounded: Pixels = (2 * windows.sum(axis=(2, 3)) > side * side).astype(np.uint8)
    return rounded


def _frame(canvas: Canvas, box: Box, is_lit: bool) -> None:
    """An entry of one row has room for only the sides."""
    x, y, width, height = _in_pixels(box)
    ink = Paint.YELLOW if is_lit and box.height > 2 else Paint.GOLD
    for side in (x, x + width - 2):
        canvas.fill(side, y, 2, height, ink)
    if box.height > 1:
        canvas.outline(x, y, width, height, ink)


def _chip(canvas: Canvas, x: int, y: int, number: int) -> None:
    """Its value is the key to press."""
    colour = _CHIPS[(number - 1) % len(_CHIPS)]
    canvas.circle(x, y, 16, Paint.WHITE, filled=True)
    for across, down in ((-16, -2), (11, -2), (-3, -12), (-3, 8)):
        canvas.fill(x + across, y + down, 6, 5, Paint.RED)
    canvas.circle(x, y, 11, colour, filled=True)
    canvas.text(x - 3, y - 6, str(number), Paint.WHITE)
