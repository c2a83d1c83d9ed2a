"""Answer callers on a null-modem line, a Hayes modem or telnet, log them in and offer the games.

Nothing on the line is encrypted, passwords included.
"""

import argparse
import sys
from contextlib import closing, suppress

from hal import Quit
from hal.clock import RealClock
from hal.lines import KINDS
from retro.commands import options
from retro.commands.parser import Parser
from retro.data import files
from retro.data.accounts import Accounts
from retro.failure import UsageError
from retro.programs import catalogue
from retro.programs.values import whole_number
from retro.serve.serial.answering import Answerer
from retro.serve.serial.modem import STANDARD_INIT
from retro.serve.server.listener import MOST_CALLERS, STANDARD_PER_ADDRESS, Address, Places, listen
from retro.serve.server.log import Log
from retro.serve.server.server import Server
from retro.serve.set_password import set_password
from retro.serve.settings import ServeSettings
from retro.session.signals import StopRequest

STANDARD_CALLERS = 32


def configure(parser: Parser) -> None:
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument(
        "--telnet",
        metavar="[HOST:]PORT",
        type=Address.parse,
        help="listen here; without a host, only for callers on this machine",
    )
    task.add_argument("--line", help=f"wait for one caller at a time here: {KINDS}")
    task.add_argument(
        "--set-password",
        metavar="NAME",
        help="ask for this caller's password, or read it from standard input, and exit",
    )
    parser.add_argument("--modem", action="store_true", help="a Hayes modem is on the --line")
    parser.add_argument(
        "--modem-init",
        metavar="COMMAND",
        type=_modem_command,
        help=f"sent to the modem before each call (default: {STANDARD_INIT})",
    )
    options.add_baud_option(parser)
    options.add_terminal_options(parser)
    options.add_data_option(parser)
    options.add_seed_option(parser)
    options.add_date_option(parser)
    _add_limits(parser)
    parser.add_programs(catalogue.installed())


def _add_limits(parser: argparse.ArgumentParser) -> None:
    group, standard = parser.add_argument_group("limits"), ServeSettings._field_defaults
    group.add_argument(
        "--max-callers",
        metavar="N",
        type=whole_number(1, MOST_CALLERS, "a number of callers"),
        help=f"how many telnet callers at once (default: {STANDARD_CALLERS})",
    )
    group.add_argument(
        "--max-per-address",
        metavar="N",
        type=whole_number(1, MOST_CALLERS, "a number of callers"),
        help=f"how many of them from one address (default: {STANDARD_PER_ADDRESS}, "
        "and any number from this machine)",
    )
    for option, unit, least, most, field, summary in (
        ("--login-limit", "seconds", 1, 3600, "login_seconds", "the time to log in"),
        ("--time-limit", "minutes", 0, 1440, "minutes", "the longest call; 0 is no limit"),
        ("--idle", "seconds", 0, 86_400, "idle_seconds", "the time without a key; 0 is no limit"),
    ):
        group.add_argument(
            option,
            metavar=unit.upper(),
            type=whole_number(least, most, f"a number of {unit}"),
            default=standard[field],
            help=f"{summary} (default: %(default)s)",
        )


def _modem_command(text: str) -> str:
    if text.upper().startswith("AT") and text.isascii() and text.isprintable():
        return text
    raise argparse.ArgumentTypeError(f"{text!r} is not a modem command such as ATE0V1")


def run(args: argparse.Namespace) -> int:
    for is_given, is_possible, complaint in (
        (args.modem, args.line, "--modem needs --line"),
        (args.modem_init, args.modem, "--modem-init needs --modem"),
        (args.max_callers, args.telnet, "--max-callers needs --telnet"),
        (args.max_per_address, args.telnet, "--max-per-address needs --telnet"),
    ):
        if is_given and not is_possible:
            raise UsageError(f"{complaint}; see retro serve --help")
    clock = RealClock()
    log = Log(sys.stderr if args.line == "stdio" else sys.stdout, clock)
    if args.set_password is not None:
        log.say(set_password(args.data, args.set_password))
        return 0
    Accounts(args.data, catalogue.data_files()).check()
    catalogue.listed_in(args.data)  # A mistake in the list is found now, and not by a caller.
    files.require_usable(args.data, catalogue.data_files())
    _serve(args, Server(_settings(args), log, clock))
    return 0


def _settings(args: argparse.Namespace) -> ServeSettings:
    return ServeSettings(
        data=args.data,
        programs={game.program.name: game.typed for game in args.programs},
        login_seconds=args.login_limit,
        minutes=args.time_limit or None,
        idle_seconds=args.idle or None,
        screen=args.screen,
        charset=args.charset,
        day=args.date,
        seed=args.seed,
    )


def _serve(args: argparse.Namespace, server: Server) -> None:
    stop = StopRequest()
    with stop.listening(), closing(server), suppress(Quit):
        if args.telnet:
            places = Places(args.max_callers or STANDARD_CALLERS, args.max_per_address)
            listen(args.telnet, options.port_settings(args), places, server, stop)
        else:
            init = (args.modem_init or STANDARD_INIT) if args.modem else None
            Answerer(args.line, options.port_settings(args), init, server, stop).run()
