"""INT 14h, a FOSSIL driver of revision 5 (FSC-0015) with one line."""

import struct
from collections.abc import Callable

from hal.bios.keyboard import KeyboardBios
from hal.bios.time_of_day import TimeOfDay
from hal.bios.vectors import Routines, entry
from hal.bios.video import VideoBios
from hal.bus import Bus
from hal.device import TimedDevice
from hal.events import Hangup, Quit
from hal.lines.buffers import BUFFER_SIZE, LineBuffers
from hal.lines.line import Framing
from hal.registers import FarPointer, Registers, linear, log_unknown
from hal.scheduler import POLL_SLICE, Scheduler

SIGNATURE, REVISION, HIGHEST_FUNCTION = 0x1954, 5, 0x1B
OUTPUT_EMPTY, OUTPUT_ROOM, OVERRUN, INPUT_WAITING = 0x4000, 0x2000, 0x0200, 0x0100
CARRIER, DSR, CTS, ALWAYS_SET = 0x0080, 0x0020, 0x0010, 0x0008
BAUD_RATES = (19200, 38400, 300, 600, 1200, 2400, 4800, 9600)
NOTHING = 0xFFFF

# Doors call these for every character. A CPU works the line after each slice, which will do.
_FOR_EACH_CHARACTER = (0x01, 0x03, 0x0B, 0x0C)
_NO_PORT = 0xFF
_TICK_CHAIN_SLOTS = 8
_ROM_SEGMENT, _ENTRY = entry(0x14)
_NAME = _ENTRY + 9


