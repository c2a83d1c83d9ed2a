"""Coups with known results, and a way to play them without a machine."""

from datetime import date

from games.kit.cards import Card
from games.redorblack.rules import Bet, Coup
from games.redorblack.store import Entrant
from games.redorblack.tournament import House


def coup(black, red):
    return Coup(*(tuple(map(Card.parse, row.split())) for row in (black, red)))


BLACK_BY_32 = coup("KS QH JD 2C", "KH QS JC 9D")
REFAIT = coup("KS QH JD 5C", "KH QS JC 5D")
LONGEST_ROW = "AS AH AD AC " * 6 + "2S 2H 2D 10C"  # every ace in the shoe, then 30, then 40


def account(store, name="Ann", day="1991-09-01", alias=None, **terms):
    return Entrant(store, House(**terms), lambda: date.fromisoformat(day), name, alias)


def win(account, wager):
    """Gain twice the wager."""
    return account.play(Bet.BLACK, wager, BLACK_BY_32)


def lose(account, wager):
    return account.play(Bet.RED, wager, BLACK_BY_32)


def tie(account, times=1):
    return [account.play(Bet.RED, 1, REFAIT) for _ in range(times)][-1]
