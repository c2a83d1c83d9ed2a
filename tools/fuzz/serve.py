"""Targets for what `retro serve` reads: RLogin, a proxy's header and the settings file."""

import pickle
from contextlib import suppress
from functools import cache
from ipaddress import ip_address, ip_network
from pathlib import Path
from tempfile import TemporaryDirectory

from retro.cli import parser_for
from retro.commands.serve_options import SETTINGS_FILE, settings_from, with_settings_file
from retro.failure import Failure
from retro.serve.plug import Reply
from retro.serve.rlogin import LONGEST_FIELD, RloginCall, RloginListener
from retro.serve.settings import Origin, ServeSettings
from tools.fuzz.harness import Target, pieces

_HANDSHAKES = [
    b"\0open sesame\0Ann Lee\0ansi/9600\0keys",
    b"\0Zo\x89\0[the secret]Zo\x89\0xtrn=a/\0",
]
_SETTINGS = b"""version = 1
board = "The Inn"
welcome = "a.ans"
telnet = "[::1]:23"
guests = true
ban-address = ["192.0.2.0/24"]
max-bet = 5
date = 1991-09-16
"""
_parser = cache(parser_for)


def rlogin(data: bytes) -> None:
    greet = RloginListener(ServeSettings(Path())).greet
    whole, head = greet(data), b""
    early = next(filter(None, (greet(head := head + piece) for piece in pieces(data))), None)
    assert type(early) is type(whole)
    if whole is None:
        assert len(data) <= 3 * (LONGEST_FIELD + 1)
    elif not isinstance(whole, Reply):
        assert isinstance(whole, RloginCall) and isinstance(early, RloginCall)
        assert (early.claim, early.program) == (whole.claim, whole.program)
        assert early.typed_ahead + data[len(head) :] == whole.typed_ahead
        assert not whole.claim or whole.claim.name.isprintable()
        assert pickle.loads(pickle.dumps(whole)) == whole


def forwarded_for(data: bytes) -> None:
    proxies, header = [ip_network("10.0.0.0/8"), ip_network("::1")], data.decode("latin-1")
    assert Origin("192.0.2.1").behind(proxies, header).place == "192.0.2.1"
    assert Origin("10.0.0.1").behind(proxies, f"{header},192.0.2.1").place == "192.0.2.1"
    place = Origin("10.0.0.1").behind(proxies, header).place
    assert str(ip_address(place)) == place and "%" not in place


def serve_settings(data: bytes) -> None:
    with TemporaryDirectory() as name, suppress(Failure):
        Path(name, SETTINGS_FILE).write_bytes(data)
        settings_from(with_settings_file(_parser("serve"), ["--data", name], Path(name)))


TARGETS = {
    "rlogin": Target(
        rlogin, _HANDSHAKES.copy, (b"\0", b"xtrn=", b"[", b"]", b"\xff\xfe", b"x" * 64)
    ),
    "forwarded-for": Target(
        forwarded_for, [b"192.0.2.7, 10.0.0.2,::ffff:10.1.1.1"].copy, (b",", b"::", b"%", b"."), 200
    ),
    "serve-settings": Target(
        serve_settings, [_SETTINGS].copy, (b"\\u0000", b"--", b"~", b"[", b"]", b"inf", b"\n")
    ),
}
