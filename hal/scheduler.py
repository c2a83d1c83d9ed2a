"""The one wait: where time moves, input is handed over and the host shows a frame."""

import heapq
import itertools
import math
from collections import Counter, deque
from collections.abc import Callable

from hal.clock import Clock
from hal.events import Event, Mouse
from hal.lines.buffers import LineBuffers

POLL_SLICE = 0.01
LONGEST_SLICE = 0.1  # how late a signal, a limit or a fallen DCD may be noticed
HOLD_SECONDS = 0.05  # how long a button stays as it is for a program that is not looking
BACKLOG = 256  # with this many events waiting, hosts leave further input where it is
_UNREAD_SECONDS = 2.0
_BUSY_POLLS, _BUSY_SECONDS = 64, 0.001


class Scheduler:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.events: deque[Event] = deque()
        self.ports: list[LineBuffers] = []
        # Each is called in every slice, and returns how soon it must be called again, if at all.
        self.before_input: list[Callable[[], float | None]] = []
        self.after_input: list[Callable[[], float | None]] = []
        self.deliver: Callable[[Event], bool] = lambda event: True
        self.line_input_is_fresh: Callable[[], bool] = lambda: False
        self.on_wait: Callable[[], None] = lambda: None
        self.host_descriptor: int | None = None  # input on it ends a sleep, as on a port
        self.waited = 0.0  # all the time spent in waits, which is the same in a replay
        self.ignores_hosts = False  # in a replay, the journal gives all the input
        self.delivered = 0  # events, since power-on
        self._buttons = 0
        self._last_key_at = 0.0
        self._polls: Counter[str] = Counter()
        self._polls_since_wait = 0
        self._alarms: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._waiting = False

    def post(self, event: Event) -> None:
        """Queue an event. Of a run of mouse moves, only the last is kept."""
        if self.ignores_hosts:
            return
        events = self.events
        if isinstance(event, Mouse) and len(events) > 1:
            last, earlier = events[-1], events[-2]
            both_mouse = isinstance(last, Mouse) and isinstance(earlier, Mouse)
            if both_mouse and last[-1] == earlier[-1] == event.buttons:
                events.pop()
        events.append(event)

    def call_at(self, moment: float, action: Callable[[], None]) -> None:
        heapq.heappush(self._alarms, (moment, next(self._order), action))

    def idle(
        self, question: str, seconds: float = POLL_SLICE, patience: int = 1, chip: bool = False
    ) -> None:
        """A poll found nothing new. If it is being asked over and over, let time pass.

        Inside a handler interrupts are off, so only a `chip` can give a new answer.
        """
        if self._waiting and not chip:
            return
        self._polls[question] += 1
        self._polls_since_wait += 1
        if self._polls[question] > patience:
            self.wait(seconds, or_input=True)
            self._polls[question] = patience
        elif self._polls_since_wait > _BUSY_POLLS:  # a loop that works as it polls takes time too
            self.wait(0 if self._clock.is_real else _BUSY_SECONDS)

    def note_progress(self, question: str | None = None) -> None:
        """The program did some work between its polls, or those of one kind: no busy loop."""
        if question is None:
            self._polls.clear()
        else:
            del self._polls[question]

    def wait(self, seconds: float, or_input: bool = False) -> None:
        if not seconds >= 0:
            raise ValueError(f"cannot wait {seconds} seconds")
        self._polls_since_wait = 0
        if self._waiting:  # from a handler: interrupts are off, but the UART goes on
            self._clock.sleep_until(self._clock.now() + seconds)
            for port in self.ports:
                port.service()
            return
        self._polls.clear()
        self.on_wait()
        self._waiting = True
        try:
            self._run(seconds, or_input)
        finally:
            self._waiting = False

    def _run(self, seconds: float, or_input: bool) -> None:
        clock, waited_before = self._clock, self.waited
        now = start = next_handover = clock.now()
        deadline = start + seconds
        while True:
            self.waited = waited_before + min(now - start, seconds)
            while self._alarms and self._alarms[0][0] <= now:
                heapq.heappop(self._alarms)[2]()
            for port in self.ports:
                port.service()
            soonest = [step() for step in self.before_input]
            queued = len(self.events)
            if now >= next_handover and self._hand_over(now):
                next_handover = now + HOLD_SECONDS
            arrived = queued - len(self.events)
            self.delivered += arrived
            soonest += [step() for step in self.after_input]
            if (or_input and (self.line_input_is_fresh() or arrived)) or now >= deadline:
                return
            soonest += [port.patience() for port in self.ports]
            if self.events:
                soonest.append(HOLD_SECONDS)
            if clock.is_real or deadline == math.inf:
                soonest.append(LONGEST_SLICE)
            wake = min([deadline, *(now + delay for delay in soonest if delay is not None)])
            readable = [fd for port in self.ports for fd in port.readable()]
            if self.host_descriptor is not None:
                readable.append(self.host_descriptor)
            clock.sleep_until(min(wake, self._alarms[0][0]) if self._alarms else wake, readable)
            now = clock.now()

    def _hand_over(self, now: float) -> bool:
        """Deliver one change of the buttons, or else one run of keys; say if either came.

        A program that polls therefore sees every click, and sees clicks and keys in order.
        """
        events, typed, place = self.events, False, 0
        while place < len(events):
            event = events[place]
            if isinstance(event, Mouse):
                clicks = event.buttons != self._buttons
                if clicks and typed:
                    break
                del events[place]
                self._buttons = event.buttons
                self.deliver(event)
                if clicks:
                    return True
            elif place == 0 and self.deliver(event):
                events.popleft()
                typed, self._last_key_at = True, now
            elif now - self._last_key_at < _UNREAD_SECONDS:
                break
            else:  # the program reads no keys, and its mouse must not wait behind them
                place += 1
        return typed
