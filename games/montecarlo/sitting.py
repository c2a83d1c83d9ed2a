"""The games played from start to quit. Every change is saved before the screen can show it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple, Protocol

from games.kit.cards import Generator
from games.kit.storage import StoreError
from games.montecarlo.rules import Game, Move
from games.montecarlo.saved import Bookmark, SavedGame
from games.montecarlo.solver import STEPS_IN_A_GAME, Verdict, solve
from games.montecarlo.statistics import Session
from games.montecarlo.store import Options, PlayerRecord, new_ticket

RANDOM_DEALS = 999_999
_STEPS_TO_PROVE_A_DEAL = STEPS_IN_A_GAME // 10


def is_winnable(number: int, strict: bool = False) -> bool:
    solution = solve(Game.start(number).table, _STEPS_TO_PROVE_A_DEAL, strict)
    return solution.verdict is Verdict.WINNABLE


@lru_cache(1)
def deal_of_the_day(day: date) -> int:
    """The date's eight digits, then the first digit that makes it a deal that can be won."""
    first = 10 * (day.year * 10_000 + day.month * 100 + day.day)
    return next(filter(is_winnable, range(first, first + 10)), first)


class Stopwatch(Protocol):
    seconds: float


class Terms(NamedTuple):
    """What holds for the whole sitting, whatever a player's options say."""

    seed: int
    winnable: bool
    strict: bool
    has_practice: bool


