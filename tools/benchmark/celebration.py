"""Bytes and seconds of Monte Carlo's win on a line, from the last card to the finished dialog."""

from collections.abc import Iterator
from pathlib import Path

from games.kit.call import Call
from games.montecarlo import play, store
from games.montecarlo.rules import Game
from games.montecarlo.solver import STEPS_IN_A_GAME, solve
from hal import Machine, Mouse
from tools.benchmark.figures import Figure
from tools.benchmark.processes import new_folder
from tools.benchmark.script import Script, middle_of, perform
from tools.cable import Cable

# The screen, the baud rate, and the most seconds. The show itself lasts five.
LINES = (("tiles", 9600, 8), ("tiles", 115_200, 8), ("sixel", 19_200, 12), ("sixel", 115_200, 8))
_QUIET_SECONDS, _STEP = 4, 0.1


def measure(scratch: Path, lines: tuple[tuple[str, int, int], ...] = LINES) -> Iterator[Figure]:
    for screen, baud, most_seconds in lines:
        size, seconds = _cost(new_folder(scratch), screen, baud)
        name = f"`{screen}`, a win, {baud} baud"
        yield Figure(name, size, "bytes")
        yield Figure(f"{name}: time", seconds, "s", most=most_seconds)


def _cost(data: Path, screen: str, baud: int) -> tuple[int, float]:
    """The game resumes with one pair left, so the terminal has seen no other card."""
    *moves, last = solve(Game.start(1).table, STEPS_IN_A_GAME).moves
    with store.open_store(data) as file:
        store.PlayerRecord(file, play.DEFAULT_PLAYER).keep(store.new_ticket(), Game.start(1, moves))
    cable = Cable(pc := Machine(), baud).start_mirror(screen)
    if screen == "tiles":
        cable.open_terminal()
    marks: list[tuple[int, float]] = []

    def until_quiet() -> Script:
        sent, at = cable.near.bytes_sent, pc.now
        while pc.now - at < _QUIET_SECONDS:
            yield _STEP
            if cable.near.bytes_sent != sent:
                sent, at = cable.near.bytes_sent, pc.now
        marks.append((sent, at))

    def script() -> Script:
        for place in last or ():
            yield from until_quiet()
            pc.post(Mouse(*middle_of(place), 1), Mouse(*middle_of(place)))
        yield from until_quiet()

    Call(data=data, baud=baud).connect(pc)
    perform(pc, lambda: play.main(pc, play.Switches(deal=1)), script())
    (sent_before, quiet_since), (sent, ended) = marks[-2:]
    return sent - sent_before, ended - quiet_since - _QUIET_SECONDS
