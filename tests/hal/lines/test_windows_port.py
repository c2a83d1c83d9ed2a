import os
import sys

import pytest

from hal import open_line
from hal.clock import RealClock


@pytest.mark.skipif("RETRO_TEST_CABLE" not in os.environ, reason="needs a COM port on Windows")
def test_a_write_that_fails_after_it_has_begun_ends_the_line():
    assert sys.platform == "win32"
    from tests.support.windows import _Pipe

    # No driver can be made to fail, so the write goes to a pipe that is too small and then breaks.
    pipe, clock = _Pipe(), RealClock()
    with open_line(os.environ["RETRO_TEST_CABLE"].split(",")[0]) as line:
        line._handle = pipe._handle
        line.write(bytes(100_000))
        assert line.unsent and not line.ended
        os.close(pipe.far)
        while line.unsent and clock.now() < 10:
            clock.sleep_until(clock.now() + 0.01)

        assert line.ended
        assert "has gone" in line.fault
    pipe.close()
