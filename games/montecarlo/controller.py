"""Takes the player's commands, from either view, and carries them out."""

from collections.abc import Callable

from games.kit.storage import StoreError
from games.montecarlo import animation, celebration, deal_dialogs, dialogs, hints, sounds
from games.montecarlo.hand import Hand
from games.montecarlo.help_dialog import show_help
from games.montecarlo.name_dialog import choose_name
from games.montecarlo.options_dialog import edit_options
from games.montecarlo.rules import Pair, Table
from games.montecarlo.scene import NUDGE, standing_message
from games.montecarlo.sitting import Sitting
from games.montecarlo.stage import RIGHT_CLICK, TIME_UP, Choice, Stage
from games.montecarlo.statistics_dialog import show_farewell, show_statistics
from hal import Quit

_KEYS = {
    RIGHT_CLICK: "undo",
    "u": "undo",
    "backspace": "undo",
    "f1": "help",
    "?": "help",
    "s": "statistics",
    "b": "blank",
}
_SECOND_EDITION_KEYS = {"ctrl+z": "undo", "ctrl+y": "redo", "t": "today", "p": "player"}
_SECONDS_BEFORE_NUDGE = 5.0
_PRACTICE = "Practice: you have\nplayed this deal, so\nit will not count."


class _Finished(Exception):
    """The player has left, perhaps from deep in a dialog."""


