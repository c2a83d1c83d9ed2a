"""The games played from start to quit. Every change is saved before the screen can show it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from games.kit.cards import Generator
from games.kit.storage import StoreError
from games.montecarlo.rules import Game, Move
from games.montecarlo.solver import STEPS_IN_A_GAME, Verdict, solve
from games.montecarlo.store import PlayerRecord, SavedGame, new_ticket

RANDOM_DEALS = 999_999
_STEPS_TO_PROVE_A_DEAL = STEPS_IN_A_GAME // 10


def _is_winnable(number: int) -> bool:
    return solve(Game.start(number).table, _STEPS_TO_PROVE_A_DEAL).verdict is Verdict.WINNABLE


def deal_of_the_day(day: date) -> int:
    """The date's eight digits, then the first digit that makes it a deal that can be won."""
    first = 10 * (day.year * 10_000 + day.month * 100 + day.day)
    return next(filter(_is_winnable, range(first, first + 10)), first)


@dataclass
class SessionStatistics:
    scores: list[int] = field(default_factory=list)
    average_change: float = 0


class Sitting:
    game: Game

    def __init__(
        self,
        account: PlayerRecord,
        seed: int,
        today: Callable[[], date],
        clock: Callable[[], float],
        repeats_count: bool,
    ) -> None:
        """`clock` gives the seconds of play. With `repeats_count`, no game is practice."""
        self.today, self._clock, self._repeats_count = today, clock, repeats_count
        self._numbers = Generator(seed)
        self._ticket = new_ticket()
        self._began: float | None = None  # by the clock; None if the game is not timed
        self._undone: list[Move] = []
        self._is_borrowed = False  # resumed and not yet moved in: another copy may be playing it
        self.is_practice = False
        self.final_seconds: int | None = None  # the time of the game that ended last
        self.change_player(account)

    @property
    def loss_is_at_stake(self) -> bool:
        """Whether leaving this game now would count as a loss that could still be avoided."""
        table = self.game.table
        return self.in_play and not self.is_practice and table.score > 0 and not table.is_lost

    def change_player(self, account: PlayerRecord) -> None:
        """The game in play stays saved for the player who leaves it."""
        self.account, self.session, self.in_play = account, SessionStatistics(), False

    def reset_statistics(self) -> None:
        self.account.reset_statistics()
        self.session = SessionStatistics()

    def resume(self, number: int | None) -> bool:
        """Take up the saved game, if there is one. Asking for another deal ends it instead."""
        saved = self.account.games_in_play()
        wanted = [ticket for ticket, it in saved.items() if number in (None, it.game.number)]
        for ticket in saved:
            if ticket not in wanted:
                self._finish(ticket, saved[ticket], is_borrowed=True)
        if wanted:
            self.game, seconds = saved[wanted[-1]]
            self._take_up(wanted[-1], self.game.number, seconds)
            self.in_play = self._is_borrowed = True
        return bool(wanted)

    def random_number(self, winnable: bool) -> int:
        while True:
            number = 1 + self._numbers.below(RANDOM_DEALS)
            if not winnable or _is_winnable(number):
                return number

    def start(self, number: int) -> None:
        self.end()
        self._take_up(new_ticket(), number, 0)
        self._is_borrowed = False
        self._become(Game.start(number))

    def move(self, move: Move) -> None:
        self._become(self.game.after(move))
        self._undone = self._undone[:-1] if self._undone[-1:] == [move] else []

    def undo(self) -> bool:
        if not (self.in_play and self.game.can_undo):
            return False
        last = self.game.moves[-1]
        self._become(self.game.undo())
        self._undone.append(last)
        return True

    def redo(self) -> bool:
        if not (self.in_play and self._undone):
            return False
        self.move(self._undone[-1])
        return True

    def forfeit_time(self) -> None:
        """A game in which the solver has helped sets no best time."""
        if self.in_play and self._began is not None:
            self._began = None
            self._become(self.game)

    def end(self) -> None:
        """Count the game as it stands, unless that has been done."""
        if self.in_play:
            self._finish(self._ticket, SavedGame(self.game, self._seconds), self._is_borrowed)
        self.in_play = False

    def put_aside(self) -> None:
        """Leave the game to be resumed. Its moves are saved already, but not the time since."""
        if self.in_play and not self._is_borrowed:
            with suppress(StoreError):
                self.account.keep_time(self._ticket, self._seconds)

    def abandon(self) -> None:
        if self.in_play:
            self.account.drop(self._ticket)
            self.in_play = False

    @property
    def _seconds(self) -> int | None:
        return None if self._began is None else round(self._clock() - self._began)

    def _take_up(self, ticket: str, number: int, seconds: int | None) -> None:
        self._ticket, self._undone = ticket, []
        self._began = None if seconds is None else self._clock() - seconds
        self.is_practice = not self._repeats_count and self.account.has_result(number)

    def _become(self, game: Game) -> None:
        if self._is_borrowed:
            self.account.keep(ticket := new_ticket(), self.game, self._seconds, self._ticket)
            self._ticket, self._is_borrowed = ticket, False
        is_over = game.table.is_won or (game.table.is_lost and not game.can_undo)
        if not is_over:
            self.account.keep(self._ticket, game, self._seconds)
        elif not self._finish(self._ticket, SavedGame(game, self._seconds)) and game.table.score:
            self.is_practice = True  # another copy may have finished the deal meanwhile
        self.game, self.in_play = game, not is_over

    def _finish(self, ticket: str, played: SavedGame, is_borrowed: bool = False) -> bool:
        account = self.account
        average = account.statistics().average
        counted = account.finish(ticket, played, self.today(), self._repeats_count, is_borrowed)
        self.final_seconds = played.seconds
        if counted and account.options().session_statistics:
            self.session.scores.append(played.game.table.score)
            self.session.average_change += account.statistics().average - average
        return counted
