"""The options that several commands share."""

import argparse
import os
from collections.abc import Callable
from datetime import date
from pathlib import Path

from hal.lines import KINDS
from hal.lines.charset import CHARSETS
from hal.lines.line import FLOW_CONTROLS, Framing, LineError
from hal.lines.settings import FASTEST_BAUD, SLOWEST_BAUD, PortSettings
from hal.screens.kinds import SCREENS
from retro.commands.parser import BadValue, Parser
from retro.programs.program import Option

LAST_DEAL = 999_999_999
BBSDEV_VARIABLE = "BBSDEV_DRP"


def whole_number(least: int, most: int, what: str) -> Callable[[str], int]:
    def convert(text: str) -> int:
        digits = text.removeprefix("-")
        if digits.isascii() and digits.isdigit() and len(text) < 30 and least <= int(text) <= most:
            return int(text)
        raise BadValue(f"{text!r} is not {what} from {least} to {most}")

    return convert


deal_number = whole_number(0, LAST_DEAL, "a deal number")


def _date(text: str) -> date:
    try:
        day = date.fromisoformat(text)
        if 1900 <= day.year < 9999:
            return day
    except ValueError:
        pass
    raise BadValue(f"{text!r} is not a date such as 1991-09-16")


def _name(text: str) -> str:
    if not text.strip():
        raise BadValue("the name is empty")
    return text


def data_folder(text: str = "") -> Path:
    if text:
        return Path(os.path.expanduser(text))
    from platformdirs import user_data_path  # slow to load, and a door is usually told its folder

    return user_data_path("retro-hal", appauthor=False)


def add_data_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        metavar="DIR",
        type=data_folder,
        default="",
        help="where players' data is kept (default: your user's data folder)",
    )


def add_date_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--date", metavar="YYYY-MM-DD", type=_date, help="take this as today")


def _framing(text: str) -> Framing:
    try:
        return Framing.parse(text)
    except LineError as error:
        raise BadValue(str(error)) from None


def add_baud_option(parser: argparse.ArgumentParser) -> None:
    """--baud, and with it --framing and --flow. `port_settings` gathers their values."""
    parser.add_argument(
        "--baud",
        metavar="N",
        type=whole_number(SLOWEST_BAUD, FASTEST_BAUD, "a baud rate"),
        help="the line's speed, and the pace of output (default: a port keeps its speed)",
    )
    parser.add_argument(
        "--framing",
        metavar="8N1",
        type=_framing,
        help="data bits, parity and stop bits, such as 8N1 or 7E1 (default: a port keeps its own)",
    )
    parser.add_argument(
        "--flow",
        choices=FLOW_CONTROLS,
        help="the line's flow control (default: none, but a BBS's port keeps its own)",
    )


def port_settings(args: argparse.Namespace) -> PortSettings:
    return PortSettings(args.baud, args.framing, args.flow)


def add_terminal_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--screen",
        choices=("auto", *SCREENS),
        default="auto",
        help="how the screen goes down a line",
    )
    parser.add_argument(
        "--charset", choices=("auto", *CHARSETS), default="auto", help="what the far terminal reads"
    )


def add_screenshot_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--screenshot", metavar="FILE.png", type=Path, help="save the last frame at exit"
    )


def add_full_screen_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fullscreen", action="store_true", help="fill the screen; F11 changes it")


def add_display_options(parser: argparse.ArgumentParser) -> None:
    """The options that say where and how a program is shown."""
    parser.add_argument("--line", help=f"play here instead of in a window: {KINDS}")
    add_baud_option(parser)
    add_terminal_options(parser)
    add_full_screen_option(parser)
    add_screenshot_option(parser)


def add_seed_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed",
        metavar="N",
        type=whole_number(-(1 << 63), (1 << 64) - 1, "a seed"),
        help="shuffle in the same way every time",
    )


def add_drop_file_options(parser: Parser) -> None:
    where = f"the drop file, or its folder (default: ${BBSDEV_VARIABLE}, if it is set)"
    node = whole_number(0, 65_535, "a node number")
    parser.add_options(
        "as a BBS door",
        Option("--drop-file", where, switch="/P", type=str, metavar="PATH"),
        Option("--door-sys", "take the folder's DOOR.SYS", switch="/D"),
        Option("--node", "pick this node's DORINFOx.DEF, where nodes share a folder", type=node),
    )


def is_door(args: argparse.Namespace) -> bool:
    """Whether the options of `add_drop_file_options`, or the BBS, name a drop file."""
    return args.drop_file is not None or args.door_sys or bool(os.environ.get(BBSDEV_VARIABLE))


def add_play_options(parser: Parser) -> None:
    """The options that every program takes."""
    add_display_options(parser)
    add_data_option(parser)
    parser.add_argument("--user", metavar="NAME", type=_name, help="who is playing")
    add_seed_option(parser)
    add_date_option(parser)
    parser.add_argument("--record", metavar="FILE", type=Path, help="write a journal of the game")
    parser.add_argument(
        "--idle",
        metavar="SECONDS",
        type=whole_number(0, 86_400, "a number of seconds"),
        help="end the call after so long without a key; 0 is never (default: 200 under a BBS)",
    )
    parser.add_argument(
        "--local-screen", action="store_true", help="also show the caller's screen in a window"
    )
    parser.add_argument(
        "--call-log", metavar="FILE", type=Path, help="add one line to this file for each call"
    )
    add_drop_file_options(parser)
