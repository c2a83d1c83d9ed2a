"""Run the conformance cases here and on DOSBox and its kin, and print a table by device.

python -m tools.dosbox.table [--keep DIR] [EMULATOR...]

An emulator is a command that takes DOSBox's -conf file; the default is dosbox.
"""

import argparse
import shutil
import socket
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from hal.conformance import dos_cases
from hal.conformance.report import DEVICES
from tools.dosbox.launch import EmulatorError, dosbox, installed, started
from tools.dosbox.probe import RPROBE

_CYCLES = "fixed 20000"
_CASE_SECONDS = 30
_WITH_EMS = "[dosbox]\nmemsize=8\n"


def _conformance(junit: Path, *words: object) -> Path:
    command = [sys.executable, "-m", "retro", "conformance", "--junit", junit, *words]
    subprocess.run([str(word) for word in command], stdout=subprocess.DEVNULL, check=False)
    if not junit.exists():
        raise EmulatorError(f"there are no results in {junit.name}")
    return junit


def probe(emulator: str, folder: Path) -> Path:
    """The hardware's cases, by `--probe`, as for a real PC."""
    shutil.copy(RPROBE, folder)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    # DOSBox would listen on every address, so it is the one that connects.
    relay = ["socat", f"pty,link={folder}/cable,rawer", f"tcp-listen:{port},bind=127.0.0.1,nodelay"]
    cable = f"[serial]\nserial2=nullmodem server:127.0.0.1 port:{port} transparent:1 txdelay:1\n"
    with (
        started(relay),
        dosbox(folder, "RPROBE COM2 115200", cycles=_CYCLES, overrides=cable, program=emulator),
    ):
        return _conformance(folder / "probe.xml", "--probe", folder / "cable", "--baud", 115200)


def run_dos_cases(emulator: str, folder: Path) -> Path:
    """Each gets a new emulator, so that one which hangs it spoils no other."""
    for case in dos_cases.installed():
        dos_cases.write([case], folder)
        with (
            suppress(EmulatorError),
            dosbox(
                folder, "CALL ALL", cycles=_CYCLES, overrides=_WITH_EMS, program=emulator
            ) as child,
        ):
            child.wait(_CASE_SECONDS)
    return _conformance(folder / "dos.xml", "--dos-results", folder)


def scores(*files: Path) -> dict[str, str]:
    """For each device, how many cases matched, of those that ran."""
    ran, matched = Counter[str](), Counter[str]()
    for test in (it for file in files for it in ElementTree.parse(file).iter("testcase")):
        for row in (test.attrib["classname"], "All"):
            ran[row] += test.find("skipped") is None
            matched[row] += len(test) == 0
    return {row: f"{matched[row]} of {count}" for row, count in ran.items() if count}


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("emulators", metavar="EMULATOR", nargs="*", default=["dosbox"])
    parser.add_argument("--keep", metavar="DIR", type=Path, help="a new folder for the JUnit files")
    args = parser.parse_args(argv)
    with tempfile.TemporaryDirectory() as name:
        top = (args.keep or Path(name)).absolute()
        try:
            columns = {"retro-hal": scores(_conformance(top / "ours.xml"))}
            for emulator in map(installed, args.emulators):
                (folder := top / Path(emulator).name).mkdir()
                files = probe(emulator, folder), run_dos_cases(emulator, folder)
                columns[folder.name] = scores(*files)
        except (EmulatorError, OSError) as error:
            print(f"table: {error}", file=sys.stderr)
            return 1
    print("| Device |", " | ".join(columns), "|\n|---|" + "--:|" * len(columns))
    for row in (*DEVICES, "All"):
        print(f"| {row} |", " | ".join(it.get(row, "none ran") for it in columns.values()), "|")
    return 0


if __name__ == "__main__":
    sys.exit(main())
