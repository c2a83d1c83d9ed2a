"""What a node of Red Or Black costs a board: time to start, memory, bytes, and time for a coup."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from games.kit import rtc
from games.kit.call import Call
from games.redorblack import play, store
from games.redorblack.rules import Bet, Shoe
from games.redorblack.tournament import House
from hal import Line, Machine, null_modem
from tools.benchmark.figures import BenchmarkError, Figure
from tools.benchmark.processes import RETRO, megabytes, new_folder, python
from tools.benchmark.script import Script, perform

_ROUNDS = 61
_FEW, _MANY = 10, 10_000
_MENU = b"P/D/H/S/Q"
_DOOR32 = "0\n0\n38400\nBenchmark\n1\nCaller\nCaller\n10\n60\n1\n1\n"  # stdio, ANSI
_HEAVY_LIBRARIES = "numpy", "pygame"


class Coup(NamedTuple):
    size: int  # bytes from the key P to the next menu
    milliseconds: float  # from the bet to its announcement: the commit, standings and bulletins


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
    yield Figure("Door: a coup on the wire, median", median(sizes), "bytes", most=2000)
    yield Figure("Door: a coup on the wire, worst", max(sizes), "bytes", most=2000)
    small, large = (median(coup.milliseconds for coup in played) for played in (few, many))
    name = f"Door: a coup with {_MANY:,} players on file"
    yield Figure(name, large, "ms", (f"with {_FEW}", small), most_ratio=2)


def _command(scratch: Path) -> tuple[object, ...]:
    folder = new_folder(scratch)
    (folder / "DOOR32.SYS").write_text(_DOOR32)
    return *RETRO, "rob", f"/P{folder}", "--data", folder


def _start(scratch: Path) -> Iterator[Figure]:
    def to_output(command: tuple[object, ...], mark: bytes) -> tuple[float, float]:
        """Milliseconds to the first byte, and to the mark."""
        began, received, times = time.perf_counter(), b"", []
        with python(scratch, *command) as child:
            assert child.stdin and child.stdout
            while mark not in received:
                if not (more := child.stdout.read(4096)):
                    raise BenchmarkError("the door sent nothing")
                times.append(1000 * (time.perf_counter() - began))
                received += more
                if where_count := more.count(b"\x1b[6n"):  # answer as a CP437 terminal does
                    child.stdin.write(b"\x1b[1;2R" * where_count)
        return times[0], times[-1]

    door = _command(scratch)
    rounds = [
        (*to_output(door, b"\x1b[2J"), to_output(("-c", "print(1)"), b"1")[0])
        for _ in range(1 + _ROUNDS)
    ]
    ours, title, bare = map(median, zip(*rounds[1:], strict=True))  # the first compiles bytecode
    yield Figure("Door: start to the first byte", ours, "ms", ("bare Python", bare), most_ratio=5)
    # The first byte is a question to the terminal, and the game is loaded after it.
    yield Figure("Door: start to the title", title, "ms", ("bare Python", bare))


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
    folder, shoe, today = new_folder(scratch), Shoe(1), rtc.today(Machine())
    with store.open_store(folder) as file:
        with file.reading() as db:  # Only this connection, which is not timed, skips the disk.
            db.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")
        for number in range(count):
            shoe.shuffle_if_due()
            account = store.Entrant(file, House(), lambda: today, f"Player {number}", None)
            account.play(Bet.RED, 1 + number % 1000, shoe.deal())
    return folder


def coups(data: Path, count: int, seed: int) -> list[Coup]:
    """One call in this process, on the virtual clock, with the cards dealt at their own pace."""
    near, far = null_modem()
    pc, played = Machine(near), list[Coup]()
    Call(user="Caller", minutes=60, data=data, seed=seed).connect(pc)

    def script() -> Script:
        far.write(b" ")
        yield from _until(_MENU, far, bytearray())
        for _ in range(count):
            far.write(b"p1\r")
            yield 1
            received = bytearray(far.read(1 << 16))
            began = time.perf_counter()
            far.write(b"r")
            yield from _until(b"$1 on Red.", far, received, step=0.01)
            taken = time.perf_counter() - began
            yield from _until(_MENU, far, received)
            played.append(Coup(len(received), 1000 * taken))

    perform(pc, lambda: play.main(pc, House(turns=1_000_000)), script())
    return played


def _until(words: bytes, line: Line, received: bytearray, step: float = 1) -> Script:
    for _ in range(100):
        yield step
        received += line.read(1 << 16)
        if words in received:
            return
    raise BenchmarkError(f"the door did not say {words.decode()}")
