"""What a player's results add up to."""

from itertools import groupby
from typing import NamedTuple

from games.montecarlo.rules import WINNING_SCORE


class Result(NamedTuple):
    deal: int
    score: int
    seconds: int | None  # None if the game was not timed
    is_assisted: bool
    day: str

    @property
    def is_win(self) -> bool:
        return self.score == WINNING_SCORE and not self.is_assisted


class Statistics(NamedTuple):
    results: list[Result]  # oldest first

    @property
    def scores(self) -> list[int]:
        return [result.score for result in self.results]

    @property
    def played(self) -> int:
        return len(self.results)

    @property
    def won(self) -> int:
        return sum(result.is_win for result in self.results)

    @property
    def average(self) -> float:
        return sum(self.scores) / (self.played or 1)

    @property
    def best_seconds(self) -> int | None:
        """The time of the quickest win."""
        times = (it.seconds for it in self.results if it.is_win and it.seconds is not None)
        return min(times, default=None)

    @property
    def runs(self) -> list[tuple[bool, int]]:
        """Each streak: whether it is of wins, and its length."""
        outcomes = groupby(result.is_win for result in self.results)
        return [(won, len(list(run))) for won, run in outcomes]

    def longest_run(self, of_wins: bool) -> int:
        return max((length for won, length in self.runs if won == of_wins), default=0)


class Session(NamedTuple):
    """The games that have counted since the program was started."""

    played: int = 0
    won: int = 0
    average_change: float = 0

    def plus(self, is_win: bool, average_change: float) -> "Session":
        return Session(self.played + 1, self.won + is_win, self.average_change + average_change)


class Standing(NamedTuple):
    """One player's line on the board of the day's best."""

    name: str
    result: Result
    is_own: bool


def clock_text(seconds: int | None) -> str:
    """Such as 3:07 or 1:02:03, or a dash for a game that has no time."""
    if seconds is None:
        return "-"
    minutes, second = divmod(seconds, 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
