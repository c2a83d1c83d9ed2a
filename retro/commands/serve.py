"""Answer callers, log them in and offer the games.

SERVE.TOML in the data folder can hold the options. Nothing is encrypted, not even passwords.
"""

import argparse
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from hal import Quit
from hal.clock import RealClock
from retro.commands import serve_options
from retro.commands.parser import Parser
from retro.commands.serve_options import SETTINGS_FILE, settings_from, with_settings_file
from retro.data import files
from retro.data.accounts import Accounts
from retro.failure import Failure, UsageError
from retro.programs import catalogue
from retro.serve import boards, offer
from retro.serve.line_call import TelnetListener
from retro.serve.plug import Listener
from retro.serve.rlogin import RloginListener
from retro.serve.serial.answering import Answerer
from retro.serve.serial.modem import STANDARD_INIT
from retro.serve.server.log import Log
from retro.serve.server.server import Server
from retro.serve.set_password import set_password, trust
from retro.serve.settings import ServeSettings
from retro.serve.web.listener import WebListener
from retro.session.signals import StopRequest

# Each has an option of its name, which gives the address.
_LISTENERS: dict[str, Callable[[ServeSettings], Listener]] = {
    "telnet": TelnetListener,
    "rlogin": RloginListener,
    "web": WebListener,
}


def configure(parser: Parser) -> None:
    serve_options.configure(parser)
    parser.set_defaults(parser=parser)  # It reads the settings file too.


def run(args: argparse.Namespace) -> int:
    if args.set_password is not None:
        print(set_password(args.data, args.set_password))
    elif args.trust is not None:
        print(trust(args.data, args.trust))
    elif args.distrust is not None:
        boards.distrust(args.data, args.distrust)
    else:
        _serve(_Options(args.parser, args.data))
    return 0


class _Options:
    """The command line and the settings file, which the sysop may change at any time."""

    def __init__(self, parser: Parser, data: Path) -> None:
        self._parser, self._typed, self._path = parser, list(parser.words), data / SETTINGS_FILE
        self._stamp = self._read_stamp()
        self.args, self.settings = self._read()

    def reread(self, log: Log) -> ServeSettings | None:
        if (stamp := self._read_stamp()) in (self._stamp, None):  # An editor may move it away.
            return None
        self._stamp = stamp
        try:
            args, settings = self._read()
        except Failure as failure:
            log.note(f"{failure} (the settings stay as they were)")
            return None
        ways_in = [*_LISTENERS, "line", "modem", "modem_init"]
        late = [name for name in ways_in if getattr(args, name) != getattr(self.args, name)]
        log.note(
            f"Read {self._path} again" + f"; {', '.join(late)} must wait for a restart" * bool(late)
        )
        return settings._replace(web_host=self.settings.web_host)

    def _read(self) -> tuple[argparse.Namespace, ServeSettings]:
        args = with_settings_file(self._parser, self._typed, self._path.parent)
        offer.check(settings := settings_from(args))
        return args, settings

    def _read_stamp(self) -> tuple[int, int] | None:
        with suppress(OSError):
            status = self._path.stat()
            return status.st_mtime_ns, status.st_size
        return None


def _serve(options: _Options) -> None:
    args, settings = options.args, options.settings
    addresses = {name: address for name in _LISTENERS if (address := getattr(args, name))}
    if not (args.line or addresses):
        raise UsageError(
            "say where callers come in: give --telnet, --rlogin, --web or --line, "
            f"or put one in {settings.data / SETTINGS_FILE}"
        )
    Accounts(settings.data, catalogue.data_files()).check()
    files.require_usable(settings.data, [boards.BOARDS_DAT, *catalogue.data_files()])
    clock, stop = RealClock(), StopRequest()
    log = Log(sys.stderr if args.line == "stdio" else sys.stdout, clock)
    with (
        stop.listening(),
        closing(Server(settings, log, clock, lambda: options.reread(log))) as server,
        suppress(Quit),
    ):
        for name, address in addresses.items():
            server.listen(address, _LISTENERS[name])
        if args.line:  # Whenever it waits, the server attends to the listeners.
            init = (args.modem_init or STANDARD_INIT) if args.modem else None
            Answerer(args.line, settings.port, init, server, stop).run()
        while addresses:
            server.wait()
            stop.watch()
