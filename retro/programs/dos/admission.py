"""What comes before a caller enters a listed door: its daily command, and its limit of nodes.

The locks and the date are hidden files beside the door, so they hold for every board that runs it.
"""

import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path

from games.kit.call import Call
from games.kit.limits import LastInput
from games.kit.storage.files import replacing
from hal import Machine, Quit
from hal.dos import unattended
from hal.dos.boot import Dos
from hal.dos.disk.drive import OUR_PREFIX
from hal.dos.disk.sharing import hold_alone
from hal.dos.errors import CannotRun
from hal.host import Watcher
from retro.data import drives
from retro.failure import Failure
from retro.programs.dos.launch import Launch

DAILY_SECONDS = 600.0


class NotNow(Exception):
    """The caller cannot enter at present. The message is for them."""


class _DoneByAnother(Exception):
    pass


@contextmanager
def admitted(pc: Machine, launch: Launch) -> Iterator[None]:
    try:
        if launch.daily:
            _see_to_daily(pc, launch.daily)
        seat = launch.most_nodes and next(filter(None, map(hold_alone, _seats(launch))), None)
    except OSError as error:
        raise Failure(
            f"cannot write beside {launch.program}: {error.strerror}; check who may write there"
        ) from None
    if launch.most_nodes and not seat:
        raise NotNow("This door is full. Please try again later.")
    with closing(seat) if seat else nullcontext():
        yield


def _seats(launch: Launch) -> Iterator[Path]:
    return (_own_file(launch, f"seat{number}") for number in range(launch.most_nodes or 0))


def _own_file(launch: Launch, kind: str) -> Path:
    """One folder, and even one batch file, may serve several doors."""
    command = " ".join([launch.program.name, *launch.arguments]).upper()
    return launch.program.with_name(f"{OUR_PREFIX}{kind}-{zlib.crc32(command.encode()):08x}")


def _see_to_daily(pc: Machine, daily: Launch) -> None:
    stamp, today = _own_file(daily, "daily"), pc.clock.calendar().date().isoformat().encode()

    def stop_if_done() -> None:
        with suppress(FileNotFoundError):
            if stamp.read_bytes() == today:
                raise _DoneByAnother

    def wait(seconds: float) -> None:
        _keep_waiting(pc, seconds)
        stop_if_done()

    with suppress(_DoneByAnother):
        stop_if_done()
        pc.buffers.send(b"\r\nThe door is being made ready for a new day. Please wait.\r\n")
        try:
            with drives.alone(daily.drive, wait):
                stop_if_done()
                with replacing(stamp) as file:  # If we are killed, the next caller runs it again.
                    ending = _run_to_its_end(pc, daily)
                    file.write(today)
        except Failure as failure:
            Call.of(pc).log(f"{daily.program.name} has not run yet today: {failure}")
            raise NotNow("It cannot be, while others are in. Please try again later.") from None
        if ending:
            raise ending


def _keep_waiting(pc: Machine, seconds: float) -> None:
    if last_input := pc.kept(LastInput):  # A wait that we impose is not idleness.
        last_input.at = pc.now
    pc.wait(seconds)


def _run_to_its_end(pc: Machine, daily: Launch) -> Quit | None:
    """Half a day's upkeep could spoil the game, so whatever ends the call is only returned."""
    own, log, name = Machine(mouse=False, clock=pc.clock), Call.of(pc).log, daily.program.name
    give_up_at, ending = pc.now + DAILY_SECONDS, None

    def watch() -> None:
        nonlocal ending
        if pc.now > give_up_at:
            raise Quit(f"it took more than {DAILY_SECONDS:.0f} seconds")
        try:
            _keep_waiting(pc, 0)
        except Quit as error:
            ending = ending or error

    own.scheduler.attach(Watcher(watch))
    try:
        dos = Dos(own, daily.drive, speed=daily.speed, is_attended=False, log=log)
        outcome = f"ended with status {dos.run(daily.program, daily.arguments)}"
    except (CannotRun, Quit) as error:
        outcome = f"failed: {error}"
    words = unattended.last_words(own)
    log(f"the daily command {name} {outcome}" + f", and said: {words}" * bool(words))
    return ending
