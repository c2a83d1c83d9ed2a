"""Show who is on every `retro serve` that uses the data folder, or end a call."""

import argparse
from pathlib import Path

from games.kit.log import one_line
from games.kit.names import clean_name, player_key
from hal.clock import RealClock
from retro.commands import options
from retro.commands.parser import Parser
from retro.failure import Failure
from retro.serve.presence import Online, calls_in, end_request

_PATIENCE_SECONDS = 15.0  # The server kills a call that has not ended in 5.


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--end", metavar="CALL", help="end the call with this number, or every call of this name"
    )
    options.add_data_option(parser)


def run(args: argparse.Namespace) -> int:
    calls = calls_in(args.data)
    if args.end is not None:
        for call in _meant(args.end, calls):
            _end(args.data, call)
            print(one_line(f"Ended call {call.number}, of {_name(call)} from {call.place}"))
    elif calls:
        _print_table(calls)
    else:
        print("Nobody is on.")
    return 0


def _name(call: Online) -> str:
    return "-" if call.name is None else clean_name(call.name)


def _print_table(calls: list[Online]) -> None:
    rows = [("Call", "Since", "By", "From", "Name", "")]
    rows += [(str(it.number), it.since[11:], it.way, it.place, _name(it), it.doing) for it in calls]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(one_line("  ".join(map(str.ljust, row, widths))).rstrip())


def _meant(word: str, calls: list[Online]) -> list[Online]:
    by_number = [it for it in calls if str(it.number) == word]
    by_name = [it for it in calls if it.name and player_key(_name(it)) == player_key(word)]
    if not (by_number or by_name):
        raise Failure(f"no call has the number or name {word}; retro who lists them")
    return by_number or by_name


def _end(data: Path, call: Online) -> None:
    request, clock = end_request(data, call.number), RealClock()
    try:
        request.touch()
    except OSError as error:
        raise Failure(
            f"cannot write {request}: {error.strerror}; run this as the server's user"
        ) from None
    try:
        while any(it.number == call.number for it in calls_in(data)):
            if clock.now() > _PATIENCE_SECONDS:
                raise Failure(f"the server does not end call {call.number}; see its log")
            clock.sleep_until(clock.now() + 0.1)
    finally:
        request.unlink(missing_ok=True)  # A later call may get the same number.
