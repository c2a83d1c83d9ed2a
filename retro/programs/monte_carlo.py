"""Monte Carlo as a program. Its screens are not loaded until they are needed."""

from typing import Any

from games.kit.log import LOG_FILE
from games.montecarlo import editions
from games.montecarlo.store import MC_DAT
from hal import Machine
from retro.programs.program import Option, Program
from retro.programs.values import deal_number


def _play_monte_carlo(pc: Machine, **switches: Any) -> None:
    from games.montecarlo import play

    play.main(pc, play.Switches(**switches))


MONTE_CARLO = Program(
    _play_monte_carlo,
    title="Monte Carlo",
    summary="Solitaire: clear the table, pair by pair",
    options=[
        Option("--lcd", "high-contrast greys", switch="/LCD"),
        Option("--deal", "play this numbered deal", type=deal_number),
        Option("--winnable", "deal only games that can be won"),
        Option("--strict", "Deal works only when no pair is left"),
    ],
    files=[MC_DAT],
    name="mc",
    log_file=LOG_FILE,
    has_text_view=True,
    edition=editions.LATEST,
)
