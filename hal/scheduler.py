"""Waits and busy loops: here time moves, IRQs are served, input arrives and frames are shown."""

import heapq
import itertools
import math
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from typing import Protocol

from hal.clock import Clock, RealClock
from hal.cpu_socket import JoinedCpu
from hal.device import Device, TimedDevice
from hal.event_queue import EventQueue
from hal.events import Event
from hal.host import LONGEST_SLICE, Host, Watcher
from hal.machine_time import MachineTime
from hal.registers import FarPointer, Registers

POLL_SLICE = 0.01
HOLD_SECONDS = 0.05  # the pause after a click or typed keys, so that a polling program sees it
BACKLOG = 256  # with this many events waiting, hosts leave further input where it is
_BUSY_POLLS = 64
# A program that works without waiting is charged this much for a poll, and for any other access.
_POLL_SECONDS, _ACCESS_SECONDS = 16e-6, 4e-6
_LONGEST_STRETCH = 0.05  # a program that draws for longer is shown half done, and given its input
_CATCH_UP_SECONDS = 0.001
_MOST_IRQS_AT_ONCE = 8192
_TURN_IN_STEP = 0.008  # between the hosts' turns, in a wait that must repeat exactly
_TURN_SOON_ENOUGH = 0.02
_SHORTEST_PAUSE = 0.01  # between the hosts' turns while the clock is stopped


class Requests(Protocol):
    pending: int | None  # the most urgent IRQ that may interrupt now


