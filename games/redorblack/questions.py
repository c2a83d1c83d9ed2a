"""Asking the player for a key or a number, at either kind of table."""

from collections.abc import Mapping
from itertools import count

from games.kit.door import Colour, Door
from games.redorblack import controls, editions
from games.redorblack.rules import Bet
from games.redorblack.tables import Question, Stake, TableView
from games.redorblack.tournament import DELAYS

_NUMBER_WIDTH = 14
_DELAYS_ON_OFFER = (50, 250, 500, 1000, 1500)
_RACK_SIZE = 5
_NOT_WHILE_HELD = "ATHSY"  # Each would stake, confirm, or flicker between two screens.


class Questions:
    def __init__(self, door: Door, table: TableView) -> None:
        self._door = door
        self._table = table

    def choose(self, lead: str, answers: Mapping[str, str], more_keys: str = "") -> str:
        """`answers` has the key for each word. `more_keys` count too, but are not shown."""
        *first, last = answers
        asked = f"{lead}{', '.join(first)} or {last}"
        self._table.ask(Question(asked, "/".join(answers.values()), answers))
        keys = [*answers.values(), *more_keys]
        while (key := controls.read_key(self._door, _NOT_WHILE_HELD)) not in keys:
            pass
        self._door.write(key)
        return key

    def stake(self, limit: int) -> Stake | None:
        question = Question("Your wager", f"$1 to ${limit:,}", amounts=_rack(limit))
        if (wager := self._number(question, range(1, limit + 1))) is None:
            return None
        key = self.choose(f"${wager:,} on ", {str(bet): bet.value for bet in Bet}, "Q")
        return None if key == "Q" else Stake(Bet(key), wager)

    def delay(self) -> int | None:
        hint = f"{DELAYS[0]} to {DELAYS[-1]}"
        return self._number(Question("New delay", hint, {}, _DELAYS_ON_OFFER, False), DELAYS)

    def _number(self, question: Question, allowed: range) -> int | None:
        """None if the caller backs out with Enter alone.

        Signs and points are echoed and then refused. Ignoring them would make $1.50 into $150.
        """
        takes_letters = not editions.of(self._door.call).ignores_letters_in_numbers
        for attempt in count():
            self._table.ask(question)
            text = self._door.read_line(
                _NUMBER_WIDTH, accepts=lambda key: takes_letters or not key.isalpha()
            ).strip()
            if attempt:
                self._table.say("")
            if text.upper() in ("", "Q"):
                break
            digits = text.removeprefix("$").replace(",", "")
            if digits.isdecimal() and int(digits) in allowed:
                return int(digits)
            advice = f"Type a whole number from {question.hint}, or Enter alone."
            self._table.say("", advice, Colour.YELLOW)
        return None


def _rack(limit: int) -> list[int]:
    """The limit, and the round sums just under it."""
    sums = [first * 10**zeros for zeros in range(9) for first in (10, 25, 50)]
    return [*(it for it in (1, 5, *sums) if it < limit), limit][-_RACK_SIZE:]
