"""How a session is to run. A command fills this in from its options."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from hal.lines.settings import PortSettings
from retro.door.handover import Handover


@dataclass(frozen=True, kw_only=True)
class SessionSettings:
    data: Path = Path()
    user: str | None = None
    seed: int | None = None  # None is a random one
    day: date | None = None  # None is today
    idle_seconds: int | None = None  # 0 is no limit, and None is the usual one

    handover: Handover | None = None  # None unless a BBS has started us
    line: str | None = None
    port: PortSettings = PortSettings()  # noqa: RUF009
    screen: str = "auto"
    charset: str = "auto"

    monitor: str | None = None  # None is the one that was used last
    full_screen: bool = False
    inspects: bool = False
    local_screen: bool = False  # a window shows the caller's screen too

    screenshot: Path | None = None
    journal: Path | None = None
    call_log: Path | None = None
