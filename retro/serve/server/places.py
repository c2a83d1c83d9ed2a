"""How many callers may be connected at once."""

from retro.serve.settings import Origin, ServeSettings

# A caller takes three of the server's descriptors, and `select` knows only the first 1,024.
MOST_CALLERS = 250
STANDARD_PER_ADDRESS = 4


def lack_of_room(
    settings: ServeSettings, origin: Origin, strangers: list[Origin], in_all: int
) -> str | None:
    """`strangers` are the callers whom no trusted board has sent. Its own share one address."""
    if in_all >= settings.most_callers:
        return "--max-callers was reached"
    # All the callers who come through an SSH or TLS tunnel have this machine's own address.
    is_local = origin.address is not None and origin.address.is_loopback
    most = settings.most_per_address or (MOST_CALLERS if is_local else STANDARD_PER_ADDRESS)
    if sum(other.source == origin.source for other in strangers) >= most:
        return "--max-per-address was reached"
    return None
