"""Red Or Black as a program. Its screens are not loaded until they are needed."""

from collections.abc import Callable
from typing import Any

from games.redorblack import editions
from games.redorblack.store import ROB_DAT
from hal import Machine
from retro.programs.program import Option, Program
from retro.programs.values import whole_number

_LARGEST = 10**28


def _play_red_or_black(pc: Machine, **house: Any) -> None:
    from games.redorblack import play, tournament

    play.main(pc, tournament.House(**house))


def _house_option(flag: str, help: str, switch: str, most: int, default: int) -> Option:
    """As the manual says, a number that is out of range gives the default."""
    any_number: Callable[[str], int] = whole_number(-_LARGEST, _LARGEST, "")

    def convert(text: str) -> int:
        try:
            number = any_number(text.removeprefix("$").replace(",", ""))
        except ValueError:
            raise ValueError(f"{text!r} is not a whole number") from None
        return number if 1 <= number <= most else default

    return Option(
        flag, f"{help} (otherwise {default})", switch=switch, type=convert, default=default
    )


RED_OR_BLACK = Program(
    _play_red_or_black,
    title="Red Or Black",
    fossil=True,
    summary="Trente et Quarante, as a monthly tournament",
    options=[
        _house_option("--turns", "turns a day, 1 to 99", "/T", 99, 5),
        _house_option("--max-bet", "the highest wager, $1 or more", "/B", _LARGEST, 10_000),
        _house_option("--make-up-days", "make-up days a day, 1 to 5", "/M", 5, 3),
        Option(
            "--odds",
            "a win pays 2 to 1, and 3 to 1 on 31 (manual, the default), or even money (casino)",
            type={"manual": False, "casino": True},
            default=False,
            name="casino_odds",
        ),
    ],
    files=[ROB_DAT, "ROB.ANS", "ROB.ASC", "ROBOPEN.ANS", "ROBOPEN.ASC", "ROB.HLP", "ROB.CFG"],
    name="rob",
    edition=editions.LATEST,
)
