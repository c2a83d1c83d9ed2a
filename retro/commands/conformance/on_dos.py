"""The DOS cases: on our own DOS, or written to a folder for another and read back from there."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from hal import Machine
from hal.conformance import dos_cases
from hal.conformance.dos_cases import RUN_ALL, DosCase
from hal.conformance.report import Result
from hal.dos.errors import CannotRun
from retro.failure import Failure
from retro.programs.dos.launch import require_cpu


def on_ours(cases: Sequence[DosCase]) -> list[Result]:
    try:
        require_cpu()
    except Failure as missing:
        return [Result(case, skipped=str(missing)) for case in cases]
    return [_on_ours(case) for case in cases]


def _on_ours(case: DosCase) -> Result:
    from hal.dos.boot import Dos

    with tempfile.TemporaryDirectory() as name:
        dos_cases.write([case], drive := Path(name))
        try:
            Dos(Machine(), drive).run(drive / RUN_ALL)
        except (CannotRun, TimeoutError) as error:
            return Result(case, str(error))
        return _result(case, drive)


def write(cases: Sequence[DosCase], folder: Path) -> None:
    try:
        if folder.exists() and any(folder.iterdir()):
            raise Failure(f"{folder} is not empty, and old results would stay; name a new folder")
        dos_cases.write(cases, folder)
    except OSError as error:
        raise Failure(f"cannot write in {folder}: {error.strerror}; name another folder") from None
    print(f"Wrote {len(cases)} cases. In DOS, change to that folder and type ALL. Then run:")
    print(f"retro conformance --dos-results {folder}")


def results_in(folder: Path, cases: Sequence[DosCase]) -> list[Result]:
    try:
        if RUN_ALL not in (file.name.upper() for file in folder.iterdir()):
            raise Failure(f"{folder} has no {RUN_ALL}; give a folder that --dos-cases wrote")
        return [_result(case, folder) for case in cases]
    except OSError as error:
        cure = "give a folder that --dos-cases wrote"
        raise Failure(f"cannot read {error.filename}: {error.strerror}; {cure}") from None


def _result(case: DosCase, folder: Path) -> Result:
    word, why = dos_cases.verdict(case, folder)
    if word == "skip":
        return Result(case, skipped=why or "it gave no reason")
    return Result(case, None if word == "ok" else why or "it gave no reason")
