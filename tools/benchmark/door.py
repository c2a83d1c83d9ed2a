"""What a node of Red Or Black costs a board: time to start, memory, bytes, and time for a coup."""

import time
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from statistics import median
from typing import NamedTuple

from games.redorblack import play, store
from games.redorblack.rules import Bet, Shoe
from games.redorblack.tournament import House
from retro import Program
from retro.testing import start
from tools.benchmark.figures import BenchmarkError, Figure
from tools.benchmark.processes import RETRO, megabytes, new_folder, python

_ROUNDS = 61
_FEW, _MANY = 10, 10_000
_DAY = date(1991, 9, 16)
_MENU = b"P/D/H/S/Q"
_DOOR32 = "0\n0\n38400\nBenchmark\n1\nCaller\nCaller\n10\n60\n1\n1\n"  # stdio, ANSI
_HEAVY_LIBRARIES = "numpy", "pygame"


class Coup(NamedTuple):
    size: int  # bytes from the key P to the next menu
    milliseconds: float  # from the bet to its first card: the commit, standings and bulletins


def measure(scratch: Path) -> Iterator[Figure]:
    yield from _start(scratch)
    yield from node(scratch)
    folders = [with_players(scratch, count) for count in (_FEW, _MANY)]
    few: list[Coup] = []
    many: list[Coup] = []
    for seed in range(10):  # They take turns, so that a slow moment of the disk hits both.
        few += coups(folders[0], 20, seed)
        many += coups(folders[1], 20, seed)
    sizes = [coup.size for coup in few]
    yield Figure("Door: a coup on the wire, median", median(sizes), "bytes")
    yield Figure("Door: a coup on the wire, worst", max(sizes), "bytes")
    small, large = (median(coup.milliseconds for coup in played) for played in (few, many))
    name = f"Door: a coup with {_MANY:,} players on file"
    yield Figure(name, large, "ms", (f"with {_FEW}", small), most_ratio=2)


def _command(scratch: Path) -> tuple[object, ...]:
    folder = new_folder(scratch)
    (folder / "DOOR32.SYS").write_text(_DOOR32)
    return *RETRO, "rob", f"/P{folder}", "--data", folder


def _start(scratch: Path) -> Iterator[Figure]:
    def to_output(command: tuple[object, ...], mark: bytes) -> float:
        """Milliseconds to the mark."""
        began, received = time.perf_counter(), b""
        with python(scratch, *command) as child:
            assert child.stdin and child.stdout
            while mark not in received:
                if not (more := child.stdout.read(4096)):
                    raise BenchmarkError("the door sent nothing")
                received += more
                if where_count := more.count(b"\x1b[6n"):  # answer as a CP437 terminal does
                    child.stdin.write(b"\x1b[1;2R" * where_count)
            return 1000 * (time.perf_counter() - began)

    door = _command(scratch)
    rounds = [
        (to_output(door, b"\x1b[2J"), to_output(("-c", "print(1)"), b"1"))
        for _ in range(1 + _ROUNDS)
    ]
    title, bare = map(median, zip(*rounds[1:], strict=True))  # the first compiles bytecode
    yield Figure("Door: start to the title", title, "ms", ("bare Python", bare), most_ratio=12)


def node(scratch: Path) -> Iterator[Figure]:
    """A real process, after it has played a coup and shown the scores."""
    with python(scratch, *_command(scratch)) as child:
        assert child.stdin and child.stdout
        for prompt, keys in (b"key", b" "), (_MENU, b"d50\rp1\rrs"), (b"key", b""):
            received = b""
            while prompt not in received:
                if not (more := child.stdout.read(4096)):
                    raise BenchmarkError("the door ended early")
                received += more
            child.stdin.write(keys)
        peak, maps = megabytes(child.pid, "VmHWM"), Path(f"/proc/{child.pid}/maps").read_text()
    yield Figure("Door: peak memory of a node", peak, "MB", most=25)
    loaded = sum(f"/{library}/" in maps for library in _HEAVY_LIBRARIES)
    yield Figure("Door: how many of numpy and pygame it loads", loaded, "", most=0)


def with_players(scratch: Path, count: int) -> Path:
    """A data folder with so many players, who have each played a coup this month."""
    folder, shoe = new_folder(scratch), Shoe(1)
    with store.open_store(folder) as file:
        with file.reading() as db:  # Only this connection, which is not timed, skips the disk.
            db.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")
        for number in range(count):
            shoe.shuffle_if_due()
            account = store.Entrant(file, House(), lambda: _DAY, f"Player {number}", None)
            account.play(Bet.RED, 1 + number % 1000, shoe.deal())
    return folder


def coups(data: Path, count: int, seed: int) -> list[Coup]:
    """One call in this process, on the virtual clock, with the cards dealt at their own pace."""
    played = []
    endless = Program(lambda pc: play.main(pc, House(turns=1_000_000)), fossil=True)
    with start(endless, "--user", "Caller", "--data", data, "--seed", seed, "--date", _DAY) as game:
        game.press("space")
        for _ in range(count):
            sent_before = len(game.sent)
            game.type("p1\r")
            began = time.perf_counter()
            game.press("r")
            taken = time.perf_counter() - began
            game.wait_for(_MENU.decode(), seconds=60)
            played.append(Coup(len(game.sent) - sent_before, 1000 * taken))
    return played
