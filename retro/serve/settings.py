"""What the server hands to a caller's process: the sysop's settings, and where the call is from."""

from collections.abc import Mapping, Sequence
from datetime import date
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from pathlib import Path
from typing import NamedTuple

from games.kit.names import player_key
from hal.lines.settings import PortSettings

Network = IPv4Network | IPv6Network

BANNED = "Sorry: the sysop has barred you from this board."


class ServeSettings(NamedTuple):
    data: Path
    programs: Mapping[str, Mapping[str, str]] = {}  # each one's options as typed, by its name
    board: str = ""  # its name
    sysop: str = ""
    welcome: Path | None = None
    offered: Sequence[str] = ()  # programs' names; with none, every program is offered
    guests: bool = False
    is_closed: bool = False  # to new accounts
    banned_names: Sequence[str] = ()
    banned_addresses: Sequence[Network] = ()
    proxies: Sequence[Network] = ()  # those whose word for a caller's address is taken
    web_host: str = ""  # where the web's listener is bound, as the sysop gave it
    most_callers: int = 32
    most_per_address: int | None = None  # None is the standard limit.
    login_seconds: float = 120
    minutes: float | None = 60
    idle_seconds: float | None = 200
    port: PortSettings = PortSettings()
    screen: str = "auto"
    charset: str = "auto"
    day: date | None = None
    seed: int | None = None

    def bans(self, name: str) -> bool:
        return player_key(name) in map(player_key, self.banned_names)


class Origin(NamedTuple):
    place: str  # the caller's address, or the name of the line
    baud: int | None = None
    way: str = "line"  # or a listener's scheme

    @property
    def address(self) -> IPv4Address | IPv6Address | None:
        try:
            address = ip_address(self.place.partition("%")[0])
        except ValueError:
            return None
        return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address

    @property
    def source(self) -> str:
        """The place, as limits count it. One IPv6 subscriber has a whole /64 to call from."""
        address = self.address
        if isinstance(address, IPv6Address) and not address.is_loopback:
            return str(ip_network((address, 64), strict=False))
        return str(address or self.place)

    def is_in(self, networks: Sequence[Network]) -> bool:
        address = self.address
        return address is not None and any(address in network for network in networks)

    def behind(self, proxies: Sequence[Network], forwarded_for: str) -> "Origin":
        """Each proxy adds an address to the list's end. The caller may have forged the rest."""
        origin = self
        for place in reversed(forwarded_for.split(",")):
            address = self._replace(place=place.strip()).address
            if address is None or not origin.is_in(proxies):
                break
            origin = self._replace(place=str(address))
        return origin
