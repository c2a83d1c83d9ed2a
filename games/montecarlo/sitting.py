"""One player's games from start to quit. Every change is saved before anything can show it."""

from collections.abc import Callable
from datetime import date

from games.kit.cards import Generator
from games.montecarlo.rules import Game, Move
from games.montecarlo.solver import STEPS_IN_A_GAME, Verdict, solve
from games.montecarlo.store import PlayerRecord, SavedGame, new_ticket

RANDOM_DEALS = 999_999


class Sitting:
    game: Game

    def __init__(self, account: PlayerRecord, seed: int, today: Callable[[], date]) -> None:
        self.account, self._today = account, today
        self._numbers = Generator(seed)
        self._ticket = new_ticket()
        self._in_play = False
        self._borrowed = False  # resumed and not yet moved in: another copy may be playing it
        self.average_before = account.statistics().average
        self.scores: list[int] = []  # of this session's games that counted

    def resume(self, number: int | None) -> bool:
        """Take up the saved game, if there is one. Asking for another deal ends it instead."""
        saved = {ticket: it.game for ticket, it in self.account.games_in_play().items()}
        wanted = [ticket for ticket, game in saved.items() if number in (None, game.number)]
        for ticket in saved:
            if ticket not in wanted:
                self._finish(ticket, saved[ticket])
        if wanted:
            self._ticket, self.game = wanted[-1], saved[wanted[-1]]
            self._in_play = self._borrowed = True
        return bool(wanted)

    def random_number(self, winnable: bool) -> int:
        while True:
            number = 1 + self._numbers.below(RANDOM_DEALS)
            if not winnable:
                return number
            if solve(Game.start(number).table, STEPS_IN_A_GAME // 10).verdict is Verdict.WINNABLE:
                return number

    def start(self, number: int) -> None:
        self.end()
        self._ticket, self._borrowed = new_ticket(), False
        self._become(Game.start(number))

    def move(self, move: Move) -> None:
        self._become(self.game.after(move))

    def undo(self) -> bool:
        if not (self._in_play and self.game.can_undo):
            return False
        self._become(self.game.undo())
        return True

    def end(self) -> None:
        """Count the game as it stands, unless that has been done."""
        if self._in_play and (not self._borrowed or self._ticket in self.account.games_in_play()):
            self._finish(self._ticket, self.game)
        self._in_play = False

    def abandon(self) -> None:
        if self._in_play:
            self.account.drop(self._ticket)
            self._in_play = False

    def _become(self, game: Game) -> None:
        if self._borrowed:
            self.account.keep(ticket := new_ticket(), self.game, instead_of=self._ticket)
            self._ticket, self._borrowed = ticket, False
        is_over = game.table.is_won or (game.table.is_lost and not game.can_undo)
        if is_over:
            self._finish(self._ticket, game)
        else:
            self.account.keep(self._ticket, game)
        self.game, self._in_play = game, not is_over

    def _finish(self, ticket: str, game: Game) -> None:
        self.account.finish(ticket, SavedGame(game, None), self._today(), repeats_count=True)
        if game.table.score:
            self.scores.append(game.table.score)
