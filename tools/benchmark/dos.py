"""`retro run --door` beside DOSBox, with the same binaries: doors that wait, and that send."""

import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from statistics import median

from retro.testing import start
from tools.benchmark.figures import BenchmarkError, Figure
from tools.benchmark.processes import PATIENCE, RETRO, cpu_seconds, megabytes, new_folder, python
from tools.dosbox.launch import assemble, dosbox

Child = subprocess.Popen[bytes]
Starter = Callable[[Path, Path, int], AbstractContextManager[Child]]

_ROUNDS, _SETTLE_SECONDS, _SECONDS = 5, 2, 6
_CHATTER_BYTES = 20_480
_SHARE = "% of a core"


def measure(scratch: Path) -> Iterator[Figure]:
    folder = new_folder(scratch)
    here = Path(__file__).parent
    assemble(here / "dos_door.asm", folder / "DOOR.COM")
    yield from _door(scratch, folder)
    yield _minute_of_waiting(folder)
    name = "A DOS door that sends 20 KB a character at a time, CPU"
    assemble(here / "dos_chatter.asm", folder / "DOOR.COM")
    yield _chatter(name, scratch, folder)
    assemble(here / "dos_chatter.asm", folder / "DOOR.COM", "-DECHO")
    yield _chatter("The same with a keyboard poll and an echo by the BIOS", scratch, folder)


def _door(scratch: Path, folder: Path) -> Iterator[Figure]:
    def first_byte(starter: Starter) -> float:
        with _call(starter, scratch, folder) as (_, _, seconds):
            return 1000 * seconds

    first_byte(_our_door)  # compiles the bytecode
    rounds = [(first_byte(_our_door), first_byte(_dosbox_door)) for _ in range(_ROUNDS)]
    ours, peer = (median(times) for times in zip(*rounds, strict=True))
    yield Figure("A DOS door's first byte", ours, "ms", ("DOSBox", peer))
    with (
        _call(_our_door, scratch, folder) as (node, _, _),
        _call(_dosbox_door, scratch, folder) as (other, _, _),
    ):
        ours, peer = _shares(node, other)
        sizes = [megabytes(child.pid, "VmHWM") for child in (node, other)]
    yield Figure("CPU while a DOS door polls", ours, _SHARE, ("DOSBox", peer), most_ratio=1 / 3)
    yield Figure("A DOS door's memory", sizes[0], "MB", ("DOSBox", sizes[1]), most=65)


def _minute_of_waiting(folder: Path) -> Figure:
    with start("run", "--door", folder / "DOOR.COM") as door:
        door.wait_for(">")
        began = time.process_time()
        door.wait(60)
        seconds = time.process_time() - began
    return Figure("A minute of a waiting DOS door by the driver, CPU", seconds, "s", most=1)


def _chatter(name: str, scratch: Path, folder: Path) -> Figure:
    """From the caller's key to the last byte."""

    def seconds(starter: Starter) -> float:
        with _call(starter, scratch, folder) as (child, far, _):
            before = cpu_seconds(child.pid)
            far.sendall(b"k")
            with far.makefile("rb") as received:
                if received.read(_CHATTER_BYTES).count(b"dragon") != _CHATTER_BYTES // 80 * 6:
                    raise BenchmarkError("the DOS door did not send its text")
            return cpu_seconds(child.pid) - before

    rounds = [(seconds(_our_door), seconds(_dosbox_door)) for _ in range(3)]
    ours, peer = (median(times) for times in zip(*rounds, strict=True))
    return Figure(name, ours, "s", ("DOSBox", peer), most_ratio=1.25)


def _shares(*children: Child) -> list[float]:
    time.sleep(_SETTLE_SECONDS)
    before = [cpu_seconds(child.pid) for child in children]
    time.sleep(_SECONDS)
    if any(child.poll() is not None for child in children):
        raise BenchmarkError("a program ended before it was measured")
    after = [cpu_seconds(child.pid) for child in children]
    return [100 * (end - start) / _SECONDS for start, end in zip(before, after, strict=True)]


@contextmanager
def _call(
    starter: Starter, scratch: Path, folder: Path
) -> Iterator[tuple[Child, socket.socket, float]]:
    """The door connects to a socket, as under a BBS. Also gives the seconds to its first byte."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE)
        began = time.perf_counter()
        with (
            starter(scratch, folder, listener.getsockname()[1]) as child,
            listener.accept()[0] as far,
        ):
            far.settimeout(PATIENCE)
            if far.recv(1) != b">":
                raise BenchmarkError("the DOS door did not send its byte")
            yield child, far, time.perf_counter() - began


def _our_door(scratch: Path, folder: Path, port: int) -> AbstractContextManager[Child]:
    (folder / "DOOR32.SYS").write_text("0\n0\n38400\nBBS\n1\nAnn Lee\nAnn\n50\n60\n1\n1\n")
    options = "--door", "--data", folder, f"/P{folder}", "--line", f"socket://127.0.0.1:{port}"
    return python(scratch, *RETRO, "run", *options, folder / "DOOR.COM")


def _dosbox_door(scratch: Path, folder: Path, port: int) -> AbstractContextManager[Child]:
    """It has no display, and its default speed."""
    cable = f"[serial]\nserial1=nullmodem server:127.0.0.1 port:{port} transparent:1\n"
    return dosbox(folder, "DOOR", cycles="auto", core="auto", overrides=cable)
