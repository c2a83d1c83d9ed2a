"""One player's session: each program runs on a new machine, in the same window or on one line."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from types import TracebackType
from typing import TYPE_CHECKING, Self

from games.kit.call import Call
from games.kit.cards import Generator
from games.kit.storage.locks import while_waiting
from hal import Frame, Line, Machine, Quit
from hal.host import Watcher
from hal.hosts.display import NoDisplay, require_display
from hal.hosts.view import WindowView
from retro.data import files
from retro.data.identity import identify
from retro.failure import Failure, Logged
from retro.programs import catalogue
from retro.programs.invocation import Invocation
from retro.programs.program import Program
from retro.session.connection import Connection, on_own_terminal
from retro.session.ending import Ending, Restart, apology_for
from retro.session.handshake import FarEnd
from retro.session.line_wiring import LineWiring
from retro.session.log import SessionLog
from retro.session.outputs import save_screenshot
from retro.session.picture_key import Chooser
from retro.session.settings import SessionSettings
from retro.session.signals import StopRequest
from retro.session.wiring import ConsoleWiring, Wiring

if TYPE_CHECKING:
    from hal.hosts.window import Window

WINDOW_FILE = "WINDOW.CFG"  # in the data folder

# It records a program's run, or plays one back. It gives the call that the program is to get.
Journal = Callable[[Machine, Call, Invocation], AbstractContextManager[Call]]


class Session:
    """Use it in a `with`, which closes the line and treats `Quit` as a normal end."""

    def __init__(
        self, connection: Connection, settings: SessionSettings, mouse: bool | None = None
    ) -> None:
        """A replay gives `mouse`, to have a mouse or none as the recorded machine did."""
        self.connection, self._settings, self._mouse = connection, settings, mouse
        self._stop = StopRequest(obeys_nohup=not connection.is_door)
        self._chooser = Chooser(connection, settings.screen)
        self.status = 0  # of a program that was told to end, and then did so by itself
        self._seed = connection.call.seed
        self._window: Window | None = None
        self._far_end: FarEnd | None = None
        self._last_frame: Callable[[], Frame] = lambda: Machine().frame()

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            cleanup.enter_context(self._stop.listening())
            cleanup.callback(self._save_screenshot)
            after_the_line = cleanup.enter_context(ExitStack())
            cleanup.callback(self._close_line)
            cleanup.enter_context(suppress(Quit))
            is_local = self.connection.line is None or self._settings.local_screen
            if is_local and not self.connection.attach:
                self._open_window(cleanup)
            if self.connection.line:
                self._far_end = FarEnd(self.connection, self._settings.screen, self._new_machine)
            self._log = SessionLog(self.connection)
            after_the_line.callback(self._log.close)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> bool:
        if isinstance(error, Quit) and isinstance(error.__cause__, SystemExit):
            self.status = int(error.__cause__.code or 0)
        is_handled = bool(self._cleanup.__exit__(kind, error, trace))
        if isinstance(error, Failure) and str(error) in self._log.said:  # first as a warning
            raise Logged from None
        return is_handled

    def log_in(self, program: Program) -> object:
        """Run a program that finds out who is calling. Put the answer into `connection`."""
        return self._run(Invocation(program), None, is_game=False)

    def ask(self, program: Program) -> object:
        """Run a menu, and return its result."""
        self._introduce()
        return self._run(Invocation(program), None, is_game=False)

    def play(self, game: Invocation, journal: Journal | None = None, in_menu: bool = False) -> None:
        self._introduce()
        self._run(game, journal, is_game=True, in_menu=in_menu)

    def _introduce(self) -> None:
        call = self.connection.call
        self._chooser.introduce(self._identified(call) if self.connection.home_board else call)

    def _run(
        self, game: Invocation, journal: Journal | None, is_game: bool, in_menu: bool = False
    ) -> object:
        restarted = False
        while True:
            wiring = self._wire(game.program)
            with (
                suppress(Restart),
                self._ended(wiring, is_game, in_menu),
                while_waiting(partial(wiring.pc.wait, 0)),  # A hang-up ends a wait for a lock.
                ExitStack() as journaling,
            ):
                call = self._call_for(game, replace(wiring.call, restarted=restarted), in_menu)
                if journal:
                    call = journaling.enter_context(journal(wiring.pc, call, game))
                if is_game and not call.replay:
                    today = self.connection.clock.calendar().date()
                    files.back_up_daily(call.data, game.program.files, today, call.log)
                call.connect(wiring.pc)
                with self._stop.insisting():
                    return game.start(wiring.pc)
            restarted = True

    def _wire(self, program: Program) -> Wiring:
        parts = program, self.connection, self._settings, self._new_machine
        far_end = self._far_end
        wiring: Wiring = (
            LineWiring(*parts, far_end, self._chooser) if far_end else ConsoleWiring(*parts)
        )
        self._last_frame = partial(wiring.pc.frame, pointer=False)
        if self._window:
            self._window.show(WindowView(wiring.pc), program.title)
        return wiring

    def _call_for(self, game: Invocation, call: Call, in_menu: bool) -> Call:
        connection = self.connection
        has_file = connection.is_unattended or game.program.fossil or in_menu
        log = partial(self._log.add, call.data / game.log_file if has_file else None)
        call = replace(call, seed=self._seed, log=log)
        # Each run gets a new seed, or a restarted game would repeat a shoe.
        self._seed = Generator(~self._seed).next()
        return self._identified(call)

    def _identified(self, call: Call) -> Call:
        board, namesakes = self.connection.home_board, self.connection.may_have_namesakes
        return identify(call, catalogue.data_files, board=board, may_have_namesakes=namesakes)

    @contextmanager
    def _ended(self, wiring: Wiring, is_game: bool, in_menu: bool) -> Iterator[None]:
        connection, error, apology = self.connection, None, ""
        try:
            yield
        except BaseException as raised:
            error = raised
            raise
        finally:
            wiring.pc.scheduler.end_program()
            # Whoever typed the command reads the error itself, unless the menu comes back.
            if is_game and isinstance(error, Exception) and (in_menu or not connection.is_own):
                apology = apology_for(error, connection)
            if apology and self._settings.screenshot:
                frame = self._last_frame()
                self._last_frame = lambda: frame
            closes = self._window is not None and connection.line is None
            is_wiped = is_game and (in_menu or connection.is_door or closes)
            wiring.finish(Ending(error, is_wiped, apology))

    def _new_machine(self, line: Line | None, mouse: bool = True) -> Machine:
        mouse = mouse if self._mouse is None else self._mouse
        pc = Machine(line, mouse=mouse, clock=self.connection.clock)
        pc.scheduler.attach(Watcher(self._stop.watch))
        if self.connection.attach:
            self.connection.attach(pc)
        return pc

    def _open_window(self, cleanup: ExitStack) -> None:
        settings, is_on_line = self._settings, self.connection.line is not None
        try:
            require_display()
            from hal.hosts.window import Window

            self._window = Window(
                None if is_on_line else settings.data / WINDOW_FILE,
                full_screen=settings.full_screen,
                monitor=settings.monitor,
                may_pause=not is_on_line,
                only_watches=is_on_line,
                inspects=settings.inspects,
            )
            cleanup.callback(self._window.close)
        except NoDisplay as reason:
            if is_on_line:  # the caller's game does not depend on the sysop's desktop
                return
            if not (os.isatty(0) and os.isatty(1)):
                raise Failure(
                    f"{reason} and this is not a terminal; set DISPLAY, or give --line stdio"
                ) from None
            self.connection = on_own_terminal(self.connection, settings.port)

    def _close_line(self) -> None:
        if line := self.connection.line:
            fault = line.fault
            line.close()
            if fault:
                raise Failure(fault)

    def _save_screenshot(self) -> None:
        if self._settings.screenshot:
            save_screenshot(self._last_frame(), self._settings.screenshot)