class Sitting:
    game: Game

    def __init__(
        self, account: PlayerRecord, terms: Terms, today: Callable[[], date], stopwatch: Stopwatch
    ) -> None:
        self.today, self._stopwatch, self._terms = today, stopwatch, terms
        self._numbers, self._numbers_drawn = Generator(terms.seed), 0
        self._ticket = new_ticket()
        self._is_running = False  # the clock; otherwise the time is `_stopped_at`
        self._stopped_at: int | None = None  # None if the game is not timed
        self._undone: list[Move] = []
        self._is_borrowed = False  # resumed and not yet moved in: another copy may be playing it
        self.is_practice = self.is_assisted = False
        self.held_card: int | None = None  # the one that was selected before a restart
        self._bookmark = account.take_bookmark()
        self.change_player(account)

    @property
    def seconds(self) -> int | None:
        """The time of the game on the table, if it is timed."""
        return int(self._stopwatch.seconds) if self._is_running else self._stopped_at

    @property
    def is_strict(self) -> bool:
        return self._terms.strict or self.options.strict

    @property
    def can_undo(self) -> bool:
        return self.in_play and self.game.can_undo

    @property
    def can_redo(self) -> bool:
        return self.in_play and bool(self._undone)

    @property
    def loss_is_at_stake(self) -> bool:
        """Whether leaving this game now would count as a loss that could still be avoided."""
        table = self.game.table
        return self.in_play and not self.is_practice and table.score > 0 and not table.is_lost

    @property
    def has_todays_try(self) -> bool:
        """Whether the deal of the day is still waiting for this player."""
        number = deal_of_the_day(self.today())
        return number != self.game.number and not self.account.has_result(number)

    def change_player(self, account: PlayerRecord) -> None:
        """The game in play stays saved for the player who leaves it."""
        self.account, self.options = account, account.options()
        self.session, self.in_play = Session(), False

    def save_options(self, options: Options) -> None:
        self.account.save_options(options)
        self.options = options

    def reset_statistics(self) -> None:
        self.account.reset_statistics()
        self.session = Session()

    @contextmanager
    def paused(self) -> Iterator[None]:
        exactly, was_running = self._stopwatch.seconds, self._is_running
        self._stop_clock()
        try:
            yield
        finally:
            self._stopwatch.seconds, self._is_running = exactly, was_running

    def resume(self, number: int | None) -> bool:
        """Take up the saved game, if there is one. Asking for another deal ends it instead."""
        saved = self.account.games_in_play()
        wanted = [ticket for ticket, it in saved.items() if number in (None, it.game.number)]
        for ticket in saved:
            if ticket not in wanted:
                self._finish(ticket, saved[ticket], is_borrowed=True)
        if wanted:
            self._take_up(wanted[-1], saved[wanted[-1]])
            self.game, self.in_play, self._is_borrowed = saved[wanted[-1]].game, True, True
        return bool(wanted)

    def go_on(self) -> bool:
        """Take up what `put_aside` left, and say whether there was anything."""
        if not (mark := self._bookmark):
            return self.resume(None)
        self.session = mark.session
        for _ in range(mark.numbers_drawn):
            self._draw_number()
        if not mark.in_play:
            self._take_up(new_ticket(), mark.saved)
            self._stop_clock()
            self.game, self.is_practice = mark.saved.game, mark.is_practice
        elif not self.resume(None):
            return False
        if self.game == mark.saved.game:  # Otherwise another copy has moved meanwhile.
            self._undone, self.held_card = mark.undone, mark.held_card
            self._stopwatch.seconds = mark.saved.seconds or 0
        return True

    def put_aside(self, held_card: int | None = None) -> None:
        """Leave the game to be resumed. Its moves are saved already, but not the time since."""
        if not hasattr(self, "game"):  # The program was ended before its first deal.
            return
        mark = Bookmark(
            self._saved(self.game),
            self.in_play,
            self.is_practice,
            self._undone,
            held_card,
            self.session,
            self._numbers_drawn,
        )
        with suppress(StoreError):
            if self.in_play and not self._is_borrowed:
                self.account.keep_time(self._ticket, self.seconds)
            self.account.keep_bookmark(mark)

    def random_number(self) -> int:
        must_be_winnable = self._terms.winnable or self.options.winnable
        while True:
            number = self._draw_number()
            if not must_be_winnable or is_winnable(number, self.is_strict):
                return number

    def start(self, number: int) -> None:
        self.end()
        self._take_up(new_ticket(), SavedGame(game := Game.start(number), 0))
        self._is_borrowed = False
        self._become(game)

    def move(self, move: Move) -> None:
        self._become(self.game.after(move))
        self._undone = self._undone[:-1] if self._undone[-1:] == [move] else []

    def undo(self) -> None:
        last = self.game.moves[-1]
        self._become(self.game.undo())
        self._undone.append(last)

    def redo(self) -> None:
        self.move(self._undone[-1])

    def assist(self) -> None:
        """The solver is about to help. That is saved first, so that hanging up cannot hide it."""
        self.is_assisted = True
        try:
            self._become(self.game)
        except StoreError:
            self.is_assisted = False
            raise

    def end(self) -> None:
        """Count the game as it stands, unless that has been done."""
        if self.in_play:
            self._finish(self._ticket, self._saved(self.game), self._is_borrowed)
        self._stop_clock()
        self.in_play = False

    def abandon(self) -> None:
        if self.in_play:
            self.account.drop(self._ticket)
            self.in_play = False

    def _draw_number(self) -> int:
        self._numbers_drawn += 1
        return 1 + self._numbers.below(RANDOM_DEALS)

    def _stop_clock(self) -> None:
        self._stopped_at, self._is_running = self.seconds, False

    def _saved(self, game: Game) -> SavedGame:
        return SavedGame(game, self.seconds, self.is_assisted)

    def _keep(self, ticket: str, game: Game, instead_of: str = "") -> None:
        self.account.keep(ticket, game, self.seconds, instead_of, self.is_assisted)

    def _take_up(self, ticket: str, saved: SavedGame) -> None:
        self._ticket, self._undone, self.is_assisted = ticket, [], saved.is_assisted
        self._stopwatch.seconds = saved.seconds or 0
        self._is_running, self._stopped_at = saved.seconds is not None, None
        self.is_practice = self._terms.has_practice and self.account.has_result(saved.game.number)

    def _become(self, game: Game) -> None:
        if self._is_borrowed:
            self._keep(ticket := new_ticket(), self.game, instead_of=self._ticket)
            self._ticket, self._is_borrowed = ticket, False
        saved = self._saved(game)
        is_over = game.table.is_won or (game.table.is_lost and not game.can_undo)
        if not is_over:
            self._keep(self._ticket, game)
        else:
            if not self._finish(self._ticket, saved) and game.table.score:
                self.is_practice = True  # another copy may have finished the deal meanwhile
            self._stopped_at, self._is_running = saved.seconds, False
        self.game, self.in_play = game, not is_over

    def _finish(self, ticket: str, played: SavedGame, is_borrowed: bool = False) -> bool:
        account, repeats_count = self.account, not self._terms.has_practice
        before = account.statistics()
        counted = account.finish(ticket, played, self.today(), repeats_count, is_borrowed)
        if counted and self.options.session_statistics:
            change = account.statistics().average - before.average
            self.session = self.session.plus(played.is_win, change)
        return counted
