"""What callers are offered: a welcome screen, and programs."""

from collections.abc import Callable

from retro.door.log import write_log
from retro.failure import Failure
from retro.programs import catalogue
from retro.programs.catalogue import OWN_GAMES
from retro.programs.dos.launch import LOG_FILE
from retro.programs.invocation import Invocation
from retro.serve.settings import ServeSettings

LARGEST_WELCOME = 256 << 10

Complain = Callable[[Failure], None]


def check(settings: ServeSettings) -> None:
    """Find a mistake now, and not when somebody calls."""

    def fail(failure: Failure) -> None:
        raise failure

    welcome(settings, fail)
    if not for_guests(programs(settings, fail)) and settings.guests:
        raise Failure(f"guests play only {' and '.join(OWN_GAMES)}; offer one, or have no guests")


def programs(settings: ServeSettings, complain: Complain) -> list[Invocation]:
    typed = settings.programs
    games = [Invocation.as_typed(it, typed.get(it.name, {})) for it in catalogue.installed()]
    try:
        games += map(Invocation, catalogue.listed_in(settings.data))
    except Failure as failure:
        complain(failure)
        write_log(settings.data / LOG_FILE, str(failure))
    if not settings.offered:
        return games
    chosen = []
    for name in dict.fromkeys(map(str.casefold, settings.offered)):
        if game := named(name, games):
            chosen.append(game)
        else:
            names = ", ".join(it.program.name for it in games)
            complain(Failure(f"there is no program {name} to offer; give some of {names}"))
    return chosen


def named(name: str, games: list[Invocation]) -> Invocation | None:
    return next((it for it in games if it.program.name.casefold() == name.casefold()), None)


def for_guests(games: list[Invocation]) -> list[Invocation]:
    """Another program may keep its players where a guest's data cannot be thrown away."""
    return [game for game in games if game.program.name in OWN_GAMES]


def welcome(settings: ServeSettings, complain: Complain) -> bytes:
    if not (path := settings.welcome):
        return b""
    try:
        with path.open("rb") as file:
            if len(content := file.read(LARGEST_WELCOME + 1)) <= LARGEST_WELCOME:
                return content
        complain(Failure(f"{path} is past the limit of {LARGEST_WELCOME >> 10} KB; shorten it"))
    except OSError as error:
        complain(
            Failure(f"cannot read the welcome screen {path}: {error.strerror}; check the name")
        )
    return b""
