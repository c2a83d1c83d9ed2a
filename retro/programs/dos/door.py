"""Runs a DOS door for one caller: takes a node, writes its drop files, and keeps the limits."""

from pathlib import Path

from games.kit.call import Call
from games.kit.limits import LimitReached, Limits
from hal import Hangup, Machine, Quit
from hal.dos import unattended
from hal.dos.door_machine import Modem
from retro.failure import Failure
from retro.programs.dos.launch import SORRY, Launch
from retro.programs.dos.node import taken_node


class DosDoor:
    def __init__(self, launch: Launch, boards_file: Path | None = None) -> None:
        """`boards_file` is the BBS's own drop file, which must come to no harm."""
        self._launch, self._boards_file = launch, boards_file
        self.status = 0

    def main(self, pc: Machine) -> None:
        try:
            self._take_call(pc)
        except Failure:
            pc.buffers.send(SORRY)
            raise

    def _take_call(self, pc: Machine) -> None:
        call, limits, launch = Call.of(pc), Limits.of(pc), self._launch

        def check(typed: bytes) -> None:
            if typed and not typed.startswith(b"\x1b["):  # a terminal's answer is no sign of life
                limits.note_activity()
            try:
                limits.check()
            except LimitReached as reason:
                pc.buffers.send(f"\r\n{reason}\r\n".encode())
                raise

        limits.check()
        with taken_node(pc, call, launch.drive, launch.node, self._boards_file) as node:
            modem = Modem(pc, check)
            try:
                self.status = launch.run(modem.pc, call, node, is_door=True)
            except Quit as ending:  # the door was stuck, or asked for a reboot
                if not isinstance(ending, Hangup) and not modem.ending:
                    modem.flush()
                    return
                raise modem.ending or ending from None
            except Failure:
                modem.flush()
                raise
            modem.flush()
        if not modem.bytes_sent and (words := unattended.last_words(modem.pc)):
            launch.logger(call)(f"{launch.program.name} sent the caller nothing, and said: {words}")
        if modem.ending:
            raise modem.ending
