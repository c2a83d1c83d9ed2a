"""Slows down the guessing of passwords, without ever locking a name's owner out."""

from collections import deque

from games.kit.names import player_key

FREE_GUESSES = 10
MEMORY_SECONDS = 600.0
SLOWED_SECONDS = 10.0  # between tries, once the free ones are used


class Guesses:
    """Tries are counted by place and name together, so a stranger elsewhere delays nobody."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, tuple[str, str]]] = deque()

    def allow(self, place: str, name: str, now: float) -> bool:
        """Whether a try may start now. If so it is counted, as a guesser may hang up on it."""
        while self._recent and self._recent[0][0] <= now - MEMORY_SECONDS:
            self._recent.popleft()
        who = place, player_key(name)
        times = [time for time, guesser in self._recent if guesser == who]
        if len(times) >= FREE_GUESSES and now < times[-1] + SLOWED_SECONDS:
            return False
        self._recent.append((now, who))
        return True

    def take_back(self, place: str, name: str) -> None:
        """One try has proved to be no guess. Others' tries from that place still count."""
        who = place, player_key(name)
        if tries := [guess for guess in self._recent if guess[1] == who]:
            self._recent.remove(tries[-1])

    def forgive(self, place: str, name: str) -> None:
        who = place, player_key(name)
        self._recent = deque(guess for guess in self._recent if guess[1] != who)
