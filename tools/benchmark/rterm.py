"""Seconds that Monte Carlo's pictures take to reach RTERM's screen.

The times in DOSBox are by the wall clock, so a busy machine makes them longer. Those on the bare
CPU are by counted instructions, and cover more deals.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from games.kit.call import Call
from games.montecarlo import play
from hal import Machine
from tools.benchmark.figures import Figure
from tools.benchmark.processes import new_folder
from tools.benchmark.script import Script, perform, played_greedily
from tools.cable import Relay, noisy
from tools.dos.bare_cable import BareCable
from tools.dos.bare_pc import BarePc
from tools.dos.far_pc import XT_CYCLES
from tools.dos.sitting import Target, rehearse, sitting
from tools.dosbox.screen import private_display

TARGETS = {"first table": 20.0, "deal": 4.0, "select": 0.5, "remove a pair": None}
_FAST_FIRST_TABLE = 4.0
_THINKING_SECONDS = 0.5  # lets the last click's tones pass

Clicks = list[tuple[str, Target]]
Times = dict[str, list[float]]


def measure(scratch: Path, deals: range = range(1, 5)) -> Iterator[Figure]:
    on_an_xt = f"{XT_CYCLES} cycles, 9600 baud"
    yield from _figures(f"DOSBox, {on_an_xt}", _in_dosbox(scratch, _clicks(1), 9600, XT_CYCLES))
    (seconds,) = _in_dosbox(scratch, [], 57600, 3000)["first table"]
    name = "RTERM, first table, DOSBox"
    yield Figure(f"{name}, 3,000 cycles, 57600 baud", seconds, "s", most=_FAST_FIRST_TABLE)
    (seconds,) = _in_dosbox(scratch, [], 9600, XT_CYCLES, noisy(0.001, 1))["first table"]
    yield Figure(f"{name}, {on_an_xt}, 1 bad byte in 1,000", seconds, "s")
    times: Times = defaultdict(list)
    for deal in deals:
        _on_a_bare_cpu(new_folder(scratch), deal, _clicks(deal), BarePc(), times)
    yield from _figures(f"bare CPU, {on_an_xt}", times)
    times.clear()
    for deal in deals:
        _on_a_bare_cpu(new_folder(scratch), deal, [], BarePc(57600, 3000), times)
    name = "RTERM, first table, bare CPU, 3,000 cycles, 57600 baud: worst"
    yield Figure(name, max(times["first table"]), "s", most=_FAST_FIRST_TABLE)


def _figures(where: str, times: Times) -> Iterator[Figure]:
    for action, most in TARGETS.items():
        name, seconds = f"RTERM, {action}, {where}", times[action]
        if len(seconds) > 1:
            yield Figure(f"{name}: median of {len(seconds)}", median(seconds), "s", most=most)
        yield Figure(name + ": worst" * (len(seconds) > 1), max(seconds), "s", most=most)


def _clicks(deal: int) -> Clicks:
    """Each with its action. The last move is left out, as it opens a dialog."""
    clicks: Clicks = []
    for move in played_greedily(deal).moves[:-1]:
        clicks += [("select", move[0]), ("remove a pair", move[1])] if move else [("deal", "deal")]
    return clicks


def _in_dosbox(
    scratch: Path, clicks: Clicks, baud: int, cycles: int, relay: Relay = bytes
) -> Times:
    steps = rehearse(new_folder(scratch), 1, [target for _, target in clicks], baud)
    actions, times = ["first table", *(action for action, _ in clicks)], defaultdict(list)
    with (
        private_display() as display,
        sitting(new_folder(scratch), display, 1, baud, cycles, relay) as player,
    ):
        for action, step in zip(actions, steps, strict=True):
            times[action].append(player.take(step)[0])
            time.sleep(_THINKING_SECONDS)
    return times


def _on_a_bare_cpu(data: Path, deal: int, clicks: Clicks, rterm: BarePc, times: Times) -> None:
    pc = Machine()
    cable = BareCable(pc, rterm)

    def timed(action: str, doing: Script) -> Script:
        began = pc.now
        yield from doing
        yield from cable.settle()
        times[action].append(cable.rterm.drawn_at - began)

    def script() -> Script:
        yield from timed("first table", iter([1.0]))
        for action, target in clicks:
            yield from timed(action, cable.click(target))

    animates = rterm.baud > 9600  # as a session decides for RTERM
    Call(data=data, baud=rterm.baud, animates=animates).connect(pc)
    perform(pc, lambda: play.main(pc, play.Switches(deal=deal)), script())
