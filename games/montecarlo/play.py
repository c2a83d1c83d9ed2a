"""Starting Monte Carlo: check the hardware, load what it needs, and hand over to the controller."""

from contextlib import ExitStack
from typing import NamedTuple

from games.kit import rtc
from games.kit.call import Call
from games.kit.storage import DamagedStore, ForeignStore
from games.kit.storage.recovery import recover
from games.montecarlo import dialogs, store
from games.montecarlo.controller import Controller
from games.montecarlo.screen import Screen
from games.montecarlo.sitting import Sitting, Terms
from hal import Machine

DEFAULT_PLAYER = "Player"
TITLE_SECONDS = 2.5
MEMORY_NEEDED_KB = 256


class Switches(NamedTuple):
    lcd: bool = False
    deal: int | None = None
    winnable: bool = False
    strict: bool = False


_PLAIN = Switches()


def main(pc: Machine, switches: Switches = _PLAIN) -> None:
    call = Call.of(pc)
    notices: list[str] = []
    with ExitStack() as open_files:
        account = _open_account(call, open_files, notices)
        screen = Screen(pc, switches.lcd)
        stage, scene, edition = screen.stage, screen.scene, screen.edition
        stage.options, scene.player = account.options()._asdict(), account.name
        scene.name_is_open = edition.changes_player and not call.user
        if (memory := pc.interrupt(0x12).ax) < MEMORY_NEEDED_KB:
            dialogs.notice(stage, f"The game needs {MEMORY_NEEDED_KB}K of memory, not {memory}K.")
            return
        if switches.deal is None and screen.is_fast and not call.restarted:
            scene.is_title = True
            screen.choose(TITLE_SECONDS)
            scene.is_title = False
        for text in notices + stage.complaints:
            dialogs.notice(stage, text)
        terms = Terms(call.seed, switches.winnable, switches.strict, edition.has_practice)
        sitting = Sitting(account, terms, today=lambda: rtc.today(pc), stopwatch=stage)
        screen.seconds_played = lambda: sitting.seconds
        Controller(screen, sitting).run(switches.deal, call.restarted)


def _open_account(call: Call, open_files: ExitStack, notices: list[str]) -> store.PlayerRecord:
    try:
        file = store.open_store(call.data)
    except (DamagedStore, ForeignStore):
        if done := recover(store.MC_DAT, call.data):
            then = "its last backup put back" if done.backup else "a new one begun"
            notices.append(f"MC.DAT is damaged. It was kept as {done.kept_as}, and {then}.")
        file = store.open_store(call.data)
    open_files.enter_context(file)
    name = call.user or store.chosen_name(file) or DEFAULT_PLAYER
    account = store.PlayerRecord(file, name, call.alias)
    if account.drop_damaged_games():
        notices.append("Your game in play was damaged, so it was dropped. Your results are safe.")
    for notice in notices:
        call.log(notice)
    return account