class Controller:
    def __init__(self, stage: Stage, sitting: Sitting, always_winnable: bool) -> None:
        self._stage, self._scene, self._sitting = stage, stage.scene, sitting
        self._always_winnable = always_winnable
        self._hand = Hand(stage, lambda: self._table, self._remove)
        self._ending_is_unchecked = False
        self._keys = _KEYS if self._scene.is_first_edition else _KEYS | _SECOND_EDITION_KEYS
        self._commands: dict[str, Callable[[], object]] = {
            "deal": self._deal,
            "undo": self._undo,
            "redo": self._redo,
            "hint": self._hint,
            "advice": self._advice,
            "options": self._options,
            "help": lambda: show_help(stage),
            "statistics": lambda: show_statistics(stage, sitting),
            "number": lambda: self._play_chosen(deal_dialogs.choose_deal(stage, sitting)),
            "today": lambda: self._play_chosen(deal_dialogs.show_today(stage, sitting)),
            "player": self._change_player,
            "new": self._new_game,
            "again": lambda: self._start(sitting.game.number),
            "quit": self._quit,
            "escape": lambda: None,
        }

    @property
    def _table(self) -> Table:
        return self._sitting.game.table

    def begin(self, number: int | None) -> None:
        """Resume the player's saved game, or else deal."""
        sitting, scene = self._sitting, self._scene
        scene.options, scene.player = sitting.account.options(), sitting.account.name
        if not sitting.resume(number):
            self._start(number)
            return
        self._show_game()
        if sitting.game.moves:
            scene.message = "Your game has resumed."

    def run(self) -> None:
        self._stage.on_abort_key = self._offer_abort
        try:
            while True:
                self._take_turn()
        except _Finished:
            pass
        except Quit:  # The window was closed, or the caller has gone.
            self._sitting.put_aside()
            raise

    def _show_game(self) -> None:
        scene, table = self._scene, self._table
        scene.number, scene.is_practice = self._sitting.game.number, self._sitting.is_practice
        scene.lay(table)
        scene.must_deal = table.must_deal
        scene.message = "" if scene.must_deal else standing_message(table)
        self._ending_is_unchecked = True

    def _start(self, number: int | None) -> None:
        if number is None:
            winnable = self._always_winnable or self._scene.options.winnable
            number = self._sitting.random_number(winnable)
        self._sitting.start(number)
        self._show_game()
        if self._sitting.is_practice:
            self._scene.message = _PRACTICE
        animation.deal(self._stage, None, self._table)

    def _take_turn(self) -> None:
        choice: Choice = ""
        try:
            choice = self._after_ending() if self._ending_is_unchecked else self._stage.choose()
            self._obey(self._keys.get(str(choice), choice))
        except StoreError as error:
            if type(error) is not StoreError or choice == "quit":
                raise  # A full disk may pass, but a damaged file will not mend.
            self._refuse(f"That could not be saved: {error.cause}.")

    def _obey(self, choice: Choice) -> None:
        if self._hand.obey(choice):
            return
        if choice == "blank":
            self._stage.blank()
        elif command := self._commands.get(str(choice)):
            self._hand.drop()
            command()

    def _refuse(self, reason: str) -> None:
        self._scene.message = reason
        self._stage.play(sounds.ILLEGAL)

    def _remove(self, pair: Pair) -> None:
        self._sitting.move(pair)
        self._show_game()
        self._stage.play(sounds.PAIR)

    def _deal(self) -> None:
        before = self._table
        if before.is_won:
            return
        if not before.can_deal:
            self._refuse("Nothing to deal: the table would stay as it is.")
            return
        self._sitting.move(None)
        self._show_game()
        # Neither may give away what is coming before the cards are down.
        self._scene.message, self._scene.must_deal = "", False
        animation.deal(self._stage, before, self._table)
        self._show_game()

    def _undo(self) -> None:
        if self._sitting.undo():
            self._show_game()
            self._stage.play(sounds.UNDO)
        elif not self._table.is_won:
            self._refuse("Nothing to undo since the last deal.")

    def _redo(self) -> None:
        if self._sitting.redo():
            self._show_game()
            self._stage.play(sounds.PAIR)
        elif not self._table.is_won:
            self._refuse("Nothing to redo.")

    def _hint(self) -> None:
        if not self._table.is_won and (pair := hints.step_through_pairs(self._stage, self._table)):
            self._remove(pair)

    def _advice(self) -> None:
        if not (self._table.is_won or self._table.is_lost):
            self._sitting.forfeit_time()
            hints.show_winning_move(self._stage, self._table)

    def _after_ending(self) -> Choice:
        """If the last move ended the game, say so and ask what next."""
        stage, sitting, game = self._stage, self._sitting, self._sitting.game
        self._ending_is_unchecked = False
        if game.table.is_won:
            with celebration.celebrating(stage):
                return dialogs.after_win(stage, sitting)
        if game.table.is_lost:
            stage.play(sounds.LOSS)
            while (choice := dialogs.after_loss(stage, sitting)) == "show":
                sitting.forfeit_time()
                verdict = hints.show_how(stage, game.number)
                self._scene.lay(game.table)
                self._hand.drop()
                if verdict:
                    dialogs.notice(stage, verdict)
            return choice
        if game.table.must_deal:
            # The button shows it at once. Words cost more on a line, so they wait until needed.
            if (given := stage.choose(_SECONDS_BEFORE_NUDGE)) != TIME_UP:
                return given
            self._scene.message = NUDGE
        return stage.choose()

    def _options(self) -> None:
        if options := edit_options(self._stage):
            self._sitting.account.save_options(options)
            self._scene.options = options

    def _play_chosen(self, number: int | None) -> None:
        if number is not None:
            self._start(number)

    def _change_player(self) -> None:
        account = self._sitting.account
        if not self._scene.name_is_open:
            self._refuse("Your name was given at the start, and cannot be changed here.")
        elif name := choose_name(self._stage, account.name, account.other_names()):
            account.choose()  # This puts the name on file, to be offered next time.
            account = account.of_another(name)
            account.choose()
            self._sitting.put_aside()
            self._sitting.change_player(account)
            self.begin(None)

    def _may_leave_game(self, title: str, key: str) -> bool:
        """The buttons act at once, as the manual says. A key is easily hit by mistake."""
        stage = self._stage
        if stage.clicked or self._scene.is_first_edition or not self._sitting.loss_is_at_stake:
            return True
        return dialogs.confirm(stage, title, "This game will count as a loss. Go on?", key)

    def _new_game(self) -> None:
        if self._may_leave_game("New Game", "y"):
            self._start(None)

    def _quit(self) -> None:
        if self._may_leave_game("Quit", "q"):
            self._sitting.end()
            self._stage.on_abort_key = None
            show_farewell(self._stage, self._sitting)
            raise _Finished

    def _offer_abort(self) -> None:
        if dialogs.confirm_abort(self._stage, self._sitting):
            self._sitting.abandon()
            raise _Finished
