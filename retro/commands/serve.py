"""Answer callers on a null-modem line, a Hayes modem or telnet, log them in and offer the games.

Nothing on the line is encrypted, passwords included.
"""

import argparse
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from ipaddress import ip_network
from pathlib import Path

from hal import Quit
from hal.clock import RealClock
from hal.lines import KINDS
from retro.commands import options
from retro.commands.parser import Parser
from retro.data import files
from retro.data.accounts import Accounts
from retro.failure import UsageError
from retro.programs import catalogue
from retro.programs.values import BadValue, whole_number
from retro.serve.line_call import TelnetListener
from retro.serve.plug import Listener
from retro.serve.serial.answering import Answerer
from retro.serve.serial.modem import STANDARD_INIT
from retro.serve.server.address import Address
from retro.serve.server.log import Log
from retro.serve.server.places import MOST_CALLERS, STANDARD_PER_ADDRESS
from retro.serve.server.server import Server
from retro.serve.set_password import set_password
from retro.serve.settings import Network, ServeSettings
from retro.session.signals import StopRequest

# Each has an option of its name, which gives the address.
_LISTENERS: dict[str, Callable[[ServeSettings], Listener]] = {"telnet": TelnetListener}
_STANDARD = ServeSettings(Path())


def configure(parser: Parser) -> None:
    for name, who in (("telnet", "telnet callers"), ("web", "browsers")):
        parser.add_argument(
            f"--{name}",
            metavar="[HOST:]PORT",
            type=Address.parse,
            help=f"listen here for {who}; without a host, only for those on this machine",
        )
    parser.add_argument(
        "--proxy",
        metavar="ADDRESS",
        type=_network,
        action="append",
        default=[],
        help="take this web proxy's word for a caller's address",
    )
    parser.add_argument("--guests", action="store_true", help="let visitors play with no account")
    parser.add_argument("--line", help=f"wait for one caller at a time here: {KINDS}")
    parser.add_argument(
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
    group = parser.add_argument_group("limits")
    group.add_argument(
        "--max-callers",
        metavar="N",
        type=whole_number(1, MOST_CALLERS, "a number of callers"),
        default=_STANDARD.most_callers,
        help="how many callers at once (default: %(default)s)",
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
            default=getattr(_STANDARD, field),
            help=f"{summary} (default: %(default)s)",
        )


def _network(text: str) -> Network:
    try:
        return ip_network(text, strict=False)
    except ValueError:
        raise BadValue(f"{text!r} is not an address such as 192.0.2.7 or 192.0.2.0/24") from None


def _modem_command(text: str) -> str:
    if text.upper().startswith("AT") and text.isascii() and text.isprintable():
        return text
    raise argparse.ArgumentTypeError(f"{text!r} is not a modem command such as ATE0V1")


def run(args: argparse.Namespace) -> int:
    for is_given, is_possible, complaint in (
        (args.modem, args.line, "--modem needs --line"),
        (args.modem_init, args.modem, "--modem-init needs --modem"),
        (args.proxy, args.web, "--proxy needs --web"),
    ):
        if is_given and not is_possible:
            raise UsageError(f"{complaint}; see retro serve --help")
    clock = RealClock()
    log = Log(sys.stderr if args.line == "stdio" else sys.stdout, clock)
    if args.set_password is not None:
        log.say(set_password(args.data, args.set_password))
        return 0
    if not (args.line or _addresses(args)):
        raise UsageError("say where callers come in: --telnet, --web or --line")
    Accounts(args.data, catalogue.data_files()).check()
    catalogue.listed_in(args.data)  # A mistake in the list is found now, and not by a caller.
    files.require_usable(args.data, catalogue.data_files())
    _serve(args, _settings(args), log, clock)
    return 0


def _settings(args: argparse.Namespace) -> ServeSettings:
    return ServeSettings(
        data=args.data,
        programs={game.program.name: game.typed for game in args.programs},
        guests=args.guests,
        proxies=args.proxy,
        most_callers=args.max_callers,
        most_per_address=args.max_per_address,
        port=options.port_settings(args),
        login_seconds=args.login_limit,
        minutes=args.time_limit or None,
        idle_seconds=args.idle or None,
        screen=args.screen,
        charset=args.charset,
        day=args.date,
        seed=args.seed,
    )


def _addresses(args: argparse.Namespace) -> dict[str, Address]:
    return {name: address for name in _LISTENERS if (address := getattr(args, name))}


def _serve(args: argparse.Namespace, settings: ServeSettings, log: Log, clock: RealClock) -> None:
    stop, addresses = StopRequest(), _addresses(args)
    with stop.listening(), closing(Server(settings, log, clock)) as server, suppress(Quit):
        for name, address in addresses.items():
            server.listen(address, _LISTENERS[name](settings))
        if args.line:  # Whenever it waits, the server attends to the listeners.
            init = (args.modem_init or STANDARD_INIT) if args.modem else None
            Answerer(args.line, settings.port, init, server, stop).run()
        while addresses:
            server.wait()
            stop.watch()
