"""The table's sounds, as ANSI music."""

from games.kit.door import Door
from games.redorblack.rules import TARGET, Coup

# MB plays in the background, so that the terminal goes on drawing. CHIPS begins every coup, and
# its settings hold for the shorter tunes that follow it.
SHUFFLE = "MBT255L64O1" + "CG" * 5
CHIPS = "MBT255L64O5A>DO1"
CARD = "C"
WIN = "L16O4CEG>C"
WIN_AT_31 = WIN + "EG8"
LOSS = "O2C8<G8"
REFAIT = "O3C16C16"
FANFARE = "MBT200L16O3G>CEG8EG4"


class Sounds:
    def __init__(self, door: Door, is_on: bool) -> None:
        self.is_on = is_on
        self._door = door

    def play(self, tune: str) -> None:
        if self.is_on:
            self._door.play(tune)


def of_result(coup: Coup, gain: int) -> str:
    if gain > 0:
        return WIN_AT_31 if coup.best == TARGET else WIN
    return LOSS if gain else REFAIT
