"""The parts of DOS that its calls and its shell work on."""

from collections.abc import Callable
from datetime import datetime, time, timedelta
from functools import partial
from pathlib import Path

from hal.bios import bda
from hal.bios.time_of_day import TICKS_A_DAY
from hal.dos import layout
from hal.dos.arena import Arena
from hal.dos.cpu import Cpu
from hal.dos.disk.drive import DosPath, Drive
from hal.dos.disk.files import Files
from hal.dos.disk.open_files import OpenFile
from hal.dos.disk.searches import Searches
from hal.dos.file_turns import FileTurns
from hal.dos.handles import STDIN
from hal.dos.processes import Processes
from hal.dos.state import State
from hal.dos.terminals import ConsoleDevice, SerialPort, TerminalFile
from hal.machine import Machine

Call = Callable[[State], object]

_DAY = timedelta(days=1)


class DosState:
    def __init__(self, pc: Machine, cpu: Cpu, root: Path, copy: Callable[[bytes], object]) -> None:
        self.pc, self.cpu, self.memory = pc, cpu, cpu.memory
        layout.lay_out(self.memory)
        self.arena = Arena(self.memory)
        self.drive = Drive(root)
        self.files = Files(self.drive, layout.COMMAND_COM)
        self.drive.now, self.files.caller.wait = lambda: self.now.timestamp(), pc.wait
        self.searches = Searches(self.drive)
        self.processes = Processes(cpu, self.arena, self.files)
        self.handles = self.processes.handles
        self.turns = pc.plug(FileTurns(pc, cpu))
        self.console = ConsoleDevice(pc, copy)
        self.last_error = 0
        self.checks_break = self.verifies = False  # BREAK ON and VERIFY ON
        self._shift = timedelta()  # setting DOS's date or time never sets the host's
        devices = self.files.devices
        devices["CON"] = partial(TerminalFile, self.console, is_console=True)
        for port in range(4):
            devices[f"COM{port + 1}"] = partial(TerminalFile, SerialPort(pc, port), False)
        devices["AUX"], devices["EMMXXXX0"] = devices["COM1"], _ems_device

    @property
    def has_keyboard(self) -> bool:
        """A door's PC has nobody in front of it."""
        return not self.files.caller.is_door

    @has_keyboard.setter
    def has_keyboard(self, has_one: bool) -> None:
        self.files.caller.is_door = not has_one

    def path_at(self, segment: int, offset: int, wildcards: bool = False) -> DosPath:
        return self.drive.parse(self.memory.text(segment, offset), wildcards)

    def change_folder(self, path: DosPath) -> None:
        self.drive.change_folder(path)
        layout.describe_folder(self.memory, path)

    def is_unattended(self) -> bool:
        """Whether standard input is a keyboard at which nobody sits."""
        file = self.handles.get(STDIN)
        is_keyboard = isinstance(file, TerminalFile) and file.terminal is self.console
        return is_keyboard and not self.has_keyboard

    @property
    def now(self) -> datetime:
        """The time of day is the BIOS's count of ticks, so it moves in steps of 55 ms."""
        ticks = int.from_bytes(self.memory.read(bda.TICKS, 4), "little") % TICKS_A_DAY
        since_midnight = _DAY * ticks / TICKS_A_DAY
        noon = self.pc.scheduler.clock.calendar() + self._shift - since_midnight + _DAY / 2
        return datetime.combine(noon.date(), time()) + since_midnight

    @now.setter
    def now(self, moment: datetime) -> None:
        self._shift = moment - self.pc.scheduler.clock.calendar()
        since_midnight = moment - datetime.combine(moment.date(), time())
        ticks = min(-(-since_midnight * TICKS_A_DAY // _DAY), TICKS_A_DAY - 1)
        self.memory.write(bda.TICKS, ticks.to_bytes(4, "little"))


def _ems_device() -> OpenFile:
    file = OpenFile()
    file.information = 0xC080
    return file
