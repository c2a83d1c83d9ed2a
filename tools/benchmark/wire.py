"""Bytes and seconds that Monte Carlo's pictures take on a line, beside two kinds of sixel."""

import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from games.kit.call import Call
from games.montecarlo import play
from hal.screens.sixel import SixelScreen
from hal.screens.tiles.disk_cache import DiskCache
from tools.benchmark.clicking import ClickedCable
from tools.benchmark.figures import Figure
from tools.benchmark.processes import new_folder
from tools.benchmark.script import Script, perform, played_greedily
from tools.cable import TERMINAL
from tools.dosbox.launch import installed

BUDGETS = {"first table": 12_000, "deal": 4000, "select": 400, "remove a pair": 250, "idle": 0}
# The last pair before a deal also changes the message and the buttons.
WORST = BUDGETS | {"remove a pair": 600}
_TICK = 50  # bytes for each second that the clock shows on a fast line
_CACHED_BUDGET = 2500
_DEALS_WITH_EVERY_CARD = 105, 629, 668
_BAUD = 9600
_IDLE_SECONDS = 10


class Cost(NamedTuple):
    size: int  # bytes to the terminal, with the animation, the tones and all framing
    seconds: float  # until the terminal has the last picture
    sixel: int  # bytes of one update from the picture before
    png: bytes


Costs = dict[str, list[Cost]]


def measure(scratch: Path, deals: range = range(1, 9)) -> Iterator[Figure]:
    img2sixel = installed("img2sixel")
    paced = _costs(scratch, deals, _BAUD, with_stills=True)
    unpaced, noisy = _costs(scratch, deals, None), _costs(scratch, deals, _BAUD, noise=0.001)
    for action, budget in BUDGETS.items():
        stills = [cost for cost in paced[action] if cost.png]
        whole = (subprocess.check_output([img2sixel], input=cost.png) for cost in stills)
        peer = ("img2sixel", median(map(len, whole))) if budget else None
        for line, costs in (f"{_BAUD} baud", paced), ("unpaced", unpaced):
            name, sizes = f"`tiles`, {action}, {line}", [cost.size for cost in costs[action]]
            ticks = _TICK * (1 if budget else _IDLE_SECONDS) * (costs is unpaced)
            if budget:
                yield Figure(f"{name}: median", median(sizes), "bytes", peer, most=budget + ticks)
            yield Figure(f"{name}: worst", max(sizes), "bytes", most=WORST[action] + ticks)
        if budget:
            yield Figure(
                f"`sixel`, {action}", median(c.sixel for c in paced[action]), "bytes", peer
            )
            clean, bad = (median(c.seconds for c in costs[action]) for costs in (paced, noisy))
            name = f"`tiles`, {action}, {_BAUD} baud: time with 1 bad byte in 1,000"
            yield Figure(name, bad, "s", ("clean", clean))
    yield from _second_calls(scratch, deals)


def _second_calls(scratch: Path, deals: range) -> Iterator[Figure]:
    """The first tables of new deals, at a terminal whose cache has seen all the cards."""
    cache, costs = new_folder(scratch), defaultdict[str, list[Cost]](list)
    for number in (*_DEALS_WITH_EVERY_CARD, *deals):
        link = ClickedCable(_BAUD, 0, number, DiskCache(cache))
        _play(link, new_folder(scratch), number, costs, only_first_table=True)
    cold = "first call", costs["first table"][0].size
    sizes = [cost.size for cost in costs["first table"][len(_DEALS_WITH_EVERY_CARD) :]]
    for kind, size in ("median", median(sizes)), ("worst", max(sizes)):
        name = f"`tiles`, first table, {_BAUD} baud, cards cached: {kind}"
        yield Figure(name, size, "bytes", cold, most=_CACHED_BUDGET)


def _costs(
    scratch: Path, deals: range, baud: int | None, noise: float = 0, with_stills: bool = False
) -> Costs:
    costs: Costs = defaultdict(list)
    for number in deals:
        _play(
            ClickedCable(baud, noise, seed=number), new_folder(scratch), number, costs, with_stills
        )
    return costs


def _play(
    link: ClickedCable,
    data: Path,
    number: int,
    costs: Costs,
    with_stills: bool = False,
    only_first_table: bool = False,
) -> None:
    pc, line = link.pc, link.near
    sixel, pictured = SixelScreen(pc, TERMINAL, line.byte_time), set[str]()

    def costing(action: str, doing: Script) -> Script:
        sent, began = line.bytes_sent, pc.now
        yield from doing
        yield from link.settle()
        update = sixel.update() if with_stills else b""
        # img2sixel sends whole frames, so one of each kind a game tells what they cost.
        png = (
            pc.frame(pointer=False)._repr_png_() if with_stills and action not in pictured else b""
        )
        pictured.add(action)
        costs[action].append(
            Cost(line.bytes_sent - sent, link.complete_at - began, len(update), png)
        )

    def script() -> Script:
        yield from costing("first table", link.run(1))
        if only_first_table:
            return
        yield from costing("idle", link.run(_IDLE_SECONDS))
        for move in played_greedily(number).moves[:-1]:  # the last one opens a dialog
            if move:
                yield from costing("select", link.click(move[0]))
                yield from costing("remove a pair", link.click(move[1]))
            else:
                yield from costing("deal", link.click("deal"))

    Call(data=data, baud=line.baud).connect(pc)
    perform(pc, lambda: play.main(pc, play.Switches(deal=number)), script())
