"""A machine with DOS started on it, which runs one program or batch file to its end."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from hal.dos import layout, unattended
from hal.dos.cmos import Cmos
from hal.dos.cpu import Cpu
from hal.dos.disk.drive import SHELL, DosPath, text_of
from hal.dos.disk.files import READ_WRITE
from hal.dos.errors import CannotRun, Crash, DosError, Error
from hal.dos.kernel import Kernel
from hal.dos.processes import LONGEST_TAIL, TAIL, ExecRequest
from hal.dos.shell.interpreter import Shell, Steps
from hal.dos.shell.settings import ENVIRONMENT_SIZE
from hal.dos.state import State
from hal.dos.system import DosState
from hal.machine import Machine

_SHELL_PARAGRAPHS = 0x60  # its PSP, and a stack for interrupts
_LINE_COST = 1000  # instructions, for a line of a batch file
_MOST_SHELLS = 16
_MOST_NOTICES = 100


def discard(output: bytes) -> None:
    """For output that nobody wants."""


class _Finished(BaseException):
    pass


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
        pc.plug(Cmos(pc.clock))
        self._cpu = cpu = Cpu(pc, speed, watches_screen=is_attended)
        self.system = system = DosState(pc, cpu, drive, copy)
        self._processes, self._log = system.processes, log
        system.has_keyboard = is_attended
        self._kernel = Kernel(system, self._tell)
        self._told: set[str] = set()
        self._shells: dict[int, tuple[Shell, Steps]] = {}  # by PSP
        self._first_shell = 0
        cpu.trap((layout.SEGMENT, layout.SHELL_START), self._start_shell)
        cpu.trap((layout.SEGMENT, layout.SHELL_TURN), self._resume_shell)
        if not is_attended:
            unattended.press_enter(pc, self._tell)
        if trace:
            from hal.dos.trace import Trace

            tracer = Trace(system.memory, trace)
            cpu.on_interrupt = tracer.note_interrupt
            self._kernel.on_return = tracer.note_return

    def run(
        self, program: Path, arguments: Sequence[str] = (), variables: Mapping[str, str] = {}
    ) -> int:
        """Start in the program's folder, which is on the drive, and return its exit status."""
        system = self.system
        path = system.drive.path_to(Path(os.path.realpath(program.parent), program.name))
        tail = "".join(f" {argument}" for argument in arguments)
        if len(tail) > LONGEST_TAIL:
            raise CannotRun(f"the arguments pass DOS's {LONGEST_TAIL} characters; shorten them")
        try:
            system.drive.change_folder(path[:-1])
            system.drive.existing(path)
            regs = self._boot(variables)
            shell = self._new_shell()
            tail = tail.encode("cp437", "replace").decode("cp437")
            self._adopt(regs, shell, shell.as_first_shell(path, tail))
            self._cpu.run(regs)
        except _Finished:
            pass
        except DosError as error:
            raise CannotRun(_cannot_load(program, error)) from None
        except Crash as crash:
            raise CannotRun(f"{self._running} {crash}") from None
        finally:
            for _, steps in self._shells.values():
                steps.close()
            system.files.close_all()
        return shell.errorlevel

    @property
    def _running(self) -> str:
        return self._processes.names.get(self._processes.psp, "the program")

    def _tell(self, what: str) -> None:
        if what not in self._told and len(self._told) < _MOST_NOTICES:
            self._told.add(what)
            self._log(f"{self._running} {what}")

    def _boot(self, variables: Mapping[str, str]) -> State:
        system = self.system
        variables = {"COMSPEC": text_of(SHELL), "PATH": "C:\\", "PROMPT": "$P$G", **variables}
        block = "".join(f"{name}={value}\0" for name, value in variables.items()).encode("cp437")
        regs = self._processes.start(ExecRequest(SHELL, block), State())
        self._first_shell = self._processes.psp
        standard: dict[DosPath, tuple[int, ...]] = {
            ("AUX",): (3,),
            ("CON",): (0, 1, 2),
            ("PRN",): (4,),
        }
        for device, handles in standard.items():
            file = system.files.open(device, READ_WRITE)
            for handle in handles:
                system.handles.assign(handle, file)
        return regs

    def _new_shell(self) -> Shell:
        if len(self._shells) >= _MOST_SHELLS:
            raise CannotRun(
                f"COMMAND.COM was started {_MOST_SHELLS} times, one inside another; "
                "mend the batch file that runs itself"
            )
        return Shell(self.system, self._kernel.characters, self._tell)

    def _start_shell(self, regs: State) -> None:
        memory, start = self.system.memory, self._processes.psp * 16 + TAIL
        tail = memory.read(start + 1, memory.byte(start)).partition(b"\r")[0]
        shell = self._new_shell()
        self._adopt(regs, shell, shell.as_command_com(tail.decode("cp437").replace("\0", " ")))

    def _adopt(self, regs: State, shell: Shell, steps: Steps) -> None:
        """Make the current process a shell, and give back the memory that it does not need."""
        psp = self._processes.psp
        self._shells[psp] = shell, steps
        regs.cs, regs.ip = layout.SEGMENT, layout.SHELL_TURN
        regs.ss, regs.sp = psp, _SHELL_PARAGRAPHS * 16
        try:
            self.system.arena.resize(psp, _SHELL_PARAGRAPHS)
            self._processes.set_environment(self._processes.environment(), ENVIRONMENT_SIZE)
        except DosError:
            return  # it can still run what is built in

    def _resume_shell(self, regs: State) -> None:
        psp = self._processes.psp
        if psp not in self._shells:
            raise Crash("ran into DOS's own code; check that it is undamaged")
        shell, steps = self._shells[psp]
        self._cpu.pace.left -= _LINE_COST
        self._cpu.pace.note_work()
        try:
            launch = next(steps)
            while launch:
                try:
                    return regs.load(self._processes.start(launch, regs).words())
                except DosError as error:
                    if len(self._shells) > 1 or shell.is_in_batch:
                        self._log(_cannot_load(Path(launch.path[-1]), error))
                    launch = steps.throw(error)
        except StopIteration:
            del self._shells[psp]
            if psp == self._first_shell:
                raise _Finished from None
            self._processes.end(regs, 0)  # COMMAND /C never passes a status on


def _cannot_load(program: Path, error: DosError) -> str:
    cure = {
        Error.BAD_FORMAT: "unpack it again from its archive",
        Error.INSUFFICIENT_MEMORY: "check that it is undamaged",
        Error.PATH_NOT_FOUND: "give a --drive that is nearer to it",
    }.get(error.code, "check that it is a readable file inside the drive")
    return f"cannot run {program.name}: {error}; {cure}"
