"""`retro conformance --probe`: a run of cases on another PC, its report and its recording."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hal.conformance.probe.equipment import survey
from hal.conformance.probe.guard import why_not
from hal.conformance.probe.link import ProbeError, Silence
from hal.conformance.probe.remote import Remote
from hal.conformance.probe.trial import run_case
from hal.conformance.report import Result
from hal.conformance.vectors import Case, dump
from hal.lines import open_with
from hal.lines.line import Framing, Line
from hal.lines.settings import DEFAULT_BAUD, PortSettings
from retro.commands.conformance.reporting import Reporting
from retro.failure import Failure, UsageError, complain

ORACLE = "probed-pc"
START_SECONDS = 30  # for the user to walk over and start RPROBE
RESTART_SECONDS = 180  # and to restart a PC that has locked up


def probe(
    name: str,
    settings: PortSettings,
    cases: list[Case],
    record: Path | None,
    oracle: str | None,
    reporting: Reporting,
) -> None:
    """Print the report. Raises Failure unless some cases ran, and all of those matched."""
    if settings.framing not in (None, Framing()) or settings.flow not in (None, "none"):
        raise UsageError("RPROBE runs 8N1 with no flow control; leave --framing and --flow out")
    settings = PortSettings(settings.baud or DEFAULT_BAUD, Framing(), settings.flow)
    with _recording(record, oracle or ORACLE) as keep, open_with(name, settings) as line:
        run, ending = _Run(cases, keep), None
        try:
            run.carry_out(line)
        except (ProbeError, Failure, KeyboardInterrupt) as error:
            ending = str(error) or "interrupted before the end"
        finally:
            _show_progress("")
    if ending and not run.results:
        raise Failure(ending)
    remark = "" if any(result.skipped for result in run.results) else ", 0 skipped"
    if unreached := len(cases) - len(run.results):
        remark += f", {unreached} not reached"
    reporting.conclude(run.results, ending, remark)


class _Run:
    def __init__(self, cases: list[Case], keep: Callable[[Case], None]) -> None:
        self._cases, self._keep = cases, keep
        self.results: list[Result] = []

    def carry_out(self, line: Line) -> None:
        _show_progress("Waiting for RPROBE")
        remote = Remote(line, START_SECONDS)
        found = survey(remote)
        for number, case in enumerate(self._cases, 1):
            if refusal := why_not(case, found):
                self.results.append(Result(case, skipped=refusal[0].value, where=refusal[1]))
                continue
            _show_progress(f"{number} of {len(self._cases)}: {case.name}")
            try:
                result, answered = run_case(remote, found, case)
            except ProbeError as error:
                self.results.append(Result(case, "the PC stopped answering"))
                if not isinstance(error, Silence):
                    raise
                _show_progress("")
                waiting = f"restart it and RPROBE within {RESTART_SECONDS} s to go on"
                complain("retro", f"the PC stopped answering in {case.name}; {waiting}")
                remote.greet(RESTART_SECONDS)
                found = survey(remote)
                continue
            self.results.append(result)
            if answered:
                self._keep(answered)
        remote.quit()


@contextmanager
def _recording(path: Path | None, oracle: str) -> Iterator[Callable[[Case], None]]:
    """Each case is written as it comes, so a run that is cut short keeps what it has."""
    if path is None:
        yield lambda case: None
        return

    def keep(case: Case) -> None:
        try:
            with path.open("a", encoding="utf-8", newline="\n") as file:
                print(dump(case._replace(oracle=(oracle,))), file=file)
        except OSError as error:
            raise Failure(f"cannot write {path}: {error.strerror}; record elsewhere") from None

    try:
        path.touch(exist_ok=False)
    except OSError as error:
        raise Failure(f"cannot create {path}: {error.strerror}; name a new file") from None
    try:
        yield keep
    finally:
        with suppress(OSError):
            if not path.stat().st_size:
                path.unlink()


def _show_progress(text: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(f"\r{text:<79.79}\r", end="", file=sys.stderr, flush=True)
