"""What a player's results add up to."""

from itertools import groupby
from typing import NamedTuple

from games.montecarlo.rules import WINNING_SCORE


class Statistics(NamedTuple):
    scores: list[int]  # oldest first
    best_seconds: int | None = None  # the time of the quickest win

    @property
    def played(self) -> int:
        return len(self.scores)

    @property
    def won(self) -> int:
        return self.scores.count(WINNING_SCORE)

    @property
    def average(self) -> float:
        return sum(self.scores) / (self.played or 1)

    @property
    def runs(self) -> list[tuple[bool, int]]:
        """Each streak: whether it is of wins, and its length."""
        outcomes = groupby(score == WINNING_SCORE for score in self.scores)
        return [(won, len(list(run))) for won, run in outcomes]

    def longest_run(self, of_wins: bool) -> int:
        return max((length for won, length in self.runs if won == of_wins), default=0)


class DaysResult(NamedTuple):
    """One player's line on the board of the day's best."""

    name: str
    score: int
    seconds: int | None
    is_own: bool


def clock_text(seconds: int | None) -> str:
    """Such as 3:07 or 1:02:03, or a dash for a game that has no time."""
    if seconds is None:
        return "-"
    minutes, second = divmod(seconds, 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
