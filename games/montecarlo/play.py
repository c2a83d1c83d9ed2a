"""Starting Monte Carlo: check the hardware, load what it needs, and hand over to the controller."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from games.kit import rtc
from games.kit.call import Call
from games.kit.limits import Limits
from games.kit.storage import DamagedStore, ForeignStore, StoreError
from games.kit.storage.recovery import recover
from games.montecarlo import dialogs, store
from games.montecarlo.controller import Controller
from games.montecarlo.scene import GRAPHICS_GRID, TEXT_GRID, Scene, View
from games.montecarlo.sitting import Sitting
from games.montecarlo.stage import Stage
from games.montecarlo.text_view import TextView
from hal import Machine

DEFAULT_PLAYER = "Player"
TITLE_SECONDS = 2.5
SLOWEST_LINE_FOR_TITLE = 57_600
MEMORY_NEEDED_KB = 256


class Switches(NamedTuple):
    lcd: bool = False
    deal: int | None = None
    winnable: bool = False


_PLAIN = Switches()


def main(pc: Machine, switches: Switches = _PLAIN) -> None:
    call = Call.of(pc)
    notices: list[str] = []
    with ExitStack() as open_files:
        is_first_edition = call.replay is not None and call.replay.edition == 1
        account = _open_account(pc, call, open_files, notices)
        view = _choose_view(pc, call, switches.lcd, notices)
        grid = view.grid
        if call.replay:
            grid = GRAPHICS_GRID if call.replay.had_graphics else TEXT_GRID
        scene = Scene(account.options(), account.name, is_first_edition=is_first_edition)
        scene.name_is_open = not (call.user or is_first_edition)
        stage = Stage(pc, view, scene, Limits.of(pc), grid)
        if (memory := pc.interrupt(0x12).ax) < MEMORY_NEEDED_KB:
            dialogs.notice(stage, f"The game needs {MEMORY_NEEDED_KB}K of memory, not {memory}K.")
            return
        if (
            switches.deal is None
            and (call.baud or SLOWEST_LINE_FOR_TITLE) >= SLOWEST_LINE_FOR_TITLE
        ):
            scene.is_title = True
            stage.choose(TITLE_SECONDS)
            scene.is_title = False
        for text in notices:
            dialogs.notice(stage, text)

        sitting = Sitting(
            account,
            call.seed,
            today=lambda: rtc.today(pc),
            clock=lambda: stage.seconds_played,
            repeats_count=is_first_edition,
        )
        controller = Controller(stage, sitting, switches.winnable)
        controller.begin(switches.deal)
        if not stage.has_mouse:
            scene.shows_numbers = True
            scene.message = "No mouse was found,\nso play by the keys.\nPress ? for help."
        controller.run()


def _open_account(
    pc: Machine, call: Call, open_files: ExitStack, notices: list[str]
) -> store.PlayerRecord:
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
    with suppress(StoreError):  # A backup that fails is no reason to stop the game.
        file.back_up_daily(rtc.today(pc))
    if account.drop_damaged_games():
        notices.append("Your game in play was damaged, so it was dropped. Your results are safe.")
    return account


def _choose_view(pc: Machine, call: Call, lcd: bool, notices: list[str]) -> View:
    # Without an EGA, BL comes back as it went in. With one it is the memory: 64K times BL + 1.
    has_ega = 1 <= pc.interrupt(0x10, ah=0x12, bl=0x10).bl <= 3
    if call.graphics and not has_ega:
        notices.append("No EGA with 128K or more was found, so the game is shown as text.")
    if not (call.graphics and has_ega):
        return TextView(pc, in_colour=call.ansi and not lcd, has_shades=call.ansi)
    from games.kit.local.card_art import load_art  # These two load numpy, which is slow to start.
    from games.montecarlo.ega_view import EgaView

    pictures, complaints = load_art(Path())
    notices += complaints
    return EgaView(pc, pictures, lcd)
