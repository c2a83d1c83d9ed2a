"""The file in the data folder where a door's errors go."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from games.kit.sharing import follow_folder

LOG_FILE = "ROB.LOG"  # the 1991 manual's name, for a program that has none of its own


def one_line(text: str) -> str:
    """The text without anything that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def append_log(
    folder: Path, message: str, when: datetime, name: str = LOG_FILE, details: str = ""
) -> None:
    """Add a dated line. The lines of `details` follow indented, so none can pass for an entry.

    A failure is ignored, because there is nowhere left to report it.
    """
    below = "".join(f"    {one_line(line)}\n" for line in details.splitlines())
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with open(folder / name, "a", encoding="utf-8") as log:
            log.write(f"{when:%Y-%m-%d %H:%M:%S} {one_line(message)}\n{below}")
        follow_folder(folder / name)
