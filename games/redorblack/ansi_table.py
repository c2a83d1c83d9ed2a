"""The table drawn in place. Only what changes is sent, for the sake of a 2400-baud caller."""

from collections.abc import Sequence
from typing import NamedTuple

from games.kit.ansi import COLUMNS
from games.kit.door import Colour, Door, Hotspot, Stroke
from games.redorblack import chips, controls, rows, sounds, words
from games.redorblack.rules import TARGET, Bet, Coup
from games.redorblack.sprites import Pen, Sprite, placed
from games.redorblack.support import ENCODING
from games.redorblack.tables import LAST_COUPS, Figures, Question, Stake, result_mark


class Layout(NamedTuple):
    row_tops: tuple[int, int]  # black, then red
    cloth: Colour  # under the cards
    figures_row: int
    labels_pen: Pen  # for the figures
    has_fields: bool  # and the strip of last coups


CASINO = Layout((3, 10), Colour.GREEN, 20, (Colour.YELLOW, Colour.RED), True)
# A sysop's ROB.ANS may have been drawn for the first release, which had no strip to give a caption.
CLASSIC = Layout((5, 12), Colour.BLACK, 19, (Colour.BLACK, Colour.GREEN), False)
_CASINO_MARK = b"Last coups"

_FIGURE_COLUMNS = (3, 34, 47, 68)
_MESSAGE_ROWS = (21, 22)
_PROMPT_ROW, _MARGIN = 23, 2
_FIELDS_ROW, _FIELD_WIDTH = 16, 19
_FIELD_COLUMNS = {Bet.RED: 2, Bet.BLACK: 21, Bet.COULEUR: 40, Bet.INVERSE: 59}
_CHIP_OFFSET = 6
_STRIP_ROW, _STRIP_LEFT, _MARK_WIDTH = 1, 38, 4
_STRIP_PENS = {
    Bet.RED: (Colour.LIGHT_RED, Colour.BLACK),
    Bet.BLACK: (Colour.WHITE, Colour.BLACK),
    None: (Colour.LIGHT_GREEN, Colour.BLACK),
}
_RACK_LEFT = 50
_RUB_OUT = "\b" * COLUMNS
_PRACTICE_COLUMNS, _PRACTICE_PEN = (3, 34, 68), (Colour.YELLOW, Colour.MAGENTA)


