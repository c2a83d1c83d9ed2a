"""A DOS program as a `Program`, which a session runs like any other."""

from collections import deque
from collections.abc import Callable
from contextlib import ExitStack

from games.kit.call import Call
from games.kit.limits import LimitReached, Limits
from hal import Hangup, Machine, Quit
from hal.dos import unattended
from hal.dos.boot import Dos, discard
from hal.dos.door_machine import Modem
from hal.dos.errors import CannotRun
from hal.host import Watcher
from retro.failure import Failure
from retro.programs.dos.admission import NotNow, admitted
from retro.programs.dos.launch import LOG_FILE, NODE, Launch
from retro.programs.dos.node import taken_node
from retro.programs.program import Program

_DID_NOT_START = b"\r\nSorry: this door did not start. Please tell the sysop.\r\n"


def dos_program(launch: Launch, name: str = "", title: str = "", summary: str = "") -> Program:
    file_name = launch.program.name.upper()
    return Program(
        DosMain(launch),
        name=name or file_name,
        title=title or file_name,
        summary=summary,
        fossil=launch.is_door,
        owns_terminal=launch.is_door,
        log_file=LOG_FILE,
    )


class DosMain:
    def __init__(self, launch: Launch) -> None:
        self.launch = launch

    def __call__(self, pc: Machine) -> None:
        try:
            with admitted(pc, self.launch):
                status = self._run_door(pc) if self.launch.is_door else self._run_on_screen(pc)
        except NotNow as reason:
            pc.buffers.send(f"\r\n{reason}\r\n".encode())
            return
        if status:
            raise SystemExit(status)

    def _run_on_screen(self, pc: Machine) -> int:
        launch = self.launch
        with ExitStack() as cleanup:
            if com := launch.open_com and cleanup.enter_context(launch.open_com()):
                pc.buffers.plug_in(com)
            if launch.keys_have_ended:
                unattended.end_waits_when(pc, launch.keys_have_ended)
            status = self._run(pc, Call.of(pc), launch.node or 1, launch.copy or discard)
            while com and not (pc.buffers.drained or com.ended or pc.buffers.stalled_for > 1):
                pc.wait(0.01)
        return status

    def _run_door(self, pc: Machine) -> int:
        """When the call ends, the door's carrier drops, and it has a few seconds to save."""
        launch, call, limits = self.launch, Call.of(pc), Limits.of(pc)

        def keep_limits() -> None:
            try:
                limits.check()
            except LimitReached as reason:
                pc.buffers.send(f"\r\n{reason}\r\n".encode())
                raise

        keep_limits()
        wanted = launch.node or (call.node if launch.takes_boards_node else None)
        with taken_node(
            pc, call, launch.drive, wanted, call.drop_file, board=call.board, sysop=call.sysop
        ) as node:
            modem, status, printed = Modem(pc), 0, deque[bytes](maxlen=1)
            pc.scheduler.attach(Watcher(keep_limits))
            try:
                status = self._run(modem.pc, call, node, printed.append)
            except Quit as ending:  # the door was stuck, or asked for a reboot
                if isinstance(ending, Hangup) and not modem.ending:
                    raise
            finally:
                modem.flush()
                if not modem.bytes_sent:
                    self._log_silence(call, unattended.last_words(modem.pc), bool(printed))
        if modem.ending:
            raise modem.ending from SystemExit(status)  # The session passes that status on.
        if not modem.bytes_sent:
            pc.buffers.send(_DID_NOT_START)
        return status

    def _log_silence(self, call: Call, words: str, has_used_console: bool) -> None:
        silence = f"{self.launch.program.name} sent the caller nothing"
        if words:
            silence += f", and said: {words}"
        if has_used_console:
            silence += "; if it talks to its callers through DOS's console, add --console"
        call.log(silence)

    def _run(self, pc: Machine, call: Call, node: int, copy: Callable[[bytes], object]) -> int:
        launch = self.launch
        try:
            dos = Dos(
                pc,
                launch.drive,
                speed=launch.speed,
                is_attended=not launch.is_door,
                log=call.log,
                trace=call.log if launch.is_traced else None,
                copy=copy,
            )
            arguments = [word.replace(NODE, str(node)) for word in launch.arguments]
            variables = {"NODE": str(node)} if launch.is_door else {}
            terminal = "COM1" if launch.uses_console else "CON"
            return dos.run(launch.program, arguments, variables, terminal=terminal)
        except CannotRun as error:
            raise Failure(str(error)) from None
