"""Test this emulation, another, a real PC, a DOS or a cable against recordings and documents."""

import argparse
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

from hal.conformance import cable, dos_cases, vectors
from hal.conformance.dos_cases import DosCase
from hal.conformance.report import DEVICES, AnyCase, Result, device
from hal.conformance.runner import first_mismatch
from hal.conformance.vectors import Case, is_label
from hal.lines import open_with
from hal.lines.settings import PortSettings
from retro.commands.conformance import on_dos, other_machine, probing
from retro.commands.conformance.reporting import Reporting
from retro.commands.options import add_baud_option, port_settings
from retro.failure import Failure, UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        metavar="FILE",
        nargs="*",
        type=Path,
        help="vectors to run after the installed ones; with --probe, instead of them",
    )
    add(
        "--only",
        metavar="TEXT",
        action="append",
        help="only the cases of this device, or with this in their names; it can be repeated",
    )
    add("--verbose", action="store_true", help="list every case, with its authority")
    add("--junit", metavar="FILE", type=Path, help="also write the results as JUnit XML")
    add("--known", metavar="FILE", type=Path, help="names of cases that may fail, one on a line")
    add("--update-known", action="store_true", help="make that file name the cases that fail now")
    add("--machine", metavar="MODULE:NAME", help="test another Python implementation of Machine")
    add("--dos-cases", metavar="DIR", type=Path, help="write the cases that any DOS can run")
    add("--dos-results", metavar="DIR", type=Path, help="report on them, once a DOS has run them")
    add("--line", metavar="A", help="test the cable from this line...")
    add("--peer", metavar="B", help="...to this one")
    add("--probe", metavar="LINE", help="run the cases on the PC that runs RPROBE")
    add("--record", metavar="FILE", type=Path, help="keep that PC's answers as a new vector file")
    add("--oracle", metavar="NAME", help=f"its name in that file (default: {probing.ORACLE})")
    add_baud_option(parser)


def run(args: argparse.Namespace) -> int:
    _check_options(args)
    has_cable = args.line is not None
    if args.files or not has_cable:
        _run_cases(args)
    if has_cable and _test_cable(args.line, args.peer, port_settings(args)):
        raise Failure("the link is faulty; see the lines marked FAIL")
    return 0


def _check_options(args: argparse.Namespace) -> None:
    has_cable = args.line is not None or args.peer is not None
    subjects = {"--probe": args.probe, "--line": has_cable or None, "--machine": args.machine}
    subjects |= {"--dos-cases": args.dos_cases, "--dos-results": args.dos_results}
    if len(given := [name for name, value in subjects.items() if value is not None]) > 1:
        raise UsageError(f"{given[0]} and {given[1]} test different things; give one or the other")
    if args.probe is None and (args.record or args.oracle is not None):
        raise UsageError("--record keeps another PC's answers; give --probe LINE too")
    if args.oracle is not None and not (args.record and args.oracle and is_label(args.oracle)):
        raise UsageError("--oracle names the PC in a recording; give a short name, and --record")
    needs_ends = has_cable or (any(port_settings(args)) and args.probe is None)
    if needs_ends and None in (args.line, args.peer):
        raise UsageError("a cable has two ends; give both --line and --peer")
    if "stdio" in (args.line, args.peer, args.probe):
        raise UsageError("the report goes to standard output; give a line other than stdio")
    if args.update_known and not args.known:
        raise UsageError("--update-known writes the file of known failures; give --known FILE too")
    if args.files and (args.dos_cases or args.dos_results):
        raise UsageError(f"{given[0]} is about the DOS cases; leave the vector files out")
    runs_no_case = args.dos_cases or (has_cable and not args.files)
    if runs_no_case and (args.junit or args.known):
        raise UsageError(f"{given[0]} runs no case to report on; leave --junit and --known out")


def _run_cases(args: argparse.Namespace) -> None:
    cases: list[AnyCase] = []
    if not (args.dos_cases or args.dos_results):
        installed = [] if args.files and args.probe is not None else vectors.installed_files()
        cases += _load(installed + args.files)
    if args.machine is None and args.probe is None:
        cases += dos_cases.installed()
    cases = _chosen(cases, args.only) if args.only else cases
    of_hardware = [case for case in cases if isinstance(case, Case)]
    of_dos = [case for case in cases if isinstance(case, DosCase)]
    if args.dos_cases:
        return on_dos.write(of_dos, args.dos_cases)
    reporting = Reporting(args.verbose, args.junit, args.known, args.update_known)
    with _without_warnings():
        if args.probe is not None:
            settings = port_settings(args)
            return probing.probe(
                args.probe, settings, of_hardware, args.record, args.oracle, reporting
            )
        if args.machine is not None:
            results = other_machine.judge(args.machine, of_hardware)
        elif args.dos_results:
            results = on_dos.results_in(args.dos_results, of_dos)
        else:
            results = [Result(case, first_mismatch(case)) for case in of_hardware]
            results += on_dos.on_ours(of_dos)
    reporting.conclude(results)


def _chosen(cases: list[AnyCase], texts: list[str]) -> list[AnyCase]:
    def is_meant(case: AnyCase, text: str) -> bool:
        if text in map(str.lower, DEVICES):
            return device(case).lower() == text
        return text in case.name.lower() or fnmatchcase(case.name.lower(), text)

    for text in texts:
        if not any(is_meant(case, text.lower()) for case in cases):
            devices = ", ".join(name for name in DEVICES if name in set(map(device, cases)))
            raise UsageError(
                f"no case here matches {text!r}; give part of a name, or one of {devices}"
            )
    return [case for case in cases if any(is_meant(case, text.lower()) for text in texts)]


def _load(files: list[Path]) -> list[Case]:
    try:
        return [case for path in files for case in vectors.load(path)]
    except vectors.VectorError as error:
        raise Failure(str(error)) from None


@contextmanager
def _without_warnings() -> Iterator[None]:
    """Some cases ask for missing video modes on purpose."""
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


def _test_cable(name: str, peer_name: str, settings: PortSettings) -> int:
    verdicts: Counter[str] = Counter()
    with open_with(name, settings) as line, open_with(peer_name, settings) as peer:
        for check, verdict, detail in cable.check_cable(line, peer):
            print(f"{verdict:<9}{check:<29}{detail}".rstrip(), flush=True)
            verdicts[verdict] += 1
    passed, failed, skipped = (verdicts[v] for v in (cable.PASSED, cable.FAILED, cable.SKIPPED))
    print(f"{passed} passed, {failed} failed, {skipped} skipped", flush=True)
    return failed
