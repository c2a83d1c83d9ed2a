"""The monthly tournament: the sysop's terms, and one player's turns, make-up days and bankroll."""

from datetime import date
from enum import Enum
from typing import NamedTuple

from games.redorblack.rules import Bet

STAKE = 1000
DELAYS = range(50, 1501)  # milliseconds between cards
DEFAULT_DELAY = 1000
WINNERS = 3
# No wager is higher, whatever /B says, so that a month's wins fit the screen and SQLite's integers.
WAGER_CEILING = 999_999_999


class House(NamedTuple):
    turns: int = 5  # /T
    max_bet: int = 10_000  # /B
    make_up_days: int = 3  # /M
    casino_odds: bool = False

    @property
    def highest_bet(self) -> int:
        return min(self.max_bet, WAGER_CEILING)


class Refused(Exception):
    """The rules forbid the move; the message is for the player."""


class Tally(NamedTuple):
    """How a player's coups of one month went."""

    wins: int = 0
    losses: int = 0
    run: int = 0  # wins since the last loss
    best_run: int = 0
    best_win: int = 0
    peak: int = STAKE  # the highest bankroll

    def after(self, gain: int, bankroll: int) -> "Tally":
        run = 0 if gain < 0 else self.run + (gain > 0)
        return Tally(
            wins=self.wins + (gain > 0),
            losses=self.losses + (gain < 0),
            run=run,
            best_run=max(self.best_run, run),
            best_win=max(self.best_win, gain),
            peak=max(self.peak, bankroll),
        )


class Player(NamedTuple):
    """A player as of `day`."""

    key: str
    name: str
    day: date
    delay: int = DEFAULT_DELAY
    has_sound: bool = True
    # This month:
    bankroll: int = STAKE
    stakes: int = 1  # how often the house has put up $1000
    coups: int = 0
    days_played: int = 0
    days_made_up: int = 0
    tally: Tally = Tally()
    # On `day`:
    turns_taken: int = 0  # since the last make-up day began, if there was one
    make_ups_today: int = 0

    @property
    def is_bust(self) -> bool:
        return self.bankroll == 0

    @property
    def played_today(self) -> bool:
        return bool(self.turns_taken or self.make_ups_today)

    def on(self, day: date) -> "Player":
        """A bust player gets a new stake on any other day, so a bust on a wrong date ends too."""
        if self.is_bust and day != self.day:
            return self._replace(day=day, bankroll=STAKE, stakes=self.stakes + 1)
        return self

    def turns_left(self, house: House) -> int:
        return 0 if self.is_bust else max(0, house.turns - self.turns_taken)

    def make_ups_left(self, house: House) -> int:
        """How many make-up days can still be taken today."""
        earlier_days_played = self.days_played - self.played_today
        missed = self.day.day - 1 - earlier_days_played - self.days_made_up
        return 0 if self.is_bust else max(0, min(missed, house.make_up_days - self.make_ups_today))

    def wager_limit(self, house: House) -> int:
        return min(self.bankroll, house.highest_bet)

    def require_turn(self, house: House) -> None:
        if self.is_bust:
            raise Refused(f"You are bust. The house will stake you ${STAKE:,} tomorrow.")
        if not self.turns_left(house):
            raise Refused("You have no turns left today.")

    def after_make_up(self, house: House) -> "Player":
        """Begin a make-up day if one is due. Another node may have just taken it."""
        if self.turns_left(house) or not self.make_ups_left(house):
            return self
        return self._replace(
            turns_taken=0,
            make_ups_today=self.make_ups_today + 1,
            days_made_up=self.days_made_up + 1,
        )

    def after_coup(self, house: House, wager: int, gain: int) -> "Player":
        self.require_turn(house)
        if not 1 <= wager <= self.wager_limit(house):
            raise Refused(f"You can now stake ${self.wager_limit(house):,} at most.")
        return self._replace(
            bankroll=self.bankroll + gain,
            coups=self.coups + 1,
            tally=self.tally.after(gain, self.bankroll + gain),
            days_played=self.days_played + (not self.played_today),
            turns_taken=self.turns_taken + 1,
        )


class Standing(NamedTuple):
    name: str
    score: int
    coups: int


class Champion(NamedTuple):
    month: date  # its first day
    name: str
    score: int


class Month(NamedTuple):
    """One player's month."""

    first_day: date
    place: int
    bankroll: int
    coups: int
    tally: Tally


class Event(Enum):
    """What makes a coup news. The values are those that ROB.DAT stores."""

    BUST = "bust"
    LEAD = "lead"  # The player took the lead with it.
    FALL = "fall"  # The player lost the lead with it.
    BIGGEST_WIN = "win"  # This one is never stored, because a bigger win may follow.

    @classmethod
    def of(cls, gain: int, is_bust: bool, led_before: bool, leads_now: bool) -> "Event | None":
        if is_bust:
            return cls.BUST
        if led_before and not leads_now:
            return cls.FALL
        return cls.LEAD if gain > 0 and leads_now and not led_before else None


class Headline(NamedTuple):
    event: Event
    name: str
    bet: Bet
    gain: int
    bankroll: int  # after the coup


class Scores(NamedTuple):
    """The standings and the winners are best first."""

    day: date
    standings: list[Standing]
    winners_month: date | None  # its first day
    winners: list[Standing]
    news: list[Headline]
