"""Run as a program by test_nodes.py. It forks real nodes, which is quicker than starting them."""

import os
import random
import signal
import sys
import time
import traceback
from pathlib import Path

from games.redorblack.play import main
from games.redorblack.tournament import House
from hal.host import Watcher
from tests.games.kit.caller import Caller

CROWD_TURNS = 8


def fork(node, *arguments):
    if pid := os.fork():
        return pid
    try:
        node(*arguments)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def crowd(folder):
    """32 nodes start together, 8 of them as Twin. Each passes midnight at the end of September."""
    gate, opener = os.pipe()

    def node(number):
        os.close(opener)
        os.read(gate, 1)
        user = "Twin" if number % 4 == 0 else f"Player {number}"
        # "N" declines a make-up day. If play is refused, the menu ignores the keys that follow.
        coups = ["P", "N", f"\b{10 + number}\r", "RBCI"[number // 4 % 4] + " "]
        steps = [" ", *coups * 6, 300, *coups * 10, "Q"]
        terms = {"user": user, "data": folder / "data", "seed": number, "ansi": False}
        caller = Caller(*steps, day="1991-09-30 23:55", patience=0.2, **terms)
        caller.run(main, House(turns=CROWD_TURNS))
        (folder / f"{number}.txt").write_text(caller.text)

    pids = [fork(node, number) for number in range(32)]
    os.close(opener)
    assert [os.waitpid(pid, 0)[1] for pid in pids] == [0] * 32


def kills(folder):
    """200 nodes, four at a time, each killed soon after it has shown a card."""
    chance = random.Random(1991)

    def node(number, report):
        terms = {"user": f"Player {number % 7}", "data": folder / "data", "seed": number}
        caller = Caller(" " + "P3\rC" * 500, ansi=False, **terms)
        reported = 0

        def report_first_cards():
            nonlocal reported
            begun = caller.received.count(b"\r\n  Black  [") + caller.received.count(b"  Black [")
            os.write(report, b"." * (begun - reported))
            reported = begun

        caller.pc.scheduler.attach(Watcher(report_first_cards))
        caller.run(main, House(turns=10**6))

    shown = 0
    for first in range(0, 200, 4):
        reports, report = os.pipe()
        pids = [fork(node, number, report) for number in range(first, first + 4)]
        os.close(report)
        shown += len(os.read(reports, 1))
        for pid in pids:
            time.sleep(chance.uniform(0, 0.02))
            os.kill(pid, signal.SIGKILL)
        assert [os.waitpid(pid, 0)[1] for pid in pids] == [signal.SIGKILL] * 4
        with open(reports, "rb") as rest:
            shown += len(rest.read())
    print(shown)


if __name__ == "__main__":
    {"crowd": crowd, "kills": kills}[sys.argv[1]](Path(sys.argv[2]))
