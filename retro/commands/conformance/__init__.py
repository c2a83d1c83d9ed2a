"""Test the emulated hardware against recordings and documents, or test a real PC or a cable."""

import argparse
import logging
from collections import Counter
from pathlib import Path

from hal.conformance import cable, vectors
from hal.conformance.report import Result, report
from hal.conformance.runner import first_mismatch
from hal.conformance.vectors import is_label
from hal.lines import open_with
from hal.lines.settings import PortSettings
from retro.commands.conformance import probing
from retro.commands.options import add_baud_option, port_settings
from retro.failure import Failure, UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="*",
        type=Path,
        help="vectors to run after the installed ones; with --probe, instead of them",
    )
    parser.add_argument("--line", metavar="A", help="test the cable from this line...")
    parser.add_argument("--peer", metavar="B", help="...to this one")
    parser.add_argument("--probe", metavar="LINE", help="run the cases on the PC that runs RPROBE")
    parser.add_argument(
        "--record", metavar="FILE", type=Path, help="keep that PC's answers as a new vector file"
    )
    parser.add_argument(
        "--oracle", metavar="NAME", help=f"its name in that file (default: {probing.ORACLE})"
    )
    add_baud_option(parser)


def run(args: argparse.Namespace) -> int:
    if args.probe is not None:
        return _probe(args)
    if args.record or args.oracle is not None:
        raise UsageError("--record keeps another PC's answers; give --probe LINE too")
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


def _probe(args: argparse.Namespace) -> int:
    if args.line is not None or args.peer is not None:
        raise UsageError("--probe tests a PC, and --line and --peer a cable; give one or the other")
    if args.probe == "stdio":
        raise UsageError("the report goes to standard output; give a line other than stdio")
    if args.oracle is not None and not (args.record and args.oracle and is_label(args.oracle)):
        raise UsageError("--oracle names the PC in a recording; give a short name, and --record")
    cases = _load(args.files or vectors.installed_files())
    probing.probe(args.probe, port_settings(args), cases, args.record, args.oracle)
    return 0


def _load(files: list[Path]) -> list[vectors.Case]:
    try:
        return [case for path in files for case in vectors.load(path)]
    except vectors.VectorError as error:
        raise Failure(str(error)) from None


def _run_vectors(files: list[Path]) -> int:
    cases = _load(vectors.installed_files() + files)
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
