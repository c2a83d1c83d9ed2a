"""Plays a journal back, in a data folder of its own."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from games.kit.call import Call, Replay
from hal import Machine
from hal.clock import RealClock, VirtualClock
from hal.host import Watcher
from hal.hosts.journal import JournalError, Playback
from retro.data import files
from retro.failure import Failure
from retro.programs import catalogue
from retro.programs.dos import snapshot
from retro.programs.dos.launch import require_cpu
from retro.programs.invocation import Invocation
from retro.programs.program import Option, Program
from retro.session.connection import StandIn, connect
from retro.session.outputs import check_writable
from retro.session.recording import Recording, as_saved, load
from retro.session.session import Journal, Session
from retro.session.settings import SessionSettings

LONGEST_UNSEEN_SECONDS = 600  # of real time, for a replay that shows nothing


def replay(path: Path, script: Program | None, settings: SessionSettings, headless: bool) -> int:
    """Replay in a window or on a line, or if `headless` at once and unseen."""
    check_writable(settings.screenshot)
    try:
        recording = load(path)
        if headless:
            replay_unseen(recording, script, screenshot=settings.screenshot)
        else:
            _play_back(recording, script, settings)
    except JournalError as error:
        raise Failure(f"cannot replay {path}: {error}") from None
    return 0


def replay_unseen(
    recording: Recording,
    script: Program | None = None,
    inspect: Callable[[Machine], object] = lambda pc: None,
    screenshot: Path | None = None,
) -> Machine:
    """Replay on the virtual clock. `inspect` gets the machine before the program starts."""
    stopwatch, machines = RealClock(), []

    def watch_time() -> None:
        if stopwatch.now() > LONGEST_UNSEEN_SECONDS:
            raise Failure(
                f"the replay has run for {LONGEST_UNSEEN_SECONDS // 60} minutes, "
                "which is the limit with --headless; replay it without"
            )

    def attach(pc: Machine) -> None:
        machines.append(pc)
        pc.scheduler.attach(Watcher(watch_time))
        inspect(pc)

    settings = SessionSettings(screenshot=screenshot)
    _play_back(recording, script, settings, StandIn(attach, VirtualClock(recording.started)))
    return machines[-1]


def _play_back(
    recording: Recording,
    script: Program | None,
    settings: SessionSettings,
    stand_in: StandIn | None = None,
) -> None:
    with tempfile.TemporaryDirectory(prefix="retro-replay-") as folder:
        is_dos = recording.dos is not None and script is None
        game = _dos_game(recording, Path(folder, "C")) if is_dos else game_of(recording, script)
        for name in recording.files.keys() & set(files.names(game.program.files)):
            Path(folder, name).write_bytes(recording.files[name])
        settings = replace(settings, data=Path(folder), day=recording.started.date())
        connection = connect(settings, stand_in)
        port = settings.port._replace(baud=settings.port.baud or recording.call.baud)
        with Session(connection, replace(settings, port=port), recording.has_mouse) as session:
            session.play(game, _playback(recording))


def _playback(recording: Recording) -> Journal:
    @contextmanager
    def play_back(pc: Machine, call: Call, game: Invocation) -> Iterator[Call]:
        pc.scheduler.keep_in_step(recording.started)
        Playback(pc, recording.entries)
        had_graphics = recording.call.graphics
        yield replace(
            recording.call,
            data=call.data,
            log=call.log,
            graphics=call.graphics and had_graphics,
            replay=Replay(recording.edition, had_graphics),
        )

    return play_back


def _dos_game(recording: Recording, drive: Path) -> Invocation:
    require_cpu()
    from retro.programs.dos.program import dos_program  # It loads the CPU emulator.

    try:
        return Invocation(dos_program(snapshot.unpack(recording.dos, drive)))
    except ValueError:
        raise JournalError("line 1 is damaged") from None


def game_of(recording: Recording, script: Program | None = None) -> Invocation:
    """The program that was recorded, or else `script`, with the journal's settings."""
    if not (program := script or catalogue.find(recording.program)):
        raise JournalError("it is another program's; give it to that with --replay")
    if recording.edition > program.edition:
        raise JournalError("it is from a later release; play it with a newer retro-hal")
    options = {option.name: option for option in program.options}
    try:
        settings = {
            name: _restored(options[name], saved, recording.typed.get(name))
            for name, saved in recording.settings.items()
        }
    except (KeyError, TypeError, ValueError):
        raise JournalError("line 1 is damaged") from None
    return Invocation(program, settings)


def _restored(option: Option, saved: object, typed: str | None) -> object:
    """Return the setting if a command line could have given it. It may be saved as text."""
    if typed is not None:
        return option.value_of(typed)
    if as_saved(option.default) is not option.default:
        return option.default  # its text may differ from run to run, as a function's does
    if callable(option.type) and str(saved) != str(option.default):
        allowed = [option.type(str(saved))]
    else:
        allowed = (
            [*option.type.values()]
            if isinstance(option.type, Mapping)
            else [True] * (not option.type)
        )
    for value in (option.default, *allowed):
        if str(value) == str(saved):
            return value
    raise ValueError(f"no command line gives {option.name} that value")