class AnsiTable:
    def __init__(
        self, door: Door, art: bytes, name: str, past: Sequence[Coup], sound: sounds.Sounds
    ) -> None:
        self._door = door
        self._art = art
        self._name = name
        self._sound = sound
        self._layout = CASINO if _CASINO_MARK in art else CLASSIC
        self._past = list(past)
        self._last_figures: Figures | None = None
        # All that follows is what is on the screen.
        self._figures: dict[str, str] = {}
        self._messages: dict[int, tuple[str, Colour]] = {}
        self._stake: Stake | None = None
        self._winnings: Sprite = []
        self._rows: list[rows.LaidRow] = []
        self._light: Sprite = []
        self._rack: Sprite = []

    def draw(self) -> None:
        self._door.clear()
        self._door.show(self._art, ENCODING)
        self._door.status(self._name)
        picture = self._strip() + (self._sweep() if self._rows else [])
        picture += [stroke for row in self._rows for stroke in row.picture]
        self._door.paint(picture + self._light + self._chip() + self._winnings)
        self._figures = {}
        if self._last_figures:
            self.show_figures(self._last_figures)
        for line, (text, colour) in self._messages.items():
            self._door.paint(_line(line, text, colour))
        self._door.paint(self._rack)

    def show_figures(self, figures: Figures) -> None:
        self._last_figures = figures
        line, (ink, paper) = self._layout.figures_row, self._layout.labels_pen
        columns: Sequence[int] = _FIGURE_COLUMNS
        if figures.is_practice:
            columns, (ink, paper) = _PRACTICE_COLUMNS, _PRACTICE_PEN
            if not self._figures:
                self._door.paint([Stroke(line, 1, "", ink, paper)])
        for column, (label, value) in zip(columns, figures.labelled(), strict=True):
            shown = self._figures.get(label, "")
            if not shown:
                self._door.paint([Stroke(line, column, f"{label} ", ink, paper)])
            if value != shown:
                start = column + len(label) + 1
                padded = value.ljust(len(shown))
                self._door.paint([Stroke(line, start, padded, Colour.WHITE, paper)])
                self._figures[label] = value

    def say(self, first: str, second: str = "", colour: Colour = Colour.WHITE) -> None:
        for line, text, ink in zip(
            _MESSAGE_ROWS, (first, second), (Colour.GREY, colour), strict=True
        ):
            if text != self._messages.get(line, ("", ink))[0]:
                self._messages[line] = text, ink
                self._door.paint(_line(line, text, ink if text else Colour.GREY))

    def ask(self, question: Question) -> None:
        buttons = self._buttons(question)
        self._rack = []
        for amount, button in _rack(question.amounts):
            buttons.append(button)
            if self._door.has_mouse:
                text = chips.label(amount) if question.is_money else str(amount)
                pen = chips.pen(amount) if question.is_money else (Colour.WHITE, Colour.BLUE)
                self._rack.append(Stroke(button.row, button.column, f"{text:^5}", *pen))
        wipe, asked = _line(_PROMPT_ROW, str(question), Colour.LIGHT_CYAN)
        self._door.paint([wipe, *self._rack, asked])
        self._door.colour(Colour.LIGHT_CYAN)
        controls.offer(self._door, buttons)

    def deal(self, stake: Stake, coup: Coup, gain: int, delay: float) -> None:
        door, layout = self._door, self._layout
        door.paint(_line(_PROMPT_ROW, "", Colour.GREY) + self._sweep() + self._place(stake))
        self._sound.play(sounds.CHIPS)
        self._rack, self._winnings = [], self._winnings_for(stake, gain)
        self._rows = [
            rows.lay(cards, top, layout.cloth, door.has_suits)
            for cards, top in zip(coup, layout.row_tops, strict=True)
        ]
        self._light = self._light_for(coup)
        for row in self._rows:
            for card, total in zip(row.cards, row.totals, strict=True):
                self._sound.play(sounds.CARD)
                door.paint([*card, total])
                door.wait(delay)
        door.paint(self._light + self._winnings + self._add_to_strip(coup))

    def rake(self, gain: int, seconds: float) -> None:
        if gain >= 0 or not (self._stake and self._layout.has_fields):
            return
        bet, left = self._stake.bet, self._stake.wager + gain
        if left:  # The bank has taken only half.
            self._door.paint(self._place(Stake(bet, left)))
            return
        frames = chips.raking(self._stake.wager, _CHIP_OFFSET - 1)
        for frame in frames:
            self._door.wait(seconds / len(frames))
            self._door.paint(placed(frame, _FIELDS_ROW + 1, _FIELD_COLUMNS[bet] + 1))
        self._stake = None

    def _light_for(self, coup: Coup) -> Sprite:
        """The row that wins is lit. After a refait both are, in the colour of its cost."""
        (black, red), cloth, said = self._rows, self._layout.cloth, words.banner(coup)
        if coup.winning_row:
            lit = red if coup.winning_row is Bet.RED else black
            band = rows.band(lit, said, (Colour.BLACK, Colour.YELLOW))
            return band + rows.large_total(lit, (Colour.YELLOW, cloth))
        pen = Colour.WHITE, Colour.RED if coup.best == TARGET else Colour.BLUE
        light = [it for row in self._rows for it in rows.large_total(row, (Colour.WHITE, cloth))]
        for row, text in zip(self._rows, said.split(": "), strict=True):
            light += rows.band(row, f"»»»  {text}  «««", pen)
        return light

    def _sweep(self) -> Sprite:
        return [
            Stroke(line, rows.LEFT, "", Colour.GREY, self._layout.cloth)
            for top in self._layout.row_tops
            for line in range(top, top + rows.HEIGHT)
        ]

    def _place(self, stake: Stake) -> Sprite:
        """Take the last winnings away, and move or change the chip if the stake is another."""
        old_chip, was, self._stake = self._chip(), self._stake, stake
        gone = self._winnings + (old_chip if was and was.bet is not stake.bet else [])
        baize = []
        for line in sorted({it.row for it in gone}):
            left = min(it.column for it in gone if it.row == line)
            right = max(it.column + len(it.text) for it in gone if it.row == line)
            baize.append(Stroke(line, left, chips.BAIZE * (right - left), Colour.GREEN))
        return baize + (self._chip() if stake != was else [])

    def _winnings_for(self, stake: Stake, gain: int) -> Sprite:
        if gain <= 0 or not self._layout.has_fields:
            return []
        column = _FIELD_COLUMNS[stake.bet] + _CHIP_OFFSET + chips.WIDTH + 1
        return placed(chips.winnings(gain // stake.wager), _FIELDS_ROW + 1, column)

    def _chip(self) -> Sprite:
        if not (self._stake and self._layout.has_fields):
            return []
        column = _FIELD_COLUMNS[self._stake.bet] + _CHIP_OFFSET
        return placed(chips.stake(self._stake.wager), _FIELDS_ROW + 1, column)

    def _strip(self) -> Sprite:
        if not self._layout.has_fields:
            return []
        columns = range(_STRIP_LEFT, COLUMNS, _MARK_WIDTH)
        return [
            Stroke(_STRIP_ROW, column, f"{result_mark(it)} ", *_STRIP_PENS[it.winning_row])
            for column, it in zip(columns, self._past, strict=False)
        ]

    def _add_to_strip(self, coup: Coup) -> Sprite:
        """A full strip drops its older half, which is cheaper than moving it along each time."""
        is_full = len(self._past) == LAST_COUPS
        self._past = [*self._past[LAST_COUPS // 2 + 1 if is_full else 0 :], coup]
        strip = self._strip()
        if not (strip and is_full):
            return strip[-1:]
        blank = " " * (LAST_COUPS - len(strip)) * _MARK_WIDTH
        return [*strip, Stroke(_STRIP_ROW, strip[-1].column + _MARK_WIDTH, blank, Colour.WHITE)]

    def _buttons(self, question: Question) -> list[Hotspot]:
        """The words of the question. A field is its own bet, or else the same as Play."""
        answers = question.answers
        buttons = [
            Hotspot(keys, _PROMPT_ROW, _MARGIN + question.words.rindex(word), len(word))
            for word, keys in answers.items()
        ]
        for bet, column in _FIELD_COLUMNS.items() if self._layout.has_fields else ():
            if keys := answers.get(str(bet)) or answers.get("Play"):
                buttons.append(Hotspot(keys, _FIELDS_ROW, column, _FIELD_WIDTH, 1 + chips.HEIGHT))
        return buttons


def _line(row: int, text: str, colour: Colour) -> Sprite:
    """Blank the row, and write any text on it."""
    written = [Stroke(row, _MARGIN, text[: COLUMNS + 1 - _MARGIN], colour)] if text else []
    return [Stroke(row, _MARGIN, "", colour), *written]


def _rack(amounts: Sequence[int]) -> list[tuple[int, Hotspot]]:
    """A click on an amount replaces whatever has been typed."""
    return [
        (amount, Hotspot(f"{_RUB_OUT}{amount}\r", _PROMPT_ROW, _RACK_LEFT + 6 * place, 5))
        for place, amount in enumerate(amounts)
    ]
