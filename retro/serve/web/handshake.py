"""An HTTP request's head, and the answer that turns its socket into a WebSocket."""

import logging

from websockets.extensions.permessage_deflate import ServerPerMessageDeflateFactory
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

LONGEST_MESSAGE = 12_288  # bytes from the page, once inflated

_LOGGER = logging.Logger(__name__, logging.CRITICAL)  # A caller's mistakes are not the sysop's.


class Handshake:
    """The server tries it, and the caller's process then makes it again from the same bytes."""

    def __init__(self, head: bytes) -> None:
        """Raises ValueError if this is no complete GET request."""
        self.protocol = ServerProtocol(
            extensions=[ServerPerMessageDeflateFactory()], max_size=LONGEST_MESSAGE, logger=_LOGGER
        )
        self.protocol.receive_data(head)
        match self.protocol.events_received():
            case [Request() as request]:
                self.request = request
            case _:
                raise ValueError("its headers are malformed")

    def answer(self) -> Response:
        """The status is 101, or else says what is wrong."""
        response = self.protocol.accept(self.request)
        self.protocol.send_response(response)
        return response
