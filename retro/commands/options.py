"""The options that several commands share."""

import argparse
import os
from dataclasses import replace
from datetime import date
from pathlib import Path

from hal.hosts.monitors import MONITORS
from hal.lines import KINDS
from hal.lines.charset import CHARSETS
from hal.lines.line import FLOW_CONTROLS, Framing, LineError
from hal.lines.settings import FASTEST_BAUD, SLOWEST_BAUD, PortSettings
from hal.screens.kinds import SCREENS
from retro.commands.parser import Parser
from retro.door.handover import BBSDEV_VARIABLE, Handover
from retro.programs.program import Option
from retro.programs.values import BadValue, user_path, whole_number
from retro.session.settings import SessionSettings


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
        return user_path(text)
    from platformdirs import user_data_path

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
        "--screenshot", metavar="FILE.png", type=user_path, help="save the last frame at exit"
    )


def add_full_screen_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fullscreen", action="store_true", help="fill the screen; F11 changes it")


def add_monitor_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--monitor", choices=list(MONITORS), help="the window's look (default: the last one used)"
    )


def add_display_options(parser: argparse.ArgumentParser) -> None:
    """The options that say where and how a program is shown."""
    parser.add_argument("--line", help=f"play here instead of in a window: {KINDS}")
    add_baud_option(parser)
    add_terminal_options(parser)
    add_monitor_option(parser)
    add_full_screen_option(parser)
    add_screenshot_option(parser)


def display_settings(args: argparse.Namespace) -> SessionSettings:
    """What the options of `add_display_options` say."""
    return SessionSettings(
        line=args.line,
        port=port_settings(args),
        screen=args.screen,
        charset=args.charset,
        monitor=args.monitor,
        full_screen=args.fullscreen,
        screenshot=args.screenshot,
    )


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
        Option("--clean-line", "the BBS passes every byte and no telnet, so change none"),
    )


def handover(args: argparse.Namespace) -> Handover | None:
    """None unless the options of `add_drop_file_options`, or the BBS, name a drop file."""
    if args.drop_file is None and not (args.door_sys or os.environ.get(BBSDEV_VARIABLE)):
        return None
    port = port_settings(args)
    return Handover(args.drop_file, args.door_sys, args.node, args.line, port, args.clean_line)


def add_play_options(parser: Parser) -> None:
    """The options that every program takes."""
    add_display_options(parser)
    add_data_option(parser)
    parser.add_argument("--user", metavar="NAME", type=_name, help="who is playing")
    add_seed_option(parser)
    add_date_option(parser)
    parser.add_argument(
        "--record", metavar="FILE", type=user_path, help="write a journal of the game"
    )
    parser.add_argument(
        "--idle",
        metavar="SECONDS",
        type=whole_number(0, 86_400, "a number of seconds"),
        help="end the call after so long without a key; 0 is never (default: 200 under a BBS)",
    )
    parser.add_argument("--inspect", action="store_true", help="start the window in the inspector")
    parser.add_argument(
        "--local-screen", action="store_true", help="also show the caller's screen in a window"
    )
    parser.add_argument(
        "--call-log", metavar="FILE", type=user_path, help="add one line to this file for each call"
    )
    add_drop_file_options(parser)


def play_settings(args: argparse.Namespace) -> SessionSettings:
    """What the options of `add_play_options` say."""
    return replace(
        display_settings(args),
        data=args.data,
        user=args.user,
        seed=args.seed,
        day=args.date,
        idle_seconds=args.idle,
        handover=handover(args),
        inspects=args.inspect,
        local_screen=args.local_screen,
        journal=args.record,
        call_log=args.call_log,
    )
