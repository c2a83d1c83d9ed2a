"""Set up and run retro-hal from a clone, with nothing but Python.

python3 tools/dev.py play [ARGS]    run `retro ARGS`
python3 tools/dev.py test [ARGS]    run the tests; ARGS go to pytest
python3 tools/dev.py run MODULE     run `python -m MODULE` with the development tools
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
OLDEST_PYTHON = 3, 11


def prepare(with_tools: bool) -> None:
    """Make the virtual environment, unless it is there and up to date."""
    import tomllib  # not at the top, so that an older Python gets as far as the version check

    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = ENVIRONMENT / "installed"
    have = stamp.read_text() if stamp.exists() and PYTHON.exists() else ""
    if have == wanted + " tools" or (have == wanted and not with_tools):
        return
    print(
        f"Installing {'the tools' if with_tools else 'the games'} in .venv; this takes a minute.",
        file=sys.stderr,
    )
    try:
        if not have:
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError, SystemExit):
        sys.exit("dev.py: cannot make .venv here; on Debian or Ubuntu, install python3-venv")
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    target = ".[dev]" if with_tools else "."
    if subprocess.run([*install, "-e", target], cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("dev.py: pip could not install the dependencies; its reasons are above")
    # `retro run` needs unicorn. Where that has no wheel, all the other commands still work.
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extra = [*install, "--only-binary", ":all:", *project["optional-dependencies"]["dos"]]
    if subprocess.run(extra, cwd=ROOT, capture_output=True).returncode:
        print("dev.py: unicorn did not install, so `retro run` will not work", file=sys.stderr)
    # A door starts in half the time with bytecode, and pip makes none for an editable install.
    packages = "fonts", "games", "hal", "retro"
    subprocess.run([str(PYTHON), "-m", "compileall", "-q", *packages], cwd=ROOT)
    stamp.write_text(wanted + " tools" * with_tools)


def main(words: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("dev.py: retro-hal needs Python 3.11 or later; run this with a newer one")
    modules = {"play": ["retro"], "test": ["pytest"], "run": []}
    if words[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if not words or words[0] not in modules or words == ["run"]:
        print("dev.py: say play, test or run MODULE; see --help", file=sys.stderr)
        return 2
    try:
        prepare(with_tools=words[0] != "play")
    except KeyboardInterrupt:
        sys.exit("dev.py: interrupted while installing; run it again to finish")
    if words[0] != "play":  # a player's relative paths must stay relative to their folder
        os.chdir(ROOT)
    parallel = ["-n", "auto", "--dist", "worksteal"] if words == ["test"] else []
    command = [str(PYTHON), "-m", *modules[words[0]], *parallel, *words[1:]]
    if sys.platform == "win32":  # there, exec would give the console back to the shell at once
        with subprocess.Popen(command) as child:
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the child too
            return child.wait()
    os.execv(PYTHON, command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
