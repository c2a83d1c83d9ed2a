"""Passwords tried lately, so that calling again does not buy a guesser more tries."""

from collections import deque

from games.kit.names import player_key

MOST_GUESSES = 10
MEMORY_SECONDS = 600.0


class Guesses:
    """Counted by place and name together, so a stranger cannot lock a player out from afar."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, tuple[str, str]]] = deque()

    def allow(self, place: str, name: str, now: float) -> bool:
        """Count a try before it is judged: a guesser need not stay for the verdict."""
        while self._recent and self._recent[0][0] <= now - MEMORY_SECONDS:
            self._recent.popleft()
        who = place, player_key(name)
        if sum(guesser == who for _, guesser in self._recent) >= MOST_GUESSES:
            return False
        self._recent.append((now, who))
        return True

    def forgive(self, place: str, name: str) -> None:
        who = place, player_key(name)
        self._recent = deque(guess for guess in self._recent if guess[1] != who)
