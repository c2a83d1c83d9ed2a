"""A machine with DOS started on it, which runs one program or batch file to its end."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from hal.dos import unattended
from hal.dos.beyond import MissingHardware
from hal.dos.cpu import Cpu
from hal.dos.errors import CannotRun, Crash, DosError
from hal.dos.kernel import Kernel
from hal.dos.processes import LONGEST_TAIL
from hal.dos.shell.host import ShellHost, cannot_load
from hal.dos.system import DosState
from hal.dos.trace import Trace
from hal.events import Quit
from hal.machine import Machine

_MOST_NOTICES = 100


def discard(output: bytes) -> None:
    """For output that nobody wants."""


class Dos:
    def __init__(
        self,
        pc: Machine,
        drive: Path,
        *,
        speed: float = 1,
        is_attended: bool = True,
        log: Callable[[str], None] = lambda line: None,
        trace: Callable[[str], None] | None = None,
        copy: Callable[[bytes], object] = discard,
    ) -> None:
        """`log` gets each notice once, and `copy` all that is written to the device CON."""
        self._missing = pc.plug(MissingHardware(pc.video, lambda: self._running, log))
        cpu = Cpu(pc, speed, is_attended, self._missing)
        self.system = system = DosState(pc, cpu, drive, copy)
        self._processes, self._log = system.processes, log
        system.has_keyboard = is_attended
        self._kernel = Kernel(system, self._tell)
        self._told: set[str] = set()
        self._shells = ShellHost(system, self._kernel.characters, log, self._tell)
        if not is_attended:
            pc.scheduler.attach(unattended.AbsentSysop(pc, self._tell))
        if trace:
            tracer = Trace(system.memory, trace)
            pc.observe(tracer)
            self._kernel.on_return = tracer.note_return

    def run(
        self,
        program: Path,
        arguments: Sequence[str] = (),
        variables: Mapping[str, str] = {},
        terminal: str = "CON",
    ) -> int:
        """Start in the program's folder, which is on the drive, and return its exit status.

        `terminal` is the device for its standard input and output, as CTTY would choose it.
        """
        system = self.system
        path = system.drive.path_to(Path(os.path.realpath(program.parent), program.name))
        tail = "".join(f" {argument}" for argument in arguments)
        if len(tail) > LONGEST_TAIL:
            raise CannotRun(f"the arguments pass DOS's {LONGEST_TAIL} characters; shorten them")
        try:
            system.change_folder(path[:-1])
            system.drive.existing(path)
            tail = tail.encode("cp437", "replace").decode("cp437")
            status = self._shells.run(path, tail, variables, terminal)
        except Quit:
            self._missing.report(has_ended_itself=False)
            raise
        except DosError as error:
            raise CannotRun(cannot_load(program, error)) from None
        except Crash as crash:
            raise CannotRun(f"{self._running} {crash}") from None
        self._missing.report(has_ended_itself=True)
        return status

    @property
    def _running(self) -> str:
        return self._processes.names.get(self._processes.psp, "the program")

    def _tell(self, what: str) -> None:
        if what not in self._told and len(self._told) < _MOST_NOTICES:
            self._told.add(what)
            self._log(f"{self._running} {what}")
