"""Takes the player's commands, and carries them out."""

from collections.abc import Callable
from functools import partial

from games.kit.local import Setting, edit_options, show_help
from games.kit.storage import StoreError
from games.montecarlo import animation, deal_dialogs, dialogs, hints, sounds
from games.montecarlo.hand import Hand
from games.montecarlo.help_pages import PAGES
from games.montecarlo.rules import SIZE, Pair, Table
from games.montecarlo.scene import standing_message
from games.montecarlo.screen import Choice, Screen
from games.montecarlo.sitting import Sitting
from games.montecarlo.statistics_dialog import show_farewell, show_statistics
from games.montecarlo.store import Options
from hal import Quit

_SETTINGS = (
    Setting("sound", "&Sound"),
    Setting("session_statistics", "Session S&tatistics"),
    Setting("winnable", "&Winnable Deals Only"),
    Setting("strict", "St&rict Dealing"),
    Setting("speed", "Animation S&peed", list(animation.PACES)),
)
_PRACTICE = "Practice: you have\nplayed this deal, so\nit will not count."
_NO_MOUSE = "No mouse was found,\nso play by the keys.\nPress ? for help."


class _Aborted(Exception):
    """The player has left by the Abort key, perhaps from deep in a dialog."""


class Controller:
    def __init__(self, screen: Screen, sitting: Sitting) -> None:
        self._screen, self._stage, self._scene = screen, screen.stage, screen.scene
        self._sitting, self._edition = sitting, screen.edition
        self._hand = Hand(screen, lambda: self._table, self._remove)
        self._ending_is_unchecked = self._deal_is_advised = self._has_quit = False
        self._commands: dict[Choice, Callable[[], object]] = {
            "deal": self._deal,
            "undo": self._undo,
            "redo": self._redo,
            "hint": self._hint,
            "advice": self._advice,
            "pause": self._pause,
            "options": self._options,
            "help": self._help,
            "statistics": self._statistics,
            "number": partial(self._play_chosen, deal_dialogs.choose_deal),
            "today": partial(self._play_chosen, deal_dialogs.show_today),
            "past": partial(self._play_chosen, deal_dialogs.choose_past_game),
            "player": self._change_player,
            "new": self._new_game,
            "again": lambda: self._start(sitting.game.number),
            "quit": self._quit,
            "escape": lambda: None,
        }

    @property
    def _table(self) -> Table:
        return self._sitting.game.table

    def run(self, number: int | None, is_restart: bool) -> None:
        """Play until the player leaves. `number` is the deal that was asked for, if any."""
        stage = self._stage
        try:
            (self._go_on if is_restart else self._begin)(number)
            if not stage.has_mouse:
                self._scene.shows_numbers, self._scene.message = True, _NO_MOUSE
            # Desktops and terminals often keep F10 for themselves.
            with stage.hot_key("f10", self._offer_abort), stage.hot_key("x", self._offer_abort):
                while not self._has_quit:
                    self._take_turn()
        except _Aborted:
            return
        except Quit:  # The window was closed, the caller has gone, or the view is changing.
            self._sitting.put_aside(self._scene.selected)
            raise
        show_farewell(self._screen, self._sitting)

    def _begin(self, number: int | None) -> None:
        """Resume the player's saved game, or else deal."""
        self._greet_player()
        if not self._sitting.resume(number):
            self._start(number)
            return
        self._show_game()
        if self._sitting.game.moves:
            self._scene.message = "Your game has resumed."

    def _go_on(self, number: int | None) -> None:
        """Take up the sitting where a restart of the program broke it off."""
        if self._sitting.go_on():
            self._show_game()
            self._scene.selected = self._sitting.held_card
        else:
            self._start(number)

    def _greet_player(self) -> None:
        self._stage.options = self._sitting.options._asdict()
        self._scene.player = self._sitting.account.name

    def _show_game(self) -> None:
        scene, sitting, table = self._scene, self._sitting, self._table
        scene.lay(table)
        scene.number, scene.message = sitting.game.number, standing_message(table)
        self._show_standing()
        self._ending_is_unchecked = True

    def _show_standing(self) -> None:
        """Whether the game counts, and which buttons are of use."""
        scene, sitting, table = self._scene, self._sitting, self._table
        scene.standing = "Practice" if sitting.is_practice else "Assisted" * sitting.is_assisted
        is_over = table.is_won or table.is_lost
        dim = {"deal": not table.may_deal(sitting.is_strict), "hint": is_over, "advice": is_over}
        dim |= {"undo": not sitting.can_undo, "redo": not sitting.can_redo}
        lit = {"deal": table.must_deal or self._deal_is_advised, "today": sitting.has_todays_try}
        scene.dim = {action for action in dim if dim[action]}
        scene.lit = {action for action in lit if lit[action]}

    def _start(self, number: int | None) -> None:
        self._sitting.start(self._sitting.random_number() if number is None else number)
        self._show_game()
        self._scene.message = _PRACTICE * self._sitting.is_practice
        self._deal_cards(None)

    def _deal_cards(self, before: Table | None) -> None:
        """Nothing may give away what is coming before the cards are down."""
        scene = self._scene
        scene.dim -= {"hint", "advice"}
        animation.deal(self._screen, before, self._table)
        scene.message = scene.message or standing_message(self._table)
        self._show_standing()

    def _take_turn(self) -> None:
        choice: Choice = None
        try:
            choice = self._after_ending() if self._ending_is_unchecked else self._screen.choose()
            self._obey(self._edition.keys.get(str(choice), choice))
        except StoreError as error:
            if type(error) is not StoreError or choice == "quit":
                raise  # A full disk may pass, but a damaged file will not mend.
            self._refuse(f"That could not be saved: {error.cause}.")

    def _obey(self, choice: Choice) -> None:
        if self._deal_is_advised:
            choice, self._deal_is_advised = "deal" if choice == "enter" else choice, False
            self._show_standing()
        if self._hand.obey(choice):
            return
        if choice == "blank":
            self._stage.blank()
        elif command := self._commands.get(choice):
            self._hand.drop()
            command()

    def _refuse(self, reason: str) -> None:
        self._scene.message = reason
        self._screen.play(sounds.ILLEGAL)

    def _remove(self, pair: Pair) -> None:
        self._sitting.move(pair)
        self._show_game()
        self._screen.play(sounds.PAIR)

    def _deal(self) -> None:
        before = self._table
        if before.is_won:
            return
        if not before.can_deal:
            self._refuse("Nothing to deal: the table would stay as it is.")
        elif not before.may_deal(self._sitting.is_strict):
            self._refuse("Strict: take every pair before you deal.")
        else:
            self._sitting.move(None)
            self._show_game()
            self._scene.message = ""
            self._deal_cards(before)

    def _undo(self) -> None:
        if self._sitting.can_undo:
            self._sitting.undo()
            self._show_game()
            self._screen.play(sounds.UNDO)
        elif not self._table.is_won:
            self._refuse("Nothing to undo since the last deal.")

    def _redo(self) -> None:
        if self._sitting.can_redo:
            self._sitting.redo()
            self._show_game()
            self._screen.play(sounds.PAIR)
        elif not self._table.is_won:
            self._refuse("Nothing to redo.")

    def _hint(self) -> None:
        if not self._table.is_won and (pair := hints.step_through_pairs(self._screen, self._table)):
            self._remove(pair)

    def _advice(self) -> None:
        if self._table.is_won or self._table.is_lost or not self._may_assist("Winning Move", "w"):
            return
        says_deal = hints.show_winning_move(self._screen, self._table, self._sitting.is_strict)
        self._deal_is_advised = says_deal and self._edition.enter_deals_when_advised
        self._show_standing()

    def _may_assist(self, title: str, key: str) -> bool:
        """The solver's help is free in a game that does not count, or that has had it already."""
        sitting = self._sitting
        is_free = sitting.is_practice or sitting.is_assisted or not sitting.in_play
        if is_free or not self._edition.has_assisted_games:
            return True
        if dialogs.confirm_assistance(self._stage, title, key):
            sitting.assist()
            self._show_standing()
        return sitting.is_assisted

    def _after_ending(self) -> Choice:
        """If the last move ended the game, say so and ask what next."""
        screen, sitting, game = self._screen, self._sitting, self._sitting.game
        self._ending_is_unchecked = False
        if game.table.is_won:
            self._stage.focus = None
            with animation.celebrating(screen):
                return dialogs.after_win(screen, sitting)
        if not game.table.is_lost:
            return screen.choose()
        screen.play(sounds.LOSS)
        while (choice := dialogs.after_loss(screen, sitting)) == "show":
            if self._may_assist("Show How", "s"):
                verdict = hints.show_how(screen, game.number, sitting.is_strict)
                self._scene.lay(game.table)
                self._hand.drop()
                if verdict:
                    dialogs.notice(self._stage, verdict)
        return choice

    def _pause(self) -> None:
        """The cards lie face down meanwhile, so that no thinking is done off the clock."""
        if self._sitting.in_play:
            self._scene.face_down = set(range(SIZE))
            self._scene.message = "The clock has stopped.\nPress a key, or click."
            with self._sitting.paused():
                self._screen.choose()
            self._scene.face_down = set()
            self._hand.drop()

    def _help(self) -> None:
        with self._sitting.paused():
            show_help(self._stage, PAGES)

    def _statistics(self) -> None:
        with self._sitting.paused():
            show_statistics(self._screen, self._sitting)

    def _options(self) -> None:
        settings = [it for it in _SETTINGS if it.name in self._edition.settings]
        try:
            with self._sitting.paused():
                if edit_options(self._stage, settings):
                    self._sitting.save_options(Options(**self._stage.options))
        except StoreError:
            self._greet_player()  # The options that could not be saved are put back.
            raise
        self._show_standing()

    def _play_chosen(self, choose: Callable[[Screen, Sitting], int | None]) -> None:
        with self._sitting.paused():
            number = choose(self._screen, self._sitting)
        if number is not None:
            self._start(number)

    def _change_player(self) -> None:
        account = self._sitting.account
        if not self._scene.name_is_open:
            self._refuse("Your name was given at the start, and cannot be changed here.")
        elif name := dialogs.choose_name(self._stage, account.name, account.other_names()):
            account.choose()  # This puts the name on file, to be offered next time.
            account = account.of_another(name)
            account.choose()
            self._sitting.put_aside()
            self._sitting.change_player(account)
            self._begin(None)

    def _may_leave_game(self, title: str, key: str) -> bool:
        """The buttons act at once, as the manual says. A key is easily hit by mistake."""
        asks = self._edition.asks_before_loss and self._sitting.loss_is_at_stake
        if self._stage.clicked or not asks:
            return True
        return dialogs.confirm(self._stage, title, "This game will count as a loss. Go on?", key)

    def _new_game(self) -> None:
        if self._may_leave_game("New Game", "y"):
            self._start(None)

    def _quit(self) -> None:
        if self._may_leave_game("Quit", "q"):
            self._sitting.end()
            self._has_quit = True

    def _offer_abort(self) -> None:
        if dialogs.confirm_abort(self._stage, self._sitting):
            self._sitting.abandon()
            raise _Aborted