class Fossil(TimedDevice):
    def __init__(
        self,
        buffers: LineBuffers,
        bus: Bus,
        video: VideoBios,
        keyboard: KeyboardBios,
        time_of_day: TimeOfDay,
        routines: Routines,
        scheduler: Scheduler,
        write_ansi: Callable[[bytes], object],
    ) -> None:
        self._buffers, self._bus, self._video, self._keyboard = buffers, bus, video, keyboard
        self._routines, self._scheduler = routines, scheduler
        self._watchdog, self._tick_chain = False, time_of_day.tick_chain
        self.interrupts = {0x14: self.interrupt}
        self._applications: dict[int, FarPointer] = {}
        self._open_ports: set[int] = set()
        self._ever_opened: set[int] = set()
        self._baud_code: int | None = None
        self._ctrl_c_counter: int | None = None
        self._port_functions: dict[int, Callable[[Registers], object]] = {
            0x00: self._set_baud,
            0x01: self._send,
            0x02: self._receive,
            0x03: self._poll_status,
            0x04: self._init,
            0x05: self._deinit,
            0x06: lambda regs: buffers.set_dtr(bool(regs.al & 1)),
            0x08: lambda regs: self._block_until(lambda: buffers.drained),
            0x09: lambda regs: buffers.purge_output(),
            0x0A: lambda regs: buffers.purge_line(),
            0x0B: self._try_send,
            0x0C: self._peek,
            0x0F: lambda regs: buffers.set_flow_control(
                *(bool(regs.al & bit) for bit in (1, 2, 8))
            ),
            0x10: self._check_abort_keys,
            0x14: self._set_watchdog,
            0x18: self._read_block,
            0x19: self._write_block,
            0x1A: lambda regs: buffers.set_break(bool(regs.al & 1)),
        }
        self._other_functions: dict[int, Callable[[Registers], object]] = {
            0x07: self._timer_facts,
            0x0D: self._peek_keyboard,
            0x0E: self._read_keyboard,
            0x11: lambda regs: video.set_cursor(video.cells.active_page, regs.dh, regs.dl),
            0x12: self._get_cursor,
            0x13: lambda regs: write_ansi(bytes([regs.al])),
            0x15: lambda regs: video.teletype(video.cells.active_page, regs.al, 0x07),
            0x16: self._edit_tick_chain,
            0x17: self._reboot,
            0x1B: self._driver_info,
            0x7E: self._install_application,
            0x7F: self._remove_application,
        }
        # A program can find the driver without calling it: by the word 6 bytes into its handler.
        mark = struct.pack("<HB", SIGNATURE, HIGHEST_FUNCTION)
        self.roms = {linear(_ROM_SEGMENT, _ENTRY + 6): mark + b"retro-hal FOSSIL\0"}

    def interrupt(self, regs: Registers) -> None:
        function = regs.ax >> 8
        if function in self._port_functions and self._is_our_port(regs.dx, function):
            if function in _FOR_EACH_CHARACTER and self._scheduler.cpu:
                self._port_functions[function](regs)
            else:
                self._buffers.advance()
                self._port_functions[function](regs)
                self._buffers.advance()
        elif function == 0x04 and regs.dx == _NO_PORT:  # this opens only the keyboard and screen
            self._identify(regs)
        elif function in self._other_functions:
            self._other_functions[function](regs)
        elif function in self._applications:
            self._routines.call(self._applications[function], regs)
        else:
            log_unknown(0x14, regs)

    def advance(self) -> None:
        if self._watchdog and self._buffers.carrier_lost:
            raise Hangup("the carrier has gone")

    def has_new_input(self) -> bool:
        return self._buffers.take_news()

    def end_program(self) -> None:
        self._watchdog, self._ctrl_c_counter = False, None
        self._applications.clear()

    def count_ctrl_c(self) -> None:
        """Function 04h can name a byte that counts each Ctrl-C on the local keyboard."""
        if self._ctrl_c_counter is not None:
            (count,) = self._bus.read(self._ctrl_c_counter, 1)
            self._bus.write(self._ctrl_c_counter, bytes([count + 1 & 0xFF]))

    def _is_our_port(self, port: int, function: int) -> bool:
        """A door's drop file may name any port, so the line is on each one that is opened."""
        may_be_opened = port < _NO_PORT and (function == 0x04 or not self._open_ports)
        return port == 0 or port in self._open_ports or may_be_opened

    def _status(self) -> int:
        buffers = self._buffers
        status = (
            ALWAYS_SET
            | OUTPUT_EMPTY * buffers.drained
            | OUTPUT_ROOM * (len(buffers.unsent) < BUFFER_SIZE)
            | OVERRUN * buffers.overran
            | INPUT_WAITING * bool(buffers.received)
            | (CARRIER | DSR | CTS * buffers.line.cts if buffers.has_carrier else 0)
        )
        buffers.overran = False  # as in the UART, reading the status clears it
        return status

    def _block_until(self, ready: Callable[[], object]) -> None:
        self._scheduler.wait_until(ready, self._next_look)
        self._scheduler.note_progress()

    def _next_look(self) -> float:
        if self._buffers.carrier_lost:
            raise Hangup("the carrier has gone")
        return POLL_SLICE if self._buffers.unsent else 0.1

    def _set_baud(self, regs: Registers) -> None:
        code = self._baud_code = regs.al
        framing = Framing(5 + (code & 3), "NONE"[code >> 3 & 3], 2 if code & 4 else 1)
        self._buffers.line.configure(BAUD_RATES[code >> 5], framing)
        regs.ax = self._status()

    def _send(self, regs: Registers) -> None:
        byte = bytes([regs.ax & 0xFF])
        if not self._buffers.send(byte):
            self._block_until(lambda: self._buffers.send(byte))
        self._scheduler.note_progress()
        regs.ax = self._status()

    def _try_send(self, regs: Registers) -> None:
        regs.ax = self._after_moving(self._buffers.send(bytes([regs.al])))

    def _receive(self, regs: Registers) -> None:
        self._block_until(lambda: self._buffers.received)
        (regs.ax,) = self._buffers.receive(1)

    def _poll_status(self, regs: Registers) -> None:
        # Even with input waiting, a program may keep polling for another bit, so sleep then too.
        self._scheduler.idle("port status", patience=8 if self._buffers.received else 1)
        regs.ax = self._status()

    def _peek(self, regs: Registers) -> None:
        if not self._buffers.received:
            self._scheduler.idle("port peek")
        regs.ax = self._buffers.received[0] if self._buffers.received else NOTHING

    def _read_block(self, regs: Registers) -> None:
        if not self._buffers.received:
            self._scheduler.idle("port read")
        data = self._buffers.receive(regs.cx)
        self._bus.write(linear(regs.es, regs.di), data)
        regs.ax = len(data)
        if data:
            self._scheduler.note_progress()

    def _write_block(self, regs: Registers) -> None:
        data = self._bus.read(linear(regs.es, regs.di), min(regs.cx, BUFFER_SIZE))
        regs.ax = self._after_moving(self._buffers.send(data)) if data else 0

    def _after_moving(self, count: int) -> int:
        if count:
            self._scheduler.note_progress()
        else:
            self._scheduler.idle("port write")
        return count

    def _identify(self, regs: Registers) -> None:
        self._ctrl_c_counter = linear(regs.es, regs.cx) if regs.bx == 0x4F50 else None
        regs.ax, regs.bh, regs.bl = SIGNATURE, REVISION, HIGHEST_FUNCTION

    def _init(self, regs: Registers) -> None:
        # The first opening of a port keeps what the caller has typed ahead.
        if regs.dx in self._ever_opened:
            self._buffers.reset()
        self._buffers.set_break(False)
        self._buffers.set_dtr(True)
        self._buffers.watch_carrier()
        self._open_ports.add(regs.dx)
        self._ever_opened.add(regs.dx)
        self._identify(regs)

    def _deinit(self, regs: Registers) -> None:
        self._buffers.set_break(False)
        self._open_ports.discard(regs.dx)
        self._ctrl_c_counter = None

    def _check_abort_keys(self, regs: Registers) -> None:
        buffers = self._buffers
        if not buffers.abort_keys and buffers.checks_abort_keys:
            self._scheduler.idle("abort keys", patience=8)
        buffers.checks_abort_keys, buffers.transmitter_on = bool(regs.al & 1), not regs.al & 2
        regs.ax = int(buffers.abort_keys > 0)
        buffers.abort_keys = 0

    def _set_watchdog(self, regs: Registers) -> None:
        self._watchdog = bool(regs.al & 1)

    def _timer_facts(self, regs: Registers) -> None:
        regs.al, regs.ah, regs.dx = 0x1C, 18, 55

    def _peek_keyboard(self, regs: Registers) -> None:
        code = self._keyboard.poll(enhanced=False)
        regs.ax = NOTHING if code is None else code

    def _read_keyboard(self, regs: Registers) -> None:
        self._block_until(lambda: self._keyboard.peek(enhanced=False) is not None)
        regs.ax = self._keyboard.read(enhanced=False)

    def _get_cursor(self, regs: Registers) -> None:
        regs.dh, regs.dl = self._video.cursor(self._video.cells.active_page)

    def _edit_tick_chain(self, regs: Registers) -> None:
        routine, adding = (regs.es, regs.dx), regs.al
        regs.ax = 0
        if adding and len(self._tick_chain) < _TICK_CHAIN_SLOTS:
            self._tick_chain.append(routine)
        elif not adding and routine in self._tick_chain:
            self._tick_chain.remove(routine)
        else:
            regs.ax = NOTHING

    def _reboot(self, regs: Registers) -> None:
        raise Quit("the program asked for a reboot")

    def _driver_info(self, regs: Registers) -> None:
        buffers, cells = self._buffers, self._video.cells
        self._scheduler.idle("driver info", patience=8)  # programs poll this for buffer room
        buffers.advance()
        block = struct.pack(
            "<HBBHHHHHHBBB",
            *(19, REVISION, 1, _NAME, _ROM_SEGMENT),
            *(BUFFER_SIZE, BUFFER_SIZE - len(buffers.received)),
            *(BUFFER_SIZE, BUFFER_SIZE - len(buffers.unsent)),
            *(cells.columns & 0xFF, cells.rows & 0xFF, self._current_baud_code()),
        )[: regs.cx]
        self._bus.write(linear(regs.es, regs.di), block)
        regs.ax = len(block)

    def _current_baud_code(self) -> int:
        if self._baud_code is not None:
            return self._baud_code
        baud = self._buffers.line.baud or max(BAUD_RATES)  # faster lines have no code of their own
        return BAUD_RATES.index(min(BAUD_RATES, key=lambda rate: abs(rate - baud))) << 5 | 0x03

    def _install_application(self, regs: Registers) -> None:
        code = regs.al
        done = 0x80 <= code <= 0xBF and code not in self._applications
        if done:
            self._applications[code] = regs.es, regs.dx
        regs.ax, regs.bl, regs.bh = SIGNATURE, code, done

    def _remove_application(self, regs: Registers) -> None:
        code = regs.al
        done = self._applications.get(code) == (regs.es, regs.dx)
        if done:
            del self._applications[code]
        regs.ax, regs.bl, regs.bh = SIGNATURE, code, done
