"""Measure retro-hal beside its peers and floors, and print a Markdown table. Linux only.

The exit status is 1 if a target is missed or a part cannot run.
"""

import argparse
import pkgutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tools import benchmark
from tools.benchmark.figures import HEADING, BenchmarkError
from tools.dosbox.launch import EmulatorError

# A part is a module of this package that has a function `measure`.
_NAMES = [it.name for it in pkgutil.iter_modules(benchmark.__path__) if it.name != "__main__"]
_MODULES = {name: import_module(f"tools.benchmark.{name}") for name in _NAMES}
PARTS = {name: it.measure for name, it in _MODULES.items() if hasattr(it, "measure")}


def main() -> int:
    parser = argparse.ArgumentParser("tools.benchmark", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; or all")
    names = parser.parse_args().parts or list(PARTS)
    if unknown := [name for name in names if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}; try one of {', '.join(PARTS)}")
    if not Path("/proc/self/status").exists():
        parser.exit(1, "tools.benchmark: it reads /proc; run it on Linux\n")
    failed = False
    print(HEADING)
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            try:
                for figure in PARTS[name](Path(scratch)):
                    print(figure.row, flush=True)
                    failed |= figure.is_missed
            except (BenchmarkError, EmulatorError) as error:
                print(f"tools.benchmark: {name}: {error}", file=sys.stderr)
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
