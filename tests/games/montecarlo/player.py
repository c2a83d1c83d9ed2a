"""Plays Monte Carlo on the test driver, by places and by buttons' names, and sees its scene."""

from contextlib import closing
from dataclasses import replace
from unittest import mock

from games.kit.call import Call
from games.kit.local.widgets import Label, Panel, action_of, split_key
from games.montecarlo import play, store
from games.montecarlo.rules import Game
from games.montecarlo.screen import Screen
from games.montecarlo.sitting import Sitting
from games.montecarlo.solver import solve
from hal import Key, Mouse
from hal.chips.timer import CLOCK_HZ
from hal.host import Watcher
from retro.programs.monte_carlo import MONTE_CARLO
from retro.testing.driver import Driver

LEFT, RIGHT, MIDDLE = 1, 2, 4
# Deals: two that greedy play loses, though they can be won; and three named for what they are.
LOST, LOST_WITH_UNDO = 12, 10
NO_PAIRS, UNWINNABLE, UNDECIDED = 122, 2, 973
SETTLE = 4.0  # longer than any animation but the celebration


class Player:
    """`call` changes fields of the `Call`. `before` and `words` are as for the driver's `start`."""

    def __init__(
        self, folder, graphics=True, call=None, settle=SETTLE, before=None, words=(), **switches
    ):
        self.folder, self.graphics = folder, graphics
        self.each_slice = lambda: None

        def main(pc, **unused):
            self.call = replace(Call.of(pc), graphics=graphics, **(call or {}))
            self.call.connect(pc)
            pc.scheduler.attach(Watcher(lambda: self.each_slice()))
            play.main(pc, play.Switches(**switches))

        def new_screen(*arguments):
            self.screen = Screen(*arguments)
            self.scene, self.stage = self.screen.scene, self.screen.stage
            return self.screen

        def new_sitting(*arguments, **named):
            self._sitting = Sitting(*arguments, **named)
            return self._sitting

        deal = ("--deal", switches["deal"]) if switches.get("deal") else ()
        words = replace(MONTE_CARLO, main=main), "--data", folder, "--seed", 0, *deal, *words
        with mock.patch.multiple(play, Screen=new_screen, Sitting=new_sitting):
            self.driver = Driver(None, words, before)
            self.wait(settle)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close_window()

    @property
    def pc(self):
        return self.driver.pc

    @property
    def ended(self):
        return self.driver.status is not None

    def wait(self, seconds=SETTLE):
        self.driver.wait(seconds)

    def close_window(self):
        self.driver.close()

    def press(self, *keys, wait=SETTLE):
        self.pc.post(*map(Key.of, keys))
        self.wait(wait)

    def point_of(self, target):
        """The middle of a place on the tableau, of a button by its text or action, or of a box."""
        if isinstance(target, int):  # the design's 80x70 pitch; text has four rows to a card
            row, column = divmod(target, 5)
            return column * 80 + 40, row * 70 + 35 if self.graphics else (row * 4 + 3) * 14
        if isinstance(target, str):
            target = next(
                widget.box
                for widget in self.widgets
                if action_of(widget) is not None
                and target in (widget.action, split_key(getattr(widget, "text", ""))[0])
            )
        return target.column * 8 + target.width * 4, target.row * 14 + 7

    def mouse(self, target, *states, wait=SETTLE):
        self.pc.post(*(Mouse(*self.point_of(target), buttons) for buttons in states))
        self.wait(wait)

    def click(self, *targets, wait=SETTLE):
        for target in targets:
            self.mouse(target, LEFT, 0, wait=wait)

    def right_click(self):
        self.mouse(12, RIGHT, 0)

    def make(self, *moves, by="mouse"):
        for move in moves:
            if by == "mouse":
                self.click(*(move or ["Deal"]))
            else:
                self.press(*spelt([move]))

    @property
    def game(self):
        return self._sitting.game

    @property
    def tableau(self):
        places = enumerate(self.scene.tableau)
        return tuple(None if at in self.scene.face_down else card for at, card in places)

    @property
    def widgets(self):
        """Those of the dialog, or else of the table."""
        return self.stage._dialog.parts if self.stage._dialog else list(self.screen.widgets())

    @property
    def options(self):
        return store.Options(**self.stage.options)

    @property
    def dialog(self):
        return next((w.title for w in self.widgets if isinstance(w, Panel)), None)

    @property
    def dialog_text(self):
        texts = (
            w.text if type(w) is Label else split_key(w.text)[0]
            for w in self.widgets
            if hasattr(w, "text")
        )
        return " ".join(" ".join(texts).split())

    @property
    def picture(self):
        return self.pc.frame(pointer=False).rgb()

    @property
    def timeless_picture(self):
        return without_clock(self.picture)

    def tones_since(self, moment):
        waves = self.pc.speaker.waves(moment * CLOCK_HZ, self.pc.now * CLOCK_HZ)
        return [round(CLOCK_HZ / wave.period) for wave in waves if wave.period]

    @property
    def scores(self):
        with closing(store.open_store(self.folder)) as file:
            return store.PlayerRecord(file, self.call.user or "Player").statistics().scores


def without_clock(picture):
    """A frame of 640x350, less the place where the clock stands when no dialog covers it."""
    picture = picture.copy()
    picture[196:210, 408:520] = 0
    return picture


def winning_moves(number):
    return solve(Game.start(number).table, 100_000).moves


def spelt(moves):
    """As keys: a row and a column for each card."""
    return "".join("".join(f"{p // 5 + 1}{p % 5 + 1}" for p in m) if m else "d" for m in moves)


def greedy_moves(number):
    """Take the first pair while there is one, else deal, to the end of the game."""
    game = Game.start(number)
    while not (game.table.is_won or game.table.is_lost):
        game = game.after(next(iter(game.table.pairs), None))
    return game.moves
