"""One player's session: each program runs on a new machine, in the same window or on one line."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any

from games.kit.call import Call
from games.kit.cards import Generator
from games.kit.storage.locks import while_waiting
from hal import Line, Machine, Quit
from hal.clock import RealClock
from hal.host import Watcher
from hal.hosts.display import NoDisplay, require_display
from hal.hosts.view import WindowView
from hal.screens.second_chance import TerminalArrived
from retro.failure import Failure
from retro.programs.program import Program
from retro.session.connection import Connection, own_terminal
from retro.session.far_end import FarEnd
from retro.session.local import fitted_locally
from retro.session.outputs import save_screenshot
from retro.session.picture import ViewChanged
from retro.session.signals import StopRequest

if TYPE_CHECKING:
    from hal.hosts.window import Window

WINDOW_FILE = "WINDOW.CFG"  # in the data folder

# Something done around a program's run, such as keeping a journal. It may change the call.
Wrapper = Callable[[Machine, Call, Program], AbstractContextManager[Call]]


class Session:
    """Use it in a `with`, which closes the line and treats `Quit` as a normal end."""

    def __init__(
        self,
        connection: Connection,
        *,
        baud: int | None = None,
        day: date | None = None,
        screenshot: Path | None = None,
        full_screen: bool = False,
        local_screen: bool = False,
        mouse: bool | None = None,
    ) -> None:
        """A replay gives `mouse`, to have a mouse or none as the recorded machine did."""
        self.connection = connection
        self._baud, self._screenshot, self._full_screen = baud, screenshot, full_screen
        self._local_screen, self._mouse = local_screen, mouse
        self._clock, self._stop = RealClock(day), StopRequest(obeys_nohup=not connection.is_door)
        self._seed = connection.call.seed
        self._window: Window | None = None
        self._far_end: FarEnd | None = None
        self._last_machine: Machine | None = None
        self._cleanup = ExitStack()

    def __enter__(self) -> Session:
        with ExitStack() as cleanup:
            cleanup.enter_context(self._stop.listening())
            cleanup.callback(self._save_screenshot)
            cleanup.callback(self._close_line)
            cleanup.enter_context(suppress(Quit))
            if self.connection.line is None or self._local_screen:
                self._open_window(cleanup)
            if self.connection.line:
                self._far_end = FarEnd(self.connection, self._new_machine)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> bool:
        return bool(self._cleanup.__exit__(kind, error, trace))

    def run(self, program: Program, wrapper: Wrapper | None = None, **known: Any) -> object:
        """Run the program and return its result. `known` sets fields of the call, like `user`."""
        while True:
            try:
                with (
                    self._fitted(program, known.get("user")) as (pc, call),
                    ExitStack() as wrapping,
                ):
                    self._last_machine, call = pc, replace(call, seed=self._seed, **known)
                    if self._window:
                        self._window.show(WindowView(pc), program.title)
                    # A hang-up or a signal must end a wait for a locked data file.
                    wrapping.enter_context(while_waiting(lambda: pc.wait(0)))
                    if self.connection.may_have_namesakes:
                        from retro.data.namesakes import told_apart

                        call = told_apart(call)
                    if wrapper:
                        call = wrapping.enter_context(wrapper(pc, call, program))
                    call.connect(pc)
                    # Each run gets a new seed, or a restarted game would repeat a shoe.
                    self._seed = Generator(~self._seed).next()
                    with self._stop.insisting():
                        return program.start(pc)
            except ViewChanged:
                continue
            except TerminalArrived:
                assert self._far_end
                self._far_end.expect_terminal()

    def _new_machine(self, line: Line | None, mouse: bool = True) -> Machine:
        pc = Machine(line, mouse=mouse if self._mouse is None else self._mouse, clock=self._clock)
        pc.scheduler.attach(Watcher(self._stop.watch))
        return pc

    def _fitted(
        self, program: Program, user: str | None
    ) -> AbstractContextManager[tuple[Machine, Call]]:
        if self._far_end:
            return self._far_end.fitted(program, bool(self._window or self._screenshot), user)
        return fitted_locally(program, self.connection, self._baud, self._new_machine)

    def _open_window(self, cleanup: ExitStack) -> None:
        connection = self.connection
        try:
            require_display()
            from hal.hosts.window import Window

            self._window = Window(
                None if connection.line else connection.call.data / WINDOW_FILE,
                full_screen=self._full_screen,
                monitor=connection.line is not None,
            )
            cleanup.callback(self._window.close)
        except NoDisplay as reason:
            if connection.line:  # the caller's game does not depend on the sysop's desktop
                return
            if not (os.isatty(0) and os.isatty(1)):
                raise Failure(
                    f"{reason} and this is not a terminal; set DISPLAY, or give --line stdio"
                ) from None
            settings = connection.settings._replace(baud=self._baud)
            self.connection = own_terminal(
                connection.call, settings, connection.screen, connection.charset
            )

    def _close_line(self) -> None:
        if line := self.connection.line:
            fault = line.fault
            line.close()
            if fault:
                raise Failure(fault)

    def _save_screenshot(self) -> None:
        if self._screenshot:
            pc = self._last_machine or Machine()
            save_screenshot(pc.frame(pointer=False), self._screenshot)
