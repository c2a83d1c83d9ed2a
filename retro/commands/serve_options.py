"""The options of `retro serve`, and SERVE.TOML, which holds the same ones by the same names."""

import argparse
import os
from collections.abc import Callable, Iterator
from ipaddress import ip_network
from pathlib import Path

from games.kit.paths import in_any_case
from hal.lines import KINDS
from retro.commands import options
from retro.commands.parser import Parser
from retro.failure import Failure, UsageError
from retro.programs import catalogue
from retro.programs.toml_file import read_toml
from retro.programs.values import BadValue, user_path, whole_number
from retro.serve.serial.modem import STANDARD_INIT
from retro.serve.server.address import Address
from retro.serve.server.places import MOST_CALLERS, STANDARD_PER_ADDRESS
from retro.serve.settings import Network, ServeSettings

SETTINGS_FILE, VERSION = "SERVE.TOML", 1  # in the data folder

_STANDARD = ServeSettings(Path())
_NOT_SETTINGS = "data", "set-password", "trust", "distrust", "help"


def configure(parser: Parser) -> None:
    options.add_data_option(parser)
    _add_ways_in(parser)
    _add_board(parser)
    _add_limits(parser)
    task = parser.add_argument_group("do one thing and exit").add_mutually_exclusive_group()
    for flag, metavar, summary in (
        (
            "--set-password",
            "NAME",
            "ask for this caller's password, or read it from standard input",
        ),
        ("--trust", "BOARD", "read this board's RLogin secret in the same way"),
        ("--distrust", "BOARD", "forget this board's secret"),
    ):
        task.add_argument(flag, metavar=metavar, help=summary)
    options.add_baud_option(parser)
    options.add_terminal_options(parser)
    options.add_seed_option(parser)
    options.add_date_option(parser)
    parser.add_programs(catalogue.installed())


def _add_ways_in(parser: Parser) -> None:
    group = parser.add_argument_group("ways in (a PORT with no HOST is for this machine only)")
    for flag, who in (
        ("--telnet", "telnet callers"),
        ("--rlogin", "callers whom another board has logged in"),
        ("--web", "browsers"),
    ):
        summary = f"listen here for {who}"
        group.add_argument(flag, metavar="[HOST:]PORT", type=Address.parse, help=summary)
    _add_list(group, "--proxy", "ADDRESS", _network, "take this web proxy's word for an address")
    group.add_argument("--line", help=f"wait for one caller at a time here: {KINDS}")
    group.add_argument("--modem", action="store_true", help="a Hayes modem is on the --line")
    group.add_argument(
        "--modem-init",
        metavar="COMMAND",
        type=_modem_command,
        help=f"sent to the modem before each call (default: {STANDARD_INIT})",
    )


def _add_board(parser: Parser) -> None:
    group = parser.add_argument_group("the board")
    group.add_argument("--board", metavar="NAME", type=_name(40), default="", help="its name")
    group.add_argument("--sysop", metavar="NAME", type=_name(25), default="", help="your name")
    group.add_argument(
        "--welcome", metavar="FILE", type=user_path, help="an .ANS or text file in the data folder"
    )
    _add_list(group, "--offer", "PROGRAM", str, "offer only the programs named, in this order")
    group.add_argument("--guests", action="store_true", help="let visitors play with no account")
    group.add_argument("--closed", action="store_true", help="let no caller make an account")
    _add_list(group, "--ban-name", "NAME", _name(60), "turn this player away")
    _add_list(group, "--ban-address", "ADDRESS", _network, "turn this address or network away")


def _add_list(
    group: argparse._ArgumentGroup,
    flag: str,
    metavar: str,
    convert: Callable[[str], object],
    summary: str,
) -> None:
    summary += "; may be repeated"
    group.add_argument(
        flag, metavar=metavar, type=convert, action="append", default=[], help=summary
    )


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


def _name(longest: int) -> Callable[[str], str]:
    def convert(text: str) -> str:
        if len(name := " ".join(text.split())) <= longest and name.isprintable():
            return name
        raise BadValue(f"{text!r:.80} is not a name of up to {longest} printable characters")

    return convert


def with_settings_file(parser: Parser, typed: list[str], data: Path) -> argparse.Namespace:
    """The words that were typed come last, so they replace the file's, or add to its lists."""
    path, words = data / SETTINGS_FILE, []
    for key, value in (read_toml(path, VERSION) if os.path.lexists(path) else {}).items():
        try:
            parser.parse(setting := list(_as_words(parser, key, value)))
        except UsageError as error:
            raise Failure(f"{path}: {str(error).removeprefix('argument --')}") from None
        words += setting
    return parser.parse([*words, *typed])


def _as_words(parser: Parser, key: str, value: object) -> Iterator[str]:
    flag = f"--{key}"
    if key in _NOT_SETTINGS:
        raise UsageError(f"{key} is no setting; give {flag} on the command line")
    if not (action := parser.action_of(flag)):
        raise UsageError(
            f"there is no setting {key!r}; use an option's name, as in max-callers = 8"
        )
    if action.nargs == 0:
        if not isinstance(value, bool):
            raise UsageError(f"make {key} true or false")
        yield from [flag] * value
        return
    is_list = isinstance(action.default, list)
    for item in value if is_list and isinstance(value, list) else [value]:
        if isinstance(item, bool | list | dict):
            raise UsageError(f"make {key} {'a list of texts' if is_list else 'a text or a number'}")
        if item == "--" or "\0" in str(item):  # argparse drops a lone --, and no path has a NUL
            raise UsageError(f"{item!r:.80} is no value for {key}")
        yield f"{flag}={item}"


def settings_from(args: argparse.Namespace) -> ServeSettings:
    for is_given, is_possible, complaint in (
        (args.modem, args.line, "--modem needs --line"),
        (args.modem_init, args.modem, "--modem-init needs --modem"),
        (args.proxy, args.web, "--proxy needs --web"),
    ):
        if is_given and not is_possible:
            raise UsageError(f"{complaint}; see retro serve --help")
    return ServeSettings(
        data=args.data,
        programs={game.program.name: game.typed for game in args.programs},
        board=args.board,
        sysop=args.sysop,
        welcome=args.welcome and in_any_case(args.data / args.welcome),
        offered=args.offer,
        guests=args.guests,
        is_closed=args.closed,
        banned_names=args.ban_name,
        banned_addresses=args.ban_address,
        proxies=args.proxy,
        web_host=args.web.host if args.web else "",
        most_callers=args.max_callers,
        most_per_address=args.max_per_address,
        login_seconds=args.login_limit,
        minutes=args.time_limit or None,
        idle_seconds=args.idle or None,
        port=options.port_settings(args),
        screen=args.screen,
        charset=args.charset,
        day=args.date,
        seed=args.seed,
    )
