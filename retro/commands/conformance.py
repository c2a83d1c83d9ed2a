"""Test the emulated hardware against recordings and documents, or test a cable."""

import argparse
import logging
from collections import Counter
from pathlib import Path

from hal.conformance import cable, vectors
from hal.conformance.report import Result, report
from hal.conformance.runner import first_mismatch
from hal.lines import open_with
from hal.lines.settings import PortSettings
from retro.failure import Failure, UsageError
from retro.options import add_baud_option, port_settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="*",
        type=Path,
        help="vectors to run after the installed ones",
    )
    parser.add_argument("--line", metavar="A", help="test the cable from this line...")
    parser.add_argument("--peer", metavar="B", help="...to this one")
    add_baud_option(parser)


def run(args: argparse.Namespace) -> int:
    has_cable = args.line is not None
    if has_cable != (args.peer is not None) or (any(port_settings(args)) and not has_cable):
        raise UsageError("a cable has two ends; give both --line and --peer")
    if "stdio" in (args.line, args.peer):
        raise UsageError("the report goes to standard output; give two lines other than stdio")
    if args.files or not has_cable:
        mismatches = _run_vectors(args.files)
        if mismatches:
            raise Failure(f"{mismatches} of the cases did not match; see the lines marked FAIL")
    if has_cable and _test_cable(args.line, args.peer, port_settings(args)):
        raise Failure("the link is faulty; see the lines marked FAIL")
    return 0


def _run_vectors(files: list[Path]) -> int:
    try:
        cases = [case for path in vectors.installed_files() + files for case in vectors.load(path)]
    except vectors.VectorError as error:
        raise Failure(str(error)) from None
    logging.disable(logging.WARNING)  # some cases ask for missing video modes on purpose
    try:
        results = [Result(case, first_mismatch(case)) for case in cases]
    finally:
        logging.disable(logging.NOTSET)
    print("\n".join(report(results)), flush=True)
    return sum(result.mismatch is not None for result in results)


def _test_cable(name: str, peer_name: str, settings: PortSettings) -> int:
    verdicts: Counter[str] = Counter()
    with open_with(name, settings) as line, open_with(peer_name, settings) as peer:
        for check, verdict, detail in cable.check_cable(line, peer):
            print(f"{verdict:<9}{check:<29}{detail}".rstrip(), flush=True)
            verdicts[verdict] += 1
    passed, failed, skipped = (verdicts[v] for v in (cable.PASSED, cable.FAILED, cable.SKIPPED))
    print(f"{passed} passed, {failed} failed, {skipped} skipped", flush=True)
    return failed
