import signal
import sys

import pytest

from hal import Quit
from retro.session import signals
from retro.session.signals import StopRequest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no alarm signal")


def test_a_loop_that_never_touches_the_machine_obeys_a_signal(monkeypatch):
    monkeypatch.setattr(signals, "GRACE_SECONDS", 0.01)
    stop, before = StopRequest(), signal.getsignal(signal.SIGALRM)
    with pytest.raises(Quit), stop.listening(), stop.insisting():
        signal.raise_signal(signal.SIGTERM)
        for _ in range(10**9):
            pass

    assert signal.getsignal(signal.SIGALRM) == before


def test_a_program_that_has_obeyed_can_take_its_time_to_save():
    stop = StopRequest()
    with stop.listening(), stop.insisting():
        signal.raise_signal(signal.SIGTERM)
        with pytest.raises(Quit):
            stop.watch()

        assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)
