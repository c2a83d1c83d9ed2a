"""A program's last output, on a line whose far end sets the pace."""

import pytest

from games.kit.call import Call
from hal import Line, Machine
from retro.session.connection import Connection
from retro.session.ending import drain


class SlowModem(Line):
    """Its port runs at 115200 baud, but CTS lets only 240 bytes a second through, up to `most`."""

    carrier = True

    def __init__(self, most):
        super().__init__(115200)
        self.flow, self._most = "rtscts", most

    def write(self, data):
        taken = min(len(data), min(int(self.now()) * 240, self._most) - self.bytes_sent)
        self.bytes_sent += taken
        return taken


@pytest.mark.parametrize(("most", "sent"), [(9999, 4000), (480, 480)], ids=["slow", "stuck"])
def test_the_end_waits_while_a_modem_takes_output_and_not_for_ever(most, sent):
    pc = Machine(line := SlowModem(most))
    pc.buffers.send(bytes(4000))

    drain(pc, pc.buffers, Connection(line, Call(), pc.clock))

    assert line.bytes_sent == sent
    assert pc.now < 20
