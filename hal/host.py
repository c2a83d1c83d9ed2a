"""What the machine asks of anything that shows it or gives it input."""

from collections.abc import Callable, Sequence

from hal.events import Event

LONGEST_SLICE = 0.125  # seconds; a signal, a limit or a lost carrier may be noticed this late


class Host:
    """Once given to `pc.scheduler.attach`, it has a turn in each slice of every wait."""

    def poll(self) -> None:
        """Post the input that has come. Raise `Quit` to end the program."""

    def note_input(self, given: Event | bytes) -> None:
        """The program is being given an event, or bytes from its line."""

    def present(self) -> None:
        """Show the screen and play the sound."""

    def longest_sleep(self) -> float:
        """Seconds until it needs its next turn."""
        return LONGEST_SLICE

    def descriptors(self) -> Sequence[int]:
        """Input on one of these ends a sleep."""
        return ()


class Watcher(Host):
    """A host that only calls `check`, which may end the program by raising `Quit`."""

    def __init__(self, check: Callable[[], object]) -> None:
        self._check = check

    def poll(self) -> None:
        self._check()
