"""Play money, for a player who has no turn left. Nothing of it is stored."""

from games.redorblack.rules import Bet, Coup
from games.redorblack.store import Entrant
from games.redorblack.tournament import STAKE, House, Player


class Practice:
    """Stands in for the player's `Entrant`. It never runs out of turns, or for long of money."""

    def __init__(self, entrant: Entrant, house: House) -> None:
        self._entrant = entrant
        self._house = house
        self._purse = STAKE

    def visit(self) -> Player:
        return self._entrant.visit()._replace(bankroll=self._purse, turns_taken=0)

    def play(self, bet: Bet, wager: int, coup: Coup) -> Player:
        player = self.visit()
        left = self._purse + coup.settle(bet, wager, casino_odds=self._house.casino_odds)
        self._purse = left or STAKE
        return player._replace(bankroll=left)
