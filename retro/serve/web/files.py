"""The page's files, read once and kept ready to send."""

import gzip
import hashlib
import html
import json
from pathlib import Path
from string import Template
from typing import NamedTuple

from hal.hosts.monitors import DEFAULT_MONITOR, MONITORS
from retro.serve import offer
from retro.serve.settings import ServeSettings

_FOLDER = Path(__file__).with_name("page")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_TYPES[".svg"] = "image/svg+xml"


class File(NamedTuple):
    content_type: str
    plain: bytes
    gzipped: bytes
    etag: str

    @classmethod
    def of(cls, suffix: str, text: str) -> "File":
        plain = text.encode(errors="replace")
        etag = f'W/"{hashlib.sha256(plain).hexdigest()[:16]}"'
        return cls(f"{_TYPES[suffix]}; charset=utf-8", plain, gzip.compress(plain), etag)


def load(settings: ServeSettings) -> dict[str, File]:
    """By path. A request is only ever looked up here, so no path of a caller's reaches the disk."""
    files = {
        f"/{path.name}": File.of(path.suffix, path.read_text("utf-8"))
        for path in _FOLDER.iterdir()
        if path.suffix in _TYPES
    }
    index = Template(files.pop("/index.html").plain.decode()).substitute(
        board=html.escape(settings.board or "retro-hal"),
        offer=html.escape(json.dumps(_offer(settings))),
    )
    return files | {"/": File.of(".html", index)}


def _offer(settings: ServeSettings) -> dict[str, object]:
    games = offer.programs(settings, lambda failure: None) if settings.guests else []
    return {
        "guestGames": {it.program.name: it.program.title for it in offer.for_guests(games)},
        "monitors": {name: look._asdict() for name, look in MONITORS.items()},
        "monitor": DEFAULT_MONITOR,
    }
