"""What becomes of the results: the report, the JUnit file, the known failures and the verdict."""

from collections.abc import Sequence
from pathlib import Path

from games.kit.text import decode
from hal.conformance.report import Result, junit, report
from retro.failure import Failure

LARGEST_KNOWN = 1 << 20

_HEADING = "# Conformance cases that are known to fail, one on each line. A # begins a comment."


class Reporting:
    def __init__(
        self, lists_all: bool, junit_file: Path | None, known_file: Path | None, updates: bool
    ) -> None:
        """The known failures are read now, so that a mistake shows before a long run."""
        self._lists_all, self._junit_file = lists_all, junit_file
        self._file_to_update = known_file if updates else None
        is_there = known_file and (not updates or known_file.exists())
        self._lines = _read_lines(known_file) if known_file and is_there else [_HEADING]

    def conclude(
        self, results: Sequence[Result], ending: str | None = None, remark: str = ""
    ) -> None:
        """Raises Failure if the run had a bad `ending`, no case ran, or a failure is not known."""
        failing = [result.case.name for result in results if result.mismatch]
        if self._file_to_update:
            self._update(self._file_to_update, results, failing)
        known = set(map(_name_in, self._lines))
        print("\n".join(report(results, known, self._lists_all)) + remark, flush=True)
        if self._junit_file:
            _write(self._junit_file, junit(results, known))
        if ending:
            raise Failure(ending)
        if all(result.skipped for result in results):
            raise Failure("none of the cases can run there; see why under Skipped")
        if count := sum(name not in known for name in failing):
            raise Failure(f"{count} of the cases did not match; see the lines marked FAIL")

    def _update(self, file: Path, results: Sequence[Result], failing: list[str]) -> None:
        """Comments stay, and so do the names of cases that did not run."""
        fixed = {result.case.name for result in results if result.matches} - set(failing)
        known = set(map(_name_in, self._lines))
        self._lines = [line for line in self._lines if _name_in(line) not in fixed]
        self._lines += [name for name in dict.fromkeys(failing) if name not in known]
        _write(file, "".join(f"{line}\n" for line in self._lines).encode())


def _name_in(line: str) -> str:
    return f" {line}".replace("\t", " ").partition(" #")[0].strip()


def _read_lines(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_KNOWN + 1)
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}; --update-known makes it") from None
    if len(content) > LARGEST_KNOWN:
        raise Failure(f"{path} is larger than {LARGEST_KNOWN >> 20} MB; give a list of case names")
    return decode(content, "cp1252").splitlines()


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}; name another file") from None
