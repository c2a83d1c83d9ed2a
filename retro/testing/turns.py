"""A program in a thread of its own, which runs only while the test waits for it."""

import ctypes
import math
import sys
import threading
import traceback
from collections.abc import Callable

from hal import Quit
from hal.clock import VirtualClock
from hal.host import Host

STUCK_SECONDS = 20  # of real time, in which the machine's clock has not moved

# A program that only calls `wait(0)` would stop the virtual clock, so it is charged for that.
_FREE_TURNS, _TURN_SECONDS = 100, 0.001
_ROUNDING = 1e-9


class Turns(Host):
    """The test gets its turn where a window would: inside one of the program's waits."""

    def __init__(
        self, clock: VirtualClock, work: Callable[[], int], each_slice: Callable[[], None]
    ) -> None:
        """`work` runs the program, and returns its exit status."""
        self.status: int | None = None
        self.error: BaseException | None = None
        self._clock, self._work, self._each_slice = clock, work, each_slice
        self._until, self._polled_at, self._free_turns = 0.0, -math.inf, _FREE_TURNS
        self._ending: Quit | None = None
        self._programs_turn, self._tests_turn = threading.Semaphore(0), threading.Semaphore(0)
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def run_for(self, seconds: float) -> None:
        """Let the program run for so long, or until it ends."""
        if self.status is not None:
            return
        self._until = (moved_to := self._clock.now()) + seconds
        self._programs_turn.release()
        stuck_for = 0
        while not self._tests_turn.acquire(timeout=1):
            stuck_for = stuck_for + 1 if self._clock.now() == moved_to else 0
            moved_to = self._clock.now()
            if stuck_for >= STUCK_SECONDS:
                return self._abandon()

    def end_with(self, ending: Quit) -> None:
        """From now on, every wait of the program's raises this."""
        self._ending = ending

    def poll(self) -> None:
        now = self._clock.now()
        self._free_turns = self._free_turns - 1 if now == self._polled_at else _FREE_TURNS
        if self._free_turns < 0:
            self._clock.sleep_until(now + _TURN_SECONDS)
        self._polled_at = self._clock.now()
        self._each_slice()
        if now >= self._until - _ROUNDING:
            self._tests_turn.release()
            self._programs_turn.acquire()
            self._each_slice()
        if self._ending:
            raise self._ending

    def longest_sleep(self) -> float:
        return max(self._until - self._clock.now(), 0)

    def _run(self) -> None:
        self._programs_turn.acquire()
        try:
            self.status = self._work()
        except SystemExit as ending:
            self.status = ending.code if isinstance(ending.code, int) else int(bool(ending.code))
        except BaseException as error:
            self.status, self.error = 1, self.error or error
        finally:
            self._tests_turn.release()

    def _abandon(self) -> None:
        assert self._thread.ident
        stack = traceback.format_stack(sys._current_frames()[self._thread.ident], limit=6)
        self.status, self._until = 1, math.inf
        self.error = TimeoutError(
            f"the program has run for {STUCK_SECONDS} real seconds without a wait or a poll, "
            f"and is here:\n{''.join(stack)}"
        )
        self.end_with(Quit("it is stuck"))
        # Python has no other way to stop a thread that never calls us.
        thread = ctypes.c_ulong(self._thread.ident)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Quit))
        self._thread.join(1)
        self.status = 1
