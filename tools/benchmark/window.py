"""CPU while the picture moves, beside DOSBox and the release in the same seconds."""

import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from hal.dos.pace import AT_SPEED
from tools.benchmark.figures import BenchmarkError, Figure
from tools.benchmark.processes import PATIENCE, RETRO, ROOT, cpu_seconds, new_folder, python
from tools.benchmark.release import RELEASE, release_tree
from tools.benchmark.xserver import x_server
from tools.dosbox.launch import assemble, dosbox

_SETTLE_SECONDS, _SECONDS, _PROGRAM_SECONDS = 2, 8, 20
_FRAMES_A_SECOND = 14_318_180 / 912 / 262
_SHARE = "% of a core"
# DOSBox's own window is 640x400, a fifth of ours. This is the most that it enlarges with no GPU.
_LARGE, _LARGE_DOSBOX = "DOSBox at 960x720, tv3x", "[render]\naspect=true\nscaler=tv3x forced\n"


class _Result(NamedTuple):
    share: float  # of a core, in per cent
    lost: float  # frames, in per cent


def measure(scratch: Path) -> Iterator[Figure]:
    for card, mode in ("CGA", 4), ("EGA", 13):
        name = f"Four sprites in {card} mode {mode:X}h"
        results = _race(scratch, "dos_sprites.asm", f"-DMODE={mode}")
        yield from _figures(name, results, {RELEASE: 1 / 2})
    results = _race(scratch, "dos_scroll.asm")
    yield from _figures("An EGA program that scrolls", results, {"DOSBox": 1.5})


def _figures(name: str, results: dict[str, _Result], targets: dict[str, float]) -> Iterator[Figure]:
    ours, sharp = results.pop("ours"), results.pop("sharp")
    for peer, result in results.items():
        beside = peer, result.share
        yield Figure(f"{name}, CPU", ours.share, _SHARE, beside, most_ratio=targets.get(peer))
    theirs = results["DOSBox"]
    yield Figure(f"{name}, CPU with `sharp`", sharp.share, _SHARE, ("DOSBox", theirs.share))
    yield Figure(f"{name}, frames lost (DOSBox: {theirs.lost:.1f} %)", ours.lost, "%", most=3)


def _race(scratch: Path, source: str, *options: str) -> dict[str, _Result]:
    """Run one program in all of them at once, each on an X server of its own."""
    program = new_folder(scratch) / "MOVING.COM"
    assemble(Path(__file__).with_name(source), program, f"-DSECONDS={_PROGRAM_SECONDS}", *options)
    retros = {"ours": (ROOT, []), "sharp": (ROOT, ["--monitor", "sharp"])}
    if release := release_tree(scratch):
        retros[RELEASE] = release, []
    dosboxes = {"DOSBox": "", _LARGE: _LARGE_DOSBOX}
    folders = {name: new_folder(scratch) for name in (*retros, *dosboxes)}
    with ExitStack() as running:
        children, servers = {}, [running.enter_context(x_server(scratch)) for _ in folders]
        for (name, folder), server in zip(folders.items(), servers, strict=True):
            copy, display = shutil.copy(program, folder), server.display
            if name in retros:
                tree, more = retros[name]
                command = *RETRO, "run", "--data", new_folder(scratch), *more, copy
                child = python(scratch, *command, display=display, tree=tree)
            else:
                cycles = f"fixed {AT_SPEED // 1000}"
                child = dosbox(
                    folder, program.stem, display=display, cycles=cycles, overrides=dosboxes[name]
                )
            children[name] = running.enter_context(child)
        for server in servers[: len(retros)]:
            server.await_picture()
        time.sleep(_SETTLE_SECONDS)
        before = {name: cpu_seconds(child.pid) for name, child in children.items()}
        time.sleep(_SECONDS)
        if any((folder / "FRAMES.BIN").exists() for folder in folders.values()):
            raise BenchmarkError("a program ended before it was measured")
        used = {name: cpu_seconds(child.pid) - before[name] for name, child in children.items()}
        return {
            name: _Result(100 * used[name] / _SECONDS, _frames_lost(folder / "FRAMES.BIN"))
            for name, folder in folders.items()
        }


def _frames_lost(count: Path) -> float:
    deadline = time.monotonic() + PATIENCE
    while not (count.exists() and count.stat().st_size):
        if time.monotonic() > deadline:
            raise BenchmarkError("a program did not end")
        time.sleep(0.1)
    made = int.from_bytes(count.read_bytes(), "little")
    return max(0, 100 - 100 * made / _PROGRAM_SECONDS / _FRAMES_A_SECOND)
