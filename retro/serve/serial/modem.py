"""Answers a Hayes modem. Left out: numeric results, and a port that follows CONNECT's speed."""

import re
from collections.abc import Callable

from hal import Line, Quit
from hal.lines.settings import FASTEST_BAUD, SLOWEST_BAUD
from retro.serve.serial.modem_call import ModemCall
from retro.serve.serial.served_line import LineDown, ServedLine
from retro.session.signals import StopRequest

# This asks for no echo, results in words with the speed, a DCD that follows the carrier,
# a hang-up when DTR falls, and no answering by itself.
STANDARD_INIT = "ATE0Q0V1X4&C1&D2S0=0"
REPLY_SECONDS = 3.0
CONNECT_SECONDS = 90.0  # longer than a modem's own wait for a carrier, S7
GUARD_SECONDS = 1.2  # the silence on both sides of +++; S12 is one second
DTR_SECONDS = 0.6
DEAF_SECONDS = 0.25  # a modem may miss a command this soon after a result; V.250 allows 125 ms

_FAILURES = "ERROR|NO CARRIER|NO ANSWER|NO DIAL ?TONE|BUSY"
_CONNECT = r"CONNECT(?: +(\d{1,7}))?(?:\D.*)?"
_LONGEST_RESULT = 200


class HayesModem:
    def __init__(self, served: ServedLine, init: str, note: Callable[[str], None]) -> None:
        self._served, self._init, self._note = served, init, note
        self._heard = b""
        self._had_carrier = False

    def prepare(self) -> None:
        """Send the init string, and raise `LineDown` unless the modem accepts it."""
        self._served.line.set_dtr(True)
        reply = self._command(self._init)
        if reply is None:  # it may be in a call that an earlier server left behind
            self.hang_up()
            reply = self._command(self._init)
        name = self._served.name
        if reply is None:
            raise LineDown(f"no modem answers on {name}; check its power, its cable and --baud")
        if reply != "OK":
            raise LineDown(f"the modem on {name} refuses {self._init}; give another --modem-init")

    def answer(self, stop: StopRequest) -> tuple[Line, int | None]:
        """Wait for a call that connects. Return its line and its speed."""
        while True:
            result = self._result(f"RING.*|{_CONNECT}", float("inf"), stop)
            if result and result.startswith("RING"):
                result = self._pick_up(stop)
            if connect := re.fullmatch(_CONNECT, result or ""):
                return self._go_online(int(connect[1] or 300))  # plain CONNECT is Hayes for 300
            self._note(f"{self._served.name} rang, but did not connect: {result or 'no result'}")
            if result is None:
                self.hang_up()
                self.prepare()

    def hang_up(self) -> None:
        served = self._served
        self._had_carrier |= served.has_carrier
        if served.has_carrier:  # the modem's own buffer may still hold the goodbye
            served.send(b"")
            served.pause(DTR_SECONDS)
        if served.line.has_modem_signals:
            served.line.set_dtr(False)
            served.pause(DTR_SECONDS)
            served.line.set_dtr(True)
            served.pause(DTR_SECONDS / 2)
        # Unless DCD was high and has fallen, the call may still be up, so hang up by command.
        if served.has_carrier or not self._had_carrier:
            served.send(b"")
            served.pause(GUARD_SECONDS)
            served.send(b"+++")
            served.pause(GUARD_SECONDS)
            self._command("ATH")
        self._had_carrier = False

    def _pick_up(self, stop: StopRequest) -> str | None:
        # A modem that is set to answer by itself may connect meanwhile.
        if result := self._result(_CONNECT, DEAF_SECONDS, stop):
            return result
        self._served.send(b"ATA\r")
        try:
            return self._result(f"{_CONNECT}|{_FAILURES}", CONNECT_SECONDS, stop)
        except Quit:
            self._served.send(b"\r")  # any key makes a modem give up the handshake
            raise

    def _go_online(self, speed: int) -> tuple[Line, int | None]:
        served = self._served
        served.pause(0.2)  # DCD may follow the message, and so may a little noise
        self._had_carrier = served.has_carrier
        speed = min(max(speed, SLOWEST_BAUD), served.line.baud or FASTEST_BAUD)
        return ModemCall(served.line, served.now), speed

    def _command(self, command: str) -> str | None:
        self._served.pause(DEAF_SECONDS)  # this also drops the results of earlier commands
        self._heard = b""
        self._served.send(command.encode() + b"\r")
        return self._result("OK|ERROR", REPLY_SECONDS)

    def _result(self, wanted: str, seconds: float, stop: StopRequest | None = None) -> str | None:
        """Wait for a line that matches. Echoes, caller ID and protocol reports are skipped."""
        until = self._served.now() + seconds
        while self._served.now() < until:
            if stop:
                stop.watch()
            while b"\r" in self._heard:
                line, _, self._heard = self._heard.partition(b"\r")
                if re.fullmatch(wanted, result := line.decode("ascii", "replace").strip()):
                    return result
            self._heard = self._heard[-_LONGEST_RESULT:] + self._served.read()
        return None
