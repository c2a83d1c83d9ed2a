"""Choosing a game, by a click, its number, its first letter or the arrows."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from games.kit.call import Call
from games.kit.local import Box, Button, Drawing, Label, Stage, Widget
from games.launcher import ega_look, layout, text_look
from hal import Machine

_HEADING = "The Games Room"
_SUBTITLE = "Card games of 1991"
_HOW_TO_CHOOSE = "Click, or press a number or a first letter."
_SLOWEST_FOR_GRAPHICS = 57_600  # baud
_SLOWEST_FOR_ORNAMENT = 9600
_NEXT_DIGIT_SECONDS = 2
_ENTER_AFTER_KEY_SECONDS, _STALE_KEY_SECONDS = 0.2, 0.05
_ENTER = 0x0D
_STEPS = {"up": -1, "left": -1, "shift+tab": -1, "down": 1, "right": 1, "tab": 1}
_SCREEN = Box(0, 0, 80, 25)
_MORE, _QUIT = Box(51, layout.FOOT_ROW, 12, 2), Box(64, layout.FOOT_ROW, 10, 2)


def choose_game(pc: Machine, games: Sequence[tuple[str, str]]) -> int | None:
    """The place of the title and summary chosen, or None to leave."""
    call = Call.of(pc)
    if not call.animates or (call.baud or math.inf) < _SLOWEST_FOR_GRAPHICS:
        replace(call, graphics=False).connect(pc)  # Nobody should have to wait for a menu.
    return _Menu(pc, games).choose()


class _Menu:
    """The place after the last game's is Quit's."""

    def __init__(self, pc: Machine, games: Sequence[tuple[str, str]]) -> None:
        self._pc, self._call, self._games = pc, Call.of(pc), games
        self._stage = Stage(pc, self._widgets)
        self._ega = ega_look.EgaLook(self._stage.pictures)
        self._current = 0
        self._typed = ""  # the start of a number, while another digit could follow

    def choose(self) -> int | None:
        chosen, quit_place = None, len(self._games)
        self._drop_enter(_STALE_KEY_SECONDS)
        while chosen is None:
            self._stage.focus = "quit" if self._current == quit_place else None
            given = self._stage.choose(
                _NEXT_DIGIT_SECONDS if self._typed else math.inf, arrows=False
            )
            typed, self._typed = self._typed, ""
            match given:
                case int():
                    chosen = given
                case None | "enter" | "space":
                    chosen = self._current
                case "quit" | "escape" if not (typed and given == "escape"):
                    chosen = quit_place
                case str() if given.isascii() and given.isdecimal():
                    chosen = self._take_number(typed + given)
                case str():
                    chosen = self._take_key(given)
        if chosen == quit_place:
            return None
        if isinstance(given, str) and len(given) == 1:
            self._drop_enter(_ENTER_AFTER_KEY_SECONDS)
        return chosen

    def _drop_enter(self, seconds: float) -> None:
        """Many callers follow a hot key with Enter. It must not reach a game, or start one."""
        if self._next_key() is None:
            self._pc.wait(seconds, or_input=True)
        if self._next_key() == _ENTER:
            self._pc.interrupt(0x16, ah=0x00)

    def _next_key(self) -> int | None:
        """It stays in the BIOS's buffer, from where a key that was typed ahead goes to the game."""
        key = self._pc.interrupt(0x16, ah=0x01)
        return None if key.zero else key.al

    def _take_number(self, digits: str) -> int | None:
        number, count = int(digits), len(self._games)
        if number and 10 * number <= count:
            self._typed, self._current = digits, number - 1
            return None
        return number - 1 if 1 <= number <= count + 1 else None

    def _take_key(self, key: str) -> int | None:
        count = len(self._games)
        pages, page = -(-count // layout.A_PAGE) or 1, self._shown_game // layout.A_PAGE
        places = {
            "home": 0,
            "end": count - 1,
            "pagedown": (page + 1) % pages * layout.A_PAGE,
            "pageup": (page - 1) % pages * layout.A_PAGE,
        }
        self._current = places.get(key, self._current + _STEPS.get(key, 0)) % (count + 1)
        initials = [title[:1].lower() for title, _ in self._games]
        return initials.index(key) if key in initials else None

    @property
    def _shown_game(self) -> int:
        return max(0, min(self._current, len(self._games) - 1))

    def _widgets(self) -> Iterator[Widget]:
        call = self._call
        heading = call.board or _HEADING
        subtitle = _subtitle(call)
        is_ornate = call.ansi and (call.baud or math.inf) >= _SLOWEST_FOR_ORNAMENT
        yield Drawing(
            _SCREEN,
            partial(self._ega.foyer, heading, subtitle),
            partial(text_look.foyer, heading, subtitle, is_ornate),
        )
        for entry in layout.page_of(self._games, self._shown_game):
            is_lit = entry.number - 1 == self._current
            in_text = partial(text_look.entry, entry, is_lit, is_ornate)
            yield Drawing(
                entry.box, partial(self._ega.entry, entry, is_lit), in_text, entry.number - 1
            )
        advice = f"{self._typed}: press another digit, or Enter." if self._typed else _HOW_TO_CHOOSE
        yield Label(layout.SIGN.column + 1, layout.FOOT_ROW, advice, beside_button=True)
        if len(self._games) > layout.A_PAGE:
            yield Button(_MORE, "More PgDn", "pagedown")
        yield Button(_QUIT, "&Quit", "quit")


def _subtitle(call: Call) -> str:
    """It has the board's name in plain letters, since the sign's are a picture."""
    if not call.board:
        return _SUBTITLE
    words = f"{call.board}, run by {call.sysop}" if call.sysop else f"Welcome to {call.board}"
    return textwrap.shorten(words, layout.SIGN.width - 12, placeholder="...")
