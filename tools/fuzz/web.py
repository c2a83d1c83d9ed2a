"""Targets for what a browser sends: a request, an open WebSocket's bytes, and one message."""

import pickle
from contextlib import suppress
from functools import cache
from http.client import parse_headers
from io import BytesIO
from pathlib import Path

from websockets.frames import Frame, Opcode

from hal import Hangup, Machine
from hal.clock import VirtualClock
from retro.serve.plug import LONGEST_HEAD, Reply
from retro.serve.settings import ServeSettings
from retro.serve.web.browser import Browser
from retro.serve.web.call import WebCall
from retro.serve.web.channel import Channel
from retro.serve.web.events import Input
from retro.serve.web.handshake import Handshake
from retro.serve.web.listener import WebListener
from tools.fuzz.harness import Target, Wire, pieces

CALL = (
    b"GET /call?guest=mc&ticket=00ff HTTP/1.1\r\nHost: localhost:80\r\nOrigin: http://localhost\r\n"
    b"Upgrade: websocket\r\nConnection: keep-alive, Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nX-Forwarded-For: 192.0.2.7\r\n"
    b"Sec-WebSocket-Extensions: permessage-deflate; client_max_window_bits\r\n\r\n"
)
_REQUESTS = [CALL, b"HEAD /page.js HTTP/1.0\r\nAccept-Encoding: gzip\r\nIf-None-Match: a\r\n\r\n"]
_MESSAGES = [
    b'["mouse",320,175,1]',
    b'["down","KeyA","\\u00e9",46]',
    b'["down","Numpad5","Enter",12]',
    b'["up","KeyA"]',
    b'["text","Zo\xc3\xab\\r\\n\\b"]',
]
_JSON = b"[", b"-", b"99999999", b"true", b"1e9", b"\\ud800", b"\\u0000", b"+", b'"",', b"Pause"


@cache
def _listener() -> WebListener:
    return WebListener(ServeSettings(Path(), guests=True, web_host="127.0.0.1"))


def request(data: bytes) -> None:
    greet, head = _listener().greet, b""
    whole = greet(data)
    early = next(filter(None, (greet(head := head + piece) for piece in pieces(data))), None)
    assert early == whole
    if whole is None:
        assert len(data) < LONGEST_HEAD
    elif isinstance(whole, Reply):
        status, headers = (answer := BytesIO(whole.data)).readline(), parse_headers(answer)
        assert status.startswith(b"HTTP/1.1 ") and whole.complaint.isprintable()
        assert len(answer.read()) in (0, int(headers.get("Content-Length", 0)))
    else:
        assert isinstance(whole, WebCall) and pickle.loads(pickle.dumps(whole)) == whole
        assert whole.refusal("Busy.").startswith(b"HTTP/1.1 101 ")


def stream(data: bytes) -> None:
    (handshake := Handshake(CALL)).answer()
    wire, clock = Wire(), VirtualClock()
    channel = Channel(wire, handshake.protocol, clock)
    Browser(channel).attach(pc := Machine(clock=clock))
    with suppress(Hangup):
        for piece in pieces(data):
            wire.coming += piece
            pc.wait(0)
    channel.close()


def _stream_seeds() -> list[bytes]:
    frames = [Frame(Opcode.TEXT, it) for it in _MESSAGES]
    frames += [Frame(Opcode.TEXT, b'["up",', fin=False), Frame(Opcode.PING, b"a")]
    frames += [Frame(Opcode.CONT, b'""]'), Frame(Opcode.PONG, b"b"), Frame(Opcode.CLOSE, b"")]
    # With a mask of zeros, a changed byte of the stream is a changed byte of the message.
    plain = [frame.serialize(mask=False) for frame in frames]
    return [b"".join(bytes([it[0], it[1] | 0x80, 0, 0, 0, 0]) + it[2:] for it in plain)]


def message(data: bytes) -> None:
    try:
        events = Input().feed(data)
    except ValueError:
        return
    (pc := Machine()).post(*events)
    pc.interrupt(0x33, ax=1)
    pc.wait(0.2)


TARGETS = {
    "web-request": Target(
        request,
        _REQUESTS.copy,
        (b"\r\n", b"\n", b"Host: a\r\n", b"Origin: null\r\n", b"%", b"/../", b"=8", b"; "),
    ),
    "web-stream": Target(stream, _stream_seeds, (b"\xc1\x85\0\0\0\0", b"\xff", b"\xfe", *_JSON)),
    "web-message": Target(message, _MESSAGES.copy, _JSON, 200),
}
