"""Takes the player's commands, from either view, and makes them happen."""

from collections.abc import Callable
from contextlib import suppress

from games.kit.cards import Generator
from games.kit.storage import StoreError
from games.montecarlo import animation, dialogs, hints, sounds
from games.montecarlo.help_dialog import show_help
from games.montecarlo.options_dialog import edit_options
from games.montecarlo.rules import SIDE, SIZE, Table
from games.montecarlo.scene import Mark, Widget
from games.montecarlo.sitting import Sitting
from games.montecarlo.stage import RIGHT_CLICK, Choice, Stage

_ALIASES = {
    RIGHT_CLICK: "undo",
    "u": "undo",
    "backspace": "undo",
    "f1": "help",
    "?": "help",
    "s": "statistics",
    "b": "blank",
    "enter": "space",
}
_ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_LINE_NUMBERS = {str(line + 1): line for line in range(SIDE)}


class _Finished(Exception):
    """The player has left, perhaps from deep in a dialog."""


class Controller:
    def __init__(self, stage: Stage, sitting: Sitting, always_winnable: bool) -> None:
        self._stage, self._scene, self._sitting = stage, stage.scene, sitting
        self._always_winnable = always_winnable
        self._selected: int | None = None
        self._cursor = SIZE // 2
        self._typed_row: int | None = None
        self._ending_is_news = False
        self._commands: dict[str, Callable[[], object]] = {
            "deal": self._deal,
            "undo": self._undo,
            "hint": lambda: hints.step_through_pairs(stage, self._table),
            "advice": lambda: hints.show_winning_move(stage, self._table),
            "options": self._options,
            "help": lambda: show_help(stage),
            "statistics": self._statistics,
            "number": self._choose_deal,
            "new": lambda: self.new_game(None),
            "again": lambda: self.new_game(sitting.game.number),
            "quit": self._quit,
            "escape": lambda: None,
        }

    @property
    def _table(self) -> Table:
        return self._sitting.game.table

    def resume(self) -> None:
        self._scene.number = self._sitting.game.number
        self._scene.lay(self._table)
        self._ending_is_news = True

    def new_game(self, number: int | None) -> None:
        if number is None:
            winnable = self._always_winnable or self._scene.options.winnable
            number = self._sitting.random_number(winnable)
        self._sitting.start(number)
        self._scene.message = ""
        self.resume()
        animation.deal(self._stage, None, self._table)

    def run(self) -> None:
        self._stage.on_abort_key = self._offer_abort
        with suppress(_Finished):
            while True:
                self._take_turn()

    def _take_turn(self) -> None:
        choice = self._after_ending() if self._ending_is_news else self._stage.choose()
        try:
            self._obey(_ALIASES.get(str(choice), choice))
        except StoreError as error:
            if type(error) is not StoreError or choice == "quit":
                raise  # a full disk may pass, but a damaged file will not mend
            self._refuse(f"That could not be saved: {error.cause}.")

    def _obey(self, choice: Choice) -> None:
        scene, row, self._typed_row = self._scene, self._typed_row, None
        if self._stage.clicked:
            scene.cursor = None
        if isinstance(choice, int):
            self._pick(choice)
        elif choice == "space":
            scene.cursor = self._cursor
            self._pick(self._cursor)
        elif choice in _ARROWS:
            (row, column), (down, across) = divmod(self._cursor, SIDE), _ARROWS[choice]
            scene.cursor = self._cursor = (row + down) % SIDE * SIDE + (column + across) % SIDE
        elif choice in _LINE_NUMBERS and row is None:
            self._typed_row = _LINE_NUMBERS[choice]
        elif choice in _LINE_NUMBERS and row is not None:
            self._pick(row * SIDE + _LINE_NUMBERS[choice])
        elif choice == "blank":
            self._stage.blank()
        elif choice in self._commands:
            self._select(None)
            self._commands[choice]()

    def _select(self, place: int | None) -> None:
        self._selected = place
        self._scene.marks = {} if place is None else {place: Mark.SELECTED}
        self._scene.message = "No more moves." if self._table.is_lost else ""

    def _refuse(self, reason: str) -> None:
        self._scene.message = reason
        self._stage.play(sounds.ILLEGAL)

    def _pick(self, place: int) -> None:
        first, table = self._selected, self._table
        card = table.tableau[place]
        self._cursor = place
        if self._scene.cursor is not None:
            self._scene.cursor = place
        self._select(place if card and first is None else None)
        if card is None:
            return
        if first is None or first == place:
            self._stage.play(sounds.SELECT)
        elif table.is_pair(first, place):
            self._sitting.move((min(first, place), max(first, place)))
            self.resume()
            self._stage.play(sounds.PAIR)
        elif (other := table.tableau[first]) and other.rank == card.rank:
            self._refuse("Those cards do not touch.")
        else:
            self._refuse("Those cards are not of the same rank.")

    def _deal(self) -> None:
        before = self._table
        if not before.can_deal:
            self._refuse("Nothing to deal: the table would stay as it is.")
            return
        self._sitting.move(None)
        self.resume()
        animation.deal(self._stage, before, self._table)

    def _undo(self) -> None:
        if self._sitting.undo():
            self._scene.message = ""
            self.resume()
            self._stage.play(sounds.UNDO)
        else:
            self._refuse("Nothing to undo since the last deal.")

    def _after_ending(self) -> Choice:
        """If the last move ended the game, say so and ask what next."""
        stage, game = self._stage, self._sitting.game
        self._ending_is_news = False
        if game.table.is_won:
            self._scene.message = "You win!"
            animation.celebrate(stage, Generator(game.number))
            return dialogs.after_win(stage, game.number, self._sitting.account.statistics())
        if game.table.is_lost:
            self._scene.message = "No more moves."
            stage.play(sounds.LOSS)
            while (choice := dialogs.after_loss(stage, game.table.score, game.can_undo)) == "show":
                verdict = hints.show_how(stage, game.number)
                self._scene.lay(game.table)
                self._select(None)
                if verdict:
                    dialogs.notice(stage, verdict)
            return choice
        return stage.choose()

    def _options(self) -> None:
        if options := edit_options(self._stage):
            self._sitting.account.save_options(options)
            self._scene.options = options

    def _choose_deal(self) -> None:
        if (number := dialogs.choose_deal(self._stage, self._sitting.game.number)) is not None:
            self.new_game(number)

    def _statistics_widgets(self, with_session: bool) -> list[Widget]:
        sitting = self._sitting
        return dialogs.statistics_widgets(
            self._scene.player,
            sitting.account.statistics(),
            sitting.scores if with_session else None,
            sitting.average_before,
        )

    def _statistics(self) -> None:
        with self._stage.dialog():
            self._stage.ask(self._statistics_widgets(with_session=True))

    def _quit(self) -> None:
        self._sitting.end()
        self._stage.on_abort_key = None
        with_session = self._scene.options.session_statistics
        if self._table.score or (with_session and self._sitting.scores):
            self._scene.dialog = self._statistics_widgets(with_session)
            self._stage.choose(dialogs.FAREWELL_SECONDS)
        raise _Finished

    def _offer_abort(self) -> None:
        if dialogs.confirm_abort(self._stage):
            self._sitting.abandon()
            raise _Finished
