"""The AT's 8042 keyboard controller, ports 60h and 64h.

Left out: the mouse port, and turning translation off. The A20 and reset bits are only stored.
"""

from collections.abc import Callable

from hal.chips.keyboard import Keyboard, Scan
from hal.device import TimedDevice
from hal.events import Event, Mouse
from hal.scheduler import Scheduler

DATA, STATUS = 0x60, 0x64
OUTPUT_FULL, SYSTEM_FLAG, WAS_COMMAND, NOT_INHIBITED = 0x01, 0x04, 0x08, 0x10
IRQ_ENABLED, KEYBOARD_DISABLED, TRANSLATE = 0x01, 0x10, 0x40

_READ_COMMAND_BYTE, _WRITE_COMMAND_BYTE = 0x20, 0x60
_READ_MEMORY, _WRITE_MEMORY = range(0x21, 0x40), range(0x61, 0x80)  # the bytes after that one
_HAS_PASSWORD, _READ_INPUT_PORT, _READ_TEST_INPUTS = 0xA4, 0xC0, 0xE0
_A20, _A20_OFF, _A20_ON = 0x02, 0xDD, 0xDF
_INPUT_PORT = 0xB0  # not locked, a colour display, no test jumper, and all memory enabled
_SELF_TEST, _INTERFACE_TEST, _DISABLE, _ENABLE = 0xAA, 0xAB, 0xAD, 0xAE
_READ_OUTPUT_PORT, _WRITE_OUTPUT_PORT, _WRITE_OUTPUT_BUFFER = 0xD0, 0xD1, 0xD2
_MOST_SCANS = 32  # with this many unread, further events wait in the scheduler
_HOLD_SECONDS = 0.04  # long enough for a game that looks at its held keys once a frame
_BYTE_SECONDS = 0.001


class KeyboardController(TimedDevice):
    irq = 1
    runs_during_handlers = True

    def __init__(self, scheduler: Scheduler, is_hooked: Callable[[], bool]) -> None:
        self._scheduler, self._is_hooked = scheduler, is_hooked
        self.keyboard = Keyboard(scheduler)
        self.readers = {DATA: self._read_data, STATUS: self._read_status}
        self.writers = {DATA: self._write_data, STATUS: self._write_command}
        self._output, self._is_full = Scan(0), False
        self._output_port, self._memory = 0xCF, bytearray(0x20)
        self.end_program()

    @property
    def is_watched(self) -> bool:
        """Whether the program reads scan codes itself, and so may never empty the BIOS buffer."""
        return self._is_polled or self._is_hooked()

    def end_program(self) -> None:
        self._command_byte = TRANSLATE | SYSTEM_FLAG | IRQ_ENABLED
        self._command: int | None = None  # one that waits for its argument
        self._is_polled = self._was_command = False
        self.keyboard.set_defaults()

    def is_full_for(self, event: Event) -> bool:
        return not isinstance(event, Mouse) and len(self.keyboard.scans) >= _MOST_SCANS

    def take(self, event: Event) -> None:
        if not isinstance(event, Mouse):
            self.keyboard.take(event, _HOLD_SECONDS if self.is_watched else 0)
            self.advance()

    def advance(self) -> None:
        keyboard = self.keyboard
        keyboard.advance()
        # A handler that reads port 60h and then chains must leave the BIOS the same byte.
        if (keyboard.scans or keyboard.replies) and not self.irq_line.is_in_service:
            self._load()

    def longest_sleep(self) -> float:
        keyboard = self.keyboard
        has_more = (keyboard.scans or keyboard.replies) and not self._is_full
        seconds = keyboard.longest_sleep()
        return min(seconds, _BYTE_SECONDS) if has_more else seconds

    def read(self) -> Scan:
        """Empty the output buffer. Until the next byte comes, it gives the same one again."""
        self._is_full = False
        self.irq_line.set(False)
        return self._output

    def _load(self, replies_only: bool = False) -> None:
        keyboard = self.keyboard
        if not self._is_full:
            if keyboard.replies:
                self._output, self._is_full = keyboard.replies.popleft(), True
            elif keyboard.scans and not (replies_only or self._command_byte & KEYBOARD_DISABLED):
                self._output, self._is_full = keyboard.scans.popleft(), True
        self.irq_line.set(self._is_full and bool(self._command_byte & IRQ_ENABLED))

    def _poll(self) -> None:
        in_handler = self.irq_line.is_in_service
        self._load(replies_only=in_handler)
        if self._is_full:
            self._scheduler.note_progress("keyboard port")
        elif not in_handler:
            self._scheduler.idle("keyboard port", patience=4)

    def _read_data(self) -> int:
        if not (self.irq_line.is_in_service or self._scheduler.is_in_handler):
            self._is_polled = True
            self._poll()
        return self.read().byte

    def _read_status(self) -> int:
        self._poll()
        return self._status

    @property
    def _status(self) -> int:
        return (
            OUTPUT_FULL * self._is_full
            | self._command_byte & SYSTEM_FLAG
            | WAS_COMMAND * self._was_command
            | NOT_INHIBITED
        )

    def _write_command(self, byte: int) -> None:
        answers = {
            _READ_COMMAND_BYTE: self._command_byte,
            _SELF_TEST: 0x55,
            _INTERFACE_TEST: 0x00,
            _READ_OUTPUT_PORT: self._output_port,
            _HAS_PASSWORD: 0xF1,  # it has none
            _READ_INPUT_PORT: _INPUT_PORT,
            _READ_TEST_INPUTS: 0x00,  # the keyboard's clock and data wires
        }
        has_argument = byte in (_WRITE_COMMAND_BYTE, _WRITE_OUTPUT_PORT, _WRITE_OUTPUT_BUFFER)
        self._command = byte if has_argument or byte in _WRITE_MEMORY else None
        if byte in answers:
            self.keyboard.replies.append(Scan(answers[byte]))
        elif byte in _READ_MEMORY:
            self.keyboard.replies.append(Scan(self._memory[byte & 0x1F]))
        elif byte in (_A20_OFF, _A20_ON):
            self._output_port = self._output_port & ~_A20 | byte & _A20
        elif byte == _DISABLE:
            self._command_byte |= KEYBOARD_DISABLED
        elif byte == _ENABLE:
            self._command_byte &= ~KEYBOARD_DISABLED
        self._after_write(was_command=True)

    def _write_data(self, byte: int) -> None:
        command, self._command = self._command, None
        if command == _WRITE_COMMAND_BYTE:
            self._command_byte = byte
        elif command is not None and command in _WRITE_MEMORY:
            self._memory[command & 0x1F] = byte
        elif command == _WRITE_OUTPUT_PORT:
            self._output_port = byte
        elif command == _WRITE_OUTPUT_BUFFER:
            self.keyboard.replies.append(Scan(byte))
        else:
            self._command_byte &= ~KEYBOARD_DISABLED  # or the keyboard could not answer
            self.keyboard.command(byte)
        self._after_write(was_command=False)

    def _after_write(self, was_command: bool) -> None:
        self._was_command = was_command
        self._scheduler.note_progress("keyboard port")
        self._load(replies_only=True)

    def peek(self) -> dict[str, int]:
        """The registers, for a tool. Unlike a read of a port, this changes nothing."""
        return {
            "Status": self._status,
            "Output Buffer": self._output.byte,
            "Command Byte": self._command_byte,
            "Output Port": self._output_port,
        }

    @property
    def awaited(self) -> int | None:
        """The command whose argument the next write to port 60h is."""
        return self._command