class Scheduler:
    def __init__(
        self,
        clock: Clock,
        pic: Requests,
        serve: Callable[[], None],
        drawn: Callable[[], int],
        new_check: Callable[[], Callable[[], None]],
    ) -> None:
        """`serve` runs the pending IRQ's handler, and `drawn` changes whenever the program draws.

        `new_check` gives a function that raises once it is plain that a wait will never end.
        """
        self.clock, self._hosts_clock, self._pic = MachineTime(clock), clock, pic
        self._serve, self._drawn, self._new_check = serve, drawn, new_check
        self._cpu: JoinedCpu | None = None
        self._calendar_in_step: datetime | None = None
        self.events = EventQueue()
        self.waited = 0.0  # the time spent in waits or charged for work; the same in a replay
        self.waits = self.delivered = 0  # how many waits and events there have been
        self._charges_work = True
        self._replay_due = math.inf
        self._drawn_at_poll: dict[str, int] = {}
        self.last_turn = self._catch_up_at = clock.now()
        self._deadline = self._woke_at = 0.0
        self._counted_to = 0.0  # with a CPU, the moment up to which `waited` has been counted
        self._devices: list[Device] = []
        self._timed: list[TimedDevice] = []
        self._hosts: list[Host] = []
        self._is_replaying = False
        self._polls: Counter[str] = Counter()
        self._polls_since_wait = 0
        self._alarms: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._waiting = False

    @property
    def is_in_handler(self) -> bool:
        """Whether the code that runs now was called from a wait, or for an IRQ."""
        return self._waiting

    @property
    def lateness(self) -> float:
        """Seconds by which the alarm that runs is late, or else the current or the last wait."""
        return max(min(self.clock.now(), self._woke_at) - self._deadline, 0)

    @property
    def cpu(self) -> JoinedCpu | None:
        return self._cpu

    def set_cpu(self, cpu: JoinedCpu | None) -> None:
        if self._cpu:  # a journal must end after the last instructions, and not at the last turn
            self.waited += max(self.clock.now() - self._counted_to, 0)
        self._cpu = cpu
        self.clock.follow(cpu.seconds_run if cpu else None)
        if cpu and self._calendar_in_step:
            self.clock.start_in_step(self._calendar_in_step)
            self.waited = self.last_turn = self.clock.now()
        self._counted_to = self.clock.now()

    def keep_in_step(self, calendar: datetime) -> None:
        """For a recording and its replay: a CPU that joins will run alike on any clock or host.

        It finds this date and time. The hosts get their turns at moments that they do not choose.
        """
        self._calendar_in_step = calendar

    def call_code(self, pointer: FarPointer, regs: Registers, as_interrupt: bool) -> None:
        """Unlike a handler in Python, 8086 code may wait for a key, or never return."""
        assert self._cpu
        was_waiting, self._waiting = self._waiting, False
        try:
            self._cpu.call(pointer, regs, as_interrupt)
        finally:
            self._waiting = was_waiting

    def reschedule(self) -> None:
        """A device needs `advance` sooner than it last said."""
        if self._cpu:
            self._cpu.end_slice()

    def attach(self, part: Device | Host) -> None:
        """Devices have their turns before hosts, and each in the order of attaching."""
        if isinstance(part, Host):
            self._hosts.append(part)
            return
        self._devices.append(part)
        if isinstance(part, TimedDevice):
            self._timed.append(part)

    def detach(self, kind: type[Host] = Watcher) -> None:
        self._hosts = [host for host in self._hosts if not isinstance(host, kind)]

    def end_program(self) -> None:
        self._charges_work = False  # whoever looks at the machine now must not be interrupted
        for device in self._devices:
            device.end_program()

    def note_input(self, given: Event | bytes) -> None:
        for host in self._hosts:
            host.note_input(given)

    def start_replay(self, charges_work: bool) -> None:
        """From now on, events come only by `replay`. A version 1 journal counts no work."""
        self._is_replaying, self._charges_work = True, charges_work

    def replay(self, event: Event) -> None:
        self.events.append(event)

    def expect_replay(self, waited: float) -> None:
        """Give the hosts a turn when `waited` reaches this, even if the program is busy."""
        self._replay_due = waited

    def post(self, event: Event) -> None:
        if not self._is_replaying:
            self.events.post(event)

    def call_at(self, moment: float, action: Callable[[], None]) -> None:
        heapq.heappush(self._alarms, (moment, next(self._order), action))
        self.reschedule()

    def has_plans(self, apart_from: Device) -> bool:
        """Whether an alarm or a device is going to do something."""
        devices = (device for device in self._timed if device is not apart_from)
        return bool(self._alarms) or any(it.longest_sleep() < math.inf for it in devices)

    def idle(
        self, question: str, seconds: float = POLL_SLICE, patience: int = 1, chip: bool = False
    ) -> None:
        """A poll found nothing new. After `patience` of them with nothing drawn, sleep.

        Inside a handler interrupts are off, so only a `chip` can give a new answer.
        """
        if self._cpu:
            return self._cpu.note_poll(question)
        if self._waiting and not chip:
            return
        self._polls[question] += 1
        self._polls_since_wait += 1
        drawn, drawn_before = self._drawn(), self._drawn_at_poll.get(question)
        if self._polls[question] <= patience:
            if self._polls_since_wait > _BUSY_POLLS:
                self._poll_while_working()
        elif drawn != drawn_before and self._charges_work and not self._waiting:
            self._poll_while_working()
        else:
            self.wait(seconds, or_input=True)
            self._polls[question], drawn = patience, self._drawn()
        self._drawn_at_poll[question] = drawn

    def _poll_while_working(self) -> None:
        if self._charges_work and not self._waiting:
            self.work(_POLL_SECONDS, POLL_SLICE)
        else:
            self.wait(0 if self.clock.is_real else _BUSY_POLLS * _POLL_SECONDS)

    def work(self, seconds: float = _ACCESS_SECONDS, stretch: float = _LONGEST_STRETCH) -> None:
        """The program is busy. Serve its IRQs, and give the hosts a turn after each `stretch`.

        The charge of `seconds` moves the virtual clock, and gives input its place in a journal.
        """
        if self._waiting or self._cpu or not self._charges_work:
            return
        clock = self.clock
        self.waited += seconds
        if not clock.is_real:
            clock.sleep_until(clock.now() + seconds)
        now = clock.now()
        if now - self.last_turn >= stretch or self.waited >= self._replay_due:
            self._run(0, or_input=False)
        elif now >= self._catch_up_at or self._pic.pending is not None:
            self._catch_up_at = now + min(self.catch_up(), _CATCH_UP_SECONDS)

    def catch_up(self) -> float:
        """Bring the devices up to date and serve their IRQs. Returns how long they can be left."""
        was_waiting, self._waiting = self._waiting, True
        try:
            self._advance()
        finally:
            self._waiting = was_waiting
        return self.time_to_spare()

    def note_progress(self, question: str | None = None) -> None:
        """The program got somewhere, so count its polls afresh: all of them, or one kind."""
        if question is not None:
            del self._polls[question]
        elif self._cpu:
            self._cpu.note_progress()
        else:
            self._polls.clear()

    def wait(self, seconds: float, or_input: bool = False) -> None:
        if not seconds >= 0:
            raise ValueError(f"cannot wait {seconds} seconds")
        self._polls_since_wait = 0
        if self._waiting:
            return self._wait_in_handler(seconds)
        self._polls.clear()
        self.waits += 1
        self._run(seconds, or_input)

    def wait_until(self, is_ready: Callable[[], object], seconds: Callable[[], float]) -> None:
        """Block. `is_ready` is asked after any input, and otherwise every so many `seconds`."""
        check = None
        while not is_ready():
            check = check or self._endless_wait_check()
            check()
            self.wait(seconds(), or_input=True)

    def _endless_wait_check(self) -> Callable[[], None]:
        return (lambda: None) if self._hosts or self.clock.is_real else self._new_check()

    def _wait_in_handler(self, seconds: float) -> None:
        """The hardware goes on, but there is no input, and only a CPU can enable interrupts."""
        if seconds == math.inf:
            raise TimeoutError("nothing can end this wait, as a handler gets no input")
        self.clock.sleep_until(self.clock.now() + seconds)
        for device in self._timed:
            if device.runs_during_handlers:
                device.advance()
        self._serve_irqs(in_handler=True)

    def _run(self, seconds: float, or_input: bool) -> None:
        clock, waited_before = self.clock, self.waited
        now = start = next_handover = clock.now()
        deadline, pending = start + seconds, self._pic.pending
        check = self._endless_wait_check() if seconds == math.inf else None
        self._waiting, self._deadline, self._woke_at = True, deadline, math.inf
        try:
            if self._cpu and 0 < seconds < _TURN_SOON_ENOUGH and not or_input:
                self._advance()  # the hosts' turn at the end of so short a wait will do
                if self._pic.pending == pending:
                    self._sleep(now, deadline)
                now = clock.now()
            while True:
                if self._cpu:  # no two turns are at one moment, so a journal can tell them apart
                    self.waited += max(now - self._counted_to, _ACCESS_SECONDS)
                    self._counted_to = now
                else:
                    self.waited = waited_before + min(now - start, seconds)
                self._advance()
                for host in self._hosts:
                    host.poll()
                if self._hosts_clock.is_stopped:
                    # The program first gets all of its time up to the stop, or a step of one
                    # frame would be over before a slow host had let it run.
                    now = clock.now()
                    if not (start < deadline <= now or clock.behind > _ACCESS_SECONDS):
                        self._hold_while_paused()
                queued = len(self.events)
                if queued and now >= next_handover and self.events.hand_over(now, self._deliver):
                    next_handover = now + HOLD_SECONDS
                arrived = queued - len(self.events)
                self.delivered += arrived
                for host in self._hosts:
                    host.present()
                if (or_input and (self._has_new_input() or arrived)) or now >= deadline:
                    return
                if self._cpu and not self._cpu.interrupts_enabled and self._pic.pending != pending:
                    return  # the CPU must go on, to take this IRQ
                if check:
                    check()
                self._sleep(now, deadline)
                now = clock.now()
        finally:
            self._waiting = False
            self.last_turn = self._woke_at = clock.now()
            self.reschedule()

    def _hold_while_paused(self) -> None:
        clock, hosts = self._hosts_clock, self._hosts
        assert isinstance(clock, RealClock)
        stopped_at = clock.now()
        try:
            while clock.is_stopped and clock.now() == stopped_at:
                for host in hosts:
                    host.present()
                seconds = min((host.longest_sleep() for host in hosts), default=LONGEST_SLICE)
                clock.sleep_until(clock.now() + max(seconds, _SHORTEST_PAUSE))
                for host in hosts:
                    host.poll()
        except BaseException:  # the program is being ended, and its ending may have to wait
            clock.restart()
            raise

    def _advance(self) -> None:
        if self._alarms:
            now = self.clock.now()
            while self._alarms and self._alarms[0][0] <= now:
                moment, _, action = heapq.heappop(self._alarms)
                self._ring(moment, action)
        for device in self._timed:
            device.advance()
        if self._pic.pending is not None:
            self._serve_irqs()

    def _ring(self, moment: float, action: Callable[[], None]) -> None:
        before, self._deadline, self._woke_at = (self._deadline, self._woke_at), moment, math.inf
        try:
            action()
        finally:
            self._deadline, self._woke_at = before

    def _serve_irqs(self, in_handler: bool = False) -> None:
        """Stop after a while, so that handlers that never catch up cannot shut the hosts out."""
        if self._pic.pending is None:
            return
        end = self.clock.now() + LONGEST_SLICE
        for _ in range(_MOST_IRQS_AT_ONCE):
            irq = self._pic.pending
            if irq is None or not (self._cpu.interrupts_enabled if self._cpu else not in_handler):
                return
            self._serve()
            for device in self._timed:
                if irq == device.irq or irq in device.other_irqs:
                    device.advance()
            if self.clock.now() > end:
                return

    def _has_new_input(self) -> bool:
        return sum(device.has_new_input() for device in self._timed) > 0  # each must be asked

    def time_to_spare(self) -> float:
        """How long the devices can be left."""
        alarm = self._alarms[0][0] - self.clock.now() if self._alarms else math.inf
        backlog = math.inf if self._pic.pending is None else _CATCH_UP_SECONDS
        return min(alarm, backlog, *(device.longest_sleep() for device in self._timed))

    def _sleep(self, now: float, deadline: float) -> None:
        parts: list[TimedDevice | Host] = [*self._timed, *self._hosts]
        is_real = self.clock.is_real
        longest = LONGEST_SLICE if is_real or deadline == math.inf else math.inf
        if self.events:
            longest = HOLD_SECONDS
        if self.clock.is_in_step:
            parts, is_real, longest = [*self._timed], False, _TURN_IN_STEP
        if self._pic.pending is not None:
            longest = _CATCH_UP_SECONDS
        for part in parts:
            if (seconds := part.longest_sleep()) < longest:
                longest = seconds
        if self._cpu:  # handlers may have used time since the turn began
            now = self.clock.now()
        wake = min(deadline, now + longest, self._alarms[0][0] if self._alarms else math.inf)
        readable = [fd for part in parts for fd in part.descriptors()] if is_real else ()
        self.clock.sleep_until(wake, readable)

    def _deliver(self, event: Event) -> bool:
        if any(device.is_full_for(event) for device in self._devices):
            return False
        self.note_input(event)
        for device in self._devices:
            device.take(event)
        self._serve_irqs()
        return True
