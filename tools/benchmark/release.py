"""Run the same work on this tree and on a release, which is taken from the git history."""

import io
import subprocess
import sys
import zipfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import median

from tools.benchmark.figures import BenchmarkError
from tools.benchmark.processes import ROOT, python

RELEASE = "0.2.0"  # the last one
_COMMITS = {"0.1.0": "700ca2f", "0.2.0": "82d6fbc"}

Peer = tuple[str, float] | None  # as `Figure` takes it


@cache
def release_tree(scratch: Path, release: str = RELEASE) -> Path | None:
    """The release, unpacked in `scratch`. Without the history, it says so and gives None."""
    command = ["git", "-C", str(ROOT), "archive", "--format=zip", _COMMITS[release]]
    try:
        archive = subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        print(
            f"tools.benchmark: release {release} is left out, because git cannot find it here; "
            "run from a full clone to compare with it",
            file=sys.stderr,
        )
        return None
    zipfile.ZipFile(io.BytesIO(archive)).extractall(scratch / release)
    return scratch / release


def beside_release(
    scratch: Path, measure: Callable[[Path], float], rounds: int = 5, release: str = RELEASE
) -> tuple[float, Peer]:
    """The median of `measure(tree)` for this tree, and for the release.

    The two take turns, so that both meet the same load.
    """
    trees = [tree for tree in (ROOT, release_tree(scratch, release)) if tree]
    results = [[measure(tree) for tree in trees] for _ in range(rounds)]
    ours, *theirs = map(median, zip(*results, strict=True))
    return ours, (release, theirs[0]) if theirs else None


def printed_number(scratch: Path, tree: Path, source: str) -> float:
    """Run Python source that imports from `tree`, and give the number that it prints."""
    with python(scratch, "-c", source, tree=tree) as child:
        output, _ = child.communicate()
    if child.returncode:
        raise BenchmarkError(f"the measured program failed on {tree.name}")
    return float(output)
