"""Callers of `retro serve --web`, for the tests and the benchmark: Chromium, and a bare client."""

import json
import os
import shutil
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from websockets.client import ClientProtocol
from websockets.extensions.permessage_deflate import ClientPerMessageDeflateFactory
from websockets.frames import Frame as WebSocketFrame
from websockets.frames import Opcode
from websockets.protocol import State
from websockets.uri import parse_uri

from hal import Frame
from retro.serve.web.pictures import HEADER, PHASES
from retro.testing.reading import text_in_picture

if TYPE_CHECKING:
    from playwright.sync_api import Browser

PATIENCE = 60  # seconds


@contextmanager
def chromium() -> Iterator["Browser"]:
    """The system's own. Playwright starts it with no traffic in the background."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-gpu", "--disable-quic"],
            env={name: value for name, value in os.environ.items() if "proxy" not in name.lower()},
        )
        with closing(launched):
            yield launched


class Canvas:
    """What `screen.js` does with a picture's message."""

    def __init__(self) -> None:
        self.frame = Frame(np.zeros((0, 0), np.uint8), np.zeros((16, 3), np.uint8))
        self.kept: list[bytes] = []
        self.phases: dict[int, Frame] = {}

    def take(self, message: bytes) -> None:
        phase, forgets, lines, width, height, count, palette, border = HEADER.unpack_from(message)
        gaps, numbers = np.frombuffer(message, "<u2", 2 * count, HEADER.size).reshape(2, count)
        new, pixels = message[HEADER.size + 4 * count :], self.frame.indices.copy()
        if forgets:
            self.kept = []
        if pixels.shape != (height, width):
            pixels = np.zeros((height, width), np.uint8)
        for place, number in zip(gaps.cumsum().tolist(), numbers.tolist(), strict=True):
            if not number:
                self.kept.append(new[: 4 * lines])
                new = new[4 * lines :]
            pairs = np.frombuffer(self.kept[number - 1], np.uint8)
            cell = np.stack([pairs >> 4, pairs & 15], axis=1).reshape(lines, 8)
            row, column = divmod(place, -(-width // 8))
            part = pixels[row * lines : (row + 1) * lines, column * 8 : (column + 1) * 8]
            part[:] = cell[: part.shape[0], : part.shape[1]]
        self.phases[phase] = Frame(pixels, np.frombuffer(palette, "u1").reshape(16, 3), (*border,))
        self.frame = self.phases[0]


class Client:
    """Speaks as the page does, but reads and answers pings only in `pump`."""

    def __init__(self, port: int, query: str = "", headers: dict[str, str] | None = None) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.protocol = ClientProtocol(
            parse_uri(f"ws://127.0.0.1:{port}/call{query}"),
            extensions=[ClientPerMessageDeflateFactory()],
        )
        self.canvas, self.received, self.is_cut_off = Canvas(), 0, False
        self.told: dict[str, Any] = {}  # the last message of each kind
        request = self.protocol.connect()
        request.headers.update(headers or {})
        self.protocol.send_request(request)
        self.flush()

    def close(self) -> None:
        self.socket.close()

    def send(self, *message: object) -> None:
        self.protocol.send_text(json.dumps(message).encode())
        self.flush()

    def flush(self) -> None:
        with suppress(OSError):
            self.socket.settimeout(PATIENCE)
            self.socket.sendall(b"".join(self.protocol.data_to_send()))

    def pump(self, seconds: float = 0.05) -> None:
        self.socket.settimeout(seconds)
        try:
            data = self.socket.recv(1 << 16)
        except (TimeoutError, BlockingIOError):
            return
        except OSError:
            data = b""
        self.received += len(data)
        self.protocol.receive_data(data)
        for event in self.protocol.events_received():
            if not isinstance(event, WebSocketFrame):
                continue
            if event.opcode is Opcode.TEXT:
                kind, *self.told[kind] = json.loads(bytes(event.data))
            elif event.opcode is Opcode.BINARY and event.data[0] in PHASES:
                self.canvas.take(bytes(event.data))
        self.flush()
        self.is_cut_off = not data or self.protocol.state in (State.CLOSING, State.CLOSED)

    def until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if self.is_cut_off or time.monotonic() > deadline:
                raise TimeoutError(f"stuck, with {self.told} and this screen:\n{self.text}")
            self.pump()

    def expect(self, words: str, then: str = "") -> None:
        self.until(lambda: words in self.text)
        if then:
            self.send("text", then)

    @property
    def text(self) -> str:
        return text_in_picture(self.canvas.frame) if self.canvas.frame.indices.size else ""
