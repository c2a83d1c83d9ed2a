"""Child processes as an installed copy runs, and what Linux says that they cost."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PATIENCE = 30  # seconds
RETRO = "-m", "retro"

ROOT = Path(__file__).resolve().parents[2]


def new_folder(scratch: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=scratch))


@contextmanager
def python(
    scratch: Path, *arguments: object, display: str = "", tree: Path = ROOT, **more: str
) -> Iterator["subprocess.Popen[bytes]"]:
    """On pipes. Bytecode is kept in `scratch`, so from the second run on it is as pip leaves it."""
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(scratch),
        "LANG": "C.UTF-8",
        "PYTHONPATH": str(tree),
        "PYTHONPYCACHEPREFIX": str(scratch / "bytecode"),
        "SDL_AUDIODRIVER": "dummy",
        "SDL_VIDEO_WINDOW_POS": "0,0",
        "DISPLAY": display,
        **more,
    }
    command, pipe = [sys.executable, *map(str, arguments)], subprocess.PIPE
    with subprocess.Popen(
        command, bufsize=0, cwd=scratch, env=environment, stdin=pipe, stdout=pipe
    ) as child:
        try:
            yield child
        finally:
            child.kill()


def cpu_seconds(pid: int) -> float:
    """Of all its threads, by the scheduler's own count; `stat` only samples, every 10 ms."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def megabytes(pid: int, field: str) -> float:
    """VmRSS is what is resident now, and VmHWM the most that ever was."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) * 1024 / 1e6
