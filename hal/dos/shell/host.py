"""Makes each shell a DOS process: starts it, gives it its turns, and runs what it asks for."""

from collections.abc import Callable, Mapping
from pathlib import Path

from hal.dos import layout
from hal.dos.calls.characters import Characters
from hal.dos.disk.drive import SHELL, DosPath, text_of
from hal.dos.disk.open_files import READ_WRITE
from hal.dos.errors import CannotRun, Crash, DosError, Error
from hal.dos.processes import ENVIRONMENT, TAIL, ExecRequest
from hal.dos.shell.interpreter import Shell, Steps
from hal.dos.shell.settings import ENVIRONMENT_SIZE
from hal.dos.state import State
from hal.dos.system import DosState
from hal.registers import linear

_SHELL_PARAGRAPHS = 0x60  # its PSP, and a stack for interrupts
_LINE_COST = 1000  # instructions, for a line of a batch file
_MOST_SHELLS = 16
_STANDARD_HANDLES = {"AUX": (3,), "CON": (0, 1, 2), "PRN": (4,)}
# INT 2Eh leads into the first shell, as tools find the master environment by that vector's segment.
_RUN_COMMAND, _RUN_COMMAND_ENTRY = 0x2E, 0x110


class _Finished(BaseException):
    pass


class ShellHost:
    def __init__(
        self,
        system: DosState,
        characters: Characters,
        log: Callable[[str], None],
        tell: Callable[[str], None],
    ) -> None:
        self._system, self._processes, self._characters = system, system.processes, characters
        self._log, self._tell = log, tell
        self._shells: dict[int, tuple[Shell, Steps]] = {}  # by PSP
        self._first_shell = 0
        system.cpu.trap((layout.SEGMENT, layout.SHELL_START), self._start_shell)
        system.cpu.trap((layout.SEGMENT, layout.SHELL_TURN), self._resume_shell)
        system.cpu.trap((layout.SEGMENT, layout.SHELL_COMMAND), self._run_command)

    def run(self, path: DosPath, tail: str, variables: Mapping[str, str], terminal: str) -> int:
        """Start the first shell, which runs that program. Returns the last exit status."""
        try:
            regs, shell = self._boot(variables), self._new_shell()
            if terminal != "CON":
                shell.settings.change_terminal(terminal)
            self._adopt(regs, shell, shell.as_first_shell(path, tail))
            self._system.cpu.run(regs)
        except _Finished:
            pass
        finally:
            for _, steps in self._shells.values():
                steps.close()
            self._system.files.close_all()
            self._system.turns.end_program()
        return shell.errorlevel

    def _boot(self, variables: Mapping[str, str]) -> State:
        system = self._system
        variables = {"COMSPEC": text_of(SHELL), "PATH": "C:\\", "PROMPT": "$P$G", **variables}
        block = "".join(f"{name}={value}\0" for name, value in variables.items()).encode("cp437")
        regs = self._processes.start(ExecRequest(SHELL, block), State())
        self._first_shell = psp = self._processes.psp
        system.memory.write(linear(psp, _RUN_COMMAND_ENTRY), layout.jump(layout.SHELL_COMMAND))
        system.memory.set_pointer(4 * _RUN_COMMAND, psp, _RUN_COMMAND_ENTRY)
        for device, handles in _STANDARD_HANDLES.items():
            file = system.files.open((device,), READ_WRITE)
            for handle in handles:
                system.handles.assign(handle, file)
        return regs

    def _new_shell(self) -> Shell:
        if len(self._shells) >= _MOST_SHELLS:
            raise CannotRun(
                f"COMMAND.COM was started {_MOST_SHELLS} times, one inside another; "
                "mend the batch file that runs itself"
            )
        return Shell(self._system, self._characters, self._tell)

    def _start_shell(self, regs: State) -> None:
        shell = self._new_shell()
        self._adopt(regs, shell, shell.as_command_com(self._line_at(self._processes.psp, TAIL)))

    def _run_command(self, regs: State) -> None:
        """INT 2Eh. A new shell runs the line, and then hands its variables to the first one."""
        processes, shell = self._processes, self._new_shell()
        line = self._line_at(regs.ds, regs.si)

        def steps() -> Steps:
            yield from shell.as_command_com(f"/C {line}")
            variables, own, processes.psp = processes.environment(), processes.psp, master
            try:
                processes.set_environment(variables)
            except DosError:
                self._tell("found no memory for the variables that it set by INT 2Eh")
            processes.psp = own

        self._system.cpu.pop_frame(regs)
        master, regs.ax = self._first_shell, 0
        try:
            variables = processes.environment(self._system.memory.word(master * 16 + ENVIRONMENT))
            regs.load(processes.start(ExecRequest(SHELL, variables), regs).words())
        except DosError:
            regs.ax = 0xFFFF
        else:
            self._adopt(regs, shell, steps())

    def _line_at(self, segment: int, offset: int) -> str:
        """A count, and then that many characters."""
        memory, start = self._system.memory, linear(segment, offset)
        line = memory.read(start + 1, memory.byte(start)).partition(b"\r")[0]
        return line.decode("cp437").replace("\0", " ")

    def _adopt(self, regs: State, shell: Shell, steps: Steps) -> None:
        """Make the current process a shell, and give back the memory that it does not need."""
        psp = self._processes.psp
        self._shells[psp] = shell, steps
        regs.cs, regs.ip = layout.SEGMENT, layout.SHELL_TURN
        regs.ss, regs.sp = psp, _SHELL_PARAGRAPHS * 16
        try:
            self._system.arena.resize(psp, _SHELL_PARAGRAPHS)
            self._processes.set_environment(self._processes.environment(), ENVIRONMENT_SIZE)
        except DosError:
            return  # it can still run what is built in

    def _resume_shell(self, regs: State) -> None:
        psp = self._processes.psp
        if psp not in self._shells:
            raise Crash("ran into DOS's own code; check that it is undamaged")
        shell, steps = self._shells[psp]
        self._system.cpu.pace.left -= _LINE_COST
        self._system.cpu.pace.note_work()
        try:
            launch = next(steps)
            while launch:
                try:
                    return regs.load(self._processes.start(launch, regs).words())
                except DosError as error:
                    if len(self._shells) > 1 or shell.is_in_batch:
                        self._log(cannot_load(Path(launch.path[-1]), error))
                    launch = steps.throw(error)
        except StopIteration:
            del self._shells[psp]
            if psp == self._first_shell:
                raise _Finished from None
            self._processes.end(regs, 0)  # COMMAND /C never passes a status on


def cannot_load(program: Path, error: DosError) -> str:
    cure = {
        Error.BAD_FORMAT: "unpack it again from its archive",
        Error.INSUFFICIENT_MEMORY: "check that it is undamaged",
        Error.PATH_NOT_FOUND: "give a --drive that is nearer to it",
        Error.SHARING_VIOLATION: "try again when the other node has closed it",
    }.get(error.code, "check that it is a readable file inside the drive")
    return f"cannot run {program.name}: {error}; {cure}"
