"""System programs and child processes for tests."""

import io
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
RETRO = [sys.executable, "-m", "retro"]


def need(*programs):
    """Skip the test if a program is missing; in CI, fail it."""
    for program in programs:
        if not shutil.which(program, path=os.environ["PATH"] + os.pathsep + "/usr/sbin"):
            stop = pytest.fail if os.environ.get("RETRO_NO_SKIPS") else pytest.skip
            stop(f"needs the program {program}")


def environment(**extra):
    """No display and no sound, unless `extra` gives them."""
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_")  # importing the window sets SDL's for X11
    kept = {name: value for name, value in os.environ.items() if not name.startswith(hidden)}
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    if sys.platform in ("win32", "darwin"):  # these have a display unless SDL is told otherwise
        kept["SDL_VIDEODRIVER"] = "none"
    if "XDG_DATA_HOME" in extra:
        kept["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = extra["XDG_DATA_HOME"]  # platformdirs reads it
    return {**kept, "PYTHONPATH": path, "SDL_AUDIODRIVER": "dummy", **extra}


def retro(*arguments, env=None, **options):
    """Run the command to its end. `input` is sent as UTF-8, with its line ends as they are."""
    typed = options.pop("input", "").encode()
    encoding = options.pop("encoding", None)
    errors = options.pop("errors", None)
    command = [*RETRO, *map(str, arguments)]
    env = env or environment()
    done = subprocess.run(
        command, env=env, input=typed, capture_output=True, timeout=120, **options
    )
    done.stdout, done.stderr = (
        io.TextIOWrapper(io.BytesIO(data), encoding, errors).read()
        for data in (done.stdout, done.stderr)
    )
    return done


@contextmanager
def running(*command, env=None, **options):
    """A child process that is gone when the block ends."""
    options.setdefault("stdin", subprocess.DEVNULL)
    with subprocess.Popen(list(map(str, command)), env=env or environment(), **options) as child:
        try:
            yield child
        finally:
            child.terminate()
            try:
                child.wait(5)
            except subprocess.TimeoutExpired:
                child.kill()


def eventually(condition, seconds=30):
    """The condition's value, once it is true."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"{condition.__doc__ or condition} never came true"
        time.sleep(0.02)
    return value
