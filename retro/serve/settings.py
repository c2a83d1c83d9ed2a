"""What the server hands to a caller's process: the sysop's settings, and where the call is from."""

from collections.abc import Mapping
from datetime import date
from ipaddress import IPv6Address, ip_address, ip_network
from pathlib import Path
from typing import NamedTuple

from hal.lines.line import Framing


class ServeSettings(NamedTuple):
    data: Path
    programs: Mapping[str, Mapping[str, str]] = {}  # each one's options as typed, by its name
    login_seconds: float = 120
    minutes: float | None = 60
    idle_seconds: float | None = 200
    screen: str = "auto"
    charset: str = "auto"
    day: date | None = None
    seed: int | None = None


class Origin(NamedTuple):
    place: str  # the caller's address, or the name of the line
    baud: int | None = None
    framing: Framing = Framing()
    telnet: bool = False
    flow: str | None = None  # for telnet only, since a serial line does its own

    @property
    def source(self) -> str:
        """The place, as limits count it. One IPv6 subscriber has a whole /64 to call from."""
        try:
            address = ip_address(self.place.partition("%")[0])
        except ValueError:
            return self.place
        if isinstance(address, IPv6Address) and not address.is_loopback:
            return str(address.ipv4_mapped or ip_network((address, 64), strict=False))
        return str(address)
