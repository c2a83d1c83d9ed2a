"""`retro run` beside DOSBox, with the same binaries: a door, and an EGA program that scrolls."""

import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from statistics import median

from hal.dos.pace import AT_SPEED
from tools.benchmark.figures import BenchmarkError, Figure
from tools.benchmark.processes import PATIENCE, RETRO, cpu_seconds, megabytes, new_folder, python
from tools.benchmark.xserver import x_server
from tools.dosbox.launch import assemble, dosbox

Child = subprocess.Popen[bytes]
Starter = Callable[[Path, Path, int], AbstractContextManager[Child]]

_ROUNDS, _SETTLE_SECONDS, _SECONDS, _SCROLL_SECONDS = 5, 2, 6, 15
_FRAMES_A_SECOND = 14_318_180 / 912 / 262
_SHARE = "% of a core"


def measure(scratch: Path) -> Iterator[Figure]:
    folder = new_folder(scratch)
    here = Path(__file__).parent
    assemble(here / "dos_door.asm", folder / "DOOR.COM")
    assemble(here / "dos_scroll.asm", folder / "SCROLL.COM", f"-DSECONDS={_SCROLL_SECONDS}")
    yield from _door(scratch, folder)
    yield from _scrolling(scratch, folder)
    with python(scratch, *RETRO, "run", folder / "SCROLL.COM") as child:
        (share,) = _shares(child)
    yield Figure("The same with no window, CPU", share, _SHARE, most=25)


def _door(scratch: Path, folder: Path) -> Iterator[Figure]:
    def first_byte(start: Starter) -> float:
        with _call(start, scratch, folder) as (_, seconds):
            return 1000 * seconds

    first_byte(_our_door)  # compiles the bytecode
    rounds = [(first_byte(_our_door), first_byte(_dosbox_door)) for _ in range(_ROUNDS)]
    ours, peer = (median(times) for times in zip(*rounds, strict=True))
    yield Figure("A DOS door's first byte", ours, "ms", ("DOSBox", peer), most_ratio=1 / 2)
    with (
        _call(_our_door, scratch, folder) as (node, _),
        _call(_dosbox_door, scratch, folder) as (other, _),
    ):
        ours, peer = _shares(node, other)
        sizes = [megabytes(child.pid, "VmHWM") for child in (node, other)]
    yield Figure("CPU while a DOS door polls", ours, _SHARE, ("DOSBox", peer), most_ratio=1 / 3)
    yield Figure("A DOS door's memory", sizes[0], "MB", ("DOSBox", sizes[1]), most=65)


def _scrolling(scratch: Path, folder: Path) -> Iterator[Figure]:
    theirs = new_folder(scratch)
    (theirs / "SCROLL.COM").write_bytes((folder / "SCROLL.COM").read_bytes())
    command = *RETRO, "run", "--data", new_folder(scratch), folder / "SCROLL.COM"
    with (
        x_server(scratch) as server,
        x_server(scratch) as other,
        python(scratch, *command, display=server.display) as child,
        dosbox(theirs, "SCROLL", display=other.display, cycles=f"fixed {AT_SPEED // 1000}") as peer,
    ):
        server.await_picture()
        shares = _shares(child, peer)
        child.wait(PATIENCE)
        peer.wait(PATIENCE)
    made = [int.from_bytes((it / "FRAMES.BIN").read_bytes(), "little") for it in (folder, theirs)]
    lost = [max(0, 100 - 100 * it / _SCROLL_SECONDS / _FRAMES_A_SECOND) for it in made]
    name = "An EGA program that scrolls in a window"
    yield Figure(f"{name}, CPU", shares[0], _SHARE, ("DOSBox", shares[1]), most=25)
    yield Figure(f"{name}, frames lost (DOSBox: {lost[1]:.1f} %)", lost[0], "%", most=3)


def _shares(*children: Child) -> list[float]:
    time.sleep(_SETTLE_SECONDS)
    before = [cpu_seconds(child.pid) for child in children]
    time.sleep(_SECONDS)
    if any(child.poll() is not None for child in children):
        raise BenchmarkError("a program ended before it was measured")
    after = [cpu_seconds(child.pid) for child in children]
    return [100 * (end - start) / _SECONDS for start, end in zip(before, after, strict=True)]


@contextmanager
def _call(start: Starter, scratch: Path, folder: Path) -> Iterator[tuple[Child, float]]:
    """The door connects to a socket, as under a BBS. Also gives the seconds to its first byte."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE)
        began = time.perf_counter()
        with (
            start(scratch, folder, listener.getsockname()[1]) as child,
            listener.accept()[0] as far,
        ):
            far.settimeout(PATIENCE)
            if far.recv(1) != b">":
                raise BenchmarkError("the DOS door did not send its byte")
            yield child, time.perf_counter() - began


def _our_door(scratch: Path, folder: Path, port: int) -> AbstractContextManager[Child]:
    (folder / "DOOR32.SYS").write_text("0\n0\n38400\nBBS\n1\nAnn Lee\nAnn\n50\n60\n1\n1\n")
    options = "--door", "--data", folder, f"/P{folder}", "--line", f"socket://127.0.0.1:{port}"
    return python(scratch, *RETRO, "run", *options, folder / "DOOR.COM")


def _dosbox_door(scratch: Path, folder: Path, port: int) -> AbstractContextManager[Child]:
    """It has no display, and its default speed."""
    cable = f"[serial]\nserial1=nullmodem server:127.0.0.1 port:{port} transparent:1\n"
    return dosbox(folder, "DOOR", cycles="auto", core="auto", overrides=cable)
