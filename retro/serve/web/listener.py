"""Answers a browser's requests: with one of the page's files, or by taking its call."""

import re
from http import HTTPStatus
from urllib.parse import parse_qsl

from websockets.datastructures import Headers
from websockets.http11 import Response

from retro.serve.plug import LONGEST_HEAD, Arrival, Reply
from retro.serve.settings import Origin, ServeSettings
from retro.serve.web import files
from retro.serve.web.call import WebCall
from retro.serve.web.handshake import Handshake

_REQUEST_LINE = re.compile(rb"([A-Z]{1,16}) (/[!-~]*) HTTP/1\.[01]\r\n")
_START_OF_ONE = re.compile(rb"[A-Z]{0,16}|[A-Z]{1,16} [ -~]*\r?")
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_ADDED_BY_PROXIES = "Forwarded", "X-Forwarded-For", "X-Forwarded-Proto", "X-Real-IP"
_ALWAYS = {
    "Connection": "close",
    "Cache-Control": "no-cache",
    # The scan lines are a picture that the page makes itself, so they come as `data:`.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Refusal(Exception):
    """It has a status, and then the cause. That quotes nothing of the request, for it is logged."""


class WebListener:
    scheme = "http"

    def __init__(self, settings: ServeSettings) -> None:
        self._settings, self._files = settings, files.load(settings)

    def greet(self, head: bytes) -> Reply | Arrival | None:
        try:
            return self._judge(head)
        except _Refusal as refusal:
            status, cause = refusal.args
            return Reply(_plain_response(status, f"Refused: {cause}."), cause)

    def _judge(self, head: bytes) -> Reply | Arrival | None:
        line, end = _REQUEST_LINE.match(head), _END_OF_HEAD.search(head)
        if not (line or _START_OF_ONE.fullmatch(head)):
            raise _Refusal(HTTPStatus.BAD_REQUEST, "its request is not plain HTTP")
        if not (line and end):
            if len(head) < LONGEST_HEAD:
                return None
            raise _Refusal(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "its request is too long")
        if line[1] not in (b"GET", b"HEAD"):
            raise _Refusal(HTTPStatus.METHOD_NOT_ALLOWED, "its method is neither GET nor HEAD")
        # Before version 17 the library reads only GET and HTTP/1.1, but a proxy may send others.
        head = b"GET %s HTTP/1.1\r\n%s" % (line[2], head[line.end() : end.end()])
        try:
            handshake = Handshake(head)
        except ValueError as error:
            raise _Refusal(HTTPStatus.BAD_REQUEST, str(error)) from None
        path, _, query = handshake.request.path.partition("?")
        if path == "/call" and line[1] == b"GET":
            return self._call(head, handshake, dict(parse_qsl(query)))
        response = self._file(path, handshake.request.headers)
        if line[1] == b"HEAD":
            response = response[: response.index(b"\r\n\r\n") + 4]
        return Reply(response)

    def _file(self, path: str, asked: Headers) -> bytes:
        if not (file := self._files.get(path)):
            return _plain_response(HTTPStatus.NOT_FOUND, "There is no such page.")
        headers = {"ETag": file.etag, "Vary": "Accept-Encoding"}
        if file.etag in _joined(asked, "If-None-Match"):
            return _response(HTTPStatus.NOT_MODIFIED, headers)
        headers["Content-Type"] = file.content_type
        if "gzip" in _joined(asked, "Accept-Encoding").replace(",", " ").split():
            return _response(HTTPStatus.OK, headers | {"Content-Encoding": "gzip"}, file.gzipped)
        return _response(HTTPStatus.OK, headers, file.plain)

    def _call(self, head: bytes, handshake: Handshake, query: dict[str, str]) -> Arrival:
        headers = handshake.request.headers
        if not _is_from_our_page(headers):
            cause = "it is a page of another origin, or a proxy has not passed on the Host header"
            raise _Refusal(HTTPStatus.FORBIDDEN, cause)
        if self._is_rebound(headers):
            cause = "it has come to this machine's own address under another name; give --proxy"
            raise _Refusal(HTTPStatus.FORBIDDEN, cause)
        if handshake.answer().status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            cause = "its WebSocket handshake is malformed, or a proxy has not passed on Upgrade"
            raise _Refusal(HTTPStatus.BAD_REQUEST, cause)
        game = query.get("guest", "") if self._settings.guests else ""
        return WebCall(
            head=head,
            forwarded_for=_joined(headers, "X-Forwarded-For"),
            is_guest=bool(game),
            program=game,
            ticket=query.get("ticket", ""),
        )

    def _is_rebound(self, headers: Headers) -> bool:
        """Another site can point its name at loopback, and its page then seems to be ours.

        Such a page cannot add a proxy's headers to a WebSocket's request.
        """
        settings, host = self._settings, _joined(headers, "Host").lower()
        if settings.proxies or any(name in headers for name in _ADDED_BY_PROXIES):
            return False
        name = re.sub(r":\d+$", "", host).strip("[]")
        is_other = name != settings.web_host.lower() and not _is_loopback(name)
        return "Origin" in headers and _is_loopback(settings.web_host) and is_other


def _is_loopback(name: str) -> bool:
    address = Origin(name).address
    return address.is_loopback if address else f".{name}".endswith(".localhost")


def _is_from_our_page(headers: Headers) -> bool:
    """A browser always says whose page it is. A program that is no browser has no page."""
    if "Origin" not in headers:
        return True
    host = _joined(headers, "Host").lower()
    ours = f"http://{host}".removesuffix(":80"), f"https://{host}".removesuffix(":443")
    return _joined(headers, "Origin").lower() in ours


def _joined(headers: Headers, name: str) -> str:
    return ",".join(headers.get_all(name))


def _plain_response(status: HTTPStatus, text: str) -> bytes:
    headers = {"Content-Type": "text/plain; charset=utf-8", "Allow": "GET, HEAD"}
    return _response(status, headers, f"{text}\n".encode())


def _response(status: HTTPStatus, headers: dict[str, str], body: bytes = b"") -> bytes:
    length = {"Content-Length": str(len(body))} if body else {}
    return Response(status, status.phrase, Headers(_ALWAYS | headers | length), body).serialize()
