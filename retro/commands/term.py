"""An ANSI-BBS terminal in a window. When the far end offers tiles, it shows the exact pixels.

Ctrl+Alt+H hangs up, Ctrl+Alt+X exits, and F11 is full screen. In text, Ctrl may be left out.
The Menu key or Ctrl+Alt+Enter opens the panel.
Pictures are cached between calls, in the user's cache folder or in $RETRO_CACHE.
"""

import argparse
import os
from contextlib import closing, suppress
from pathlib import Path

from hal import Machine, Quit
from hal.host import Watcher
from hal.hosts.display import NoDisplay, require_display
from hal.lines import KINDS
from retro.commands.options import (
    add_baud_option,
    add_full_screen_option,
    add_monitor_option,
    add_screenshot_option,
    data_folder,
    port_settings,
)
from retro.failure import Failure
from retro.session.connection import open_watched
from retro.session.outputs import check_writable, save_screenshot
from retro.session.signals import StopRequest


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("line", metavar="LINE", help=KINDS)
    add_baud_option(parser)
    add_full_screen_option(parser)
    add_monitor_option(parser)
    add_screenshot_option(parser)


def run(args: argparse.Namespace) -> int:
    check_writable(args.screenshot)
    stop = StopRequest()
    try:
        with stop.listening(), open_watched(args.line, port_settings(args)) as line:
            require_display()
            _talk(Machine(line, mouse=False), args, stop)
            if line.fault:
                raise Failure(line.fault)
    except NoDisplay as reason:
        raise Failure(f"{reason}; set DISPLAY, or use a text terminal such as picocom") from None
    return 0


def _talk(pc: Machine, args: argparse.Namespace, stop: StopRequest) -> None:
    from platformdirs import user_cache_path

    from hal.hosts.terminal import TerminalHost
    from hal.hosts.window import Window
    from hal.screens.tiles.disk_cache import DiskCache

    memory = data_folder() / "TERMINAL.CFG"
    cache = os.environ.get("RETRO_CACHE") or user_cache_path("retro-hal", appauthor=False)
    terminal = TerminalHost(pc, args.line, DiskCache(Path(cache)))
    window = Window(memory, full_screen=args.fullscreen, has_status=True, monitor=args.monitor)
    with closing(window), suppress(Quit):
        window.show(terminal, f"retro term: {args.line}")
        pc.scheduler.attach(Watcher(stop.watch))
        pc.wait(float("inf"))
    if args.screenshot:
        save_screenshot(terminal.frame(pointer=False), args.screenshot)
